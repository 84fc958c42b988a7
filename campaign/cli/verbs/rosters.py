"""Spreadsheets and characters' files, in and out."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, BinaryIO

import click

from campaign import limits
from campaign.cli.connector import Connector, with_campaign, with_json
from campaign.cli.group import cli
from campaign.cli.names import Names
from campaign.cli.output import print_entry, print_json, say
from campaign.problems import Invalid, TooLarge
from campaign.prose import byte_size, listed
from projections.views.entry import SeenEntry

if TYPE_CHECKING:
    from campaign.client import Client

_REPORTED = ("unused_columns", "skipped_rows", "built", "kept_as_text", "adjusted")
_WHO_JOINS = "The file doesn't say who is in the party."
_WHO_JOINS_FIX = f"{_WHO_JOINS} Add `--party yes` if the new characters join it, or `--party no` for hidden foes."


def read_upload(file: BinaryIO, what: str, advice: str, most: int = limits.ROSTER_BYTES) -> bytes:
    """Read a file to upload, of any format, refusing more than `most` bytes. It may be a pipe without end."""
    if len(content := file.read(most + 1)) > most:
        raise TooLarge(f"{what} may be {byte_size(most)} at most. {advice}")
    return content


@cli.command()
@click.argument("file", type=click.File("rb"))
@click.option("--preview", is_flag=True, help="Say what would change, and change nothing.")
@click.option(
    "--party", type=click.BOOL, metavar="yes|no", help="Whether new characters join the party, if the file doesn't say."
)
@click.option("--encoding", help="Such as cp1250, if the preview shows garbled names.")
@with_json
@with_campaign
def roster(
    connector: Connector, file: BinaryIO, preview: bool, party: bool | None, encoding: str | None, as_json: bool
) -> None:
    """Import characters from a spreadsheet or another tool.

    A CSV or xlsx file needs columns for name and hit points. One character can come as D&D Beyond's JSON, a Foundry
    actor, a form-fillable PDF or a file from `campaign export-character`. Importing again updates them, and keeps
    wounds. It is one entry, so `campaign undo` takes it back.
    """
    content = read_upload(
        file, "A character's file or a roster", "Save the characters alone.", limits.CHARACTER_FILE_BYTES
    )
    with connector.client() as client:
        if not preview:
            entry = _import(client, content, party, encoding)
            print_entry(entry, as_json=as_json)
            if not as_json:
                _print_lists(**{name: entry.outcome.get(name, ()) for name in _REPORTED})
            return
        would = client.preview_roster(content, party=party, encoding=encoding)
    if as_json:
        print_json(would)
        return
    _print_lists(
        would_add=would.added, would_update=would.updated, unchanged=would.unchanged, still_retired=would.retired
    )
    for change in would.changes:
        say(f"  {change.text}")
    _print_lists(**{name: getattr(would, name) for name in _REPORTED})
    if would.encoding:
        say(f"Encoding: {would.encoding}.")
    if would.needs_party:
        say(_WHO_JOINS_FIX)


def _import(client: "Client", content: bytes, party: bool | None, encoding: str | None) -> SeenEntry:
    try:
        return client.import_roster(content, party=party, encoding=encoding)
    except Invalid as problem:
        if problem.extra.get("field") != "party":
            raise
        if not sys.stdin.isatty():
            raise Invalid(_WHO_JOINS_FIX, field="party") from None
    joins = click.confirm(
        f"{_WHO_JOINS} Do the new characters join it? If not, they start hidden", default=None, err=True
    )
    return client.import_roster(content, party=joins, encoding=encoding)


def _print_lists(**lists: Sequence[object]) -> None:
    for heading, parts in lists.items():
        if parts:
            say(f"{heading.replace('_', ' ').capitalize()}: {listed(parts)}.")


@cli.command()
@click.argument("what", type=click.Choice(["roster", "rolls"]))
@click.argument("file", type=click.File("xb", lazy=True), default="-")
@with_campaign
def csv(connector: Connector, what: str, file: BinaryIO) -> None:
    """Write the roster or the rolls as CSV, to a new FILE or to standard output."""
    with connector.client() as client:
        file.write(client.roster_csv() if what == "roster" else client.rolls_csv())


@cli.command("export-character")
@click.argument("character")
@click.argument("file", type=click.File("xb", lazy=True), default="-")
@with_campaign
def export_character(connector: Connector, character: str, file: BinaryIO) -> None:
    """Write all of a CHARACTER's sheet to a new FILE, for `campaign roster` in another campaign."""
    with connector.client() as client:
        content = client.export_character(Names(client).id_of(character, "character"))
    file.write(content)
