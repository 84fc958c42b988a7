"""Which creatures and prepared encounters there are. No view shows them, and their bodies stay in the log."""

from events.bestiary import (
    CreatureRemoved,
    CreaturesDefined,
    EncounterPrepared,
    EncounterSprung,
    PreparedEncounterRemoved,
)
from events.marks import Internal, Secret
from events.story import Reward
from projections.encounter import Encounter
from projections.fold import fit, fold, rests_on_nothing
from projections.records import Record, record, shown
from projections.state import State
from projections.story import in_words
from projections.views.sight import Sight


@record("creatures", worldwide=True)
class Creature(Record, kw_only=True):
    name: Internal[str]
    about: Internal[str] = ""
    position: Internal[int]


@record("prepared_encounters", worldwide=True)
class PreparedEncounter(Record, kw_only=True):
    name: Internal[str]
    creatures: Internal[tuple[str, ...]]
    position: Internal[int]


@record("sprung", of=Encounter, under="prepared")
class Sprung(Record, kw_only=True):
    name: Secret[str]
    notes: Secret[str | None] = None
    reward: Internal[Reward | None] = None


@shown(Sprung)
def loot(sight: Sight, sprung: Sprung) -> Secret[str | None]:
    return in_words(sprung.reward) if sprung.reward else None


def fights_with(state: State, creature: str) -> list[PreparedEncounter]:
    """The prepared encounters that use a creature."""
    return [each for each in state[PreparedEncounter].values() if creature in each.creatures]


rests_on_nothing(CreaturesDefined)


@fold(CreaturesDefined)
def define(state: State, event: CreaturesDefined) -> None:
    for each in event.templates:
        state.put(Creature(id=each.id, name=each.name, about=each.about, position=event.position))


@fit(CreatureRemoved)
def is_unneeded(state: State, event: CreatureRemoved) -> bool:
    return event.creature in state[Creature] and not fights_with(state, event.creature)


@fold(CreatureRemoved)
def remove(state: State, event: CreatureRemoved) -> None:
    state.drop(state[Creature][event.creature])


@fit(EncounterPrepared)
def has_its_creatures(state: State, event: EncounterPrepared) -> bool:
    return all(each.creature in state[Creature] for each in event.plan.foes)


@fold(EncounterPrepared)
def prepare(state: State, event: EncounterPrepared) -> None:
    plan, creatures = event.plan, tuple(each.creature for each in event.plan.foes)
    state.put(PreparedEncounter(id=event.encounter, name=plan.name, creatures=creatures, position=event.position))


@fit(PreparedEncounterRemoved)
def is_prepared(state: State, event: PreparedEncounterRemoved) -> bool:
    return event.encounter in state[PreparedEncounter]


@fold(PreparedEncounterRemoved)
def discard(state: State, event: PreparedEncounterRemoved) -> None:
    state.drop(state[PreparedEncounter][event.encounter])


@fit(EncounterSprung)
def has_begun(state: State, event: EncounterSprung) -> bool:
    return state.find(Encounter) is not None


@fold(EncounterSprung)
def spring(state: State, event: EncounterSprung) -> None:
    state.put(Sprung(name=event.name, notes=event.notes, reward=event.loot))
