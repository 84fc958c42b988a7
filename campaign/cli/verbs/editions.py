"""The verb that updates a campaign to the newer edition of a built-in game."""

import click

from campaign.cli.connector import Connector, with_campaign, with_json
from campaign.cli.group import cli
from campaign.cli.output import print_entry, print_json, say


@cli.command("update-game")
@click.option("--preview", is_flag=True, help="Only say what would change.")
@with_json
@with_campaign
def update_game(connector: Connector, preview: bool, as_json: bool) -> None:
    """Play by the newer edition of the campaign's game."""
    with connector.client() as client:
        if not preview:
            print_entry(client.do("update_game"), as_json=as_json)
            return
        update = client.game_update()
    if as_json:
        print_json(update)
        return
    parts = [(update.name, update.news + update.details), *((each.name, each.changes) for each in update.sheets)]
    for heading, lines in parts:
        say("\n  ".join((heading, *lines)))
