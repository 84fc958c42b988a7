"""The list of campaigns, and what is known of each without reading its log."""

from collections.abc import Collection
from datetime import datetime
from itertools import starmap
from typing import Any

from msgspec import Struct, structs
from sqlalchemy import Connection, bindparam, func, insert, select, update

from events.store.prepared import Prepared
from events.store.schema import campaigns, entries, seats


class Listing(Struct, frozen=True):
    """A campaign's row in the list of campaigns, with the last position of its log."""

    id: str
    name: str
    """A copy of the name in the state, so that listing campaigns loads none of them."""
    rules: str
    epoch: str
    created_at: str
    archived: bool = False
    ready: bool = True
    """False while a fork or an import is being written, and after deletion. The campaign then counts as absent."""
    playback: bytes | None = None
    head: int = 0


_head = select(func.max(entries.c.position)).where(entries.c.campaign == campaigns.c.id).scalar_subquery()
_READY = select(campaigns, func.coalesce(_head, 0)).where(campaigns.c.ready)
_ONE = Prepared(_READY.where(campaigns.c.id == bindparam("id")))


def find(connection: Connection, id: str) -> Listing | None:
    if not (rows := _ONE.rows(connection, {"id": id})):
        return None
    [(id, name, rules, epoch, created_at, archived, ready, playback, head)] = rows
    # SQLite gives its booleans as numbers.
    return Listing(id, name, rules, epoch, created_at, bool(archived), bool(ready), playback, head)


def every(connection: Connection) -> list[Listing]:
    return list(starmap(Listing, connection.execute(_READY.order_by(campaigns.c.created_at, campaigns.c.id))))


def hidden(connection: Connection) -> list[Listing]:
    """The campaigns that aren't `ready`: unfinished forks and imports, and deleted ones."""
    query = select(campaigns, func.coalesce(_head, 0)).where(~campaigns.c.ready)
    return list(starmap(Listing, connection.execute(query)))


def copies(connection: Connection, ids: Collection[str]) -> set[str]:
    """Which of these campaigns are forks or imports, going by a log that began before the campaign did."""
    first = (entries.c.campaign == campaigns.c.id) & (entries.c.position == 1)
    query = select(campaigns.c.id, campaigns.c.created_at, entries.c.at).join_from(campaigns, entries, first)
    rows = connection.execute(query.where(campaigns.c.id.in_(ids)))
    return {id for id, created, began in rows if began != round(datetime.fromisoformat(created).timestamp() * 1000)}


def add(connection: Connection, listing: Listing) -> None:
    row = structs.asdict(listing)
    del row["head"]
    connection.execute(insert(campaigns), row)


def change(connection: Connection, id: str, **columns: Any) -> None:
    connection.execute(update(campaigns).where(campaigns.c.id == id).values(columns))


def unfinished(connection: Connection, before: str) -> list[str]:
    """The ids of the campaigns that were created before a time, and aren't `ready`."""
    return list(connection.scalars(select(campaigns.c.id).where(~campaigns.c.ready, campaigns.c.created_at < before)))


ChangeMarker = list[Any]
"""A campaign's listing, head and seats: all that its connections need news of. Only compare it with an earlier one."""

_CAMPAIGNS = select(campaigns, _head).where(campaigns.c.id.in_(bindparam("ids", expanding=True)))
_SEATS = select(seats).where(seats.c.campaign.in_(bindparam("ids", expanding=True))).order_by(seats.c.id)


def change_markers(connection: Connection, ids: Collection[str]) -> dict[str, ChangeMarker]:
    """A marker for each of many campaigns, as a cheap way to tell which of them have changed."""
    markers: dict[str, ChangeMarker] = {id: [] for id in ids}
    for row in connection.execute(_CAMPAIGNS, {"ids": list(ids)}):
        markers[row.id].append(tuple(row))
    for row in connection.execute(_SEATS, {"ids": list(ids)}):
        markers[row.campaign].append(tuple(row))
    return markers
