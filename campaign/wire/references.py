"""Finding the ids that a request names and its game master's fields, at any depth, by how they are declared."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from functools import cache, partial
from typing import Any

from msgspec import inspect

_Step = Callable[[Any], Iterable[Any]]
_Path = tuple[_Step, ...]
_Record = inspect.DataclassType | inspect.StructType | inspect.NamedTupleType | inspect.TypedDictType


def named_in(request: object, sort: str) -> Iterator[tuple[str, Set[str]]]:
    """Yield each id of one sort, such as `character`, that a request names, with its field's `among` traits."""
    kind: type = type(request)
    for path, traits in _fields(kind).get(sort, ()):
        yield from ((id, traits) for id in _follow(path, request) if isinstance(id, str))


def gm_only_in(request: object) -> str | None:
    """Return what a request's first `gm_only` field does, of those that it gives a value other than the default."""
    kind: type = type(request)
    for path, fields in _gm_only_fields(kind):
        for holder in _follow(path, request):
            for name, default, to_do in fields if holder is not None else ():
                if (holder.get(name, default) if type(holder) is dict else getattr(holder, name, default)) != default:
                    return to_do
    return None


def _follow(path: _Path, request: object) -> list[Any]:
    values = [request]
    for step in path:
        values = [inner for value in values for inner in step(value)]
    return values


@cache
def _fields(kind: type) -> dict[str, list[tuple[_Path, Set[str]]]]:
    by_sort: dict[str, list[tuple[_Path, Set[str]]]] = {}
    for info, path, traits in _paths(inspect.type_info(kind), (), set()):
        if isinstance(info, inspect.Metadata) and info.extra_json_schema:
            by_sort.setdefault(info.extra_json_schema["x-ref"], []).append((path, traits))
    return by_sort


@cache
def _gm_only_fields(kind: type) -> list[tuple[_Path, list[tuple[str, object, str]]]]:
    """List the path to each record that has `gm_only` fields, with their names, defaults and purposes."""
    records = (
        (path, [(each.name, _default(each), to_do) for each in info.fields if (to_do := _gm_only(each.type))])
        for info, path, _ in _paths(inspect.type_info(kind), (), set())
        if isinstance(info, _Record)
    )
    return [(path, fields) for path, fields in records if fields]


def _default(field: inspect.Field) -> object:
    return field.default_factory() if callable(field.default_factory) else field.default


def _gm_only(info: inspect.Type) -> str | None:
    if isinstance(info, inspect.UnionType):
        return next(filter(None, map(_gm_only, info.types)), None)
    return ((info.extra or {}).get("gm_only") or _gm_only(info.type)) if isinstance(info, inspect.Metadata) else None


def _paths(info: inspect.Type, path: _Path, traits: Set[str]) -> Iterator[tuple[inspect.Type, _Path, Set[str]]]:
    """Yield each id and each record within a type, with the path to it and the `among` traits on the way."""
    match info:
        case inspect.Metadata():
            traits = {*traits, *(info.extra or {}).get("among", ())}
            if "x-ref" in (info.extra_json_schema or {}):
                yield info, path, traits
            else:
                yield from _paths(info.type, path, traits)
        case inspect.UnionType():
            for each in info.types:
                yield from _paths(each, path, traits)
        case inspect.DataclassType() | inspect.StructType() | inspect.NamedTupleType() | inspect.TypedDictType():
            yield info, path, traits
            for field in info.fields:
                yield from _paths(field.type, (*path, partial(_field, field.name)), traits)
        case inspect.TupleType():
            for index, each in enumerate(info.item_types):
                yield from _paths(each, (*path, partial(_item, index)), traits)
        case inspect.CollectionType():
            yield from _paths(info.item_type, (*path, _items), traits)
        case inspect.DictType():
            yield from _paths(info.key_type, (*path, _items), traits)
            yield from _paths(info.value_type, (*path, _values), traits)


# Each step passes over a value of another shape, which an optional field or a union may hold.


def _field(name: str, value: object) -> Iterable[Any]:
    return [value.get(name) if isinstance(value, Mapping) else getattr(value, name, None)]


def _item(index: int, value: object) -> Iterable[Any]:
    return value[index : index + 1] if isinstance(value, tuple) else ()


def _items(value: object) -> Iterable[Any]:
    return value if isinstance(value, Iterable) and not isinstance(value, str) else ()


def _values(value: object) -> Iterable[Any]:
    return value.values() if isinstance(value, Mapping) else ()
