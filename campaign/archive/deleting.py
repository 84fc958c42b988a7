"""Deleting a campaign. It is hidden at once, and its rows are erased only when a copy of them is safe on disk."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path

from filelock import FileLock

from campaign.archive import scratch_space
from campaign.archive.backups.retention import DELETED
from campaign.archive.backups.writing import back_up
from campaign.archive.jobs import erase
from campaign.archive.transfer.exports import write_export
from campaign.archive.transfer.validation import validate_export
from campaign.files import make_private_folder, plain_name
from campaign.problems import Invalid, Refused, TooLarge
from campaign.runtime.loaded import no_such_campaign
from campaign.settings import Settings
from campaign.worker_pool import Progress, Workers
from events.codec import DamagedLog
from events.store import campaigns, deletions, media
from events.store.campaigns import Listing
from events.store.database import Database
from events.store.deletions import Note
from events.store.log import Log

_FEW_ENTRIES = 500
_LITTLE_AUDIO_BYTES = 4 * 1024**2
_LEAST_ROOM_BYTES = 64 * 1024


def prepare(database: Database, settings: Settings, id: str) -> tuple[Path, bool]:
    """Make room for a deletion. Return the export's path, and whether the campaign is small enough to wait for."""
    with database.reading() as connection:
        if (listing := campaigns.find(connection, id)) is None:
            raise no_such_campaign()
        audio_bytes = sum(file.size for file in media.every(connection, id))
    make_private_folder(settings.backup_folder)
    if scratch_space.free_bytes(settings.backup_folder) < audio_bytes + _LEAST_ROOM_BYTES:
        raise Refused(
            f"Nothing was deleted, because {settings.backup_folder} has no room for the campaign's export. "
            "Make room there, or name a folder on another disk with CAMPAIGN_BACKUPS."
        )
    make_private_folder(folder := settings.backup_folder / DELETED)
    scratch_space.draw_on_reserve(settings, scratch_space.RESERVE_BYTES)
    file = folder / f"{plain_name(listing.name)}-{datetime.now():%Y-%m-%d-%H%M%S}-{id}.zip"
    return file, listing.head <= _FEW_ENTRIES and audio_bytes <= _LITTLE_AUDIO_BYTES


def leave_copy(database: Database, settings: Settings, id: str, workers: Workers | None, progress: Progress) -> Note:
    """Export or back up a hidden campaign, and note where the copy is. Without `workers`, it runs in this thread.

    Another node that shares the backup folder waits for this one.
    """
    make_private_folder(settings.backup_folder)
    with FileLock(lock := settings.backup_folder / f"deleting-{id}.lock", mode=0o600):
        if workers:
            with workers.relaying(progress) as relay:
                note = workers.on_database(_copy, settings, id, relay)
        else:
            note = _copy(database, settings, id, progress)
        progress("Erasing", 0, 0)
        scratch_space.draw_on_reserve(settings, scratch_space.RESERVE_BYTES)
        with database.writing() as connection:
            deletions.save(connection, id, note)
    with suppress(OSError):
        lock.unlink()
    return note


def _copy(database: Database, settings: Settings, id: str, progress: Progress) -> Note:
    """Export a hidden campaign, and validate what will be its only copy as an import would. Failing that, back up."""
    with database.reading() as connection:
        # Checked in the export's own transaction, or another node might have begun to erase the campaign.
        note = deletions.pending(connection).get(id, Note(None, is_copied=True))
        if note.is_copied or note.export is None:
            return note
        listing = next(each for each in campaigns.hidden(connection) if each.id == id)
        file = _export(Log(connection, id), listing, Path(note.export), progress)
    if file:
        with suppress(Invalid, Refused, TooLarge):
            validate_export(file, progress)
            return Note(str(file), is_copied=True)
    backup = back_up(database, settings, "deletion", progress=progress)
    return Note(str(file) if file else None, str(backup.file), is_copied=True)


def _export(log: Log, listing: Listing, file: Path, progress: Progress) -> Path | None:
    make_private_folder(file.parent)
    try:
        write_export(log, file, progress, listing)
    except DamagedLog:
        return None
    return file


def erase_copied(database: Database, id: str, progress: Progress) -> None:
    erase(database, id, progress)
    with database.writing() as connection:
        deletions.forget(connection, id)
