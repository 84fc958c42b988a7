"""An attack in the d20 game: beside a plain roll, and with five effects in play beside none."""

from collections.abc import AsyncIterator, Mapping
from functools import partial
from statistics import median

from benchmarks.figures import Comparison, Sample, Target, in_turns
from benchmarks.logs import Folders
from benchmarks.ours import Campaign
from benchmarks.servers import OWNER_TOKEN, our_server
from benchmarks.sockets import Crowd, Http
from benchmarks.wide.play import time_command
from benchmarks.wide.saga import do
from benchmarks.wide.timings import Timings
from benchmarks.workload import Command, Workload

_ROUNDS, _COMMANDS = 7, 200
_ODDS_MILLISECONDS, TO_ALL_MILLISECONDS = 30, 1.2
_WITH_EFFECTS, _ATTACK, _ROLL = "An attack with five effects", "An attack", "A plain roll"
_TIMED = {
    _WITH_EFFECTS: do("act", character="brakka", action="sword", targets=["troll"]),
    _ATTACK: do("act", character="sela", action="sword", targets=["ogre"]),
    _ROLL: do("roll", character="sela", expression="1d20+5"),
}
_FIGHTER = {"hp": 24, "party": True, "attributes": {"STR": 16}, "actions": {"sword": {"like": "longsword"}}}
_CAST = [
    *(do("create_character", id=id, name=id.title(), **_FIGHTER) for id in ("sela", "brakka")),
    *(do("create_character", id=id, name=id.title(), hp=10**6, hidden=False) for id in ("ogre", "troll")),
]
# One adds a die, one damage, one gives advantage, and two change a value. All of them count.
_EFFECTS = [
    do("add_condition", character="brakka", condition="blessed"),
    do(
        "define_effect", character="brakka", name="Rage", effect={"rolls": [{"tags": ["melee"], "damage": {"same": 2}}]}
    ),
    do("add_item", owner="brakka", name="Belt", kind="gear", effect={"set": {"STR": 21}}, worn=True),
    *(do("add_condition", character="troll", condition=each) for each in ("prone", "shielded")),
]


async def acting(folders: Folders) -> AsyncIterator[Comparison | Timings]:
    with our_server(folders.fresh()) as server:
        new = {"name": "The Sunken Keep", "game": "d20"}
        id = Http(server.port).json("POST", "/api/campaigns", OWNER_TOKEN, new)["id"]
        campaign = Campaign([server], Workload(), id)
        for command in (*_CAST, *_EFFECTS):
            campaign.fetch("POST", "/commands", command)
        # With a player listening, each entry is told and patched for both audiences.
        socket, player = await campaign.join(0), await campaign.join(1)

        async def time(command: Command) -> Sample:
            return Sample(median([await time_command(campaign, socket, command) for _ in range(_COMMANDS)]))

        samples = await in_turns({name: partial(time, command) for name, command in _TIMED.items()}, _ROUNDS)
        for each in (socket, player):
            each.transport.abort()
        odds = Timings("The odds of an attack", _ODDS_MILLISECONDS)
        for name in (_WITH_EFFECTS, _ATTACK):
            odds.time(name, "d20", partial(campaign.fetch, "POST", "/odds", _TIMED[name]), 20)
        to_all = Timings("To the last of 6 tables", bounds={_WITH_EFFECTS: TO_ALL_MILLISECONDS})
        await time_to_all(to_all, "d20", campaign, _TIMED)
    pair = {name: samples[name] for name in (_ATTACK, _ROLL)}
    floor, goal = Target.floor(_ROLL, cost=2), Target(_ROLL, at_most=1.5)
    yield Comparison("Acting, from sending to the answer", "ms", pair, floor, goal)
    pair = {name: samples[name] for name in (_WITH_EFFECTS, _ATTACK)}
    yield Comparison("Acting with effects, from sending to the answer", "ms", pair, Target(_ATTACK, at_most=1.5))
    yield odds
    yield to_all


async def time_to_all(timings: Timings, column: str, campaign: Campaign, commands: Mapping[str, Command]) -> None:
    sockets = [await campaign.join(number) for number in range(6)]
    crowd = Crowd(sockets, campaign.deliveries_in)
    for name, command in commands.items():
        timings.add(name, column, *await crowd.play([campaign.frame(command) for _ in range(_COMMANDS)]))
    for socket in sockets:
        socket.transport.abort()
