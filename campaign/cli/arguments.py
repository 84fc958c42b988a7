"""A command from the words of a command line, read with the help of its schema."""

import re
from collections.abc import Sequence
from typing import Any

import msgspec

from campaign.cli.names import Schema, options_of
from campaign.problems import Invalid

_NAMED = re.compile(r"(?:--)?([a-z][\w.-]*)=(.*)|--([a-z][\w.-]*)", re.DOTALL)
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


def read_command(type: str, words: Sequence[str], schema: Schema) -> dict[str, Any]:
    """Words are `field=value` or `--field value`. Bare words fill the required fields in order."""
    command: dict[str, Any] = {"type": type}
    bare: list[str] = []
    remaining = iter(words)
    for word in remaining:
        if not (named := _NAMED.fullmatch(word)):
            bare.append(word)
            continue
        first, *rest = (named[1] or named[3]).split(".")
        path = [first.replace("-", "_"), *rest]
        field = _field(schema, path)
        text = named[2] if named[1] else "true" if _types(field) <= {"boolean"} else next(remaining, "")
        _put(command, path, _value(text, field))
    unfilled = [name for name in schema.get("required", ()) if name not in command]
    if len(bare) > len(unfilled):
        raise Invalid(f"{bare[len(unfilled)]!r} belongs to no field. Write field=value, with quotes around spaces.")
    return command | {name: _value(text, _field(schema, [name])) for name, text in zip(unfilled, bare, strict=False)}


def _field(schema: Schema, path: Sequence[str]) -> Schema:
    for name in path:
        shape = next((option for option in options_of(schema) if option.get("type") == "object"), {})
        schema = shape.get("properties", {}).get(name) or shape.get("additionalProperties") or {}
    return schema


def _put(command: dict[str, Any], path: Sequence[str], value: Any) -> None:
    for name in path[:-1]:
        command = command.setdefault(name, {})
    if not isinstance(command, dict) or path[-1] in command:
        raise Invalid(f"`{'.'.join(path)}` is given twice. Give it once, with commas between the items of a list.")
    command[path[-1]] = value


def _types(schema: Schema) -> set[str]:
    return {option["type"] for option in options_of(schema) if "type" in option}


def _value(text: str, schema: Schema) -> Any:
    """What can't be read as the field's type is sent as text, and the server says what is wrong with it."""
    types = _types(schema)
    if types == {"string"}:
        return text
    if "array" in types and not text.startswith(("[", "{")):
        items = next(option.get("items", {}) for option in options_of(schema) if option.get("type") == "array")
        return [_value(part.strip(), items) for part in text.split(",") if part.strip()]
    if "boolean" in types and text.lower() in _TRUTHS:
        return _TRUTHS[text.lower()]
    try:
        return msgspec.json.decode(text.removeprefix("+"))
    except ValueError:
        return text
