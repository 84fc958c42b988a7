"""One campaign as the event loop sees it. Its lock is held from deciding to publishing, so nobody sees a draft."""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from campaign.problems import NotFound, Problem, Unavailable
from campaign.runtime.book import Book
from campaign.runtime.commits import Batch, Results
from campaign.runtime.faults import as_problem
from campaign.runtime.order import Order, order_for
from campaign.runtime.storage import Storage
from campaign.runtime.table import Table
from campaign.runtime.tables import Tables
from events.entry import Entry
from events.seat import Seat
from events.store.hold import Hold

T = TypeVar("T")
Observer = Callable[[str, Results], None]

_BATCH_LIMIT = 128


class LiveCampaign:
    def __init__(self, id: str, storage: Storage, observers: list[Observer]) -> None:
        self.id, self._storage, self._observers = id, storage, observers
        self.tables = Tables(id, storage)
        self.book: Book | None = None
        self.used_at = time.monotonic()
        self._lock = asyncio.Lock()
        self._waiting: deque[Order] = deque()
        self._draining: asyncio.Task[None] | None = None

    def submit(self, order: Order) -> None:
        """Queue a command. It is answered once it is on disk, even if its sender has gone."""
        self._waiting.append(order)
        self._draining = self._draining or asyncio.create_task(self._drain())

    async def do(self, seat: Seat, command: object, key: str | None = None) -> Entry:
        answered: asyncio.Future[Entry | Problem] = asyncio.get_running_loop().create_future()
        self.submit(
            order_for(seat, command, key, lambda result: None if answered.done() else answered.set_result(result))
        )
        result = await answered
        if isinstance(result, Problem):
            raise result
        return result

    async def _drain(self) -> None:
        while self._waiting:
            async with self._lock:
                orders = self._take_batch()
                results = await self._commit(orders)
                for order, result in zip(orders, results, strict=True):
                    order.answer(result)
            for observe in self._observers:
                observe(self.id, results)
        self._draining, self.used_at = None, time.monotonic()

    def _take_batch(self) -> list[Order]:
        orders = [self._waiting.popleft()]
        if not orders[0].command.runs_alone:
            while self._waiting and len(orders) < _BATCH_LIMIT and not self._waiting[0].command.runs_alone:
                orders.append(self._waiting.popleft())
        return orders

    async def _commit(self, orders: list[Order]) -> Results:
        try:
            book = self.book if self.book and not self.book.is_stale else await self._refresh()
            results = await self._storage.commits.commit(Batch(book, orders))
        except Exception as error:
            return [self._failed(error)] * len(orders)
        self.tables.publish(book)
        return results

    def _failed(self, error: Exception) -> Problem:
        if self.book:
            self.book.discard()
        problem = as_problem(error)
        if isinstance(problem, NotFound):
            self.tables.close(problem)
        return problem

    async def _refresh(self) -> Book:
        """Load the book, or bring it up to date. The caller holds the lock."""
        try:
            if self.book is None:
                self.book = await self._storage.read(Book, self.id, self._storage.workers)
            else:
                await self._storage.read(self.book.catch_up)
        except Exception as error:
            raise self._failed(error) from None
        self.tables.publish(self.book)
        return self.book

    async def _opened(self) -> Book:
        self.used_at = time.monotonic()
        if self.book is None or self.book.is_stale or self._storage.database.is_shared:
            return await self._refresh()
        return self.book

    async def _exclusively(self, work: Callable[[Book], Awaitable[T]]) -> T:
        async def locked() -> T:
            async with self._lock:
                return await work(await self._opened())

        # A thread can't be cancelled, so the lock must outlast a caller that is.
        return await asyncio.shield(locked())

    async def read(self, look: Callable[[Book], T]) -> T:
        """Look at the committed present, in a thread."""
        return await self._exclusively(lambda book: self._storage.in_thread(look, book))

    async def change(self, make: Callable[[Book, Hold], T]) -> T:
        """Write something that is not game history, such as a seat, and let every node's tables know."""

        def write(book: Book) -> T:
            with self._storage.database.holding([self.id]) as hold:
                book.catch_up(hold.connection)
                return make(book, hold)

        async def write_and_refresh(book: Book) -> T:
            try:
                return await self._storage.in_thread(write, book)
            finally:
                with suppress(Problem):
                    await self._refresh()

        return await self._exclusively(write_and_refresh)

    async def seat_table(self, table: Table, since: int | None) -> None:
        """Send a table what it missed after `since`, then the state, and from then on each entry."""

        async def seat(book: Book) -> None:
            await self.tables.join(table, book, since)

        await self._exclusively(seat)

    async def refresh(self) -> None:
        async def refresh_if_local(book: Book) -> None:
            if not self._storage.database.is_shared:
                await self._refresh()

        await self._exclusively(refresh_if_local)

    def release_if_idle(self, seconds: float) -> None:
        if not (self.tables or self._draining or self._lock.locked()) and time.monotonic() - self.used_at >= seconds:
            self.book = None

    async def close(self) -> None:
        """Finish the commands that are waiting, and send the tables away."""
        if self._draining:
            await self._draining
        self.tables.close(Unavailable("The server is stopping. Connect again with `since`."))
