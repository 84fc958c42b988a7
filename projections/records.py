"""Declaring a record: its place in the state, its snapshots, and who sees each of its fields."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from operator import attrgetter
from typing import Any, ClassVar, NamedTuple, TypeVar, get_type_hints

from msgspec import Struct

from events.marks import Mark, mark_of


class Record(Struct, kw_only=True, omit_defaults=True):
    """A part of the state that changes as one. It is in its collection under its id, which is "" if it is `single`."""

    collection: ClassVar[str]
    version: ClassVar[int]
    single: ClassVar[bool]
    of: "ClassVar[type[Record] | None]"
    under: ClassVar[str | None]
    clearance: ClassVar[str | None]
    always: ClassVar[bool]
    worldwide: ClassVar[bool]

    id: str = ""

    def dropped(self, state: Any) -> None:
        """A hook that is called just before the record leaves the state."""


T = TypeVar("T")
R = TypeVar("R", bound=Record)
F = TypeVar("F", bound=Callable[..., Any])
Words = Mapping[str, str | None]
"""Labels for the values at some paths, where their field names won't do. None is for a value that needn't be listed.

A `*` in a path stands for any name. The label gets it as `{}`, or as `{who}` if it is a character's id. The empty path
labels the record itself, for when it has no name or title.
"""
Phrases = Mapping[str, Mapping[str, str] | str]
"""How the values at some paths are worded: a phrase for each, or the collection of the records whose ids they are."""


class Shown(NamedTuple):
    """One field in a view."""

    name: str | None
    """The field's name, or None for a dict whose entries are each a field."""
    mark: Mark
    declared_by: Any
    read: Callable[..., Any]
    is_computed: bool


RECORDS: dict[str, type[Record]] = {}
ATTACHED: defaultdict[type[Record], list[type[Record]]] = defaultdict(list)
SHOWN: defaultdict[type[Record], list[Shown]] = defaultdict(list)
ABSENT_IF: dict[type[Record], Callable[[Any, Any], bool]] = {}
WORDS: defaultdict[str, dict[str, str | None]] = defaultdict(dict)
PHRASES: defaultdict[str, dict[str, Mapping[str, str] | str]] = defaultdict(dict)


def record(
    collection: str,
    version: int = 1,
    *,
    single: bool = False,
    of: type[Record] | None = None,
    under: str | None = None,
    clearance: str | None = None,
    always: bool = False,
    worldwide: bool = False,
    words: Words | None = None,
    phrases: Phrases | None = None,
) -> Callable[[type[R]], type[R]]:
    """Declare a record. Each field needs a mark, from `events.marks`. Raise `version` when it or a fold of it changes.

    Views show the record at `collection`, by its id unless it is `single`. A record `of` another kind is attached: it
    has that record's id, is dropped with it, and is shown among its fields, or `under` one name. Only a seat with the
    `clearance` sees any of the record. A record that is `always` there needs no creating: until it is changed, it has
    its defaults. Each party has its own records, unless they are `worldwide`.
    """

    def declare(kind: type[R]) -> type[R]:
        kind.collection, kind.version, kind.single, kind.always = (
            collection,
            version,
            of.single if of else single,
            always,
        )
        kind.of, kind.under, kind.clearance, kind.worldwide = of, under, clearance, of.worldwide if of else worldwide
        hints = get_type_hints(kind, include_extras=True)
        for name in kind.__struct_fields__:
            if name != "id":
                _show(kind, Shown(name, _mark(kind, name, hints[name]), kind, attrgetter(name), is_computed=False))
        if RECORDS.setdefault(collection, kind) is not kind:
            raise TypeError(f"Two records are kept as {collection}.")
        if of:
            ATTACHED[of].append(kind)
        WORDS[part_name(kind)] |= words or {}
        PHRASES[part_name(kind)] |= phrases or {}
        return kind

    return declare


def shown(
    kind: type[Record], *, spread: bool = False, words: Words | None = None, phrases: Phrases | None = None
) -> Callable[[F], F]:
    """Declare a computed field in a record's views: a function of a sight and the record, marked on its return type.

    The function reads other records through the sight alone, which is how a view knows when to compute it again.
    """

    def declare(function: F) -> F:
        name = function.__name__
        mark = _mark(kind, name, get_type_hints(function, include_extras=True).get("return"))
        _show(kind, Shown(None if spread else name, mark, function, function, is_computed=True))
        WORDS[part_name(kind)] |= words or {}
        PHRASES[part_name(kind)] |= phrases or {}
        return function

    return declare


def absent_if(kind: type[Record]) -> Callable[[F], F]:
    """Declare a test, of a sight and a record, that keeps the record out of a view, even a game master's."""

    def declare(function: F) -> F:
        ABSENT_IF[kind] = function
        return function

    return declare


def is_frozen(kind: type[Record]) -> bool:
    """Whether a kind is `frozen`, for large records that seldom change. Folds `put` a new one, and states share it."""
    return kind.__struct_config__.frozen


def without(held: Mapping[str, T], *names: str) -> dict[str, T]:
    return {name: each for name, each in held.items() if name not in names}


def with_attached(kind: type[Record]) -> list[type[Record]]:
    return [kind, *ATTACHED[kind]]


def part_name(kind: type[Record]) -> str:
    """The name under which views show a record: its collection, or that of the record that it is attached to."""
    return (kind.of or kind).collection


def _mark(kind: type[Record], name: str, hint: Any) -> Mark:
    if (mark := mark_of(hint)) is None:
        raise TypeError(f"Say who may see {kind.__name__}.{name}: mark it Public, OnSheet, Secret or Internal.")
    return mark


def _show(kind: type[Record], field: Shown) -> None:
    if not field.mark.is_internal:
        SHOWN[kind].append(field)
