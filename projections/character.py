from events.character import CharacterCreated, CharacterRevealed
from projections.fold import fit, fold
from projections.state import Character, State


@fit(CharacterCreated)
def can_create(state: State, event: CharacterCreated) -> bool:
    return event.character not in state.characters


@fold(CharacterCreated)
def create(state: State, event: CharacterCreated) -> None:
    state.edit(state.census).created += 1
    character = Character(
        id=event.character,
        name=event.name,
        order=state.census.created,
        party=event.party,
        hidden=event.hidden,
        hp=event.hp,
        max_hp=event.hp,
        stamina=event.stamina,
        max_stamina=event.stamina,
        pain_threshold=event.pain_threshold,
        magic_user=event.magic_user,
        armor=event.armor,
        attributes=dict(event.attributes),
        levels=dict(event.levels),
        gm_notes=event.gm_notes,
    )
    state.put(character)


@fit(CharacterRevealed)
def can_reveal(state: State, event: CharacterRevealed) -> bool:
    return event.character in state.characters


@fold(CharacterRevealed)
def reveal(state: State, event: CharacterRevealed) -> None:
    state.edit(state.characters[event.character]).hidden = False
