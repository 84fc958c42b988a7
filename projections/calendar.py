"""The world's calendar and its arithmetic, each party's date, and the events that are scheduled to come."""

from bisect import bisect
from collections.abc import Iterable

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
    Moon,
    RestTimed,
    TimePassed,
)
from events.marks import Internal, Public, Secret
from projections.fold import fit, fold, rests_on_nothing
from projections.moons import age_of, phase_at
from projections.records import Record, absent_if, record, shown
from projections.state import State
from projections.views.marked import Json
from projections.views.sight import Sight, clearance

HOURS_A_DAY = 24
_AN_AGE = 10**12
_LEAP_YEARS_TRIED = 1_000

Day = tuple[int, int, int]
"""A year, and a month and a day that are counted from 1."""


def _days_before(year: int, months: Iterable[Month], leaps: Iterable[Leap]) -> int:
    gained = sum(leap.days * (leap.times_to(year - 1) - leap.times_to(0)) for leap in leaps)
    return (year - 1) * sum(month.days for month in months) + gained


@record("calendar", single=True, worldwide=True, words=dict.fromkeys(("today", "months", "sky", "next_weekday")))
class Calendar(Record, kw_only=True):
    months: Public[tuple[Month, ...]]
    weekdays: Public[tuple[str, ...]] = ()
    first_weekday: Internal[int] = 0
    leap: Public[Leap | None] = None
    more_leaps: Public[tuple[Leap, ...]] = ()
    moons: Public[tuple[Moon, ...]] = ()

    @property
    def leaps(self) -> tuple[Leap, ...]:
        return (self.leap, *self.more_leaps) if self.leap else self.more_leaps

    def lengths(self, year: int) -> list[int]:
        """The days in each month of a year, with its leap days."""
        lengths = [month.days for month in self.months]
        for leap in self.leaps:
            lengths[leap.month - 1] += leap.days * leap.holds_in(year)
        return lengths

    def days_of(self, year: int, month: int) -> range:
        """The numbers of a month's days in a given year."""
        own = self.months[month - 1]
        gained = sum(leap.days for leap in self.leaps if leap.month == month and leap.holds_in(year))
        return range(own.first_day, own.first_day + own.days + gained)

    def has(self, day: Day) -> bool:
        return 1 <= day[1] <= len(self.months) and day[2] in self.days_of(*day[:2])

    def start_of(self, year: int) -> int:
        return _days_before(year, self.months, self.leaps)

    def number(self, day: Day) -> int:
        """The days from the start of year 1 to `day`."""
        year, month, of_month = self.nearest(day)
        return self.start_of(year) + sum(self.lengths(year)[: month - 1]) + of_month - self.months[month - 1].first_day

    def day(self, number: int) -> Day:
        # A guess from the mean year, which a rare and long leap month can put far off.
        """The date that is `number` days from the start of year 1."""
        guess, reach = number * _AN_AGE // self.start_of(_AN_AGE + 1) + 1, 1
        while not self.start_of(guess - reach) <= number < self.start_of(guess + reach):
            reach *= 2
        year = guess - reach + bisect(range(guess - reach, guess + reach), number, key=self.start_of) - 1
        left, lengths, month = number - self.start_of(year), self.lengths(year), 0
        while left >= lengths[month]:
            left, month = left - lengths[month], month + 1
        return year, month + 1, left + self.months[month].first_day

    def nearest(self, day: Day) -> Day:
        """The closest date that exists in the same year, for a missing leap day or a day of another calendar."""
        year, month, of_month = day[0], min(day[1], len(self.months)), day[2]
        if days := self.days_of(year, month):
            return year, month, max(days[0], min(of_month, days[-1]))
        return self.day(self.start_of(year) + max(sum(self.lengths(year)[:month]) - 1, 0))

    def next_with(self, day: Day) -> Day | None:
        """The same day of the same month, in the first year that has it, starting with the day's own year."""
        year, month, of_month = day
        leaps = [leap for leap in self.leaps if leap.month == month]
        for _ in range(_LEAP_YEARS_TRIED if leaps else 1):
            if self.has((year, month, of_month)):
                return year, month, of_month
            # A month can be longer than this only when a rule adds to it, or stops taking from it.
            year += min(
                ((leap.offset - year - 1) % leap.every + 1 if leap.days > 0 else 1 for leap in leaps), default=1
            )
        return None

    def feasts(self, year: int, month: int) -> dict[int, str]:
        """The names of a month's named leap days, by their numbers in the month."""
        leaps = [leap for leap in self.leaps if leap.feast and leap.month == month and leap.holds_in(year)]
        days = self.days_of(year, month)
        ordinary = len(days) - len(leaps)
        places = [(ordinary if leap.after is None else min(leap.after, ordinary), leap.feast or "") for leap in leaps]
        places.sort(key=lambda place: place[0])
        return {days[after + earlier]: name for earlier, (after, name) in enumerate(places)}

    def days_in_weeks(self, day: Day) -> int:
        """The days since year 1 began, without those that are outside the week."""
        year, month, _ = day = self.nearest(day)
        months = [replace(each, days=0) if each.outside_week else each for each in self.months]
        leaps = [leap for leap in self.leaps if not (leap.feast or months[leap.month - 1].outside_week)]
        this_year = sum(each.days for each in months[: month - 1])
        this_year += sum(leap.days for leap in leaps if leap.month < month and leap.holds_in(year))
        return _days_before(year, months, leaps) + this_year + self._into_month(day)

    def _into_month(self, day: Day) -> int:
        month = self.months[day[1] - 1]
        return 0 if month.outside_week else day[2] - month.first_day - sum(at < day[2] for at in self.feasts(*day[:2]))

    def weekday(self, day: Day) -> str | None:
        day = self.nearest(day)
        month = self.months[day[1] - 1]
        if not self.weekdays or month.outside_week or day[2] in self.feasts(*day[:2]):
            return None
        if month.starts_on:
            return self.weekdays[(self.weekdays.index(month.starts_on) + self._into_month(day)) % len(self.weekdays)]
        return self.weekdays[(self.first_weekday + self.days_in_weeks(day)) % len(self.weekdays)]

    def next_in_the_run(self, day: Day) -> Day | None:
        """The first day from `day` on whose weekday follows from `first_weekday`, if one comes within a year."""
        for _ in range(len(self.months) + len(self.leaps) + 1):
            month = self.months[day[1] - 1]
            if month.outside_week or month.starts_on:
                day = day[0], day[1], self.days_of(*day[:2])[-1]
            elif day[2] not in self.feasts(*day[:2]):
                return day
            day = self.day(self.number(day) + 1)
        return None

    def sky(self, day: Day) -> list[dict[str, str]]:
        """The phase of each moon on a day."""
        number, start = self.number(day), self.start_of(day[0])
        return [
            {"moon": each.name, "phase": phase_at(each, age_of(each, number, day[0], start))} for each in self.moons
        ]

    def in_words(self, day: Day) -> str:
        """A date as people say it. A month of one day is a feast, and needs no number."""
        year, month, of_month = day = self.nearest(day)
        days, feasts, name = self.days_of(year, month), self.feasts(year, month), self.months[month - 1].name
        if of_month in feasts:
            return f"{feasts[of_month]} {year}"
        date = f"{name} {year}" if len(days) - len(feasts) == of_month == 1 else f"{of_month} {name} {year}"
        return ", ".join(filter(None, (self.weekday(day), date)))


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
        """The hours since year 1 began."""
        return calendar.number(self.today) * HOURS_A_DAY + self.hour


@record("coming_events", worldwide=True, clearance="coming event", words={"date": None, "days_away": None})
class ComingEvent(Record, kw_only=True):
    title: Public[str]
    day: Internal[Day]
    yearly: Public[bool] = False
    secret: Secret[bool] = False
    falls_back: Internal[bool] = False

    @property
    def name(self) -> str:
        return self.title


@record("almanac", single=True, always=True)
class Almanac(Record, kw_only=True):
    """Which coming events one party has already reached."""

    passed: Internal[dict[str, int]] = {}
    """How often each coming event has happened for this party, while another has yet to reach it."""


def next_day(source: State | Sight, coming: ComingEvent) -> Day | None:
    """The day on which a coming event next happens for this party, or None if it is over."""
    passed = source.get(Almanac).passed.get(coming.id, 0)
    return _recurring(source, coming, passed) if coming.yearly or not passed else None


def _recurring(source: State | Sight, coming: ComingEvent, times: int) -> Day:
    """The day of a yearly event after it has happened so many times. A leap day waits for a year that has it."""
    day, calendar = coming.day, source.find(Calendar) if times and not coming.falls_back else None
    for _ in range(times):
        day = day[0] + 1, day[1], day[2]
        day = (calendar and calendar.next_with(day)) or day
    return day


@clearance("coming event", of=ComingEvent)
def _is_open(sight: Sight, id: str) -> bool:
    return (coming := sight.find(ComingEvent, id)) is not None and not coming.secret


@absent_if(ComingEvent)
def has_been(sight: Sight, coming: ComingEvent) -> bool:
    return next_day(sight, coming) is None


@shown(Calendar)
def today(sight: Sight, calendar: Calendar) -> Public[str | None]:
    return calendar.in_words(date.today) if (date := sight.find(Date)) else None


@shown(Calendar)
def sky(sight: Sight, calendar: Calendar) -> Public[list[Json] | None]:
    date = sight.find(Date) if calendar.moons else None
    return calendar.sky(date.today) if date else None


@shown(Calendar)
def next_weekday(sight: Sight, calendar: Calendar) -> Public[str | None]:
    """What `set_calendar` takes as its `weekday` to leave the weeks as they run."""
    day = calendar.next_in_the_run(date.today) if calendar.weekdays and (date := sight.find(Date)) else None
    return calendar.weekday(day) if day else None


@shown(ComingEvent, spread=True)
def when(sight: Sight, coming: ComingEvent) -> Public[Json]:
    """A coming event's date and `days_away`. It is due once that is 0 or less, so an undo takes a reminder back too."""
    calendar, date = sight.find(Calendar), sight.find(Date)
    if not (calendar and date and (day := next_day(sight, coming))):
        return {}
    return {"date": calendar.in_words(day), "days_away": calendar.number(day) - calendar.number(date.today)}


rests_on_nothing(CalendarSet, CalendarReshaped, DateCarried)


@fold(CalendarSet)
def set_calendar(state: State, event: CalendarSet) -> None:
    calendar = Calendar(
        months=event.months,
        weekdays=event.weekdays,
        first_weekday=event.first_weekday,
        leap=event.leap,
        more_leaps=event.more_leaps,
        moons=event.moons,
    )
    state.put(calendar)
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
    state.put(
        ComingEvent(
            id=event.event,
            title=event.title,
            day=(event.year, event.month, event.day),
            yearly=event.yearly,
            secret=event.secret,
            falls_back=event.falls_back,
        )
    )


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
    """Copy a party's almanac to a new party that splits from it, so that past events stay past."""
    if passed := state.get(Almanac).passed:
        to.put(Almanac(passed=dict(passed)))


def stop_waiting_for_the_merged(state: State) -> None:
    """After a merge, clear the events that only the merged party had yet to reach. This party keeps its own almanac."""
    for id in list(state.get(Almanac).passed):
        _forget_what_all_have_passed(state, state[ComingEvent][id])


def _forget_what_all_have_passed(state: State, coming: ComingEvent) -> None:
    if times := min(party.get(Almanac).passed.get(coming.id, 0) for party in state.everywhere()):
        _take_off(state, coming.id, times)
        if coming.yearly:
            state.put(replace(coming, day=_recurring(state, coming, times)))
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
