"""The worker pool: processes for long jobs, which in a thread would slow every campaign by holding the GIL."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from functools import cache, partial
from itertools import count
from multiprocessing.connection import Connection as Pipe
from typing import Any, Concatenate, ParamSpec, TypeVar

from attrs import frozen

from campaign import limits
from campaign.problems import Problem, Unavailable
from events.store.backends import open_database
from events.store.database import Database, Location
from events.store.log import Log

P = ParamSpec("P")
T = TypeVar("T")

Progress = Callable[[str, int, int], None]
"""A callback that is given what is being done, how much of it is done, and the total."""

NEAR = 5_000
"""A job over at most this many entries needs no worker: they are folded sooner than a person notices."""

_PROCESSES = limits.READS_OF_A_CAMPAIGN + limits.COPIES_OF_A_NODE + 2
"""The pool's size. Processes start on demand, and whatever one campaign asks for, some are left for the others."""


class Workers:
    """The worker pool. Jobs are module-level functions that only read: SQLite's one writer stays in the server."""

    def __init__(self, location: Location) -> None:
        self._location = location
        self._pool: ProcessPoolExecutor | None = None
        self._starting = threading.Lock()
        self._numbers, self._relays = count(), dict[int, Progress]()

    def run(self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run a job in a worker process, and block until it is done. Call this from a thread."""
        with self._starting:
            pool = self._pool = self._pool or self._start()
        try:
            return pool.submit(job, *args, **kwargs).result()
        except BrokenProcessPool as error:
            if self._pool is pool:
                self._pool = None
            raise Unavailable("A worker process stopped before it finished. Nothing changed. Try again.") from error

    def on_database(self, job: Callable[Concatenate[Database, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run a job with the worker's own connection to the database."""
        result: T = self.run(_on_database, self._location, job, args, kwargs)
        return result

    def over(
        self, distance: int, log: Log, job: Callable[Concatenate[Log, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run a job that reads about `distance` entries: here if they are few, and in a worker if not."""
        if distance <= NEAR:
            return job(log, *args, **kwargs)
        result: T = self.on_database(_on_log, log.campaign, job, args, kwargs)
        return result

    @contextmanager
    def relaying(self, progress: Progress) -> Iterator[Progress]:
        """Yield a stand-in for a progress callback, which a job can call from this process or from a worker."""
        relay = _Relay(next(self._numbers), progress)
        self._relays[relay.number] = relay
        try:
            yield relay
        finally:
            del self._relays[relay.number]

    def _start(self) -> ProcessPoolExecutor:
        hearing, telling = multiprocessing.Pipe(duplex=False)
        threading.Thread(target=self._pass_on, args=[hearing], name="progress", daemon=True).start()
        return ProcessPoolExecutor(_PROCESSES, multiprocessing.get_context("spawn"), _set_up_worker, (telling,))

    def _pass_on(self, hearing: "Pipe[Any, Any]") -> None:
        """Relay workers' progress reports to their callbacks, until the pool and all its workers are gone."""
        with hearing, suppress(EOFError):
            while True:
                number, report = hearing.recv()
                if relay := self._relays.get(number):
                    with suppress(Problem):
                        relay(*report)

    def close(self) -> None:
        if self._pool is not None:
            self._pool.shutdown(wait=False, cancel_futures=True)


@frozen
class _Relay:
    number: int
    _progress: Progress

    def __call__(self, doing: str, done: int, total: int) -> None:
        self._progress(doing, done, total)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle as a function that sends its reports back to the server."""
        return partial, (_tell, self.number)


def _tell(number: int, doing: str, done: int, total: int) -> None:
    # A report is so short that it is written whole, so workers share the pipe without a lock.
    _to_the_server.send((number, (doing[:100], done, total)))


_to_the_server: "Pipe[Any, Any]"
_database = cache(open_database)


def _on_database(location: Location, job: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    return job(_database(location), *args, **kwargs)


def _on_log(
    database: Database, campaign: str, job: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> Any:
    with database.reading() as connection:
        return job(Log(connection, campaign), *args, **kwargs)


def _set_up_worker(pipe: "Pipe[Any, Any]") -> None:
    """Set up a worker: ignore Ctrl+C, run at a low priority, and exit with the server, even if that is killed."""
    global _to_the_server
    _to_the_server = pipe
    gc.set_threshold(10_000, 2, 2)  # Jobs make many objects and little garbage.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(5)

    def wait_and_exit() -> None:
        server = multiprocessing.parent_process()
        assert server
        server.join()
        os._exit(1)

    threading.Thread(target=wait_and_exit, daemon=True).start()
