"""A thread that does all its waiting jobs as one batch, so that they share a transaction."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Generic, TypeVar

J = TypeVar("J")
R = TypeVar("R")

_TURNS_BETWEEN = 6
"""Enough turns of the event loop to send a batch's answers, and to bring the commands waiting in sockets here."""


class BatchingThread(Generic[J, R]):
    """A thread that runs jobs in batches, and lets the event loop catch up between them.

    The batches are then fewer, and compete with the loop less for the interpreter.
    """

    def __init__(self, name: str, work: Callable[[Sequence[J]], Sequence[R | Exception]]) -> None:
        """`work` gives an outcome for each job. If it raises, they all fail."""
        self._work = work
        self._thread = ThreadPoolExecutor(1, name)
        self._waiting: list[tuple[J, asyncio.Future[R]]] = []
        self._working: asyncio.Task[None] | None = None

    def run(self, job: J) -> asyncio.Future[R]:
        done: asyncio.Future[R] = asyncio.get_running_loop().create_future()
        self._waiting.append((job, done))
        self._working = self._working or asyncio.create_task(self._keep_working())
        return done

    async def _keep_working(self) -> None:
        while self._waiting:
            (jobs, futures), self._waiting = zip(*self._waiting, strict=True), []
            try:
                outcomes = await asyncio.get_running_loop().run_in_executor(self._thread, self._work, jobs)
            except Exception as error:
                outcomes = [error] * len(jobs)
            _settle(futures, outcomes)
            for _ in range(_TURNS_BETWEEN):
                await asyncio.sleep(0)
        self._working = None

    def close(self) -> None:
        self._thread.shutdown()


def _settle(futures: Sequence[asyncio.Future[R]], outcomes: Sequence[R | Exception]) -> None:
    for future, outcome in zip(futures, outcomes, strict=True):
        if future.cancelled():
            continue
        if isinstance(outcome, Exception):
            future.set_exception(outcome)
        else:
            future.set_result(outcome)
