"""Reading a roster or a bestiary that has been sent, away from the event loop."""

from collections.abc import Callable
from typing import TypeVar

from campaign.rosters.sheets import is_workbook
from campaign.server.endpoint import Call

T = TypeVar("T")

_IN_A_THREAD_BYTES = 2 * 1024**2
"""A worker may have to start first, which takes longer than reading most files."""


async def read_upload(call: Call, read: Callable[[bytes, str | None, str], T], file: bytes, encoding: str | None) -> T:
    """`read` is also given the name of the campaign's rules."""
    storage = call.host.storage
    rules = await call.campaign.read(lambda loaded: loaded.state.campaign.rules)
    async with call.turn():
        # A small workbook can unpack to a large one.
        if is_workbook(file) or len(file) > _IN_A_THREAD_BYTES:
            return await storage.at_length(storage.workers.run, read, file, encoding, rules)
        return await storage.at_length(read, file, encoding, rules)
