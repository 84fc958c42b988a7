"""Bringing spells and items into the compendium, and taking a game master's own out of it."""

from typing import BinaryIO

import click
import msgspec

from campaign.cli.connector import Connector, with_campaign, with_json
from campaign.cli.group import cli
from campaign.cli.output import print_entry, print_json, say
from campaign.cli.verbs.rosters import read_upload

_FATES = {
    "worded": "With their wording added",
    "built": "New, and ready to play",
    "as_text": "New, as text for the table to settle",
    "whole": "As the file has them",
    "unchanged": "There already, with no wording to add",
    "left_out": "Left out, as neither spells nor gear",
}
_NAMED_AT_MOST = 12


@cli.command()
@click.argument("file", type=click.File("rb"))
@click.option("--preview", is_flag=True, help="Say what would change, and change nothing.")
@click.option("--encoding", help="Such as cp1250, if names come out garbled.")
@with_json
@with_campaign
def import_compendium(connector: Connector, file: BinaryIO, preview: bool, encoding: str | None, as_json: bool) -> None:
    """Import spells or items from a JSON file of 5e-database, of Open5e, or from `export-compendium`.

    It is one entry, so `campaign undo` takes it back. With --json every name is listed.
    """
    content = read_upload(file, "A compendium", "Import it in parts.")
    with connector.client() as client:
        if preview:
            report = msgspec.to_builtins(client.preview_entries(content, encoding=encoding))
        else:
            print_entry(entry := client.import_entries(content, encoding=encoding), as_json=as_json)
            report = entry.outcome
    if as_json and preview:
        print_json(report)
    for fate, words in () if as_json else _FATES.items():
        if names := report[fate]:
            more = "; …" if len(names) > _NAMED_AT_MOST else ""
            say(f"{words} ({len(names):,}): {'; '.join(names[:_NAMED_AT_MOST])}{more}")


@cli.command()
@with_campaign
def export_compendium(connector: Connector) -> None:
    """Print the entries that were added to the compendium, as `import-compendium` reads them."""
    with connector.client() as client:
        print_json(client.export_entries())
