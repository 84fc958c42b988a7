"""An entry, which is one command's events in the log, and its renditions: what each audience is told of it."""

import re
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import Any

from anyascii import anyascii
from msgspec import Struct

from events import codec
from events.catalog import Event
from events.parties import PARTIES
from events.seat import MAIN
from events.sentence import Name, Sentence, Span

KEY_BYTES, DIGEST_BYTES = 12, 6
"""How many bytes are stored of the hashes of an idempotency key and of its command."""

_BEYOND_ASCII = re.compile(r"[^\0-\x7f]+")
_landmark = attrgetter("landmark")


class Rendition(Struct, omit_defaults=True):
    """An entry as one audience is told it. It holds no running totals, which an undo would make stale."""

    text: Sentence | None = None
    """The sentence, or None if both it and the outcome are the same as in the game master's rendition."""
    outcome: dict[str, Any] = {}
    knows: dict[str, list[str | int]] = {}
    """The ids that the audience was cleared to know, by clearance. With the marks, they say what it sees of events."""
    withheld: list[int] = []
    """The indexes of events that the audience isn't shown: the concealed, and those whose gate it didn't pass."""
    to: list[str] = []
    """The listeners of a whisper, who hear it whichever party they are with."""
    is_local: bool = False
    """Whether the listeners hear the whisper only if they are with the party where it took place."""
    working: list[Span] = []
    """The spans of `text` that explain how the dice led to the result."""

    def names_spoken(self) -> list[int]:
        """The indexes, in the entry's `names`, of the names that the text and its labels mention."""
        parts = self.text or []
        for span in self.working:
            parts = parts + span.label
        return [part for part in parts if type(part) is int]


class Renditions(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """What every audience is told of one entry. It is fixed when the entry is appended."""

    by: str
    gm: Rendition
    table: Rendition | None = None
    """None unless the entry is public."""
    whispers: list[Rendition] = []
    names: list[Name] = []
    is_format_1: bool = False
    by_player: bool = False
    """Whether a player sent the command. It is stored because seats can be revoked, and forks and imports lack them."""
    party: str = MAIN
    """The party in which the entry took place. `table` is that party's rendition."""
    others: dict[str, Rendition | None] = {}
    """The other parties that the entry concerns, each with what its table is told."""
    world: Rendition | None = None
    """What everyone else is told."""
    arrivals: dict[str, Rendition] = {}
    """By party, what those who arrive in this entry are told, if it differs from what that party's table is told."""
    both_sides: dict[str, Rendition] = {}
    """By party, what a player is told who has one character arriving and one there, if it differs from `arrivals`."""

    @property
    def is_public(self) -> bool:
        return bool(self.table or self.world or any(self.others.values()))

    @property
    def for_players(self) -> list[Rendition]:
        if self.others or self.world:
            return [rendition for _, rendition in self.by_party()]
        return [self.table, *self.whispers] if self.table else self.whispers

    def by_party(self) -> list[tuple[str | None, Rendition]]:
        """Each rendition for players, with the party in whose sight it was told. That is None for `world`."""
        here = [(self.party, rendition) for rendition in (self.table, *self.whispers)]
        elsewhere = (*self.others.items(), *self.arrivals.items(), *self.both_sides.items(), (None, self.world))
        return [(party, rendition) for party, rendition in (*here, *elsewhere) if rendition]


class Entry(Struct, array_like=True, gc=False):
    """One command's events and renditions, still encoded, at a position in a campaign's log."""

    position: int
    at: str
    seat: str
    kind: str
    types: str
    payloads: bytes
    renditions: bytes
    about: str
    """The characters that the entry concerns, as `id_lines`."""
    shown: str | None
    """The characters that the entry names to the table, or None if only game masters see the entry."""
    landmark: str | None = None
    key: bytes | None = None
    digest: bytes | None = None
    undone_by: int | None = None
    renamed: bytes | None = None
    """The entry's current names as a JSON list, if an undo or a redo has changed any of them."""

    def events(self) -> Sequence[Event]:
        return codec.decode(self.position, self.types, self.payloads)


def id_lines(ids: Iterable[str]) -> str:
    """Ids between line breaks, which no id contains, so that a substring search finds whole ones."""
    return "\n".join(["", *ids, ""])


def split_ids(lines: str | None) -> list[str]:
    return lines.split("\n")[1:-1] if lines else []


def searchable(text: str) -> str:
    """Text without case, accents or apostrophes, so that "inigo" finds Íñigo and "oneil" finds O’Neil."""
    # The library takes a letter at a time, so it is given only those that need it.
    plain = text if text.isascii() else _BEYOND_ASCII.sub(lambda run: anyascii(run[0]), text)
    return plain.lower().replace("'", "").replace("`", "")


def landmark_of(events: Iterable[Event]) -> str | None:
    """An entry's landmark: the first among its events, except that a move between parties always wins.

    So a search for any other landmark must look among the moves too.
    """
    found = list(filter(None, map(_landmark, events)))
    return PARTIES if PARTIES in found else found[0] if found else None
