"""One campaign as the event loop sees it. Its lock is held from deciding to publishing, so nobody sees a draft."""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from msgspec.structs import replace

from campaign.problems import NotFound, Problem, Unavailable
from campaign.runtime.commits import Batch, Results
from campaign.runtime.connections import Connections
from campaign.runtime.delivery import ClientConnection
from campaign.runtime.loaded import LoadedCampaign, no_such_campaign, require_its_party
from campaign.runtime.queued_commands import QueuedCommand, queued_command
from campaign.runtime.quotas import Quotas
from campaign.runtime.storage import Storage, as_problem
from events.codec import DamagedLog
from events.entry import Entry
from events.seat import Seat, Standpoint
from events.store import queries
from events.store.database import PendingWrites
from events.store.log import Log
from projections.standpoints import with_standpoint

T = TypeVar("T")
Observer = Callable[[str, Results], None]

_BATCH_LIMIT, _FEW_COMMANDS = 128, 4
_SHARED_SECONDS = 0.03
"""How long one campaign may keep the others that share its commit waiting."""


def stopping() -> Unavailable:
    return Unavailable("The server is stopping. Connect again with `since`, and send what has no answer again.")


class LiveCampaign:
    """A campaign's command queue, lock and connections, around a `LoadedCampaign` that is loaded on demand."""

    def __init__(
        self, id: str, storage: Storage, quotas: Quotas, observers: list[Observer], *, is_closed: bool = False
    ) -> None:
        self.id, self._storage, self._quotas, self._observers = id, storage, quotas, observers
        self.connections = Connections(id, storage)
        self.loaded: LoadedCampaign | None = None
        self.used_at = time.monotonic()
        self._is_closed = is_closed
        self._lock = asyncio.Lock()
        self._waiting: deque[QueuedCommand] = deque()
        self._is_busy = False
        self._draining: asyncio.Task[None] | None = None
        self._refreshed_at = 0.0
        """When the latest refresh that succeeded began."""

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    def submit(self, queued: QueuedCommand) -> None:
        """Queue a command. It is answered once it is on disk, even if its sender has gone."""
        if self._is_closed:
            raise stopping()
        queued.quotas = self._quotas
        self._waiting.append(queued)
        if not self._is_busy:
            self._is_busy = True
            self._storage.commits.schedule(self)

    async def do(self, seat: Seat, command: object, key: str | None = None, *, is_large: bool = False) -> Entry:
        """Submit a command, and return its entry or raise its refusal. A large command is validated in a thread."""
        answered: asyncio.Future[Entry | Problem] = asyncio.get_running_loop().create_future()

        def parse() -> QueuedCommand:
            made = queued_command(
                seat, command, key, lambda result: None if answered.done() else answered.set_result(result)
            )
            made.insists_on_its_party = True
            return made

        self.submit(await self._storage.in_thread(parse) if is_large else parse())
        result = await answered
        if isinstance(result, Problem):
            raise result
        return result

    def take_quick_batch(self) -> Batch | None:
        """Take a batch to commit on the event loop. It is settled before the loop turns again, so it needs no lock."""
        if self.loaded is None or self.loaded.is_stale or self._lock.locked() or len(self._waiting) > _FEW_COMMANDS:
            return None
        return None if self._waiting[0].runs_alone else Batch(self.loaded, self._take_commands(), _SHARED_SECONDS)

    def carry_on(self) -> None:
        """Start a task to commit the commands that still wait, or mark the campaign idle."""
        self._draining = asyncio.create_task(self._drain()) if self._waiting else None
        self._is_busy, self.used_at = bool(self._waiting), time.monotonic()

    async def _drain(self) -> None:
        while self._waiting:
            async with self._lock:
                commands, began = self._take_commands(), time.perf_counter()
                outcome: Results | Exception
                try:
                    loaded = self.loaded if self.loaded and not self.loaded.is_stale else await self._refresh()
                    batch = Batch(loaded, commands, None if commands[0].runs_alone else _SHARED_SECONDS)
                    outcome = await self._storage.commits.commit(batch)
                except Exception as error:
                    outcome = error
                self.settle(commands, outcome, time.perf_counter() - began)
        self.carry_on()

    def _take_commands(self) -> list[QueuedCommand]:
        commands = [self._waiting.popleft()]
        if not commands[0].runs_alone:
            while self._waiting and len(commands) < _BATCH_LIMIT and not self._waiting[0].runs_alone:
                commands.append(self._waiting.popleft())
        return commands

    def settle(self, commands: Sequence[QueuedCommand], outcome: Results | Exception, seconds: float) -> None:
        """Publish what was committed, and answer the senders. Any command that was left undone waits again."""
        if isinstance(outcome, Exception):
            outcome = [self._failed(outcome)] * len(commands)
        elif self.loaded:
            self.connections.publish(self.loaded)
        self._storage.counters.count_batch(outcome, seconds)
        self._waiting.extendleft(reversed(commands[len(outcome) :]))
        for queued, result in zip(commands, outcome, strict=False):
            queued.answer(result)
        try:
            for observe in self._observers:
                observe(self.id, outcome)
        except Exception as error:
            as_problem(error, self.id)

    def _failed(self, error: Exception) -> Problem:
        if self.loaded:
            self.loaded.discard()
        problem = self._storage.problem_of(error, self.id)
        if isinstance(problem, NotFound) or isinstance(error, DamagedLog):
            self.connections.close(problem)
        return problem

    async def _refresh(self) -> LoadedCampaign:
        """Load the campaign, or bring it up to date. The caller holds the lock."""
        began = time.monotonic()
        try:
            if self.loaded is None:
                self.loaded = await self._storage.read(LoadedCampaign, self.id, self._storage.workers)
            else:
                await self._storage.catch_up(self.loaded)
        except Exception as error:
            raise self._failed(error) from None
        self._refreshed_at = began
        self.connections.publish(self.loaded)
        return self.loaded

    async def _exclusively(self, work: Callable[[LoadedCampaign], Awaitable[T]], *, refresh: bool = False) -> T:
        asked_at = self.used_at = time.monotonic()

        async def locked() -> T:
            async with self._lock:
                # One refresh serves all who asked before it began, so a crowd that joins at once shares a few.
                may_be_behind = (refresh or self._storage.database.is_shared) and self._refreshed_at <= asked_at
                if self.loaded is None or self.loaded.is_stale or may_be_behind:
                    return await work(await self._refresh())
                return await work(self.loaded)

        # A thread can't be cancelled, so the lock must outlast a caller that is.
        return await asyncio.shield(locked())

    async def read(self, look: Callable[[LoadedCampaign], T]) -> T:
        """Call `look` on the committed state, in a thread and under the campaign's lock."""
        return await self._exclusively(lambda loaded: self._storage.in_thread(look, loaded))

    async def place(self, seat: Seat) -> Seat:
        """Return a seat with its standpoint, for reading the log. A campaign that never split isn't loaded for this."""
        loaded, storage = self.loaded, self._storage
        if loaded and not (loaded.is_stale or self._lock.locked() or storage.database.is_shared):
            seat = with_standpoint(loaded.state, seat, loaded.position)
        elif head := await storage.read(lambda connection: queries.head_if_never_split(Log(connection, self.id))):
            seat = replace(seat, standpoint=Standpoint(chosen=seat.standpoint.chosen, head=head))
        else:
            seat = await self.read(lambda loaded: with_standpoint(loaded.state, seat, loaded.position))
        require_its_party(seat)
        return seat

    async def change(self, make: Callable[[LoadedCampaign, PendingWrites], T]) -> T:
        """Write something that is not game history, such as a seat, and let every node's connections know."""

        def write(loaded: LoadedCampaign) -> T:
            with self._storage.database.locking([self.id]) as writes:
                try:
                    loaded.catch_up(writes.connection)
                except Exception:
                    loaded.discard()
                    raise
                return make(loaded, writes)

        async def write_and_refresh(loaded: LoadedCampaign) -> T:
            try:
                return await self._storage.in_thread(write, loaded)
            finally:
                with suppress(Problem):
                    await self._refresh()

        return await self._exclusively(write_and_refresh)

    async def end(self, hide: Callable[[PendingWrites], None]) -> None:
        """Delete the campaign by running `hide` between batches, without loading it, and close its connections."""

        def write() -> None:
            with self._storage.database.locking([self.id]) as writes:
                hide(writes)

        async def locked() -> None:
            async with self._lock:
                await self._storage.in_thread(write)
                self._failed(no_such_campaign())

        await asyncio.shield(locked())

    async def join(self, connection: ClientConnection, since: int | None) -> None:
        """Send a connection what it missed after `since`, then the state, and from then on each entry."""

        async def seat(loaded: LoadedCampaign) -> None:
            await self.connections.join(connection, loaded, since)
            if self._is_closed:
                connection.close(stopping())

        await self._exclusively(seat)

    async def refresh(self) -> None:
        await self._exclusively(lambda loaded: asyncio.sleep(0), refresh=True)

    def release_if_idle(self, seconds: float) -> None:
        """Drop the campaign's state from memory if nothing has used it for this long."""
        if self.connections or self._is_busy or self._lock.locked():
            self.used_at = time.monotonic()
        elif time.monotonic() - self.used_at >= seconds:
            self.loaded = None

    async def close(self) -> None:
        """Take no more commands, finish those that are waiting, and send the connections away."""
        self._is_closed = True
        while self._is_busy:
            await (self._draining or asyncio.sleep(0))
        async with self._lock:
            self.connections.close(stopping())
