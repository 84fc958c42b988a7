"""The world at a glance, for game masters."""

from itertools import islice

from msgspec.structs import replace

from campaign.history.dates import Dates
from campaign.history.paging import matches
from campaign.history.sessions import game_sessions
from campaign.wire.history import DatedSession, LogQuery, PartySummary
from events.seat import Seat, Standpoint, Stay
from events.store.log import Log
from events.turns import holder_of
from projections.calendar import Calendar, ComingEvent, Date, next_day
from projections.character import Party
from projections.encounter import Encounter
from projections.parties import name_of
from projections.state import State
from projections.story import open_session
from projections.views.entry import SeenEntry

_LAST_DOINGS = 3


def summary(state: State) -> PartySummary:
    calendar, date, encounter = state.find(Calendar), state.find(Date), state.find(Encounter)
    members, session = state.get(Party).members, open_session(state)
    taker = state.characters.get(holder_of(encounter.turn or "")) if encounter else None
    days = ((coming.title, next_day(state, coming)) for coming in state[ComingEvent].values())
    return PartySummary(
        id=state.party,
        name=name_of(state, state.party),
        members={id: state.characters[id].name for id in members},
        others={id: each.name for id, each in state.characters.items() if id not in members},
        date=calendar.in_words(date.today) if calendar and date else None,
        session=session.number if session else None,
        round=encounter.round if encounter else None,
        turn=taker.name if taker else None,
        due=[title for title, day in days if calendar and date and day and calendar.nearest(day) <= date.today],
    )


def last_doings(log: Log, gm: Seat, party: str) -> list[SeenEntry]:
    """List a party's last few entries in force, oldest first."""
    there = replace(gm, standpoint=Standpoint(party, (Stay(party),)))
    entries = matches(log, there, LogQuery(here=True, limit=2 * _LAST_DOINGS), backwards=True)
    own = (each for each in entries if party in (each.party, *each.other_parties) and not each.undone)
    return list(islice(own, _LAST_DOINGS))[::-1]


def timeline(log: Log, gm: Seat, names: dict[str, str]) -> list[DatedSession]:
    """List all parties' game sessions in the order of their dates in the world.

    `names` has every party that there has been. A past game session that was entered by hand has no such date.
    """
    dates, sessions = Dates(log), list[DatedSession]()
    for session in game_sessions(log, log.head(), gm):
        days = [] if session.date else dates.of_party(session.party, session.first, session.last)
        ends = list(dict.fromkeys(day.words for day in days[:1] + days[-1:]))
        sessions.append(DatedSession(session, names.get(session.party, ""), days[0].number if days else None, ends))
    return sorted(sessions, key=lambda each: (each.day is not None, each.day or 0, each.session.first))
