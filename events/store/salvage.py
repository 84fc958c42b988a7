"""Reading and replacing log rows that may be damaged in any way. Only a repair does this."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches

from sqlalchemy import bindparam, delete, select

from events.store.log import END, Log, append
from events.store.prepared import Prepared
from events.store.rows import Row
from events.store.schema import campaigns, entries

_ROWS_AT_ONCE = 1000
_ours = entries.c.campaign == bindparam("campaign")
_in_range = entries.c.position.between(1, END)
_POSITIONS = Prepared(select(entries.c.position).where(_ours, _in_range).order_by(entries.c.position))
_OUT_OF_RANGE = Prepared(select(entries).where(_ours, ~_in_range))
_ORPHANS = Prepared(select(entries).where(entries.c.campaign.not_in(select(campaigns.c.id))))


def pages(log: Log, after: int = 0) -> Iterator[list[Row]]:
    """Yield a campaign's rows in batches, unchecked, however far apart their positions are."""
    positions = [at for (at,) in _POSITIONS.rows(log.connection, {"campaign": log.campaign}) if at > after]
    for start in range(0, len(positions), _ROWS_AT_ONCE):
        some = positions[start : start + _ROWS_AT_ONCE]
        yield log.rows(some[0] - 1, some[-1])


def strays(log: Log) -> list[Row]:
    """The campaign's rows with an invalid position, and rows whose unknown campaign id is most like this one's."""
    ids = log.connection.scalars(select(campaigns.c.id)).all()
    orphans = map(Row._make, _ORPHANS.rows(log.connection, {}))
    return [
        *map(Row._make, _OUT_OF_RANGE.rows(log.connection, {"campaign": log.campaign})),
        *(row for row in orphans if get_close_matches(str(row.campaign), ids, 1, 0) == [log.campaign]),
    ]


def remove(log: Log, rows: Iterable[Row]) -> None:
    if places := [{"id": row.campaign, "place": row.position} for row in rows]:
        statement = delete(entries).where(
            entries.c.campaign == bindparam("id"), entries.c.position == bindparam("place")
        )
        log.connection.execute(statement, places)


def replace(log: Log, rows: list[Row]) -> None:
    remove(log, rows)
    append(log.connection, rows)
