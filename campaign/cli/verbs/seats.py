"""Verbs that add, change and revoke seats, and reissue their links."""

from typing import TYPE_CHECKING, get_args

import click

from campaign.cli.connector import Connector, with_campaign, with_json, with_server
from campaign.cli.group import cli
from campaign.cli.names import Names
from campaign.cli.output import print_json, print_table, say
from campaign.cli.parties import PartyNames
from events.seat import Role

if TYPE_CHECKING:
    from campaign.client import Client
    from campaign.wire.campaigns import SeatInfo

_characters = click.option("--character", "characters", multiple=True, metavar="NAME", help="Repeat it for several.")


@cli.command()
@click.argument("name")
@click.option("--role", type=click.Choice(get_args(Role)), default="player", show_default=True)
@_characters
@click.option("--real-dice/--no-real-dice", default=True, help="Whether the seat may enter dice thrown by hand.")
@with_json
@with_campaign
def invite(
    connector: Connector, name: str, role: Role, characters: tuple[str, ...], real_dice: bool, as_json: bool
) -> None:
    """Add a seat, and print its link. Without characters, it sits --in-party."""
    with connector.client() as client:
        names = Names(client)
        ids = [names.id_of(each, "character") for each in characters]
        made = client.invite(name, role, ids, real_dice=real_dice, in_party=client.in_party)
    if as_json:
        print_json(made)
    else:
        say(f"Give this link to {name} alone. Whoever has it holds the seat:\n{made.link}")


@cli.command()
@with_json
@with_campaign
def seats(connector: Connector, as_json: bool) -> None:
    """List the seats, and who is connected."""
    with connector.client() as client:
        _print_seats(client, client.seats().seats, as_json)


@cli.command()
@click.argument("seat")
@click.option("--name", help="Another name for the seat.")
@_characters
@click.option("--no-characters", is_flag=True, help="Leave the seat without characters.")
@click.option("--real-dice/--no-real-dice", default=None, help="Whether the seat may enter dice thrown by hand.")
@with_json
@with_campaign
def seat(
    connector: Connector,
    seat: str,
    name: str | None,
    characters: tuple[str, ...],
    no_characters: bool,
    real_dice: bool | None,
    as_json: bool,
) -> None:
    """Change a seat's name, characters or dice, or with --in-party where it sits."""
    with connector.client() as client:
        names = Names(client)
        ids = [names.id_of(each, "character") for each in characters] if characters or no_characters else None
        changed = client.change_seat(
            names.id_of(seat, "seat"), name=name, characters=ids, real_dice=real_dice, in_party=client.in_party
        )
        _print_seats(client, [changed], as_json)


@cli.command()
@click.argument("seat")
@with_json
@with_campaign
def reissue(connector: Connector, seat: str, as_json: bool) -> None:
    """Replace a seat's link, such as one that was lost.

    On the server's machine this needs no link, so a game master gets theirs back with: campaign reissue "Game master"
    """
    with connector.client() as client:
        made = client.reissue(Names(client).id_of(seat, "seat"))
    if as_json:
        print_json(made)
    else:
        say(f"The old link has stopped working. The new one:\n{made.link}")


@cli.command()
@click.argument("seat")
@with_json
@with_campaign
def revoke(connector: Connector, seat: str, as_json: bool) -> None:
    """Remove a seat. Its link stops working at once."""
    with connector.client() as client:
        id = Names(client).id_of(seat, "seat")
        client.revoke(id)
    if as_json:
        print_json({"revoked": id})
    else:
        say(f"The seat {seat} is revoked.")


@cli.command("owner")
@with_json
@with_server
def reissue_owner_link(connector: Connector, as_json: bool) -> None:
    """Replace the owner's link, such as one that was lost."""
    with connector.owner() as owner:
        made = owner.reissue_link()
    if as_json:
        print_json(made)
    else:
        say(f"Any older owner's link has stopped working. The new one:\n{made.link}")


def _print_seats(client: "Client", seats: "list[SeatInfo]", as_json: bool) -> None:
    if as_json:
        print_json(seats)
        return
    characters, parties = Names(client).every("character"), PartyNames(client)
    rows = (
        (
            each.name,
            each.id,
            each.role,
            ", ".join(characters[id] for id in each.characters if id in characters),
            parties.of(each.party) if each.party else "",
            "" if each.real_dice else "no real dice",
            "connected" if each.connected else "",
        )
        for each in seats
    )
    print_table(("Seat", "Id", "Role", "Characters", "Party", "", ""), rows)
