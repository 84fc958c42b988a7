"""What the game master has put on the screens. Each seat goes by its own log, so a whisper stays one."""

from collections.abc import Iterable, Iterator, Set

from msgspec.structs import replace

from campaign.history.paging import matches
from campaign.history.sessions import session_bounds
from campaign.wire.history import LogQuery
from events.pictures import PageShown
from events.seat import Seat
from events.store import queries
from events.store.log import END, Log
from events.world import PageHidden, PageRemoved
from projections.views.entry import SeenEntry


def showings(log: Log, seat: Seat, screens: Set[str], at: int) -> Iterator[SeenEntry]:
    """Yield the entry that is up on this seat's screen. A game master gets all that are up on any, the latest first.

    A whisper covers what the whole table was shown, which is back once the whisper is over. The end of a game session
    clears its party's. `screens` are the seats that can be whispered to, and a whisper's `to` keeps those that have
    it up.
    """
    party = seat.standpoint.party_at(at) or seat.party
    sessions = (session for session in session_bounds(log, at, seat) if session.party == party)
    ends = (session.last for session in sessions if not session.open and session.last <= at)
    # Whoever comes back has missed any `stop_showing` in between.
    stays = (stay.since for stay in seat.standpoint.stays if stay.party == party and stay.since <= at <= stay.until)
    arrival = 0 if seat.is_gm else min(stays, default=0)
    query = LogQuery(after=max(arrival, *ends, 0), before=at + 1, kind="show,stop_showing")
    in_force = (entry for entry in matches(log, seat, query, backwards=True) if not entry.undone)
    entries = (entry for entry in in_force if entry.party == party or (entry.to and not seat.is_gm))
    return _on_any_screen(log, entries, screens) if seat.is_gm else _on_one_screen(log, entries)


def _on_any_screen(log: Log, latest_first: Iterable[SeenEntry], screens: Set[str]) -> Iterator[SeenEntry]:
    undecided = set(screens)
    for entry in latest_first:
        to = [id for id in entry.to if id in undecided]
        if (to or not entry.secret) and _is_up(log, entry):
            yield replace(entry, to=to)
        if not entry.secret:
            return
        undecided -= {*to}


def _on_one_screen(log: Log, latest_first: Iterable[SeenEntry]) -> Iterator[SeenEntry]:
    following = None
    for entry in latest_first:
        # With no whisper to put away, a `stop_showing` for this seat meant the table's showing.
        is_current = following is None or (not entry.secret and following.kind == "show")
        if is_current and _is_up(log, entry):
            yield replace(entry, to=[])
            return
        if not entry.secret:
            return
        following = entry


def _is_up(log: Log, entry: SeenEntry) -> bool:
    return entry.kind == "show" and not _is_withdrawn(log, entry)


def _is_withdrawn(log: Log, showing: SeenEntry) -> bool:
    """Whether a showing's page has since been hidden or removed. Revealing it again doesn't put it back up."""
    pages = {event["page"] for event in showing.events if event["type"] == PageShown.type}
    later = queries.positions_holding(log, (PageHidden, PageRemoved), showing.position, END) if pages else ()
    return any(
        isinstance(event, PageHidden | PageRemoved) and event.page in pages
        for entry in log.entries_at(later)
        if entry.undone_by is None
        for event in entry.events()
    )
