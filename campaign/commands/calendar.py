"""The world's calendar, the passing of its time, and what is to come."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Annotated, Literal

from attrs import asdict, frozen
from msgspec import Meta
from msgspec.structs import replace

from campaign import limits
from campaign.calendars.validation import require_sound
from campaign.commands.conditions import worn_off
from campaign.engine.command import Command, Telling, Told, command
from campaign.engine.scene import Scene, find, require_room
from campaign.problems import Invalid, Refused
from campaign.prose import counted, listed, sentence, sentences
from campaign.wire.fields import ComingEventId, Name, NewId
from campaign.wire.names import as_known, one_of
from events.calendar import (
    CalendarReshaped,
    CalendarSet,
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
from events.catalog import carried_over
from events.turns import DurationsRanDown, RestRanDurationsDown, TimeRanDurationsDown
from events.wording import called
from projections.calendar import HOURS_A_DAY, Calendar, ComingEvent, Date, Day, next_day
from projections.conditions import timed_among
from projections.state import Character
from projections.views.audience import Audience
from projections.views.sight import is_seen

Year = Annotated[int, Meta(ge=-limits.NUMBER, le=limits.NUMBER)]
Ordinal = Annotated[int, Meta(ge=1, le=limits.NUMBER)]
MonthNumber = Annotated[int, Meta(ge=1, le=limits.NAMED_VALUES, description="Counted from 1.")]
Span = Annotated[int, Meta(ge=0, le=limits.NUMBER)]

_OUR_MONTHS = {"January": 31, "February": 28, "March": 31, "April": 30, "May": 31, "June": 30, "July": 31}
_OUR_MONTHS |= {"August": 31, "September": 30, "October": 31, "November": 30, "December": 31}
_PRESETS = {
    "gregorian": Calendar(
        months=tuple(Month(name, days) for name, days in _OUR_MONTHS.items()),
        weekdays=("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"),
        leap=Leap(month=2, every=4, except_every=100, unless_every=400),
    )
}


@frozen(kw_only=True)
class NewMonth:
    """One of 0 `days` comes only when a leap rule gives it some."""

    name: Name
    days: Annotated[int, Meta(ge=0, le=limits.MONTH_DAYS)]
    outside_week: Annotated[bool, called("Outside the week")] = False
    starts_on: Annotated[Name | None, called("Always starts on")] = None
    first_day: Annotated[int, Meta(ge=1, le=limits.MONTH_DAYS), called("Numbered from")] = 1


@frozen(kw_only=True)
class LeapRule:
    """The `month` gains a day in `every` so many years, but not in `except_every` so many, `unless_every` so many."""

    month: MonthNumber
    every: Ordinal
    except_every: Annotated[Ordinal | None, called("Except every")] = None
    unless_every: Annotated[Ordinal | None, called("But still every")] = None
    offset: Annotated[Year, called("Counted from year")] = 0
    days: Annotated[int, Meta(ge=-limits.MONTH_DAYS, le=limits.MONTH_DAYS), called("Days gained")] = 1
    feast: Annotated[Name | None, called("As a feast called")] = None
    after: Annotated[Span | None, called("Feast after day")] = None


@frozen(kw_only=True)
class NewMoon:
    """It is new `offset` days after year 1 begins, and every `cycle` days. Or give its `age` today, which prevails."""

    name: Name
    cycle: Annotated[float, Meta(ge=1, le=limits.NUMBER), called("Days in its cycle")]
    offset: Annotated[float, Meta(ge=-limits.NUMBER, le=limits.NUMBER)] = 0
    age: Annotated[Annotated[float, Meta(ge=0, le=limits.NUMBER)] | None, called("Or days since it was new")] = None

    def made(self, today: int, former: Sequence[Moon]) -> Moon:
        """Build the `Moon`. A `former` moon of that name hands on its imported phases, and unless moved, its resets."""
        offset = self.offset if self.age is None else (today - self.age) % self.cycle
        for moon in former:
            if (moon.name, moon.cycle, moon.offset) == (self.name, self.cycle, offset) and self.age is None:
                return moon
        phases = next((moon.phases for moon in former if moon.name == self.name), ())
        return Moon(self.name, float(self.cycle), float(offset), phases)


@command("set_calendar")
class SetCalendar(Command):
    """Set today's date, in a calendar of any `months`, `weekdays`, `leap` rules and `moons`, or in ours as a `preset`.

    With neither `months` nor a `preset`, the calendar stays as it is. The first date is every party's, and a later one
    only that of the party at hand.
    """

    preset: Literal["gregorian"] | None = None
    months: Annotated[tuple[NewMonth, ...], Meta(min_length=1, max_length=limits.NAMED_VALUES)] | None = None
    weekdays: Annotated[tuple[Name, ...], Meta(max_length=limits.NAMED_VALUES)] | None = None
    leap: Annotated[LeapRule | None, called("Leap years")] = None
    more_leaps: Annotated[
        Annotated[tuple[LeapRule, ...], Meta(max_length=limits.LEAP_RULES - 1)] | None, called("More leap rules")
    ] = None
    moons: Annotated[tuple[NewMoon, ...], Meta(max_length=limits.MOONS)] | None = None
    year: Year
    month: MonthNumber
    day: Ordinal
    hour: Annotated[int, Meta(ge=0, lt=HOURS_A_DAY)] = 0
    weekday: (
        Annotated[Name, Meta(description="Today's, or on a feast the next. Without it, year 1 began on the first.")]
        | None
    ) = None

    def decide(self, scene: Scene) -> Telling:
        former = scene.state.find(Calendar)
        calendar = self._calendar(former)
        require_sound(calendar)
        today = _existing(calendar, (self.year, self.month, self.day))
        if self.weekday:
            calendar.first_weekday = _first_weekday(calendar, today, one_of(self.weekday, calendar.weekdays, "weekday"))
        if self.moons is not None:
            calendar.moons = tuple(
                each.made(calendar.number(today), former.moons if former else ()) for each in self.moons
            )
        return put_in_force(scene, calendar, today, self.hour)

    def _calendar(self, former: Calendar | None) -> Calendar:
        if self.preset and self.months:
            raise Invalid("Give `months` or a `preset`, and not both.", field="preset")
        own = Calendar(months=tuple(Month(**asdict(each)) for each in self.months)) if self.months else None
        if (base := own or _PRESETS.get(self.preset or "") or former) is None:
            raise Invalid("`months` is missing. Add them, or name the `preset` gregorian.", field="months")
        weekdays = base.weekdays if self.weekdays is None else self.weekdays
        more_leaps = tuple(Leap(**asdict(each)) for each in self.more_leaps or ())
        return replace(
            base,
            months=tuple(
                replace(each, starts_on=each.starts_on and as_known(each.starts_on, weekdays)) for each in base.months
            ),
            weekdays=weekdays,
            leap=Leap(**asdict(self.leap)) if self.leap else base.leap,
            more_leaps=base.more_leaps if self.more_leaps is None else more_leaps,
        )


def _first_weekday(calendar: Calendar, today: Day, weekday: str) -> int:
    if day := calendar.next_in_the_run(today):
        return (calendar.weekdays.index(weekday) - calendar.days_in_weeks(day)) % len(calendar.weekdays)
    if weekday != calendar.weekday(today):
        raise Invalid(
            f"`weekday`: the months say that it is {calendar.in_words(today)}. Leave it out.", field="weekday"
        )
    return calendar.first_weekday


def put_in_force(scene: Scene, calendar: Calendar, today: Day, hour: int) -> Callable[[Audience], str]:
    """Record a calendar and today's date, and return the telling. Other parties get only the new calendar."""
    former = scene.state.find(Calendar)
    event = CalendarSet(
        months=calendar.months,
        weekdays=calendar.weekdays,
        first_weekday=calendar.first_weekday,
        leap=calendar.leap,
        more_leaps=calendar.more_leaps,
        moons=calendar.moons,
        year=today[0],
        month=today[1],
        day=today[2],
        hour=hour,
    )
    scene.record(event)
    if scene.state.is_split and calendar != former:
        scene.record(carried_over(CalendarReshaped, event))

    def tell(to: Audience) -> str:
        is_theirs = to.party == scene.party or former is None
        return f"The date is set: {calendar.in_words(today)}." if is_theirs else "The calendar is changed."

    return tell


def _existing(calendar: Calendar, day: Day) -> Day:
    year, month, of_month = day
    if month > len(calendar.months):
        raise Invalid(f"`month`: the year has only {counted(len(calendar.months), 'month')}.", field="month")
    if of_month not in (days := calendar.days_of(year, month)):
        has = f"only {counted(len(days), 'day')}" if days.start == 1 else f"days {days.start} to {days.stop - 1}"
        raise Invalid(
            f"`day`: {calendar.months[month - 1].name} has {has if days else 'no days'} in {year}.", field="day"
        )
    return day


def _now(scene: Scene) -> tuple[Calendar, Date]:
    calendar, date = scene.state.find(Calendar), scene.state.find(Date)
    if not (calendar and date):
        raise Refused("This campaign has no calendar. Give it one with `set_calendar`.")
    return calendar, date


@command("pass_time")
class PassTime(Command):
    """Move the clock on by `days` and `hours`, `doing` something such as travelling. A rest passes its own hours.

    The clock keeps only whole hours. Any `minutes` beyond those run durations down, and need no calendar.
    """

    days: Span = 0
    hours: Span = 0
    minutes: Span = 0
    doing: Annotated[Name, Meta(description="It ends the sentence, as in: on the road to Reed Ford.")] | None = None

    def decide(self, scene: Scene) -> Telling:
        if not (self.days or self.hours or self.minutes):
            raise Invalid("Say how long: give `days`, `hours` or `minutes`.", field="days")
        if hours := self.days * HOURS_A_DAY + self.hours + self.minutes // 60:
            _now(scene)
        scene.record(TimePassed(hours=hours))
        wearing_off = _run_down(scene, TimeRanDurationsDown(hours=hours, minutes=self.minutes % 60))
        spans = (self.days, "day"), (self.hours, "hour"), (self.minutes, "minute")
        span = listed(counted(count, unit) for count, unit in spans if count)
        verb = "passes" if self.days + self.hours + self.minutes == 1 else "pass"
        return lambda to: sentences(" ".join(filter(None, (span, verb, self.doing))), wearing_off(to))


def time_the_rest(scene: Scene, resting: Sequence[Character], hours: int) -> Callable[[Audience], str]:
    """Advance the clock and run durations down for a rest, and return the telling of what wore off.

    A rest that the table can't see passes for the sleepers alone, since the clock would give them away.
    """
    if is_felt := any(map(is_seen, resting)):
        scene.record(RestTimed(hours=hours))
    sleepers = None if is_felt else tuple(each.id for each in resting)
    return _run_down(scene, RestRanDurationsDown(hours=hours, characters=sleepers))


def _run_down(scene: Scene, event: DurationsRanDown) -> Callable[[Audience], str]:
    timed = timed_among(scene.state, event.characters)
    scene.record(event)
    return partial(worn_off, timed)


@command("schedule_event")
class ScheduleEvent(Command):
    """Put a coming event on the calendar, `in_days` from now or on a `day`. The table sees it unless it is `secret`.

    Without a `year` or a `month`, the next such day is meant. A `yearly` one skips the years that lack its day.
    """

    id: NewId | None = None
    title: Name
    in_days: Annotated[Span | None, called("Days from now")] = None
    day: Ordinal | None = None
    month: MonthNumber | None = None
    year: Year | None = None
    yearly: bool = False
    secret: bool = True

    def decide(self, scene: Scene) -> Telling:
        calendar, date = _now(scene)
        year, month, day = when = self._when(calendar, date.today)
        id = scene.fresh_id(self.id, ComingEvent)
        scene.record(
            EventScheduled(
                event=id, title=self.title, year=year, month=month, day=day, yearly=self.yearly, secret=self.secret
            )
        )
        require_room(len(scene.state[ComingEvent]), "coming events", limits.RECORDS_OF_A_KIND)
        return lambda to: Told(_foretold(self.title, calendar, when), {"id": id})

    def _when(self, calendar: Calendar, today: Day) -> Day:
        if self.in_days is not None and (self.day, self.month, self.year) == (None, None, None):
            return calendar.day(calendar.number(today) + self.in_days)
        if self.in_days is not None or self.day is None:
            raise Invalid("Say when: give `in_days`, or else a `day`.", field="in_days")
        if self.year is not None and self.month is None:
            raise Invalid("`month` is missing. Add it, or leave the `year` out.", field="month")
        if self.year is None:
            months = [self.month] if self.month else range(1, len(calendar.months) + 1)
            days = ((today[0] + ((month, self.day) < today[1:]), month, self.day) for month in months)
            if soonest := min(filter(None, map(calendar.next_with, days)), default=None):
                return soonest
        year = today[0] if self.year is None else self.year
        if (when := _existing(calendar, (year, self.month or today[1], self.day))) < today:
            raise Refused(f"{calendar.in_words(when)} is past. Today is {calendar.in_words(today)}.")
        return when


def _foretold(title: str, calendar: Calendar, day: Day) -> str:
    return sentence(f"Coming on {calendar.in_words(day)}: {title}")


@command("reveal_event")
class RevealEvent(Command):
    """Let the table know of a secret coming event."""

    event: ComingEventId

    def decide(self, scene: Scene) -> Telling:
        coming = find(scene.state[ComingEvent], self.event, "coming event")
        if not coming.secret:
            raise Refused("The table already knows of that event.")
        scene.record(EventRevealed(event=coming.id))
        return lambda to: _foretold(to.title(coming), _now(scene)[0], next_day(scene.state, coming) or coming.day)


@command("close_event")
class CloseEvent(Command):
    """Say that a coming event has happened, or is `cancelled`. A secret one stays secret, and a yearly one recurs.

    It happens for each party as that reaches it, and is called off for them all.
    """

    event: ComingEventId
    cancelled: bool = False

    def decide(self, scene: Scene) -> Telling:
        coming = find(scene.state[ComingEvent], self.event, "coming event")
        if not (self.cancelled or next_day(scene.state, coming)):
            raise Refused("That has already happened for this party. The others have yet to reach it.")
        scene.record((EventCancelled if self.cancelled else EventHappened)(event=coming.id))
        return lambda to: sentence(f"{'Called off' if self.cancelled else 'The day has come'}: {to.title(coming)}")
