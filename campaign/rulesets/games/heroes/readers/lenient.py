"""Lenient readers for values that each version of a tool, and each person, writes in their own way."""

import html
import re
from collections.abc import Iterable, Mapping
from typing import Any

from campaign.rulesets.kit import limits

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_BRIEF = 1500


def at(data: Any, path: str) -> Any:
    """Return the value at a dotted path, or None if any step is missing."""
    for key in path.split("."):
        data = data.get(key) if isinstance(data, dict) else None
    return data


def each(data: Any) -> list[Any]:
    """The members of a list, or of a table by ids."""
    members = data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()
    return [member for member in members if member is not None]


def whole(value: Any) -> int | None:
    """The first whole number, as in "+3" or "30 ft."."""
    found = re.search(r"([-−–]\s?)?(\d{1,3}(?:,\d{3}){1,2}|\d{1,9})", "" if value is None else str(value))
    return int(found[2].replace(",", "")) * (-1 if found[1] else 1) if found else None


def number(value: Any) -> int:
    return whole(value) or 0


def amount(value: Any, times: float = 1) -> float | None:
    return round(value * times, 3) if isinstance(value, int | float) and 0 < value < 10**6 else None


def line(value: Any) -> str:
    """Return a string as one printable line that is short enough for a name. Any other value gives an empty one."""
    text = _UNPRINTABLE.sub(" ", value) if isinstance(value, str) else ""
    return " ".join(text.split())[: limits.NAME_CHARACTERS - 50].strip()


def prose(value: Any, most: int = limits.TEXT_CHARACTERS) -> str | None:
    text = _UNPRINTABLE.sub("", re.sub("\r\n?", "\n", value)).strip() if isinstance(value, str) else ""
    return (text if len(text) <= most else text[: most - 1] + "…") or None


def from_html(value: Any, most: int = _BRIEF) -> str | None:
    """Convert HTML to plain text, dropping the links and placeholders that only the tool can follow."""
    text = value[: 10 * most] if isinstance(value, str) else ""
    text = re.sub(r"</(p|li|tr|h\d|div)>|<br ?/?>", "\n", text)
    text = re.sub(r"[@&](?:amp;)?\w{1,20}\[[^\[\]]*\](?:\{([^{}]*)\})?", r"\1", text)
    text = html.unescape(re.sub(r"<[^<>]*>|\[/?[a-z-]+\]|\[\[/\w+ |\]\]", "", text))
    return prose("\n".join(filter(None, (" ".join(part.split()) for part in text.splitlines()))), most)


def written(texts: Mapping[str, str | None]) -> dict[str, str]:
    """Return the texts that aren't empty."""
    return {name: text for name, text in texts.items() if text}


def caster_level(shares: Iterable[tuple[int, int, bool]]) -> int:
    """Return the caster level that spell slots go by.

    Each share is a casting class's level, what it is divided by, and whether that rounds up beside other classes.
    """
    casters = list(shares)
    is_alone = len(casters) == 1
    return sum(-(-level // by) if up or (is_alone and level >= by) else level // by for level, by, up in casters)


def pact_slots(level: int) -> int:
    return sum(level >= step for step in (1, 2, 11, 17))
