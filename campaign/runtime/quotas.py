"""Rate limits for each seat: commands, time spent reading, and bytes in the log."""

import asyncio
import math
import time
from collections import Counter
from collections.abc import AsyncIterator, Hashable
from contextlib import AsyncExitStack, asynccontextmanager
from weakref import WeakValueDictionary

from campaign import limits
from campaign.problems import RateLimited
from campaign.prose import byte_size
from events.seat import Seat

_HOUR = 3600.0


class _Buckets:
    """A token bucket for each seat, kept as the time at which it will be full again.

    A cost is known only afterwards, so a bucket that isn't empty admits anything, and may go into debt.
    """

    def __init__(self, per_second: float, burst: float, refusal: str) -> None:
        self._per_second, self._refusal = per_second, refusal
        self._seconds_to_fill = burst / per_second if per_second else 0.0
        self._full_at: dict[str, float] = {}

    def admit(self, seat: Seat) -> None:
        if seat.id in self._full_at and (debt := self._owed(seat) - self._seconds_to_fill) >= 0:
            raise RateLimited(self._refusal, retry_after=max(1, math.ceil(debt)))

    def charge(self, seat: Seat, cost: float) -> None:
        if self._per_second and not seat.is_owner:
            self._full_at[seat.id] = time.monotonic() + self._owed(seat) + cost / self._per_second

    def _owed(self, seat: Seat) -> float:
        return max(0.0, self._full_at.get(seat.id, -math.inf) - time.monotonic())

    def forget_rested(self) -> None:
        now = time.monotonic()
        # In place and from a copy, since bytes are charged in the threads that commit.
        for seat, full_at in self._full_at.copy().items():
            if full_at <= now:
                del self._full_at[seat]


class Quotas:
    """A node's rate limits and concurrency limits.

    With a command rate of 0 nothing is refused, though reads still take turns. The owner is never refused.
    """

    def __init__(self, commands_per_second: float) -> None:
        self._is_limited = is_limited = commands_per_second > 0
        burst = commands_per_second * limits.BURST_SECONDS
        self._commands = _Buckets(
            commands_per_second,
            burst,
            f"A seat may send {commands_per_second:g} commands a second, in bursts of {burst:g}. "
            "Wait a moment, and send this again.",
        )
        self._reading = _Buckets(
            is_limited * limits.READING_SECONDS_A_MINUTE / 60,
            limits.BURST_SECONDS,
            f"A seat's reads may take {limits.READING_SECONDS_A_MINUTE} seconds of the server's time a minute, in "
            f"bursts of {limits.BURST_SECONDS}. Wait a moment, and ask again.",
        )
        self._bytes = {
            is_gm: _Buckets(
                is_limited * most / _HOUR,
                most,
                f"{whose} seat may add {byte_size(most)} to the log in an hour. Send this again in some minutes.",
            )
            for is_gm, whose, most in (
                (True, "A game master's", limits.GM_BYTES_AN_HOUR),
                (False, "A player's", limits.PLAYER_BYTES_AN_HOUR),
            )
        }
        self._pictures = _Buckets(
            is_limited * limits.PLAYER_PICTURE_BYTES_AN_HOUR / _HOUR,
            limits.PLAYER_PICTURE_BYTES_AN_HOUR,
            f"A player's seat may upload {byte_size(limits.PLAYER_PICTURE_BYTES_AN_HOUR)} of pictures in an hour. "
            "Send this again in some minutes.",
        )
        self._unanswered = Counter[str]()
        self._lanes = WeakValueDictionary[Hashable, asyncio.Semaphore]()

    def spend(self, seat: Seat) -> None:
        """Charge a seat for one command, or refuse it if the seat is over its rate."""
        self._commands.admit(seat)
        self._commands.charge(seat, 1)

    def spend_bytes(self, seat: Seat, count: int) -> None:
        """Charge a seat for the events that its command is about to append, or refuse it."""
        buckets = self._bytes[seat.is_gm]
        buckets.admit(seat)
        buckets.charge(seat, count)

    def spend_on_a_picture(self, seat: Seat, count: int) -> None:
        if not seat.is_gm:
            self._pictures.admit(seat)
            self._pictures.charge(seat, count)

    @asynccontextmanager
    async def reading(self, seat: Seat) -> AsyncIterator[None]:
        """Wait for the seat's turn to read, and charge it for as long as the block takes."""
        self._reading.admit(seat)
        async with self._unanswered_read(seat), AsyncExitStack() as turn:
            # The seat's own queue comes first, so that only a few of its reads stand in the queues that it shares.
            await turn.enter_async_context(self._lane(limits.READS_OF_A_SEAT, seat.campaign, "seat", seat.id))
            if not seat.is_gm:
                await turn.enter_async_context(self._lane(limits.READS_OF_THE_TABLE, seat.campaign, "table"))
            await turn.enter_async_context(self._lane(limits.READS_OF_A_CAMPAIGN, seat.campaign, "reads"))
            self._reading.admit(seat)
            began = time.monotonic()
            try:
                yield
            finally:
                self._reading.charge(seat, time.monotonic() - began)

    @asynccontextmanager
    async def copying(self, seat: Seat) -> AsyncIterator[None]:
        """Wait for a turn to fork, export or import. A campaign gets one at a time, so it can't take all the node's."""
        async with (
            self._unanswered_read(seat),
            self._lane(1, seat.campaign, "copies"),
            self._lane(limits.COPIES_OF_A_NODE, "copies"),
        ):
            yield

    @asynccontextmanager
    async def decoding(self, campaign: str) -> AsyncIterator[None]:
        """Wait for a turn to work on a picture. A campaign gets one at a time, so it can't take all the node's."""
        async with self._lane(1, campaign, "pictures"), self._lane(limits.PICTURES_OF_A_NODE, "pictures"):
            yield

    @asynccontextmanager
    async def _unanswered_read(self, seat: Seat) -> AsyncIterator[None]:
        if self._is_limited and not seat.is_owner and self._unanswered[seat.id] >= limits.UNANSWERED_READS:
            raise RateLimited(
                f"A seat may have {limits.UNANSWERED_READS} reads unanswered at once. Wait for those, and ask again.",
                retry_after=1,
            )
        self._unanswered[seat.id] += 1
        try:
            yield
        finally:
            self._unanswered[seat.id] -= 1
            if not self._unanswered[seat.id]:
                del self._unanswered[seat.id]

    def _lane(self, width: int, *name: str) -> asyncio.Semaphore:
        """Return the semaphore of this name, which lasts for as long as anyone holds it or waits for it."""
        return self._lanes.setdefault(name, asyncio.Semaphore(width))

    def forget_rested(self) -> None:
        """Drop the buckets that are full again, to free their memory."""
        for buckets in (self._commands, self._reading, self._pictures, *self._bytes.values()):
            buckets.forget_rested()
