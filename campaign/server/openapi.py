"""The OpenAPI 3.1 document, generated from the endpoints, commands, events and frames as they are declared."""

import inspect
from collections.abc import Iterator
from functools import cache
from http import HTTPStatus
from importlib.metadata import version
from types import NoneType, UnionType
from typing import Any, get_args

import msgspec

from campaign import limits
from campaign.engine.schemas import command_schemas, event_schemas
from campaign.problems import Problem
from campaign.server.endpoint import Endpoint, endpoints
from campaign.wire.fields import InParty
from campaign.wire.frames import ClientFrame, ServerFrame
from campaign.wire.history import AsSeat

Json = dict[str, Any]

_REF = "#/components/schemas/{name}"
_ABOUT = """Keeps a tabletop role-playing campaign as a log of entries, and streams it live to every table.

The websocket is at `/api/campaigns/{campaign}/live`. Its messages are the schemas `ClientFrame` and `ServerFrame`."""
_WHO = {
    "anyone": "Needs no token.",
    "token": "Any valid token may ask.",
    "seat": "For any seat of the campaign.",
    "gm": "For the campaign's game masters.",
    "owner": "For the server's owner.",
}


@cache
def openapi() -> Json:
    bodies = {each.hints["body"] for each in endpoints() if "body" in each.hints}
    answers = {each.hints["return"] for each in endpoints() if _answers_json(each)}
    kinds = sorted({*bodies, *answers, *get_args(ClientFrame), *get_args(ServerFrame)}, key=str)
    schemas, references = _components(kinds, strict=bodies)
    paths: dict[str, Json] = {}
    for each in endpoints():
        paths.setdefault(each.described_path, {})[each.method.lower()] = _operation(each, references)
    return {
        "openapi": "3.1.0",
        "info": {"title": "campaign-server", "version": version("campaign-server"), "description": _ABOUT},
        "paths": dict(sorted(paths.items())),
        "components": {"schemas": schemas, "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    }


def _components(kinds: list[Any], strict: set[type]) -> tuple[Json, dict[Any, Json]]:
    schemas: Json = {}
    references: dict[Any, Json] = {}
    for kind in kinds:
        # One at a time, since msgspec can't describe a union of untagged structs.
        parts, found = msgspec.json.schema_components(
            get_args(kind) if isinstance(kind, UnionType) else [kind], ref_template=_REF
        )
        references[kind] = {"anyOf": list(parts)} if len(parts) > 1 else parts[0]
        schemas |= found
    for kind in strict:
        schemas[kind.__name__]["additionalProperties"] = False
    for family, members in (("Command", command_schemas()), ("Event", event_schemas())):
        schemas |= {f"{family}.{name}": schema for name, schema in members.items()}
        schemas[family] = _one_of({name: _REF.format(name=f"{family}.{name}") for name in sorted(members)})
    for family, union in (("ClientFrame", ClientFrame), ("ServerFrame", ServerFrame)):
        schemas[family] = _one_of({each.__struct_config__.tag: references[each]["$ref"] for each in get_args(union)})
    schemas["SeenEntry"]["properties"]["events"]["items"] = _ref("Event")
    schemas["CommandFrame"]["properties"]["command"] = _ref("Command")
    schemas["RefusedFrame"]["properties"]["problem"] = _ref("Problem")
    return schemas | {"Problem": _problem_schema()}, references


def _ref(name: str) -> Json:
    return {"$ref": _REF.format(name=name)}


def _one_of(references: dict[str, str]) -> Json:
    options = [{"$ref": reference} for reference in references.values()]
    return {"oneOf": options, "discriminator": {"propertyName": "type", "mapping": references}}


def _problem_schema() -> Json:
    return {
        "description": "A refusal, as RFC 9457 problem JSON. It has appended nothing.",
        "type": "object",
        "required": ["title", "status", "code", "detail"],
        "properties": {
            "title": {"type": "string"},
            "status": {"type": "integer"},
            "code": {"enum": [kind.code for kind in Problem.__subclasses__()]},
            "detail": {"type": "string", "description": "What is wrong, and what to do."},
            "field": {"type": "string"},
            "dependents": {"type": "array", "items": {"type": "integer"}},
        },
    }


def _answers_json(endpoint: Endpoint) -> bool:
    return endpoint.gives is None and endpoint.status != 204 and endpoint.hints["return"] is not NoneType


def _operation(endpoint: Endpoint, references: dict[Any, Json]) -> Json:
    summary, _, more = inspect.cleandoc(endpoint.about).partition("\n\n")
    operation = {
        "operationId": endpoint.handler.__name__,
        "tags": [endpoint.handler.__module__.rpartition(".")[2]],
        "summary": " ".join(summary.split()),
        "description": f"{_WHO[endpoint.who]} {more}".strip(),
        "security": [] if endpoint.who == "anyone" else [{"token": []}],
        "parameters": list(_parameters(endpoint)),
        "responses": _responses(endpoint, references),
    }
    if "body" in endpoint.hints:
        content = {"application/json": {"schema": references[endpoint.hints["body"]]}}
    elif endpoint.accepts == "application/json":
        content = {endpoint.accepts: {"schema": _ref("Command")}}
    elif endpoint.accepts:
        # A file's type is detected from its content, so plain bytes will always do.
        file = {"schema": {"type": "string", "format": "binary"}}
        content = {endpoint.accepts: file, "application/octet-stream": file}
    else:
        return operation
    return operation | {"requestBody": {"required": True, "content": content}}


def _parameters(endpoint: Endpoint) -> Iterator[Json]:
    for name in endpoint.parameters:
        yield {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
    if "key" in endpoint.hints:
        key = {"type": "string", "minLength": 1, "maxLength": limits.NAME_CHARACTERS}
        yield {"name": "Idempotency-Key", "in": "header", "schema": key}
    if endpoint.takes_in_party:
        yield {"name": "in_party", "in": "query", "required": False, "schema": msgspec.json.schema(InParty)}
    if endpoint.takes_as_seat and endpoint.who == "seat":
        yield {"name": "as_seat", "in": "query", "required": False, "schema": msgspec.json.schema(AsSeat)}
    if "query" in endpoint.hints:
        [query] = msgspec.json.schema_components([endpoint.hints["query"]])[1].values()
        for name, schema in query["properties"].items():
            if name in (*endpoint.parameters, "in_party"):
                continue
            # A query string has no null.
            [given] = [option for option in schema.get("anyOf", [schema]) if option.get("type") != "null"]
            about = {"description": schema["description"]} if "description" in schema else {}
            yield {"name": name, "in": "query", "required": name in query["required"], "schema": given | about}


def _responses(endpoint: Endpoint, references: dict[Any, Json]) -> Json:
    answer: Json = {"description": HTTPStatus(endpoint.status).phrase}
    if endpoint.gives:
        answer["content"] = {media_type: {} for media_type in endpoint.gives.split(", ")}
    elif _answers_json(endpoint):
        answer["content"] = {"application/json": {"schema": references[endpoint.hints["return"]]}}
    problem = {"application/problem+json": {"schema": _ref("Problem")}}
    statuses = sorted({kind.status for kind in Problem.__subclasses__()})
    codes = {status: [kind.code for kind in Problem.__subclasses__() if kind.status == status] for status in statuses}
    refusals = {str(status): {"description": " or ".join(names), "content": problem} for status, names in codes.items()}
    return {str(endpoint.status): answer, **refusals}
