"""The database as the event loop uses it: always through a thread or a worker process."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection

from campaign.history.workers import Workers
from campaign.runtime.commits import Commits
from campaign.runtime.tally import Tally
from campaign.tokens import new_id
from events.store.database import Database
from events.store.log import Log

P = ParamSpec("P")
T = TypeVar("T")


class Storage:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.node = new_id()
        self.tally = Tally()
        self.workers = Workers(database.location)
        self._threads = ThreadPoolExecutor(16, "storage")
        # Those that wait for a long job have threads of their own, so they can't use up the quick ones.
        self._patient_threads = ThreadPoolExecutor(16, "jobs")
        self.copying = asyncio.Semaphore(2)
        """Held by each fork, export and import, which so leave some workers free for undos."""
        self.commits = Commits(database, self._threads, self._patient_threads)

    async def in_thread(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._threads, partial(work, *args, **kwargs))

    async def at_length(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """For work that may take seconds. It should spend them waiting, on the disk or on `workers`."""
        return await asyncio.get_running_loop().run_in_executor(self._patient_threads, partial(work, *args, **kwargs))

    async def read(self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        def reading() -> T:
            with self.database.reading() as connection:
                return work(connection, *args, **kwargs)

        return await self.in_thread(reading)

    async def write(self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        def writing() -> T:
            with self.database.writing() as connection:
                return work(connection, *args, **kwargs)

        return await self.in_thread(writing)

    async def read_log(
        self, campaign: str, work: Callable[Concatenate[Log, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Read the log at one moment, without holding up the campaign's commands."""

        def reading() -> T:
            with self.database.reading() as connection:
                return work(Log(connection, campaign), *args, **kwargs)

        return await self.at_length(reading)

    def close(self) -> None:
        self.commits.close()
        self.workers.close()
        self._patient_threads.shutdown(wait=False, cancel_futures=True)
        self._threads.shutdown(cancel_futures=True)
        self.database.close()
