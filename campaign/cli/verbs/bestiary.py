"""Creatures: listing them, and bringing them in from a file or from another campaign."""

from typing import BinaryIO

import click
import msgspec

from campaign.cli.connector import Connector, with_campaign, with_json
from campaign.cli.group import cli
from campaign.cli.output import print_entry, print_json, say
from campaign.cli.verbs.rosters import read_upload
from campaign.problems import Invalid, NotFound
from campaign.prose import listed


@cli.command()
@click.argument("search", nargs=-1)
@with_json
@with_campaign
def bestiary(connector: Connector, search: tuple[str, ...], as_json: bool) -> None:
    """List the creatures, or those that match SEARCH.

    With --json they are printed whole, as `import-bestiary` reads them.
    """
    with connector.client() as client:
        if as_json:
            print_json(client.export_creatures(" ".join(search)))
            return
        creatures = client.creatures(" ".join(search))
    for creature in creatures:
        say(f"{creature.name} ({creature.about})" if creature.about else creature.name)
    if not creatures:
        say("No creature matches." if search else "The bestiary is empty.")


@cli.command()
@click.argument("file", type=click.File("rb"))
@click.option("--encoding", help="Of a CSV file, such as cp1250, if names come out garbled.")
@with_json
@with_campaign
def import_bestiary(connector: Connector, file: BinaryIO, encoding: str | None, as_json: bool) -> None:
    """Import creatures from a spreadsheet, a bestiary's JSON, another tool's monsters, or a stat block as text.

    One with a known id or name is replaced. It is one entry, so `campaign undo` takes it back.
    """
    content = read_upload(file, "A bestiary", "Import it in parts.")
    with connector.client() as client:
        entry = client.import_creatures(content, encoding=encoding)
    print_entry(entry, as_json=as_json)
    if not as_json and entry.outcome["unused_columns"]:
        say(f"Unused columns: {listed(entry.outcome['unused_columns'])}.")
    if not as_json and (report := entry.outcome.get("report")):
        say("For you to play by hand:")
        for line in report:
            state = "left out" if line["action"] is None else "in part" if line["plays"] else "as text"
            say(f"{', '.join(filter(None, (line['creature'], line['action'])))} ({state}): {line['by_hand']}")


@cli.command()
@click.argument("source")
@click.argument("search", nargs=-1)
@with_json
@with_campaign
def copy_creatures(connector: Connector, source: str, search: tuple[str, ...], as_json: bool) -> None:
    """Copy the creatures of the campaign SOURCE, or those that match SEARCH, into this one."""
    if connector.link and connector.link.campaign:
        raise Invalid("A seat's link opens one campaign. Copying takes the owner's.")
    with connector._replace(campaign=source).client() as client:
        creatures = client.export_creatures(" ".join(search))
    if not creatures:
        raise NotFound("That campaign has no such creature." if search else "That campaign's bestiary is empty.")
    with connector.client() as client:
        print_entry(client.import_creatures(msgspec.json.encode(creatures)), as_json=as_json)
