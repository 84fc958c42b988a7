"""Ten years of ten parties, with 60 players and 500 moves, beside ten years of one."""

import re
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import chain, count
from random import Random
from statistics import mean
from typing import Any

import msgspec

from benchmarks.figures import Comparison, Sample, Target, in_turns
from benchmarks.logs import Folders
from benchmarks.ours import Campaign
from benchmarks.servers import our_server
from benchmarks.sockets import Socket
from benchmarks.wide.play import time_command
from benchmarks.wide.saga import CALENDAR, HEROES, Evening, do, outfitting
from benchmarks.wide.stage import staged
from benchmarks.wide.timings import Timings
from benchmarks.workload import Command, Workload, require
from events.seat import MAIN

PARTIES = [MAIN, *(f"party{number}" for number in range(1, 10))]
_SESSIONS, _ROUNDS, _ROLLS = 500, 7, 200
_MANY, _ONE = "10 parties, 60 players", "One party, 6 players"
_PLAYED, _LONGEST_IDLE = PARTIES[3], PARTIES[0]
_OWN_ID = re.compile(r"hero-[\w-]+|arrow-\d+|bow|gun|goal|charm|ring|ambush|flood|fair")


def _id_in(party: str, id: str) -> str:
    return id if party == MAIN else f"{party}-{id}"


def _for_party(party: str, value: Any) -> Any:
    """A command of the saga with that party's own ids, since an id is unique in the world."""
    if isinstance(value, dict):
        if value.get("type") == "close_event":
            # Or it would wait for the other parties, and its id with it.
            value = value | {"cancelled": True}
        return {name: part if name == "kind" else _for_party(party, part) for name, part in value.items()}
    if isinstance(value, list):
        return [_for_party(party, part) for part in value]
    return _id_in(party, value) if isinstance(value, str) and _OWN_ID.fullmatch(value) else value


def _played_by(party: str, commands: Iterable[Command]) -> Iterator[Command]:
    return (_for_party(party, command) | {"in_party": party} for command in commands)


def shared_world(sessions: int, seed: int) -> Iterator[Command]:
    """Two parties play at a time, entry by entry. One has a guest from a third, who goes home afterwards."""
    random = Random(seed)
    yield CALENDAR
    for number, party in enumerate(PARTIES):
        yield from [do("form_party", id=party, name=f"Company {number}")] if number else ()
        for command in _played_by(party, outfitting()):
            yield command | {"name": f"{command['name']} of {party}"} if "hp" in command else command
    for number in range(0, sessions, 2):
        pair = PARTIES[number % len(PARTIES) :][:2]
        home = random.choice([party for party in PARTIES if party not in pair])
        guest = _id_in(home, random.choice(HEROES))
        evenings = (_played_by(party, Evening(at, seed).commands()) for at, party in enumerate(pair, number + 1))
        yield do("join_party", characters=[guest], to=random.choice(pair))
        yield from chain.from_iterable(zip(*evenings, strict=True))
        yield do("join_party", characters=[guest], to=home)


class _Table:
    """One party's game master and first player, while every player of the campaign has a socket open."""

    def __init__(self, campaign: Campaign, party: str, seed: int) -> None:
        self._campaign, self._party, self._seed = campaign, party, seed
        self._numbers = count(_SESSIONS + 1)
        self._sockets: dict[str, Socket] = {}
        self.tokens: dict[str, str] = {}

    async def seat(self, parties: Iterable[str]) -> None:
        campaign, heroes = self._campaign, [_id_in(party, hero) for party in parties for hero in HEROES]
        seats: list[dict[str, Any]] = [{"name": id, "role": "player", "characters": [id]} for id in heroes]
        for seat in (*seats, {"name": "gm", "role": "gm", "in_party": self._party}):
            token = self.tokens[seat["name"]] = campaign.json("POST", "/seats", seat)["token"]
            socket = self._sockets[seat["name"]] = await Socket.open(campaign.servers[0].port, f"{campaign.path}/live")
            socket.send(msgspec.json.encode({"type": "hello", "token": token}))
            await socket.expect(b'{"type":"state"')

    def leave(self) -> None:
        for socket in self._sockets.values():
            socket.transport.abort()

    async def evening(self) -> Sample:
        return await self._time("gm", _for_party(self._party, Evening(next(self._numbers), self._seed).commands()))

    async def rolls(self) -> Sample:
        hero = _id_in(self._party, HEROES[1])
        return await self._time(hero, [do("roll", expression="1d20+5", character=hero)] * _ROLLS)

    async def _time(self, seat: str, commands: list[Command]) -> Sample:
        for socket in self._sockets.values():
            while not socket.inbox.empty():
                socket.inbox.get_nowait()
        return Sample(mean([await time_command(self._campaign, self._sockets[seat], each) for each in commands]))


def _time_reading(timings: Timings, column: str, campaign: Campaign, token: str, hero: str) -> None:
    end = campaign.json("GET", "")["position"] + 1
    queries = {
        "The latest page of the log": f"before={end}",
        "The first page": "after=0",
        "A page from the middle": f"before={end // 2}",
        "Their character's log": f"before={end}&character={hero}",
        "A search for a common word": f"before={end}&search=ferryman",
        "A search that finds nothing": f"before={end}&search=basilisk",
        "A search for what only others read": f"before={end}&search=porter+500",
        "A search for words that never meet": f"before={end}&search=ferryman+healed",
    }
    for feature, query in queries.items():
        timings.time(feature, column, partial(campaign.http.fetch, "GET", f"{campaign.path}/log?{query}", token), 9)
    latest = campaign.http.json("GET", f"{campaign.path}/log?before={end}", token)["entries"]
    require(len(latest) == 100, "A player's page of the log is not full.")


async def parties(folders: Folders) -> AsyncIterator[Comparison | Timings]:
    log = await folders.our_log(f"shared-world-{_SESSIONS}-seed-{folders.seed}", shared_world(_SESSIONS, folders.seed))
    reading = Timings("A player's log, among 10 parties", 30)
    with ExitStack() as stack:
        campaign = Campaign.found_on(stack.enter_context(our_server(folders.copy_of(log))), Workload())
        async with staged(folders, _ONE, _SESSIONS) as stage:
            tables = {_MANY: _Table(campaign, _PLAYED, folders.seed), _ONE: _Table(stage.campaign, MAIN, folders.seed)}
            for table, seated in zip(tables.values(), (PARTIES, [MAIN]), strict=True):
                stack.callback(table.leave)
                await table.seat(seated)
            for column, party in (("Played last", PARTIES[-2]), ("Played longest ago", _LONGEST_IDLE)):
                hero = _id_in(party, HEROES[1])
                _time_reading(reading, column, campaign, tables[_MANY].tokens[hero], hero)
            yield reading
            for title, play in (("A game master's evening", _Table.evening), ("A player's roll", _Table.rolls)):
                samples = await in_turns({name: partial(play, table) for name, table in tables.items()}, _ROUNDS)
                yield Comparison(title, "ms a command", samples, Target(_ONE, at_most=1.2))
