"""Automatic backups. Whether one is due is worked out from the earlier ones, so no stop or crash skips it."""

import logging
import os
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal

from filelock import BaseFileLock, FileLock, Timeout
from sqlalchemy import Connection

from campaign.archive.backups import retention
from campaign.archive.backups.retention import Backup, Reason, SavedCampaign
from campaign.archive.backups.writing import back_up, fingerprints
from campaign.files import make_private_folder
from campaign.settings import Settings
from campaign.worker_pool import NEAR
from events.store import campaigns, media, queries
from events.store.database import Database
from events.store.log import Log

logger = logging.getLogger("campaign.backups")

DAY = timedelta(days=1)
AT_ONCE = timedelta.min
_LITTLE_AUDIO_BYTES = 4 * 1024**2
_BETWEEN_LARGE_ONES = timedelta(minutes=30)
"""For this long after a large backup, the next waits for a pause, since every terminal command is a stop."""
PAUSE_SECONDS = 20.0
_LONGEST_WAIT_SECONDS = 300.0

Occasion = Literal["serving", "server_stops", "command_ends"]


def due(connection: Connection, settings: Settings, unsaved_for: timedelta = DAY) -> Reason | None:
    """Return why a backup is due, if it is: a game session has ended, or a changed campaign has none that is recent."""
    now, listings = datetime.now(UTC), campaigns.every(connection)
    latest: dict[tuple[str, str], tuple[SavedCampaign, datetime]] = {}
    for backup in retention.backups_in(settings.backup_folder):
        # A manual backup may be moved away at any time, and one from the future was made by a wrong clock.
        if backup.is_rotated and backup.made_at <= now:
            latest = {(held.id, held.epoch): (held, backup.made_at) for held in backup.manifest.campaigns} | latest
    reason: Reason | None = None
    marks = fingerprints(connection, listings)
    for listing in listings:
        held, since = latest.get((listing.id, listing.epoch)) or (None, datetime.fromisoformat(listing.created_at))
        if held is None or held.fingerprint != marks[listing.id]:
            if queries.has_ended_session(Log(connection, listing.id), held.position if held else 0):
                return "session"
            if now - since >= DAY:
                reason = "daily"
            elif now - since >= unsaved_for:
                reason = reason or "stop"
    return reason


def back_up_if_due(database: Database, settings: Settings, unsaved_for: timedelta = DAY) -> Backup | None:
    with retention.lock(settings.backup_folder):
        with database.reading() as connection:
            reason = due(connection, settings, unsaved_for)
        if reason is None:
            return None
        backup = back_up(database, settings, reason)
    for held in backup.manifest.campaigns:
        if held.damage:
            logger.error(
                "A campaign is damaged. Run `campaign verify`, which says what to do.", extra={"campaign": held.id}
            )
    return backup


def start_due_backup(
    database: Database, settings: Settings, occasion: Occasion = "serving"
) -> subprocess.Popen[bytes] | None:
    """Make a backup that is due, if it is small.

    Otherwise start and return a process for it, which outlives this one.
    """
    with database.reading() as connection:
        entries = sum(listing.head for listing in campaigns.every(connection))
        is_small = entries <= NEAR // 2 and media.total_size(connection) <= _LITTLE_AUDIO_BYTES
        unsaved_for = DAY if occasion == "serving" else AT_ONCE
        if due(connection, settings, unsaved_for) is None:
            return None
        is_resting = occasion == "command_ends" and not is_small and not due(connection, settings, _BETWEEN_LARGE_ONES)
    if is_resting:
        return _back_up_in_a_pause(settings)
    try:
        with retention.lock(settings.backup_folder).acquire(blocking=False):
            report_failure(settings)
            if is_small:
                back_up_if_due(database, settings, unsaved_for)
                return None
    except Timeout:
        # Another process is backing up, and may miss the last change. Only a running server has a later chance.
        if occasion != "server_stops":
            return _back_up_in_a_pause(settings) if occasion == "command_ends" else None
    return _start_process(settings, "--if-due" if occasion == "serving" else "--if-changed")


def _back_up_in_a_pause(settings: Settings) -> subprocess.Popen[bytes] | None:
    """Start a process that backs up once terminal commands pause, unless one is already waiting for that."""
    report_failure(settings)
    _last_command(settings).touch(mode=0o600)
    try:
        with _waiting(settings):
            pass
    except Timeout:
        return None
    return _start_process(settings, "--if-changed", "--in-a-pause", str(PAUSE_SECONDS))


def wait_for_a_pause(settings: Settings, seconds: float) -> bool:
    """Wait until no terminal command has run for `seconds`. Return False at once if another process is waiting.

    The database is not opened meanwhile, so a restore may come between.
    """
    deadline = time.monotonic() + _LONGEST_WAIT_SECONDS
    try:
        with _waiting(settings).acquire(timeout=1):
            while time.time() - _last_command(settings).stat().st_mtime < seconds and time.monotonic() < deadline:
                time.sleep(seconds / 20)
    except (Timeout, FileNotFoundError):
        return False
    return True


def _last_command(settings: Settings) -> Path:
    return settings.data / "backup-wanted"


def _waiting(settings: Settings) -> BaseFileLock:
    return FileLock(settings.data / "backup-wanted.lock", timeout=0, mode=0o600)


def report_failure(settings: Settings) -> str:
    """Log, clear and return what the latest background backup wrote to standard error."""
    said = file.read_text("utf-8", errors="replace").strip() if (file := _errors(settings)).exists() else ""
    if said:
        logger.error("The last automatic backup reported: %s", said)
        file.write_text("")
    return said


def _errors(settings: Settings) -> Path:
    return settings.data / "backup-errors.txt"


def _start_process(settings: Settings, *options: str) -> subprocess.Popen[bytes]:
    places = {
        "CAMPAIGN_DATA": str(settings.data),
        "CAMPAIGN_BACKUPS": str(settings.backup_folder),
        "CAMPAIGN_DATABASE_URL": settings.database_url or "",
    }
    make_private_folder(settings.data)
    _errors(settings).touch(mode=0o600)
    flags = 0
    if sys.platform == "win32":
        # A console of its own that is never shown. With none at all, each program that it starts would open one.
        flags = subprocess.CREATE_NO_WINDOW | subprocess.IDLE_PRIORITY_CLASS
    with _errors(settings).open("ab") as errors:
        # -P keeps a folder called `campaign` or `events`, where the user happens to be, from being imported.
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "campaign", "backup", *options],
            env=os.environ | places,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=errors,
            start_new_session=True,
            creationflags=flags,
        )
    if sys.platform != "win32":
        os.setpriority(os.PRIO_PROCESS, process.pid, 19)
    return process
