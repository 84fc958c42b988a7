"""Verbs that list and print wiki pages, and import and export them as Markdown vaults."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click
import msgspec

from campaign.cli.connector import Connector, with_campaign, with_json
from campaign.cli.group import cli
from campaign.cli.names import Names
from campaign.cli.output import local_time, print_entry, print_json, print_table, say, strip_controls
from campaign.cli.verbs.archive import NEW_FILE, new_file
from campaign.files import plain_name
from campaign.prose import counted, listed

if TYPE_CHECKING:
    from campaign.wire.world import Appearances, PageHistory, VaultReport

_LISTED_AT_MOST = 20
_CHANGES = {"added": ("{+", "+}", "green"), "removed": ("[-", "-]", "red")}


@cli.command()
@click.argument("words", nargs=-1)
@click.option("--kind", help="Such as person or place.")
@click.option("--tag")
@click.option("--folder")
@with_json
@with_campaign
def pages(
    connector: Connector, words: tuple[str, ...], kind: str | None, tag: str | None, folder: str | None, as_json: bool
) -> None:
    """List the world's pages, or search them and the notes for WORDS."""
    search = " ".join(words).strip() or None
    with connector.client() as client:
        found = client.pages(search, kind=kind, tag=tag, folder=folder)
        notes = client.search_notes(search) if search and not (kind or tag or folder) else []
    if as_json:
        print_json({"pages": found, "notes": notes})
        return
    rows = [
        (each.title, each.kind, each.folder, "hidden" if each.hidden else "some seats" * bool(each.to), each.excerpt)
        for each in found
    ]
    rows += [(each.name, f"note {each.position or ''}".strip(), "", "", each.excerpt) for each in notes]
    print_table(("Title", "Kind", "Folder", "Seen by", "Found"), rows)
    if not rows:
        say("Nothing matches." if search or kind or tag or folder else "There are no pages yet.")


@cli.command()
@click.argument("title")
@click.option("--at", type=int, metavar="POSITION", help="As it was then.")
@click.option("--history", is_flag=True, help="What each version changed.")
@click.option("--appearances", is_flag=True, help="Where its subject is in the log.")
@with_json
@with_campaign
def page(connector: Connector, title: str, at: int | None, history: bool, appearances: bool, as_json: bool) -> None:
    """Print a page, by its title or id. `campaign do write_page` writes one."""
    from campaign.wire.world import Appearances, PageHistory, PageRead

    with connector.client() as client:
        id = Names(client).id_or_as_typed(title, "page")
        read = client.page_history(id) if history else client.appearances(id) if appearances else client.page(id, at=at)
    match read:
        case _ if as_json:
            print_json(read)
        case PageHistory():
            _print_history(read)
        case Appearances():
            _print_appearances(read)
        case PageRead():
            say(f"# {read.title}\n\n{read.text.strip()}")
            if read.backlinks:
                say(f"\nLinked from {listed(read.titles[id].title for id in read.backlinks)}.")


def _print_history(history: "PageHistory") -> None:
    for version in history.versions:
        heading = f"{version.revision}  {version.title}  ({version.by}, {local_time(version.at)})"
        click.secho(strip_controls(heading), bold=True)
        for part in version.differences:
            before, after, colour = _CHANGES.get(part.change, ("", "", None))
            click.secho(strip_controls(before + part.text + after), fg=colour, nl=False)
        say("\n")


def _print_appearances(appearances: "Appearances") -> None:
    for session in appearances.sessions:
        name = f"Game session {session.session}" if session.session else "Between game sessions"
        click.secho(f"{name}, {session.date or local_time(session.at, '%Y-%m-%d')}", bold=True)
        for how, entries in (("met", session.meetings), ("mentioned", session.mentions)):
            for entry in entries:
                say(f"{entry.position:>6}  {how:<9}  {' '.join(entry.text.split())}")
    if not appearances.sessions:
        say("It isn't in the log yet.")


@cli.command("import-vault")
@click.argument("source", type=click.Path(exists=True, path_type=Path))
@click.option("--preview", is_flag=True, help="Say what would change, and change nothing.")
@with_json
@with_campaign
def import_vault(connector: Connector, source: Path, preview: bool, as_json: bool) -> None:
    """Import notes as hidden pages: an Obsidian vault, a folder or zip of Markdown, or one file.

    Importing again updates them, and keeps any page that was edited here. It is one entry, so `campaign undo` takes
    it back.
    """
    from campaign.wire.world import VaultReport

    with connector.client() as client:
        done = client.preview_vault(source) if preview else client.import_vault(source)
    if as_json:
        print_json(done)
    elif isinstance(done, VaultReport):
        _print_paths("Would add", done.added)
        _print_paths("Would update", done.updated)
        say(f"Unchanged: {counted(done.unchanged, 'note')}. It holds {counted(done.pictures, 'picture')}.")
        _print_exceptions(done)
    else:
        print_entry(done)
        _print_exceptions(msgspec.convert(done.outcome["report"], VaultReport))


def _print_exceptions(report: "VaultReport") -> None:
    _print_paths("Edited here, and so kept", report.kept)
    _print_paths("Left out", [f"{each.path}: {each.reason}" for each in report.left_out])


def _print_paths(heading: str, paths: Sequence[str]) -> None:
    if paths:
        say(f"{heading}:")
        for path in paths[:_LISTED_AT_MOST]:
            say(f"  {path}")
        if len(paths) > _LISTED_AT_MOST:
            say(f"  and {len(paths) - _LISTED_AT_MOST:,} more, which `--json` lists.")


@cli.command("export-vault")
@click.argument("file", type=NEW_FILE, required=False)
@with_campaign
def export_vault(connector: Connector, file: Path | None) -> None:
    """Save the pages that this seat may read as a zip of Markdown, which Obsidian opens."""
    with connector.client() as client:
        file = new_file(file, f"{plain_name(client.info().name)}-vault.zip")
        client.export_vault(file)
    say(f"Saved {file}.")
