"""Writing CSV that a spreadsheet reads as it was meant."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

BYTE_ORDER_MARK = "\ufeff".encode()
"""Excel needs it at the start of a file to read UTF-8."""

_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_TAKEN_FOR_A_DATE = re.compile(r"\d{1,4}(?:[/-]\d{1,4}){1,2}")


def as_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """Encode rows as CSV. All text is quoted, which keeps a cell whole where `;` is the separator."""
    file = io.StringIO()
    safe = ([guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(safe)
    return file.getvalue().encode()


@lru_cache(maxsize=512)
def guarded(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would otherwise read as a formula or a date."""
    bare = text.lstrip("' \t\r\n")
    is_misread = (
        bare.startswith(_FORMULA_STARTS) or text.lstrip("'")[:1] in ("\t", "\r") or _TAKEN_FOR_A_DATE.fullmatch(bare)
    )
    return f"'{text}" if is_misread else text


def unguarded(text: str) -> str:
    """Remove the apostrophe that `guarded` added, if any."""
    return text[1:] if text.startswith("'") and guarded(text[1:]) == text else text


def yes_or_no(truth: bool) -> str:
    return "yes" if truth else "no"
