"""What Era adds to a sheet beside Q'ort, and what its attacks rest on."""

from events.era.sheet import ArmorDefined, EffortSpent, EraSheetBegun, EraSheetEdited, EraValuesOverruled, Fatigued
from events.health import Rested
from events.marks import Internal
from events.roll import Contested
from projections.combat.sheet import Armory, EraSheet
from projections.encounter import Encounter
from projections.fold import character_exists, character_lives, fit, fold, premise, rests_on_nothing
from projections.gear import MAGIC
from projections.records import Record, record
from projections.state import State

MAGIC.update(("str_bonus", "aim_bonus", "range_bonus", "acts_as_draw", "acts_as_grains"))


@record("efforts", of=Encounter, always=True)
class Efforts(Record, kw_only=True):
    round: Internal[int] = 0
    dyne: Internal[dict[str, int]] = {}
    """The DynE that each archer has spent in that round."""


def effort_of(state: State, archer: str) -> int:
    """The DynE that an archer has spent in the current round."""
    encounter, efforts = state.find(Encounter), state.get(Efforts)
    return efforts.dyne.get(archer, 0) if encounter and encounter.round == efforts.round else 0


@fit(EffortSpent)
def is_within_the_round(state: State, event: EffortSpent) -> bool:
    """Whether an arrow's effort is within the round's limit. The first arrow of a round always is."""
    spent = effort_of(state, event.character)
    return not (event.most and spent) or spent + event.dyne <= event.most


@fold(EffortSpent)
def exert(state: State, event: EffortSpent) -> None:
    if encounter := state.find(Encounter):
        efforts = state.change(Efforts)
        if efforts.round != encounter.round:
            efforts.round, efforts.dyne = encounter.round, {}
        efforts.dyne[event.character] = efforts.dyne.get(event.character, 0) + event.dyne


fit(EraSheetBegun, EraSheetEdited, EraValuesOverruled)(character_exists)
fit(Fatigued)(character_lives)


@fold(EraSheetBegun, EraSheetEdited)
def edit(state: State, event: EraSheetBegun | EraSheetEdited) -> None:
    sheet = state.change(EraSheet, event.character)
    if event.magic_user is not None:
        sheet.magic_user = event.magic_user
    sheet.armor = event.armor or sheet.armor


@fold(EraValuesOverruled)
def overrule(state: State, event: EraValuesOverruled) -> None:
    if event.fatigue is not None:
        state.change(EraSheet, event.character).fatigue = event.fatigue


@fold(Fatigued)
def tire(state: State, event: Fatigued) -> None:
    state.change(EraSheet, event.character).fatigue += event.dyne


@fold(Rested)
def rest(state: State, event: Rested) -> None:
    if sheet := state.find(EraSheet, event.character):
        state.edit(sheet).fatigue = 0


rests_on_nothing(ArmorDefined)


@fold(ArmorDefined)
def define_armor(state: State, event: ArmorDefined) -> None:
    state.change(Armory).armors[event.name] = event.soak


@premise(Contested)
def has_a_free_weapon(state: State, event: Contested) -> bool:
    return not (event.action == "strike" and event.gear and "locked" in state.characters[event.character].conditions)
