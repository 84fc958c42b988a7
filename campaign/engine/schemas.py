"""JSON Schemas for commands and events, generated from their classes."""

import inspect
import sys
from functools import cache
from typing import Any

import msgspec

from campaign.engine.command import Command, declared_commands, keywords_of
from campaign.engine.extensions import composed
from campaign.engine.rulesets import installed
from campaign.wire.fields import implies_own
from events.catalog import latest_events
from events.rulesets import rule_set_of
from events.wording import in_words
from projections.views.marked import marked_fields


def tagged_schema(kind: type, name: str) -> dict[str, Any]:
    """Return a class's self-contained schema, with its `type` added, as strict about unknown fields as the server."""
    (reference,), definitions = msgspec.json.schema_components([kind], ref_template="{name}")
    schema: dict[str, Any] = _inlined(reference, definitions)
    schema["description"] = inspect.cleandoc(vars(kind).get("__doc__") or "")
    schema["properties"] = {"type": {"const": name}, **schema["properties"]}
    schema["required"] = ["type", *schema.get("required", ())]
    return schema


def _inlined(part: Any, definitions: dict[str, Any]) -> Any:
    if isinstance(part, list):
        return [_inlined(item, definitions) for item in part]
    if not isinstance(part, dict):
        return part
    if "$ref" in part:
        beside = {name: value for name, value in part.items() if name != "$ref"}
        part = definitions[part["$ref"]] | {"additionalProperties": False} | beside
    return {name: _inlined(value, definitions) for name, value in part.items()}


def command_schemas(only: str | None = None) -> dict[str, dict[str, Any]]:
    """Return each command's schema by name, or `only` one. docs/protocol.md explains the keys that begin with `x-`."""
    return {name: _schema_named(name) for name in declared_commands() if only in (None, name)}


@cache
def _schema_named(name: str) -> dict[str, Any]:
    schema: dict[str, Any] = _with_borrowers(name, _command_schema(composed(declared_commands()[name])))
    return schema


def _command_schema(kind: Any) -> dict[str, Any]:
    owner = rule_set_of(kind)
    schema, words = tagged_schema(kind, kind.type), {field: word for word, field in keywords_of(kind).items()}
    schema["properties"] = {words.get(name, name): field for name, field in schema["properties"].items()}
    schema |= _labelled(_with_traits(schema, is_own_implied=bool(owner) and kind.sent_by == "player"))
    schema |= {"x-label": kind.menu_label, "x-sent-by": kind.sent_by, "x-offered": list(kind.offered)}
    schema |= {"x-feature": owner.name if owner else _topic_of(kind)}
    schema |= {"x-has-odds": kind.question is not Command.question}
    return schema | {"x-ruleset": owner.name} if owner else schema


def _with_traits(part: Any, *, is_own_implied: bool) -> Any:
    """Give each field that names characters all the traits that it is held to, with the `own` that may be implied."""
    if isinstance(part, list):
        return [_with_traits(each, is_own_implied=is_own_implied) for each in part]
    if not isinstance(part, dict):
        return part
    if "x-among" not in part and part.get("x-ref") != "character":
        return {key: _with_traits(each, is_own_implied=is_own_implied) for key, each in part.items()}
    rest = dict(part)
    declared = rest.pop("x-among", [])
    implied = ["own"] if is_own_implied and implies_own(declared) else []
    traits = [trait for trait in dict.fromkeys(implied + declared) if trait != "any"]
    return rest | {"x-among": traits} if traits else rest


def _labelled(part: Any) -> Any:
    """Give each field of a schema, at any depth, the label that it declares or else its name in words."""
    if isinstance(part, list):
        return [_labelled(each) for each in part]
    if not isinstance(part, dict):
        return part
    labelled = {key: _labelled(each) for key, each in part.items()}
    fields = {name: field for name, field in labelled.get("properties", {}).items() if "const" not in field}
    for name, field in fields.items():
        # An optional field may have declared its words on the kind that isn't null.
        for kind in field.get("anyOf", ()):
            field |= {key: kind.pop(key) for key in ("x-label", "x-phrases") if key in kind}
        field.setdefault("x-label", in_words(name))
    if "clear" in fields:
        # The choices of `clear` are the fields beside it.
        fields["clear"]["x-phrases"] = {name: fields[name]["x-label"] for name in fields["clear"]["items"]["enum"]}
    return labelled


def _with_borrowers(name: str, part: Any) -> Any:
    if isinstance(part, list):
        return [_with_borrowers(name, each) for each in part]
    if not isinstance(part, dict):
        return part
    borrowers = [each.name for each in installed().values() if "x-ruleset" in part and name in each.borrows]
    return {key: _with_borrowers(key, each) for key, each in part.items()} | (
        {"x-offered-in": borrowers} if borrowers else {}
    )


@cache
def event_schemas() -> dict[str, dict[str, Any]]:
    """Return the schemas of events as entries show them. Any field may be missing, because it is empty or secret."""
    schemas = {kind.type: _as_shown(kind) for kind in latest_events() if not kind.part_of}
    for part in (kind for kind in latest_events() if kind.part_of in schemas):
        whole = schemas[part.part_of or ""]["properties"]
        for name, field in _as_shown(part)["properties"].items():
            # An object field gets no properties here: each part has its own, and namesakes may differ.
            whole.setdefault(name, {"type": "object"} if "properties" in field else field)
    return schemas


def _as_shown(kind: Any) -> dict[str, Any]:
    schema, shown = tagged_schema(kind, kind.type), {"type", *dict(marked_fields(kind, True))}
    properties = {name: field for name, field in schema["properties"].items() if name in shown}
    return schema | {"properties": properties, "required": ["type"]}


def _topic_of(command: type) -> str:
    """Return the feature that a command is listed under: its module's `TOPIC`, or else the module's name."""
    return getattr(sys.modules[command.__module__], "TOPIC", command.__module__.rpartition(".")[2])
