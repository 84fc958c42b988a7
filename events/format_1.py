"""Old event versions that only format 1 records, each with its upcast.

Format 1 kept Era's and Levels' values in the events of every game. They are now those rule sets' parts.
"""

from typing import Any, Literal

from events import character, format_2, gear, health, house, roll, sheet, story, turns
from events.catalog import Event, carried_over, catalog, event
from events.combat.settings import EraSettings
from events.era.qort import QortRecovered
from events.era.sheet import EraSheetBegun, EraSheetEdited, EraValuesOverruled
from events.levels.ladder import LevelsBegun, LevelsSet, LevelsSettings
from events.marks import Gear, Named, OnSheet, Public, SheetOf, Subject


@event("campaign_created")
class CampaignCreated(Event):
    name: Public[str]
    rules: Public[Literal["era", "levels", "other"]]

    def upcast(self) -> Event:
        return carried_over(story.CampaignCreated, self)


@event("house_rules_changed")
class HouseRulesChanged(Event):
    settings: Public[dict[str, Any]]

    def upcast(self) -> tuple[Event, ...]:
        parts = (
            kind.changed(
                settings={name: value for name, value in self.settings.items() if name in kind.__struct_fields__}
            )
            for kind in (house.CommonSettings, EraSettings, LevelsSettings)
        )
        return house.HouseRulesChanged(), *parts


@event("character_created")
class CharacterCreated(Event):
    character: Subject[str]
    name: Public[str]
    party: Public[bool]
    hidden: bool
    hp: OnSheet[int]
    stamina: OnSheet[int]
    pain_threshold: OnSheet[int | None]
    qort: OnSheet[int]
    qort_recovery: OnSheet[int | None]
    qort_progression: OnSheet[int]
    magic_user: OnSheet[bool]
    armor: OnSheet[str]
    attributes: OnSheet[dict[str, int]]
    levels: OnSheet[dict[str, int]]
    gm_notes: str | None

    def upcast(self) -> tuple[Event, ...]:
        return (
            carried_over(character.CharacterCreated, self),
            carried_over(EraSheetBegun, self),
            carried_over(LevelsBegun, self),
        )


@event("values_set")
class ValuesSet(Event):
    character: SheetOf[str]
    attributes: Public[dict[str, int]]
    levels: Public[dict[str, int]]
    removed: Public[tuple[str, ...]]

    def upcast(self) -> tuple[Event, ...]:
        return carried_over(sheet.ValuesSet, self), carried_over(LevelsSet, self)


@event("values_overruled")
class ValuesOverruled(Event):
    character: SheetOf[str]
    hp: Public[int | None] = None
    temp_hp: Public[int | None] = None
    stamina: Public[int | None] = None
    fatigue: Public[int | None] = None
    spent_qort: Public[int | None] = None
    reason: str | None = None

    def upcast(self) -> tuple[Event, ...]:
        return carried_over(sheet.ValuesOverruled, self), carried_over(EraValuesOverruled, self)


@event("rested")
class Rested(Event):
    character: Subject[str]
    hours: Public[int]
    allowance: OnSheet[int]
    heals: Public[bool]

    def upcast(self) -> tuple[Event, ...]:
        return carried_over(health.Rested, self), carried_over(QortRecovered, self)


@event("contested")
class Contested(Event):
    character: Named[str]
    target: Named[str | None]
    action: Public[str]
    success: Public[bool]
    gear: tuple[str, ...]
    request: dict[str, Any]

    def upcast(self) -> tuple[Event, ...]:
        return carried_over(roll.Contested, self), carried_over(catalog()[f"{self.action}_requested.1"], self)


@event("turn_passed", public=True)
class TurnPassed(Event):
    def upcast(self) -> Event:
        return turns.TurnPassed(ending=None, to=None, round=None, ends_round=False, passed_over=())


@event("encounter_started")
class EncounterStarted(Event):
    order: Named[tuple[str, ...]]
    initiative: dict[str, int]
    purpose: Public[str | None]

    def upcast(self) -> Event:
        return carried_over(turns.EncounterStarted, self)


@event("encounter_joined")
class EncounterJoined(Event):
    character: Subject[str]
    initiative: OnSheet[int]

    def upcast(self) -> Event:
        return carried_over(turns.EncounterJoined, self)


@event("moved_in_order")
class MovedInOrder(Event):
    character: Subject[str]
    before: Named[str | None]

    def upcast(self) -> Event:
        return carried_over(turns.MovedInOrder, self, slots=(self.character, self.before))


@event("item_added")
class ItemAdded(Event):
    item: Gear[str]
    owner: Named[str]
    name: Public[str]
    kind: Public[str]
    traits: Public[dict[str, Any]]
    hidden: bool
    gm_notes: str | None

    def upcast(self) -> Event:
        return carried_over(gear.ItemAdded, self)


@event("item_given")
class ItemGiven(Event):
    item: Gear[str]
    giver: Named[str]
    owner: Named[str]

    def upcast(self) -> Event:
        return carried_over(gear.ItemGiven, self)


@event("character_resurrected")
class CharacterResurrected(Event):
    character: Subject[str]
    hp: int

    def upcast(self) -> Event:
        return carried_over(health.CharacterResurrected, self)


@event("condition_began")
class ConditionBegan(Event):
    character: Subject[str]
    condition: Public[str]
    rounds: Public[int | None] = None

    def upcast(self) -> Event:
        return carried_over(format_2.ConditionBegan, self, shortens=True)


@event("sheet_edited")
class SheetEdited(Event):
    character: SheetOf[str]
    hp: Public[int | None] = None
    stamina: Public[int | None] = None
    pain_threshold: Public[int | None] = None
    qort: Public[int | None] = None
    qort_recovery: Public[int | None] = None
    qort_progression: Public[int | None] = None
    magic_user: Public[bool | None] = None
    armor: Public[str | None] = None
    cleared: Public[tuple[str, ...]] = ()

    def upcast(self) -> tuple[Event, ...]:
        return carried_over(sheet.SheetEdited, self, forgets=True), carried_over(EraSheetEdited, self)
