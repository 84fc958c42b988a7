"""Queries over a whole log that need no replay."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import starmap
from operator import itemgetter
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Select, Text, bindparam, exists, false, func, or_, select

from events.catalog import Event
from events.parties import PARTIES
from events.store.log import END, IN_RANGE, STRUCK_IN_RANGE, Fact, Log, checked_fact
from events.store.prepared import Prepared
from events.store.schema import entries, snapshots, struck
from events.story import SessionEnded
from events.timeline import Redone, Undone

S = TypeVar("S", bound=Select[Any])

_is_struck = exists().where(struck.c.campaign == entries.c.campaign, struck.c.position == entries.c.position)
_FACTS = select(entries.c.position, entries.c.types, entries.c.payloads, entries.c.events_checksum)
_LANDMARKS = Prepared(_FACTS.where(IN_RANGE, entries.c.landmark == bindparam("landmark"), ~_is_struck))
_is_here = entries.c.campaign == bindparam("campaign")
_HEAD_AND_MOVE = Prepared(
    select(
        select(func.max(entries.c.position)).where(_is_here).scalar_subquery(),
        exists().where(_is_here, entries.c.landmark == bindparam("landmark")),
    )
)
_STRUCK = Prepared(select(struck.c.position, struck.c.undone_by).where(STRUCK_IN_RANGE))


def landmarks(log: Log, *names: str, after: int = 0, until: int = END) -> list[Fact]:
    """The position and events of entries in force with these landmarks, oldest first. `Log.landmarks` is far slower."""
    asked = (log.bounds(after, until) | {"landmark": name.encode()} for name in names)
    rows = (row for each in asked for row in _LANDMARKS.rows(log.connection, each))
    return sorted(starmap(checked_fact, rows), key=itemgetter(0))


def head_if_never_split(log: Log) -> int | None:
    """The log's last position, or None if any entry has formed a party or moved anyone."""
    [(head, has_moves)] = _HEAD_AND_MOVE.rows(log.connection, {"campaign": log.campaign, "landmark": PARTIES.encode()})
    return None if has_moves else head


def holding(log: Log, kinds: Collection[type[Event]], until: int) -> Iterator[Fact]:
    """The position and events of each entry, in force or not, that may hold any version of these event types."""
    query = _holding(_FACTS, log.connection.dialect.name, kinds)
    return starmap(checked_fact, log.connection.execute(query, log.bounds(0, until)).all())


def positions_holding(log: Log, kinds: Collection[type[Event]], after: int, until: int) -> Sequence[int]:
    query = _holding(select(entries.c.position), log.connection.dialect.name, kinds)
    return log.connection.scalars(query, log.bounds(after, until)).all()


def revisions(log: Log, after: int, until: int) -> Iterator[Fact]:
    """The position and events of each entry, in force or not, that may undo or redo others."""
    query = _revisions(log.connection.dialect.name)
    return starmap(checked_fact, query.rows(log.connection, log.bounds(after, until)))


@cache
def _revisions(dialect: str) -> Prepared:
    return Prepared(_holding(_FACTS, dialect, (Undone, Redone)))


def _holding(query: S, dialect: str, kinds: Collection[type[Event]]) -> S:
    holds = (_holds(dialect, name) for name in sorted({kind.type for kind in kinds}))
    return query.where(IN_RANGE, or_(false(), *holds)).order_by(entries.c.position)


def _holds(dialect: str, event: str) -> ColumnElement[bool]:
    if dialect == "sqlite":
        return func.instr(entries.c.types, f"{event}.".encode()) > 0
    return func.encode(entries.c.types, "escape", type_=Text).contains(f"{event}.", autoescape=True)


def struck_out(log: Log, after: int = 0, until: int = END) -> dict[int, int]:
    """The position of each entry that is struck out today, and of the undo that struck it."""
    return dict(_STRUCK.rows(log.connection, log.bounds(after, until)))


def snapshot_positions(log: Log, version: int) -> Sequence[int]:
    query = select(snapshots.c.position).where(snapshots.c.campaign == log.campaign, snapshots.c.version == version)
    return log.connection.scalars(query).all()


def has_ended_session(log: Log, after: int) -> bool:
    query = select(entries.c.position).where(
        entries.c.campaign == log.campaign,
        entries.c.landmark.in_([str(SessionEnded.landmark).encode(), PARTIES.encode()]),
        entries.c.position > after,
        _holds(log.connection.dialect.name, SessionEnded.type),
    )
    return log.connection.scalar(query.limit(1)) is not None
