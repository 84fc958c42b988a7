"""The roster and the rolls as CSV, from what a seat sees."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from campaign.engine.columns import Column
from campaign.history.names import Names
from campaign.rosters.cells import guarded, yes_or_no
from campaign.rosters.columns import fields
from events.roll import DiceRolled, RollRevealed
from events.seat import Seat
from events.store import search
from events.store.log import Log
from projections.views.entry import SeenEntry, seen_by

_THROWS = (DiceRolled.type, RollRevealed.type)


def _as_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """Excel needs the byte order mark to read UTF-8. The quotes keep a cell whole where `;` is the separator."""
    file = io.StringIO()
    # Most cells are the same few words.
    guard = lru_cache(maxsize=4096)(guarded)
    safe = ([guard(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(safe)
    return file.getvalue().encode("utf-8-sig")


def roster_csv(state: dict[str, Any]) -> bytes:
    """A file that can be imported again. A player's holds the party."""
    sheets = [sheet | {"id": id} for id, sheet in state["characters"].items() if "hp" in sheet]
    columns = [
        [heading, *(_cell(column, value, state) for value in values)]
        for column in fields(state["rules"]).values()
        if column.is_exported(state)
        for heading, values in _spread(column, sheets)
        if column.is_needed or any(value is not None for value in values)
    ]
    return _as_csv(zip(*columns, strict=True))


def _spread(column: Column, sheets: list[dict[str, Any]]) -> list[tuple[str, list[Any]]]:
    """A column's heading and values, or those of each member of its family."""
    held = list(map(column.held, sheets))
    if not column.family:
        return [(column.title, held)]
    members = sorted({member for values in held for member in values})
    return [(column.family.heading(member), [values.get(member) for values in held]) for member in members]


def _cell(column: Column, value: object, state: dict[str, Any]) -> object:
    if value is None:
        return ""
    return yes_or_no(value) if isinstance(value, bool) else column.write(value, state)


def rolls_csv(log: Log, seat: Seat, head: int) -> bytes:
    """Every throw of dice that the seat's log shows, those of checks and attacks too. A typed number is none."""

    def rows() -> Iterator[Sequence[object]]:
        yield "Position", "Time", "By", "Action", "Character", "Roll", "Label", "Faces", "Total", "By hand", "Undone"
        names = Names(log, seat.is_gm)
        listed: set[int] = set()
        for entry in log.entries_at(search.positions_holding(log, [DiceRolled, RollRevealed], 0, head)):
            if seen := seen_by(entry, seat):
                # A revealed roll names the position of the secret one, which this seat may have had already.
                throws = [event for event in seen.events if event["type"] in _THROWS and event["faces"]]
                yield from (_throw(seen, event, names) for event in throws if event.get("position") not in listed)
                listed.update(
                    event.get("position", seen.position) for event in throws if seen.secret or "position" in event
                )

    return _as_csv(rows())


def _throw(entry: SeenEntry, roll: dict[str, Any], names: Names) -> Sequence[object]:
    who = names.at(entry, roll["character"]) if "character" in roll else ""
    dice = roll["expression"], roll["label"], " ".join(map(str, roll["faces"])), roll["total"]
    return entry.position, entry.at, entry.by, entry.kind, who, *dice, *map(yes_or_no, (roll["by_hand"], entry.undone))
