"""Which seats are connected to the other nodes. The clock is the database's, so the nodes' own needn't agree."""

from collections.abc import Collection, Mapping

from sqlalchemy import Connection, Double, Text, and_, bindparam, cast, delete, extract, func, insert, or_, select

from events.entry import id_lines, split_ids
from events.store.schema import campaigns, presence

LIFETIME = 30.0
"""Seconds after which a node that has not reported again counts as dead."""

_NOW = cast(extract("epoch", func.now()), Double)
# It selects from `campaigns`, so that a campaign which has just been deleted is skipped.
_REPORT = insert(presence).from_select(
    ["campaign", "node", "seats", "seen_at"],
    select(campaigns.c.id, bindparam("by", type_=Text), bindparam("lines", type_=Text), _NOW).where(
        campaigns.c.id == bindparam("id")
    ),
)


def report(connection: Connection, node: str, seats: Mapping[str, Collection[str]]) -> None:
    """Say who is connected to a node, by campaign, and clear away what dead nodes have left there."""
    outdated = or_(presence.c.node == node, presence.c.seen_at < _NOW - LIFETIME)
    connection.execute(delete(presence).where(and_(presence.c.campaign.in_(seats), outdated)))
    if rows := [{"id": id, "by": node, "lines": id_lines(here)} for id, here in seats.items() if here]:
        connection.execute(_REPORT, rows)


def elsewhere(connection: Connection, node: str, ids: Collection[str]) -> dict[str, frozenset[str]]:
    """The seats that are connected to live nodes other than `node`, by campaign."""
    query = select(presence.c.campaign, presence.c.seats).where(
        presence.c.campaign.in_(ids), presence.c.node != node, presence.c.seen_at >= _NOW - LIFETIME
    )
    seats = dict.fromkeys(ids, frozenset[str]())
    for campaign, lines in connection.execute(query):
        seats[campaign] = seats[campaign].union(split_ids(lines))
    return seats
