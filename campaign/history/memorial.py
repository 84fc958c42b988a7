"""The memorial of dead characters.

It is read from the entries that a seat sees, so it outlasts sheets and keeps secrets.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from campaign.history.replay import state_at
from campaign.history.sessions import session_bounds, session_of
from campaign.wire.history import Fallen, MemorialQuery
from events.entry import Entry
from events.health import CharacterDied, CharacterResurrected, FuneralHeld
from events.parties import PARTIES
from events.pictures import PORTRAIT, PortraitSet
from events.seat import Seat
from events.store import queries
from events.store.log import END, Log
from projections.pictures import Portrait
from projections.views.entry import SeenEntry, seen_by

_LANDMARKS = "fallen", PARTIES
_OF_FATE = CharacterDied, CharacterResurrected, FuneralHeld


def memorial(log: Log, seat: Seat, query: MemorialQuery) -> list[Fallen]:
    """List the fallen whom a seat knows of, in the order of their deaths."""
    dead = _the_dead(log.landmarks(*_LANDMARKS) if query.everyone else log.entries_at(_of_the_honored(log, seat)), seat)
    honored = [
        fallen
        for fallen in dead
        if (query.everyone or fallen.party or fallen.rites) and fallen.position < (query.before or END)
    ][-query.limit :]
    sessions = session_bounds(log, END, seat) if honored else []
    for fallen in honored:
        fallen.session = session.number if (session := session_of(sessions, fallen.in_party, fallen.position)) else None
    _add_portraits(log, seat, dead, honored)
    return honored


def _add_portraits(log: Log, seat: Seat, dead: list[Fallen], honored: list[Fallen]) -> None:
    """Give each of the honored the portrait that they fell with, unless this seat has seen it changed since."""
    in_force = (entry for entry in log.landmarks(PORTRAIT) if entry.undone_by is None)
    sittings = [(entry, each) for entry in in_force for each in entry.events() if isinstance(each, PortraitSet)]
    sitters = {sitting.character for _, sitting in sittings}
    for fallen in honored:
        if fallen.character in sitters:
            fallen.portrait = (
                state_at(log, fallen.position).of(fallen.in_party).get(Portrait, fallen.character).portrait
            )
    for entry, sitting in sittings:
        if sitting.is_posthumous and seen_by(entry, seat):
            theirs = [each for each in dead if each.character == sitting.character and each.position < entry.position]
            for fallen in theirs[-1:]:
                fallen.portrait = sitting.picture


def _of_the_honored(log: Log, seat: Seat) -> list[int]:
    """List the positions of the entries about any character who died in the party or had a funeral.

    Most deaths are foes', and needn't be read. Nor need a death and its resurrection, if the seat is sure to see both
    and they are about nobody else.
    """
    honored, about, lone_deaths = set[str](), defaultdict[str, list[int]](list), set[int]()
    for position, events in queries.landmarks(log, *_LANDMARKS):
        fates = [event for event in events if isinstance(event, _OF_FATE)]
        for event in fates:
            if isinstance(event, FuneralHeld):
                honored.update(event.characters)
                for id in event.characters:
                    about[id].append(position)
                continue
            theirs, is_alone = about[event.character], seat.is_gm and len(fates) == 1
            if isinstance(event, CharacterDied):
                if event.party:
                    honored.add(event.character)
                if is_alone:
                    lone_deaths.add(position)
            elif is_alone and theirs and theirs[-1] in lone_deaths:
                theirs.pop()
                continue
            theirs.append(position)
    return sorted({position for id in honored for position in about[id]})


def _the_dead(entries: Iterable[Entry], seat: Seat) -> list[Fallen]:
    # A retired character's id can be used again, so one id may have died more than once.
    deaths: defaultdict[str, list[Fallen]] = defaultdict(list)
    for entry, event in _seen_events(entries, seat):
        match event["type"]:
            case "character_died":
                id, cause = event["character"], event.get("cause")
                fallen = Fallen(
                    id, event["name"], event["party"], entry.position, entry.at, cause, in_party=entry.party
                )
                deaths[id].append(fallen)
            case "character_resurrected":
                del deaths[event["character"]][-1:]
            case "funeral_held":
                for fallen in (deaths[id][-1] for id in event["characters"] if deaths[id]):
                    fallen.rites, fallen.eulogy, fallen.funeral = event["rites"], event.get("eulogy"), entry.text
    return sorted(chain.from_iterable(deaths.values()), key=lambda fallen: fallen.position)


def _seen_events(entries: Iterable[Entry], seat: Seat) -> Iterator[tuple[SeenEntry, dict[str, Any]]]:
    for entry in entries:
        if entry.undone_by is None and (seen := seen_by(entry, seat)):
            yield from ((seen, event) for event in seen.events)
