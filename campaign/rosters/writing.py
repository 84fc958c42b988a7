"""Exporting the roster as CSV, from a seat's view of the state."""

from typing import Any

from campaign.csv_files import BYTE_ORDER_MARK, as_csv, yes_or_no
from campaign.engine.columns import Column
from campaign.rosters.columns import fields


def roster_csv(state: dict[str, Any]) -> bytes:
    """Return the roster as a CSV file that can be imported again. A player's export holds the party."""
    sheets = [sheet | {"id": id} for id, sheet in state["characters"].items() if "hp" in sheet]
    columns = [
        [heading, *(_cell(column, value, state) for value in values)]
        for column in fields(state["rules"]).values()
        if column.is_exported(state)
        for heading, values in _spread(column, sheets)
        if column.is_needed or any(value is not None for value in values)
    ]
    return BYTE_ORDER_MARK + as_csv(zip(*columns, strict=True))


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
