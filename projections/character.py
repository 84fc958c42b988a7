"""The projection of characters: who exists, and who is in the party."""

from bisect import insort
from copy import deepcopy

import msgspec

from events.character import (
    CharacterAnnotated,
    CharacterCreated,
    CharacterHidden,
    CharacterIdentified,
    CharacterRenamed,
    CharacterRetired,
    CharacterReturned,
    CharacterRevealed,
    CharacterVeiled,
    RosterImported,
    SideChanged,
)
from events.health import CharacterDied, CharacterResurrected
from events.marks import Internal, Named
from projections.conditions import end_sustained
from projections.fold import character_exists, fit, fold, rests_on_nothing
from projections.namesakes import called, enter_name, remove_name
from projections.records import Record, record, with_attached
from projections.state import Character, Resource, State


@record("party", single=True, always=True, words={"members": None, "fallen": None})
class Party(Record, kw_only=True):
    """The living and the dead of the party, each in order of creation."""

    members: Named[list[str]] = []
    fallen: Named[list[str]] = []
    resources: Internal[dict[str, Resource]] = {}
    last_arrival: Internal[int] = 0
    """The position at which a member last came from another party. Not all of them were there for what is older."""


@record("census", single=True, always=True, worldwide=True)
class Census(Record, kw_only=True):
    """How many characters there have ever been, which gives each its place in the order of creation."""

    created: Internal[int] = 0


rests_on_nothing(RosterImported)


@fit(CharacterCreated)
def can_create(state: State, event: CharacterCreated) -> bool:
    return not state.holding(Character, event.character)


@fold(CharacterCreated)
def create(state: State, event: CharacterCreated) -> None:
    state.change(Census).created += 1
    character = Character(
        id=event.character,
        name=event.name,
        order=state.get(Census).created,
        party=event.party,
        hidden=event.hidden,
        hp=event.hp,
        max_hp=event.hp,
        stamina=event.stamina,
        max_stamina=event.stamina,
        pain_threshold=event.pain_threshold,
        attributes=dict(event.attributes),
        gm_notes=event.gm_notes,
    )
    state.put(character)


fit(CharacterRevealed, CharacterHidden, CharacterRenamed, CharacterAnnotated, SideChanged, CharacterRetired)(
    character_exists
)


@fold(CharacterRevealed)
def reveal(state: State, event: CharacterRevealed) -> None:
    state.edit(state.characters[event.character]).hidden = False


@fold(CharacterHidden)
def hide(state: State, event: CharacterHidden) -> None:
    state.edit(state.characters[event.character]).hidden = True


@fold(CharacterRenamed)
def rename(state: State, event: CharacterRenamed) -> None:
    remove_name(state, event.character)
    enter_name(state, event.character, event.name)
    state.edit(state.characters[event.character]).name = event.name


fit(CharacterVeiled)(character_exists)


@fit(CharacterIdentified)
def is_veiled(state: State, event: CharacterIdentified) -> bool:
    return character_exists(state, event) and state.characters[event.character].true_name is not None


@fold(CharacterVeiled, CharacterIdentified)
def veil_or_identify(state: State, event: CharacterVeiled | CharacterIdentified) -> None:
    state.change(Character, event.character).true_name = event.true_name if isinstance(event, CharacterVeiled) else None


@fold(CharacterAnnotated)
def annotate(state: State, event: CharacterAnnotated) -> None:
    state.edit(state.characters[event.character]).gm_notes = event.gm_notes


@fold(SideChanged)
def change_side(state: State, event: SideChanged) -> None:
    state.edit(state.characters[event.character]).party = event.party
    _leave(state, event.character)
    if event.party:
        party = state.change(Party)
        _join(state, event.character, party.members if state.is_living(event.character) else party.fallen)


@fold(CharacterRetired)
def retire(state: State, event: CharacterRetired) -> None:
    end_sustained(state, state.characters[event.character])
    _leave(state, event.character)
    remove_name(state, event.character)
    state.drop(state.characters[event.character])


@fit(CharacterReturned)
def can_return(state: State, event: CharacterReturned) -> bool:
    return not state.holding(Character, event.character) and not called(state, event.name)


@fold(CharacterReturned)
def come_back(state: State, event: CharacterReturned) -> None:
    for kind in with_attached(Character):
        if kind.collection in event.sheet:
            state.put(msgspec.convert(deepcopy(event.sheet[kind.collection]), kind))
    character = state.characters[event.character]
    character.name = event.name
    end_sustained(state, character)
    _enrol(state, character)


def _enrol(state: State, character: Character) -> None:
    enter_name(state, character.id, character.name)
    if character.party:
        party = state.change(Party)
        _join(state, character.id, party.fallen if character.fate else party.members)


def move_character(state: State, character: Character, to: State) -> None:
    """Move a character's records to another party, and update both parties' members and names."""
    _leave(state, character.id)
    remove_name(state, character.id)
    state.move(character, to)
    _enrol(to, character)


@fold(CharacterCreated)
def enlist(state: State, event: CharacterCreated) -> None:
    if event.party:
        state.change(Party).members.append(event.character)


@fold(CharacterDied)
def fall(state: State, event: CharacterDied) -> None:
    if _leave(state, event.character):
        _join(state, event.character, state.change(Party).fallen)


@fold(CharacterResurrected)
def rejoin(state: State, event: CharacterResurrected) -> None:
    if _leave(state, event.character):
        _join(state, event.character, state.change(Party).members)


def _leave(state: State, character: str) -> bool:
    party = state.get(Party)
    for roll in (party.members, party.fallen):
        if character in roll:
            state.edit(party)
            roll.remove(character)
            return True
    return False


def _join(state: State, character: str, roll: list[str]) -> None:
    insort(roll, character, key=lambda id: state.characters[id].order)
