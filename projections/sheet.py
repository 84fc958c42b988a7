"""The numbers on a sheet."""

from events.sheet import SheetEdited, ValuesOverruled, ValuesSet
from projections.fold import character_exists, fit, fold
from projections.state import Character, State

fit(SheetEdited, ValuesSet, ValuesOverruled)(character_exists)


@fold(SheetEdited)
def edit(state: State, event: SheetEdited) -> None:
    """Edit a sheet. A new maximum keeps the wounds, but never fells the standing nor lifts those who are down."""
    character = state.edit(state.characters[event.character])
    if event.hp is not None:
        set_max_hp(character, event.hp)
        if event.forgets and character.hp:
            character.unshown_wounds = 0
    if event.stamina is not None:
        by = event.stamina - character.max_stamina
        character.stamina, unshown = _moved(character.stamina, character.unshown_strain, by, 0)
        character.max_stamina, character.unshown_strain = event.stamina, 0 if event.forgets else unshown
    if event.pain_threshold is not None or "pain_threshold" in event.cleared:
        character.pain_threshold = event.pain_threshold


def set_max_hp(character: Character, most: int) -> None:
    if character.hp:
        character.hp, character.unshown_wounds = _moved(
            character.hp, character.unshown_wounds, most - character.max_hp, 1
        )
    character.max_hp = most


def _moved(current: int, unshown: int, by: int, least: int) -> tuple[int, int]:
    """The current value and the unshown loss after a maximum moves `by` so much. A rise first cancels that loss."""
    if by >= 0:
        return current + max(0, by - unshown), max(0, unshown - by)
    return max(least, current + by), unshown + max(0, least - current - by)


@fold(ValuesSet)
def set_values(state: State, event: ValuesSet) -> None:
    character = state.edit(state.characters[event.character])
    for name in event.removed:
        character.attributes.pop(name, None)
    character.attributes |= event.attributes


@fold(ValuesOverruled)
def overrule(state: State, event: ValuesOverruled) -> None:
    character = state.edit(state.characters[event.character])
    if event.hp is not None:
        character.hp, character.unshown_wounds = min(event.hp, character.max_hp), 0
    if event.stamina is not None:
        character.stamina, character.unshown_strain = min(event.stamina, character.max_stamina), 0
    if event.temp_hp is not None:
        character.temp_hp = event.temp_hp
