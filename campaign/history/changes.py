"""The differences between two views of the state, as people would name them."""

from collections.abc import Iterator
from typing import Any

from campaign.wire.history import Change

Json = dict[str, Any]

_WORDS = {
    "hp.current": "hit points",
    "temp_hp": "temporary hit points",
    "hp.max": "maximum hit points",
    "stamina.current": "stamina",
    "stamina.max": "maximum stamina",
    "qort.total": "total Q'ort",
    "qort.bound": "bound Q'ort",
    "qort.spent": "spent Q'ort",
    "qort.available": "available Q'ort",
}
# These follow from values that are listed anyway.
_DERIVED = {"health", "bound_in", "members", "fallen"}
_NAMING_A_CHARACTER = {"owner", "source", "turn", "order"}


def changes_between(before: Json, after: Json) -> list[Change]:
    characters = before["characters"] | after["characters"]
    changes = []
    for path, old, new in _differences((), before, after):
        if path[:2] != ("party", "qort") and not _DERIVED.intersection(path[1:][-1:]):
            label = _label(path, after if new is not None else before)
            sentence = f"{label}: {_in_words(path, old, characters)} → {_in_words(path, new, characters)}"
            changes.append(Change(".".join(path), label, sentence, old, new))
    return changes


def _differences(path: tuple[str, ...], old: Any, new: Any) -> Iterator[tuple[tuple[str, ...], Any, Any]]:
    if isinstance(old, dict) and isinstance(new, dict) and "bound_in" not in path[2:]:
        for name in old | new:
            if old.get(name) != new.get(name):
                yield from _differences((*path, name), old.get(name), new.get(name))
    else:
        yield path, old, new


def _label(path: tuple[str, ...], state: Json) -> str:
    record = state[path[0]].get(path[1]) if len(path) > 1 else None
    if isinstance(record, dict) and "name" in record:
        subject, rest = record["name"], path[2:]
    else:
        subject, rest = path[0].replace("_", " ").capitalize(), path[1:]
    words = _WORDS.get(".".join(rest), " ".join(rest).replace("_", " "))
    return f"{subject}, {words}" if words else subject


def _in_words(path: tuple[str, ...], value: Any, characters: Json) -> str:
    if value is None:
        return "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        return str(value.get("spell", "present"))
    if isinstance(value, list):
        return ", ".join(_in_words(path, part, characters) for part in value) or "none"
    if path[-1] in _NAMING_A_CHARACTER and value in characters:
        return str(characters[value]["name"])
    return str(value)
