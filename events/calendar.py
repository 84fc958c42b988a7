"""Events for the world's calendar, the passing of time, and what is scheduled to happen."""

from msgspec import Struct

from events.catalog import STORY, Event, event
from events.health import Rested
from events.marks import Internal, OfComingEvent, Public

CLOCK = "clock"
"""The landmark of each entry that moves the world's clock."""


class Month(Struct, frozen=True, omit_defaults=True):
    name: str
    days: int
    outside_week: bool = False
    starts_on: str | None = None
    """The weekday on which the month always starts. The run of weeks goes on unseen, for any month that has none."""
    first_day: int = 1
    """The number that its first day bears."""


class Leap(Struct, frozen=True, omit_defaults=True):
    """Each period is a multiple of the one before it, and all are counted from the year `offset`."""

    month: int
    every: int
    except_every: int | None = None
    unless_every: int | None = None
    offset: int = 0
    days: int = 1
    feast: str | None = None
    """The name of the single leap day, which is then outside the week."""
    after: int | None = None
    """How many of the month's ordinary days come before the feast, if not all."""

    def times_to(self, year: int) -> int:
        """How many leap years the rule has given from the year `offset` up to `year`."""
        year -= self.offset
        skipped = year // self.except_every if self.except_every else 0
        return year // self.every - skipped + (year // self.unless_every if self.unless_every else 0)

    def holds_in(self, year: int) -> bool:
        return self.times_to(year) > self.times_to(year - 1)


class Phase(Struct, frozen=True):
    name: str
    length: float
    """A relative length: the phase's share of the cycle is its share of all the phases' lengths."""


class Moon(Struct, frozen=True, omit_defaults=True):
    name: str
    cycle: float
    offset: float = 0.0
    """The days from the start of year 1 to a new moon."""
    phases: tuple[Phase, ...] = ()
    new_year_ages: tuple[float | None, ...] = ()
    """For a moon that is reset yearly, its age as each year begins, repeating from year 0. None goes by `offset`."""


@event("calendar_set", 2, recap=None, landmark=CLOCK)
class CalendarSet(Event):
    months: Public[tuple[Month, ...]]
    weekdays: Public[tuple[str, ...]]
    first_weekday: Internal[int]
    """The index of the weekday on which year 1 begins."""
    leap: Public[Leap | None]
    more_leaps: Public[tuple[Leap, ...]] = ()
    moons: Public[tuple[Moon, ...]] = ()
    year: Public[int]
    month: Public[int]
    day: Public[int]
    hour: Public[int]


@event("calendar_reshaped", recap=None, worldwide=True)
class CalendarReshaped(Event):
    """It changes nothing. It is what the other parties are shown of a `CalendarSet`, whose date is not theirs."""

    months: Public[tuple[Month, ...]]
    weekdays: Public[tuple[str, ...]]
    leap: Public[Leap | None]
    more_leaps: Public[tuple[Leap, ...]] = ()
    moons: Public[tuple[Moon, ...]] = ()


@event("date_carried", recap=None)
class DateCarried(Event):
    """A new party's first date. It is a copy, so that no undo in the party that they left moves it."""

    year: Public[int]
    month: Public[int]
    day: Public[int]
    hour: Public[int]


@event("time_passed", recap=STORY, landmark=CLOCK)
class TimePassed(Event):
    """It holds no date, which an undo of earlier travel would make stale."""

    hours: Public[int]


@event("rest_timed", part_of=Rested, landmark=CLOCK)
class RestTimed(Event):
    """One for a rest, however many take it."""

    hours: Internal[int]


@event("event_scheduled", 2, recap=None, worldwide=True)
class EventScheduled(Event):
    event: OfComingEvent[str]
    title: Public[str]
    year: Public[int]
    month: Public[int]
    day: Public[int]
    yearly: Public[bool]
    secret: bool
    falls_back: Internal[bool] = False
    """Whether, in a year that lacks its day, it falls on the nearest, as in version 1. If not, it skips that year."""


@event("event_revealed", recap=STORY, worldwide=True)
class EventRevealed(Event):
    event: OfComingEvent[str]


@event("event_happened", 2, recap=STORY)
class EventHappened(Event):
    event: OfComingEvent[str]


@event("event_cancelled", 2, recap=None, worldwide=True)
class EventCancelled(Event):
    event: OfComingEvent[str]
