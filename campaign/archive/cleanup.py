"""Clearing away what a crash left half-written."""

from campaign.archive import scratch_space
from campaign.archive.backups import retention
from campaign.archive.jobs import erase
from campaign.settings import Settings
from events.store import bulk, campaigns, deletions, media
from events.store.database import Database, in_turns


def sweep(database: Database, settings: Settings, before: str) -> None:
    """Clear away files that no process is writing, and rows that were begun before a time and never finished."""
    scratch_space.clear_scratch(settings)
    retention.clear_drafts(settings.backup_folder)
    with database.reading() as connection:
        ids = set(campaigns.unfinished(connection, before)) - deletions.pending(connection).keys()
        steps = [step for each in media.unfinished(connection, before) for step in bulk.erase_audio(connection, *each)]
    in_turns(database, steps)
    for id in ids:
        erase(database, id)
