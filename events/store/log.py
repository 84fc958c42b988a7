"""Appending to a campaign's log, which is its event stream, and reading it."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, compress, pairwise, zip_longest
from operator import add, attrgetter
from typing import Any

from attrs import frozen
from sqlalchemy import (
    Connection,
    LargeBinary,
    Select,
    Text,
    and_,
    bindparam,
    cast,
    delete,
    func,
    literal_column,
    select,
)
from xxhash import xxh32_intdigest

from events import codec
from events.catalog import Event
from events.codec import DamagedLog
from events.entry import Entry
from events.seat import END as END
from events.store.prepared import Prepared, insert_rows
from events.store.rows import CHANGED, ORIGIN, Row, events_checksum
from events.store.schema import campaigns, entries, renamed, struck

MISSING = "it is missing"

_PARTITION = 1000
_FACTS_AT_ONCE = 500
_KEYS_AT_ONCE = 64
_position_of, _previous_of, _checksum_of, _is_intact = map(
    attrgetter, ("position", "previous", "checksum", "is_intact")
)
_as_revised = entries.outerjoin(
    struck, and_(struck.c.campaign == entries.c.campaign, struck.c.position == entries.c.position)
).outerjoin(renamed, and_(renamed.c.campaign == entries.c.campaign, renamed.c.position == entries.c.position))
_in_campaign = entries.c.campaign == bindparam("campaign")
IN_RANGE, STRUCK_IN_RANGE = (
    and_(row.campaign == bindparam("campaign"), row.position > bindparam("after"), row.position <= bindparam("until"))
    for row in (entries.c, struck.c)
)
"""Conditions for a range of one campaign's positions. `Log.bounds` gives their parameters."""

_ENTRIES = select(entries, struck.c.undone_by, renamed.c.names).select_from(_as_revised)
_ROWS = Prepared(select(entries).where(IN_RANGE).order_by(entries.c.position))
_PAGE = {
    newest_first: Prepared(_ENTRIES.where(IN_RANGE).order_by(order).limit(bindparam("page")))
    for newest_first, order in ((False, entries.c.position), (True, entries.c.position.desc()))
}
_SOME = [f"position_{number}" for number in range(32)]
_AT = Prepared(_ENTRIES.where(_in_campaign, entries.c.position.in_(map(bindparam, _SOME))))
_LINE_BREAK: Any = literal_column("'\n'")
_STRUCK = select(func.aggregate_strings(cast(struck.c.position, Text), _LINE_BREAK)).where(STRUCK_IN_RANGE)
_EVENTS = select(entries.c.types, entries.c.payloads, entries.c.events_checksum)
_in_order = _EVENTS.where(IN_RANGE).order_by(entries.c.position).subquery().c
# One row for many entries, since making a row costs the driver more than decoding its events does.
_FACTS = Prepared(
    select(
        cast(func.aggregate_strings(_in_order.types, _LINE_BREAK), LargeBinary),
        cast(func.aggregate_strings(_in_order.payloads, _LINE_BREAK), LargeBinary),
        func.sum(_in_order.events_checksum),
        _STRUCK.scalar_subquery(),
    )
)
_FACT = Prepared(_EVENTS.where(_in_campaign, entries.c.position == bindparam("position")))
_BY_KEY = Prepared(_ENTRIES.where(entries.c.key == bindparam("key")))
_HEAD = Prepared(select(func.max(entries.c.position)).where(_in_campaign))
_LANDMARKS = Prepared(_ENTRIES.where(_in_campaign, entries.c.landmark == bindparam("landmark")))

Fact = tuple[int, Sequence[Event]]
"""An entry's position and events."""


@frozen(kw_only=True)
class EntryFilter:
    """A filter for `Log.entries`: only entries that aren't undone, or only those that the table sees."""

    in_force: bool = False
    shown_to_table: bool = False


EVERYTHING = EntryFilter()


@frozen
class Log:
    """One campaign's log on a connection. It checks what it reads, and raises `DamagedLog` at the first failure."""

    connection: Connection
    campaign: str

    def bounds(self, after: int, until: int) -> dict[str, Any]:
        return {"campaign": self.campaign, "after": after, "until": until}

    def head(self) -> int:
        return _HEAD.rows(self.connection, {"campaign": self.campaign})[0][0] or 0

    def facts(
        self, after: int, until: int, matters: Callable[[bytes], bool] = bool, struck: Container[int] | None = None
    ) -> Iterator[Fact]:
        """The position and events of each entry in force, that is, not undone. This is what a replay reads.

        Every entry is checked, but one may be left out if `matters` is false for its line of event names. `struck`
        takes the place of the stored list of what is undone.
        """
        bounds = pairwise((*range(after, until, _FACTS_AT_ONCE), until))
        return chain.from_iterable(self._facts(start, end, matters, struck) for start, end in bounds)

    def _facts(
        self, after: int, until: int, matters: Callable[[bytes], bool], struck: Container[int] | None
    ) -> Iterable[Fact]:
        """Read one batch column by column, so that the loops run in C. The checksums also prove the order."""
        positions = range(after + 1, until + 1)
        [(*joined, total, undone)] = _FACTS.rows(self.connection, self.bounds(after, until))
        left_out = set(map(int, (undone or "").split()) if struck is None else filter(struck.__contains__, positions))
        types, payloads = ((column or b"").split(b"\n") for column in joined)
        checksums = map(xxh32_intdigest, map(add, types, payloads), positions)
        if len(types) == len(payloads) == len(positions) and total == sum(checksums):
            kept = list(map(matters, types))
            for position in left_out:
                kept[position - positions.start] = False
            return codec.decode_many(list(compress(positions, kept)), compress(types, kept), compress(payloads, kept))
        # An entry is damaged. That matters only if it is in force, so read those one by one to find its position.
        return (self._fact(position) for position in positions if position not in left_out)

    def _fact(self, position: int) -> Fact:
        if not (rows := _FACT.rows(self.connection, {"campaign": self.campaign, "position": position})):
            raise DamagedLog(position, MISSING)
        return checked_fact(position, *rows[0])

    def rows(self, after: int = 0, until: int = END) -> list[Row]:
        """The rows in a range as they are stored, unchecked."""
        return list(map(Row._make, _ROWS.rows(self.connection, self.bounds(after, until))))

    def checksum_at(self, position: int) -> bytes:
        """The chained checksum at a position. It covers the history up to there, and is the next row's `previous`."""
        if position == 0:
            return ORIGIN
        rows = self.rows(position - 1, position)
        if not (rows and rows[0].is_intact):
            raise DamagedLog(position, CHANGED if rows else MISSING)
        return rows[0].checksum

    def check_end(self, head: int) -> None:
        """Raise `DamagedLog` if a stray row follows `head`.

        Damage to the last row's campaign or position leaves no gap in the log, only such a stray.
        """
        strays = select(entries.c.position).where(entries.c.previous == self.checksum_at(head))
        for where in (
            entries.c.campaign.in_(_unlisted_campaigns()),
            and_(entries.c.campaign == self.campaign, entries.c.position < 1),
        ):
            if self.connection.execute(strays.where(where).limit(1)).first():
                raise DamagedLog(head + 1, MISSING)

    def entries(
        self,
        after: int = 0,
        until: int = END,
        *,
        newest_first: bool = False,
        entry_filter: EntryFilter = EVERYTHING,
        page: int = _PARTITION,
    ) -> Iterator[Entry]:
        """Whole entries, undone ones too, fetched a page at a time for as long as the caller reads."""
        for row, undone_by, names in self._chain(max(after, 0), until, newest_first, page):
            if undone_by is None or not entry_filter.in_force:
                entry = row.entry(undone_by, names)
                if entry.shown is not None or not entry_filter.shown_to_table:
                    yield entry

    def checked_rows(self, after: int, until: int) -> list[Row]:
        """The rows in a range, checked but still packed, for a reader who needn't unpack every entry."""
        rows = self.rows(after, until)
        is_whole = list(map(_position_of, rows)) == list(range(after + 1, until + 1)) and all(map(_is_intact, rows))
        if is_whole and list(map(_previous_of, rows)) == [self.checksum_at(after), *map(_checksum_of, rows[:-1])]:
            return rows
        # The slow way finds where it goes wrong.
        last = max((entry.position for entry in self.entries(max(0, after - 1), until)), default=after)
        raise DamagedLog(last + 1, MISSING) if last < until else DamagedLog(1, CHANGED)

    def _chain(
        self, after: int, until: int, newest_first: bool, page: int
    ) -> Iterator[tuple[Row, int | None, bytes | None]]:
        """Yield rows with their `undone_by` and changed names, checking that each links to the one before."""
        last: Row | None = None
        while True:
            found = _PAGE[newest_first].rows(self.connection, {**self.bounds(after, until), "page": page})
            for columns in found:
                row = Row._make(columns[:-2])
                if last:
                    _check_link(*((row, last) if newest_first else (last, row)))
                elif not newest_first and row.position != after + 1:
                    raise DamagedLog(after + 1, MISSING)
                last = row
                yield row, columns[-2], columns[-1]
            if len(found) < page or last is None:
                return
            after, until = (after, last.position - 1) if newest_first else (last.position, until)
            page = min(page * 4, _PARTITION)

    def entry(self, position: int) -> Entry | None:
        return next(self.entries(position - 1, position), None)

    def entries_at(self, positions: Sequence[int]) -> Iterator[Entry]:
        """The entries at these positions, in the order given."""
        for start in range(0, len(positions), len(_SOME)):
            some = positions[start : start + len(_SOME)]
            rows = _AT.rows(self.connection, {"campaign": self.campaign, **dict(zip_longest(_SOME, some))})
            found = {columns[1]: columns for columns in rows}
            for position in some:
                if position not in found:
                    raise DamagedLog(position, MISSING)
                yield _entry(found[position])

    def landmarks(self, *names: str) -> list[Entry]:
        """The entries with any of these landmarks, undone ones too, oldest first."""
        asked = ({"campaign": self.campaign, "landmark": name.encode()} for name in names)
        rows = (row for each in asked for row in _LANDMARKS.rows(self.connection, each))
        return sorted(map(_entry, rows), key=lambda entry: entry.position)

    def struck_by(self, undo: int) -> list[int]:
        """The positions of the entries that the undo at position `undo` struck out."""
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
        """Mark entries as undone, given the position of the undo for each entry's position."""
        insert_rows(self.connection, struck, [(self.campaign, *each) for each in undone_by.items()])

    def unstrike(self, undo: int) -> None:
        """Restore every entry that the undo at position `undo` struck out."""
        self.connection.execute(delete(struck).where(struck.c.campaign == self.campaign, struck.c.undone_by == undo))

    def bring_back(self, position: int) -> None:
        """Restore one entry that was struck out."""
        self.connection.execute(delete(struck).where(struck.c.campaign == self.campaign, struck.c.position == position))

    def renamed(self, first: int = 0, last: int = END) -> dict[int, bytes]:
        """`Entry.renamed` by position, for the entries in a range that have one."""
        query = select(renamed.c.position, renamed.c.names).where(renamed.c.campaign == self.campaign)
        return dict(self.connection.execute(query.where(renamed.c.position.between(first, last))).all())

    def rename_from(self, start: int, names: Mapping[int, bytes], until: int = END) -> None:
        """Replace `Entry.renamed` for all entries from a position on."""
        replaced = renamed.c.campaign == self.campaign, renamed.c.position.between(start, until)
        self.connection.execute(delete(renamed).where(*replaced))
        insert_rows(self.connection, renamed, [(self.campaign, *each) for each in names.items()])


def _unlisted_campaigns() -> Select[Any]:
    """A query for ids in `entries` that aren't in `campaigns`. It hops from id to id in the index, and reads no log."""
    first = select(func.min(entries.c.campaign).label("id")).cte(recursive=True)
    following = select(func.min(entries.c.campaign)).where(entries.c.campaign > first.c.id).scalar_subquery()
    ids = first.union_all(select(following).where(first.c.id.is_not(None)))
    return select(ids.c.id).where(ids.c.id.not_in(select(campaigns.c.id)))


def _entry(columns: Sequence[Any]) -> Entry:
    return Row._make(columns[:-2]).entry(*columns[-2:])


def _check_link(earlier: Row, later: Row) -> None:
    if later.position != earlier.position + 1:
        raise DamagedLog(earlier.position + 1, MISSING)
    if later.previous != earlier.checksum:
        if damaged := [row for row in (earlier, later) if not row.is_intact]:
            raise DamagedLog(damaged[0].position, CHANGED)
        raise DamagedLog(later.position, "it follows another history than the entry before it")


def checked_fact(position: int, types: object, payloads: object, checksum: object) -> Fact:
    if (
        isinstance(types, bytes)
        and isinstance(payloads, bytes)
        and checksum == events_checksum(position, types, payloads)
    ):
        return position, codec.decode(position, types.decode(), payloads)
    raise DamagedLog(position, CHANGED)


def append(connection: Connection, rows: Sequence[Row]) -> None:
    """Insert entries' rows. The primary key refuses a position that is taken, so two writers can never both win."""
    insert_rows(connection, entries, rows)


def find_keys(connection: Connection, keys: Sequence[bytes]) -> dict[bytes, Entry]:
    """The entries stored under these idempotency keys, of which there are nearly always none.

    Keys are looked up a few at a time, since a statement takes only so many parameters.
    """
    found: dict[bytes, Entry] = {}
    for start in range(0, len(keys), _KEYS_AT_ONCE):
        some = keys[start : start + _KEYS_AT_ONCE]
        names, query = _used_keys((len(some) - 1).bit_length())
        for (key,) in query.rows(connection, dict(zip_longest(names, some))):
            found[key] = _entry(_BY_KEY.rows(connection, {"key": key})[0])
    return found


@cache
def _used_keys(power: int) -> tuple[list[str], Prepared]:
    """The parameter names and statement that look up as many as `2**power` keys. Spare parameters can be null."""
    names = [f"key_{number}" for number in range(2**power)]
    return names, Prepared(select(entries.c.key).where(entries.c.key.in_([bindparam(name) for name in names])))
