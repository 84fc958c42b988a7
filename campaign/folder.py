"""The data folder's lock, and the private file through which the command line finds a running server."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout
from msgspec import Struct

from campaign.files import make_private_folder, replacing
from campaign.problems import Unavailable

_PATIENCE_SECONDS = 60


class RunningServer(Struct):
    url: str
    token: str


@contextmanager
def claim(folder: Path) -> Iterator[RunningServer | None]:
    """Lock the data folder and yield None, or yield the running server that holds the lock.

    A holder that has announced no server is a short command or a server that is starting, so this waits for it.
    """
    make_private_folder(folder)
    lock = FileLock(folder / "lock", mode=0o600, thread_local=False)
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not _acquire(lock):
        if server := _running_server(folder):
            yield server
            return
        time.sleep(0.02)
        if time.monotonic() > deadline:
            raise Unavailable(f"Another `campaign` command is using {folder}. Let it finish, and try again.")
    try:
        # A server that was killed leaves its address behind.
        _address_file(folder).unlink(missing_ok=True)
        yield None
    finally:
        _address_file(folder).unlink(missing_ok=True)
        lock.release()


def announce(folder: Path, server: RunningServer) -> None:
    """Write a server's address and token into the data folder, for the command line to find."""
    with replacing(_address_file(folder)) as draft:
        draft.write_bytes(msgspec.json.encode(server))


def _acquire(lock: FileLock) -> bool:
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return False
    return True


def _running_server(folder: Path) -> RunningServer | None:
    try:
        return msgspec.json.decode(_address_file(folder).read_bytes(), type=RunningServer)
    except FileNotFoundError:
        return None


def _address_file(folder: Path) -> Path:
    return folder / "server.json"
