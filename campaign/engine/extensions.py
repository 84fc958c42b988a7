"""How a rule set adds fields to a command that every game has, such as a value to `create_character`."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from types import UnionType
from typing import (
    Annotated,
    Any,
    ClassVar,
    Literal,
    NamedTuple,
    TypeVar,
    Union,
    dataclass_transform,
    get_args,
    get_origin,
    get_type_hints,
)

import attrs
import msgspec

from campaign.engine.older_hooks import with_hooks
from campaign.problems import Invalid
from campaign.prose import listed
from events.rulesets import is_kept, load_rule_sets, rule_set_of
from events.wording import in_words, labels_of, mid_sentence


class Fields:
    """An attrs class whose fields come from JSON."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.given()})"

    def given(self) -> dict[str, Any]:
        """The fields that have a value, as JSON."""
        return {name: value for name, value in msgspec.to_builtins(self).items() if value not in (None, (), [])}

    def listed(self, values: Mapping[str, object]) -> str:
        """List values in English by their fields' labels: "pain threshold 5 and magic user yes"."""
        kind: type = type(self)
        labels, words = labels_of(kind), {True: "yes", False: "no"}
        return listed(
            f"{mid_sentence(labels.get(name) or in_words(name))} {words[value] if isinstance(value, bool) else value}"
            for name, value in values.items()
        )


def as_fields(plain: type, **options: Any) -> Any:
    """Make a class a frozen attrs class.

    Only `__init__` is generated, or each start would compile hundreds more methods.
    """
    return attrs.frozen(plain, kw_only=True, eq=False, repr=False, weakref_slot=False, **options)


class Extension(Fields):
    """Optional fields of a command. To act on them, subclass the command's own `Hooks`, such as `Rest.Hooks`."""

    __slots__ = ()

    clearable: ClassVar[tuple[str, ...]] = ()
    """The extension's fields that the command's `clear` may name."""


class Hooked(Extension):
    """The base of each command's `Hooks`, whose methods do nothing until a rule set overrides them."""

    __slots__ = ()


Changes = Mapping[str, object]
"""What a hook changed, for the entry's sentence to list: {"armor": "chain"}."""


class Added(NamedTuple):
    """A field that is added to a class from outside it, as by a rule set."""

    kind: Any
    default: Any = None
    rule_set: str | None = None


X = TypeVar("X", bound=Extension)

_extensions: defaultdict[type, list[Any]] = defaultdict(list)


class Extensible(Fields):
    """A class that rule sets may add fields to. JSON is parsed into its `composed` subclass, which has them all."""

    __slots__ = ()

    @classmethod
    def added_fields(cls) -> Iterator[tuple[str, Added]]:
        """Yield the fields that extensions add, ordered by their rule sets' names and not by import."""
        for extension in (each for base in cls.__mro__ for each in sorted(extensions_of(base), key=_owner_of)):
            hints = get_type_hints(extension, include_extras=True)
            for field in attrs.fields(extension):
                yield field.name, Added(hints[field.name], field.default, _owner_of(extension) or None)

    def extensions(self, hooks: type[X], rules: str | None) -> list[X]:
        """Instantiate the extensions that have these hooks and apply under these rules, each with its own fields."""
        found = []
        for kind in (each for base in type(self).__mro__ for each in extensions_of(base) if issubclass(each, hooks)):
            given = {name: getattr(self, name) for name in _field_names(kind) if hasattr(self, name)}
            if rules is None or is_kept(kind, rules):
                found.append(kind(**given))
            elif stray := [name for name, value in given.items() if value != getattr(kind(), name)]:
                raise not_in_these_rules(stray[0])
        return found


def _owner_of(extension: type) -> str:
    return owner.name if (owner := rule_set_of(extension)) else ""


def not_in_these_rules(field: str) -> Invalid:
    return Invalid(f"`{field}` belongs to a rule set that this campaign doesn't use. Leave it out.", field=field)


@dataclass_transform(frozen_default=True, kw_only_default=True)
def extends(target: type[Extensible]) -> Callable[[type[X]], type[X]]:
    """Declare a frozen attrs class as an extension of a command, or of a part of one."""

    def declare(plain: type[X]) -> type[X]:
        kind = as_fields(plain)
        if required := [field.name for field in attrs.fields(kind) if field.default is attrs.NOTHING]:
            raise TypeError(f"{plain.__name__}.{required[0]} needs a default, since other campaigns leave it out.")
        hooks = vars(target).get("Hooks", Extension)
        if issubclass(kind, Hooked) and not (issubclass(hooks, Hooked) and issubclass(kind, hooks)):
            raise TypeError(f"{plain.__name__} extends {target.__name__}, so it must subclass {hooks.__qualname__}.")
        _extensions[target].append(kind if issubclass(kind, Hooked) else as_fields(with_hooks(kind, hooks)))
        declared: type[X] = kind
        return declared

    return declare


def extensions_of(target: type) -> list[Any]:
    load_rule_sets()
    return _extensions.get(target, [])


def choices(owners: Mapping[str, str | None]) -> Any:
    """Make the type of a field that takes one of these words. `owners` gives each word's rule set, if any."""
    theirs = {word: owner for word, owner in owners.items() if owner}
    return Annotated[Literal[tuple(owners)], msgspec.Meta(extra_json_schema={"x-choice-rulesets": theirs})]


@cache
def composed(kind: Any) -> Any:
    """Return an `Extensible` class with all the fields that extensions add to it and to the classes nested in it."""
    own, hints = attrs.fields_dict(kind), get_type_hints(kind, include_extras=True)
    nested = {name: with_extensions(hints[name]) for name in own}
    added = {name: Added(hint, own[name].default) for name, hint in nested.items() if hint != hints[name]}
    for name, field in kind.added_fields():
        if field.rule_set and (name in own or name in added):
            raise TypeError(f"The rule set {field.rule_set} adds `{name}` to {kind.__name__}, which has it already.")
        added[name] = field
    if not added:
        return kind
    order = [*own, *added]
    body = {name: field.default for name, field in added.items() if field.default is not attrs.NOTHING}
    body |= {"__annotations__": {name: _tagged(field) for name, field in added.items()}}
    body |= {"__doc__": vars(kind).get("__doc__"), "__module__": kind.__module__}
    return as_fields(
        type(kind.__name__, (kind,), body),
        field_transformer=lambda _, fields: sorted(fields, key=lambda field: order.index(field.name)),
    )


def _tagged(field: Added) -> Any:
    if field.rule_set is None:
        return field.kind
    return Annotated[field.kind, msgspec.Meta(extra_json_schema={"x-ruleset": field.rule_set})]


def with_extensions(hint: Any) -> Any:
    """Return a type hint with each `Extensible` class in it replaced by its `composed` subclass."""
    origin, inner = get_origin(hint), get_args(hint)
    if origin is None:
        is_extensible = isinstance(hint, type) and issubclass(hint, Extensible)
        return composed(hint) if is_extensible else hint
    if (new := tuple(map(with_extensions, inner))) == inner:
        return hint
    return (Union if origin is UnionType else origin)[new]


@cache
def _field_names(kind: Any) -> tuple[str, ...]:
    return tuple(attrs.fields_dict(kind))
