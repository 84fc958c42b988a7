"""The date in the world along the log. It is worked out from what is in force, so it follows every undo."""

from itertools import chain

from campaign.history.replay import state_at
from campaign.wire.history import WorldDay
from events.calendar import CLOCK, CalendarSet, RestTimed, TimePassed
from events.store import search
from events.store.log import END, Log
from projections.calendar import Calendar, Date
from projections.evolve import evolve


def world_days(log: Log, after: int = 0, until: int = END) -> list[WorldDay]:
    """Every entry that moves the clock is the table's, so all seats get the same. The day at `after` begins there."""
    state, days = state_at(log, after), list[WorldDay]()
    moves = (fact for fact in search.landmarks(log, CLOCK) if after < fact[0] <= until)
    for position, events in chain([(after, ())], moves):
        evolve(state, (each for each in events if isinstance(each, CalendarSet | TimePassed | RestTimed)))
        if (calendar := state.find(Calendar)) and (date := state.find(Date)):
            words = calendar.in_words(date.today)
            if not days or days[-1].date != words:
                days.append(WorldDay(position, words))
    return days
