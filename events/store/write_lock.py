"""The lock for writing to a SQLite file or checkpointing it, which one thread of one process holds at a time.

SQLite's own locks let one connection checkpoint while another commits. In most releases up to 3.51.2 that can lose
commits, and its integrity check doesn't notice: https://sqlite.org/wal.html#walresetbug. A commit may end in a
checkpoint too, so both take this lock. The checkpoint on closing needs none: SQLite makes it only under an exclusive
lock, when no other connection is open.
"""

import os
import threading
import time
from collections.abc import Callable
from pathlib import Path

from filelock import lock_descriptor, unlock_descriptor

_POLL_SECONDS = 0.001


class WriteLock:
    """A reentrant lock across threads and processes. Its file stays open: reopening it adds a third to a command."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._descriptor: int | None = None
        self._among_threads = threading.RLock()
        self._depth = 0

    def acquire(self, timeout: float) -> bool:
        deadline = time.monotonic() + timeout
        if not self._among_threads.acquire(timeout=timeout):
            return False
        is_held = False
        try:
            is_held = self._depth > 0 or self._lock_the_file(deadline)
        finally:
            if is_held:
                self._depth += 1
            else:
                self._among_threads.release()
        return is_held

    def _lock_the_file(self, deadline: float) -> bool:
        if self._descriptor is None:
            self._descriptor = os.open(self._file, os.O_RDWR | os.O_CREAT, 0o600)
        while not lock_descriptor(self._descriptor, blocking=False):
            if time.monotonic() >= deadline:
                return False
            time.sleep(_POLL_SECONDS)
        return True

    def release(self) -> None:
        assert self._descriptor is not None
        self._depth -= 1
        try:
            if not self._depth:
                unlock_descriptor(self._descriptor)
        finally:
            self._among_threads.release()

    def close(self, last_step: Callable[[], None]) -> None:
        """Wait for this process's threads, then run `last_step` and close the file before any can lock it again."""
        with self._among_threads:
            last_step()
            if self._descriptor is not None:
                os.close(self._descriptor)
                self._descriptor = None
