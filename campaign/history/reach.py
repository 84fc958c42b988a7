"""Which seats and parties an undo or a redo concerns, besides the tables at which its entries were told."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping

from campaign.history.revision import Revision
from events.seat import Seat, owner_seat
from projections.standpoints import with_standpoint
from projections.state import Character, Parties, State


def seen_elsewhere(revision: Revision, state: State, seats: Iterable[Seat]) -> Iterator[tuple[str, set[int]]]:
    """Yield each seat that saw more of the revised entries than a table where it is now, with all that it saw."""
    told = _by_party(revision) if state.is_split else {}
    for seat in (with_standpoint(state, each) for each in seats if told and not each.is_gm):
        seen = _seen(told, seat)
        if seen and not all(seen <= revision.seen_in(party, state) for party in seat.standpoint.present):
            yield seat.id, seen


def parties_reached(revision: Revision, state: State) -> Iterator[str]:
    """Yield the parties that hold a character whom the revised entries are about, or whose story includes one."""
    told, first_split = _by_party(revision), state[Parties][""].first_split
    holders = {holder.party for id in revision.concerns if (holder := state.holding(Character, id))}
    for party in state.parties:
        gm = with_standpoint(state, owner_seat("").choosing(party))
        # Everyone is told of what came before the first split.
        if party in holders or max(_seen(told, gm), default=0) >= first_split:
            yield party


def _by_party(revision: Revision) -> dict[str, list[int]]:
    return {party: sorted(positions) for party, positions in revision.told.items() if party}


def _seen(told: Mapping[str, list[int]], seat: Seat) -> set[int]:
    seen = set[int]()
    for stay in seat.standpoint.stays:
        positions = told.get(stay.party or "", [])
        seen.update(positions[bisect_left(positions, stay.since) : bisect_right(positions, stay.until)])
    return seen
