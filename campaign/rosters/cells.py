"""Parsers from one cell's text to a value. Each raises ValueError with what the cell should hold."""

import re
import unicodedata
from collections.abc import Callable
from fractions import Fraction
from typing import TypeVar

from campaign import limits
from campaign.csv_files import unguarded
from campaign.rosters.spreadsheets import visible

T = TypeVar("T")

_NOTHING = {"", "-", "--", "–", "—", "n/a", "na", "none", "null"}
# Three digits after a point or a comma may be thousands or may be decimals, so they are never guessed at.
_NUMBER = re.compile(
    r"([+-]?\d{1,12}(?:[.,](?!\d{3}(?![\de]))\d{1,20})?(?:e[+-]?\d{1,2})?)"
    r" ?(?:hp|hit points?|pts?|points?|ft|feet|m|met(?:er|re)s|squares|['’]|st|nd|rd|th|(?:[a-z]+ )*armou?r)?[.*]?"
)
_GROUPED = re.compile(r"(?<=\d)[ '’](?=\d{3}\b)")
_REMARK = re.compile(r" ?(?:\([^()]*\)|\[[^\[\]]*\])")
_MODIFIER = re.compile(r"(?<=\d) ?/ ?[+−-]\d+$")
_AFTER_DICE = re.compile(r"\d*d\d[\dd+\- ]*\(([^()]*)\)")
_FIRST_OF_SEVERAL = re.compile(r"(?:[a-z]+:? ?)??(?<![a-z])(-?\d+)(?:$|[,;/]\D|['’]| ?[a-z]{2}| w/)")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DICE = re.compile(r"\b\d{0,4}d\d(?:[\dd+\- ]{0,60}\d)?", re.IGNORECASE)
_DATE = re.compile(rf"\d+([-/.])\d+\1\d+(?: .*)?|\d+[-. ]+{_MONTH}.*|{_MONTH}[-. ]+\d+|\d+月\d+日", re.IGNORECASE)
_PAIR = re.compile(r"(.+?)(?:[ :=]+|(?=[+−]))([+−-]? ?\w+(?:\.0)?)")
_YES = {
    "yes",
    "y",
    "true",
    "t",
    "1",
    "1.0",
    "x",
    "✓",
    "✔",
    "pc",
    "party",
    "ja",
    "oui",
    "si",
    "sí",
    "wahr",
    "vrai",
    "да",
}
_NO = {"no", "n", "false", "f", "0", "0.0", "npc", "foe", "enemy", "monster", "nein", "non", "falsch", "faux", "нет"}
_LONGEST_LIST = 10_000


def as_read(value: T) -> T | str:
    """Return a value as it would come back after being written to a cell and read again."""
    return re.sub("\r\n?", "\n", visible(value)).strip() if isinstance(value, str) else value


def is_blank(text: str) -> bool:
    return text.casefold() in _NOTHING


def is_unset(text: str) -> bool:
    """Whether a cell is like those of a sheet's spare rows: blank, an unticked box, or a formula that comes to 0."""
    return is_blank(text) or text.casefold() in _NO


def optional(read: Callable[[str], T]) -> Callable[[str], T | None]:
    return lambda text: None if is_blank(text) else read(text)


def name(text: str) -> str:
    return label(unguarded(text))


def label(text: str) -> str:
    """Parse a name that is part of a cell or a heading, and so has no guarding apostrophe to remove."""
    text = unicodedata.normalize("NFC", text)
    if not 0 < len(text) <= limits.NAME_CHARACTERS or any(unicodedata.category(each) == "Cc" for each in text):
        raise ValueError(f"a name of 1 to {limits.NAME_CHARACTERS} printable characters")
    return text


def names(text: str) -> list[str]:
    return list(dict.fromkeys(map(label, _parts(unguarded(text)))))


def prose(text: str) -> str | None:
    if len(text := unguarded(text)) > limits.TEXT_CHARACTERS:
        raise ValueError(f"{limits.TEXT_CHARACTERS:,} characters at most")
    return text or None


def number(text: str, least: int = -limits.NUMBER) -> int:
    """Parse a whole number, ignoring a unit or a remark: "30 ft.", "15 (leather armor)", "7 (2d6)" or "2d6 (7)"."""
    plain = _bare(text)
    written = _NUMBER.fullmatch(_GROUPED.sub("", plain))
    if not written or (value := Fraction(written[1].replace(",", "."))).denominator != 1:
        raise ValueError("a whole number in plain digits, such as 12 or 1200")
    if not least <= value <= limits.NUMBER:
        raise ValueError(f"a number from {least:,} to {limits.NUMBER:,}")
    return int(value)


def _bare(text: str) -> str:
    if len(text) > limits.NAME_CHARACTERS:
        raise ValueError("a number, and a short remark at most")
    plain = unicodedata.normalize("NFKC", text).lower().lstrip("'").replace("−", "-").replace("–", "-")
    average = _AFTER_DICE.fullmatch(plain)
    return re.sub(r"^([+-]) ", r"\1", (average[1] if average else _REMARK.sub("", plain)).strip())


def amount(text: str) -> int:
    return number(text, 0)


def score(text: str) -> int:
    """Parse a number that may have its modifier beside it, as in "14/+2"."""
    return number(_MODIFIER.sub("", text))


def first_number(text: str) -> int:
    """Parse the first of a cell's numbers, as in "40 ft., swim 20 ft." or "11, or 16 with barkskin"."""
    first = _FIRST_OF_SEVERAL.match(_bare(text))
    return number(first[1] if first else text)


def meter(text: str, least: int = 0) -> tuple[int | None, int]:
    """Parse "9/12" or "9 of 12" as what is left and the maximum. A plain "12" gives None for what is left."""
    if _DATE.fullmatch(plain := _bare(text)):
        raise ValueError("a number. A spreadsheet turns 9/12 into a date, so write 9 of 12")
    left, slash, most = plain.replace(" of ", "/").rpartition("/")
    return amount(left) if slash else None, number(most, least)


def hit_dice(text: str) -> dict[str, int | str] | None:
    """Parse "5d8" or "22 (5d8)" as a creature's hit point fields. Return None if the cell has no dice."""
    if not (dice := _DICE.search(text.replace("−", "-"))):
        return None
    return {"hp": dice[0]} if len(dice[0]) == len(text) else {"hp": meter(text, least=1)[1], "hp_roll": dice[0]}


def truth(text: str) -> bool:
    if not (is_blank(text) or text.casefold() in _YES | _NO):
        raise ValueError("yes or no")
    return text.casefold() in _YES


def pairs(text: str) -> dict[str, str]:
    """Parse "STR 14, DEX: 12" or "Stealth +6 (+10 in fog); Sleight of Hand +4" as values by name."""
    found = [_PAIR.fullmatch(label(part)) for part in _parts(_REMARK.sub("", unguarded(text)))]
    if not all(found):
        raise ValueError("names with their values, such as STR 14, DEX 12")
    return {pair[1]: pair[2] for pair in found if pair}


def _parts(text: str) -> list[str]:
    if len(text) > _LONGEST_LIST:
        raise ValueError(f"a list of {_LONGEST_LIST:,} characters at most")
    return [part.strip() for part in re.split("[,;]", text) if part.strip()]
