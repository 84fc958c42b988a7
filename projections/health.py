from events.health import Healed, Rested, Wounded
from projections.fold import fit, fold
from projections.state import State


@fit(Wounded, Healed, Rested)
def is_living(state: State, event: Wounded | Healed | Rested) -> bool:
    return state.is_living(event.character)


@fold(Wounded)
def wound(state: State, event: Wounded) -> None:
    character = state.edit(state.characters[event.character])
    shielded = min(event.amount, event.threshold, character.stamina)
    character.stamina -= shielded
    character.hp = max(0, character.hp - (event.amount - shielded))


@fold(Healed)
def heal(state: State, event: Healed) -> None:
    character = state.edit(state.characters[event.character])
    character.hp = min(character.max_hp, character.hp + event.amount)


@fold(Rested)
def rest(state: State, event: Rested) -> None:
    character = state.edit(state.characters[event.character])
    character.stamina = character.max_stamina
    character.fatigue = 0
