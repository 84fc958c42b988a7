from events.gun import BurstFired, GunReloaded, RoundsFired
from projections.contest import can_act
from projections.fold import fit, fold, item_exists
from projections.state import State

fit(RoundsFired, GunReloaded)(item_exists)


@fit(BurstFired)
def can_fire(state: State, event: BurstFired) -> bool:
    return can_act(state, event.character, event.hits, event.gear)


@fold(BurstFired)
def take_the_round(state: State, event: BurstFired) -> None:
    if state.encounter:
        state.edit(state.encounter).bursts.append(event.character)


@fold(RoundsFired)
def fire(state: State, event: RoundsFired) -> None:
    state.edit(state.items[event.item]).fired += event.rounds


@fold(GunReloaded)
def reload(state: State, event: GunReloaded) -> None:
    state.edit(state.items[event.item]).fired = 0
