"""The events and records that every game has, for a rule set that records or reads them itself."""

from campaign.commands.house import DefineRest
from campaign.commands.resources import filled, room_in
from campaign.commands.wounds import pain_threshold
from events.character import RosterImported
from events.gear import ItemDestroyed, ItemMoved, Place
from events.health import Healed, Winded
from events.sheet import ResourceChanged, ResourceMarked, ResourceSet
from events.turns import ConditionsEnded
from projections.character import Party
from projections.encounter import Encounter
from projections.gear import held_by, known_traits
from projections.health import damage_that_drops, shares
from projections.resources import PROVIDERS, Provision, counted, provisions, resources_of
from projections.state import Resource

__all__ = [  # noqa: RUF022
    # The party and its turns
    "Party", "RosterImported", "Encounter", "ConditionsEnded",
    # Health
    "Healed", "Winded", "pain_threshold", "shares", "damage_that_drops", "DefineRest",
    # Gear
    "Place", "ItemMoved", "ItemDestroyed", "held_by", "known_traits",
    # Resources
    "Resource", "resources_of", "ResourceSet", "ResourceChanged", "ResourceMarked", "room_in", "filled",
    # Resources that the rules give a sheet, with their maximums
    "PROVIDERS", "Provision", "provisions", "counted",
]  # fmt: skip
