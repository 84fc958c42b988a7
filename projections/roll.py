"""The fits of rolls and contests, which change no record."""

from collections.abc import Iterable

from events.roll import Contested, DiceRolled, ResultOverruled, ResultRevealed, RollRevealed
from projections.fold import character_exists, fit, premise, rests_on_nothing
from projections.state import State

rests_on_nothing(ResultOverruled, RollRevealed)
fit(ResultRevealed)(character_exists)


@fit(DiceRolled)
def can_roll(state: State, event: DiceRolled) -> bool:
    return event.character is None or state.is_living(event.character)


@premise(RollRevealed)
def has_its_roller(state: State, event: RollRevealed) -> bool:
    return event.character is None or event.character in state.characters


@fit(Contested)
def can_contest(state: State, event: Contested) -> bool:
    return can_act(state, event.character, [event.target] if event.target else [], event.gear)


def can_act(state: State, character: str, targets: Iterable[str], gear: Iterable[str]) -> bool:
    """Whether a character and their targets are all alive, and the character is carrying the gear."""
    items = (state.items.get(id) for id in gear)
    return all(map(state.is_living, (character, *targets))) and all(
        item is not None and item.owner == character and item.place == "carried" for item in items
    )
