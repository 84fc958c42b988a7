"""Ten years of play: how fast each campaign replays, and what a fight costs in the d20 one."""

from collections.abc import AsyncIterator
from contextlib import closing
from functools import partial
from pathlib import Path

from benchmarks.figures import Comparison, Sample, Stopwatch, in_turns
from benchmarks.logs import Folders
from benchmarks.wide.acting import TO_ALL_MILLISECONDS, time_to_all
from benchmarks.wide.fifth_edition import heroes_of, raiders
from benchmarks.wide.saga import do
from benchmarks.wide.stage import TEN_YEARS, Stage, played, staged
from benchmarks.wide.timings import INSTANT_MILLISECONDS, Timings
from campaign.history.replay import Replay
from campaign.settings import Settings
from events.seat import MAIN
from events.store import campaigns
from events.store.backends import open_database
from events.store.log import Log

_ATTACK = "A blessed fighter's attack on a prone foe"
_REACTIONS = 30


async def real_play(folders: Folders) -> AsyncIterator[Comparison | Timings]:
    logs = {name: await played(folders, *each) for name, each in TEN_YEARS.items()}
    samples = await in_turns({name: partial(_replay_rate, folder) for name, folder in logs.items()}, rounds=3)
    yield Comparison("Full replay of ten years", "entries a second", samples)
    to_all = Timings("To the last of 6 tables", TO_ALL_MILLISECONDS)
    settling = Timings("Settling an action again, over HTTP", INSTANT_MILLISECONDS)
    for name, (sessions, game) in TEN_YEARS.items():
        if game:
            async with staged(folders, name, sessions, game) as stage:
                await _time_fight(to_all, settling, stage)
    yield to_all
    yield settling


async def _replay_rate(folder: Path) -> Sample:
    with closing(open_database(Settings(data=folder).location)) as database, database.reading() as connection:
        log = Log(connection, campaigns.every(connection)[0].id)
        with Stopwatch() as watch:
            Replay().advance(log, head := log.head())
    return Sample(head / watch.seconds)


async def _time_fight(to_all: Timings, settling: Timings, stage: Stage) -> None:
    send, (rogue, cleric, _, fighter) = partial(stage.campaign.fetch, "POST", "/commands"), heroes_of(MAIN)
    send(raiders("last", 2) | {"hp": 10**6})
    send(do("act", character=cleric, action="Bless", targets=[rogue, cleric, fighter]))
    send(do("add_condition", character="last-1", condition="prone"))
    attack = do("act", character=fighter, action="Longsword", targets=["last-1"])
    await time_to_all(to_all, stage.name, stage.campaign, {_ATTACK: attack})
    for _ in range(_REACTIONS):
        send(do("act", character=rogue, action="Rapier", targets=["last-2"], dice={"roll": [18, 2]}))
        settling.time("A sneak attack", stage.name, partial(send, do("react", character=rogue, action="Sneak Attack")))
        settling.time("Undoing it", stage.name, partial(send, do("undo")))
