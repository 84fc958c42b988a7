"""Telling the other nodes who is connected here, and hearing who is connected there."""

import time
from collections.abc import Sequence

from sqlalchemy import Connection

from campaign.runtime.live import LiveCampaign
from campaign.runtime.storage import Storage
from events.store import presence


class SharedPresence:
    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._reported: dict[str, tuple[frozenset[str], float]] = {}

    async def exchange(self, campaigns: Sequence[LiveCampaign]) -> None:
        here = {live.id: frozenset(live.tables.seats_here) for live in campaigns}
        for id, seats in here.items():
            await self._report(id, seats)
        if watched := [live for live in campaigns if live.tables]:
            elsewhere = await self._storage.read(self._elsewhere, [live.id for live in watched])
            for live, seats in zip(watched, elsewhere, strict=True):
                live.tables.note_seats_elsewhere(seats)

    async def _report(self, campaign: str, seats: frozenset[str]) -> None:
        reported, at = self._reported.get(campaign, (frozenset[str](), 0.0))
        if seats != reported or (seats and time.monotonic() - at > presence.LIFETIME / 3):
            self._reported[campaign] = seats, time.monotonic()
            await self._storage.write(presence.report, campaign, self._storage.node, seats)

    def _elsewhere(self, connection: Connection, campaigns: list[str]) -> list[frozenset[str]]:
        return [presence.elsewhere(connection, campaign, self._storage.node) for campaign in campaigns]
