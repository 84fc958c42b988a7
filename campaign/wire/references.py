"""Finding the characters, or other things, that a request names, at any depth, by how its fields are declared."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from functools import cache, partial
from typing import Any

from msgspec import inspect

_Step = Callable[[Any], Iterable[Any]]
_Path = tuple[_Step, ...]


def named_in(request: object, sort: str) -> Iterator[tuple[str, Set[str]]]:
    """Yield each id of one sort, such as `character`, that a request names, with its field's `among` traits."""
    kind: type = type(request)
    for path, traits in _fields(kind).get(sort, ()):
        values = [request]
        for step in path:
            values = [inner for value in values for inner in step(value)]
        yield from ((id, traits) for id in values if isinstance(id, str))


@cache
def _fields(kind: type) -> dict[str, list[tuple[_Path, Set[str]]]]:
    by_sort: dict[str, list[tuple[_Path, Set[str]]]] = {}
    for sort, path, traits in _paths(inspect.type_info(kind), (), set()):
        by_sort.setdefault(sort, []).append((path, traits))
    return by_sort


def _paths(info: inspect.Type, path: _Path, traits: Set[str]) -> Iterator[tuple[str, _Path, Set[str]]]:
    match info:
        case inspect.Metadata():
            traits = {*traits, *(info.extra or {}).get("among", ())}
            if sort := (info.extra_json_schema or {}).get("x-ref"):
                yield sort, path, traits
            else:
                yield from _paths(info.type, path, traits)
        case inspect.UnionType():
            for each in info.types:
                yield from _paths(each, path, traits)
        case inspect.DataclassType() | inspect.StructType() | inspect.NamedTupleType() | inspect.TypedDictType():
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
