"""Parsing a spreadsheet into the rows of an `import_roster` command."""

from collections import defaultdict
from collections.abc import Container, Iterator
from itertools import islice

from attrs import frozen

from campaign import limits
from campaign.files import decode_text, encoding_named, encoding_of
from campaign.problems import Invalid, Problem, TooLarge
from campaign.rosters import cells
from campaign.rosters.columns import ID, NAME, fields
from campaign.rosters.headings import Meaning, columns_under, needed_among
from campaign.rosters.spreadsheets import Row, Sheet, csv_sheets, is_workbook, workbook_sheets
from events.rulesets import DEFAULT_RULES
from projections.views.state import Json

_ROWS_ABOVE_HEADINGS = 100
_FOOTERS = {"total", "totals", "sum", "grand total", "average"}


@frozen
class Roster:
    rows: list[Json]
    """The rows, as `import_roster` takes them."""
    unused_columns: list[str]
    skipped_rows: list[int]
    encoding: str | None
    """The text encoding of a CSV file. None for a workbook."""
    faults: list[Problem]
    """The cells that can't be read, and are missing from the rows. With any, nothing may be imported."""


def read_roster(
    content: bytes, encoding: str | None = None, rules: str = DEFAULT_RULES, *, of_creatures: bool = False
) -> Roster:
    """Parse a CSV or xlsx roster. With `of_creatures`, hit points may be dice."""
    if is_workbook(content):
        heading_row, rows = _table(workbook_sheets(content), rules)
        # A workbook's rows end at their last cell, so a longer row only has a column without a heading.
        width = max(len(row.texts) for row in (heading_row, *rows))
        headings, encoding = [heading_row.text(index) for index in range(width)], None
    else:
        encoding = encoding_named(encoding) if encoding else encoding_of(content)
        heading_row, rows = _table(csv_sheets(decode_text(content, encoding)), rules)
        headings = heading_row.texts
    return _read(headings, heading_row.number, rows, encoding, rules, of_creatures)


def _table(sheets: Iterator[Sheet], rules: str) -> tuple[Row, list[Row]]:
    """Return the heading row and the rows below it, from the first sheet with headings. Others' faults are ignored."""
    needed = {column for column in fields(rules).values() if column.is_needed}
    has_names, unreadable = False, None
    for sheet in sheets:
        try:
            for row in islice(sheet, _ROWS_ABOVE_HEADINGS):
                if (found := needed_among(row.texts, rules)) == needed:
                    break
                has_names |= NAME in found
            else:
                continue
        except Problem as problem:
            unreadable = unreadable or problem
            continue
        return row, list(islice(sheet, 2 * limits.CHARACTERS + 1))
    missing = "HP beside Name" if has_names else "Name and HP"
    raise unreadable or Invalid(
        f"No row of headings with {missing} was found. Put one such as `Name,HP` above the characters, "
        "who each have a row."
    )


def _read(
    headings: list[str], heading_number: int, rows: list[Row], encoding: str | None, rules: str, of_creatures: bool
) -> Roster:
    heading_words = _words(headings)
    body = [row for row in rows if _words(row.texts) != heading_words]
    columns = columns_under(headings, _by_column(body).__getitem__, rules)
    at = {meaning.column: index for index, meaning in columns.items()}
    filled = [row for row in body if row.text(at[NAME]) or not all(map(cells.is_unset, _texts_in(row, columns)))]
    kept = [
        row
        for row in filled
        if (ID in at and row.text(at[ID])) or not _is_aside(row, at[NAME], is_last=row is filled[-1])
    ]
    if len(kept) > limits.CHARACTERS or len(rows) > 2 * limits.CHARACTERS:
        raise TooLarge(f"A roster may hold {limits.CHARACTERS:,} characters at most. Split it.")
    if not kept:
        raise Invalid(f"There are headings in row {heading_number}, and no character below them. Add some.")
    # Guess the columns again from the characters' rows alone, so that a row of averages can't sway a guess.
    columns = columns_under(headings, _by_column(kept).__getitem__, rules)
    # A blank cell in one of these may still say something, such as "not in the party".
    always = {index for index, meaning in columns.items() if not meaning.column.family}
    faults: list[Problem] = []
    characters = [_character(row, headings, columns, always, faults, of_creatures) for row in kept]
    with_text = {index for row in kept for index, text in enumerate(row.texts) if text}
    used = [index for index, heading in enumerate(headings) if heading or index in with_text]
    unused = [headings[index] or f"column {_letters(index)}" for index in used if index not in columns]
    skipped = sorted({row.number for row in rows} - {row.number for row in kept})
    return Roster(characters, unused, skipped, encoding, faults)


def _words(texts: list[str]) -> list[str]:
    return [text.casefold() for text in texts if text]


def _by_column(rows: list[Row]) -> defaultdict[int, list[str]]:
    """Group the cells that aren't blank by column. It goes by rows, so short rows under many headings stay cheap."""
    found = defaultdict[int, list[str]](list)
    for row in rows:
        for index, text in enumerate(row.texts):
            if text and not cells.is_blank(text):
                found[index].append(text)
    return found


def _texts_in(row: Row, columns: Container[int]) -> Iterator[str]:
    return (text for index, text in enumerate(row.texts) if index in columns)


def _is_aside(row: Row, name_at: int, *, is_last: bool) -> bool:
    """Whether a row is no character: a remark after a #, a code fence copied from a chat, or a last row of totals."""
    first = next(filter(None, row.texts))
    is_remark = first.startswith("#") and (first[1:2] in " #" or sum(map(bool, row.texts)) == 1)
    is_fence = first.startswith("```") and sum(map(bool, row.texts)) == 1
    return (
        is_remark
        or is_fence
        or (is_last and first.casefold().rstrip(":") in _FOOTERS and first in row.texts[: name_at + 1])
    )


def _character(
    row: Row,
    headings: list[str],
    columns: dict[int, Meaning],
    always: set[int],
    faults: list[Problem],
    is_creature: bool,
) -> Json:
    character: Json = {"row": row.number}
    if any(row.texts[len(headings) :]):
        fix = "Put quotes around a cell that holds the separator."
        faults.append(Invalid(f"Row {row.number} has more cells than there are headings. {fix}", row=row.number))
        return character
    for index in sorted(always.union(index for index, text in enumerate(row.texts) if text and index in columns)):
        meaning = columns[index]
        text = row.lines(index) if meaning.column.keeps_lines else row.text(index)
        try:
            values = (is_creature and meaning.column.field == "hp" and cells.hit_dice(text)) or meaning.read(text)
        except ValueError as wanted:
            held = f"“{row.text(index)[:60]}”" if text else "nothing"
            where = f"Row {row.number}, column {_letters(index)} ({headings[index]})"
            detail = f"{where} holds {held}. It should hold {wanted}."
            faults.append(Invalid(detail, row=row.number, column=headings[index]))
            continue
        for field, value in values.items():
            if value is not None:
                character[field] = character.get(field, {}) | value if isinstance(value, dict) else value
    return character


def _letters(index: int) -> str:
    return (_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)
