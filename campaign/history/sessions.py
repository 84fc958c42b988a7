"""Where each game session begins and ends, for a seat."""

from bisect import bisect
from collections.abc import Iterable

from campaign.problems import NotFound
from campaign.wire.history import GameSession
from events.entry import Entry
from events.parties import PARTIES
from events.seat import Seat, Stay
from events.store import queries
from events.store.log import END, Fact, Log
from events.story import SessionBranched, SessionDated, SessionEnded, SessionStarted
from projections.evolve import by_party

_LANDMARKS = "session", PARTIES


def game_sessions(log: Log, head: int, seat: Seat) -> list[GameSession]:
    entries = [entry for entry in log.landmarks(*_LANDMARKS) if entry.undone_by is None]
    sessions = _bounds(((entry.position, entry.events()) for entry in entries), head, seat)
    unread = {end for each in sessions for end in _ends(each)}.difference(entry.position for entry in entries)
    return _timed(sessions, [*entries, *log.entries_at(sorted(unread))])


def session_bounds(log: Log, head: int, seat: Seat) -> list[GameSession]:
    """List a seat's game sessions as `game_sessions` does, but without the times, which take most of the reading."""
    return _bounds(queries.landmarks(log, *_LANDMARKS), head, seat)


def _bounds(facts: Iterable[Fact], head: int, seat: Seat) -> list[GameSession]:
    sessions: list[GameSession] = []
    latest: dict[str, GameSession] = {}
    for position, events in facts:
        for party, event in by_party(events):
            if isinstance(event, SessionStarted):
                latest[party] = GameSession(event.number, position, head, True, "", title=event.title, party=party)
                sessions.append(latest[party])
            elif isinstance(event, SessionDated):
                latest[party].date = event.date
            elif isinstance(event, SessionBranched) and seat.is_gm:
                latest[party].branch_of = event.of
            elif isinstance(event, SessionEnded):
                latest[party].last, latest[party].open = position, False
    theirs = sessions if seat.is_gm else (each for each in sessions if _cut_to_their_stay(each, seat))
    return sorted(theirs, key=lambda session: session.first)


def stays_during(session: GameSession, seat: Seat) -> list[Stay]:
    return [
        each
        for each in seat.standpoint.stays
        if each.party in (session.party, None) and each.since <= session.last and session.first <= each.until
    ]


def _cut_to_their_stay(session: GameSession, seat: Seat) -> bool:
    """Trim a game session to when the seat came and left, and return whether it was there at all."""
    stays = stays_during(session, seat)
    if not stays or session.first > seat.standpoint.head:
        return False
    session.first, left = max(session.first, min(each.since for each in stays)), max(each.until for each in stays)
    if left <= session.last and left != END:
        session.last, session.open = left, False
    return True


def _ends(session: GameSession) -> list[int]:
    return [session.first] if session.open else [session.first, session.last]


def _timed(sessions: list[GameSession], entries: Iterable[Entry]) -> list[GameSession]:
    times = {entry.position: entry.at for entry in entries}
    for session in sessions:
        session.started_at, session.ended_at = times[session.first], None if session.open else times[session.last]
    return sessions


def game_session(log: Log, head: int, seat: Seat, number: int | None) -> GameSession:
    """Return a game session by number, or else the party's latest: the open one, or the one with the highest number."""
    sessions = sorted(session_bounds(log, head, seat), key=lambda it: (it.party == seat.party, it.open, it.number))
    for session in reversed(sessions):
        if number in (session.number, None):
            return _timed([session], log.entries_at(_ends(session)))[0]
    if not sessions:
        raise NotFound("No game session has been played yet. Start one with `start_session`.")
    raise NotFound(f"There is no game session {number}. The latest is {sessions[-1].number}.")


def session_of(sessions: list[GameSession], party: str, position: int) -> GameSession | None:
    """Return the party's game session that was open at a position, if any."""
    begun = range(bisect(sessions, position, key=lambda session: session.first))
    latest = next((sessions[index] for index in reversed(begun) if sessions[index].party == party), None)
    return latest if latest and position <= latest.last else None


def was_undone(log: Log, number: int) -> bool:
    """Whether a game session of this number was started, and every such start has been undone."""
    starts = [
        entry
        for entry in log.landmarks(*_LANDMARKS)
        if any(isinstance(event, SessionStarted) and event.number == number for event in entry.events())
    ]
    return bool(starts) and all(entry.undone_by for entry in starts)
