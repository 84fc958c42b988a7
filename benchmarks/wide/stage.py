"""A long or a short campaign, alone on its server."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from attrs import frozen

from benchmarks.logs import Folders
from benchmarks.ours import Campaign
from benchmarks.servers import our_server
from benchmarks.wide.saga import saga
from benchmarks.workload import Workload


@frozen
class Stage:
    name: str
    sessions: int
    seed: int
    data: Path
    campaign: Campaign

    @property
    def head(self) -> int:
        position: int = self.campaign.json("GET", "")["position"]
        return position

    def link(self, seat: int = 0) -> str:
        return f"http://127.0.0.1:{self.campaign.servers[0].port}/c/{self.campaign.id}#{self.campaign.token(seat)}"

    def first_wound(self) -> int:
        """Something from the first game session on which nothing rests."""
        position: int = self.campaign.json("GET", "/log?session=1&kind=wound&limit=1")["entries"][0]["position"]
        return position


@asynccontextmanager
async def staged(folders: Folders, name: str, sessions: int) -> AsyncIterator[Stage]:
    kept_as = f"saga-{sessions}" + (f"-seed-{folders.seed}" if folders.seed else "")
    data = folders.copy_of(await folders.our_log(kept_as, saga(sessions, folders.seed)))
    with our_server(data) as server:
        yield Stage(name, sessions, folders.seed, data, Campaign.found_on(server, Workload()))
