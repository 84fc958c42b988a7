"""Which seats are connected to the other nodes."""

import time
from collections.abc import Collection

from sqlalchemy import Connection, delete, insert, or_, select

from events.entry import id_lines, split_ids
from events.store.tables import presence

LIFETIME = 30.0
"""Seconds after which a node that has not reported again counts as dead."""


def report(connection: Connection, campaign: str, node: str, seats: Collection[str]) -> None:
    outdated = or_(presence.c.node == node, presence.c.seen_at < time.time() - LIFETIME)
    connection.execute(delete(presence).where(presence.c.campaign == campaign, outdated))
    if seats:
        row = {"campaign": campaign, "node": node, "seats": id_lines(seats), "seen_at": time.time()}
        connection.execute(insert(presence), row)


def elsewhere(connection: Connection, campaign: str, node: str) -> frozenset[str]:
    query = select(presence.c.seats).where(
        presence.c.campaign == campaign, presence.c.node != node, presence.c.seen_at >= time.time() - LIFETIME
    )
    return frozenset(seat for lines in connection.scalars(query) for seat in split_ids(lines))
