"""The `Event` base class, the `@event` decorator, and the catalog of event types by stored name."""

import importlib
import pkgutil
from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from functools import cache
from typing import Any, ClassVar, TypedDict, TypeVar, dataclass_transform

from msgspec import Struct, StructMeta, structs

from events.rulesets import load_rule_sets

# The headings of a recap that every game has.
STORY, GOALS, LOOT, FALLEN = "What happened", "Goals and complications", "Loot and advancement", "The fallen"


class _KeywordsOnly(StructMeta):
    """Makes every event's fields keyword-only. A struct inherits its other options, but not `kw_only`."""

    def __new__(cls, name: str, bases: tuple[type, ...], body: dict[str, Any], **options: Any) -> Any:
        return super().__new__(cls, name, bases, body, kw_only=True, **options)


@dataclass_transform(frozen_default=True, kw_only_default=True)
class Event(Struct, metaclass=_KeywordsOnly, frozen=True, gc=False):
    """A fact. It carries the faces rolled, the full amounts and the settings used, so a fold needs no rule."""

    type: ClassVar[str] = "event"
    version: ClassVar[int]
    landmark: ClassVar[str | None]
    public: ClassVar[bool]
    worldwide: ClassVar[bool]
    recap: ClassVar[str | None]
    part_of: ClassVar[str | None]

    def fields(self) -> dict[str, Any]:
        return structs.asdict(self)

    def upcast(self) -> "Event | tuple[Event, ...]":
        """A version that has a successor overrides this, to return the same fact as the next version and its parts."""
        return self

    def upcast_in(self, entry: Sequence["Event"]) -> "Event | tuple[Event, ...]":
        """Upcast with the rest of the entry at hand. A version whose meaning depends on that overrides this too."""
        return self.upcast()


E = TypeVar("E", bound=Event)
_Unsaid = Enum("_Unsaid", "UNSAID")

_declared: dict[str, type[Event]] = {}


def event(
    name: str,
    version: int = 1,
    *,
    recap: str | _Unsaid | None = _Unsaid.UNSAID,
    landmark: str | None = None,
    public: bool = False,
    worldwide: bool = False,
    part_of: type[Event] | None = None,
) -> Callable[[type[E]], type[E]]:
    """Declare an event type, which is stored under `name` and `version`.

    `recap` is the heading under which a recap tells the event's entry, unless an earlier event in it has one. None is
    for bookkeeping. Entries with a `landmark` can be listed without a scan. An event with no marked field is the game
    master's, unless it is `public`. A rule set extends an event by declaring a `part_of` it, which is recorded right
    after it and shown as one with it. A `worldwide` event changes only records that all parties share, and every party
    is told as much as its marks allow.
    """

    def declare(kind: type[E]) -> type[E]:
        if recap is _Unsaid.UNSAID and not part_of and kind.upcast is Event.upcast:
            raise TypeError(f"Say under which heading a recap tells {name}, or give recap=None.")
        kind.type, kind.version, kind.landmark, kind.public = name, version, landmark, public
        kind.worldwide = worldwide
        kind.recap, kind.part_of = None if isinstance(recap, _Unsaid) else recap, part_of.type if part_of else None
        if _declared.setdefault(stored_name(kind), kind) is not kind:
            raise TypeError(f"Two events are stored as {stored_name(kind)}.")
        return kind

    return declare


def some_of(fields: Mapping[str, Any]) -> Any:
    """The type of a dict that holds any of these fields."""
    return TypedDict("Some", dict(fields), total=False)  # type: ignore[operator]


def part_holding(field: str, kind: Any, *, name: str, version: int, of: type[Event], module: str) -> Any:
    """Declare a part with one field, whose type is worked out from another declaration."""
    body = {"__annotations__": {field: kind}, "__module__": module}
    return event(name, version, part_of=of)(_KeywordsOnly(name.title().replace("_", ""), (Event,), body))


@cache
def stored_name(kind: type[Event]) -> str:
    return f"{kind.type}.{kind.version}"


def as_latest(stored: Sequence[Event]) -> list[Event]:
    """Upcast an entry's events, each to its latest version."""
    latest: list[Event] = []
    for each in stored:
        if (newer := each.upcast_in(stored)) is each:
            latest.append(each)
        else:
            latest += as_latest(newer if isinstance(newer, tuple) else (newer,))
    return latest


@cache
def catalog() -> dict[str, type[Event]]:
    """Every version of every event, by its stored name."""
    import_features("events")
    load_rule_sets()
    return _declared


def latest_events() -> list[type[Event]]:
    """The latest version of every event type, including those of the installed rule sets."""
    catalog()
    return latest_so_far()


def latest_so_far() -> list[type[Event]]:
    """The latest version of each event type imported so far, sorted by module so that import order doesn't matter."""
    latest = (kind for kind in _declared.values() if kind.upcast is Event.upcast)
    return sorted(latest, key=lambda kind: kind.__module__)


def carried_over(kind: type[E], old: Event, **more: Any) -> E:
    """Build a `kind` of event from the fields that it shares with `old`, and from `more`, as an upcast does."""
    return kind(**{name: value for name, value in old.fields().items() if name in kind.__struct_fields__} | more)


def import_features(package: str) -> None:
    """Import each module of a package, so that a new feature needs no line in any list."""
    for module in pkgutil.iter_modules(getattr(importlib.import_module(package), "__path__", ())):
        if not module.ispkg:
            importlib.import_module(f"{package}.{module.name}")
