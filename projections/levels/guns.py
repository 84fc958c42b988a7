"""The projection of guns in Levels: their ammunition, and who has fired in this round."""

from events.levels.guns import BurstFired, GunReloaded, RoundsFired, SingleShotFired
from events.marks import Internal, Public
from projections.encounter import Encounter
from projections.fold import fit, fold, item_exists, premise
from projections.records import Record, record, shown
from projections.roll import can_act
from projections.state import Item, State
from projections.views.sight import Sight


@record("magazines", of=Item, always=True)
class Magazine(Record, kw_only=True):
    fired: Internal[int] = 0


@record("bursts", of=Encounter, always=True)
class Bursts(Record, kw_only=True):
    latest: Internal[dict[str, int]] = {}
    """The round in which each shooter last fired a burst."""
    latest_shot: Internal[dict[str, int]] = {}
    """The round in which each shooter last fired a single shot."""


@shown(Item)
def loaded(source: State | Sight, gun: Item) -> Public[int | None]:
    """The rounds in a gun, if they are counted."""
    capacity: int | None = gun.traits.get("ammunition")
    return None if capacity is None else max(0, capacity - source.get(Magazine, gun.id).fired)


def has_fired_a_burst(state: State, shooter: str) -> bool:
    encounter = state.find(Encounter)
    return encounter is not None and state.get(Bursts).latest.get(shooter) == encounter.round


def has_fired(state: State, shooter: str) -> bool:
    encounter, bursts = state.find(Encounter), state.get(Bursts)
    return encounter is not None and encounter.round in (bursts.latest.get(shooter), bursts.latest_shot.get(shooter))


fit(RoundsFired, GunReloaded)(item_exists)


@fit(BurstFired)
def can_fire(state: State, event: BurstFired) -> bool:
    return can_act(state, event.character, event.hits, event.gear)


@premise(BurstFired)
def has_the_whole_round(state: State, event: BurstFired) -> bool:
    return not has_fired(state, event.character)


@fit(SingleShotFired)
def has_time_for_a_shot(state: State, event: SingleShotFired) -> bool:
    return not has_fired_a_burst(state, event.character)


@fold(SingleShotFired)
def take_part_of_the_round(state: State, event: SingleShotFired) -> None:
    if encounter := state.find(Encounter):
        state.change(Bursts).latest_shot[event.character] = encounter.round


@fold(BurstFired)
def take_the_round(state: State, event: BurstFired) -> None:
    if encounter := state.find(Encounter):
        state.change(Bursts).latest[event.character] = encounter.round


@fold(RoundsFired)
def fire(state: State, event: RoundsFired) -> None:
    state.change(Magazine, event.item).fired += event.rounds


@fold(GunReloaded)
def reload(state: State, event: GunReloaded) -> None:
    state.change(Magazine, event.item).fired = 0
