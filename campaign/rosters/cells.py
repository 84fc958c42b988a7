"""One cell's text as a value. Each reader raises ValueError with what the cell should hold."""

import re
import unicodedata
from fractions import Fraction

from campaign import limits
from campaign.rosters.writing import unguarded

_NOTHING = {"", "-", "–", "—", "n/a", "na", "none", "null"}
# Three digits after a point or a comma may be thousands or may be decimals, so they are never guessed at.
_NUMBER = re.compile(r"([+-]?\d{1,12}(?:[.,](?!\d{3}(?![\de]))\d{1,20})?(?:e[+-]?\d{1,2})?) ?(?:hp|pts?|points?)?")
_GROUPED = re.compile(r"(?<=\d)[ '’](?=\d{3}\b)")
_PAIR = re.compile(r"(.+?)\s*[ :=]\s*(\S+)")
_YES = {"yes", "y", "true", "t", "1", "1.0", "x", "✓", "✔", "pc", "party", "ja", "oui", "si", "sí", "wahr", "vrai"}
_NO = {"no", "n", "false", "f", "0", "0.0", "npc", "foe", "enemy", "nein", "non", "falsch", "faux"}


def is_blank(text: str) -> bool:
    return text.casefold() in _NOTHING


def is_unset(text: str) -> bool:
    """What the spare rows of a sheet hold: nothing, an unticked box, or a formula that comes to 0."""
    return is_blank(text) or text.casefold() in _NO


def name(text: str) -> str:
    text = unicodedata.normalize("NFC", unguarded(text))
    if not 0 < len(text) <= limits.NAME_CHARACTERS or any(unicodedata.category(each) == "Cc" for each in text):
        raise ValueError(f"a name of 1 to {limits.NAME_CHARACTERS} printable characters")
    return text


def number(text: str, least: int = -limits.NUMBER) -> int:
    plain = _GROUPED.sub("", unicodedata.normalize("NFKC", text).lower().lstrip("'").replace("−", "-"))
    written = _NUMBER.fullmatch(plain)
    if not written or (value := Fraction(written[1].replace(",", "."))).denominator != 1:
        raise ValueError("a whole number in plain digits, such as 12 or 1200")
    if not least <= value <= limits.NUMBER:
        raise ValueError(f"a number from {least:,} to {limits.NUMBER:,}")
    return int(value)


def meter(text: str, least: int) -> tuple[int | None, int]:
    """ "12", or "9/12" for what is left and the maximum."""
    left, slash, most = text.rpartition("/")
    return number(left.strip(), 0) if slash else None, number(most.strip(), least)


def truth(text: str) -> bool:
    if not (is_blank(text) or text.casefold() in _YES | _NO):
        raise ValueError("yes or no")
    return text.casefold() in _YES


def pairs(text: str) -> dict[str, str]:
    """ "STR 14, DEX: 12"."""
    found = [_PAIR.fullmatch(part.strip()) for part in re.split("[,;]", text[:10_000]) if part.strip()]
    if not all(found) or len(text) > 10_000:
        raise ValueError("names with their values, such as STR 14, DEX 12")
    return {name(pair[1].rstrip(":= ")): pair[2] for pair in found if pair}
