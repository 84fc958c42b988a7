"""One command's place in the log."""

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
"""How much is kept of the hashes of an idempotency key and of its command."""

_BEYOND_ASCII = re.compile(r"[^\0-\x7f]+")
_landmark = attrgetter("landmark")


class Rendition(Struct, omit_defaults=True):
    """An entry as one audience is told it. It holds no running totals, which an undo would make stale."""

    text: Sentence | None = None
    """None if both it and the outcome are the game master's."""
    outcome: dict[str, Any] = {}
    knows: dict[str, list[str | int]] = {}
    """The ids that the audience was cleared to know, by clearance. With the marks, these give its events."""
    withheld: list[int] = []
    """The indexes of events that it isn't shown at all: the concealed, and those whose gate it didn't pass."""
    to: list[str] = []
    """Those who hear a whisper, whichever party they are with."""
    is_local: bool = False
    """Whether they hear it only if they are with the party where it took place."""
    working: list[Span] = []
    """The parts of its `text` that say how the dice got there."""

    def names_spoken(self) -> list[int]:
        """Their indexes in the entry's `names`."""
        parts = self.text or []
        for span in self.working:
            parts = parts + span.label
        return [part for part in parts if type(part) is int]


class Renditions(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """Settled when the entry is appended."""

    by: str
    gm: Rendition
    table: Rendition | None = None
    """None unless the entry is public."""
    whispers: list[Rendition] = []
    names: list[Name] = []
    is_format_1: bool = False
    by_player: bool = False
    """Kept here because seats can be revoked, and a fork or an import has none of them."""
    party: str = MAIN
    """Where it took place. The `table` is that party's."""
    others: dict[str, Rendition | None] = {}
    """The further parties that it concerns, each with what its table is told."""
    world: Rendition | None = None
    """What everyone else is told."""
    arrivals: dict[str, Rendition] = {}
    """What those who come to a party in this entry are told, if it isn't the same as its table is."""

    @property
    def is_public(self) -> bool:
        return bool(self.table or self.world or any(self.others.values()))

    @property
    def for_players(self) -> list[Rendition]:
        if self.others or self.world:
            return [rendition for _, rendition in self.by_party()]
        return [self.table, *self.whispers] if self.table else self.whispers

    def by_party(self) -> list[tuple[str | None, Rendition]]:
        """Each of those for players, with the party in whose sight it was told. The world's was told in none."""
        here = [(self.party, rendition) for rendition in (self.table, *self.whispers)]
        elsewhere = (*self.others.items(), *self.arrivals.items(), (None, self.world))
        return [(party, rendition) for party, rendition in (*here, *elsewhere) if rendition]


class Entry(Struct, array_like=True, gc=False):
    position: int
    at: str
    seat: str
    kind: str
    types: str
    payloads: bytes
    renditions: bytes
    about: str
    """The characters that it concerns, as `id_lines`."""
    shown: str | None
    """The characters that it names to the table, or None if only game masters see it."""
    landmark: str | None = None
    key: bytes | None = None
    digest: bytes | None = None
    undone_by: int | None = None
    renamed: bytes | None = None
    """Its names as a JSON list, if an undo or a redo has changed any of them."""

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
    """A move has its own, whatever else it sets off, so whoever looks for another looks among the moves too."""
    found = list(filter(None, map(_landmark, events)))
    return PARTIES if PARTIES in found else found[0] if found else None
