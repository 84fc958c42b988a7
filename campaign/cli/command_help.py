"""Help for `campaign do`, from the commands' schemas."""

import click

from campaign.cli.names import Schema, options_of
from campaign.cli.output import print_table, say
from campaign.problems import Invalid
from campaign.validation import suggestion

_IN_WORDS = {"string": "text", "integer": "whole number", "boolean": "yes or no"}


def schema_of(schemas: dict[str, Schema], type: str) -> Schema:
    if type not in schemas:
        raise Invalid(f"There is no command {type!r}. {suggestion(type, schemas)}")
    return schemas[type]


def print_help(type: str | None) -> None:
    from campaign.schemas import command_schemas

    schemas = command_schemas()
    if type is None:
        say(click.get_current_context().get_help() + "\n")
        summaries = ((name, schemas[name]["description"].partition("\n")[0]) for name in sorted(schemas))
        print_table(("Command", "What it does"), summaries)
        return
    schema = schema_of(schemas, type.replace("-", "_"))
    required = schema["required"][1:]
    say(f"Usage: campaign do {type} {' '.join([*map(str.upper, required), '[field=value]...'])}\n")
    say(f"{schema['description']}\n")
    fields = [(name, field) for name, field in schema["properties"].items() if name != "type"]
    print_table(
        ("Field", "Takes", ""), ((name, takes(field), _need(field, name in required)) for name, field in fields)
    )


def takes(field: Schema) -> str:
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
        return str(
            shape.get("x-ref") or ("dice" if "examples" in shape else _IN_WORDS.get(shape["type"], shape["type"]))
        )

    return " or ".join(map(one, options_of(field)))


def _need(field: Schema, is_required: bool) -> str:
    if is_required:
        return "required"
    return f"default: {field['default']}" if field.get("default") else ""
