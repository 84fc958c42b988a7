"""The database as the event loop uses it, through a thread or a worker process, and what to say when it fails."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError
from sqlalchemy.exc import TimeoutError as NoFreeConnection

from campaign.files import as_disk_full
from campaign.problems import Problem, Unavailable
from campaign.runtime.batching import BatchingThread
from campaign.runtime.commits import Commits, Counters
from campaign.runtime.damage_reports import DamageReports
from campaign.runtime.following import LeftOut, follow
from campaign.runtime.loaded import LoadedCampaign
from campaign.worker_pool import Workers
from events.codec import DamagedLog
from events.store.database import Database
from events.store.log import Log

P = ParamSpec("P")
T = TypeVar("T")

logger = logging.getLogger("campaign.runtime")


class Storage:
    """A node's database, thread pools and worker pool, behind async methods."""

    def __init__(self, database: Database, findings: DamageReports) -> None:
        self.database, self.findings = database, findings
        self.node = database.node
        self.counters = Counters()
        self.workers = Workers(database.location)
        self._threads = ThreadPoolExecutor(16, "storage")
        # Long jobs have threads of their own, so they can't use up those for quick work.
        self._patient_threads = ThreadPoolExecutor(16, "jobs")
        # So do undos, which no number of reads may keep waiting.
        self._undoing_threads = ThreadPoolExecutor(16, "undos")
        self.commits = Commits(database, self._undoing_threads)
        self._following = BatchingThread[LoadedCampaign, LeftOut | None]("following", partial(follow, database))

    async def catch_up(self, loaded: LoadedCampaign) -> None:
        if not self.database.is_shared or await self._following.run(loaded) is LeftOut.MUST_CATCH_UP:
            await self.read(loaded.catch_up)

    async def in_thread(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._threads, partial(work, *args, **kwargs))

    async def in_job_thread(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run work that may take seconds in a thread. It should spend them waiting, on the disk or on `workers`."""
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
        """Run `work` on a campaign's log in one read transaction, without holding up the campaign's commands."""

        def reading() -> T:
            with self.database.reading() as connection:
                return work(Log(connection, campaign), *args, **kwargs)

        return await self.in_job_thread(reading)

    def problem_of(self, error: Exception, campaign: str | None) -> Problem:
        """Convert an error as `as_problem` does, and note any damage to the log for the owner."""
        if campaign and isinstance(error, DamagedLog):
            self.findings.record(campaign, str(error))
        return as_problem(error, campaign)

    def close(self) -> None:
        self.commits.close()
        self._following.close()
        self.workers.close()
        for threads in (self._patient_threads, self._undoing_threads):
            threads.shutdown(wait=False, cancel_futures=True)
        self._threads.shutdown(cancel_futures=True)
        self.database.close()


def as_problem(error: Exception, campaign: str | None = None) -> Problem:
    """Return the problem to answer an error with, and log a fault. It quotes nothing from the log or the command."""
    if isinstance(error, Problem):
        return error
    where = {"campaign": campaign} if campaign else {}
    if isinstance(error, DamagedLog):
        logger.error("An entry can't be read.", extra={"position": error.position, **where})
        return Unavailable(
            f"This campaign's entry at position {error.position} is damaged, or was written by a newer release. "
            "The server's owner can run `campaign repair`, or upgrade.",
            position=error.position,
        )
    if full := as_disk_full(error):
        # Only the log names the folder, since any seat may get this answer.
        logger.error("%s", full, extra={"cause": _name_of(error), **where})
        return Unavailable(
            "The server's disk is full, so this may not be saved. Once its owner has made room, try again with the "
            "same key, which never acts twice."
        )
    if isinstance(error, DBAPIError | NoFreeConnection | OSError):
        logger.error("The store failed.", extra={"cause": _name_of(error), **where})
        return Unavailable(
            "The store failed, so this may not be saved. Its disk may be full, or its database out of reach. "
            "Try again with the same key, which never acts twice."
        )
    logger.error("A request failed.", exc_info=error, extra=where)
    return Unavailable("The server could not carry this out. Its log says why.")


def _name_of(error: Exception) -> str:
    """Name an error's cause, such as SQLITE_FULL. A database's own message may quote what it was asked to store."""
    cause = error.orig if isinstance(error, DBAPIError) else error
    return getattr(cause, "sqlite_errorname", None) or getattr(cause, "strerror", None) or type(cause).__name__
