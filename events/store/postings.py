"""An inverted index of the log: for each segment, a list of terms, and for each term the entries that have it.

The index is derived, and may have gaps. The databases' own text search finds only whole words, or else takes more bytes
than the entry does. Here a part of a word is found by scanning the terms, which are few.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import zstandard
from sqlalchemy import bindparam, delete, insert, select
from xxhash import xxh32_digest

from events.store.log import Log
from events.store.prepared import Prepared
from events.store.schema import postings

SEGMENT = 1000
"""The entries in one index segment. Segment 0 holds positions 1 to 1,000."""

Terms = Mapping[str, int]
"""Each term with its places: a bitmap of the segment's entries, lowest first. No term holds a line break."""

_WIDTH = SEGMENT // 8
_in_campaign = postings.c.campaign == bindparam("campaign")
_BETWEEN = Prepared(
    select(postings.c.facet, postings.c.segment, postings.c.terms, postings.c.places).where(
        _in_campaign,
        postings.c.facet == bindparam("facet"),
        postings.c.segment.between(bindparam("first"), bindparam("last")),
    )
)


class Postings(NamedTuple):
    """One facet of one index segment. Its terms and places are each compressed, and checksummed with the row's key."""

    facet: str
    segment: int
    terms: bytes
    places: bytes

    @classmethod
    def of(cls, facet: str, segment: int, terms: Terms) -> "Postings":
        listed = sorted(terms)
        text = "\n".join(["", *listed, ""]).encode()
        places = b"".join(terms[term].to_bytes(_WIDTH, "little") for term in listed)
        return cls.packing(facet, segment, text, places)

    @classmethod
    def packing(cls, facet: str, segment: int, terms: bytes, places: bytes, level: int = 12) -> "Postings":
        packed = (zstandard.compress(part, level) for part in (terms, places))
        return cls(facet, segment, *(_checksum(facet, segment, part) + part for part in packed))

    def unpacked(self) -> tuple[bytes, bytes]:
        return zstandard.decompress(self.terms[4:]), zstandard.decompress(self.places[4:])

    def listed(self) -> Iterator[tuple[bytes, int]]:
        """Each term, with its places."""
        terms, places = self.unpacked()
        for number, term in enumerate(terms.split(b"\n")[1:-1]):
            yield term, int.from_bytes(places[number * _WIDTH : (number + 1) * _WIDTH], "little")

    @property
    def is_intact(self) -> bool:
        facet, segment, terms, places = self
        return _is_intact(facet, segment, terms) and _is_intact(facet, segment, places)


class Lookup:
    """Finds terms in one row. Places take several times as long to unpack as terms, so they wait for a match."""

    def __init__(self, row: Postings, unpacker: zstandard.ZstdDecompressor) -> None:
        self._row, self._unpacker = row, unpacker
        self.terms, self._places = unpacker.decompress(row.terms[4:]), b""

    def holding(self, needles: Iterable[bytes], among: int) -> int:
        """The bitmap of entries `among` these with a term that holds any needle. A line break matches a term's edge."""
        terms, missing = self.terms, among
        for needle in needles:
            counted, start = 0, -_WIDTH
            while missing and (at := terms.find(needle, counted)) >= 0:
                start += _WIDTH * terms.count(b"\n", counted, at + 1)
                self._places = self._places or self._unpacker.decompress(self._row.places[4:])
                missing &= ~int.from_bytes(self._places[start : start + _WIDTH], "little")
                counted = at + 1
        return among ^ missing


def _is_intact(facet: str, segment: int, part: object) -> bool:
    return isinstance(part, bytes) and part[:4] == _checksum(facet, segment, part[4:])


def _checksum(facet: str, segment: int, part: bytes) -> bytes:
    return xxh32_digest(f"{facet} {segment}".encode() + part)


def segment_of(position: int) -> int:
    return (position - 1) // SEGMENT


def positions_in(segment: int, places: int) -> Iterator[int]:
    """Yield the log positions whose bits are set in a segment's bitmap."""
    while places:
        lowest = places & -places
        yield segment * SEGMENT + lowest.bit_length()
        places ^= lowest


def read(log: Log, facet: str, first: int, last: int) -> dict[int, Postings]:
    """A facet's rows by segment, from `first` to `last`. A damaged row is left out, as a gap."""
    rows = _BETWEEN.rows(log.connection, {"campaign": log.campaign, "facet": facet, "first": first, "last": last})
    return {row.segment: row for row in map(Postings._make, rows) if row.is_intact}


def segments_with(log: Log, facet: str) -> set[int]:
    query = select(postings.c.segment).where(_in_campaign, postings.c.facet == facet)
    return set(log.connection.scalars(query, {"campaign": log.campaign}))


def is_sound(log: Log) -> bool:
    """Whether every row of a campaign's index passes its checksums."""
    query = select(*postings.c[Postings._fields]).where(_in_campaign)
    return all(Postings(*row).is_intact for row in log.connection.execute(query, {"campaign": log.campaign}))


def save(log: Log, rows: Sequence[Postings]) -> None:
    log.connection.execute(insert(postings), [{"campaign": log.campaign, **row._asdict()} for row in rows])


def forget(log: Log, subject: str = "", first: int | None = None, last: int | None = None) -> None:
    """Drop the facets whose names begin with `subject`, from one segment to another. By default, everything."""
    rows = delete(postings).where(postings.c.campaign == log.campaign, postings.c.facet.startswith(subject))
    log.connection.execute(rows if first is None else rows.where(postings.c.segment.between(first, last)))
