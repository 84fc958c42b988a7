"""From a command to every table, against boardgame.io and Colyseus. Each round is a new game on a warm server."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, AsyncExitStack, ExitStack, contextmanager
from functools import partial
from random import Random
from statistics import median

from benchmarks.figures import US, Comparison, Sample, Samples, Target, in_turns
from benchmarks.logs import Folders
from benchmarks.ours import Campaign
from benchmarks.peers.boardgame import Match
from benchmarks.peers.colyseus import BATCHED, PATCH_SECONDS, BatchedRoom, Room
from benchmarks.peers.colyseus import NAME as COLYSEUS
from benchmarks.servers import Game, Meter, Server, node_server, our_server
from benchmarks.workload import Workload

ON_DISK, IN_MEMORY = "boardgame.io saving to disk", "boardgame.io in memory"
_ROUNDS = 5
_CAMPAIGNS = 100
_PAUSE_SECONDS = 0.02

NewGame = Callable[[Workload], Game]


@contextmanager
def _contenders(folders: Folders, *names: str) -> Iterator[dict[str, NewGame]]:
    known: dict[str, tuple[type[Game], AbstractContextManager[Server]]] = {
        US: (Campaign, our_server(folders.fresh())),
        ON_DISK: (Match, node_server("boardgame.mjs", folders.fresh())),
        IN_MEMORY: (Match, node_server("boardgame.mjs")),
        COLYSEUS: (Room, node_server("colyseus.mjs")),
        BATCHED: (BatchedRoom, node_server("colyseus.mjs")),
    }
    with ExitStack() as running:
        yield {name: partial(known[name][0], [running.enter_context(known[name][1])]) for name in names}


async def _rounds(
    contenders: Mapping[str, NewGame], measure: Callable[[Game], Awaitable[Sample]], rounds: int = _ROUNDS
) -> Samples:
    async def one_round(new_game: NewGame) -> Sample:
        sample = await measure(new_game(Workload()))
        # The server is still seeing the tables off, which must not count against the next contender.
        await asyncio.sleep(0.2)
        return sample

    return await in_turns({name: partial(one_round, new_game) for name, new_game in contenders.items()}, rounds)


async def _warm_up(contenders: Mapping[str, NewGame]) -> None:
    """Node compiles what it runs often."""
    await _rounds(contenders, partial(latency_of, tables=20, commands=600), rounds=1)


async def latency_of(game: Game, tables: int, commands: int) -> Sample:
    """Each command is sent as soon as the last table has the one before."""
    async with game.seated(tables) as crowd:
        await crowd.play(game.frames(commands // 10))
        frames = game.frames(commands)
        with Meter(game.servers) as meter:
            latencies = await crowd.play(frames)
    return Sample(median(latencies), *meter.cpu)


async def _latency_at_leisure(game: Game, tables: int, pauses: Sequence[float]) -> Sample:
    latencies = []
    async with game.seated(tables) as crowd:
        for pause, frame in zip(pauses, game.frames(len(pauses)), strict=True):
            await asyncio.sleep(pause)
            latencies += await crowd.play([frame])
    return Sample(median(latencies))


async def _delivery_rate(game: Game, in_flight: int, commands: int) -> Sample:
    async with game.seated(1000) as crowd:
        await crowd.play(game.frames(commands // 8), in_flight)
        frames = game.frames(commands)
        with Meter(game.servers) as meter:
            await crowd.play(frames, in_flight)
    return Sample(len(frames) * len(crowd.sockets) / meter.seconds, *meter.cpu)


async def latency(folders: Folders) -> AsyncIterator[Comparison]:
    with _contenders(folders, US, ON_DISK, IN_MEMORY, COLYSEUS) as contenders:
        await _warm_up(contenders)
        for tables, commands, floor, goal in (
            (6, 300, Target.floor(ON_DISK, cost=0.29), Target(ON_DISK, at_most=0.25)),
            (100, 150, Target.floor(IN_MEMORY, cost=0.30), Target(IN_MEMORY, at_most=0.28)),
            (1000, 30, Target.floor(COLYSEUS, cost=0.61), Target(COLYSEUS, at_most=0.7)),
        ):
            samples = await _rounds(contenders, partial(latency_of, tables=tables, commands=commands))
            yield Comparison(f"A command to the last of {tables:,} tables", "ms", samples, floor, goal)
        samples = await _rounds(contenders, partial(_latency_at_leisure, tables=6, pauses=[_PAUSE_SECONDS] * 40))
        title = "A command to the last of 6 tables, after a pause of 20 ms"
        yield Comparison(title, "ms", samples, Target.floor(ON_DISK, cost=0.96), Target(ON_DISK, at_most=0.9))


async def deliveries(folders: Folders) -> AsyncIterator[Comparison]:
    with _contenders(folders, US, COLYSEUS) as contenders:
        await _warm_up(contenders)
        samples = await _rounds(contenders, partial(_delivery_rate, in_flight=8, commands=320))
    title = "Deliveries to 1,000 tables, 8 commands in flight"
    yield Comparison(title, "a second", samples, Target.floor(COLYSEUS, rate=4.65), Target(COLYSEUS, at_least=3.5))


async def batched(folders: Folders) -> AsyncIterator[Comparison]:
    """A timer makes a lone command wait, and makes many cheap. Commands come at any point of its period."""
    pauses = [PATCH_SECONDS * step / 20 for step in Random(1).sample(range(20), 20)]
    with _contenders(folders, US, BATCHED) as contenders:
        await _rounds(contenders, partial(_delivery_rate, in_flight=200, commands=800), rounds=1)
        for tables in (6, 1000):
            samples = await _rounds(contenders, partial(_latency_at_leisure, tables=tables, pauses=pauses), rounds=3)
            yield Comparison(f"A command at any moment to the last of {tables:,} tables", "ms", samples)
        for in_flight, commands in ((8, 160), (200, 1600)):
            measure = partial(_delivery_rate, in_flight=in_flight, commands=commands)
            title = f"Deliveries to 1,000 tables against batched patches, {in_flight} commands in flight"
            yield Comparison(title, "a second", await _rounds(contenders, measure, rounds=3))


async def memory(folders: Folders) -> AsyncIterator[Comparison]:
    async def each(name: str, tables: int = 1000) -> Sample:
        """How far a new server's resident memory grows, once it has served a small game."""
        with _contenders(folders, name) as contenders:
            await latency_of(contenders[name](Workload()), tables=6, commands=100)
            game = contenders[name](Workload())
            before = game.servers[0].kibibytes
            async with game.seated(tables) as crowd:
                await crowd.play(game.frames(1))
                await asyncio.sleep(1)
                return Sample((game.servers[0].kibibytes - before) / tables)

    samples = await in_turns({name: partial(each, name) for name in (US, COLYSEUS)}, rounds=3)
    floor, goal = Target.floor(COLYSEUS, cost=0.21), Target(COLYSEUS, at_most=1)
    yield Comparison("Memory for each of 1,000 idle connections", "KiB", samples, floor, goal)

    with _contenders(folders, US) as contenders:
        await latency_of(game := contenders[US](Workload()), tables=6, commands=100)
        before = game.servers[0].kibibytes
        async with AsyncExitStack() as seated:
            for seed in range(_CAMPAIGNS):
                game = contenders[US](Workload(seed))
                await (await seated.enter_async_context(game.seated(6))).play(game.frames(1))
            grown = game.servers[0].kibibytes - before
    title = f"Memory for each of {_CAMPAIGNS} campaigns with its 6 tables"
    yield Comparison(title, "KiB", {US: [Sample(grown / _CAMPAIGNS)]})
