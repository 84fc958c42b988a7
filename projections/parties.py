"""Which parties there are, what goes along when characters move, and where each character has been."""

from collections.abc import Callable, Collection

from msgspec.structs import replace

from events.ids import id_for, is_secret, name_in
from events.marks import Internal, Public, Secret
from events.parties import (
    CharactersArrived,
    CharactersLeft,
    Entered,
    PartyFormed,
    PartyMerged,
    PartyRenamed,
    StashTakenAlong,
    StayBegan,
    StayEnded,
)
from events.seat import MAIN, Stay
from projections.calendar import share_almanac, stop_waiting_for_the_merged
from projections.character import Party, move_character
from projections.conditions import part_from_sources
from projections.encounter import Encounter
from projections.fold import character_exists, fit, fold, rests_on_nothing
from projections.gear import held_by, move_to_stash
from projections.namesakes import called
from projections.records import Record, record, shown
from projections.state import Character, Formed, Parties, State
from projections.story import open_session
from projections.views.marked import Json
from projections.views.sight import Sight

FIRST_NAME = "Main party"

WHEN_LEAVING: list[Callable[[State, Collection[str]], None]] = []
"""Hooks that a rule set adds, called with a party's state and the ids of the characters who are leaving it."""


@record("itineraries", always=True, worldwide=True)
class Itinerary(Record, kw_only=True):
    """The parties that a character has been with. It outlasts their retiring, and one who never left needs none."""

    ended: Internal[tuple[Stay, ...]] = ()
    since: Internal[int] = 0
    """The position at which they came to their current party. Their first party counts from its start."""


@shown(Parties, spread=True)
def open_parties(sight: Sight, parties: Parties) -> Secret[Json]:
    return {id: {"name": parties.ever[id].name} for id in parties.open}


@shown(Party, spread=True, words={"id": None})
def which_party(sight: Sight, party: Party) -> Public[Json]:
    formed = parties.ever.get(sight.party) if (parties := sight.find(Parties)) else None
    return {"id": sight.party, "name": formed.name} if formed else {}


def name_of(state: State, party: str) -> str:
    return formed.name if (parties := state.find(Parties)) and (formed := parties.ever.get(party)) else FIRST_NAME


def merged_into(state: State, party: str) -> list[str]:
    """A party's id, then each that it was merged into in turn. An unknown party counts as the first party."""
    if (parties := state.find(Parties)) is None or party not in parties.ever:
        return [MAIN]
    line = [party]
    while into := parties.ever[line[-1]].into:
        line.append(into)
    return line


@fit(Entered)
def is_there(state: State, event: Entered) -> bool:
    return not event.rests_on_it or event.party in state.parties


@fit(PartyFormed)
def is_new(state: State, event: PartyFormed) -> bool:
    """Whether an open party forms one with an unused id. No id is reused, since who may read an entry goes by it."""
    is_taken = event.party in parties.ever if (parties := state.find(Parties)) else event.party == MAIN
    return state.party in state.parties and not is_taken


@fold(PartyFormed)
def form(state: State, event: PartyFormed) -> None:
    if not state.is_split:
        state.put(Parties(ever={MAIN: Formed(FIRST_NAME)}, open=[MAIN], first_split=event.position))
    parties = state.change(Parties)
    parties.ever[event.party] = Formed(event.name, event.position, out_of=state.party)
    parties.open.append(event.party)
    share_almanac(state, state.of(event.party))


@fit(PartyRenamed)
def has_a_name(state: State, event: PartyRenamed) -> bool:
    return state.is_split and state.party in state.parties


@fold(PartyRenamed)
def rename(state: State, event: PartyRenamed) -> None:
    ever = state.change(Parties).ever
    ever[state.party] = replace(ever[state.party], name=event.name)


@fit(CharactersLeft)
def can_leave(state: State, event: CharactersLeft) -> bool:
    encounter = state.get(Encounter)
    return event.to in state.parties and all(
        id in state.characters and id not in encounter.initiative and id not in encounter.awaited
        for id in event.characters
    )


@fold(CharactersLeft)
def leave(state: State, event: CharactersLeft) -> None:
    _move(state, event.characters, state.of(event.to), event.position)


def _move(state: State, ids: Collection[str], to: State, position: int) -> None:
    part_from_sources(state, leaving := set(ids))
    for goes_with in WHEN_LEAVING:
        goes_with(state, leaving)
    for character in [state.characters[id] for id in ids]:
        for item in held_by(state, character.id):
            state.move(state.items[item], to)
        move_character(state, character, to)
        for condition in character.conditions.values():
            # They counted by places and rounds of the encounter that is left behind.
            condition.place, condition.counted = None, 0
        _end_stay(state, character.id, position, following=position)
        if character.party:
            to.change(Party).last_arrival = position


def _end_stay(state: State, character: str, position: int, *, following: int) -> None:
    itinerary = state.change(Itinerary, character)
    itinerary.ended, itinerary.since = (*itinerary.ended, Stay(state.party, itinerary.since, position)), following


@fit(CharactersArrived)
def have_come_and_can_be_told_apart(state: State, event: CharactersArrived) -> bool:
    """Whether the named characters did arrive, and no arrival shares a name with anyone here.

    A merge takes whoever is with its party, and after an undo those may be others than the event names.
    """
    touched = (id for kind, id in state.journal or () if kind is Character and id in state.characters)
    come = {id for id in touched if not state.before(Character, id)}
    return all(id in come or not state.holding(Character, id) for id in event.characters) and all(
        len(called(state, state.characters[id].name)) == 1 for id in come
    )


@fit(StashTakenAlong)
def is_in_the_stash(state: State, event: StashTakenAlong) -> bool:
    return event.to in state.parties and all(id in state.items and not state.items[id].owner for id in event.items)


@fold(StashTakenAlong)
def take_along(state: State, event: StashTakenAlong) -> None:
    for id in event.items:
        move_to_stash(state, state.items[id], state.of(event.to))


@fit(PartyMerged)
def can_merge(state: State, event: PartyMerged) -> bool:
    return {state.party, event.into} <= {*state.parties} and not (open_session(state) or state.find(Encounter))


@fold(PartyMerged)
def merge(state: State, event: PartyMerged) -> None:
    parties, into = state.change(Parties), state.of(event.into)
    parties.ever[state.party] = replace(parties.ever[state.party], until=event.position, into=event.into)
    parties.open.remove(state.party)
    _move(state, list(state.characters), into, event.position)
    for id in list(held_by(state, None)):
        move_to_stash(state, state.items[id], into)
    _pool_resources(state, into)
    stop_waiting_for_the_merged(into)
    for each in state.own_records():
        if each.single:
            state.drop(each)
        else:
            state.move(each, into)


def _pool_resources(state: State, into: State) -> None:
    """Merge a party's resources into another's. Purses of one name add up, and clocks, having maximums, stay apart."""
    for id, brought in state.get(Party).resources.items():
        pool = into.change(Party).resources
        namesake = next((each for each in pool if each.casefold() == id.casefold()), None)
        if namesake is None:
            pool[id] = brought
        elif pool[namesake].max is None and brought.max is None:
            pool[namesake] = replace(pool[namesake], current=pool[namesake].current + brought.current)
        else:
            numbered = (id_for(f"{name_in(id)} {number}", secret=is_secret(id)) for number in range(2, len(pool) + 2))
            pool[next(each for each in numbered if each not in pool)] = brought


rests_on_nothing(StayEnded)
fit(StayBegan)(character_exists)


@fold(StayEnded)
def retire(state: State, event: StayEnded) -> None:
    _end_stay(state, event.character, event.position, following=0)


@fold(StayBegan)
def come_back(state: State, event: StayBegan) -> None:
    state.change(Itinerary, event.character).since = event.position
    if state.characters[event.character].party:
        state.change(Party).last_arrival = event.position
