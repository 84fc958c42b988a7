"""Previewing a move between parties, by making it in a copy of the state."""

from random import Random

from campaign import clock
from campaign.commands.parties import MergeParty, Move
from campaign.engine.deciding import decide
from campaign.engine.scene import Scene
from campaign.history.replay import state_at
from campaign.wire.history import DateMove, EndingCondition, MovePreview
from events.ids import name_in
from events.seat import Seat
from events.store.log import Log
from events.turns import holder_of
from projections.calendar import Calendar, Date
from projections.encounter import Encounter
from projections.parties import name_of
from projections.state import Character, State


def preview_move(log: Log, gm: Seat, move: Move | MergeParty) -> MovePreview:
    """Return the conditions that a move would end, the dates that it would change and the turns that it would cut."""
    world = state_at(log, head := log.head())
    had = {id: (each.name, list(each.conditions)) for id, each in world.everyone().items()}
    dates = {id: _date_with(world, id) for id in had}
    parties = {state.party: _date_in(state) for state in world.everywhere()}
    homes = {id: state.party for state in world.everywhere() for id in state.characters}
    takers = _whose_turn(world)
    decide(move, Scene(world.of(gm.party), gm, {}, Random(), clock.now()), head + 1)
    now = world.everyone()
    ending = [
        EndingCondition(name, name_in(each))
        for id, (name, conditions) in had.items()
        for each in conditions
        if id in now and each not in now[id].conditions
    ]
    waits = [(name_of(world, it.party), parties.get(it.party), _date_in(it)) for it in world.everywhere()]
    moved = (id for state in world.everywhere() for id in state.characters if homes.get(id) != state.party)
    waits += [(now[id].name, dates[id], _date_with(world, id)) for id in moved if now[id].party]
    alike: dict[tuple[str, str], list[str]] = {}
    for name, before, after in waits:
        if before and after and before != after:
            alike.setdefault((before, after), []).append(name)
    interrupted = [now[id].name for id in takers if id not in _whose_turn(world)]
    return MovePreview(ending, [DateMove(names, *ends) for ends, names in alike.items()], interrupted)


def _whose_turn(world: State) -> list[str]:
    return [holder_of(fight.turn) for state in world.everywhere() if (fight := state.find(Encounter)) and fight.turn]


def _date_in(state: State) -> str | None:
    calendar, date = state.find(Calendar), state.find(Date)
    return f"{calendar.in_words(date.today)}, {date.hour:02}:00" if calendar and date else None


def _date_with(world: State, character: str) -> str | None:
    return _date_in(world.holding(Character, character) or world)
