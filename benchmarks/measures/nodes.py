"""Whole nodes under load, on SQLite and on PostgreSQL. The database and the load client share their machine."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, ExitStack
from functools import partial

import psutil

from benchmarks.figures import Comparison, Sample, Samples, Target, in_turns
from benchmarks.logs import Folders
from benchmarks.measures.tables import latency_of
from benchmarks.ours import Campaign
from benchmarks.servers import Meter, Server, our_server
from benchmarks.workload import Workload
from tests.support.postgres import Cluster, find_programs

_ROUNDS = 5
_CAMPAIGNS = 20
_COMMANDS = 2400
_SQLITE, _ONE_NODE = "SQLite", "PostgreSQL, one node"
_ROUTED, _SPREAD = "Two nodes, a campaign on one", "Two nodes, a campaign on both"
# Two nodes that halve a load also halve how many commands share each commit. Here each is as busy as the one node.
_DOUBLED = "Two, routed, with twice the campaigns"


async def nodes(folders: Folders) -> AsyncIterator[Comparison]:
    if not find_programs():
        print("PostgreSQL is not installed, so nodes are not measured.")
        return
    with ExitStack() as running:
        cluster = running.enter_context(Cluster())
        database = [Server(cluster.port, psutil.Process(cluster.process.pid))]
        setups = {_SQLITE: [running.enter_context(our_server(folders.fresh()))]}
        for name, count in ((_ONE_NODE, 1), (_ROUTED, 2), (_SPREAD, 2)):
            url = cluster.new_database()
            setups[name] = [running.enter_context(our_server(folders.fresh(), url)) for _ in range(count)]
        setups[_DOUBLED] = setups[_ROUTED]

        latencies = {name: partial(_latency, setups[name]) for name in (_SQLITE, _ONE_NODE, _SPREAD)}
        yield Comparison("A lone command to the last of 6 tables", "ms", await in_turns(latencies, rounds=3))

        in_nodes: Samples = {name: [] for name in setups}
        in_database: Samples = {name: [] for name in setups}

        async def rate(name: str, campaigns: Sequence[Campaign]) -> Sample:
            plays = [campaign.crowd.play(campaign.frames(_COMMANDS // len(campaigns))) for campaign in campaigns]
            with Meter(database) as database_meter, Meter(setups[name]) as meter:
                await asyncio.gather(*plays)
            in_nodes[name].append(Sample(meter.server_seconds * 1000 / _COMMANDS))
            in_database[name].append(Sample(database_meter.server_seconds * 1000 / _COMMANDS))
            return Sample(_COMMANDS / meter.seconds, *meter.cpu)

        async with AsyncExitStack() as seated:
            games = {name: await _seat(seated, name, each) for name, each in setups.items()}
            rates = await in_turns({name: partial(rate, name, games[name]) for name in games}, _ROUNDS)

    load = f"{_CAMPAIGNS} campaigns of 6 tables each"
    samples = _of(rates, _ONE_NODE, _SQLITE)
    yield Comparison(f"Commands from {load}", "a second", samples, Target(_SQLITE, at_least=0.7))
    samples = _of(rates, _SPREAD, _ONE_NODE, _ROUTED, _DOUBLED)
    yield Comparison("The same on two nodes", "a second", samples, Target(_ONE_NODE, at_least=0.5))
    samples = _of(in_nodes, _ROUTED, _ONE_NODE, _DOUBLED, _SPREAD, _SQLITE)
    floor, goal = Target.floor(_ONE_NODE, cost=1.42), Target(_ONE_NODE, at_most=1.2)
    yield Comparison("The nodes' processor time for a command", "ms", samples, floor, goal)
    samples = _of(in_database, _ROUTED, _ONE_NODE, _DOUBLED, _SPREAD)
    yield Comparison("The database's processor time for a command", "ms", samples)


def _of(samples: Samples, *names: str) -> Samples:
    return {name: samples[name] for name in names}


async def _latency(servers: Sequence[Server]) -> Sample:
    return await latency_of(Campaign(servers, Workload()), tables=6, commands=200)


async def _seat(seated: AsyncExitStack, name: str, servers: Sequence[Server]) -> list[Campaign]:
    """Each node has its share of the senders. Unless they are routed, a campaign's tables are on every node."""
    campaigns = []
    for seed in range(2 * _CAMPAIGNS if name == _DOUBLED else _CAMPAIGNS):
        in_turn = servers[:: -1 if seed % 2 else 1]
        campaigns.append(Campaign(in_turn if name == _SPREAD else in_turn[:1], Workload(seed)))
        await seated.enter_async_context(campaigns[-1].seated(6))
    return campaigns
