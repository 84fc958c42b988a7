"""Room to work in, even when the data folder's disk is full: scratch folders, and a reserve of a few megabytes."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from campaign.files import make_private_folder, naming_a_full_disk
from campaign.settings import Settings
from campaign.wire.tokens import new_id

SPARE_BYTES = 256 * 1024**2
"""The room that work which can be put off, or done elsewhere, leaves free on a disk, so that it never stops play."""

RESERVE_BYTES = 4 * 1024**2
"""The size of the reserve file: as much as SQLite's journal holds before it is emptied."""

TO_OPEN_BYTES = 128 * 1024
"""The room that SQLite needs for the index of its journal, without which it can't even be read."""


def free_bytes(folder: Path) -> int:
    return shutil.disk_usage(folder).free


def scratch_folder(settings: Settings, *others: Path) -> AbstractContextManager[Path]:
    """Return a temporary folder in the first place with room to spare, or else in the roomiest.

    The system's temporary folder comes last, since it may be in memory.
    """
    make_private_folder(settings.data)
    places = [place for place in (settings.data, *others, *_elsewhere(settings)) if os.access(place, os.W_OK)]
    wanted = SPARE_BYTES + sum(file.stat().st_size for file in settings.data.glob("*.sqlite"))
    return scratch_in(max(places, key=lambda place: min(free_bytes(place), wanted)))


def _elsewhere(settings: Settings) -> list[Path]:
    # `gettempdir` looks for a folder that takes a file, and raises if all are full.
    with suppress(FileNotFoundError):
        return [settings.backup_folder, Path(tempfile.gettempdir())]
    return [settings.backup_folder]


@contextmanager
def scratch_in(place: Path) -> Iterator[Path]:
    """Yield a temporary folder in `place`. Its lock dies with the process, which shows when a folder is abandoned."""
    _clear_abandoned(place)
    folder = place / f"scratch-{new_id()}.campaign"
    with _holding(folder), naming_a_full_disk(place):
        folder.mkdir(mode=0o700)
        yield folder


def clear_scratch(settings: Settings) -> None:
    # Only in the data folder is everything ours, whatever an older release called it.
    _clear_abandoned(settings.data, "scratch-*")
    for place in _elsewhere(settings):
        _clear_abandoned(place)


def _clear_abandoned(place: Path, pattern: str = "scratch-*.campaign*") -> None:
    for name in {path.name.removesuffix(".lock") for path in place.glob(pattern)}:
        with suppress(Timeout, OSError), _holding(place / name, timeout=0):
            pass


@contextmanager
def _holding(folder: Path, timeout: float = -1) -> Iterator[None]:
    """Lock a scratch folder, and remove it afterwards."""
    file = folder.with_name(f"{folder.name}.lock")
    lock = FileLock(file, mode=0o600, thread_local=False)
    lock.acquire(timeout)
    try:
        yield
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        lock.release()
        with suppress(OSError):
            file.unlink()


def keep_reserve(settings: Settings) -> None:
    """Fill the reserve file, if there is room for it twice over. Its bytes are random, so no disk compresses them."""
    if isinstance(settings.location, Path):
        file = _reserve(settings)
        file.touch(mode=0o600)
        wanted = min(RESERVE_BYTES, shutil.disk_usage(settings.data).total // 8)
        if 0 < (missing := wanted - file.stat().st_size) < free_bytes(settings.data) / 2:
            with file.open("ab") as reserve:
                reserve.write(os.urandom(missing))


def draw_on_reserve(settings: Settings, wanted: int) -> None:
    """Shrink the reserve file until `wanted` bytes are free on the data folder's disk, or it is empty."""
    if (file := _reserve(settings)).exists() and (missing := wanted - free_bytes(settings.data)) > 0:
        os.truncate(file, max(0, file.stat().st_size - missing))


def _reserve(settings: Settings) -> Path:
    return settings.data / "reserve"
