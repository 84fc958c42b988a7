"""Reading a file of entries. Each record is told apart by its keys, so that files can be joined."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from campaign.rulesets.games.compendium.importing.items import is_an_item, is_no_gear, item_from
from campaign.rulesets.games.compendium.importing.records import Json, Offered, named
from campaign.rulesets.games.compendium.importing.spells import is_a_spell, spell_from
from campaign.rulesets.kit import Invalid, limits
from campaign.rulesets.kit.files import (
    decode_text,
    encoding_named,
    is_workbook,
    read_json_file,
    validate,
    without_remarks,
)
from events.games.compendium import Entry

_WANTED = "Send a compendium's own JSON, or a file of spells, equipment or magic items from 5e-database or Open5e."


class Offer(NamedTuple):
    """The contents of a file: its `records` by their number in it, and the names of those that were left out."""

    records: dict[int, Offered]
    left_out: list[str]


def read_entries(content: bytes, encoding: str | None, rules: str) -> Offer:
    text = "" if is_workbook(content) else decode_text(content, encoding and encoding_named(encoding))
    lines = without_remarks(text)
    if not next(filter(None, lines), "").startswith(("[", "{")):
        raise Invalid(f"This is not a file of JSON. {_WANTED}")
    offer = Offer({}, [])
    for number, listed in enumerate(_records(read_json_file(lines)), 1):
        record = listed.get("fields", listed) if isinstance(listed, dict) else None
        if not isinstance(record, dict):
            raise Invalid(f"Entry {number} is not an object with a `name`. {_WANTED}")
        with about_entry(number, named(record.get("name"))):
            if is_no_gear(record):
                offer.left_out.append(named(record.get("name")))
            else:
                offer.records[number] = _offered(record)
    return offer


def _records(value: Any) -> list[Any]:
    """Return the list of records in a file. A response of the databases' own servers has it under `results`."""
    listed = value.get("results", value.get("entries", [value])) if isinstance(value, dict) else value
    if not (listed and isinstance(listed, list)):
        raise Invalid(f"This file lists nothing. {_WANTED}")
    if len(listed) > limits.COMPENDIUM_ENTRIES:
        raise Invalid(f"A compendium may hold {limits.COMPENDIUM_ENTRIES:,} entries at most. Take some out.")
    return listed


def _offered(record: Json) -> Offered:
    if "kind" in record:
        return Offered(validate(record, Entry))
    if not (is_a_spell(record) or is_an_item(record)):
        raise Invalid(f"It is neither a spell nor an item, and has no `kind`. {_WANTED}")
    try:
        name = named(record["name"])
        body = spell_from(record) if is_a_spell(record) else item_from(record, name)
    except KeyError as missing:
        raise Invalid(f"`{missing.args[0]}` is missing. Add it, or take the entry out.") from None
    except (TypeError, ValueError, AttributeError, OverflowError):
        what = "`level`, `desc` or `classes`" if is_a_spell(record) else "`desc`, `cost` or figures"
        raise Invalid(f"Its {what} can't be read. Mend it, or take the entry out.") from None
    # A translation keeps the English name as its index.
    other_name = named(record.get("index")) if is_a_spell(record) else ""
    return Offered(validate(body | {"name": name}, Entry), True, other_name)


@contextmanager
def about_entry(number: int, name: str) -> Iterator[None]:
    """Prefix a refusal with the number and the name of the entry that caused it."""
    try:
        yield
    except Invalid as problem:
        which = f"Entry {number}, {name:.60}" if name and name.isprintable() else f"Entry {number}"
        raise Invalid(f"{which}: {problem.detail}", **problem.extra) from None
