"""Old event versions that only formats up to 3 record, each with its upcast."""

from msgspec import Struct, structs

from events import calendar
from events.catalog import Event, carried_over, event
from events.marks import Internal, OfComingEvent, Public


class Month(Struct, frozen=True):
    name: str
    days: int


class Leap(Struct, frozen=True, omit_defaults=True):
    month: int
    every: int
    except_every: int | None = None
    unless_every: int | None = None


@event("calendar_set", landmark=calendar.CLOCK)
class CalendarSet(Event):
    months: Public[tuple[Month, ...]]
    weekdays: Public[tuple[str, ...]]
    first_weekday: Internal[int]
    leap: Public[Leap | None]
    year: Public[int]
    month: Public[int]
    day: Public[int]
    hour: Public[int]

    def upcast(self) -> Event:
        months = tuple(calendar.Month(each.name, each.days) for each in self.months)
        leap = self.leap and calendar.Leap(**structs.asdict(self.leap))
        return carried_over(calendar.CalendarSet, self, months=months, leap=leap)


@event("event_scheduled", worldwide=True)
class EventScheduled(Event):
    event: OfComingEvent[str]
    title: Public[str]
    year: Public[int]
    month: Public[int]
    day: Public[int]
    yearly: Public[bool]
    secret: bool

    def upcast(self) -> Event:
        return carried_over(calendar.EventScheduled, self, falls_back=True)
