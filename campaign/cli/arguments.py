"""Parsing the arguments of `campaign do` and printing its help, both from the commands' JSON Schemas."""

import re
from collections.abc import Sequence
from typing import Any

import click
import msgspec

from campaign.cli.names import Schema, options_of
from campaign.cli.output import print_table, say
from campaign.problems import Invalid
from campaign.wire.names import suggestion

_NAMED = re.compile(r"(?:--)?([a-z][\w.-]*)=(.*)|--([a-z][\w.-]*)", re.DOTALL)
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}

_IN_WORDS = {"string": "text", "integer": "whole number", "boolean": "yes or no"}


def read_command(type: str, words: Sequence[str], schema: Schema) -> dict[str, Any]:
    """Build a command from `field=value` or `--field value` arguments. Bare words fill the leading fields in order."""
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
    unfilled = [name for name in _leading(schema) if name not in command]
    if len(bare) > len(unfilled):
        raise Invalid(f"{bare[len(unfilled)]!r} belongs to no field. Write field=value, with quotes around spaces.")
    return command | {name: _value(text, _field(schema, [name])) for name, text in zip(unfilled, bare, strict=False)}


def _leading(schema: Schema) -> list[str]:
    """The fields that bare words fill: the required ones, and then those that are nearly always given."""
    usual = (name for name, field in schema.get("properties", {}).items() if field.get("x-leading"))
    return [*schema.get("required", ()), *usual]


def _field(schema: Schema, path: Sequence[str]) -> Schema:
    for name in path:
        shape = next((option for option in options_of(schema) if option.get("type") == "object"), {})
        schema = shape.get("properties", {}).get(name) or shape.get("additionalProperties") or {}
    return schema


def _put(command: dict[str, Any], path: Sequence[str], value: Any) -> None:
    for name in path[:-1]:
        command = command.setdefault(name, {}) if isinstance(command, dict) else command
    if not isinstance(command, dict) or path[-1] in command:
        raise Invalid(f"`{'.'.join(path)}` is given twice. Give it once, with commas between the items of a list.")
    command[path[-1]] = value


def _types(schema: Schema) -> set[str]:
    return {option["type"] for option in options_of(schema) if "type" in option}


def _value(text: str, schema: Schema) -> Any:
    """Convert text to its field's type. Text that won't convert is sent as it is, and the server says what is wrong."""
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


def schema_of(schemas: dict[str, Schema], type: str) -> Schema:
    if type not in schemas:
        raise Invalid(f"There is no command {type!r}. {suggestion(type, schemas)}")
    return schemas[type]


def print_help(type: str | None) -> None:
    """Print the usage and fields of one command, or without a `type`, list all commands."""
    from campaign.engine.schemas import command_schemas

    schemas = command_schemas()
    if type is None:
        say(click.get_current_context().get_help() + "\n")
        summaries = ((name, schemas[name]["description"].partition("\n")[0]) for name in sorted(schemas))
        print_table(("Command", "What it does"), summaries)
        return
    schema = schema_of(schemas, type.replace("-", "_"))
    required = schema["required"][1:]
    bare = (name.upper() if name in required else f"[{name.upper()}]" for name in _leading(schema)[1:])
    say(f"Usage: campaign do {type} {' '.join([*bare, '[field=value]...'])}\n")
    say(f"{schema['description']}\n")
    fields = [(name, field) for name, field in schema["properties"].items() if name != "type"]
    print_table(
        ("Field", "Takes", ""), ((name, takes(field), _need(field, name in required)) for name, field in fields)
    )


def takes(field: Schema) -> str:
    """Describe the values that a field accepts, for the help."""

    def one(shape: Schema) -> str:
        if "enum" in shape:
            return " | ".join(map(str, shape["enum"]))
        if "items" in shape:
            return f"list of {takes(shape['items'])}"
        if "properties" in shape:
            return f"{{{', '.join(shape['properties'])}}}"
        if "additionalProperties" in shape:
            return f"{{NAME: {takes(shape['additionalProperties'])}}}"
        if "anyOf" in shape:
            return takes(shape)
        return str(shape.get("x-ref") or shape.get("x-notation") or _IN_WORDS.get(shape["type"], shape["type"]))

    return " or ".join(map(one, options_of(field)))


def _need(field: Schema, is_required: bool) -> str:
    if is_required:
        return "required"
    return f"default: {field['default']}" if field.get("default") else ""
