from events.roll import DiceRolled
from projections.fold import fit
from projections.state import State


@fit(DiceRolled)
def can_roll(state: State, event: DiceRolled) -> bool:
    return event.character is None or state.is_living(event.character)
