"""Events for a game's classes, spells, gear and features, and for adding them to a sheet. See docs/compendium.md."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from events.catalog import LOOT, Event, event
from events.games.game import Action, Count, Effect, Few, Formula, Prose, Whole, Word, Words
from events.marks import Internal, Public, SheetOf

EntryKind = Literal["spell", "gear", "feature", "class", "subclass", "ancestry"]
Level = Annotated[int, Meta(ge=0, le=100)]
Facts = Few[Word | Whole | bool]


class Choice(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """So many picks: of the entries of a `kind` that are on the list `among`, or else of some `values`."""

    name: Word
    count: Count = 1
    kind: EntryKind | None = None
    among: Word | None = None
    least_level: Level | None = None
    most_level: Level | None = None
    values: Words = ()
    to: Whole | None = None
    """Each value that is picked becomes this. Without it, each pick adds 1, and a value can be picked again."""
    distinct: bool = False
    """Whether each pick must be of another value."""
    least: Whole | None = None
    """The least that a value must already be, to be picked. `most` is what it may be raised to."""
    most: Whole | None = None


class Step(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What a sheet gains at one level."""

    features: Words = ()
    spells: Words = ()
    gear: Words = ()
    values: Few[Whole] = {}
    """Each of these values is raised to at least the number given."""
    choose: Annotated[tuple[Choice, ...], Meta(max_length=20)] = ()


class Entry(Struct, frozen=True, kw_only=True, omit_defaults=True):
    name: Word
    kind: EntryKind
    text: Prose | None = None
    """A line or two, which goes on the sheet. The full `wording` stays in the compendium."""
    wording: Prose | None = None
    lists: Words = ()
    facts: Facts = {}
    action: Action | None = None
    """An action that takes the entry's name."""
    actions: Few[Action] = {}
    effect: Effect | None = None
    gives: Step | None = None

    level: Level | None = None
    concentration: bool = False
    ritual: bool = False
    minutes: Count | None = None

    slot: Word | None = None
    value: Annotated[float, Meta(ge=0, le=10**9)] | None = None
    weight: Annotated[float, Meta(ge=0, le=10**9)] | None = None

    hit_die: Count | None = None
    favors: Words = ()
    """The values that a new character of the class wants highest, in order."""
    first: Step | None = None
    """What the class gives as a character's first. `later` is what it gives when it is added to another."""
    later: Step | None = None
    levels: Annotated[dict[Annotated[int, Meta(ge=1, le=100)], Step], Meta(max_length=100)] = {}
    spell_values: Few[Formula] = {}
    """The values that spells on the class's list read, on a sheet where another class has such values too."""

    @property
    def is_only_wording(self) -> bool:
        return bool(self.wording) and self == Entry(name=self.name, kind=self.kind, wording=self.wording)


@event("entries_defined", recap=None, worldwide=True)
class EntriesDefined(Event):
    """Each takes the place of any of its kind and name. `position` is the entry's own, where their bodies stay."""

    position: Internal[int]
    entries: Internal[tuple[Entry, ...]]
    count: Public[int] = 0


@event("entry_removed", recap=None, worldwide=True)
class EntryRemoved(Event):
    kind: Public[EntryKind]
    name: Public[str]


@event("entry_taken", recap=None)
class EntryTaken(Event):
    """Its actions and its effect are events of their own."""

    character: SheetOf[str]
    kind: Public[EntryKind]
    name: Public[str]
    level: Public[int | None] = None
    facts: Internal[dict[str, str | int | bool]] = {}
    actions: Internal[tuple[str, ...]] = ()
    """The actions that it adds. For a spell, the first `to_prepare` of them work only while it is prepared."""
    to_prepare: Internal[int] = 0
    of_class: Internal[str | None] = None
    is_free: Internal[bool] = False
    """Whether it is a spell that doesn't count among those that are prepared."""


@event("entry_dropped", recap=None)
class EntryDropped(Event):
    character: SheetOf[str]
    kind: Public[EntryKind]
    name: Public[str]


@event("spells_prepared", recap=None)
class SpellsPrepared(Event):
    character: SheetOf[str]
    spells: Public[dict[str, bool]]


@event("class_advanced", recap=LOOT)
class ClassAdvanced(Event):
    """By one level, to `level` in this class and `total` in all."""

    character: SheetOf[str]
    name: Public[str]
    level: Public[int]
    total: Public[int]


@event("choice_opened", recap=None)
class ChoiceOpened(Event):
    character: SheetOf[str]
    id: Public[str]
    choice: Internal[Choice]
    of_class: Internal[str | None] = None


@event("choice_made", recap=None)
class ChoiceMade(Event):
    """So many of its picks are used. What they give are events of their own."""

    character: SheetOf[str]
    id: Public[str]
    picks: Public[tuple[str, ...]]
