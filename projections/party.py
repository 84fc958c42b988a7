from bisect import insort

from events.character import CharacterCreated
from events.funeral import CharacterDied, CharacterResurrected
from projections.fold import fold
from projections.state import State


@fold(CharacterCreated)
def enlist(state: State, event: CharacterCreated) -> None:
    if event.party:
        state.edit(state.party).members.append(event.character)


@fold(CharacterDied)
def fall(state: State, event: CharacterDied) -> None:
    _transfer(state, event.character, state.party.members, state.party.fallen)


@fold(CharacterResurrected)
def rejoin(state: State, event: CharacterResurrected) -> None:
    _transfer(state, event.character, state.party.fallen, state.party.members)


def _transfer(state: State, character: str, leaving: list[str], joining: list[str]) -> None:
    if character in leaving:
        state.edit(state.party)
        leaving.remove(character)
        insort(joining, character, key=lambda id: state.characters[id].order)
