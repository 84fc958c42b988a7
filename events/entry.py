"""One command's place in the log."""

from collections.abc import Iterable, Sequence
from typing import Any

from anyascii import anyascii
from msgspec import Struct

from events import codec
from events.catalog import Event


class Form(Struct):
    """An entry as one audience is told it. It holds no running totals, which an undo would make stale."""

    text: str
    events: list[dict[str, Any]]
    outcome: dict[str, Any]


class Forms(Struct, kw_only=True, omit_defaults=True):
    """Settled when the entry is appended. A public entry without a table form has nothing to withhold."""

    by: str
    gm: Form
    public: bool = False
    table: Form | None = None
    whisper: Form | None = None
    to: list[str] = []


class Entry(Struct):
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
    words: str
    """What a search looks through first: the sentences of all its forms, as `searchable`."""
    landmark: str | None = None
    key: bytes | None = None
    digest: bytes | None = None
    undone_by: int | None = None

    def events(self) -> Sequence[Event]:
        return codec.decode(self.position, self.types, self.payloads)


def id_lines(ids: Iterable[str]) -> str:
    """Ids between line breaks, which no id contains, so that a substring search finds whole ones."""
    return "\n".join(["", *ids, ""])


def split_ids(lines: str | None) -> list[str]:
    return lines.split("\n")[1:-1] if lines else []


def searchable(text: str) -> str:
    """Text without case, accents or apostrophes, so that "inigo" finds Íñigo and "qort" finds Q’ort."""
    return anyascii(text).lower().replace("'", "").replace("`", "")


def landmark_of(events: Iterable[Event]) -> str | None:
    return next((event.landmark for event in events if event.landmark), None)


def words_of(forms: Forms) -> str:
    return searchable("\n".join(form.text for form in (forms.gm, forms.table, forms.whisper) if form))
