"""The in-world date at each position of the log. It is computed from the entries in force, so it follows undos."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from campaign.history.replay import state_at
from campaign.wire.history import GameSession, WorldDay, WorldDays
from events.calendar import CLOCK, CalendarSet, DateCarried, RestTimed, TimePassed
from events.parties import PARTIES, Entered, PartyFormed
from events.seat import Seat, Standpoint, Stay
from events.store import queries
from events.store.log import END, Log
from projections.calendar import Calendar, Date
from projections.evolve import by_party, evolve

_OF_THE_CLOCK = CalendarSet, DateCarried, TimePassed, RestTimed, PartyFormed, Entered


class Day(NamedTuple):
    """A day in the world. It is put in words only when it is shown, which is most of what it costs."""

    first: int
    """The position at which the day began."""
    calendar: Calendar
    date: tuple[int, int, int]

    @property
    def words(self) -> str:
        return self.calendar.in_words(self.date)

    @property
    def number(self) -> int:
        return self.calendar.number(self.date)


class Dates:
    """Each party's days, from one position to another."""

    def __init__(self, log: Log, after: int = 0, until: int = END) -> None:
        self._days = defaultdict[str, list[Day]](list)
        world = state_at(log, after)
        moves = queries.landmarks(log, CLOCK, PARTIES, after=after, until=until)
        for position, events in chain([(after, ())], moves):
            evolve(world, [each for each in events if isinstance(each, _OF_THE_CLOCK)])
            if calendar := world.find(Calendar):
                # Only a new calendar moves the date of a party that the entry doesn't enter.
                is_for_all = not events or CalendarSet in map(type, events)
                for party in world.parties if is_for_all else {party for party, _ in by_party(events)}:
                    if date := world.of(party).find(Date):
                        self._note(party, Day(position, calendar, date.today))

    @property
    def parties(self) -> list[str]:
        return list(self._days)

    def _note(self, party: str, day: Day) -> None:
        days = self._days[party]
        if not days or (days[-1].date, days[-1].calendar) != (day.date, day.calendar):
            days.append(day)

    def of_party(self, party: str, after: int, until: int) -> list[Day]:
        """List a party's days between two positions.

        The day that was under way at `after` is given as beginning there.
        """
        days = self._days[party]
        start, stop = (bisect(days, position, key=lambda day: day.first) for position in (after, until))
        return [*(day._replace(first=after) for day in days[start - 1 : start] if start), *days[start:stop]]

    def of_session(self, session: GameSession) -> list[WorldDay]:
        return [WorldDay(day.first, day.words) for day in self.of_party(session.party, session.first, session.last)]


def world_days(log: Log, seat: Seat, after: int = 0) -> WorldDays:
    """List the in-world days from a position on: along the seat's way, and in each party whose entries it reads."""
    head = min(log.head(), seat.standpoint.head)
    dates = Dates(log, after := min(after, head), head)

    def in_words(spans: Iterable[Stay], *, has_gaps: bool = False) -> list[WorldDay]:
        days = list[WorldDay]()
        for span in spans:
            for day in dates.of_party(span.party or seat.party, span.since, span.until - 1):
                if (words := day.words) != (days[-1].date if days else None):
                    days.append(WorldDay(day.first, words))
            if has_gaps and days and span.until <= head:
                days.append(WorldDay(span.until, ""))
        return days

    def spans_with(party: str) -> Iterator[Stay]:
        stays = [Stay(party)] if seat.is_gm else [each for each in seat.standpoint.stays if each.party == party]
        return Standpoint(party, tuple(stays)).path(after, head)

    parties = dates.parties if seat.is_gm else sorted({each.party for each in seat.standpoint.stays if each.party})
    by_party = {party: in_words(spans_with(party), has_gaps=True) for party in parties} if len(parties) > 1 else {}
    return WorldDays(in_words(seat.standpoint.path(after, head)), by_party)
