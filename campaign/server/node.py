"""One running server: its host, the application in front of it, and the maintenance that it does by itself."""

import asyncio
import logging
import socket
import threading
import time
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext, suppress
from datetime import UTC, datetime
from subprocess import Popen

from campaign import clock
from campaign.archive.backups.schedule import DAY, Occasion, report_failure, start_due_backup
from campaign.archive.cleanup import sweep
from campaign.archive.opening import open_migrated
from campaign.archive.scratch_space import keep_reserve
from campaign.files import as_disk_full
from campaign.runtime.commits import Results
from campaign.runtime.host import Host, hosting
from campaign.runtime.storage import as_problem
from campaign.server.app import create_app
from campaign.server.deletions import Deletions
from campaign.server.indexer import indexing
from campaign.server.transport import carrying
from campaign.settings import DEFAULT_PORT, Settings
from events.entry import Entry
from events.store import settings as stored
from events.story import SessionEnded

logger = logging.getLogger("campaign.backups")

_ROUND_SECONDS = 300.0
_REST_PER_SECOND_WORKED = 10


@asynccontextmanager
async def running(settings: Settings, listener: socket.socket, address: str | None) -> AsyncIterator[Host]:
    """Serve on a socket. Links begin with `address`, or without one, with the address that was last served."""
    database = await asyncio.to_thread(open_migrated, settings)
    async with (
        hosting(settings, database) as host,
        _maintaining(host, is_temporary=address is None) as deletions,
        indexing(host, is_temporary=address is None),
        nullcontext() if address is None else _posting(host),
        carrying(create_app(host, deletions, await _remember(host, address)), listener),
    ):
        yield host


def _posting(host: Host) -> AbstractAsyncContextManager[object]:
    from campaign.chat.posting import posting

    return posting(host.storage)


async def _remember(host: Host, address: str | None) -> str:
    last = await host.storage.read(stored.read, "address")
    if address and address != last:
        await host.storage.write(stored.write, "address", address)
    return address or last or f"http://127.0.0.1:{DEFAULT_PORT}"


@asynccontextmanager
async def _maintaining(host: Host, *, is_temporary: bool) -> AsyncIterator[Deletions]:
    """Run maintenance in the background: deletions, cleanup and automatic backups.

    A temporary server (`is_temporary`) makes one round, as it ends. On a shared database it does so only if it played.
    """
    maintenance = _Maintenance(host)
    host.observers.append(maintenance.observe)
    rounds = None if is_temporary else asyncio.create_task(maintenance.keep_making_rounds())
    try:
        yield maintenance.deletions
    finally:
        if rounds:
            rounds.cancel()
        if not is_temporary:
            await maintenance.make_round("server_stops")
        elif maintenance.has_played or not host.storage.database.is_shared:
            await maintenance.make_round("command_ends")


class _Maintenance:
    def __init__(self, host: Host) -> None:
        self._host, self._storage, self._settings = host, host.storage, host.settings
        self._started_at = clock.now()
        self._working = threading.Lock()
        self.session_ended = asyncio.Event()
        self.has_played = False
        self.deletions = Deletions(host)

    def observe(self, campaign: str, results: Results) -> None:
        self.has_played = True
        if any(isinstance(each, Entry) and each.landmark and SessionEnded.type in each.types for each in results):
            self.session_ended.set()

    async def keep_making_rounds(self) -> None:
        await self.make_round(None)
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self.session_ended.wait(), _ROUND_SECONDS)
            self.session_ended.clear()
            began = time.monotonic()
            if process := await self.make_round("serving"):
                while process.poll() is None:  # noqa: ASYNC110
                    await asyncio.sleep(0.5)
                said = await self._storage.in_thread(report_failure, self._settings) or "Its process was stopped."
                self._host.backup_failure = said.splitlines()[-1] if process.returncode else None
            # Where game sessions end all the time, each backup serves many of them.
            await asyncio.sleep(_REST_PER_SECOND_WORKED * (time.monotonic() - began))

    async def make_round(self, occasion: Occasion | None) -> Popen[bytes] | None:
        """Resume deletions, clean up, and given an `occasion`, back up if due. Return any backup process it started."""
        try:
            finishing = await self.deletions.resume() if occasion != "server_stops" else []
            if occasion == "command_ends":
                await asyncio.gather(*finishing)
            process = await self._storage.in_job_thread(self._round, occasion)
        except Exception as error:
            cause = as_disk_full(error) or error
            self._host.backup_failure = str(cause) if isinstance(cause, OSError) else as_problem(cause).detail
            logger.error("No automatic backup could be made: %s", self._host.backup_failure)
            return None
        if process is None:
            self._host.backup_failure = None
        return process

    def _round(self, occasion: Occasion | None) -> Popen[bytes] | None:
        database = self._storage.database
        with self._working:
            # What is unfinished in a shared database may be another node's work in progress.
            abandoned_before = clock.stamp(datetime.now(UTC) - DAY) if database.is_shared else self._started_at
            sweep(database, self._settings, abandoned_before)
            keep_reserve(self._settings)
            return start_due_backup(database, self._settings, occasion) if occasion else None
