"""An encounter, and what each audience sees of its order.

The order is a list of slots, of which most characters hold one. Each slot gets one turn in a round: the next goes to
the first that hasn't had one.
"""

from collections.abc import Callable, Iterator
from itertools import groupby

from events.marks import Internal, Named, NamedSheet, Public
from events.turns import (
    holder_of,
)
from projections.records import Record, record, shown
from projections.state import Character, State
from projections.views.marked import Json
from projections.views.sight import Sight


@record(
    "encounter",
    single=True,
    words={"initiative.*": "{who}'s initiative", "awaited": "rolls awaited", "awaited.*": "roll awaited from {who}"}
    | dict.fromkeys(("waiting", "next", "place", "folded")),
    phrases={"turn": "characters", "order": "characters"},
)
class Encounter(Record, kw_only=True):
    round: Public[int] = 1
    turn: Internal[str | None] = None
    order: Internal[list[str]] = []
    initiative: Internal[dict[str, int]] = {}
    purpose: Public[str | None] = None
    had_turn: Internal[dict[str, None]] = {}
    """The slots whose turn in this round has come, or was passed over."""
    delayed: Internal[tuple[str, ...]] = ()
    """The slots whose turn in this round began once already."""
    bystanders: Internal[list[str]] = []
    """The characters outside the order who have a condition that counts this encounter's rounds."""
    tiebreaks: Internal[dict[str, float]] = {}
    ties: Internal[str | None] = None
    bands: Internal[dict[str, str]] = {}
    awaited: Internal[dict[str, str]] = {}
    listed: Internal[list[str]] = []
    is_gathering: Internal[bool] = False
    """Whether the first turn still waits for players to roll."""

    def slots(self, character: str) -> list[str]:
        return [slot for slot in self.order if holder_of(slot) == character]


WAITS_ON_A_TURN: list[Callable[[State | Sight, Character], bool]] = []
"""Tests that a rule set adds, of whether a character has an effect that waits on their turn."""


def takes_turns(source: State | Sight, id: str) -> bool:
    """Whether a character gets turns. The dead don't, nor does a foe who is down, unless an effect waits on one."""
    return source.ask(_takes_turns, id) if isinstance(source, Sight) else _takes_turns(source, id)


def _takes_turns(source: State | Sight, id: str) -> bool:
    if (character := source.find(Character, id)) is None or character.fate:
        return False
    return bool(character.hp or character.party) or any(waits(source, character) for waits in WAITS_ON_A_TURN)


def to_come(state: State | Sight, encounter: Encounter) -> list[str]:
    """The slots that have yet to get their turn in this round."""
    return [slot for slot in encounter.order if slot not in encounter.had_turn and takes_turns(state, holder_of(slot))]


def coming(state: State | Sight, encounter: Encounter) -> Iterator[str]:
    """The slots to come, to the end of the next round."""
    yield from to_come(state, encounter)
    yield from (slot for slot in encounter.order if takes_turns(state, holder_of(slot)))


@shown(Encounter)
def turn(sight: Sight, encounter: Encounter) -> Named[str | None]:
    return encounter.turn and holder_of(encounter.turn)


@shown(Encounter)
def order(sight: Sight, encounter: Encounter) -> Named[list[str]]:
    """The characters in turn order. Whoever has two turns is listed twice."""
    return list(map(holder_of, encounter.order))


@shown(Encounter)
def place(sight: Sight, encounter: Encounter) -> Public[int | None]:
    """The index of the current turn in the part of the order that is in sight."""
    seen = _in_sight(sight, encounter)
    return seen.index(encounter.turn) if encounter.turn in seen else None


@shown(Encounter)
def initiative(sight: Sight, encounter: Encounter) -> NamedSheet[dict[str, int]]:
    return {slot: total for slot, total in encounter.initiative.items() if slot == holder_of(slot)}


@shown(Encounter)
def waiting(sight: Sight, encounter: Encounter) -> Named[list[str]]:
    return list(map(holder_of, to_come(sight, encounter)))


@shown(Encounter)
def folded(sight: Sight, encounter: Encounter) -> Public[list[list[str]] | None]:
    """Each run of consecutive slots that shared an initiative roll. The hidden neither join a run nor break one."""
    runs = groupby(_in_sight(sight, encounter), key=encounter.bands.get) if encounter.bands else ()
    return [line for band, run in runs if band and len(line := list(run)) > 1] or None


@shown(Encounter)
def awaited(sight: Sight, encounter: Encounter) -> Public[dict[str, str] | None]:
    """The characters whose players have yet to roll initiative, each with the roll."""
    return {id: roll for id, roll in encounter.awaited.items() if sight.sees_sheet(id) and sight.is_living(id)} or None


@shown(Encounter, spread=True)
def next_in_sight(sight: Sight, encounter: Encounter) -> Public[Json]:
    return next(({"next": id} for id in map(holder_of, coming(sight, encounter)) if sight.sees(id)), {})


def _in_sight(sight: Sight, encounter: Encounter) -> list[str]:
    return [slot for slot in encounter.order if sight.sees(holder_of(slot))]
