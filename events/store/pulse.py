"""A cheap look at many campaigns, which tells a node which of them have changed."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import Connection, bindparam, func, select

from events.store.tables import campaigns, entries, seats

Pulse = list[Any]
"""All that a campaign's tables could be owed news of. It is only good for comparing with an earlier one."""

_HEAD = select(func.max(entries.c.position)).where(entries.c.campaign == campaigns.c.id).scalar_subquery()
_CAMPAIGNS = select(campaigns, _HEAD).where(campaigns.c.id.in_(bindparam("ids", expanding=True)))
_SEATS = select(seats).where(seats.c.campaign.in_(bindparam("ids", expanding=True))).order_by(seats.c.id)


def take(connection: Connection, ids: Collection[str]) -> dict[str, Pulse]:
    pulses: dict[str, Pulse] = {id: [] for id in ids}
    for row in connection.execute(_CAMPAIGNS, {"ids": list(ids)}):
        pulses[row.id].append(tuple(row))
    for row in connection.execute(_SEATS, {"ids": list(ids)}):
        pulses[row.campaign].append(tuple(row))
    return pulses
