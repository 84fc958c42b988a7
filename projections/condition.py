from collections.abc import Container

from events.condition import ConditionBegan, ConditionsEnded
from projections.fold import character_lives, fit, fold
from projections.state import Character, Condition, Encounter, State

fit(ConditionBegan)(character_lives)


@fold(ConditionBegan)
def begin(state: State, event: ConditionBegan) -> None:
    since = state.encounter.turn if state.encounter and event.rounds else None
    state.edit(state.characters[event.character]).conditions[event.condition] = Condition(event.rounds, since)


@fit(ConditionsEnded)
def has_any(state: State, event: ConditionsEnded) -> bool:
    character = state.characters.get(event.character)
    return character is not None and not character.conditions.keys().isdisjoint(event.conditions)


@fold(ConditionsEnded)
def end(state: State, event: ConditionsEnded) -> None:
    conditions = state.edit(state.characters[event.character]).conditions
    for name in event.conditions:
        conditions.pop(name, None)


def count_down(state: State, encounter: Encounter, reached: Container[str], *, is_new_round: bool) -> None:
    """The turn has come to these places. A condition that began in nobody's turn goes by whole rounds."""
    for character, name, condition in timed_conditions(state, encounter):
        if condition.since in reached or (is_new_round and condition.since not in encounter.initiative):
            conditions = state.edit(character).conditions
            condition.rounds = (condition.rounds or 0) - 1
            if not condition.rounds:
                del conditions[name]


def timed_conditions(state: State, encounter: Encounter) -> list[tuple[Character, str, Condition]]:
    participants = (state.characters[id] for id in encounter.order)
    return [(each, name, timed) for each in participants for name, timed in each.conditions.items() if timed.rounds]
