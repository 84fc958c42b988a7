"""Appending to a campaign's log, and reading it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import starmap
from typing import Any

from attrs import frozen
from msgspec import structs
from sqlalchemy import ColumnElement, Connection, Select, and_, bindparam, delete, func, insert, select

from events import codec
from events.catalog import Event
from events.entry import Entry, id_lines
from events.store.tables import entries, struck

END = 2**31 - 1
"""A position past that of any entry."""

_PARTITION = 1000
_with_struck = entries.outerjoin(
    struck, and_(struck.c.campaign == entries.c.campaign, struck.c.position == entries.c.position)
)
_in_campaign = entries.c.campaign == bindparam("campaign")
_in_range = and_(_in_campaign, entries.c.position > bindparam("after"), entries.c.position <= bindparam("until"))

_ENTRIES = select(*(entries.c[name] for name in Entry.__struct_fields__[:-1]), struck.c.undone_by).select_from(
    _with_struck
)
_FACTS = (
    select(entries.c.position, entries.c.types, entries.c.payloads, struck.c.undone_by)
    .select_from(_with_struck)
    .where(_in_range)
    .order_by(entries.c.position)
)
_APPEND = insert(entries)
_HEAD = select(func.coalesce(func.max(entries.c.position), 0)).where(_in_campaign)
_BY_KEY = _ENTRIES.where(entries.c.key.in_(bindparam("keys", expanding=True)))
_LANDMARKS = _ENTRIES.where(_in_campaign, entries.c.landmark == bindparam("landmark"))


@frozen(kw_only=True)
class Narrowing:
    """Conditions that the database applies first. They may let too much through, and never too little."""

    in_force: bool = False
    shown_to_table: bool = False
    character: str | None = None
    kinds: tuple[str, ...] = ()
    words: tuple[str, ...] = ()

    def conditions(self) -> Iterator[ColumnElement[bool]]:
        if self.in_force:
            yield struck.c.undone_by.is_(None)
        if self.shown_to_table:
            yield entries.c.shown.is_not(None)
        if self.character is not None:
            yield entries.c.about.contains(id_lines([self.character]), autoescape=True)
        if self.kinds:
            yield entries.c.kind.in_(self.kinds)
        for word in self.words:
            yield entries.c.words.contains(word, autoescape=True)


EVERYTHING = Narrowing()


@frozen
class Log:
    connection: Connection
    campaign: str

    def head(self) -> int:
        head: int = self.connection.execute(_HEAD, {"campaign": self.campaign}).scalar_one()
        return head

    def facts(self, after: int, until: int) -> Iterator[tuple[int, Sequence[Event]]]:
        """The position and events of each entry in force. This is what a replay reads."""
        expected = after + 1
        for start in range(after, until, _PARTITION):
            bounds = {"campaign": self.campaign, "after": start, "until": min(start + _PARTITION, until)}
            for position, types, payloads, undone_by in self.connection.execute(_FACTS, bounds).all():
                if position != expected:
                    raise codec.DamagedLog(expected, "it is missing")
                expected += 1
                if undone_by is None:
                    yield position, codec.decode(position, types, payloads)
        if expected <= until:
            raise codec.DamagedLog(expected, "it is missing")

    def entries(
        self,
        after: int = 0,
        until: int = END,
        *,
        newest_first: bool = False,
        narrowing: Narrowing = EVERYTHING,
        page: int = _PARTITION,
    ) -> Iterator[Entry]:
        """Whole entries, undone ones too, fetched a page at a time for as long as the caller reads."""
        query = _paged(newest_first)
        if narrowing != EVERYTHING:
            query = query.where(*narrowing.conditions())
        while True:
            bounds = {"campaign": self.campaign, "after": after, "until": until, "page": page}
            rows = self.connection.execute(query, bounds).all()
            yield from starmap(Entry, rows)
            if len(rows) < page:
                return
            last = rows[-1].position
            after, until = (after, last - 1) if newest_first else (last, until)
            page = min(page * 4, _PARTITION)

    def entry(self, position: int) -> Entry | None:
        return next(self.entries(position - 1, position), None)

    def landmarks(self, landmark: str) -> list[Entry]:
        """The entries that hold such an event, undone ones too, oldest first."""
        rows = self.connection.execute(_LANDMARKS, {"campaign": self.campaign, "landmark": landmark})
        return sorted(starmap(Entry, rows), key=lambda entry: entry.position)

    def struck_by(self, undo: int) -> list[int]:
        query = select(struck.c.position).where(struck.c.campaign == self.campaign, struck.c.undone_by == undo)
        return sorted(self.connection.scalars(query))

    def latest_undo(self, before: int = END) -> int | None:
        """The position of the latest undo whose entries are still struck out."""
        query = select(func.max(struck.c.undone_by)).where(
            struck.c.campaign == self.campaign, struck.c.undone_by < before
        )
        position: int | None = self.connection.scalar(query)
        return position

    def strike(self, undone_by: Mapping[int, int]) -> None:
        rows = [{"campaign": self.campaign, "position": at, "undone_by": undo} for at, undo in undone_by.items()]
        if rows:
            self.connection.execute(insert(struck), rows)

    def unstrike(self, undo: int) -> None:
        self.connection.execute(delete(struck).where(struck.c.campaign == self.campaign, struck.c.undone_by == undo))


@cache
def _paged(newest_first: bool) -> Select[Any]:
    order = entries.c.position.desc() if newest_first else entries.c.position
    return _ENTRIES.where(_in_range).order_by(order).limit(bindparam("page"))


def row_of(campaign: str, entry: Entry) -> dict[str, Any]:
    row = structs.asdict(entry)
    row["campaign"] = campaign
    del row["undone_by"]
    return row


def append(connection: Connection, rows: Sequence[Mapping[str, Any]]) -> None:
    """The primary key refuses a position that is taken, so two writers can never both win."""
    if rows:
        connection.execute(_APPEND, rows)


def find_keys(connection: Connection, keys: Sequence[bytes]) -> dict[bytes, Entry]:
    """A few at a time, since a statement takes only so many parameters."""
    parts = (keys[start : start + _PARTITION] for start in range(0, len(keys), _PARTITION))
    found = (Entry(*row) for part in parts for row in connection.execute(_BY_KEY, {"keys": part}))
    return {entry.key: entry for entry in found if entry.key}
