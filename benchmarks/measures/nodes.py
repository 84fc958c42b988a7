"""Whole nodes under load, on SQLite and on PostgreSQL. The database and the load client share their machine."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, ExitStack
from functools import partial

from benchmarks.figures import Comparison, Sample, in_turns
from benchmarks.logs import Folders
from benchmarks.measures.tables import latency_of
from benchmarks.ours import Campaign
from benchmarks.servers import Meter, Server, our_server
from benchmarks.workload import Workload
from tests.support.postgres import Cluster, find_programs

_ROUNDS = 3
_CAMPAIGNS = 20


async def nodes(folders: Folders) -> AsyncIterator[Comparison]:
    with ExitStack() as running:
        setups = {"SQLite": [running.enter_context(our_server(folders.fresh()))]}
        if find_programs():
            cluster = running.enter_context(Cluster())
            for name, count in (("PostgreSQL, one node", 1), ("PostgreSQL, two nodes", 2)):
                url = cluster.new_database()
                setups[name] = [running.enter_context(our_server(folders.fresh(), url)) for _ in range(count)]
        else:
            print("PostgreSQL is not installed, so only SQLite is measured.")

        latencies = {name: partial(_latency, servers) for name, servers in setups.items()}
        yield Comparison("A command to the last of 6 tables", "ms", await in_turns(latencies, _ROUNDS))

        async with AsyncExitStack() as seated:
            rates = {name: partial(_rate, await _seat(seated, servers)) for name, servers in setups.items()}
            samples = await in_turns(rates, _ROUNDS)
        yield Comparison(f"Commands from {_CAMPAIGNS} campaigns of 6 tables each", "a second", samples)


async def _latency(servers: Sequence[Server]) -> Sample:
    return await latency_of(Campaign(servers, Workload()), tables=6, commands=200)


async def _seat(seated: AsyncExitStack, servers: Sequence[Server]) -> list[Campaign]:
    """Every campaign has tables on every node, which is the worst case, and each node has its share of the senders."""
    campaigns = [Campaign(servers[:: -1 if seed % 2 else 1], Workload(seed)) for seed in range(_CAMPAIGNS)]
    for campaign in campaigns:
        await seated.enter_async_context(campaign.seated(6))
    return campaigns


async def _rate(campaigns: Sequence[Campaign], each: int = 60) -> Sample:
    plays = [campaign.crowd.play(campaign.frames(each)) for campaign in campaigns]
    with Meter(campaigns[0].servers) as meter:
        await asyncio.gather(*plays)
    return Sample(len(campaigns) * each / meter.seconds, *meter.cpu)
