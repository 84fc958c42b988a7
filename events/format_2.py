"""Old event versions that only formats 1 and 2 record, each with its upcast.

Those formats kept one condition or resource of a name, secret or not, and recorded each maximum that a game gave.
"""

from collections.abc import Sequence
from typing import Any

from events import calendar, character, gear, sheet, story, turns, world
from events.catalog import Event, carried_over, event
from events.ids import id_for
from events.marks import Gear, Internal, Public, SheetOf, Subject

_SETS_OFF_THE_GAME = {"game_set", "values_set", "sheet_edited", "side_changed", "acted"}
_MAY_BRING_ITS_OWN = {"character_created", "roster_imported"}


def _is_the_games_doing(entry: Sequence[Event]) -> bool:
    """Whether every maximum in an entry came from the game's formulas."""
    types = {each.type for each in entry}
    return not types.isdisjoint(_SETS_OFF_THE_GAME) and types.isdisjoint(_MAY_BRING_ITS_OWN)


class _AboutAResource(Event):
    character: SheetOf[str | None]
    resource: Public[str]


@event("resource_set")
class ResourceSet(_AboutAResource):
    current: Public[int]
    max: Public[int | None]

    def upcast(self) -> Event:
        return self.upcast_in(())

    def upcast_in(self, entry: Sequence[Event]) -> Event:
        basis = "kept" if _is_the_games_doing(entry) else "unsaid"
        return carried_over(sheet.ResourceSet, self, in_secret=None, begins=True, basis=basis)


@event("resource_capped")
class ResourceCapped(_AboutAResource):
    max: Public[int]

    def upcast(self) -> Event:
        return self.upcast_in(())

    def upcast_in(self, entry: Sequence[Event]) -> Event:
        basis = "kept" if _is_the_games_doing(entry) else "unsaid"
        return carried_over(sheet.ResourceCapped, self, in_secret=None, basis=basis)


@event("resource_changed")
class ResourceChanged(_AboutAResource):
    by: Public[int]

    def upcast(self) -> Event:
        return self.upcast_in(())

    def upcast_in(self, entry: Sequence[Event]) -> Event:
        is_counted = any(isinstance(each, ResourceCapped) for each in entry) and _is_the_games_doing(entry)
        return carried_over(sheet.ResourceChanged, self, in_secret=None, is_counted=is_counted)


@event("resource_marked")
class ResourceMarked(_AboutAResource):
    track: Public[bool | None] = None
    secret: bool | None = None

    def upcast(self) -> Event:
        return carried_over(sheet.ResourceMarked, self, in_secret=None)


@event("resource_uncapped")
class ResourceUncapped(_AboutAResource):
    def upcast(self) -> Event:
        return carried_over(sheet.ResourceUncapped, self, in_secret=None)


@event("resource_awarded")
class ResourceAwarded(_AboutAResource):
    by: Public[int]

    def upcast(self) -> Event:
        return carried_over(sheet.ResourceAwarded, self, in_secret=None, may_begin=True)


@event("resource_removed")
class ResourceRemoved(_AboutAResource):
    def upcast(self) -> Event:
        return carried_over(sheet.ResourceRemoved, self, in_secret=None)


@event("condition_began", 2)
class ConditionBegan(Event):
    character: Subject[str]
    condition: Public[str]
    rounds: Public[int | None] = None
    until: Public[turns.Until | None] = None
    secret: Internal[bool] = False
    shortens: Internal[bool] = False

    def upcast(self) -> Event:
        return carried_over(turns.ConditionBegan, self, is_alone=True)


@event("conditions_ended")
class ConditionsEnded(Event):
    character: Subject[str]
    conditions: Public[tuple[str, ...]]

    def upcast(self) -> Event:
        return carried_over(turns.ConditionsEnded, self, secret=None)


@event("encounter_ended")
class EncounterEnded(Event):
    led_to: Public[str | None]

    def upcast(self) -> Event:
        return carried_over(turns.EncounterEnded, self, spares_bystanders=True)


@event("character_returned")
class CharacterReturned(Event):
    character: Subject[str]
    name: Public[str]
    sheet: Internal[dict[str, dict[str, Any]]]

    def upcast(self) -> Event:
        own = self.sheet["characters"]
        borne = {id_for(name, secret=each.get("secret")): each for name, each in own.get("conditions", {}).items()}
        held = {name: {"track": False} | each for name, each in own.get("resources", {}).items()}
        records = self.sheet | {"characters": own | {"conditions": borne, "resources": held}}
        return carried_over(character.CharacterReturned, self, sheet=records, is_basis_unsaid=True)


@event("reward_set")
class RewardSet(Event):
    goal: Public[str]
    reward: Internal[story.Reward | None]

    def upcast(self) -> Event:
        return carried_over(story.RewardSet, self, is_owed_afresh=True)


@event("event_happened")
class EventHappened(Event):
    event: Public[str]
    is_told: Internal[bool]

    def upcast(self) -> Event:
        return carried_over(calendar.EventHappened, self)


@event("event_cancelled")
class EventCancelled(Event):
    event: Public[str]
    is_told: Internal[bool]

    def upcast(self) -> Event:
        return carried_over(calendar.EventCancelled, self)


@event("page_opened")
class PageOpened(Event):
    page: Public[str]
    open: Public[bool]
    told: Internal[world.Readers]

    def upcast(self) -> Event:
        return carried_over(world.PageOpened, self)


@event("page_removed")
class PageRemoved(Event):
    page: Public[str]
    told: Internal[world.Readers]

    def upcast(self) -> Event:
        return carried_over(world.PageRemoved, self)


@event("item_destroyed")
class ItemDestroyed(Event):
    item: Gear[str]

    def upcast(self) -> Event:
        return carried_over(gear.ItemDestroyed, self)
