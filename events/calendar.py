"""The world's calendar, the passing of its time, and what is to come."""

from msgspec import Struct

from events.catalog import STORY, Event, event
from events.health import Rested
from events.marks import Internal, OfComingEvent, Public

CLOCK = "clock"
"""The landmark of each entry that moves it."""


class Month(Struct, frozen=True):
    name: str
    days: int


class Leap(Struct, frozen=True, omit_defaults=True):
    """Each period is a multiple of the one before it."""

    month: int
    every: int
    except_every: int | None = None
    unless_every: int | None = None


@event("calendar_set", recap=None, landmark=CLOCK)
class CalendarSet(Event):
    months: Public[tuple[Month, ...]]
    weekdays: Public[tuple[str, ...]]
    first_weekday: Internal[int]
    """The index of the weekday on which year 1 begins."""
    leap: Public[Leap | None]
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


@event("event_scheduled", recap=None, worldwide=True)
class EventScheduled(Event):
    event: OfComingEvent[str]
    title: Public[str]
    year: Public[int]
    month: Public[int]
    day: Public[int]
    yearly: Public[bool]
    secret: bool


@event("event_revealed", recap=STORY, worldwide=True)
class EventRevealed(Event):
    event: OfComingEvent[str]


@event("event_happened", 2, recap=STORY)
class EventHappened(Event):
    event: OfComingEvent[str]


@event("event_cancelled", 2, recap=None, worldwide=True)
class EventCancelled(Event):
    event: OfComingEvent[str]
