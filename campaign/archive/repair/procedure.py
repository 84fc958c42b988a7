"""Repairing damaged logs, and keeping all that was played since."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from sqlalchemy.exc import DBAPIError

from campaign.archive.backups import retention
from campaign.archive.backups.writing import back_up
from campaign.archive.jobs import Progress
from campaign.archive.opening import exclusive_access, existing
from campaign.archive.repair.discarding import Losses, strike
from campaign.archive.repair.from_backups import Survey
from campaign.archive.restore.backup_file import Choose, chosen, require_current, unpacked
from campaign.archive.verification import damage_to, damage_to_file
from campaign.engine.rulesets import rule_set_named
from campaign.files import naming_a_full_disk
from campaign.problems import Invalid, Unavailable
from campaign.runtime.damage_reports import DamageReports
from campaign.settings import Settings
from events.store import campaigns
from events.store.campaigns import Listing
from events.store.database import Database
from events.store.log import Log


class Repair(Struct):
    """The report of one campaign's repair."""

    id: str
    name: str
    mended: list[int] = []
    sources: list[str] = []
    """The backups that entries were taken from."""
    damaged: list[int] = []
    """The entries that are still damaged."""
    fault: str | None = None
    """What else keeps the log from being read, such as an entry of a newer release."""
    losses: Losses | None = None
    """What discarding the damaged entries would cost, or has cost."""
    kept: str | None = None
    """The backup that was made before they were discarded."""


def mend(settings: Settings, file: Path | None, choose: Choose | None, progress: Progress) -> list[Repair]:
    """Mend damaged rows from `file` and the backups. Only original rows are put back, so servers may run meanwhile."""
    with existing(settings) as database:
        _mend_the_file(database, settings)
        with database.reading() as connection:
            listings = chosen(connection, choose)
            surveys = {listing: Survey.of(Log(connection, listing.id), progress) for listing in listings}
        repairs = {listing: Repair(listing.id, listing.name) for listing in listings}
        if file:
            _take_from(file, settings, surveys, repairs, progress)
        for each in _useful_backups(settings, surveys):
            with suppress(Invalid, DBAPIError):
                _take_from(each, settings, surveys, repairs, progress)
        for listing, survey in surveys.items():
            survey.mend_by_themselves()
            if survey.mended:
                with database.writing() as connection:
                    survey.save(Log(connection, listing.id))
            repair = repairs[listing]
            repair.mended, repair.damaged = sorted(survey.mended), sorted(survey.damaged)
            with database.reading() as connection:
                damage = damage_to(connection, campaigns.find(connection, listing.id) or listing, progress)
            repair.fault = None if repair.damaged else damage
            DamageReports(settings).record(listing.id, damage)
    return list(repairs.values())


def _mend_the_file(database: Database, settings: Settings) -> None:
    """Reindex a damaged SQLite file, since a changed bit often only sets an index at odds with its table."""
    with database.reading() as connection:
        require_current(connection)
        if not damage_to_file(connection):
            return
    with database.writing() as connection:
        with suppress(DBAPIError), naming_a_full_disk(settings.data):
            connection.exec_driver_sql("REINDEX")
        if damage := damage_to_file(connection):
            raise Unavailable(f"The database is damaged past repair ({damage}). Run `campaign restore` with a backup.")


def _useful_backups(settings: Settings, surveys: dict[Listing, Survey]) -> Iterator[Path]:
    """Yield the backups that may hold a damaged row, newest first. One made before a migration lists no campaigns."""
    for file, manifest in retention.backups_in(settings.backup_folder):
        wanted = {listing.id: min(survey.damaged) for listing, survey in surveys.items() if survey.damaged}
        holds_some = any(held.id in wanted and held.position >= wanted[held.id] for held in manifest.campaigns)
        if holds_some or (wanted and not manifest.campaigns):
            yield file


def _take_from(
    file: Path, settings: Settings, surveys: dict[Listing, Survey], repairs: dict[Listing, Repair], progress: Progress
) -> None:
    with unpacked(file, settings, progress) as backup:
        for listing, survey in surveys.items():
            if then := campaigns.find(backup.connection, listing.id):
                log = Log(backup.connection, listing.id)
                if survey.take_from(log, is_same_history=then.epoch == listing.epoch):
                    repairs[listing].sources.append(str(file))


def strike_out(settings: Settings, repairs: list[Repair], progress: Progress, *, for_real: bool) -> None:
    """Discard the entries that are still damaged, and fill in each repair's losses. Unless `for_real`, roll back."""
    with retention.lock(settings.backup_folder), exclusive_access(settings), existing(settings) as database:
        kept = str(back_up(database, settings, "repair", progress=progress).file) if for_real else None
        for repair in repairs:
            with database.writing() as connection, connection.begin_nested() as attempt:
                log = Log(connection, repair.id)
                if (listing := campaigns.find(connection, repair.id)) and (survey := Survey.of(log, progress)).damaged:
                    rule_set_named(listing.rules)
                    progress(f"Replaying {listing.name}", 0, 0)
                    repair.losses = strike(log, listing, survey)
                if not for_real:
                    attempt.rollback()
            if for_real:
                repair.damaged, repair.kept = [], kept
                DamageReports(settings).record(repair.id, None)
