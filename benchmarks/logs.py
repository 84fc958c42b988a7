"""Long logs to measure on. Each is played through real commands, once for a folder."""

import asyncio
import os
import shutil
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from tempfile import mkdtemp

from attrs import frozen

from benchmarks.in_process import host_in, new_campaign
from benchmarks.peers import event_sourcing
from benchmarks.workload import Command, Workload
from campaign.history.indexing import fill_some

_AT_A_TIME = 100
PEER_CAMPAIGN = "0123456789ab"


def dealt(workload: Workload, count: int) -> Iterator[Command]:
    for start in range(0, count, _AT_A_TIME):
        yield from workload.deal(min(_AT_A_TIME, count - start))


def after(count: int) -> Workload:
    """The workload as it stands after so many commands."""
    workload = Workload()
    for _ in dealt(workload, count):
        pass
    return workload


@frozen
class Folders:
    """`kept` holds the long logs, and `scratch` what is thrown away after the run. Both are on a real disk."""

    kept: Path
    scratch: Path
    seed: int = 0
    """Which saga the wide measures play."""

    def fresh(self) -> Path:
        return Path(mkdtemp(dir=self.scratch))

    def copy_of(self, folder: Path) -> Path:
        copy = shutil.copytree(folder, self.fresh() / "data")
        # Or the first commits would wait for the copy to reach the disk.
        os.sync()
        return copy

    async def our_log(self, name: str, commands: Iterator[Command], game: str | None = None) -> Path:
        """A data folder with one campaign."""

        async def play(folder: Path) -> None:
            async with host_in(folder) as host:
                gm = await new_campaign(host, commands, game)
                # As a server does beside play.
                while fill_some(host.storage.database, gm.campaign):
                    pass

        return await self._made(name, lambda folder: asyncio.run(play(folder)))

    async def our_workload(self, count: int) -> Path:
        workload = Workload()
        return await self.our_log(f"ours-{count}", chain(workload.opening(), dealt(workload, count)))

    async def peer_workload(self, count: int) -> Path:
        def play(folder: Path) -> None:
            workload = Workload()
            with event_sourcing.Campaigns(folder / "events.sqlite") as campaigns:
                campaigns.found(PEER_CAMPAIGN, workload.standing)
                for start in range(0, count, _AT_A_TIME):
                    campaigns.save(campaigns.play(PEER_CAMPAIGN, *workload.deal(min(_AT_A_TIME, count - start))))

        return await self._made(f"eventsourcing-{count}", play) / "events.sqlite"

    async def _made(self, name: str, make: Callable[[Path], None]) -> Path:
        if not (self.kept / name).exists():
            folder = self.fresh()
            await asyncio.to_thread(make, folder)
            folder.rename(self.kept / name)
        return self.kept / name
