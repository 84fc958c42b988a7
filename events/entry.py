"""One command's place in the log."""

import re
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import Any

from anyascii import anyascii
from msgspec import Struct

from events import codec
from events.catalog import Event

KEY_BYTES, DIGEST_BYTES = 12, 6
"""How much is kept of the hashes of an idempotency key and of its command."""

_BEYOND_ASCII = re.compile(r"[^\0-\x7f]+")
_landmark = attrgetter("landmark")

Sentence = list[str | int]
"""Words, and between them the indexes of the entry's `names`."""


class Name(Struct, frozen=True, array_like=True, omit_defaults=True):
    """Someone or something in a sentence, and what it was called when the entry was appended."""

    shelf: str
    id: str
    text: str
    former: bool = False
    """Whether it is the name from before the entry."""
    stand_in: str = ""
    """What the sentence says instead, should an undo take the thing away. Without one, the entry rests on it."""


class Form(Struct, omit_defaults=True):
    """An entry as one audience is told it. It holds no running totals, which an undo would make stale."""

    text: Sentence | None = None
    """None if both it and the outcome are the game master's."""
    outcome: dict[str, Any] = {}
    knows: dict[str, list[str | int]] = {}
    """The ids that the audience was cleared to know, by clearance. With the marks, these give its events."""
    withheld: list[int] = []
    """The indexes of events that it isn't shown at all: the concealed, and those whose gate it didn't pass."""
    to: list[str] = []
    """The seats that hear a whisper."""


class Forms(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """Settled when the entry is appended."""

    by: str
    gm: Form
    table: Form | None = None
    """None unless the entry is public."""
    whispers: list[Form] = []
    names: list[Name] = []
    is_format_1: bool = False
    by_player: bool = False
    """Kept here because seats can be revoked, and a fork or an import has none of them."""

    @property
    def for_players(self) -> list[Form]:
        return [self.table, *self.whispers] if self.table else self.whispers


class Entry(Struct, array_like=True, gc=False):
    position: int
    at: str
    seat: str
    kind: str
    types: str
    payloads: bytes
    forms: bytes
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
    return next(filter(None, map(_landmark, events)), None)


def mention(shelf: str, id: str, name: str, *, former: bool = False, stand_in: str = "") -> str:
    """A name as it stands in a sentence that is being put together. No user's text holds these separators."""
    return f"\0{shelf}\1{id}\1{'former' if former else ''}\1{stand_in}\1{name}\0"


def as_read(text: str) -> str:
    """Text with each mention as its bare name."""
    return "".join(part.rpartition("\1")[2] if index % 2 else part for index, part in enumerate(text.split("\0")))


def sentence_of(text: str, names: dict[Name, int]) -> Sentence:
    """Take the mentions out of a text, and add any new ones to `names`."""
    parts: Sentence = []
    for index, part in enumerate(text.split("\0")):
        if index % 2:
            shelf, id, former, stand_in, name = part.split("\1", 4)
            parts.append(names.setdefault(Name(shelf, id, name, bool(former), stand_in), len(names)))
        elif part:
            parts.append(part)
    return parts


def spoken(sentence: Sentence, names: Sequence[str]) -> str:
    return "".join([part if isinstance(part, str) else names[part] for part in sentence])
