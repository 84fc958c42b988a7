"""Backups and checks. These read the database itself, so they run on the server's machine."""

from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click
from msgspec import structs

from campaign.cli.connector import with_json, with_settings
from campaign.cli.group import cli
from campaign.cli.names import pick
from campaign.cli.output import local_time, print_json, print_table, say, showing_progress
from campaign.cli.verbs.archive import NEW_FILE, new_file
from campaign.problems import Invalid, NotFound
from campaign.prose import counted, listed
from campaign.settings import Settings

if TYPE_CHECKING:
    from campaign.archive.backups.retention import Backup
    from events.store.campaigns import Listing

# Unlike other verbs' -c, this is never taken from the environment, where it would quietly narrow the work.
one_campaign = click.option("--campaign", "-c", metavar="NAME", help="Only this campaign, by name or id.")


def named(name: str, listings: "list[Listing]") -> "Listing":
    """The listing of the campaign that a typed name or id means."""
    id = pick(name, {each.id: each.name for each in listings}, "campaign")
    return next(each for each in listings if each.id == id)


@cli.command()
@click.argument("file", type=NEW_FILE, required=False)
@click.option("--if-due", is_flag=True, help="Make the automatic backup, if one is due.")
@click.option("--if-changed", is_flag=True, help="Make an automatic backup, if anything changed since the last.")
@click.option("--in-a-pause", "pause", type=float, hidden=True, help="First wait for so many seconds with no command.")
@with_json
@with_settings
def backup(
    settings: Settings, file: Path | None, if_due: bool, if_changed: bool, pause: float | None, as_json: bool
) -> None:
    """Write every campaign, seat, picture and track to one file. It is safe while people play."""
    from campaign.archive.backups.schedule import AT_ONCE, DAY, back_up_if_due, wait_for_a_pause
    from campaign.archive.backups.writing import back_up
    from campaign.archive.opening import existing

    if file and (if_due or if_changed):
        raise Invalid(
            "Automatic backups go in the folder of backups. Leave out the file, or --if-due and --if-changed."
        )
    if pause and not wait_for_a_pause(settings, pause):
        return
    file = file and new_file(file, f"campaigns-{datetime.now():%Y-%m-%d-%H%M%S}-manual.zip")
    with existing(settings) as database, showing_progress("Backing up") as progress:
        if if_due or if_changed:
            made = back_up_if_due(database, settings, AT_ONCE if if_changed else DAY)
        else:
            made = back_up(database, settings, "manual", file, progress)
    if as_json:
        print_json(made and _described(made))
    elif made is None:
        say("No backup is due.")
    else:
        say(f"Backed up to {made.file}")
        for held in made.manifest.campaigns:
            if held.damage:
                say(f"{held.name} is damaged, so keep its older backups. {held.damage}")


def _described(backup: "Backup") -> dict[str, object]:
    return {"file": str(backup.file), "size": backup.file.stat().st_size, **structs.asdict(backup.manifest)}


@cli.command()
@with_json
@with_settings
def backups(settings: Settings, as_json: bool) -> None:
    """List the folder of backups, newest first."""
    from rich.filesize import decimal

    from campaign.archive.backups.retention import backups_in

    found = backups_in(settings.backup_folder)
    if as_json:
        print_json([_described(each) for each in found])
        return
    say(f"{counted(len(found), 'backup')} in {settings.backup_folder}")
    rows = (
        (
            file.name,
            local_time(manifest.made_at),
            decimal(file.stat().st_size),
            len(manifest.campaigns) or "",
            ", ".join(held.name for held in manifest.campaigns if held.damage),
        )
        for file, manifest in found
    )
    print_table(("File", "Made", "Size", "Campaigns", "Damaged"), rows)


def backup_file(settings: Settings, typed: Path) -> Path:
    """Find a backup by its path, or by its name in the folder of backups."""
    for file in (typed, settings.backup_folder / typed):
        if file.is_file():
            return file
    raise NotFound(f"There is no file {typed}. `campaign backups` lists the backups.")


@cli.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--even-damaged", is_flag=True, help="Also restore what is damaged there, for `campaign repair`.")
@one_campaign
@with_json
@with_settings
def restore(settings: Settings, file: Path, even_damaged: bool, campaign: str | None, as_json: bool) -> None:
    """Put a backup's campaigns in the place of today's, which are kept. Stop the servers first."""
    from campaign.archive.restore import procedure

    with showing_progress("Restoring") as progress:
        choose = partial(named, campaign) if campaign else None
        done = procedure.restore(settings, backup_file(settings, file), choose, progress, even_damaged=even_damaged)
    if as_json:
        print_json(done)
        return
    say(f"Restored {listed(done.campaigns)}.")
    if done.kept:
        say(f"What was there before is kept in {done.kept}")
    for warning in done.warnings:
        say(warning)


@cli.command()
@click.argument("file", type=click.Path(path_type=Path), required=False)
@one_campaign
@with_json
@with_settings
def verify(settings: Settings, file: Path | None, campaign: str | None, as_json: bool) -> None:
    """Replay every log and compare it with its snapshots, in the database or in a backup FILE."""
    from campaign.archive.restore.backup_file import check_backup, check_database

    with showing_progress("Verifying") as progress:
        choose = partial(named, campaign) if campaign else None
        if file:
            verdicts = check_backup(settings, backup_file(settings, file), choose, progress)
        else:
            verdicts = check_database(settings, choose, progress)
    if as_json:
        print_json(verdicts)
    else:
        for each in verdicts:
            say(f"{each.name}: {' '.join(each.faults) or counted(each.entries, 'entry', 'entries') + ', all sound.'}")
    if any(each.faults for each in verdicts):
        raise SystemExit(1)


@cli.command("move-to-postgres")
@with_json
@with_settings
def move_to_postgres(settings: Settings, as_json: bool) -> None:
    """Copy the data folder's campaigns and seats into --database-url. Stop the server first."""
    from campaign.archive.transfer.between_databases import move_to_postgresql

    if not settings.database_url:
        raise Invalid("Say where to, with CAMPAIGN_DATABASE_URL or --database-url.")
    with showing_progress("Moving") as progress:
        names = [each.name for each in move_to_postgresql(settings, progress)]
    if as_json:
        print_json({"campaigns": names})
    else:
        say(
            f"Moved {counted(len(names), 'campaign')}. Serve with this database URL, and every seat's link still works."
        )
        say(f"The SQLite file is still in {settings.data}, and is no longer kept up to date.")
