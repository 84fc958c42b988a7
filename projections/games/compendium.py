"""Which entries a game master has added to the compendium, and what each sheet has taken from it."""

from msgspec import Struct, structs, to_builtins

from events.games.compendium import (
    Choice,
    ChoiceMade,
    ChoiceOpened,
    ClassAdvanced,
    EntriesDefined,
    EntryDropped,
    EntryKind,
    EntryRemoved,
    EntryTaken,
    SpellsPrepared,
)
from events.marks import Internal, OnSheet
from projections.fold import character_exists, fit, fold, rests_on_nothing
from projections.records import Record, record, shown
from projections.state import Character, State
from projections.views.marked import Json
from projections.views.sight import Sight


def entry_id(kind: str, name: str) -> str:
    return f"{kind} {' '.join(name.casefold().replace('’', chr(39)).split())}"


@record("compendium_entries", worldwide=True)
class OwnEntry(Record, kw_only=True):
    """A compendium entry that a game master added. No view shows it, and its body stays in the log."""

    name: Internal[str]
    kind: Internal[EntryKind]
    position: Internal[int]
    lists: Internal[tuple[str, ...]] = ()
    level: Internal[int | None] = None
    is_only_wording: Internal[bool] = False


class Taken(Struct, frozen=True, omit_defaults=True):
    """A compendium entry that is on a sheet. `EntryTaken` explains the fields."""

    kind: EntryKind
    name: str
    level: int | None = None
    facts: dict[str, str | int | bool] = {}
    actions: tuple[str, ...] = ()
    to_prepare: int = 0
    of_class: str | None = None
    is_free: bool = False
    is_prepared: bool = True


class OpenChoice(Struct, frozen=True, omit_defaults=True):
    choice: Choice
    of_class: str | None = None


@record(
    "builds",
    of=Character,
    always=True,
    words={
        "classes.*": "level of {}",
        "taken": None,
        "spells.*": "spell “{}”",
        "spells.*.prepared": "{} prepared",
        "spells.*.free": None,
        "choices.*": "choice “{}”",
    },
)
class Build(Record, kw_only=True):
    """A character's classes, the compendium entries that they have taken, and their open choices."""

    classes: Internal[dict[str, int]] = {}
    taken: Internal[dict[str, Taken]] = {}
    choices: Internal[dict[str, OpenChoice]] = {}


_NONE = Build()


def build_of(source: State | Sight, character: str) -> Build:
    return source.find(Build, character) or _NONE


def unprepared_spell(state: State, character: str, action: str) -> str | None:
    """The name of the spell that must be prepared before a character can use an action, if there is one."""
    spells = (each for each in build_of(state, character).taken.values() if not each.is_prepared)
    return next((each.name for each in spells if action in each.actions[: each.to_prepare]), None)


@shown(Build, spread=True)
def whatever_was_taken(sight: Sight, build: Build) -> OnSheet[Json]:
    def named(kind: EntryKind) -> list[Taken]:
        return [each for each in build.taken.values() if each.kind == kind]

    if not (build.taken or build.classes or build.choices):
        return {}
    spells = {
        each.name: {"level": each.level or 0, "prepared": each.is_prepared, "actions": list(each.actions), **each.facts}
        | ({"free": True} if each.is_free else {})
        for each in named("spell")
    }
    shown = {
        "classes": dict(build.classes),
        "subclasses": {each.of_class or each.name: each.name for each in named("subclass")},
        "ancestry": next((each.name for each in named("ancestry")), None),
        "spells": spells,
        "taken": {each.name: each.kind for each in build.taken.values() if each.kind != "spell"},
        "choices": {id: to_builtins(each.choice) for id, each in build.choices.items()},
    }
    return {name: each for name, each in shown.items() if each}


rests_on_nothing(EntriesDefined)


@fold(EntriesDefined)
def define(state: State, event: EntriesDefined) -> None:
    for each in event.entries:
        known = {name: getattr(each, name) for name in ("name", "kind", "lists", "level", "is_only_wording")}
        state.put(OwnEntry(id=entry_id(each.kind, each.name), position=event.position, **known))


@fit(EntryRemoved)
def is_defined(state: State, event: EntryRemoved) -> bool:
    return entry_id(event.kind, event.name) in state[OwnEntry]


@fold(EntryRemoved)
def remove(state: State, event: EntryRemoved) -> None:
    state.drop(state[OwnEntry][entry_id(event.kind, event.name)])


fit(EntryTaken, ChoiceOpened)(character_exists)


@fold(EntryTaken)
def take(state: State, event: EntryTaken) -> None:
    fields = {name: value for name, value in event.fields().items() if name != "character"}
    state.change(Build, event.character).taken[entry_id(event.kind, event.name)] = Taken(**fields)


@fit(EntryDropped)
def was_taken(state: State, event: EntryDropped) -> bool:
    return entry_id(event.kind, event.name) in build_of(state, event.character).taken


@fold(EntryDropped)
def drop(state: State, event: EntryDropped) -> None:
    del state.change(Build, event.character).taken[entry_id(event.kind, event.name)]


@fit(SpellsPrepared)
def has_the_spells(state: State, event: SpellsPrepared) -> bool:
    return all(entry_id("spell", name) in build_of(state, event.character).taken for name in event.spells)


@fold(SpellsPrepared)
def prepare(state: State, event: SpellsPrepared) -> None:
    taken = state.change(Build, event.character).taken
    for name, is_prepared in event.spells.items():
        id = entry_id("spell", name)
        taken[id] = structs.replace(taken[id], is_prepared=is_prepared)


@fit(ClassAdvanced)
def is_the_next_level(state: State, event: ClassAdvanced) -> bool:
    classes = build_of(state, event.character).classes
    is_next = (classes.get(event.name, 0) + 1, sum(classes.values()) + 1) == (event.level, event.total)
    return is_next and character_exists(state, event)


@fold(ClassAdvanced)
def advance(state: State, event: ClassAdvanced) -> None:
    state.change(Build, event.character).classes[event.name] = event.level


@fold(ChoiceOpened)
def open_choice(state: State, event: ChoiceOpened) -> None:
    state.change(Build, event.character).choices[event.id] = OpenChoice(event.choice, event.of_class)


@fit(ChoiceMade)
def is_open(state: State, event: ChoiceMade) -> bool:
    held = build_of(state, event.character).choices.get(event.id)
    return held is not None and len(event.picks) <= held.choice.count


@fold(ChoiceMade)
def make_choice(state: State, event: ChoiceMade) -> None:
    """Use up some of a choice's picks. A choice that is made with no picks is given up."""
    choices = state.change(Build, event.character).choices
    held = choices[event.id]
    if event.picks and (left := held.choice.count - len(event.picks)):
        values = tuple(name for name in held.choice.values if not (held.choice.distinct and name in event.picks))
        choices[event.id] = structs.replace(held, choice=structs.replace(held.choice, count=left, values=values))
    else:
        del choices[event.id]
