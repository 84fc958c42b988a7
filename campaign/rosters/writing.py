"""The roster and the rolls as CSV, from what a seat sees."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from campaign.history.names import Names
from campaign.rules import levels
from events.roll import DiceRolled
from events.seat import Seat
from events.store.log import Log, Narrowing
from projections.views.entry import SeenEntry, seen_by

_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def guarded(text: str) -> str:
    """A spreadsheet reads a cell as text, whatever follows, if it starts with an apostrophe."""
    return f"'{text}" if text.lstrip("' \t\r\n").startswith(_FORMULA_STARTS) or text[:1] in ("\t", "\r") else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and guarded(text[1:]) == text else text


def _as_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """Excel needs the byte order mark to read UTF-8. The quotes keep a cell whole where `;` is the separator."""
    file = io.StringIO()
    safe = ([guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(safe)
    return file.getvalue().encode("utf-8-sig")


def roster_csv(state: dict[str, Any]) -> bytes:
    """A file that can be imported again. A player's holds the party."""
    sheets = [sheet for sheet in state["characters"].values() if "hp" in sheet]
    attributes, skills = (
        sorted({name for sheet in sheets for name in sheet[part]}) for part in ("attributes", "levels")
    )
    magic = state["rules"] != "other"
    headings = ["Name", "Max HP", "Current HP", "Max stamina", "Current stamina", "Armor", "Party"]
    headings += ["Q'ort", "Magic user"] * magic
    headings += [*(f"Attribute: {name}" for name in attributes), *(f"Level: {skill}" for skill in skills)]

    def row(sheet: dict[str, Any]) -> Iterator[object]:
        yield sheet["name"]
        yield from (sheet[meter][part] for meter in ("hp", "stamina") for part in ("max", "current"))
        yield from (sheet["armor"], _yes_or_no(sheet["party"]))
        yield from [sheet["qort"]["total"], _yes_or_no(sheet["magic_user"])] * magic
        yield from (sheet["attributes"].get(name, "") for name in attributes)
        for level in map(sheet["levels"].get, skills):
            yield "" if level is None else levels.NAMES[level - state["house"]["ladder"] - 1]

    return _as_csv([headings, *(list(row(sheet)) for sheet in sheets)])


def rolls_csv(log: Log, seat: Seat, head: int) -> bytes:
    """Every throw of dice that the seat's log shows, those of checks and attacks too."""

    def rows() -> Iterator[Sequence[object]]:
        yield "Position", "Time", "By", "Action", "Character", "Roll", "Label", "Faces", "Total", "By hand", "Undone"
        names = Names(log, seat.is_gm)
        for entry in log.entries(0, head, narrowing=Narrowing(shown_to_table=not seat.is_gm)):
            if DiceRolled.type in entry.types and (seen := seen_by(entry, seat)):
                yield from (_throw(seen, event, names) for event in seen.events if event["type"] == DiceRolled.type)

    return _as_csv(rows())


def _throw(entry: SeenEntry, roll: dict[str, Any], names: Names) -> Sequence[object]:
    who = names.at(entry.position, roll["character"]) if "character" in roll else ""
    dice = roll["expression"], roll["label"], " ".join(map(str, roll["faces"])), roll["total"]
    return entry.position, entry.at, entry.by, entry.kind, who, *dice, *map(_yes_or_no, (roll["by_hand"], entry.undone))


def _yes_or_no(truth: bool) -> str:
    return "yes" if truth else "no"
