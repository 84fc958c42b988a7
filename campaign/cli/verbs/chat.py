"""The verb that connects a campaign to a Discord webhook."""

import sys
from typing import TYPE_CHECKING

import click

from campaign.cli.connector import Connector, with_campaign, with_json
from campaign.cli.group import cli
from campaign.cli.names import Names
from campaign.cli.output import print_json, say
from campaign.problems import Invalid
from campaign.wire.chat import ChatStatus

if TYPE_CHECKING:
    from campaign.client import Owner


@cli.command()
@click.argument("address", required=False)
@click.option("--rolls/--no-rolls", default=None, help="Whether the table's rolls are posted too.")
@click.option("--remove", is_flag=True, help="Stop posting, and forget the address.")
@with_json
@with_campaign
def webhook(connector: Connector, address: str | None, rolls: bool | None, remove: bool, as_json: bool) -> None:
    """Post recaps to a Discord webhook, or see how that is going.

    The address is a secret. Give - in its place to paste it, which keeps it out of your shell's history.
    """
    if remove and (address is not None or rolls is not None):
        raise Invalid("--remove goes alone. To replace the address, just give the new one.")
    if address == "-":
        address = click.prompt("Its address", hide_input=True, err=True) if sys.stdin.isatty() else sys.stdin.read()
    with connector.owner() as owner:
        id = (connector.link and connector.link.campaign) or connector.choose_campaign(owner)
        party = None if connector.in_party is None else _party(owner, id, connector.in_party)
        if remove:
            owner.remove_webhook(id, in_party=party)
        elif address is not None:
            rolls = owner.webhook(id, in_party=party).rolls if rolls is None else rolls
            owner.set_webhook(id, address, rolls=rolls, in_party=party)
        elif rolls is not None:
            owner.change_webhook(id, rolls=rolls, in_party=party)
        status = ChatStatus(False) if remove else owner.webhook(id, in_party=party)
    if as_json:
        print_json(status)
    elif status.connected:
        what = "Recaps and the table's rolls" if status.rolls else "Recaps"
        say(status.problem or f"{what} are posted to the chat, while `campaign serve` runs.")
    else:
        say(f"This {'party' if party else 'campaign'} posts to no chat.")


def _party(owner: "Owner", campaign: str, typed: str) -> str:
    """The id of a typed party. An unknown one is passed on as an id, since a merged party may still have a chat."""
    from campaign.client import Client

    with Client(str(owner.link._replace(campaign=campaign))) as client:
        return Names(client).id_or_as_typed(typed, "party")
