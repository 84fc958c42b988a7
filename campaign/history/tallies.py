"""The faces that a table saw fall, counted for each seat: from the index where it can be, and else from the log.

A term of the index is the tally of one party's table, and its places are the entries that it counts. Dice that were
undone still fell, and a seat goes by its id, so nothing that happens later changes a tally.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct, json

from campaign.dice.sizes import dice_behind
from campaign.history.index import THROWS, facet
from campaign.history.throwers import seat_of
from campaign.history.tries import replaced_tries
from campaign.worker_pool import Workers
from events.entry import Entry
from events.parties import PARTIES
from events.roll import DiceRolled
from events.seat import END, Seat, Standpoint, table_of, viewer, witnesses_among
from events.store import postings, queries
from events.store.log import Log
from events.store.postings import SEGMENT, Terms, positions_in, segment_of
from projections.views.entry import SeenEntry, renditions_of, seen_by
from projections.views.marked import Json


class Signature(NamedTuple):
    """An entry that threw dice: its position, its sender's name and its time."""

    position: int
    by: str
    at: str


class Thrown(Struct, array_like=True):
    """One seat's dice."""

    first: Signature
    last: Signature
    fallen: dict[str, dict[int, int]] = {}
    """How often each face fell, by a key that `die_of` reads."""
    unread: int = 0
    """How many faces can't be put down to a die."""

    def add(self, other: "Thrown") -> None:
        self.first, self.last = min(self.first, other.first), max(self.last, other.last)
        self.unread += other.unread
        for key, faces in other.fallen.items():
            counts = self.fallen.setdefault(key, {})
            for face, times in faces.items():
                counts[face] = counts.get(face, 0) + times


BySeat = dict[str, Thrown]


class _Tally(Struct, array_like=True):
    party: str | None
    """The party whose table saw the dice. None if tables are told differently: those entries are read each time."""
    since: int = END
    """The first position covered, including replaced tries. The tally holds for whoever was there from then on."""
    until: int = 0
    seats: BySeat = {}


_tallies = json.Decoder(_Tally)


@lru_cache(maxsize=256)
def _key(die: range, by_hand: bool) -> str:
    return f"{die.start} {die.stop} {by_hand:d}"


def die_of(key: str) -> tuple[range, bool]:
    """Decode a key of `Thrown.fallen` into the die's faces, and whether it was thrown by hand."""
    start, stop, by_hand = map(int, key.split())
    return range(start, stop), bool(by_hand)


def thrown(log: Log, standpoint: Standpoint, after: int, until: int, workers: Workers | None = None) -> BySeat:
    """Count each seat's dice in a range, in the order of their first throws.

    Without workers, this thread reads it all.
    """
    counted, left, table = list[BySeat](), list[int](), viewer(standpoint)
    first, last = segment_of(after + 1), segment_of(until)
    rows = postings.read(log, facet(THROWS, "both"), first, last)
    for segment in range(first, last + 1):
        start, end = max(after, segment * SEGMENT), min(until, (segment + 1) * SEGMENT)
        if segment not in rows:
            left += queries.positions_holding(log, [DiceRolled], start, end)
            continue
        for term, places in rows[segment].listed():
            tally = _tallies.decode(term)
            stays = [stay for stay in standpoint.stays if tally.party is None or stay.party in (tally.party, None)]
            is_asked = after < tally.since and tally.until <= min(until, standpoint.head)
            if tally.party and is_asked and any(it.since <= tally.since and tally.until <= it.until for it in stays):
                counted.append(tally.seats)
            elif not tally.party or any(it.since <= tally.until and tally.since <= it.until for it in stays):
                left += (position for position in positions_in(segment, places) if start < position <= end)
    counted.append(workers.over(len(left), log, _read, table, left) if workers else _read(log, table, left))
    total: BySeat = {}
    for seats in counted:
        for seat, dice in seats.items():
            total.setdefault(seat, Thrown(dice.first, dice.last)).add(dice)
    return dict(sorted(total.items(), key=lambda each: each[1].first))


def _read(log: Log, table: Seat, positions: Sequence[int]) -> BySeat:
    seats: BySeat = {}
    for entry in log.entries_at(sorted(positions)):
        _count(seats, table, entry, replaced_tries(log, entry))
    return seats


def tallies_of(log: Log, segment: Iterable[Entry]) -> Terms:
    """Build a segment's tallies for the index.

    New ones begin at each move between parties, so that a seat was nearly always there for all of a tally or for none.
    """
    tallies, places, moved = dict[tuple[str | None, int], _Tally](), defaultdict[tuple[str | None, int], int](int), 0
    for entry in segment:
        moved = entry.position if entry.landmark == PARTIES else moved
        if DiceRolled.type not in entry.types:
            continue
        replaced = list(replaced_tries(log, entry))
        party, *others = {_only_table(each) for each in (entry, *replaced)}
        party = None if others else party
        tally = tallies.setdefault((party, moved), _Tally(party))
        tally.since, tally.until = min(tally.since, *(it.position for it in (entry, *replaced))), entry.position
        places[party, moved] |= 1 << (entry.position - 1) % SEGMENT
        if party:
            _count(tally.seats, table_of(party), entry, replaced)
    return {json.encode(tally).decode(): places[key] for key, tally in tallies.items()}


def _only_table(entry: Entry) -> str | None:
    """Return an entry's party, if having been there is all that decides what a viewer sees of its dice."""
    renditions = renditions_of(entry)
    is_told_elsewhere = (
        renditions.others or renditions.world or any(witnesses_among(each.to) for each in renditions.whispers)
    )
    return None if is_told_elsewhere else renditions.party


def _count(seats: BySeat, table: Seat, entry: Entry, replaced: Iterable[Entry]) -> None:
    """Add an entry's dice to the counts. Give entries oldest first. Dice kept from a replaced try count only once."""
    if not (seen := seen_by(entry, table)):
        return
    kept = [(each["label"], each["faces"]) for former in replaced for each in _throws_in(seen_by(former, table))]
    seat, signature = seat_of(entry, seen.by), Signature(entry.position, seen.by, entry.at)
    for throw in (each for each in _throws_in(seen) if (each["label"], each["faces"]) not in kept):
        theirs = seats.get(seat) or seats.setdefault(seat, Thrown(signature, signature))
        theirs.last = signature
        if (dice := dice_behind(throw["expression"], throw["faces"])) is None:
            theirs.unread += len(throw["faces"])
            continue
        for die, face in zip(dice, throw["faces"], strict=True):
            if len(die) > 1:
                counts = theirs.fallen.setdefault(_key(die, throw["by_hand"]), {})
                counts[face] = counts.get(face, 0) + 1


def _throws_in(seen: SeenEntry | None) -> Iterator[Json]:
    return (event for event in (seen.events if seen else ()) if event["type"] == DiceRolled.type and event["faces"])
