"""Reading aliases, tags and kind from a note's front matter. A field that isn't YAML is ignored, but is kept."""

import re
from collections.abc import Iterable
from typing import Any

from campaign import limits

_READ = ("aliases", "alias", "tags", "tag", "kind", "type")
_LONGEST = 20_000
_DEEPEST = 50
_LEFTOVER = re.compile(r"\{\{[^{}\n]*+\}\}|<%(?:[^<%]|<(?!%)|%(?!>))*+%>")
"""A placeholder that a template left unfilled."""
_UNFILLED = "\ufffd"
_FIELD = re.compile(
    rf"""^["']?({"|".join(_READ)})["']?[ \t]*+:.*+(?:\n(?=[\s\]#]|-\s).*+)*+""", re.MULTILINE | re.IGNORECASE
)


def properties_of(front_matter: str) -> dict[str, list[str]]:
    if len(inside := front_matter.strip()[3:-3]) > _LONGEST:
        return {}
    inside = _LEFTOVER.sub(_UNFILLED, inside)
    if (whole := read_yaml(inside, _LONGEST)) is not None:
        readings = [whole]
    else:
        last = {found[1].lower(): found[0] for found in _FIELD.finditer(inside)}
        readings = [read_yaml(field, _LONGEST) for field in last.values()]
    by_name = {name.lower(): value for each in readings if isinstance(each, dict) for name, value in each.items()}
    return {name: _values(by_name[name]) for name in _READ if name in by_name}


def read_yaml(inside: str, longest: int) -> object:
    """Parse YAML, or return None if it is too long, too deep, or not valid."""
    if not inside or len(inside) > longest:
        return None
    import yaml

    # This loader makes nothing but text, lists and mappings.
    loader: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        may_be_deep = sum(map(inside.count, "[{-?:")) > _DEEPEST
        return None if may_be_deep and _is_too_deep(yaml.parse(inside, loader)) else yaml.load(inside, loader)
    except yaml.YAMLError:
        return None


def _is_too_deep(events: Iterable[object]) -> bool:
    """Whether YAML nests too deeply, which overflows the loader's stack and slows its scanner. This stops early."""
    import yaml

    depth = 0
    for event in events:
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > _DEEPEST:
            return True
    return False


def _values(value: object) -> list[str]:
    """List a field's distinct values, cut to a name's length, since YAML can repeat a long value very cheaply."""
    values = value.split(",") if isinstance(value, str) else value if isinstance(value, list) else []
    texts = dict.fromkeys(each for each in values if isinstance(each, str))
    return [name for text in texts if (name := text.strip()[: limits.NAME_CHARACTERS]) and _UNFILLED not in name]
