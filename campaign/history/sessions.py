"""Where each game session begins and ends."""

from collections.abc import Iterable

from campaign.problems import NotFound
from campaign.wire.history import GameSession
from events.entry import Entry
from events.store import search
from events.store.log import Fact, Log
from events.story import SessionDated, SessionEnded, SessionStarted


def game_sessions(log: Log, head: int) -> list[GameSession]:
    entries = [entry for entry in log.landmarks("session") if entry.undone_by is None]
    return _timed(_bounds(((entry.position, entry.events()) for entry in entries), head), entries)


def session_bounds(log: Log, head: int) -> list[GameSession]:
    """The same without the times, which take most of the reading."""
    return _bounds(search.landmarks(log, "session"), head)


def _bounds(facts: Iterable[Fact], head: int) -> list[GameSession]:
    sessions: list[GameSession] = []
    for position, events in facts:
        for event in events:
            if isinstance(event, SessionStarted):
                sessions.append(GameSession(event.number, position, head, True, "", title=event.title))
            elif isinstance(event, SessionDated):
                sessions[-1].date = event.date
            elif isinstance(event, SessionEnded):
                sessions[-1].last, sessions[-1].open = position, False
    return sessions


def _timed(sessions: list[GameSession], entries: Iterable[Entry]) -> list[GameSession]:
    times = {entry.position: entry.at for entry in entries}
    for session in sessions:
        session.started_at, session.ended_at = times[session.first], None if session.open else times[session.last]
    return sessions


def game_session(log: Log, head: int, number: int | None) -> GameSession:
    """One game session, or the latest. That is the open one, or else the one with the highest number."""
    sessions = sorted(session_bounds(log, head), key=lambda session: (session.open, session.number))
    for session in reversed(sessions):
        if number in (session.number, None):
            return _timed([session], log.entries_at([session.first, *([] if session.open else [session.last])]))[0]
    if not sessions:
        raise NotFound("No game session has been played yet. Start one with `start_session`.")
    raise NotFound(f"There is no game session {number}. The latest is {sessions[-1].number}.")


def was_undone(log: Log, number: int) -> bool:
    """Whether a game session of this number was started, and every such start has been undone."""
    starts = [
        entry
        for entry in log.landmarks("session")
        if any(isinstance(event, SessionStarted) and event.number == number for event in entry.events())
    ]
    return bool(starts) and all(entry.undone_by for entry in starts)
