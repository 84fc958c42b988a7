"""The time of day, and the deadline of work that other campaigns are waiting for."""

import time
from contextvars import ContextVar
from datetime import UTC, datetime

deadline: ContextVar[float | None] = ContextVar("deadline", default=None)
"""By `time.perf_counter`."""


class PastDeadline(Exception):
    """Whoever set the deadline takes the work back, and does it again where nobody waits."""


def check_deadline() -> None:
    """Call this at each step of work whose length a user chooses."""
    if (due := deadline.get()) is not None and time.perf_counter() > due:
        raise PastDeadline


def require_no_deadline() -> None:
    """Call this before work that may be long, and has no steps to check at."""
    if deadline.get() is not None:
        raise PastDeadline


def now() -> str:
    return stamp(datetime.now(UTC))


def stamp(moment: datetime) -> str:
    """A time as it is stored and sent: ISO 8601 in UTC, which sorts as text in any database."""
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
