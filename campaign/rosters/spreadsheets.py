"""Reading a CSV or xlsx file as numbered rows of text."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from campaign import limits
from campaign.problems import Invalid, TooLarge


class Row(NamedTuple):
    number: int
    texts: list[str]
    """Each cell's text on one line, with plain spaces."""
    as_typed: list[str]

    def text(self, index: int) -> str:
        return self.texts[index] if index < len(self.texts) else ""

    def lines(self, index: int) -> str:
        return self.as_typed[index].strip() if index < len(self.texts) else ""


Sheet = Iterator[Row]

MOST_COLUMNS = 1_000
_MOST_UNPACKED = 10 * limits.ROSTER_BYTES
_ROW_BYTES = 20
_SEPARATORS = ",;\t|"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
# A space of no width, and the carriage return of a line break as Excel writes it in a workbook.
_INVISIBLE = re.compile("\u200b|_x000D_")
_SAVE_AS = "Save it as .xlsx or CSV, without a password."


def is_workbook(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", _OLD_EXCEL))


def visible(text: str) -> str:
    return _INVISIBLE.sub("", text)


def csv_sheets(text: str) -> Iterator[Sheet]:
    """Return one sheet for each separator in the text. The caller picks the one in which it finds headings."""
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise Invalid(f"Line {line} holds a NUL character, so this is not a whole text file. {_SAVE_AS}")
    lines = io.StringIO(text, newline=None).readlines()
    return (_csv(lines, separator) for separator in _SEPARATORS if separator in text)


def _csv(lines: list[str], separator: str) -> Sheet:
    # The added line is read as an empty row, unless a quote that is still open swallows it with all the rows before.
    reader = csv.reader([*lines, "\n"], delimiter=separator, skipinitialspace=True)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if cells and reader.line_num > len(lines):
                raise Invalid(f"Row {number} has a quote that is never closed. Close it, or remove it.", row=number)
            # A spreadsheet may save a million empty rows.
            if any(cells):
                yield from _tidied(number, cells)
    except csv.Error as error:
        raise Invalid(f"Row {number + 1} can't be read ({error}). Look for a quote that is never closed.") from None


def workbook_sheets(content: bytes) -> Iterator[Sheet]:
    import openpyxl

    if content.startswith(_OLD_EXCEL):
        raise Invalid(f"This is an old .xls workbook, or a locked one. {_SAVE_AS}")
    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()) > _MOST_UNPACKED:
            raise _too_large()
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    except TooLarge:
        raise
    except Exception as error:
        raise _damaged() from error
    allowance = _Allowance()
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            # Some programs write a wrong size into the file, which would cut rows off.
            sheet.reset_dimensions()
            yield _rows(sheet.iter_rows(values_only=True), allowance)


class _Allowance:
    """A budget for how much of a workbook is read.

    A few bytes can stand for a million empty rows, a row of empty cells, or another copy of a long text.
    """

    def __init__(self) -> None:
        self._left = _MOST_UNPACKED

    def spend(self, cells: Sequence[object]) -> None:
        self._left -= _ROW_BYTES + len(cells) + sum(len(cell) for cell in filter(None, cells) if isinstance(cell, str))
        if self._left < 0:
            raise _too_large()


def _too_large() -> TooLarge:
    return TooLarge(f"A workbook may unpack to {_MOST_UNPACKED // 1024**2} MiB at most. Save the roster alone.")


def _rows(values: Iterable[Sequence[object]], allowance: _Allowance) -> Sheet:
    try:
        for number, cells in enumerate(values, 1):
            allowance.spend(cells)
            if cells.count(None) < len(cells):
                yield from _tidied(number, _trimmed(cells))
    except TooLarge:
        raise
    except Exception as error:
        raise _damaged() from error


def _trimmed(cells: Sequence[object]) -> Sequence[object]:
    """Drop the cells past the column limit, if they are all empty and only formatted."""
    rest = cells[MOST_COLUMNS:]
    return cells[:MOST_COLUMNS] if rest.count(None) == len(rest) else cells


def _damaged() -> Invalid:
    return Invalid(f"This file is not a whole .xlsx workbook. {_SAVE_AS}")


def _tidied(number: int, cells: Iterable[object]) -> Sheet:
    """Yield the cells as a `Row`, or nothing if they are all empty."""
    as_typed = ["" if cell is None else visible(str(cell)) for cell in cells]
    texts = [" ".join(text.split()) for text in as_typed]
    if any(texts[MOST_COLUMNS:]):
        raise TooLarge(f"A roster may have {MOST_COLUMNS:,} columns at most, and row {number} has more.")
    if any(texts):
        yield Row(number, texts[:MOST_COLUMNS], as_typed[:MOST_COLUMNS])
