"""The in-world date at each position of the log. It is computed from the entries in force, so it follows undos."""

from bisect import bisect
from collections import defaultdict
from itertools import chain
from typing import NamedTuple

from campaign.history.replay import state_at
from campaign.wire.history import GameSession, WorldDay
from events.calendar import CLOCK, CalendarSet, DateCarried, RestTimed, TimePassed
from events.parties import PARTIES, Entered, PartyFormed
from events.seat import Seat
from events.store import queries
from events.store.log import END, Log
from projections.calendar import Calendar, Date
from projections.evolve import by_party, evolve

_OF_THE_CLOCK = CalendarSet, DateCarried, TimePassed, RestTimed, PartyFormed, Entered


class Day(NamedTuple):
    first: int
    """The position at which the day began."""
    words: str
    number: int


class Dates:
    """Each party's days, from one position to another."""

    def __init__(self, log: Log, after: int = 0, until: int = END) -> None:
        self._days = defaultdict[str, list[Day]](list)
        world = state_at(log, after)
        moves = (fact for fact in queries.landmarks(log, CLOCK, PARTIES) if after < fact[0] <= until)
        for position, events in chain([(after, ())], moves):
            evolve(world, [each for each in events if isinstance(each, _OF_THE_CLOCK)])
            if calendar := world.find(Calendar):
                # Only a new calendar moves the date of a party that the entry doesn't enter.
                is_for_all = not events or CalendarSet in map(type, events)
                for party in world.parties if is_for_all else {party for party, _ in by_party(events)}:
                    if date := world.of(party).find(Date):
                        self._note(self._days[party], position, calendar, date)

    @staticmethod
    def _note(days: list[Day], position: int, calendar: Calendar, date: Date) -> None:
        if (words := calendar.in_words(date.today)) != (days[-1].words if days else None):
            days.append(Day(position, words, calendar.number(date.today)))

    def of_party(self, party: str, after: int, until: int) -> list[Day]:
        """List a party's days between two positions.

        The day that was under way at `after` is given as beginning there.
        """
        days = self._days[party]
        start, stop = (bisect(days, position, key=lambda day: day.first) for position in (after, until))
        return [*(day._replace(first=after) for day in days[start - 1 : start] if start), *days[start:stop]]

    def of_session(self, session: GameSession) -> list[WorldDay]:
        return [WorldDay(day.first, day.words) for day in self.of_party(session.party, session.first, session.last)]


def world_days(log: Log, seat: Seat) -> list[WorldDay]:
    """List the in-world days along the log, following whichever party the seat was with."""
    dates, days = Dates(log), list[WorldDay]()
    for stay in seat.standpoint.path(0, min(log.head(), seat.standpoint.head)):
        for day in dates.of_party(stay.party or seat.party, stay.since, stay.until - 1):
            if not days or days[-1].date != day.words:
                days.append(WorldDay(day.first, day.words))
    return days
