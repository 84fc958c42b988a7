"""Whole nodes under load, on SQLite and on PostgreSQL. The database and the load client share their machine."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, ExitStack
from functools import partial

import psutil

from benchmarks.figures import Comparison, Sample, Samples, in_turns
from benchmarks.logs import Folders
from benchmarks.measures.tables import latency_of
from benchmarks.ours import Campaign
from benchmarks.servers import Meter, Server, our_server
from benchmarks.workload import Workload
from tests.support.postgres import Cluster, find_programs

_ROUNDS = 3
_CAMPAIGNS = 20
_COMMANDS = 1200
_SQLITE = "SQLite"


async def nodes(folders: Folders) -> AsyncIterator[Comparison]:
    with ExitStack() as running:
        setups = {_SQLITE: [running.enter_context(our_server(folders.fresh()))]}
        database = []
        if find_programs():
            cluster = running.enter_context(Cluster())
            database = [Server(cluster.port, psutil.Process(cluster.process.pid))]
            for name, count in (("PostgreSQL, one node", 1), ("PostgreSQL, two nodes", 2)):
                url = cluster.new_database()
                setups[name] = [running.enter_context(our_server(folders.fresh(), url)) for _ in range(count)]
        else:
            print("PostgreSQL is not installed, so only SQLite is measured.")

        latencies = {name: partial(_latency, servers) for name, servers in setups.items()}
        yield Comparison("A command to the last of 6 tables", "ms", await in_turns(latencies, _ROUNDS))

        costs: Samples = {}
        async with AsyncExitStack() as seated:
            games = {name: await _seat(seated, servers) for name, servers in setups.items()}
            samples = await in_turns(
                {name: partial(_rate, games[name], database, costs, name) for name in games}, _ROUNDS
            )
        yield Comparison(f"Commands from {_CAMPAIGNS} campaigns of 6 tables each", "a second", samples)
        yield Comparison("Processor time for each of those", "ms", costs)


async def _latency(servers: Sequence[Server]) -> Sample:
    return await latency_of(Campaign(servers, Workload()), tables=6, commands=200)


async def _seat(seated: AsyncExitStack, servers: Sequence[Server]) -> list[Campaign]:
    """Every campaign has tables on every node, which is the worst case, and each node has its share of the senders."""
    campaigns = [Campaign(servers[:: -1 if seed % 2 else 1], Workload(seed)) for seed in range(_CAMPAIGNS)]
    for campaign in campaigns:
        await seated.enter_async_context(campaign.seated(6))
    return campaigns


async def _rate(campaigns: Sequence[Campaign], database: Sequence[Server], costs: Samples, name: str) -> Sample:
    plays = [campaign.crowd.play(campaign.frames(_COMMANDS // len(campaigns))) for campaign in campaigns]
    with Meter(database) as in_database, Meter(campaigns[0].servers) as meter:
        await asyncio.gather(*plays)
    costs.setdefault(name, []).append(Sample(meter.server_seconds * 1000 / _COMMANDS))
    if name != _SQLITE:
        costs.setdefault(f"{name}: the database", []).append(Sample(in_database.server_seconds * 1000 / _COMMANDS))
    return Sample(_COMMANDS / meter.seconds, *meter.cpu)
