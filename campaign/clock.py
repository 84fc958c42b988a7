"""The current time, and the deadline on work that other campaigns are waiting for."""

import time
from contextvars import ContextVar
from datetime import UTC, datetime

deadline: ContextVar[float | None] = ContextVar("deadline", default=None)
"""When the current work must be done by, as a `time.perf_counter` value. None if there is no deadline."""


class PastDeadline(Exception):
    """The work ran too long. Whoever set the deadline rolls it back, and runs it again where nobody waits."""


def check_deadline() -> None:
    """Raise `PastDeadline` if the deadline has passed. Call it at each step of work whose length a user chooses."""
    if (due := deadline.get()) is not None and time.perf_counter() > due:
        raise PastDeadline


def require_no_deadline() -> None:
    """Raise `PastDeadline` if any deadline is set. Call it before long work that has no steps to check at."""
    if deadline.get() is not None:
        raise PastDeadline


def now() -> str:
    return stamp(datetime.now(UTC))


def stamp(moment: datetime) -> str:
    """Format a time as it is stored and sent: ISO 8601 in UTC, which sorts as text in any database."""
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
