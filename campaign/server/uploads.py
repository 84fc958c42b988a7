"""Reading a roster, a bestiary or a calendar that has been sent, away from the event loop."""

import pickle
from collections.abc import Callable
from io import BytesIO
from typing import TypeVar, cast

from campaign.rosters.spreadsheets import is_workbook
from campaign.server.endpoint import Call

T = TypeVar("T")

_IN_A_THREAD_BYTES = 1024**2
"""The largest file that is read in a thread. Starting a worker takes longer than reading most files."""


async def read_upload(call: Call, read: Callable[[bytes, str | None, str], T], file: bytes, encoding: str | None) -> T:
    """Return `read(file, encoding, rules)` from a thread or a worker, where `rules` names the campaign's rule set."""
    storage = call.host.storage
    rules = await call.campaign.read(lambda loaded: loaded.state.campaign.rules)
    async with call.turn():
        # A small workbook can unpack to a large one.
        if is_workbook(file) or len(file) > _IN_A_THREAD_BYTES:
            pickled = await storage.in_job_thread(storage.workers.run, _pickled, read, file, encoding, rules)
            return cast(T, await storage.in_job_thread(pickle.load, _InPieces(pickled)))
        return await storage.in_job_thread(read, file, encoding, rules)


def _pickled(read: Callable[..., object], *args: object) -> bytes:
    return pickle.dumps(read(*args))


class _InPieces:
    """A file whose reads are Python calls, so that unpickling lets other threads run after every 64 KiB."""

    def __init__(self, content: bytes) -> None:
        self._file = BytesIO(content)

    def read(self, size: int) -> bytes:
        return self._file.read(size)

    def readline(self) -> bytes:
        return self._file.readline()
