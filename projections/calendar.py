"""The date in the world, and the events that are coming."""

from msgspec.structs import replace

from events.calendar import (
    CalendarReshaped,
    CalendarSet,
    DateCarried,
    EventCancelled,
    EventHappened,
    EventRevealed,
    EventScheduled,
    Leap,
    Month,
    RestTimed,
    TimePassed,
)
from events.marks import Internal, Public, Secret
from projections.fold import fit, fold, rests_on_nothing
from projections.records import Record, absent_if, record, shown
from projections.state import State
from projections.views.marked import Json
from projections.views.sight import Sight, clearance

HOURS_A_DAY = 24
_AN_AGE = 10**12

Day = tuple[int, int, int]
"""A year, and a month and a day that are counted from 1."""


@record("calendar", single=True, worldwide=True, words={"today": None, "months": None})
class Calendar(Record, kw_only=True):
    months: Public[tuple[Month, ...]]
    weekdays: Public[tuple[str, ...]] = ()
    first_weekday: Internal[int] = 0
    leap: Public[Leap | None] = None

    def lengths(self, year: int) -> list[int]:
        lengths = [month.days for month in self.months]
        if self.leap:
            lengths[self.leap.month - 1] += self._leap_years_to(year) - self._leap_years_to(year - 1)
        return lengths

    def number(self, day: Day) -> int:
        """The days since year 1 began."""
        year, month, of_month = self.nearest(day)
        return self._start_of(year) + sum(self.lengths(year)[: month - 1]) + of_month - 1

    def day(self, number: int) -> Day:
        # A guess from the mean year, which leap days put off by a day or two.
        year = number * _AN_AGE // self._start_of(_AN_AGE + 1) + 1
        while (left := number - self._start_of(year)) < 0:
            year -= 1
        while left >= sum(lengths := self.lengths(year)):
            left, year = left - sum(lengths), year + 1
        month = 0
        while left >= lengths[month]:
            left, month = left - lengths[month], month + 1
        return year, month + 1, left + 1

    def nearest(self, day: Day) -> Day:
        """A leap day in another year, or a day of another calendar, falls on the last that there is."""
        year, month = day[0], min(day[1], len(self.months))
        return year, month, min(day[2], self.lengths(year)[month - 1])

    def weekday(self, day: Day) -> str | None:
        return self.weekdays[(self.first_weekday + self.number(day)) % len(self.weekdays)] if self.weekdays else None

    def in_words(self, day: Day) -> str:
        """A month of one day is a feast, and needs no number."""
        year, month, of_month = self.nearest(day)
        name = self.months[month - 1].name
        date = f"{name} {year}" if self.lengths(year)[month - 1] == 1 else f"{of_month} {name} {year}"
        return ", ".join(filter(None, (self.weekday(day), date)))

    def _start_of(self, year: int) -> int:
        return (year - 1) * sum(month.days for month in self.months) + self._leap_years_to(year - 1)

    def _leap_years_to(self, year: int) -> int:
        if (leap := self.leap) is None:
            return 0
        skipped = year // leap.except_every if leap.except_every else 0
        return year // leap.every - skipped + (year // leap.unless_every if leap.unless_every else 0)


@record("date", single=True)
class Date(Record, kw_only=True):
    year: Public[int]
    month: Public[int]
    day: Public[int]
    hour: Public[int]

    @property
    def today(self) -> Day:
        return self.year, self.month, self.day

    def hours_in(self, calendar: Calendar) -> int:
        """Since year 1 began."""
        return calendar.number(self.today) * HOURS_A_DAY + self.hour


@record("coming_events", worldwide=True, clearance="coming event", words={"date": None, "days_away": None})
class ComingEvent(Record, kw_only=True):
    title: Public[str]
    day: Internal[Day]
    yearly: Public[bool] = False
    secret: Secret[bool] = False

    @property
    def name(self) -> str:
        return self.title


@record("almanac", single=True, always=True)
class Almanac(Record, kw_only=True):
    passed: Internal[dict[str, int]] = {}
    """How often each coming event has happened for this party, while another has yet to reach it."""


def next_day(source: State | Sight, coming: ComingEvent) -> Day | None:
    """For the party at hand."""
    passed, (year, month, day) = source.get(Almanac).passed.get(coming.id, 0), coming.day
    return (year + passed, month, day) if coming.yearly or not passed else None


@clearance("coming event", of=ComingEvent)
def _is_open(sight: Sight, id: str) -> bool:
    return (coming := sight.find(ComingEvent, id)) is not None and not coming.secret


@absent_if(ComingEvent)
def has_been(sight: Sight, coming: ComingEvent) -> bool:
    return next_day(sight, coming) is None


@shown(Calendar)
def today(sight: Sight, calendar: Calendar) -> Public[str | None]:
    return calendar.in_words(date.today) if (date := sight.find(Date)) else None


@shown(ComingEvent, spread=True)
def when(sight: Sight, coming: ComingEvent) -> Public[Json]:
    """Its day has arrived once `days_away` is 0 or less, so an undo takes a reminder back too."""
    calendar, date = sight.find(Calendar), sight.find(Date)
    if not (calendar and date and (day := next_day(sight, coming))):
        return {}
    return {"date": calendar.in_words(day), "days_away": calendar.number(day) - calendar.number(date.today)}


rests_on_nothing(CalendarSet, CalendarReshaped, DateCarried)


@fold(CalendarSet)
def set_calendar(state: State, event: CalendarSet) -> None:
    months, weekdays = event.months, event.weekdays
    state.put(
        calendar := Calendar(months=months, weekdays=weekdays, first_weekday=event.first_weekday, leap=event.leap)
    )
    for party in state.everywhere():
        if party is state or (date := party.find(Date)) is None:
            party.put(Date(year=event.year, month=event.month, day=event.day, hour=event.hour))
        elif (nearest := calendar.nearest(date.today)) != date.today:
            party.put(replace(date, month=nearest[1], day=nearest[2]))


@fold(DateCarried)
def carry_the_date(state: State, event: DateCarried) -> None:
    if calendar := state.find(Calendar):
        year, month, day = calendar.nearest((event.year, event.month, event.day))
        state.put(Date(year=year, month=month, day=day, hour=event.hour))


@fit(TimePassed)
def has_a_calendar(state: State, event: TimePassed) -> bool:
    return not event.hours or state.find(Calendar) is not None


@fold(TimePassed, RestTimed)
def move_the_clock(state: State, event: TimePassed | RestTimed) -> None:
    if (calendar := state.find(Calendar)) and (date := state.find(Date)):
        days, hour = divmod(date.hour + event.hours, HOURS_A_DAY)
        year, month, day = calendar.day(calendar.number(date.today) + days) if days else date.today
        state.put(Date(year=year, month=month, day=day, hour=hour))


@fit(EventScheduled)
def can_schedule(state: State, event: EventScheduled) -> bool:
    return state.find(Calendar) is not None and event.event not in state[ComingEvent]


@fold(EventScheduled)
def schedule(state: State, event: EventScheduled) -> None:
    day = event.year, event.month, event.day
    state.put(ComingEvent(id=event.event, title=event.title, day=day, yearly=event.yearly, secret=event.secret))


@fit(EventRevealed, EventCancelled)
def is_coming(state: State, event: EventRevealed | EventCancelled) -> bool:
    return event.event in state[ComingEvent]


@fit(EventHappened)
def is_coming_here(state: State, event: EventHappened) -> bool:
    return (coming := state.find(ComingEvent, event.event)) is not None and next_day(state, coming) is not None


@fold(EventRevealed)
def reveal(state: State, event: EventRevealed) -> None:
    state.change(ComingEvent, event.event).secret = False


@fold(EventHappened)
def happen(state: State, event: EventHappened) -> None:
    passed = state.change(Almanac).passed
    passed[event.event] = passed.get(event.event, 0) + 1
    _forget_what_all_have_passed(state, state[ComingEvent][event.event])


@fold(EventCancelled)
def cancel(state: State, event: EventCancelled) -> None:
    _take_off(state, event.event, None)
    state.drop(state[ComingEvent][event.event])


def share_almanac(state: State, to: State) -> None:
    """What has happened for one party has for another, which comes out of it or takes it in."""
    for id, times in state.get(Almanac).passed.items():
        passed = to.change(Almanac).passed
        passed[id] = max(times, passed.get(id, 0))
    for id in list(to.get(Almanac).passed):
        _forget_what_all_have_passed(to, state[ComingEvent][id])


def _forget_what_all_have_passed(state: State, coming: ComingEvent) -> None:
    if times := min(party.get(Almanac).passed.get(coming.id, 0) for party in state.everywhere()):
        _take_off(state, coming.id, times)
        if coming.yearly:
            state.put(replace(coming, day=(coming.day[0] + times, *coming.day[1:])))
        else:
            state.drop(coming)


def _take_off(state: State, id: str, times: int | None) -> None:
    for party in state.everywhere():
        if (almanac := party.find(Almanac)) and id in almanac.passed:
            if times and (left := party.edit(almanac).passed[id] - times):
                almanac.passed[id] = left
            else:
                del party.edit(almanac).passed[id]
            if not almanac.passed:
                party.drop(almanac)
