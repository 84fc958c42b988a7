"""Filling in the missing segments of each campaign's search index while a server runs."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from campaign.history.indexing import fill_some
from campaign.runtime.commits import Results
from campaign.runtime.host import Host
from campaign.runtime.storage import as_problem
from events.entry import Entry
from events.store import campaigns
from events.store.postings import SEGMENT
from projections.timeline import may_revise

_PAUSE_SECONDS = 1.0


@asynccontextmanager
async def indexing(host: Host, *, is_temporary: bool) -> AsyncIterator[None]:
    """Fill index gaps in the background. A temporary server (`is_temporary`) fills only those it made, as it ends."""

    def observe(campaign: str, results: Results) -> None:
        entries = (each for each in results if isinstance(each, Entry))
        if any(entry.position % SEGMENT == 0 or may_revise(entry) for entry in entries):
            host.unindexed.add(campaign)

    host.observers.append(observe)
    working = None if is_temporary else asyncio.create_task(_keep_filling(host))
    try:
        yield
    finally:
        if working:
            working.cancel()
    while is_temporary and host.unindexed:
        await _take_a_turn(host)


async def _keep_filling(host: Host) -> None:
    host.unindexed.update(each.id for each in await host.storage.read(campaigns.every) if each.head >= SEGMENT)
    while True:
        await asyncio.sleep(_PAUSE_SECONDS)
        while host.unindexed:
            await _take_a_turn(host)


async def _take_a_turn(host: Host) -> None:
    """Index a little of each campaign that has gaps. One that fails keeps its gaps, which cost it only speed."""
    storage = host.storage
    for id in list(host.unindexed):
        host.unindexed.discard(id)
        try:
            if await storage.in_job_thread(fill_some, storage.database, id, storage.workers):
                host.unindexed.add(id)
        except Exception as error:
            as_problem(error, id)
