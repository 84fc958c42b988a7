"""The long jobs that this node is running, and their progress."""

from collections.abc import Iterator
from contextlib import contextmanager

from campaign.runtime.live import stopping
from campaign.wire.campaigns import Job, JobKind
from campaign.wire.tokens import new_id
from campaign.worker_pool import Progress
from events.seat import Seat


class Jobs:
    def __init__(self) -> None:
        self._running: dict[str, tuple[Seat, Job]] = {}
        self._is_closed = False

    @contextmanager
    def running(self, seat: Seat, kind: JobKind) -> Iterator[Progress]:
        """List a job while the block runs, and yield its progress callback, which raises once the node has closed."""
        id, job = new_id(), Job(kind, seat.campaign or None)

        def report(doing: str, done: int, total: int) -> None:
            if self._is_closed:
                raise stopping()
            job.doing, job.done, job.total = doing, done, total

        self._running[id] = seat, job
        try:
            yield report
        finally:
            del self._running[id]

    def seen_by(self, seat: Seat) -> list[Job]:
        return [job for asker, job in self._running.values() if seat.is_owner or asker.id == seat.id]

    def close(self) -> None:
        self._is_closed = True
