"""Forks, exports, imports and deletion, on any server."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path
from threading import Event, Thread
from typing import TYPE_CHECKING

import click

from campaign.cli.connector import Connector, with_campaign, with_json, with_server
from campaign.cli.group import cli
from campaign.cli.names import pick
from campaign.cli.output import print_json, say, showing_progress, strip_controls
from campaign.files import plain_name
from campaign.problems import Problem, Refused
from campaign.prose import counted

if TYPE_CHECKING:
    from campaign.wire.campaigns import Invitation, Job, JobKind

OLD_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
NEW_FILE = click.Path(path_type=Path)

_LOOK_SECONDS = 0.5


def new_file(given: Path | None, usual_name: str) -> Path:
    """The path to write to, refusing one that exists. If `given` is a folder or None, the file gets `usual_name`."""
    file = (given or Path()) / usual_name if given is None or given.is_dir() else given
    if file.exists():
        raise Refused(f"{file} already exists. Name another file.")
    if not file.parent.is_dir():
        raise Refused(f"There is no folder {file.parent}. Create it first.")
    return file


@contextmanager
def _following(jobs: Callable[[], "list[Job]"], kind: "JobKind", title: str) -> Iterator[None]:
    """Show a progress bar for the server job that the `with` block starts."""
    finished = Event()

    def follow() -> None:
        # The request itself says what went wrong.
        with suppress(Problem):
            while not finished.wait(_LOOK_SECONDS):
                for job in [each for each in jobs() if each.kind == kind][-1:]:
                    progress(f"{title}: {job.doing}", job.done, job.total)

    with showing_progress(title) as progress:
        (follower := Thread(target=follow, daemon=True)).start()
        try:
            yield
        finally:
            finished.set()
            follower.join(_LOOK_SECONDS)


@cli.command()
@click.argument("name")
@click.option("--at", type=int, metavar="POSITION", help="The last entry to take along. Default: the latest.")
@with_json
@with_campaign
def fork(connector: Connector, name: str, at: int | None, as_json: bool) -> None:
    """Make a new campaign from this one's history, for a what-if or a second group."""
    with connector.client() as client, _following(client.jobs, "fork", "Forking"):
        made = client.fork(name, at=at)
    _announce(made, f"Forked as {name}.", as_json)


@cli.command()
@click.argument("file", type=NEW_FILE, required=False)
@with_json
@with_campaign
def export(connector: Connector, file: Path | None, as_json: bool) -> None:
    """Save a campaign's whole history, audio and pictures as a zip file, with no seats."""
    with connector.client() as client, _following(client.jobs, "export", "Exporting"):
        file = new_file(file, f"{plain_name(client.info().name)}-{date.today()}.zip")
        client.export(file)
    if as_json:
        print_json({"file": str(file)})
    else:
        say(f"Exported to {file}. It holds the game master's secrets.")


@cli.command("import")
@click.argument("file", type=OLD_FILE)
@with_json
@with_server
def import_campaign(connector: Connector, file: Path, as_json: bool) -> None:
    """Make a new campaign from an export."""
    with connector.owner() as owner, _following(owner.jobs, "import", "Importing"):
        made = owner.import_campaign(file)
    _announce(made, f"Imported {file.name}.", as_json)


def _announce(made: "Invitation", what: str, as_json: bool) -> None:
    if as_json:
        print_json(made)
    else:
        say(f"{what} Its id is {made.id}. While `campaign serve` runs, its game master opens:\n{made.link}")


@cli.command()
@click.argument("name")
@click.option("--yes", is_flag=True, help="Don't ask first.")
@with_json
@with_server
def delete(connector: Connector, name: str, yes: bool, as_json: bool) -> None:
    """Delete a campaign and its seats. Its export is left in the folder of backups."""
    with connector.owner() as owner:
        campaigns = {each.id: each for each in owner.campaigns()}
    chosen = campaigns[pick(name, {id: each.name for id, each in campaigns.items()}, "campaign")]
    if not yes:
        question = f"Delete {chosen.name}, with its {counted(chosen.position, 'entry', 'entries')} and all its seats?"
        click.confirm(strip_controls(question), abort=True, err=True)
    with connector.owner() as owner, _following(owner.jobs, "deletion", "Deleting"):
        left = owner.delete(chosen.id)
    if as_json:
        print_json(left)
    elif left.export is None:
        say(f"Deleted {chosen.name}. It can't be exported whole, so it is kept as it was in the backup {left.backup}")
    elif left.backup:
        say(f"Deleted {chosen.name}. An import would refuse {left.export}, so `campaign restore` has {left.backup}")
    else:
        say(f"Deleted {chosen.name}. `campaign import` brings it back from {left.export}")


@cli.command()
@with_json
@with_campaign
def rebuild(connector: Connector, as_json: bool) -> None:
    """Discard the snapshots of every campaign, or of one, and make them again from the log."""
    results, failures = {}, []
    with connector.owner() as owner, showing_progress("Rebuilding") as progress:
        only = connector.campaign and connector.choose_campaign(owner)
        campaigns = [each for each in owner.campaigns() if not only or each.id == only]
        for done, each in enumerate(campaigns):
            progress(f"Rebuilding {each.name}", done, len(campaigns) if len(campaigns) > 1 else 0)
            try:
                results[each.id] = owner.rebuild(each.id)
            except Problem as problem:
                failures.append(f"{each.name}: {problem.detail}")
    if not as_json:
        for each in campaigns:
            if rebuilt := results.get(each.id):
                made = f"{counted(rebuilt.snapshots, 'snapshot')} from {counted(rebuilt.entries, 'entry', 'entries')}"
                say(f"{each.name}: {made}.{' Its state was wrong, and is now right.' * rebuilt.changed}")
    if failures:
        raise Refused("\n".join(failures))
    if as_json:
        print_json(results)
