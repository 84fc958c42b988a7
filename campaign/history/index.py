"""The log's index: finding the entries that may match a query without reading them.

Callers still check each candidate. Each subject has three facets: the terms that both audiences have, the game master's
own, and the players' own. So a player's query never reads a secret, and what all are told is stored once.
"""

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

import zstandard
from xxhash import xxh32_hexdigest

from events.rulesets import load_rule_sets
from events.store import postings
from events.store.log import Log
from events.store.postings import SEGMENT, Lookup, Postings, Terms, positions_in, segment_of
from projections.evolve import VERSION
from projections.records import RECORDS, SHOWN

WORDS, LABELS, CHANGES = "words", "labels", "changes"
"""Subjects of the index: what an entry says; its kind, seat and characters; and the paths that it changed."""

THROWS, ROLLS = "throws", "rolls"
"""Subjects for dice: the tallies of what each table saw, and every throw as CSV. Each has one facet for all."""

_FIRST_READ = 4


class Span(NamedTuple):
    """A needle that counts only from one position to another. With no needle, every entry in the span matches."""

    needle: bytes | None
    first: int
    last: int


class Condition(NamedTuple):
    """A test of an entry: one of its terms in this subject contains one of the needles, or it matches a span."""

    subject: str
    needles: Sequence[bytes]
    spans: Sequence[Span] = ()


class Candidates(NamedTuple):
    """The entries that may match, in the range after one position and until another."""

    after: int
    until: int
    positions: list[int] | None = None
    """Their positions, oldest first. None where the index has a gap, so that any entry may match."""


def anywhere(part: str) -> bytes:
    """Make a needle that matches any term containing `part`."""
    return part.encode()


def exactly(term: str) -> bytes:
    """Make a needle that matches one whole term."""
    return anywhere(f"\n{term}\n")


def beginning(term: str) -> bytes:
    """Make a needle that matches any term with this prefix."""
    return anywhere(f"\n{term}")


def facet(subject: str, audience: str) -> str:
    """Return the versioned key under which a subject's terms are stored for an audience."""
    return f"{subject} {_shape_of_views() if subject == CHANGES else 2} {audience}"


@cache
def _shape_of_views() -> str:
    """Hash the versions of the folds and the shown fields, so a release that changes them indexes changes afresh."""
    load_rule_sets()
    shapes = sorted(
        repr((name, kind.version, sorted(str(each.name) for each in SHOWN[kind]))) for name, kind in RECORDS.items()
    )
    return xxh32_hexdigest(repr((VERSION, shapes)).encode())


def rows_of(subject: str, segment: int, gm: Terms, players: Terms) -> list[Postings]:
    """Split one segment's terms into the rows of its three facets."""

    def only(mine: Terms, theirs: Terms) -> Terms:
        return {term: rest for term, places in mine.items() if (rest := places & ~theirs.get(term, 0))}

    facets = {"both": only(gm, only(gm, players)), "gm": only(gm, players), "players": only(players, gm)}
    return [Postings.of(facet(subject, audience), segment, terms) for audience, terms in facets.items()]


class Segment(NamedTuple):
    """The part of one index segment that a query covers. A set of its entries is an int, with a bit for each."""

    after: int
    until: int
    lookups: dict[str, tuple[Lookup, Lookup]] | None
    """Each subject's lookups in the shared facet and in the audience's own. None where the index has a gap."""

    @property
    def every(self) -> int:
        """The set of all its entries."""
        return ((1 << self.until - self.after) - 1) << self.after % SEGMENT

    def meeting(self, condition: Condition, among: int) -> int:
        """Return the subset of the entries `among` that meet a condition."""
        assert self.lookups
        shared, own = self.lookups[condition.subject]
        found = shared.holding(condition.needles, among)
        found |= own.holding(condition.needles, among ^ found)
        for needle, first, last in condition.spans:
            if first <= self.until and self.after < last:
                within = self._replace(after=max(self.after, first - 1), until=min(self.until, last)).every & among
                found |= self.meeting(Condition(condition.subject, [needle]), within) if needle else within
        return found

    def positions(self, entries: int) -> list[int]:
        return list(positions_in(segment_of(self.until), entries)) if entries else []


def segments(
    log: Log, subjects: Collection[str], after: int, until: int, *, is_gm: bool, newest_first: bool
) -> Iterator[Segment]:
    """Yield the index segments in a range, reading them lazily in batches that grow."""
    unpacker, audiences = zstandard.ZstdDecompressor(), ("both", "gm" if is_gm else "players")
    left, count = range(segment_of(after + 1), segment_of(until) + 1)[:: -1 if newest_first else 1], _FIRST_READ
    while left and after < until:
        some, left, count = left[:count], left[count:], count * 2
        facets = {
            subject: [postings.read(log, facet(subject, each), min(some), max(some)) for each in audiences]
            for subject in subjects
        }
        for number in some:
            lookups = {
                subject: (Lookup(shared[number], unpacker), Lookup(own[number], unpacker))
                for subject, (shared, own) in facets.items()
                if number in shared and number in own
            }
            start, end = max(after, number * SEGMENT), min(until, (number + 1) * SEGMENT)
            yield Segment(start, end, lookups if len(lookups) == len(facets) else None)


def candidates_for(
    log: Log, conditions: Sequence[Condition], after: int, until: int, *, is_gm: bool, newest_first: bool
) -> Iterator[Candidates]:
    """Yield the candidates for entries that meet every condition, a segment at a time."""
    subjects, conditions = {condition.subject for condition in conditions}, list(conditions)
    for segment in segments(log, subjects, after, until, is_gm=is_gm, newest_first=newest_first):
        if segment.lookups is None:
            yield Candidates(segment.after, segment.until)
        elif found := _meeting_all(segment, conditions):
            yield Candidates(segment.after, segment.until, segment.positions(found))


def _meeting_all(segment: Segment, conditions: list[Condition]) -> int:
    """Return the set of a segment's entries that meet every condition.

    A condition that rules the segment out moves to the front, since it is likely to rule out the next one too.
    """
    found = segment.every
    for index, condition in enumerate(conditions):
        if not (found := segment.meeting(condition, found)):
            conditions.insert(0, conditions.pop(index))
            break
    return found


def forget_revised(log: Log, first: int, last: int, renamed: dict[int, bytes]) -> None:
    """Drop the index rows that an undo made stale by refolding and renaming entries.

    Call it before saving the names.
    """
    postings.forget(log, CHANGES, segment_of(first), segment_of(last))
    before = log.renamed(first, last)
    retold = (position for position in chain(before, renamed) if before.get(position) != renamed.get(position))
    for segment in set(map(segment_of, retold)):
        postings.forget(log, WORDS, segment, segment)
