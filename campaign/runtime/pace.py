"""The limit on how fast one seat may send commands."""

import math
import time

from campaign import limits
from campaign.problems import RateLimited
from events.seat import Seat


class Pace:
    """A token bucket for each seat, kept as the time at which it will be full again."""

    def __init__(self, per_second: float) -> None:
        self._per_second = per_second
        self._full_at: dict[str, float] = {}

    def spend(self, seat: Seat) -> None:
        if not self._per_second or seat.is_owner:
            return
        now = time.monotonic()
        owed = max(0.0, self._full_at.get(seat.id, now) - now)
        if owed >= limits.BURST_SECONDS:
            raise RateLimited(
                f"A seat may send {self._per_second:g} commands a second, in bursts of "
                f"{self._per_second * limits.BURST_SECONDS:g}. Wait a moment, and send this again.",
                retry_after=math.ceil(1 / self._per_second),
            )
        self._full_at[seat.id] = now + owed + 1 / self._per_second

    def forget_rested(self) -> None:
        now = time.monotonic()
        self._full_at = {seat: at for seat, at in self._full_at.items() if at > now}
