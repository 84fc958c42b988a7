from events.encounter import EncounterEnded, EncounterJoined, EncounterLeft, EncounterStarted, MovedInOrder, TurnPassed
from projections.condition import count_down, timed_conditions
from projections.fold import fit, fold
from projections.state import Encounter, State


@fit(EncounterStarted)
def can_start(state: State, event: EncounterStarted) -> bool:
    return state.encounter is None and all(map(state.is_living, event.order))


@fold(EncounterStarted)
def start(state: State, event: EncounterStarted) -> None:
    order, initiative = list(event.order), dict(event.initiative)
    state.put(Encounter(turn=order[0], order=order, initiative=initiative, purpose=event.purpose))


@fit(TurnPassed, EncounterEnded)
def is_open(state: State, event: TurnPassed | EncounterEnded) -> bool:
    return state.encounter is not None


@fold(TurnPassed)
def pass_turn(state: State, event: TurnPassed) -> None:
    _advance(state, _edit(state))


@fit(EncounterJoined)
def can_join(state: State, event: EncounterJoined) -> bool:
    return state.encounter is not None and state.is_living(event.character) and not _takes_part(state, event.character)


@fold(EncounterJoined)
def join(state: State, event: EncounterJoined) -> None:
    encounter = _edit(state)
    slower = (place for place, id in enumerate(encounter.order) if encounter.initiative[id] < event.initiative)
    encounter.order.insert(next(slower, len(encounter.order)), event.character)
    encounter.initiative[event.character] = event.initiative
    encounter.turn = encounter.turn or event.character


@fit(EncounterLeft)
def can_leave(state: State, event: EncounterLeft) -> bool:
    return _takes_part(state, event.character)


@fold(EncounterLeft)
def leave(state: State, event: EncounterLeft) -> None:
    encounter = _edit(state)
    if encounter.turn == event.character:
        _advance(state, encounter, without=event.character)
    encounter.order.remove(event.character)
    del encounter.initiative[event.character]


@fit(MovedInOrder)
def can_move(state: State, event: MovedInOrder) -> bool:
    return _takes_part(state, event.character) and _takes_part(state, event.before or event.character)


@fold(MovedInOrder)
def move(state: State, event: MovedInOrder) -> None:
    order = _edit(state).order
    order.remove(event.character)
    order.insert(order.index(event.before) if event.before else len(order), event.character)


@fold(EncounterEnded)
def end(state: State, event: EncounterEnded) -> None:
    encounter = _edit(state)
    for character, name, _ in timed_conditions(state, encounter):
        del state.edit(character).conditions[name]
    state.drop(encounter)


def _advance(state: State, encounter: Encounter, without: str | None = None) -> None:
    """Go on to the next of the living. If there is none, it is nobody's turn."""
    order = encounter.order
    first = order.index(encounter.turn) + 1 if encounter.turn else 0
    places = range(first, first + len(order))
    able = (place for place in places if (id := order[place % len(order)]) != without and state.is_living(id))
    if (last := next(able, None)) is None:
        encounter.turn = None
        return
    encounter.turn = order[last % len(order)]
    if is_new_round := last >= len(order):
        encounter.round, encounter.bursts = encounter.round + 1, []
    reached = {order[place % len(order)] for place in range(first, last + 1)}
    count_down(state, encounter, reached, is_new_round=is_new_round)


def _takes_part(state: State, character: str) -> bool:
    return state.encounter is not None and character in state.encounter.initiative


def _edit(state: State) -> Encounter:
    assert state.encounter
    return state.edit(state.encounter)
