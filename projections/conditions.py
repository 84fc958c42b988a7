"""Conditions, and how turns, rounds and time wear them off."""

from collections.abc import Container, Iterable

from msgspec.structs import replace

from events.ids import bearer_and_condition, id_for, is_secret
from events.marks import Public
from events.turns import (
    ConditionBegan,
    ConditionsEnded,
    DurationsRanDown,
    RestRanDurationsDown,
    TimeRanDurationsDown,
    Until,
    holder_of,
)
from projections.encounter import Encounter
from projections.fold import character_lives, fit, fold
from projections.records import shown
from projections.state import Character, Condition, State
from projections.views.marked import Json
from projections.views.sight import Sight, clearance

_ROUNDS_AN_HOUR = 600

Borne = tuple[Character, str, Condition]
"""A condition, with its bearer and its id."""


@clearance("condition", of=Character)
def _is_open(sight: Sight, id: str) -> bool:
    bearer, condition = bearer_and_condition(id)
    sheets = () if is_secret(condition) else sight.glimpses(Character, bearer)
    return any(sheet and condition in sheet.conditions for sheet in sheets)


@shown(
    Character,
    words={
        "conditions.*": "{}",
        "conditions.*.rounds": "rounds left of {}",
        "conditions.*.until": "{} until",
        "conditions.*.secret": "{} in secret",
    },
    phrases={"conditions.*.until": {"turn_start": "their turn starts", "turn_end": "their turn ends"}},
)
def conditions(sight: Sight, character: Character) -> Public[Json]:
    borne = character.conditions
    return {name: _details(id, borne[id]) for name, id in sight.by_name(borne).items()} if borne else {}


def _details(id: str, condition: Condition) -> Json:
    details = {"rounds": condition.rounds, "until": condition.until, "secret": is_secret(id)}
    return {name: value for name, value in details.items() if value}


@fit(ConditionBegan)
def can_begin(state: State, event: ConditionBegan) -> bool:
    continued = event.continues and id_for(event.condition, secret=event.continues == "secret")
    return character_lives(state, event) and (
        not continued or continued in state.characters[event.character].conditions
    )


@fold(ConditionBegan)
def afflict(state: State, event: ConditionBegan) -> None:
    character, encounter = state.edit(state.characters[event.character]), state.find(Encounter)
    borne = character.conditions
    if event.is_alone and event.secret and event.condition in borne and not event.shortens:
        return
    reveals = event.continues == "secret" or (event.is_alone and not event.secret)
    revealed = borne.pop(id_for(event.condition, secret=True), None) if reveals else None
    is_timed, had = event.rounds or event.until, borne.get(event.id)
    if revealed and not (had or event.is_alone):
        had = borne[event.id] = replace(revealed, was_secret=True)
        if not (is_timed and had.is_timed):
            return
    elif had is None or event.shortens or not is_timed:
        had = borne[event.id] = Condition(was_secret=bool(revealed or (had and had.was_secret)))
    elif not had.is_timed:
        return
    if event.until and _length(1, event.until) >= _length(had.turns_off, had.until):
        had.until, had.turns_off = event.until, 1
    if event.rounds and event.rounds >= (had.rounds or 0):
        had.rounds, had.place, had.since, had.counted = event.rounds, None, None, 0
        if encounter and encounter.turn:
            had.place, had.since, had.counted = encounter.turn, encounter.turn, encounter.round
    if encounter and (event.rounds or event.until):
        note_bystander(state, encounter, character)


def _length(turns_off: int, until: Until | None) -> tuple[int, bool]:
    return turns_off, until == "turn_end"


@fit(ConditionsEnded)
def has_any(state: State, event: ConditionsEnded) -> bool:
    character = state.characters.get(event.character)
    return character is not None and not character.conditions.keys().isdisjoint(event.ids)


@fold(ConditionsEnded)
def lift(state: State, event: ConditionsEnded) -> None:
    character = state.edit(state.characters[event.character])
    for id in event.ids:
        character.conditions.pop(id, None)


@fold(RestRanDurationsDown, TimeRanDurationsDown)
def run_down(state: State, event: DurationsRanDown) -> None:
    for character, id, condition in timed_among(state, event.characters):
        state.edit(character)
        condition.rounds = max(0, (condition.rounds or 0) - event.hours * _ROUNDS_AN_HOUR)
        condition.until, condition.turns_off = None, 0
        if not condition.rounds:
            del character.conditions[id]


def note_bystander(state: State, encounter: Encounter, character: Character) -> None:
    if character.id not in encounter.initiative and character.id not in encounter.bystanders:
        state.edit(encounter).bystanders.append(character.id)


def count_down(state: State, encounter: Encounter, reached: Container[str] | None) -> None:
    """The turn has come to these places, or else to the end of the round, where all that have yet to count do."""
    for character, name, condition in timed_conditions(state, encounter):
        is_due = condition.counted < encounter.round and (reached is None or condition.place in reached)
        if condition.rounds and is_due:
            lose_a_round(state, character, name)
            condition.counted = encounter.round


def lose_a_round(state: State, character: Character, name: str) -> None:
    condition = state.edit(character).conditions[name]
    condition.rounds = (condition.rounds or 0) - 1
    if not condition.rounds and not condition.until:
        del character.conditions[name]


def mark_turn(state: State, slot: str, moment: Until) -> None:
    """A turn starts or ends, and so may the conditions of whoever takes it."""
    for character, name, condition in bound_to_turns(state, slot):
        condition.turns_off = max(0, condition.turns_off - (moment == "turn_start"))
        if condition.until == moment and not condition.turns_off:
            condition.until = None
            if not condition.rounds:
                del character.conditions[name]


def bound_to_turns(state: State, slot: str) -> list[Borne]:
    character = state.characters[holder_of(slot)]
    return [(state.edit(character), name, each) for name, each in character.conditions.items() if each.until]


def vacate(state: State, encounter: Encounter, leaving: str) -> None:
    """Conditions that count from someone's place go on counting from there, and so from whoever is next."""
    following = encounter.order[encounter.order.index(leaving) + 1 :]
    for character, _, condition in timed_conditions(state, encounter):
        if condition.place == leaving:
            state.edit(character)
            condition.place = next(iter(following), None)


def timed_conditions(state: State, encounter: Encounter) -> list[Borne]:
    """Each once, since no character has the id of a further slot."""
    return timed_among(state, (*encounter.order, *encounter.bystanders))


def timed_among(state: State, ids: Iterable[str] | None) -> list[Borne]:
    """The conditions that count rounds or turns, of whichever of these characters there are, or of everyone."""
    bearers = state.characters.values() if ids is None else filter(None, map(state.characters.get, ids))
    return [(each, id, it) for each in bearers if each.conditions for id, it in each.conditions.items() if it.is_timed]
