"""The events and records that every game has, for a rule set that records or reads them itself."""

from campaign.commands.house import DefineRest
from campaign.commands.resources import begin, filled, room_in
from campaign.commands.shop import StockShop
from campaign.commands.wearing import wear
from campaign.commands.wounds import pain_threshold
from campaign.engine.money import Coin, exact
from events.calendar import TimePassed
from events.character import CharacterRetired, CharacterVeiled, RosterImported
from events.gear import ItemAdded, ItemDestroyed, ItemEdited, ItemMoved, ItemWorn, Place
from events.health import CharacterDied, Healed, TempHpGranted, Winded, Wounded
from events.parties import CharactersArrived, CharactersLeft
from events.roll import Contested, DiceRolled
from events.sheet import ResourceChanged, ResourceMarked, ResourceSet, ResourcesRefilled
from events.shop import Ware
from events.story import Noted, SessionEnded, SessionStarted
from events.turns import ConditionsEnded, EncounterEnded, EncounterStarted, TurnPassed, holder_of
from projections.character import Party
from projections.encounter import Encounter
from projections.gear import held_by, known_traits
from projections.health import damage_that_drops, shares
from projections.house import House, KindOfRest
from projections.pictures import Portrait
from projections.resources import PROVIDERS, Holder, Provision, counted, provisions, resources_of
from projections.sheet import set_max_hp
from projections.state import Resource

__all__ = [  # noqa: RUF022
    # The party and its story
    "Party", "RosterImported", "CharacterRetired", "SessionStarted", "SessionEnded", "TimePassed", "Noted",
    "CharactersLeft", "CharactersArrived",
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
    # A shop, and its coins
    "StockShop", "Coin", "exact", "Ware",
    # The rest of a sheet
    "begin", "CharacterVeiled", "ItemEdited", "ItemWorn", "Portrait",
]  # fmt: skip
