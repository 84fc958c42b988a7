"""Copying and erasing whole campaigns, as steps that are each small enough to be a transaction."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Integer,
    Select,
    Table,
    and_,
    case,
    delete,
    func,
    insert,
    literal,
    null,
    select,
)

from events.store.log import END
from events.store.postings import SEGMENT
from events.store.prepared import insert_rows
from events.store.schema import audio, audio_parts, campaigns, entries, metadata, postings, renamed, snapshots, struck
from events.store.snapshots import Snapshot

Step = Callable[[Connection], object]

ENTRIES_A_STEP = 500
# Rows copied in one step, by table. The other tables' rows are tiny.
_ROWS = {entries.name: ENTRIES_A_STEP, snapshots.name: 200, postings.name: 200, audio_parts.name: 2}
_TINY_ROWS = 2000
_ERASED_ROWS = {entries.name: 1000, snapshots.name: 10, postings.name: 50, audio_parts.name: 1}
# When erasing, an entry weighs more for each KiB, and for an idempotency key, which is on another page of the keys'
# index. On a full disk, the pages that a step changes must fit in the room that SQLite's journal has.
_KIB = (func.length(entries.c.payloads, type_=Integer) + func.length(entries.c.details)) // 1024
_WEIGHTS = {entries.name: case((entries.c.key.is_(None), 1), else_=5) + _KIB}
SHARED_A_STEP = 2000


class Incomplete(Exception):
    """Entries that were to be copied are not there."""


def pages(source: Connection, query: Select[Any], table: Table) -> Iterator[Sequence[Sequence[Any]]]:
    """Yield a query's rows in batches, each of the size that one step copies of `table`."""
    with source.execute(query.execution_options(yield_per=_ROWS.get(table.name, _TINY_ROWS))) as result:
        yield from result.partitions()


def _copy_rows(source: Connection, query: Select[Any], table: Table) -> Iterator[Step]:
    return (partial(insert_rows, table=table, rows=rows) for rows in pages(source, query, table))


def copy_log(source: Connection, id: str, to: str) -> Iterator[Step]:
    """Steps that copy the entries, their idempotency keys, and every derived table but `struck`."""
    yield from _copy_rows(source, _rows_of(entries, id, to).order_by(entries.c.position), entries)
    yield from copy_derived(source, id, to, END)


def copy_derived(source: Connection, id: str, to: str, until: int) -> Iterator[Step]:
    """Steps that copy the snapshots, changed names and complete index segments, up to a position."""
    for table in (snapshots, renamed):
        yield from _copy_rows(source, _rows_of(table, id, to).where(table.c.position <= until), table)
    yield from _copy_rows(source, _rows_of(postings, id, to).where(postings.c.segment < until // SEGMENT), postings)


def share_entries(id: str, to: str, until: int) -> Iterator[Step]:
    """Steps that copy entries within one database, without fetching them. Idempotency keys aren't copied."""

    def step(connection: Connection, after: int, until: int) -> None:
        query = _rows_of(entries, id, to, ("key", "receipt")).where(entries.c.position.between(after + 1, until))
        copying = insert(entries).from_select(entries.c.keys(), query).execution_options(preserve_rowcount=True)
        if connection.execute(copying).rowcount != until - after:
            raise Incomplete

    return (partial(step, after=at, until=min(at + SHARED_A_STEP, until)) for at in range(0, until, SHARED_A_STEP))


def copy_struck(source: Connection, id: str, to: str) -> Iterator[Step]:
    return _copy_rows(source, _rows_of(struck, id, to), struck)


def add_struck(campaign: str, undone_by: dict[int, int]) -> Iterator[Step]:
    return _adding(struck, campaign, undone_by.items())


def add_derived(campaign: str, taken: Iterable[Snapshot], names: dict[int, bytes]) -> Iterator[Step]:
    yield from _adding(snapshots, campaign, taken)
    yield from _adding(renamed, campaign, names.items())


def _adding(table: Table, campaign: str, values: Iterable[Sequence[Any]]) -> Iterator[Step]:
    rows = [(campaign, *each) for each in values]
    for start in range(0, len(rows), size := _ROWS.get(table.name, _TINY_ROWS)):
        yield partial(insert_rows, table=table, rows=rows[start : start + size])


def copy_audio(source: Connection, id: str, to: str, file: str) -> Iterator[Step]:
    yield from _copy_rows(source, _rows_of(audio, id, to).where(audio.c.id == file), audio)
    yield from _copy_rows(source, _rows_of(audio_parts, id, to).where(audio_parts.c.audio == file), audio_parts)


def _rows_of(table: Table, id: str, to: str, without: Sequence[str] = ()) -> Select[Any]:
    replaced: dict[str, Any] = {"campaign": literal(to)} | {name: null() for name in without}
    return select(*(replaced.get(column.name, column) for column in table.c)).where(table.c.campaign == id)


def erase(source: Connection, id: str) -> list[Step]:
    """Steps that erase a campaign. Its row in `campaigns` goes last, so an interrupted erasure can be finished."""
    steps = [
        *_erase_in_ranges(source, entries, entries.c.position, id),
        *_erase_in_ranges(source, struck, struck.c.position, id),
        *_erase_in_ranges(source, snapshots, snapshots.c.position, id),
        *erase_postings(source, id),
    ]
    for file in source.scalars(select(audio.c.id).where(audio.c.campaign == id)).all():
        steps += erase_audio(source, id, file)
    others = (table for table in reversed(metadata.sorted_tables) if "campaign" in table.c)
    return [
        *steps,
        *(_erasing(table, table.c.campaign == id) for table in others),
        _erasing(campaigns, campaigns.c.id == id),
    ]


def erase_postings(source: Connection, id: str) -> list[Step]:
    return _erase_in_ranges(source, postings, postings.c.segment, id)


def erase_audio(source: Connection, id: str, file: str) -> list[Step]:
    parts = _erase_in_ranges(source, audio_parts, audio_parts.c.number, id, audio_parts.c.audio == file)
    return [*parts, _erasing(audio, audio.c.campaign == id, audio.c.id == file)]


def erase_struck(connection: Connection, id: str) -> None:
    connection.execute(delete(struck).where(struck.c.campaign == id))


def _erase_in_ranges(
    source: Connection, table: Table, order: ColumnElement[int], id: str, *conditions: ColumnElement[bool]
) -> list[Step]:
    """Steps that each delete one range of `order`, small enough for a short transaction."""
    conditions = (table.c.campaign == id, *conditions)
    size = _ERASED_ROWS.get(table.name, _TINY_ROWS)
    # The database picks the bounds. Fetching every key would hold the GIL, and so stall every game.
    weight = _WEIGHTS.get(table.name, literal(1))
    running = func.sum(weight).over(order_by=order, rows=(None, 0))
    weighed = select(order.label("key"), weight.label("own"), running.label("so_far")).where(*conditions)
    key, own, so_far = weighed.subquery().c
    starts = source.scalars(select(key).where((so_far - 1) % size < own).order_by(key)).all()
    # Bounded on both sides, or PostgreSQL would walk past all the rows that earlier steps deleted.
    ranges = [and_(order >= start, order < end) for start, end in pairwise(starts)]
    return [_erasing(table, *conditions, within) for within in (*ranges, *(order >= at for at in starts[-1:]))]


def _erasing(table: Table, *conditions: ColumnElement[bool]) -> Step:
    return lambda connection: connection.execute(delete(table).where(*conditions))
