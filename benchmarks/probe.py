"""One side of `benchmarks.against`. It is run as a script, and imports whichever tree is first on the path.

For each measure that is named on a line of its input, it prints the processor's milliseconds for one sample.
"""

import asyncio
import sys
import time
from collections.abc import Awaitable, Callable
from itertools import chain, count, islice
from pathlib import Path
from random import Random

from benchmarks.in_process import host_in, new_campaign
from benchmarks.wide.saga import Evening, do, saga
from campaign.history.replay import Replay
from campaign.problems import Problem
from campaign.runtime.delivery import ClientConnection
from campaign.runtime.founding import new_seat
from campaign.runtime.host import Host
from campaign.runtime.loaded import LoadedCampaign
from campaign.wire.campaigns import NewSeat
from events.seat import Seat
from events.store import seats
from events.store.log import Log

_SESSIONS = 10


class _Line:
    """A socket that takes everything at once."""

    is_writable = True

    def __init__(self) -> None:
        self.write: Callable[[bytes], None] = lambda frame: None

    def framed(self, messages: tuple[str, ...]) -> bytes:
        return ",".join(messages).encode()

    def hang_up(self, problem: Problem) -> None:
        self.is_writable = False


class Probe:
    def __init__(self, host: Host, gm: Seat) -> None:
        self._host, self._gm, self._live, self._keys = host, gm, host.campaign(gm.campaign), map(str, count())
        self._script = chain.from_iterable(Evening(number, 0).commands() for number in count(_SESSIONS + 1))
        with host.storage.database.reading() as connection:
            self._head = Log(connection, gm.campaign).head()

    async def seat_the_table(self) -> None:
        players = [new_seat(self._gm.campaign, NewSeat("A", "player", (f"hero-{each}",)))[0] for each in range(6)]
        for seat in players:
            await self._host.storage.write(seats.save, seat)
        await self._live.refresh()
        for seat in (self._gm, *players):
            await self._live.join(ClientConnection(seat, _Line()), None)

    async def commands(self) -> None:
        for command in islice(self._script, 500):
            await self._live.do(self._gm, command, next(self._keys))

    async def replay(self) -> None:
        with self._host.storage.database.reading() as connection:
            for _ in range(5):
                Replay().advance(Log(connection, self._gm.campaign), self._head)

    async def opening(self) -> None:
        with self._host.storage.database.reading() as connection:
            for _ in range(100):
                LoadedCampaign(connection, self._gm.campaign, self._host.storage.workers)

    async def undo(self) -> None:
        for command in 20 * [do("wound", character="hero-1", amount=1), do("undo")]:
            await self._live.do(self._gm, command, next(self._keys))


async def _serve(folder: Path) -> None:
    async with host_in(folder) as host:
        probe = Probe(host, await new_campaign(host, saga(_SESSIONS, 0)))
        await probe.seat_the_table()
        while name := await asyncio.to_thread(sys.stdin.readline):
            measure: Callable[[], Awaitable[None]] = getattr(probe, name.strip())
            began = time.process_time()
            await measure()
            print(1000 * (time.process_time() - began), flush=True)


if __name__ == "__main__":
    # The same dice on both sides, or one's fights would leave more conditions to count down.
    LoadedCampaign.__init__.__defaults__ = (Random(0),)
    asyncio.run(_serve(Path(sys.argv[1])))
