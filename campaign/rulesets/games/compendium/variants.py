"""One table of a shipped file that stands for many entries, such as every +1 weapon.

`each` repeats it, with each `{key}` filled in. `made_from` lays it over every plain entry that has one of those names
or is on one of those lists, and fills in `{base}`. `each_action` is then laid over each action that the base has. With
a `name` of their own, the entries are on a list that has the table's title.
"""

from collections.abc import Iterator, Mapping
from typing import Any

Body = dict[str, Any]

_NOT_PASSED_ON = ("lists", "value", "text", "action", "actions")


def is_plain(body: Body) -> bool:
    """Whether a table is a single entry, and not a pattern for many."""
    return "each" not in body and "made_from" not in body


def variants(title: str, body: Body, plain: Mapping[str, Body]) -> Iterator[Body]:
    """Yield the entries that one table stands for. `plain` holds the single entries of its kind, by name."""
    table = {key: value for key, value in body.items() if key not in ("each", "made_from")}
    table |= {"lists": [*body.get("lists", ()), title]} if "name" in body else {"name": title}
    wanted = set(body.get("made_from", ()))
    bases = {name: each for name, each in plain.items() if not wanted.isdisjoint((name, *each.get("lists", ())))}
    for words in body.get("each", [{}]):
        own = _filled(table, words) if words else table
        if not wanted:
            yield own
        for name, base in bases.items():
            yield made_from(name, base, own | {"name": _filled(own["name"], {"base": name})})


def _filled(value: Any, words: Mapping[str, object]) -> Any:
    if isinstance(value, dict):
        return {_filled(key, words): _filled(part, words) for key, part in value.items()}
    if isinstance(value, list):
        return [_filled(part, words) for part in value]
    for key, word in words.items() if isinstance(value, str) else ():
        if value == f"{{{key}}}":
            return word
        value = value.replace(f"{{{key}}}", str(word))
    return value


def made_from(name: str, base: Body, own: Body) -> Body:
    """Lay a variant's `own` keys over a base entry. `name` is the base's."""
    more, own = own.get("each_action", {}), {key: value for key, value in own.items() if key != "each_action"}
    made = {key: value for key, value in base.items() if key not in _NOT_PASSED_ON}
    if "action" in base:
        made["action"] = _over(base["action"], more)
    made["actions"] = {it.replace(name, own["name"]): _over(each, more) for it, each in base.get("actions", {}).items()}
    return dict(_over(made, own), text=f"{own['text']} {base['text']}")


def _over(base: Any, own: Any) -> Any:
    """Merge `own` over `base`. Tables are merged and lists are joined, but an empty one clears what was there."""
    if own and isinstance(base, list):
        return base + own
    if isinstance(base, dict):
        return base | {key: part and _over(base.get(key), part) for key, part in own.items()}
    return own
