"""Events for creatures, which are templates for characters, and for prepared fights. Only game masters see them."""

from msgspec import Struct

from events.catalog import Event, event
from events.marks import Internal
from events.story import Reward


class Template(Struct, frozen=True, omit_defaults=True):
    id: str
    name: str
    hp: int | None
    hp_roll: str | None
    sheet: str
    """The other fields of `create_character` as JSON, which only a spawn needs to read."""
    about: str = ""
    """A few words for lists and searches."""


class Foes(Struct, frozen=True, omit_defaults=True):
    creature: str
    count: int = 1
    name: str | None = None
    hidden: bool = False


class Plan(Struct, frozen=True, kw_only=True, omit_defaults=True):
    name: str
    foes: tuple[Foes, ...]
    purpose: str | None = None
    notes: str | None = None
    loot: Reward | None = None
    track: str | None = None
    playlist: str | None = None
    roll_hp: bool | None = None


@event("creatures_defined", recap=None, worldwide=True)
class CreaturesDefined(Event):
    """Each takes the place of any with its id. `position` is the entry's own, where their sheets stay."""

    position: Internal[int]
    templates: Internal[tuple[Template, ...]]


@event("creature_removed", recap=None, worldwide=True)
class CreatureRemoved(Event):
    creature: str


@event("encounter_prepared", recap=None, worldwide=True)
class EncounterPrepared(Event):
    encounter: str
    position: Internal[int]
    plan: Internal[Plan]


@event("prepared_encounter_removed", recap=None, worldwide=True)
class PreparedEncounterRemoved(Event):
    encounter: str


@event("encounter_sprung", recap=None)
class EncounterSprung(Event):
    """The encounter that has just begun is this prepared one. Its foes, rolls and music are events of their own."""

    encounter: str
    name: str
    notes: str | None
    loot: Internal[Reward | None]
