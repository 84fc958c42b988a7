"""Getting batches of commands onto the disk. All the campaigns that are waiting share a commit."""

import asyncio
import time
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol

from msgspec import Struct

from campaign import clock
from campaign.problems import Problem, Unavailable
from campaign.runtime.batching import BatchingThread
from campaign.runtime.following import LeftOut, keep_up
from campaign.runtime.loaded import LoadedCampaign
from campaign.runtime.queued_commands import QueuedCommand
from events.entry import Entry
from events.store.database import PATIENCE_SECONDS, Database, PendingWrites

Results = list[Entry | Problem]

BATCH_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 5.0)

# How long a commit may block the event loop, the extra time for each campaign, and how many campaigns may share it.
_QUICK_SECONDS, _SECONDS_A_CAMPAIGN = 0.002, 0.00025
_QUEUES_AT_ONCE = 64

_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 0.001, 0.02


class Batch(Struct):
    """One campaign's commands that are decided and committed together."""

    loaded: LoadedCampaign
    commands: Sequence[QueuedCommand]
    seconds: float | None = None
    """How long deciding may take. The commands that don't make it get no result."""


def commit(database: Database, batches: Sequence[Batch]) -> list[Results]:
    """Commit batches in one transaction: lock, catch up, check idempotency keys, decide and append.

    If this raises, the loaded campaigns must be discarded.
    """
    with database.locking([batch.loaded.id for batch in batches]) as writes:
        if database.is_shared:
            for batch in batches:
                batch.loaded.catch_up(writes.connection)
        return _play(writes, batches)


def commit_the_ready(database: Database, batches: Sequence[Batch]) -> list[Results | LeftOut | Exception]:
    """Like `commit`, for a shared database. It leaves out any campaign that would keep the others waiting."""
    with database.try_locking([batch.loaded.id for batch in batches]) as (writes, held):
        outcomes: dict[str, Results | LeftOut | Exception] = dict.fromkeys(held, LeftOut.HELD)
        outcomes |= keep_up(writes.connection, [batch.loaded for batch in batches if batch.loaded.id not in held])
        ready = {batch.loaded.id: batch for batch in batches if batch.loaded.id not in outcomes}
        outcomes |= zip(ready, _play(writes, ready.values()), strict=True)
    return [outcomes[batch.loaded.id] for batch in batches]


def _play(writes: PendingWrites, batches: Collection[Batch]) -> list[Results]:
    entries_by_key = writes.find_keys([each.key for batch in batches for each in batch.commands if each.key])
    now = clock.now()
    return [batch.loaded.play(writes, batch.commands, now, entries_by_key, batch.seconds) for batch in batches]


class Queue(Protocol):
    """A campaign's waiting commands."""

    def take_quick_batch(self) -> Batch | None:
        """Take a batch to commit on the event loop, if only a few plain commands wait and the campaign is free."""

    def settle(self, commands: Sequence[QueuedCommand], outcome: Results | Exception, seconds: float) -> None: ...

    def carry_on(self) -> None:
        """Send the commands that still wait through `Commits.commit`."""


class Commits:
    """A node's group commit: it runs batches on the event loop, in a shared thread, or alone."""

    def __init__(self, database: Database, patient_threads: ThreadPoolExecutor) -> None:
        self._database, self._patient_threads = database, patient_threads
        self._lane = BatchingThread[Batch, Results | LeftOut]("commits", self._commit_together)
        self._queues: list[Queue] = []
        self._was_quick = False

    def schedule(self, queue: Queue) -> None:
        """Visit a queue on the event loop's next turn, so that commands which came together share a commit."""
        if not self._queues:
            asyncio.get_running_loop().call_soon(self._go_round)
        self._queues.append(queue)

    def _go_round(self) -> None:
        """Commit short batches on the event loop while the disk is quick, as a thread would be much of their time."""
        queues, self._queues = self._queues[:_QUEUES_AT_ONCE], self._queues[_QUEUES_AT_ONCE:]
        if self._queues:
            asyncio.get_running_loop().call_soon(self._go_round)
        if self._was_quick and (turn := self._database.write_lock) and turn.acquire(timeout=0):
            try:
                self._commit_here({queue: batch for queue in queues if (batch := queue.take_quick_batch())})
            finally:
                turn.release()
        for queue in queues:
            queue.carry_on()

    def _commit_here(self, batches: dict[Queue, Batch]) -> None:
        outcomes: Sequence[Results | Exception]
        began = time.perf_counter()
        try:
            outcomes = self._commit_timed(list(batches.values())) if batches else ()
        except Exception as error:
            outcomes = [error] * len(batches)
        seconds = time.perf_counter() - began
        for index, (queue, batch) in enumerate(batches.items()):
            queue.settle(batch.commands, outcomes[index], seconds)

    async def commit(self, batch: Batch) -> Results:
        return await (self._commit_alone if batch.commands[0].runs_alone else self._share_a_commit)(batch)

    async def _commit_alone(self, batch: Batch) -> Results:
        loop = asyncio.get_running_loop()
        return (await loop.run_in_executor(self._patient_threads, commit, self._database, [batch]))[0]

    async def _share_a_commit(self, batch: Batch) -> Results:
        """Commit a batch with others. If another node has it locked, retry later, holding no thread or connection."""
        pause, deadline = _FIRST_PAUSE_SECONDS, time.monotonic() + PATIENCE_SECONDS
        while (outcome := await self._lane.run(batch)) is LeftOut.HELD:
            if time.monotonic() > deadline:
                raise Unavailable("Another node is holding this campaign. Try again with the same key.")
            await asyncio.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)
        return await self._commit_alone(batch) if outcome is LeftOut.MUST_CATCH_UP else outcome

    def _commit_together(self, batches: Sequence[Batch]) -> Sequence[Results | LeftOut | Exception]:
        return commit_the_ready(self._database, batches) if self._database.is_shared else self._commit_timed(batches)

    def _commit_timed(self, batches: Sequence[Batch]) -> list[Results]:
        self._was_quick, began = False, time.perf_counter()
        results = commit(self._database, batches)
        self._was_quick = time.perf_counter() - began < _QUICK_SECONDS + _SECONDS_A_CAMPAIGN * len(batches)
        return results

    def close(self) -> None:
        self._lane.close()


class Counters:
    """A node's metrics since it started. Plain numbers cost a command next to nothing, and name no campaign."""

    def __init__(self) -> None:
        self.commands = Counter({"done": 0, "unavailable": 0})
        """The number of commands by outcome: `done`, or the code of the refusal."""
        self.batches = [0] * (len(BATCH_SECONDS) + 1)
        """A histogram: how many batches took up to each of `BATCH_SECONDS`, and last, how many took longer."""
        self.batch_seconds = 0.0
        self.sockets_dropped = 0

    def count_batch(self, results: Results, seconds: float) -> None:
        self.batches[bisect_left(BATCH_SECONDS, seconds)] += 1
        self.batch_seconds += seconds
        for result in results:
            self.commands[result.code if isinstance(result, Problem) else "done"] += 1
