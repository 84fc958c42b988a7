"""Our campaigns without a network: the same host that the server runs, called directly."""

import asyncio
import uuid
from collections.abc import Iterable
from contextlib import AbstractAsyncContextManager
from itertools import islice
from pathlib import Path

from benchmarks.workload import Command, Standing
from campaign.archive.opening import open_migrated
from campaign.runtime.founding import found
from campaign.runtime.host import Host, hosting
from campaign.settings import Settings
from campaign.wire.campaigns import NewCampaign
from events.seat import Seat
from projections.state import State
from projections.views.sight import Sight
from projections.views.state import Json, show


def host_in(folder: Path) -> AbstractAsyncContextManager[Host]:
    folder.mkdir(parents=True, exist_ok=True)
    settings = Settings(data=folder, rate_limit=0)
    return hosting(settings, open_migrated(settings))


async def new_campaign(host: Host, commands: Iterable[Command], game: str | None = None) -> Seat:
    """Play the commands as fast as they go, each under a retry key, and return the game master's seat.

    One with an `in_party` is sent there.
    """
    gm, _ = await host.storage.write(found, NewCampaign("The Salt Road", game=game))
    live, commands = host.campaign(gm.campaign), iter(commands)
    while some := list(islice(commands, 512)):
        await asyncio.gather(
            *(live.do(gm.choosing(command.pop("in_party", None)), command, str(uuid.uuid4())) for command in some)
        )
    return gm


def shown(state: State) -> Json:
    return show(Sight(state, is_gm=True))


def standing_of(state: State) -> Standing:
    return Standing.shown_in(shown(state))
