from typing import Any

from msgspec import structs

from events.house import ArmorDefined, HouseRulesChanged, KindOfRest, RestDefined, Spell, SpellDefined
from projections.fold import fold
from projections.state import State


@fold(HouseRulesChanged)
def change(state: State, event: HouseRulesChanged) -> None:
    _amend(state, **event.settings)


@fold(SpellDefined)
def define_spell(state: State, event: SpellDefined) -> None:
    spell = Spell(bound=event.bound, recall_cost=event.recall_cost, past_obstacles=event.past_obstacles)
    _amend(state, spells=state.campaign.house.spells | {event.name: spell})


@fold(ArmorDefined)
def define_armor(state: State, event: ArmorDefined) -> None:
    _amend(state, armors=state.campaign.house.armors | {event.name: event.soak})


@fold(RestDefined)
def define_rest(state: State, event: RestDefined) -> None:
    rest = KindOfRest(hours=event.hours, heals=event.heals, resources=event.resources)
    _amend(state, rests=state.campaign.house.rests | {event.name: rest})


def _amend(state: State, **settings: Any) -> None:
    campaign = state.edit(state.campaign)
    campaign.house = structs.replace(campaign.house, **settings)
