"""Keeping up with the other nodes: who is connected there, and what they wrote whose wake-up was lost.

A round costs the same few queries however many campaigns there are.
"""

import time
from collections.abc import Callable, Sequence

from sqlalchemy import Connection

from campaign.runtime.live import LiveCampaign
from campaign.runtime.storage import Storage
from events.store import heads, presence
from events.store.heads import Head

SeatsByCampaign = dict[str, frozenset[str]]


class Peers:
    def __init__(self, storage: Storage, wake: Callable[[str], None]) -> None:
        self._storage, self._wake = storage, wake
        self._reported: SeatsByCampaign = {}
        self._renewed_at = 0.0

    def knows_of(self, campaign: str) -> bool:
        """Whether the other nodes have been told that a campaign has connections here, and so send wake-ups for it."""
        return campaign in self._reported

    async def exchange(self, watched: Sequence[LiveCampaign]) -> None:
        """Report who is connected to the `watched` campaigns here, and then wake those that are behind the log.

        The check comes last, to find what was written before the other nodes saw the report.
        """
        try:
            await self._report({live.id: frozenset(live.connections.seats_here) for live in watched})
        finally:
            await self._wake_those_behind(watched)

    async def _wake_those_behind(self, watched: Sequence[LiveCampaign]) -> None:
        if watched:
            now, elsewhere = await self._storage.read(self._look, [live.id for live in watched])
            for live in watched:
                live.connections.note_seats_elsewhere(elsewhere[live.id])
                if not (live.loaded and live.id in now and live.loaded.is_at(now[live.id])):
                    self._wake(live.id)

    def _look(self, connection: Connection, ids: list[str]) -> tuple[dict[str, Head], SeatsByCampaign]:
        return heads.read(connection, ids), presence.elsewhere(connection, self._storage.node, ids)

    async def _report(self, here: SeatsByCampaign) -> None:
        now = time.monotonic()
        is_due = now - self._renewed_at > presence.LIFETIME / 3
        changes = {id: frozenset[str]() for id in self._reported.keys() - here.keys()}
        changes |= {id: seats for id, seats in here.items() if is_due or seats != self._reported.get(id)}
        if changes:
            await self._storage.write(presence.report, self._storage.node, changes)
        self._reported = here
        if is_due:
            self._renewed_at = now
