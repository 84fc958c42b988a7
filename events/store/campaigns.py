"""The list of campaigns, and what is known of each without reading its log."""

from itertools import starmap
from typing import Any

from msgspec import Struct, convert, structs
from sqlalchemy import Connection, bindparam, func, insert, select, update

from events.campaign import RuleSet
from events.store.prepared import Prepared
from events.store.tables import campaigns, entries


class Listing(Struct, frozen=True):
    id: str
    name: str
    """A copy of the state's, so that listing campaigns loads none."""
    rules: RuleSet
    epoch: str
    created_at: str
    archived: bool = False
    ready: bool = True
    """False while a fork or an import is still being written. Until then it is as good as absent."""
    playback: bytes | None = None
    head: int = 0


_head = select(func.max(entries.c.position)).where(entries.c.campaign == campaigns.c.id).scalar_subquery()
_READY = select(campaigns, func.coalesce(_head, 0)).where(campaigns.c.ready)
_ONE = Prepared(_READY.where(campaigns.c.id == bindparam("id")))


def find(connection: Connection, id: str) -> Listing | None:
    rows = _ONE.rows(connection, {"id": id})
    # SQLite gives its booleans as numbers.
    return convert(dict(zip(Listing.__struct_fields__, rows[0], strict=True)), Listing, strict=False) if rows else None


def every(connection: Connection) -> list[Listing]:
    return list(starmap(Listing, connection.execute(_READY.order_by(campaigns.c.created_at, campaigns.c.id))))


def add(connection: Connection, listing: Listing) -> None:
    row = structs.asdict(listing)
    del row["head"]
    connection.execute(insert(campaigns), row)


def change(connection: Connection, id: str, **columns: Any) -> None:
    connection.execute(update(campaigns).where(campaigns.c.id == id).values(columns))


def unfinished(connection: Connection, before: str) -> list[str]:
    return list(connection.scalars(select(campaigns.c.id).where(~campaigns.c.ready, campaigns.c.created_at < before)))
