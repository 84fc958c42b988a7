"""A long or a short campaign, alone on its server."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from attrs import frozen

from benchmarks.logs import Folders
from benchmarks.ours import Campaign
from benchmarks.servers import our_server
from benchmarks.wide.fifth_edition import fifth_edition
from benchmarks.wide.saga import saga
from benchmarks.workload import Workload

TEN_YEARS: dict[str, tuple[int, str | None]] = {"500 game sessions": (500, None), "500 of d20": (500, "d20")}
"""The game sessions and the game of each long campaign, by its column."""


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


async def played(folders: Folders, sessions: int, game: str | None) -> Path:
    """The data folder of the mixed campaign, or with a `game` of the d20 one."""
    commands = (fifth_edition if game else saga)(sessions, folders.seed)
    return await folders.our_log(f"{game or 'saga'}-{sessions}-seed-{folders.seed}", commands, game)


@asynccontextmanager
async def staged(folders: Folders, name: str, sessions: int, game: str | None = None) -> AsyncIterator[Stage]:
    data = folders.copy_of(await played(folders, sessions, game))
    with our_server(data) as server:
        yield Stage(name, sessions, folders.seed, data, Campaign.found_on(server, Workload()))
