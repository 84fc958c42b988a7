"""How an encounter starts, passes its turn, changes its order and ends."""

from events.character import CharacterRetired
from events.turns import (
    EncounterEnded,
    EncounterJoined,
    EncounterLeft,
    EncounterStarted,
    MovedInOrder,
    TurnDelayed,
    TurnPassed,
    holder_of,
    slot_of,
)
from projections.conditions import (
    bound_to_turns,
    count_down,
    end_condition,
    lose_a_round,
    mark_turn,
    note_bystander,
    timed_conditions,
    vacate,
)
from projections.encounter import Encounter
from projections.fold import fit, fold, premise
from projections.state import State


@fit(CharacterRetired)
def is_out_of_it(state: State, event: CharacterRetired) -> bool:
    return not _takes_part(state, event.character)


@fold(CharacterRetired)
def stop_waiting(state: State, event: CharacterRetired) -> None:
    if event.character in state.get(Encounter).awaited:
        del state.change(Encounter).awaited[event.character]


@fit(EncounterStarted)
def can_start(state: State, event: EncounterStarted) -> bool:
    return state.find(Encounter) is None and all(map(state.is_living, (*event.order, *(event.awaited or ()))))


@fold(EncounterStarted)
def start(state: State, event: EncounterStarted) -> None:
    encounter = Encounter(
        order=list(event.order),
        initiative=dict(event.initiative),
        purpose=event.purpose,
        tiebreaks=dict(event.tiebreaks or {}),
        ties=event.ties,
        bands=dict(event.bands or {}),
        awaited=dict(event.awaited or {}),
        listed=list(event.listed),
        is_gathering=bool(event.awaited),
    )
    state.put(encounter)
    for character, _, condition in timed_conditions(state, encounter):
        state.edit(character)
        condition.place, condition.counted = None, 0
    if not encounter.is_gathering:
        encounter.turn, encounter.had_turn = event.order[0], {event.order[0]: None}
        mark_turn(state, event.order[0], "turn_start")


@fit(TurnPassed)
def is_due(state: State, event: TurnPassed) -> bool:
    """Whether a turn follows on from the one before it. It needn't if whoever had that one now never joined."""
    if (encounter := state.find(Encounter)) is None or event.round is None:
        return encounter is not None
    if event.ending in encounter.initiative and (encounter.turn, encounter.round) != (event.ending, event.round):
        return False
    if event.to is not None and not (event.to in encounter.initiative and state.is_living(holder_of(event.to))):
        return False
    rounds_on = event.round + event.ends_round - encounter.round
    return rounds_on == 1 or (rounds_on == 0 and event.to not in encounter.had_turn)


@fold(TurnPassed)
def pass_turn(state: State, event: TurnPassed) -> None:
    encounter = state.change(Encounter)
    if event.round is None:
        _advance_by_place(state, encounter)
        return
    timed = timed_conditions(state, encounter)
    any_waits = timed and any(condition.until for _, _, condition in timed)
    if any_waits and encounter.turn:
        mark_turn(state, encounter.turn, "turn_end")
    if event.round + event.ends_round > encounter.round:
        if timed:
            count_down(state, encounter, None)
        _begin_round(encounter)
    reached = dict.fromkeys(filter(None, (*event.passed_over, event.to)))
    for slot in filter(encounter.initiative.__contains__, reached) if any_waits else ():
        mark_turn(state, slot, "turn_start")
        if slot != event.to:
            mark_turn(state, slot, "turn_end")
    encounter.turn, encounter.is_gathering = event.to, False
    encounter.had_turn |= reached
    if timed and any(condition.place in reached for _, _, condition in timed):
        count_down(state, encounter, reached)


def _begin_round(encounter: Encounter) -> None:
    encounter.round, encounter.had_turn, encounter.delayed = encounter.round + 1, {}, ()


@fit(TurnDelayed)
def can_delay(state: State, event: TurnDelayed) -> bool:
    encounter = state.get(Encounter)
    is_theirs = (encounter.turn, encounter.round) == (event.slot, event.round)
    return is_theirs and _takes_part(state, event.behind or event.slot)


@fold(TurnDelayed)
def delay(state: State, event: TurnDelayed) -> None:
    """Move the current slot later in the order. Its turn will start afresh, which conditions don't count as another."""
    encounter = state.change(Encounter)
    others = [slot for slot in encounter.order if slot != event.slot]
    _put_at(state, encounter, event.slot, others.index(event.behind) + 1 if event.behind else len(others))
    encounter.had_turn.pop(event.slot, None)
    encounter.delayed += (event.slot,)
    for _, _, condition in bound_to_turns(state, event.slot):
        condition.turns_off += 1


@fit(EncounterJoined)
def can_join(state: State, event: EncounterJoined) -> bool:
    return (
        state.find(Encounter) is not None
        and state.is_living(event.character)
        and not _takes_part(state, slot_of(event.character, event.nth))
        and (event.nth == 1 or _takes_part(state, slot_of(event.character, event.nth - 1)))
    )


@fold(EncounterJoined)
def join(state: State, event: EncounterJoined) -> None:
    encounter, slot = state.change(Encounter), slot_of(event.character, event.nth)
    encounter.initiative[slot] = event.initiative
    if event.tiebreak:
        encounter.tiebreaks[slot] = event.tiebreak
    place = _place_for(encounter, slot, event.alongside)
    encounter.order.insert(place, slot)
    encounter.bystanders = [other for other in encounter.bystanders if other != slot]
    encounter.awaited.pop(slot, None)
    if encounter.is_gathering:
        return
    if encounter.turn is None:
        encounter.turn = slot
        mark_turn(state, slot, "turn_start")
    if place <= encounter.order.index(encounter.turn):
        encounter.had_turn[slot] = None


def _place_for(encounter: Encounter, slot: str, alongside: str | None) -> int:
    if alongside in encounter.order and alongside:
        band = encounter.bands[slot] = encounter.bands.setdefault(alongside, alongside)
        return 1 + max(place for place, other in enumerate(encounter.order) if encounter.bands.get(other) == band)
    listed = {id: -place for place, id in enumerate(encounter.listed)}

    def rank(slot: str) -> tuple[int, float, int]:
        as_listed = listed.get(encounter.bands.get(slot, slot), -len(listed))
        return encounter.initiative[slot], encounter.tiebreaks.get(slot, 0), as_listed

    return next((at for at, other in enumerate(encounter.order) if rank(other) < rank(slot)), len(encounter.order))


@fit(EncounterLeft)
def can_leave(state: State, event: EncounterLeft) -> bool:
    return _takes_part(state, event.character) or event.character in state.get(Encounter).awaited


@premise(EncounterLeft)
def has_passed_the_turn_on(state: State, event: EncounterLeft) -> bool:
    return holder_of(state.get(Encounter).turn or "") != event.character


@fold(EncounterLeft)
def leave(state: State, event: EncounterLeft) -> None:
    encounter = state.change(Encounter)
    if holder_of(encounter.turn or "") == event.character:
        _advance_by_place(state, encounter, without=event.character)
    for slot in encounter.slots(event.character):
        vacate(state, encounter, slot)
        encounter.order.remove(slot)
        for by_slot in (encounter.initiative, encounter.tiebreaks, encounter.bands):
            by_slot.pop(slot, None)
    encounter.awaited.pop(event.character, None)
    note_bystander(state, encounter, state.characters[event.character])


@fit(MovedInOrder)
def can_move(state: State, event: MovedInOrder) -> bool:
    return all(_takes_part(state, slot) for slot in event.slots if slot)


@fold(MovedInOrder)
def move(state: State, event: MovedInOrder) -> None:
    encounter, (mover, before) = state.change(Encounter), event.slots
    others = [slot for slot in encounter.order if slot != mover]
    _put_at(state, encounter, mover, others.index(before) if before else len(others))


def _put_at(state: State, encounter: Encounter, slot: str, place: int) -> None:
    if encounter.order[place] != slot:
        vacate(state, encounter, slot)
        encounter.order.remove(slot)
        encounter.order.insert(place, slot)


@fit(EncounterEnded)
def is_open(state: State, event: EncounterEnded) -> bool:
    return state.find(Encounter) is not None


@fold(EncounterEnded)
def end(state: State, event: EncounterEnded) -> None:
    encounter = state.change(Encounter)
    for character, name, condition in timed_conditions(state, encounter):
        if condition.outlasts and condition.rounds:
            state.edit(character)
            condition.until, condition.turns_off, condition.place, condition.counted = None, 0, None, 0
        elif character.id in encounter.initiative or not event.spares_bystanders:
            end_condition(state, character, name)
    state.drop(encounter)


def _advance_by_place(state: State, encounter: Encounter, without: str | None = None) -> None:
    """Pass the turn as format 1 did: to the next of the living in the order, whether or not they have had a turn."""
    order, holders = encounter.order, list(map(holder_of, encounter.order))
    first = order.index(encounter.turn) + 1 if encounter.turn else 0
    places = range(first, first + len(order))
    able = (place for place in places if (id := holders[place % len(order)]) != without and state.is_living(id))
    if (last := next(able, None)) is None:
        encounter.turn = None
        return
    if is_new_round := last >= len(order):
        _begin_round(encounter)
    encounter.turn, encounter.had_turn = order[last % len(order)], dict.fromkeys(order[: last % len(order) + 1])
    reached = {order[place % len(order)] for place in range(first, last + 1)}
    for character, name, condition in timed_conditions(state, encounter):
        is_adrift = is_new_round and condition.since not in encounter.initiative
        if condition.rounds and character.id in encounter.initiative and (condition.since in reached or is_adrift):
            lose_a_round(state, character, name)
            condition.counted = encounter.round - is_adrift


def _takes_part(state: State, slot: str) -> bool:
    return slot in state.get(Encounter).initiative
