"""Events for creating, hiding, naming and retiring characters, and for their joining or leaving the party."""

from typing import Any

from events.catalog import STORY, Event, event
from events.marks import Internal, OnSheet, Public, Subject


@event("character_created", 2, recap=STORY)
class CharacterCreated(Event):
    character: Subject[str]
    name: Public[str]
    party: Public[bool]
    hidden: bool
    hp: OnSheet[int]
    stamina: OnSheet[int]
    pain_threshold: OnSheet[int | None]
    attributes: OnSheet[dict[str, int]]
    gm_notes: str | None


@event("character_revealed", recap=STORY)
class CharacterRevealed(Event):
    character: Subject[str]


@event("character_hidden", recap=None)
class CharacterHidden(Event):
    character: str


@event("character_renamed", recap=None)
class CharacterRenamed(Event):
    character: Subject[str]
    name: Public[str]


@event("character_veiled", recap=None)
class CharacterVeiled(Event):
    """Who a character really is. The table can't even tell that there is more to them."""

    character: str
    true_name: str


@event("character_identified", recap=STORY)
class CharacterIdentified(Event):
    """Their new name is an event of its own."""

    character: Subject[str]


@event("character_annotated", recap=None)
class CharacterAnnotated(Event):
    character: str
    gm_notes: str | None


@event("side_changed", recap=STORY)
class SideChanged(Event):
    character: Subject[str]
    party: Public[bool]


@event("character_retired", recap=None)
class CharacterRetired(Event):
    character: Subject[str]


@event("character_returned", 2, recap=STORY)
class CharacterReturned(Event):
    character: Subject[str]
    name: Public[str]
    sheet: Internal[dict[str, dict[str, Any]]]
    """The character's records as they retired, by collection. A field that a record has since lost is ignored."""
    is_basis_unsaid: Internal[bool] = False
    """Whether `sheet` leaves out which resource maximums are the sheet's own, as format 2 did."""


@event("roster_imported", recap=None)
class RosterImported(Event):
    """What it added and changed are events of their own."""

    rows: int
