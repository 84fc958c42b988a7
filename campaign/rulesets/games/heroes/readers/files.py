"""Detecting which tool a character's file is from, and reading it."""

from typing import Any

import msgspec

from campaign.rulesets.games.heroes.hero import Hero
from campaign.rulesets.games.heroes.readers.beyond.reader import is_beyond, read_beyond
from campaign.rulesets.games.heroes.readers.foundry.reader import is_foundry, read_foundry
from campaign.rulesets.games.heroes.readers.lenient import at
from campaign.rulesets.games.heroes.readers.pdf_sheet import read_paper
from campaign.rulesets.games.heroes.sheet_file import FORMAT
from campaign.rulesets.kit import Invalid
from campaign.rulesets.kit.files import decode_text, fields_of, is_pdf, read_json_file, without_remarks

_DEEPEST_WRAPPING = 3


def read_character(content: bytes, encoding: str | None = None) -> str:
    """Convert any supported character file to the JSON that `import_character` takes as its `file`."""
    return read_with_portrait(content, encoding)[0]


def read_with_portrait(
    content: bytes, encoding: str | None = None, rules: str | None = None
) -> tuple[str, bytes | None]:
    if is_pdf(content):
        return msgspec.json.encode(read_paper(fields_of(content))).decode(), None
    found = _characters_in(_parsed(content, encoding), _DEEPEST_WRAPPING)
    if len(found) > 1:
        raise Invalid(f"This file holds {len(found):,} characters. Export each to a file of their own.")
    if not found:
        raise Invalid(
            "This JSON is no character from D&D Beyond, from Foundry's dnd5e or from a campaign here. "
            "Export the character again. On D&D Beyond, they must be public."
        )
    if at(found[0], "format") != FORMAT:
        return msgspec.json.encode(_hero(found[0])).decode(), None
    try:
        portrait = msgspec.convert(found[0].pop("portrait", None), bytes | None)
    except msgspec.ValidationError:
        raise Invalid("This file's `portrait` is damaged. Export the character again, or take that line out.") from None
    return msgspec.json.encode(found[0]).decode(), portrait


def _parsed(content: bytes, encoding: str | None) -> Any:
    if encoding is None:
        # Nearly every file is plain UTF-8, and detecting that takes longer than all the rest.
        try:
            return msgspec.json.decode(content)
        except (ValueError, RecursionError):
            pass
    return read_json_file(without_remarks(decode_text(content, encoding)))


def _characters_in(data: Any, depth: int) -> list[Any]:
    if at(data, "format") == FORMAT or is_beyond(data) or is_foundry(data):
        return [data]
    inside = data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()
    return [each for part in inside for each in _characters_in(part, depth - 1)] if depth else []


def _hero(data: Any) -> Hero:
    if is_foundry(data) and data.get("type", "character") != "character":
        raise Invalid("This Foundry actor is not a player's character. Import it into the bestiary.")
    try:
        return read_beyond(data) if is_beyond(data) else read_foundry(data)
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise Invalid(
            "Parts of this character are missing, or not as the tool writes them. Export it again."
        ) from error
