"""A character's coming in from a file."""

from msgspec import Struct

from events.catalog import Event, event
from events.marks import Internal


class Brought(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What a file held, by which the next one tells its own changes from those of play."""

    names: dict[str, list[str]] = {}
    """By the part of the sheet."""
    gear: dict[str, int] = {}
    worn: dict[str, int] = {}
    counts: dict[str, int] = {}


@event("character_imported", recap=None)
class CharacterImported(Event):
    """What it added and changed are events of their own."""

    character: Internal[str]
    brought: Internal[Brought]
