"""The events and records that every game has, for a rule set that records or reads them itself."""

from campaign.commands.house import DefineRest
from campaign.commands.resources import filled, room_in
from campaign.commands.wearing import wear
from campaign.commands.wounds import pain_threshold
from events.calendar import TimePassed
from events.character import CharacterRetired, RosterImported
from events.gear import ItemAdded, ItemDestroyed, ItemMoved, Place
from events.health import CharacterDied, Healed, TempHpGranted, Winded, Wounded
from events.roll import Contested, DiceRolled
from events.sheet import ResourceChanged, ResourceMarked, ResourceSet, ResourcesRefilled
from events.story import Noted, SessionEnded, SessionStarted
from events.turns import ConditionsEnded, EncounterEnded, EncounterStarted, TurnPassed, holder_of
from projections.character import Party
from projections.encounter import Encounter
from projections.gear import held_by, known_traits
from projections.health import damage_that_drops, shares
from projections.house import House, KindOfRest
from projections.resources import PROVIDERS, Holder, Provision, counted, provisions, resources_of
from projections.sheet import set_max_hp
from projections.state import Resource

__all__ = [  # noqa: RUF022
    # The party and its story
    "Party", "RosterImported", "CharacterRetired", "SessionStarted", "SessionEnded", "TimePassed", "Noted",
    # Turns and rolls
    "Encounter", "EncounterStarted", "EncounterEnded", "TurnPassed", "holder_of", "ConditionsEnded", "Contested",
    "DiceRolled",
    # Health
    "Wounded", "Healed", "TempHpGranted", "Winded", "CharacterDied", "pain_threshold", "shares", "damage_that_drops",
    "set_max_hp",
    # Rests
    "House", "KindOfRest", "DefineRest",
    # Gear
    "Place", "ItemAdded", "ItemMoved", "ItemDestroyed", "held_by", "known_traits", "wear",
    # Resources
    "Resource", "Holder", "resources_of", "ResourceSet", "ResourceChanged", "ResourceMarked", "ResourcesRefilled",
    "room_in", "filled",
    # Resources that the rules give a sheet, with their maximums
    "PROVIDERS", "Provision", "provisions", "counted",
]  # fmt: skip
