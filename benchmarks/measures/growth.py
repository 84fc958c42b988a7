"""Ourselves, large against small, through the real server."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import ExitStack
from functools import partial
from random import Random
from statistics import mean, median

from benchmarks.figures import Comparison, Sample, Stopwatch, Target, in_turns
from benchmarks.logs import Folders, after
from benchmarks.ours import Campaign
from benchmarks.servers import Meter, our_server
from benchmarks.workload import Workload, require

_ROUNDS = 7
_CALLS = 100
_PLAYER = 1
_random = Random(1)


async def _join(campaign: Campaign, entries: int) -> float:
    with Stopwatch() as watch:
        socket = await campaign.join(_PLAYER)
    socket.transport.abort()
    return watch.milliseconds


async def _command(campaign: Campaign, entries: int) -> float:
    return (await campaign.crowd.play(campaign.frames(1)))[0]


async def _undo(campaign: Campaign, entries: int) -> float:
    await campaign.crowd.play([campaign.frame({"type": "wound", "character": "hero-0", "amount": 1})])
    return (await campaign.crowd.play([campaign.frame({"type": "undo"})]))[0]


async def _past_state(campaign: Campaign, entries: int) -> float:
    with Stopwatch() as watch:
        campaign.fetch("GET", f"/state?at={_random.randrange(100, entries)}", seat=_PLAYER)
    return watch.milliseconds


async def _log_page(campaign: Campaign, entries: int) -> float:
    with Stopwatch() as watch:
        page = campaign.fetch("GET", f"/log?after={_random.randrange(entries - 100)}&limit=100", seat=_PLAYER)
    require(page.count(b'"position":') == 100, "A page of the log is short.")
    return watch.milliseconds


Step = Callable[[Campaign, int], Awaitable[float]]
_STEPS: dict[str, Step] = {
    "Joining": _join,
    "A command": _command,
    "Undoing the latest action": _undo,
    "A past state": _past_state,
    "A page of the log": _log_page,
}


async def _median_of(step: Step, campaign: Campaign, entries: int) -> Sample:
    return Sample(median([await step(campaign, entries) for _ in range(_CALLS)]))


async def long_log(folders: Folders) -> AsyncIterator[Comparison]:
    with ExitStack() as running:
        campaigns = {}
        for entries in (1_000_000, 10_000):
            commands = entries - 1 - len(Workload().opening())
            server = running.enter_context(our_server(folders.copy_of(await folders.our_workload(commands))))
            campaigns[entries] = Campaign.found_on(server, after(commands))
        async with campaigns[1_000_000].seated(6), campaigns[10_000].seated(6):
            for title, step in _STEPS.items():
                sizes = {f"{size:,} entries": partial(_median_of, step, at, size) for size, at in campaigns.items()}
                yield Comparison(title, "ms", await in_turns(sizes, _ROUNDS), Target("10,000 entries", at_most=1.5))


async def large_cast(folders: Folders) -> AsyncIterator[Comparison]:
    async def one_round(campaign: Campaign) -> Sample:
        """The mean, over enough commands to take in a snapshot of the large state."""
        frames = campaign.frames(2100)
        with Meter(campaign.servers) as meter:
            latencies = await campaign.crowd.play(frames)
        return Sample(mean(latencies), *meter.cpu)

    with our_server(folders.fresh()) as server:
        large, small = (Campaign([server], Workload(characters=count)) for count in (2000, 20))
        async with large.seated(6), small.seated(6):
            casts = {"2,000 characters": partial(one_round, large), "20 characters": partial(one_round, small)}
            samples = await in_turns(casts, rounds=3)
    yield Comparison("A command to the last of 6 tables, mean", "ms", samples, Target("20 characters", at_most=2))
