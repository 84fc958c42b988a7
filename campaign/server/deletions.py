"""Finishing a campaign's deletion in the background, and resuming it after a stop or a failure."""

import asyncio
import logging
from contextlib import nullcontext

from campaign.archive import deleting
from campaign.problems import Problem, Unavailable
from campaign.runtime.host import Host
from campaign.runtime.loaded import no_such_campaign
from campaign.runtime.storage import as_problem
from campaign.wire.campaigns import Deletion, Job
from events.seat import owner_seat
from events.store import campaigns, deletions
from events.store.database import PendingWrites
from events.store.deletions import Note

logger = logging.getLogger("campaign.backups")


class Deletions:
    def __init__(self, host: Host) -> None:
        self._host, self._storage = host, host.storage
        self._finishing: dict[str, asyncio.Task[Note | Problem]] = {}
        self.failed: dict[str, Job] = {}
        """The deletions that failed and wait for another try, by campaign."""

    async def delete(self, id: str, *, wait: bool) -> Deletion:
        """Hide a campaign, and start to copy and erase it.

        With `wait`, or for a small campaign, wait for the result, and bring the campaign back if no copy can be made.
        """
        storage = self._storage
        file, is_small = await storage.in_thread(deleting.prepare, storage.database, self._host.settings, id)

        def hide(writes: PendingWrites) -> None:
            if campaigns.find(writes.connection, id) is None:
                raise no_such_campaign()
            writes.also(lambda connection: deletions.begin(connection, id, str(file)))

        await self._host.campaign(id).end(hide)
        finishing = self._start(id, is_small=is_small)
        if not (wait or is_small):
            return Deletion(str(file), pending=True)
        if isinstance(left := await asyncio.shield(finishing), Note):
            return Deletion(left.export, left.backup)
        await storage.write(deletions.take_back, id)
        del self.failed[id]
        raise Unavailable(f"Nothing was deleted, because no copy could be left in {file.parent}. Is that disk full?")

    async def resume(self) -> list[asyncio.Task[Note | Problem]]:
        """Start every unfinished deletion again, and return their tasks."""
        pending = await self._storage.read(deletions.pending)
        self.failed = {id: job for id, job in self.failed.items() if id in pending}
        return [self._start(id, is_small=False) for id in pending]

    def _start(self, id: str, *, is_small: bool) -> asyncio.Task[Note | Problem]:
        if id not in self._finishing:
            self.failed.pop(id, None)
            self._finishing[id] = asyncio.create_task(self._finish(id, is_small=is_small))
        return self._finishing[id]

    async def _finish(self, id: str, *, is_small: bool) -> Note | Problem:
        host, storage, owner, note = self._host, self._storage, owner_seat(id), None
        workers = None if is_small else storage.workers
        try:
            with host.jobs.running(owner, "deletion") as progress:
                async with nullcontext() if is_small else host.pace.copying(owner):
                    note = await storage.in_job_thread(
                        deleting.leave_copy, storage.database, host.settings, id, workers, progress
                    )
                    await storage.in_job_thread(deleting.erase_copied, storage.database, id, progress)
            storage.findings.record(id, None)
        except Exception as error:
            problem = as_problem(error, id)
            what = "erased" if note else f"copied to {host.settings.backup_folder}, so it is still in the database"
            said = f"A deleted campaign could not be {what}. Is a disk full? It is tried again every few minutes."
            self.failed[id] = Job("deletion", id, problem=said)
            if not host.is_stopping:
                logger.error(said, extra={"campaign": id})
            return note or problem
        finally:
            del self._finishing[id]
        return note
