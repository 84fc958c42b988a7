"""The fallen, read from the entries that a seat may see, so that it outlasts their sheets and keeps secrets."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import Any

from campaign.history.sessions import game_sessions
from campaign.wire.history import Fallen, GameSession, MemorialQuery
from events.seat import Seat
from events.store.log import END, Log
from projections.views.entry import SeenEntry, seen_by


def memorial(log: Log, seat: Seat, query: MemorialQuery) -> list[Fallen]:
    """In the order of their deaths."""
    honored = [
        fallen
        for fallen in _the_dead(log, seat)
        if (query.everyone or fallen.party or fallen.rites) and fallen.position < (query.before or END)
    ][-query.limit :]
    sessions = game_sessions(log, END) if honored else []
    for fallen in honored:
        fallen.session = _session_at(sessions, fallen.position)
    return honored


def _the_dead(log: Log, seat: Seat) -> list[Fallen]:
    # A retired character's id can be used again, so one id may have died more than once.
    deaths: defaultdict[str, list[Fallen]] = defaultdict(list)
    for entry, event in _seen_events(log, seat):
        match event["type"]:
            case "character_died":
                id, cause = event["character"], event.get("cause")
                deaths[id].append(Fallen(id, event["name"], event["party"], entry.position, entry.at, cause))
            case "character_resurrected":
                del deaths[event["character"]][-1:]
            case "funeral_held":
                for fallen in (deaths[id][-1] for id in event["characters"] if deaths[id]):
                    fallen.rites, fallen.eulogy, fallen.funeral = event["rites"], event.get("eulogy"), entry.text
    return sorted(chain.from_iterable(deaths.values()), key=lambda fallen: fallen.position)


def _seen_events(log: Log, seat: Seat) -> Iterator[tuple[SeenEntry, dict[str, Any]]]:
    for entry in log.landmarks("fallen"):
        if entry.undone_by is None and (seen := seen_by(entry, seat)):
            yield from ((seen, event) for event in seen.events)


def _session_at(sessions: list[GameSession], position: int) -> int | None:
    started = bisect(sessions, position, key=lambda session: session.first)
    return sessions[started - 1].number if started and position <= sessions[started - 1].last else None
