"""Converting entries from format 1, which is done once: by the migration, or by an import.

Format 1 kept a copy of the events for each audience. Today's renditions say only what each was cleared to know.
"""

from collections import defaultdict
from collections.abc import Container
from functools import cache
from typing import Any, NamedTuple, get_type_hints

import msgspec
from msgspec import Struct

from events.catalog import catalog
from events.codec import DamagedLog
from events.entry import DIGEST_BYTES, KEY_BYTES, Entry, Rendition, Renditions, split_ids
from events.marks import Mark
from events.seat import owner_seat
from events.store.rows import Row

Json = dict[str, Any]


class OldRow(NamedTuple):
    position: int
    at: bytes
    seat: bytes
    kind: bytes
    types: bytes
    about: bytes
    shown: bytes | None
    landmark: bytes | None
    payloads: bytes
    renditions: bytes
    key: bytes | None
    digest: bytes | None


class _OldRendition(Struct):
    text: str
    events: list[Json]
    outcome: Json


class _OldRenditions(Struct, kw_only=True):
    by: str
    gm: _OldRendition
    public: bool = False
    table: _OldRendition | None = None
    whisper: _OldRendition | None = None
    to: list[str] = []


_renditions = msgspec.json.Decoder(_OldRenditions)
_payloads = msgspec.json.Decoder(list[Json])


def convert_row(campaign: str, old: OldRow, previous: bytes, game_masters: Container[str] = ()) -> Row:
    """Convert a row of format 1 to today's.

    A damaged row gets no checksums, so it is reported wherever it is read, and holds up no other campaign.
    """
    key, digest = old.key and old.key[:KEY_BYTES], old.digest and old.digest[:DIGEST_BYTES]
    try:
        at, seat, kind, types, about = map(bytes.decode, (old.at, old.seat, old.kind, old.types, old.about))
        shown, landmark = (text.decode() if text else None for text in (old.shown, old.landmark))
        entry = Entry(
            old.position, at, seat, kind, types, old.payloads, old.renditions, about, shown, landmark, key, digest
        )
        entry.renditions = convert_renditions(
            entry, by_player=seat not in ("", owner_seat(campaign).id) and seat not in game_masters
        )
        return Row.of(campaign, entry, previous)
    except (DamagedLog, ValueError, TypeError):
        return Row(
            campaign, old.position, 0, old.types, old.payloads, -1, old.renditions, None, previous, b"", None, None
        )


def convert_renditions(entry: Entry, *, by_player: bool = False) -> bytes:
    """Convert an entry's renditions from format 1. The sentences stay word for word."""
    try:
        old = _renditions.decode(entry.renditions)
        # Format 1 has no checksum, but the payloads can be checked against the game master's copy of the events.
        for payload, copy in zip(_payloads.decode(entry.payloads), old.gm.events, strict=True):
            if any(copy.get(name, value) != value for name, value in payload.items() if name != "type"):
                raise ValueError("its two copies of an event disagree")
        return msgspec.json.encode(msgspec.structs.replace(_upcast_renditions(entry, old), by_player=by_player))
    except (ValueError, TypeError, LookupError) as error:
        raise DamagedLog(entry.position, str(error)) from error


def _upcast_renditions(entry: Entry, old: _OldRenditions) -> Renditions:
    renditions = Renditions(by=old.by, gm=Rendition([old.gm.text], old.gm.outcome), is_format_1=True)
    if old.public:
        renditions.table = _upcast(entry, old.table or old.gm, old.gm, [])
    if old.whisper:
        renditions.whispers = [_upcast(entry, old.whisper, old.gm, old.to)]
    return renditions


def _upcast(entry: Entry, rendition: _OldRendition, gm: _OldRendition, to: list[str]) -> Rendition:
    knows: defaultdict[str, dict[Any, None]] = defaultdict(dict, character=dict.fromkeys(split_ids(entry.shown)))
    withheld, unmatched = [], rendition.events[::-1]
    for index, (stored_as, whole) in enumerate(zip(entry.types.split(), gm.events, strict=True)):
        kind = catalog()[stored_as]
        if unmatched and _is_cut_from(unmatched[-1], whole, kind):
            _note_what_it_tells(unmatched.pop(), kind, knows)
        else:
            withheld.append(index)
    cleared = {clearance: list(ids) for clearance, ids in knows.items() if ids}
    if (rendition.text, rendition.outcome) == (gm.text, gm.outcome):
        return Rendition(None, {}, cleared, withheld, to)
    return Rendition([rendition.text], rendition.outcome, cleared, withheld, to)


def _is_cut_from(shown: Json, whole: Json, kind: type) -> bool:
    """Whether `shown` is an audience's copy of `whole`. It may lack any field but the subject, and ids in a list."""
    marks = _marks(kind)
    if shown["type"] != whole["type"] or any(
        mark.is_subject and name in whole and name not in shown for name, mark in marks.items()
    ):
        return False
    return all(
        value == whole.get(name)
        or (name in marks and marks[name].clearance and not isinstance(value, str) and set(value) < set(whole[name]))
        for name, value in shown.items()
    )


def _note_what_it_tells(shown: Json, kind: type, knows: defaultdict[str, dict[Any, None]]) -> None:
    subject = None
    for name, mark in _marks(kind).items():
        if name in shown and mark.clearance:
            value = shown[name]
            knows[mark.clearance] |= dict.fromkeys(value if isinstance(value, list | dict) else [value])
            subject = value if mark.is_subject else subject
        elif name in shown and mark.about_subject:
            knows[mark.about_subject][subject] = None


@cache
def _marks(kind: type) -> dict[str, Mark]:
    """An event type's marks by field, with the subject first."""
    hints = get_type_hints(kind, include_extras=True).items()
    marks = ((name, mark) for name, hint in hints for mark in getattr(hint, "__metadata__", ())[:1])
    return dict(sorted(marks, key=lambda field: not field[1].is_subject))
