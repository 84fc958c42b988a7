"""Getting batches of commands onto the disk, off the event loop."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from campaign import clock
from campaign.problems import Problem
from campaign.runtime.book import Book
from campaign.runtime.order import Order
from events.entry import Entry
from events.store.database import Database

Results = list[Entry | Problem]


class Batch(NamedTuple):
    book: Book
    orders: Sequence[Order]


def commit(database: Database, batches: Sequence[Batch]) -> list[Results]:
    """Hold, catch up, check keys, decide, append. If this raises, the books must be discarded."""
    with database.holding([batch.book.id for batch in batches]) as hold:
        if database.is_shared:
            for batch in batches:
                batch.book.catch_up(hold.connection)
        answered = hold.find_keys([order.key for batch in batches for order in batch.orders if order.key])
        now = clock.now()
        return [batch.book.play(hold, batch.orders, now, answered) for batch in batches]


class Commits:
    """SQLite has one writer, so campaigns share its commits. On PostgreSQL each batch has its own."""

    def __init__(self, database: Database, threads: ThreadPoolExecutor, patient_threads: ThreadPoolExecutor) -> None:
        self._database, self._threads, self._patient_threads = database, threads, patient_threads
        self._writer = ThreadPoolExecutor(1, "commits")
        self._waiting: list[tuple[Batch, asyncio.Future[Results]]] = []
        self._sharing: asyncio.Task[None] | None = None

    async def commit(self, batch: Batch) -> Results:
        loop = asyncio.get_running_loop()
        runs_alone = batch.orders[0].command.runs_alone
        if runs_alone or self._database.is_shared:
            threads = self._patient_threads if runs_alone else self._threads
            return (await loop.run_in_executor(threads, commit, self._database, [batch]))[0]
        committed: asyncio.Future[Results] = loop.create_future()
        self._waiting.append((batch, committed))
        self._sharing = self._sharing or loop.create_task(self._share_commits())
        return await committed

    async def _share_commits(self) -> None:
        loop = asyncio.get_running_loop()
        while self._waiting:
            batches, futures = zip(*self._waiting, strict=True)
            self._waiting = []
            try:
                results = await loop.run_in_executor(self._writer, commit, self._database, batches)
            except Exception as error:
                for future in futures:
                    future.set_exception(error)
            else:
                for future, result in zip(futures, results, strict=True):
                    future.set_result(result)
        self._sharing = None

    def close(self) -> None:
        self._writer.shutdown()
