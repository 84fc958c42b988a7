"""Questions about a whole log that are answered without replaying it."""

from collections.abc import Collection, Iterator, Sequence
from itertools import starmap
from operator import itemgetter
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Select, Text, bindparam, cast, exists, false, func, or_, select

from events.catalog import Event
from events.store.log import Fact, Log, checked_fact
from events.store.prepared import Prepared
from events.store.schema import entries, snapshots, struck
from events.story import SessionEnded

S = TypeVar("S", bound=Select[Any])

_is_struck = exists().where(struck.c.campaign == entries.c.campaign, struck.c.position == entries.c.position)
_FACTS = select(entries.c.position, entries.c.types, entries.c.payloads, entries.c.events_checksum)
_LANDMARKS = Prepared(
    _FACTS.where(entries.c.campaign == bindparam("campaign"), entries.c.landmark == bindparam("landmark"), ~_is_struck)
)


def landmarks(log: Log, landmark: str) -> list[Fact]:
    """Those in force, oldest first. It is several times as quick as reading their whole entries."""
    rows = _LANDMARKS.rows(log.connection, {"campaign": log.campaign, "landmark": landmark.encode()})
    return sorted(starmap(checked_fact, rows), key=itemgetter(0))


def holding(log: Log, kinds: Collection[type[Event]], until: int) -> Iterator[Fact]:
    """The position and events of each entry, in force or not, that may hold one of these in any version."""
    return starmap(checked_fact, log.connection.execute(_holding(_FACTS, log, kinds, 0, until)).all())


def positions_holding(log: Log, kinds: Collection[type[Event]], after: int, until: int) -> Sequence[int]:
    return log.connection.scalars(_holding(select(entries.c.position), log, kinds, after, until)).all()


def _holding(query: S, log: Log, kinds: Collection[type[Event]], after: int, until: int) -> S:
    return (
        query.where(entries.c.campaign == log.campaign, entries.c.position.between(after + 1, until))
        .where(or_(false(), *(_holds(log, name) for name in sorted({kind.type for kind in kinds}))))
        .order_by(entries.c.position)
    )


def _holds(log: Log, event: str) -> ColumnElement[bool]:
    is_sqlite = log.connection.dialect.name == "sqlite"
    types = cast(entries.c.types, Text) if is_sqlite else func.encode(entries.c.types, "escape", type_=Text)
    return types.contains(f"{event}.", autoescape=True)


def struck_out(log: Log, until: int) -> dict[int, int]:
    """The position of each entry that is struck out today, and of the undo that struck it."""
    query = select(struck.c.position, struck.c.undone_by).where(
        struck.c.campaign == log.campaign, struck.c.position <= until
    )
    return dict(log.connection.execute(query).all())


def snapshot_positions(log: Log, version: int) -> Sequence[int]:
    query = select(snapshots.c.position).where(snapshots.c.campaign == log.campaign, snapshots.c.version == version)
    return log.connection.scalars(query).all()


def has_ended_session(log: Log, after: int) -> bool:
    query = select(entries.c.position).where(
        entries.c.campaign == log.campaign,
        entries.c.landmark == str(SessionEnded.landmark).encode(),
        entries.c.position > after,
        _holds(log, SessionEnded.type),
    )
    return log.connection.scalar(query.limit(1)) is not None
