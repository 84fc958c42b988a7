"""Durable commands in process, against `eventsourcing`. Each campaign waits for one answer before its next command."""

import asyncio
import uuid
from collections.abc import AsyncIterator
from functools import partial

from benchmarks.figures import US, Comparison, Sample, Stopwatch, Target, in_turns
from benchmarks.in_process import host_in, new_campaign, standing_of
from benchmarks.logs import Folders
from benchmarks.peers.event_sourcing import NAME as PEER
from benchmarks.peers.event_sourcing import Campaigns
from benchmarks.workload import Command, Workload
from campaign.history.replay import Replay
from events.seat import Seat

_ROUNDS = 5


async def writing(folders: Folders) -> AsyncIterator[Comparison]:
    many = {
        US: partial(_ours, folders, 50, 200),
        PEER: partial(_peer, folders, 50, 200),
        f"{PEER}, saves batched by hand": partial(_peer, folders, 50, 200, batched=True),
    }
    samples = await in_turns(many, _ROUNDS)
    floor, goal = Target.floor(PEER, rate=1.37), Target(PEER, at_least=2.5)
    yield Comparison("Durable commands, 50 campaigns at once", "a second", samples, floor, goal)
    one = {US: partial(_ours, folders, 1, 2000), PEER: partial(_peer, folders, 1, 2000)}
    floor, goal = Target.floor(PEER, rate=0.59), Target(PEER, at_least=0.8)
    yield Comparison("Durable commands, one writer", "a second", await in_turns(one, _ROUNDS), floor, goal)


async def _ours(folders: Folders, campaigns: int, each: int) -> Sample:
    workloads = [Workload(seed) for seed in range(campaigns)]
    async with host_in(folders.fresh()) as host:

        async def write(gm: Seat, commands: list[tuple[Command, str]]) -> None:
            live = host.campaign(gm.campaign)
            for command, key in commands:
                await live.do(gm, command, key)

        seats = [await new_campaign(host, workload.opening()) for workload in workloads]
        keyed = [[(command, str(uuid.uuid4())) for command in workload.deal(each)] for workload in workloads]
        with Stopwatch() as watch:
            await asyncio.gather(*map(write, seats, keyed))
        for gm, workload in zip(seats, workloads, strict=True):
            from_disk = await host.storage.read_log(gm.campaign, lambda log: Replay().advance(log, log.head()))
            workload.check(US, standing_of(from_disk.state))
    return Sample(campaigns * each / watch.seconds)


async def _peer(folders: Folders, campaigns: int, each: int, *, batched: bool = False) -> Sample:
    """One thread takes the campaigns in turn, which is faster than a thread for each."""
    workloads, file = {f"{seed:012x}": Workload(seed) for seed in range(campaigns)}, folders.fresh() / "events.sqlite"
    with Campaigns(file) as peer:
        for id, workload in workloads.items():
            peer.found(id, workload.standing)
        turns = list(zip(*(workload.deal(each) for workload in workloads.values()), strict=True))
        with Stopwatch() as watch:
            for commands in turns:
                played = map(peer.play, workloads, commands)
                if batched:
                    peer.save(*played)
                else:
                    for campaign in played:
                        peer.save(campaign)
    with Campaigns(file) as from_disk:
        for id, workload in workloads.items():
            workload.check(PEER, from_disk.get(id).standing)
    return Sample(campaigns * each / watch.seconds)
