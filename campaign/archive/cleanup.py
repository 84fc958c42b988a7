"""Clearing away what a crash left half-written."""

from campaign.archive import backup_folder, room
from campaign.archive.jobs import erase
from campaign.settings import Settings
from events.store import audio, bulk, campaigns, deletions
from events.store.database import Database, in_turns


def sweep(database: Database, settings: Settings, before: str) -> None:
    """Clear away files that no process is writing, and rows that were begun before a time and never finished."""
    room.clear_scratch(settings)
    backup_folder.clear_drafts(settings.backup_folder)
    with database.reading() as connection:
        ids = set(campaigns.unfinished(connection, before)) - deletions.pending(connection).keys()
        steps = [step for each in audio.unfinished(connection, before) for step in bulk.erase_audio(connection, *each)]
    in_turns(database, steps)
    for id in ids:
        erase(database, id)
