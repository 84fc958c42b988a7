"""An index of characters by name, so that telling whether a name is free needs no search."""

import re

from events.character import CharacterCreated, CharacterRenamed
from events.marks import Internal
from projections.fold import fold, premise
from projections.records import Record, record
from projections.state import State

_NUMBERED = re.compile(r"(.*\S)\s+([1-9][0-9]{0,8})\s*")


@record("namesakes")
class Namesakes(Record, kw_only=True):
    """The characters whose names differ only by a number, under what the names share. A bare name counts as 0."""

    numbers: Internal[dict[str, int]] = {}


def split_name(name: str) -> tuple[str, int]:
    """Split a name into its stem and number: "Orc 2" is the second Orc, and "Orc" has the number 0."""
    numbered = _NUMBERED.fullmatch(name)
    return (numbered[1], int(numbered[2])) if numbered else (name, 0)


def namesakes(state: State, stem: str) -> dict[str, int]:
    """The characters whose name is `stem`, with or without a number, each with their number."""
    found = state.find(Namesakes, _key(stem))
    return found.numbers if found else {}


def called(state: State, name: str) -> list[str]:
    """The ids of the characters who have this name, whatever its case and spacing."""
    stem, number = split_name(name)
    return [id for id, theirs in namesakes(state, stem).items() if theirs == number]


@premise(CharacterCreated, CharacterRenamed)
def has_a_name_of_their_own(state: State, event: CharacterCreated | CharacterRenamed) -> bool:
    return called(state, event.name) in ([], [event.character])


@fold(CharacterCreated)
def enter(state: State, event: CharacterCreated) -> None:
    enter_name(state, event.character, event.name)


def enter_name(state: State, id: str, name: str) -> None:
    stem, number = split_name(name)
    if (key := _key(stem)) not in state[Namesakes]:
        state.put(Namesakes(id=key))
    state.edit(state[Namesakes][key]).numbers[id] = number


def remove_name(state: State, id: str) -> None:
    others = state.change(Namesakes, _key(split_name(state.characters[id].name)[0]))
    del others.numbers[id]
    if not others.numbers:
        state.drop(others)


def _key(stem: str) -> str:
    return " ".join(stem.casefold().split())
