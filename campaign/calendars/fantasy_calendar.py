"""The files that Fantasy Calendar exports.

It calls a month a timespan, and counts them from 0. A day is given by its place in the timespan, feasts and all.
"""

from html import unescape
from typing import Annotated, Any

from msgspec import Meta, Struct, field
from msgspec.structs import replace

from campaign.calendars.draft import Draft, Few, Length, Real, Whole, calendar_of, one_line, parsed, unsupported
from campaign.calendars.leap_years import rules_for
from campaign.problems import Invalid
from events.calendar import Leap, Month, Moon, Phase
from projections.calendar import Calendar, Day

SOURCE = "Fantasy Calendar"
_PHASES = ["New Moon", "Waxing Crescent", "First Quarter", "Waxing Gibbous"]
_PHASES += ["Full Moon", "Waning Gibbous", "Last Quarter", "Waning Crescent"]
_STAGES = {
    8: ("",),
    16: ("", " Fading"),
    24: (" Rising", "", " Fading"),
    40: (" Rising", " Risen", "", " Fading", " Faded"),
}
_A_MOMENT = 1e-6
_MOST_CUSTOM_PHASES = 1_000


class _Named(Struct, kw_only=True):
    name: str | None = None

    @property
    def title(self) -> str:
        return one_line(unescape(self.name or ""))


class _Timespan(_Named, kw_only=True):
    length: Length
    type: str = "month"
    interval: Whole = 1
    offset: Whole = 0
    week: Few[list[str]] | None = None


class _LeapDay(_Named, kw_only=True):
    timespan: Whole
    interval: str | int = "1"
    offset: Whole = 0
    cyclic_interval: bool = False
    intercalary: bool = False
    not_numbered: bool = False
    day: Length | None = 0
    adds_week_day: bool = False
    removes_day: bool = False


class _Year(Struct):
    timespans: Annotated[Few[list[_Timespan]], Meta(min_length=1)]
    global_week: Few[list[str]] = []
    first_day: Whole = 1
    overflow: bool = True
    leap_days: Few[list[_LeapDay]] = []


class _Moon(_Named):
    cycle: Real | None = None
    shift: Real | None = None
    granularity: Whole = 8
    cycle_rounding: str | None = None
    custom_phase: bool = False
    custom_cycle: str | None = None
    hidden: bool = False


class _Era(_Named):
    settings: dict[str, Any] = {}


class _Clock(Struct):
    hours: Length | None = None


class _Seasons(Struct):
    data: list[_Named] = []
    locations: list[_Named] = []


class _Cycle(Struct):
    names: list[str | int] = []


class _Cycles(Struct):
    data: list[_Cycle] = []


class _Settings(Struct):
    year_zero_exists: bool = False
    hide_moons: bool = False
    hide_events: bool = False


class _Static(Struct):
    year_data: _Year
    moons: Few[list[_Moon]] = []
    eras: list[_Era] = []
    clock: _Clock = field(default_factory=_Clock)
    seasons: _Seasons = field(default_factory=_Seasons)
    cycles: _Cycles = field(default_factory=_Cycles)
    settings: _Settings = field(default_factory=_Settings)


class _Dynamic(Struct):
    year: Whole
    timespan: Whole
    day: Whole
    hour: Whole | None = None
    minute: Whole | None = None


class _When(Struct):
    date: list[Whole] | None = None
    conditions: list[list[Any]] = []
    has_duration: bool = False
    duration: Whole | None = None
    limited_repeat: bool = False
    limited_repeat_num: Whole | None = None


class _Event(_Named, kw_only=True):
    data: _When
    description: str | None = None
    settings: dict[str, Any] | None = None
    event_category_id: str | int | None = None


class _Category(Struct):
    id: str | int | None = None
    category_settings: dict[str, Any] | None = None


class _Export(_Named, kw_only=True):
    static_data: _Static
    dynamic_data: _Dynamic
    events: list[Any] = []
    categories: list[_Category] = []


class _Months:
    """Our months and leap rules, built from the file's timespans.

    An unnumbered feast becomes a month, and may cut another month in two.
    """

    def __init__(self, static: _Static) -> None:
        self._static, self.weekdays = static, _week(static.year_data.global_week)
        self.months: list[Month] = []
        self.leaps: list[Leap] = []
        self.of_timespan: list[range] = []
        for index, timespan in enumerate(static.year_data.timespans):
            first = len(self.months) + 1
            self._add_timespan(timespan, [each for each in static.year_data.leap_days if each.timespan == index])
            self.of_timespan.append(range(first, len(self.months) + 1))

    def _add_timespan(self, timespan: _Timespan, leap_days: list[_LeapDay]) -> None:
        is_feast = timespan.type == "intercalary"
        if timespan.week and not is_feast and _week(timespan.week) != self.weekdays:
            raise unsupported(f"{timespan.title} has a week of its own")
        for each in leap_days:
            if each.adds_week_day or each.removes_day:
                raise unsupported(f"{each.title} {'adds a weekday' if each.adds_week_day else 'removes a day'}")
        apart = [] if is_feast else [each for each in leap_days if each.intercalary and each.not_numbered]
        within, done = [each for each in leap_days if each not in apart], 0
        if apart and any(each.intercalary for each in within):
            raise unsupported(f"{timespan.title} has both feasts that are numbered and feasts that are not")
        if within and any((each.day or 0) >= timespan.length for each in apart):
            raise unsupported(f"{timespan.title} has an unnumbered feast between its last day and a leap day")
        for each in sorted(apart, key=lambda each: each.day or 0):
            if (after := min(each.day or 0, timespan.length)) > done:
                self._add_days(timespan, done, after)
                done = after
            self.months.append(Month(each.title, 0, outside_week=True))
            self._add_leaps(timespan, self._rules(each))
        if done < timespan.length or not apart:
            self._add_days(timespan, done, timespan.length)
        for each in within:
            feast = each.title if each.intercalary or is_feast else None
            place = (each.day or 0) if feast and not is_feast else None
            self._add_leaps(timespan, [replace(rule, feast=feast, after=place) for rule in self._rules(each)])

    def _add_days(self, timespan: _Timespan, after: int, until: int) -> None:
        is_feast, always = timespan.type == "intercalary", timespan.interval <= 1
        restarts = self.weekdays and not (self._static.year_data.overflow or is_feast)
        starts_on = self.weekdays[after % len(self.weekdays)] if restarts else None
        self.months.append(Month(timespan.title, until - after if always else 0, is_feast, starts_on, after + 1))
        if not always:
            self._add_leaps(timespan, [Leap(1, 1, days=until - after)])

    def _add_leaps(self, timespan: _Timespan, rules: list[Leap]) -> None:
        """Add leap rules to the latest month.

        Their intervals count the times that the timespan has come, which may not be yearly.
        """
        years = max(timespan.interval, 1)
        first = timespan.offset % years
        start = first if self._static.settings.year_zero_exists else (first or years) - years
        self.leaps += (
            replace(
                rule,
                month=len(self.months),
                every=rule.every * years,
                except_every=rule.except_every and rule.except_every * years,
                unless_every=rule.unless_every and rule.unless_every * years,
                offset=start + rule.offset * years,
            )
            for rule in rules
        )

    @staticmethod
    def _rules(day: _LeapDay) -> list[Leap]:
        return rules_for(day.title, str(day.interval), day.offset, is_cyclic=day.cyclic_interval)

    def day(self, calendar: Calendar, year: int, timespan: int, place: int) -> Day:
        """Convert the file's date to ours. If there is no such day, the result is one that the calendar lacks."""
        if not 0 <= timespan < len(self.of_timespan):
            return year, 0, 0
        *earlier, last = self.of_timespan[timespan]
        for month in earlier:
            if place <= len(days := calendar.days_of(year, month)):
                return year, month, days.start + place - 1
            place -= len(days)
        return year, last, self.months[last - 1].first_day + place - 1

    def shifts(self, day: Day, timespan: int) -> bool:
        """Whether this place in the timespan is another day in other years, as a feast up to it isn't yearly."""
        months = self.of_timespan[timespan] if day[1] else range(0)
        return len(months) > 1 and any(
            months[0] <= leap.month <= min(day[1], months[-2]) and (leap.every > 1 or leap.except_every)
            for leap in self.leaps
        )


def _week(names: list[str]) -> tuple[str, ...]:
    return tuple(one_line(unescape(name)) for name in names)


def read(raw: dict[str, Any]) -> Draft:
    export = parsed(raw, _Export, SOURCE)
    static, now = export.static_data, export.dynamic_data
    for era in static.eras:
        if era.settings.get("ends_year") and not era.settings.get("starting_era"):
            raise unsupported(f"The era {era.title} ends a year early")
    if now.year < 1 and not static.settings.year_zero_exists:
        raise unsupported("Its date is before year 1, and it has no year 0")
    months = _Months(static)
    calendar = calendar_of(months.months, months.weekdays, months.leaps)
    if not calendar.has(today := months.day(calendar, now.year, now.timespan, max(now.day, 1))):
        raise Invalid("The file's date is not a day of its calendar. Set the date there, and export it again.")
    epoch = calendar.start_of(0 if static.settings.year_zero_exists else 1)
    if calendar.weekdays:
        before = calendar.days_in_weeks(calendar.day(epoch))
        calendar.first_weekday = (static.year_data.first_day - 1 - before) % len(calendar.weekdays)
    draft = Draft(SOURCE, export.title if export.name else "The calendar", calendar, today)
    draft.set_clock(now.hour or 0, now.minute or 0, static.clock.hours or 24)
    for moon in static.moons:
        if moon.hidden or static.settings.hide_moons:
            draft.leave(moon.title, "This moon is hidden from players, and here they see every moon.")
        else:
            _add_moon(draft, moon, epoch)
    _leave_the_rest(draft, static)
    hidden = {str(each.id) for each in export.categories if (each.category_settings or {}).get("hide")}
    for number, each in enumerate(export.events, 1):
        try:
            event = parsed(each, _Event, SOURCE)
            is_hidden = static.settings.hide_events or str(event.event_category_id) in hidden
            _add_event(draft, months, event, is_hidden=is_hidden)
        except Invalid as problem:
            draft.leave(f"Event {number}", problem.detail)
    return draft


def _leave_the_rest(draft: Draft, static: _Static) -> None:
    named = {leap.feast for leap in draft.calendar.leaps} | {month.name for month in draft.calendar.months}
    for day in static.year_data.leap_days:
        if day.title not in named:
            draft.leave(day.title, "This leap day goes by its number, without its name.")
    draft.leave_all("Eras", [each.title for each in static.eras])
    for era in static.eras:
        if era.settings.get("restart") and not era.settings.get("starting_era"):
            draft.leave(f"The years of {era.title}", "They are counted straight on, and not from 1 again.")
    draft.leave_all("Seasons and their weather", [each.title for each in static.seasons.data])
    draft.leave_all("Locations", [each.title for each in static.seasons.locations])
    draft.leave_all("Cycles", [one_line(unescape(str(name))) for each in static.cycles.data for name in each.names])


def _phase_names(granularity: int) -> list[str]:
    if granularity == 4:
        return _PHASES[::2]
    stages = _STAGES.get(granularity, ())
    names = [phase + stage for phase in _PHASES for stage in stages]
    new = stages.index("") if stages else 0
    return names[new:] + names[:new]


def _add_moon(draft: Draft, moon: _Moon, epoch: int) -> None:
    if not (names := _phase_names(moon.granularity)):
        draft.leave(moon.title, f"This moon has {moon.granularity} phases, which have no names. Export it again.")
        return
    if moon.custom_phase:
        by_number = {str(index): name for index, name in enumerate(names)}
        names = [by_number.get(each.strip(), "") for each in (moon.custom_cycle or "").split(",")]
        if not all(names) or len(names) > _MOST_CUSTOM_PHASES:
            draft.leave(moon.title, f"This moon's own cycle is not a list of up to {_MOST_CUSTOM_PHASES:,} phases.")
            return
        cycle, offset = float(len(names)), float(epoch)
    else:
        cycle = moon.cycle or 0
        # Rounding up starts each phase a whole one early, and keeps the very moment of its end.
        early = {"floor": 0, "ceil": cycle / len(names) - _A_MOMENT}.get(
            moon.cycle_rounding or "", cycle / len(names) / 2
        )
        offset = epoch + (moon.shift or 0) - early
    if draft.has_room_for_moon(moon.title, cycle):
        draft.calendar.moons += (Moon(moon.title, cycle, offset % cycle, tuple(Phase(name, 1.0) for name in names)),)


def _add_event(draft: Draft, months: _Months, event: _Event, *, is_hidden: bool) -> None:
    when, settings, calendar = event.data, event.settings or {}, draft.calendar
    if (date := _plain_date(when)) is None:
        draft.leave(event.title, "Its day follows from conditions other than a date, or a month and a day.")
        return
    year, timespan, place = date
    day = months.day(calendar, draft.today[0] if year is None else year, timespan, place)
    pause = (when.limited_repeat_num or 0) if when.limited_repeat else 0
    if year is None and (months.shifts(day, timespan) or pause >= sum(month.days for month in calendar.months)):
        draft.leave(event.title, "It doesn't fall on the same day in every year.")
        return
    has = {"its text": event.description, "its further days": when.has_duration and (when.duration or 0) > 1}
    secret = bool(is_hidden or settings.get("hide") or settings.get("hide_full"))
    draft.schedule(event.title, day, yearly=year is None, secret=secret, lacks=[what for what in has if has[what]])


def _plain_date(when: _When) -> tuple[int | None, int, int] | None:
    """Return an event's year (None if yearly), timespan and day, or None if it has other conditions."""
    if when.date and len(when.date) == 3:
        return when.date[0], when.date[1], when.date[2]
    tests, joins = when.conditions[::2], when.conditions[1::2]
    exactly: dict[str, list[int]] = {}
    for test in tests:
        match test:
            # Of each kind's comparisons, the first is "is exactly".
            case ["Date" | "Year" | "Month" | "Day" as kind, "0" | 0, values] if kind not in exactly:
                exactly[kind] = parsed(values, list[Whole], SOURCE)
            case _:
                return None
    if any(join != ["&&"] for join in joins):
        return None
    match exactly, len(exactly):
        case ({"Date": [year, timespan, day, *_]}, 1) | ({"Year": [year], "Month": [timespan], "Day": [day]}, 3):
            return year, timespan, day
        case {"Month": [timespan], "Day": [day]}, 2:
            return None, timespan, day
    return None
