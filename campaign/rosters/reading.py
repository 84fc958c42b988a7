"""From a spreadsheet to the command that imports it."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

from attrs import frozen

from campaign import limits
from campaign.problems import Invalid, TooLarge
from campaign.rosters import cells
from campaign.rosters.headings import Meaning, attribute_named, meaning_of
from campaign.rosters.sheets import Row, is_workbook, sheets_of
from campaign.rules.levels import NAMES

_ROWS_ABOVE_HEADINGS = 100
_LEVEL_NAMES = {name.casefold() for name in NAMES}
_FOOTERS = {"total", "totals", "sum", "grand total", "average"}


@frozen
class Roster:
    rows: list[dict[str, Any]]
    """As `import_roster` takes them."""
    unused_columns: list[str]
    skipped_rows: list[int]


def read_roster(content: bytes) -> Roster:
    """The first sheet that has a row of headings is the roster."""
    has_names = False
    for sheet in sheets_of(content):
        for number, headings in islice(sheet, _ROWS_ABOVE_HEADINGS):
            fields = {meaning.field for meaning in map(meaning_of, headings) if meaning}
            has_names |= "name" in fields
            if "name" in fields and fields & {"hp", "max_hp"}:
                rows = list(islice(sheet, 2 * limits.CHARACTERS + 1))
                if is_workbook(content):
                    # Its rows end at their last cell, so a longer one only has a column without a heading.
                    headings += [""] * max((len(texts) - len(headings) for _, texts in rows), default=0)
                return _read((number, headings), rows)
    missing = "HP beside Name" if has_names else "Name and HP"
    raise Invalid(f"No row of headings with {missing} was found. Put one above the characters, such as `Name,HP`.")


def _read(heading_row: Row, rows: list[Row]) -> Roster:
    headings = heading_row[1]
    columns = _columns(headings, rows)
    name_at = next(index for index, meaning in columns.items() if meaning.field == "name")
    filled = [row for row in rows if _cell(row, name_at) or not all(cells.is_unset(_cell(row, at)) for at in columns)]
    kept = [row for row in filled if not _is_no_character(row[1], headings, name_at, is_last=row is filled[-1])]
    if len(kept) > limits.CHARACTERS or len(rows) > 2 * limits.CHARACTERS:
        raise TooLarge(f"A roster may hold {limits.CHARACTERS:,} characters at most. Split it.")
    if not kept:
        raise Invalid(f"There are headings in row {heading_row[0]}, and no character below them. Add some.")
    used = [index for index in range(len(headings)) if headings[index] or any(_cell(row, index) for row in kept)]
    unused = [headings[index] or f"column {_letters(index)}" for index in used if index not in columns]
    skipped = sorted({number for number, _ in rows} - {number for number, _ in kept})
    return Roster([_character(row, headings, columns) for row in kept], unused, skipped)


def _columns(headings: list[str], rows: list[Row]) -> dict[int, Meaning]:
    meanings = [meaning_of(heading) or _by_content(heading, index, rows) for index, heading in enumerate(headings)]
    fields = {meaning.field for meaning in meanings if meaning}
    columns: dict[int, Meaning] = {}
    for index, meaning in enumerate(meanings):
        if meaning is None:
            continue
        # Beside "Max HP", a plain "HP" is what is left.
        field = f"current_{meaning.field}" if f"max_{meaning.field}" in fields else meaning.field.removeprefix("max_")
        meaning = meaning._replace(field=field)
        if twin := next((headings[at] for at, other in columns.items() if other == meaning), None):
            raise Invalid(f"The columns “{twin}” and “{headings[index]}” mean the same. Remove or rename one.")
        if field != "current_qort":
            columns[index] = meaning
    return columns


def _by_content(heading: str, index: int, rows: list[Row]) -> Meaning | None:
    """A column of words such as Trained and Expert is a skill, whatever it is called."""
    texts = {text.casefold() for row in rows if not cells.is_blank(text := _cell(row, index))} - {heading.casefold()}
    return Meaning("levels", heading.lower()) if heading and texts and texts <= _LEVEL_NAMES else None


def _is_no_character(texts: list[str], headings: list[str], name_at: int, *, is_last: bool) -> bool:
    """The headings again, a remark after a #, or a last row of totals."""
    first = next(filter(None, texts))
    is_remark = first.startswith("#") and (first[1:2] in " #" or sum(map(bool, texts)) == 1)
    is_footer = is_last and first.casefold().rstrip(":") in _FOOTERS and first in texts[: name_at + 1]
    return (
        is_remark
        or is_footer
        or [*map(str.casefold, filter(None, texts))] == [*map(str.casefold, filter(None, headings))]
    )


def _character(row: Row, headings: list[str], columns: dict[int, Meaning]) -> dict[str, Any]:
    number, texts = row
    if any(texts[len(headings) :]):
        raise Invalid(
            f"Row {number} has more cells than there are headings. Put quotes around a cell that holds the separator.",
            row=number,
        )
    character: dict[str, Any] = {"row": number, "attributes": {}, "levels": {}}
    for index, meaning in columns.items():
        try:
            _fill(character, meaning, _cell(row, index))
        except ValueError as wanted:
            held = f"“{_cell(row, index)[:60]}”" if _cell(row, index) else "nothing"
            raise Invalid(
                f"Row {number}, column {_letters(index)} ({headings[index]}) holds {held}. It should hold {wanted}.",
                row=number,
                column=headings[index],
            ) from None
    return character


def _fill(character: dict[str, Any], meaning: Meaning, text: str) -> None:
    field = meaning.field
    if field == "name":
        character[field] = cells.name(text)
    elif field in ("party", "magic_user"):
        character[field] = cells.truth(text)
    elif field == "armor" and text:
        character[field] = "none" if cells.is_blank(text) else cells.name(text)
    elif cells.is_blank(text) and field != "hp":
        return
    elif field in ("attributes", "levels"):
        values = {cells.name(meaning.name): text} if meaning.name else cells.pairs(text)
        character[field] |= dict(_named(field, name, value) for name, value in values.items())
    elif field.startswith("current_"):
        character[field] = cells.number(text, 0)
    else:
        left, character[field] = cells.meter(text, least=1 if field == "hp" else 0)
        if left is not None and field != "qort":
            character[f"current_{field}"] = left


def _named(field: str, name: str, text: str) -> tuple[str, int | str]:
    if field == "attributes":
        return attribute_named(name), cells.number(text)
    if text.casefold() in _LEVEL_NAMES:
        return name.lower(), text
    if text.removesuffix(".0") not in [str(level + 1) for level in range(len(NAMES))]:
        raise ValueError(f"a level from 1 to {len(NAMES)}, or one of {', '.join(NAMES)}")
    return name.lower(), cells.number(text)


def _cell(row: tuple[int, Sequence[str]], index: int) -> str:
    return row[1][index] if index < len(row[1]) else ""


def _letters(index: int) -> str:
    return (_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)
