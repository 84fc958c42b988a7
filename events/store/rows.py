"""An entry as one row of the database: packed, and under checksums that cover every byte."""

import zlib
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from xxhash import xxh3_64_digest, xxh32_digest, xxh32_intdigest
from zlib_ng import zlib_ng

from events.codec import DamagedLog
from events.entry import Entry

ORIGIN = bytes(8)
"""The `previous` checksum of a campaign's first entry."""

CHANGED = "its checksum shows that it has changed since it was saved"

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)

# The preset dictionary for deflating `details`. Stored rows point into these bytes, so they can never change.
_PHRASES = (
    b'","whispers":[{"to":["],"withheld":[1],"is_format_1":true}"outcome":{"id":"","success":false,"hit":true,'
    b'"damage":0 joins the  is the turn of . Round . Rolled [] against [. Damage , and hits for , and misses.'
    b"next_turn\0add_item\0move_item\0note\0heal\0 is healed for wound\0 takes  damage.roll\0 rolls 1d20+ (to "
    b'],"table":{"text":[0,"\'s ",1," is ."]},"table":{"knows":{"item":["],"sheet":["],"character":["'
    b'",false],["items","."],"outcome":{"total":1,"reading":"one 20-sided die plus 6-sided dice plus '
    b'"},"table":{}}."]},"table":{"knows":{"character":["]}},"names":[["characters","",false]]}'
    b'"}},"table":{"knows":{"character":["\n\0\n\0{"by":"Game master","gm":{"text":["'
    b'\n\0{"by":"Game master","gm":{"text":[0," rolls '
)


class Row(NamedTuple):
    """The columns of `entries`. A row can be checked alone, and `previous` ties it to the one before."""

    campaign: str
    position: int
    at: int
    """Milliseconds since 1970."""
    types: bytes
    payloads: bytes
    events_checksum: int
    """The checksum of the position, types and payloads, which are all that a replay reads."""
    details: bytes
    """The kind, seat, characters and renditions, deflated against the payloads so that what both say is stored once."""
    landmark: bytes | None
    previous: bytes
    checksum: bytes
    """The checksum of all above but the campaign, so a fork shares its original's chain as far as its history."""
    key: bytes | None
    receipt: bytes | None
    """The command's digest, and a checksum of it and the key. They are outside the chain, since a fork has none."""

    @classmethod
    def of(cls, campaign: str, entry: Entry, previous: bytes, *, hastily: bool = False) -> "Row":
        """Pack an entry. `hastily` takes half the time and a few bytes more, which an import saves by lacking keys."""
        position, at, types, payloads = entry.position, _milliseconds(entry.at), entry.types.encode(), entry.payloads
        labels = f"{entry.kind}\0{entry.seat}\0{entry.about}\0{entry.shown or ''}\0"
        details = _deflate(labels.encode() + entry.renditions, _PHRASES + payloads, hastily)
        landmark = entry.landmark.encode() if entry.landmark else None
        facts = position, at, types, payloads, events_checksum(position, types, payloads), details, landmark, previous
        receipt = _receipt(entry.key, entry.digest or b"") if entry.key else None
        return cls(campaign, *facts, _checksum(*facts), entry.key, receipt)

    @property
    def is_intact(self) -> bool:
        try:
            if self.key is None or self.receipt is None:
                has_sound_key = self.key is self.receipt
            else:
                has_sound_key = self.receipt == _receipt(self.key, self.receipt[:-4])
            return has_sound_key and self.checksum == _checksum(*self[1:9])
        except (TypeError, ValueError):
            # SQLite lets a column hold a value of any type.
            return False

    def entry(self, undone_by: int | None = None, renamed: bytes | None = None) -> Entry:
        """Check the row and unpack its entry, or raise `DamagedLog`."""
        if not self.is_intact:
            raise DamagedLog(self.position, CHANGED)
        return self.unpacked(undone_by, renamed)

    def unpacked(self, undone_by: int | None = None, renamed: bytes | None = None) -> Entry:
        """Unpack the entry of a row that has already been checked."""
        details = zlib.decompressobj(-zlib.MAX_WBITS, _PHRASES + self.payloads).decompress(self.details)
        kind, seat, about, shown, renditions = details.split(b"\0", 4)
        return Entry(
            self.position,
            _stamp(self.at),
            seat.decode(),
            kind.decode(),
            self.types.decode(),
            self.payloads,
            renditions,
            about.decode(),
            shown.decode() or None,
            self.landmark.decode() if self.landmark else None,
            self.key,
            self.receipt[:-4] if self.receipt else None,
            undone_by,
            renamed,
        )


def events_checksum(position: int, types: bytes, payloads: bytes) -> int:
    return xxh32_intdigest(types + payloads, position)


def _checksum(
    position: int,
    at: int,
    types: bytes,
    payloads: bytes,
    of_events: int,
    details: bytes,
    landmark: bytes | None,
    previous: bytes,
) -> bytes:
    mark = b"-" if landmark is None else b"+" + landmark
    return xxh3_64_digest(
        b"%a %a %a %b %b %b %b %b" % (position, at, of_events, types, payloads, details, mark, previous)
    )


def _receipt(key: bytes, digest: bytes) -> bytes:
    return digest + xxh32_digest(key + digest)


def _deflate(content: bytes, known: bytes, hastily: bool) -> bytes:
    # Setting up is most of the cost, and grows with the window. zlib keeps 262 bytes of it for looking ahead.
    window = min(zlib.MAX_WBITS, (len(known) + len(content) + 262).bit_length())
    start, level = (zlib_ng.compressobj, 1) if hastily else (zlib.compressobj, 6)
    packer = start(level, zlib.DEFLATED, -window, window - 8, zlib.Z_DEFAULT_STRATEGY, known)
    return packer.compress(content) + packer.flush()


@lru_cache(maxsize=1)
def _milliseconds(stamp: str) -> int:
    return (datetime.fromisoformat(stamp) - _EPOCH) // _MILLISECOND


def _stamp(milliseconds: int) -> str:
    return f"{_minute(milliseconds // 60_000)}:{milliseconds // 1000 % 60:02}.{milliseconds % 1000:03}Z"


@lru_cache(maxsize=16)
def _minute(number: int) -> str:
    return (_EPOCH + timedelta(minutes=number)).isoformat()[:16]
