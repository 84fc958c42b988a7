"""Reading the fields that the databases' records have in common, though each spells them in its own way."""

import re
from typing import Any, NamedTuple

from events.games.compendium import Entry

Json = dict[str, Any]

_WORDING_CHARACTERS = 20_000
_TEXT_CHARACTERS = 300


class Offered(NamedTuple):
    """One record of a file. A database's record adds only its wording to an entry that already exists."""

    entry: Entry
    is_from_a_database: bool = False
    other_name: str = ""


def named(value: object) -> str:
    """Return a field's text, whether it is given plainly or as a reference with a `name`."""
    value = value.get("name") if isinstance(value, dict) else value
    return " ".join(str(value or "").split())[:200]


def paragraphs(*parts: str | list[str] | None) -> str:
    """Join texts as paragraphs, keeping the rows of a table together."""
    text = "\n\n".join(each.strip() for part in parts if part for each in ([part] if isinstance(part, str) else part))
    return re.sub(r"\|\n\n\|", "|\n|", text.replace("\r\n", "\n")).strip()


def texts(wording: str, start: int = 0) -> Json:
    """Return an entry's `wording`, and as its short `text` for the sheet the first words from `start` on."""
    text = " ".join(wording[start : start + 2 * _TEXT_CHARACTERS].replace("*", "").split())
    return {"text": _cut(text, _TEXT_CHARACTERS), "wording": _cut(wording, _WORDING_CHARACTERS)}


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1].rsplit(" ", 1)[0] + "…"


def is_yes(value: object) -> bool:
    return value is True or value == "yes"


def given(body: Json) -> Json:
    """Drop the keys whose values are empty."""
    return {key: value for key, value in body.items() if value}
