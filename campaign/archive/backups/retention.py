"""The backup folder: listing its backups, and removing the old ones."""

import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Literal, NamedTuple

from filelock import BaseFileLock, FileLock, Timeout
from msgspec import Struct

from campaign.files import make_private_folder
from campaign.problems import Invalid
from campaign.zips import Unpacking, unpacking

FORMAT = 3
MANIFEST = "backup.json"
DATABASE = "campaigns.sqlite"
DELETED = "deleted"

Reason = Literal["manual", "session", "daily", "stop", "migration", "restore", "deletion", "repair"]
ROTATED = ("session", "daily", "stop")

_LATEST = 10
_LATEST_STOPS = 3
"""How many `stop` backups stay. Counted apart, or an evening at the command line would push out the others."""

_PERIODS = {"%Y-%m-%d": 7, "%G-%V": 8, "%Y-%m": 12, "%Y": 100}
"""How many days, weeks, months and years keep their last backup. Periods without a backup don't count."""

_SHARE_OF_DISK = 0.25
_FEWEST = 3

# The folder may be one that holds other things, so only names like these are ever removed.
_BACKUP_NAME = re.compile(r"campaigns-[\d-]{17}-[a-z]+(-\d+)?\.zip")
_DRAFTS = "campaigns-*.zip.part"
_AUDIO_NAME = re.compile(r"[0-9a-f]{32}\.\w+")


class SavedCampaign(Struct, omit_defaults=True):
    """One campaign in a backup."""

    id: str
    name: str
    epoch: str
    position: int
    fingerprint: str
    damage: str | None = None


class Manifest(Struct):
    backup_format: int
    made_at: str
    reason: Reason
    campaigns: list[SavedCampaign]
    audio_beside: list[str]
    """Audio files that release 0.1.0 left in the folder, and not in this file."""


class Backup(NamedTuple):
    file: Path
    manifest: Manifest

    @property
    def made_at(self) -> datetime:
        return datetime.fromisoformat(self.manifest.made_at)

    @property
    def is_rotated(self) -> bool:
        """Whether this is an automatic backup, which rotation may remove."""
        return self.manifest.reason in ROTATED and bool(_BACKUP_NAME.fullmatch(self.file.name))


def lock(folder: Path) -> BaseFileLock:
    """Return the lock to hold while the backup folder changes. A thread that holds it may take it again."""
    make_private_folder(folder)
    return FileLock(folder / "campaigns.lock", mode=0o600, is_singleton=True)


def new_file(folder: Path, reason: Reason, suffix: str = ".zip") -> Path:
    stem = f"campaigns-{datetime.now():%Y-%m-%d-%H%M%S}-{reason}"
    files = (folder / f"{stem}{f'-{number}' if number > 1 else ''}{suffix}" for number in count(1))
    return next(file for file in files if not file.exists())


def read_manifest(files: Unpacking) -> Manifest:
    return files.manifest(MANIFEST, Manifest, "backup_format", FORMAT)


def backups_in(folder: Path) -> list[Backup]:
    """Return the readable backups in a folder, newest first."""
    found = []
    for file in folder.glob("*.zip"):
        with suppress(Invalid, OSError), unpacking(file, "backup") as files:
            found.append(Backup(file, read_manifest(files)))
    return sorted(found, key=lambda backup: backup.manifest.made_at, reverse=True)


def deleted_ids(folder: Path) -> set[str]:
    """The campaigns that left an export here as they were deleted."""
    return {file.stem.rpartition("-")[2] for file in folder.glob(f"{DELETED}/*.zip")}


def rotate(folder: Path, newest: Backup) -> None:
    """Remove old automatic backups, the audio that only they needed, and drafts that a crash left."""
    backups = backups_in(folder)
    rotated = [backup for backup in backups if backup.is_rotated]
    spread = set(_spread_over_time(rotated))
    room = shutil.disk_usage(folder).total * _SHARE_OF_DISK
    fitting = _thinned_to(room, [backup for backup in rotated if backup.file in spread])
    staying = {newest.file, *fitting, *_last_good_copies(folder, newest, rotated)}
    for backup in rotated:
        if backup.file not in staying:
            backup.file.unlink()
            backups.remove(backup)
    clear_drafts(folder)
    # There is no telling what audio a backup needs if it can't be read.
    if set(folder.glob("campaigns-*.zip")) <= {backup.file for backup in backups}:
        needed = {folder / name for backup in backups for name in backup.manifest.audio_beside}
        for file in set(folder.glob("audio/*")) - needed:
            if _AUDIO_NAME.fullmatch(file.name.removesuffix(".part")):
                file.unlink()


def clear_drafts(folder: Path) -> None:
    """Remove the half-written backups that a killed process left, unless another backup is being made."""
    if any(folder.glob(_DRAFTS)):
        with suppress(Timeout), lock(folder).acquire(blocking=False):
            for draft in folder.glob(_DRAFTS):
                draft.unlink()


def _spread_over_time(backups: list[Backup]) -> Iterator[Path]:
    yield from [backup.file for backup in backups if backup.manifest.reason != "stop"][:_LATEST]
    yield from [backup.file for backup in backups if backup.manifest.reason == "stop"][:_LATEST_STOPS]
    for pattern, most in _PERIODS.items():
        last_of_each = {backup.made_at.astimezone().strftime(pattern): backup.file for backup in reversed(backups)}
        yield from list(last_of_each.values())[-most:]


def _thinned_to(room: float, backups: list[Backup]) -> list[Path]:
    """Return the backups that fit in `room`, dropping first those that leave the shortest gap in time.

    Each backup holds all of the audio, so together they could fill a disk.
    """
    left = list(backups)
    while len(left) > _FEWEST and sum(backup.file.stat().st_size for backup in left) > room:
        del left[min(range(1, len(left) - 1), key=lambda at: left[at - 1].made_at - left[at + 1].made_at)]
    return [backup.file for backup in left]


def _last_good_copies(folder: Path, newest: Backup, backups: list[Backup]) -> Iterator[Path]:
    """For each campaign that is damaged now, or gone without an export, the latest backup that has it whole."""
    safe = _sound_ids(newest) | (deleted_ids(folder) - {held.id for held in newest.manifest.campaigns})
    for backup in backups:
        if _sound_ids(backup) - safe and _reads_back(backup.file):
            safe |= _sound_ids(backup)
            yield backup.file


def _sound_ids(backup: Backup) -> set[str]:
    return {held.id for held in backup.manifest.campaigns if held.damage is None}


def _reads_back(file: Path) -> bool:
    try:
        with unpacking(file, "backup") as files:
            files.test()
    except Invalid:
        return False
    return True
