"""The event for importing a character from a file."""

from msgspec import Struct

from events.catalog import Event, event
from events.marks import Internal


class Brought(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What an imported file held, so that the next import can tell the file's changes from those made in play."""

    names: dict[str, list[str]] = {}
    """The names that the file held, by the part of the sheet."""
    gear: dict[str, int] = {}
    worn: dict[str, int] = {}
    counts: dict[str, int] = {}


@event("character_imported", recap=None)
class CharacterImported(Event):
    """What it added and changed are events of their own."""

    character: Internal[str]
    brought: Internal[Brought]
