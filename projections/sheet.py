from events.sheet import LevelRaised, SheetEdited, ValuesOverruled, ValuesSet
from projections.fold import character_exists, character_lives, fit, fold
from projections.state import State

fit(SheetEdited, ValuesSet, ValuesOverruled)(character_exists)
fit(LevelRaised)(character_lives)


@fold(SheetEdited)
def edit(state: State, event: SheetEdited) -> None:
    """A new maximum keeps the wounds, but never fells someone who stands nor lifts someone who is down."""
    character = state.edit(state.characters[event.character])
    if event.hp is not None:
        character.hp = character.hp and max(1, character.hp + event.hp - character.max_hp)
        character.max_hp = event.hp
    if event.stamina is not None:
        character.stamina = max(0, character.stamina + event.stamina - character.max_stamina)
        character.max_stamina = event.stamina
    if event.pain_threshold is not None or "pain_threshold" in event.cleared:
        character.pain_threshold = event.pain_threshold
    if event.magic_user is not None:
        character.magic_user = event.magic_user
    character.armor = event.armor or character.armor


@fold(ValuesSet)
def set_values(state: State, event: ValuesSet) -> None:
    character = state.edit(state.characters[event.character])
    for name in event.removed:
        character.attributes.pop(name, None)
        character.levels.pop(name, None)
    character.attributes |= event.attributes
    character.levels |= event.levels


@fold(LevelRaised)
def advance(state: State, event: LevelRaised) -> None:
    levels = state.edit(state.characters[event.character]).levels
    levels[event.skill] = min(event.top, levels.get(event.skill, event.start) + event.steps)


@fold(ValuesOverruled)
def overrule(state: State, event: ValuesOverruled) -> None:
    character = state.edit(state.characters[event.character])
    if event.hp is not None:
        character.hp = min(event.hp, character.max_hp)
    if event.stamina is not None:
        character.stamina = min(event.stamina, character.max_stamina)
    if event.temp_hp is not None:
        character.temp_hp = event.temp_hp
    if event.fatigue is not None:
        character.fatigue = event.fatigue
