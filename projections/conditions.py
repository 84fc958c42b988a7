"""Conditions, and how an encounter's turns and rounds wear them off."""

from collections.abc import Container, Iterator

from events.marks import Public
from events.turns import (
    ConditionBegan,
    ConditionsEnded,
    Until,
    holder_of,
)
from projections.encounter import Encounter
from projections.fold import character_lives, fit, fold
from projections.records import shown
from projections.state import Character, Condition, State
from projections.views.marked import Json
from projections.views.sight import Sight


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
    return {name: _details(each) for name, each in character.conditions.items() if sight.is_gm or not each.secret}


def _details(condition: Condition) -> Json:
    details = {"rounds": condition.rounds, "until": condition.until, "secret": condition.secret}
    return {name: value for name, value in details.items() if value}


fit(ConditionBegan)(character_lives)


@fold(ConditionBegan)
def afflict(state: State, event: ConditionBegan) -> None:
    character, encounter = state.edit(state.characters[event.character]), state.find(Encounter)
    had = None if event.shortens else character.conditions.get(event.condition)
    # What the table knows of takes the place of a secret, and never the other way round.
    if had and event.secret and not had.secret:
        return
    if had is None or had.secret != event.secret or not (event.rounds or event.until):
        had = character.conditions[event.condition] = Condition(secret=event.secret)
    elif not (had.rounds or had.until):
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
    return character is not None and not character.conditions.keys().isdisjoint(event.conditions)


@fold(ConditionsEnded)
def lift(state: State, event: ConditionsEnded) -> None:
    character = state.edit(state.characters[event.character])
    for name in event.conditions:
        character.conditions.pop(name, None)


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


def bound_to_turns(state: State, slot: str) -> list[tuple[Character, str, Condition]]:
    character = state.characters[holder_of(slot)]
    return [(state.edit(character), name, each) for name, each in character.conditions.items() if each.until]


def vacate(state: State, encounter: Encounter, leaving: str) -> None:
    """Conditions that count from someone's place go on counting from there, and so from whoever is next."""
    following = encounter.order[encounter.order.index(leaving) + 1 :]
    for character, _, condition in timed_conditions(state, encounter):
        if condition.place == leaving:
            state.edit(character)
            condition.place = next(iter(following), None)


def timed_conditions(state: State, encounter: Encounter) -> list[tuple[Character, str, Condition]]:
    present = _present(state, encounter)
    return [(each, name, it) for each in present for name, it in each.conditions.items() if it.rounds or it.until]


def _present(state: State, encounter: Encounter) -> Iterator[Character]:
    """Each once, since no character has the id of a further slot."""
    return (state.characters[id] for id in (*encounter.order, *encounter.bystanders) if id in state.characters)
