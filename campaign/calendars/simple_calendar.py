"""The files of Simple Calendar, a module for Foundry: its exports, old and new, and its predefined calendars.

It counts months and days from 0, and has a year 0.
"""

from math import lcm
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from campaign.calendars.draft import Draft, Few, Length, Real, Whole, calendar_of, one_line, parsed, unsupported
from campaign.problems import Invalid
from campaign.wire.names import one_of
from events.calendar import Leap, Month, Moon, Phase
from projections.calendar import Calendar, Day
from projections.moons import usual_phases

SOURCE = "Simple Calendar"
_MODULE = "foundryvtt-simple-calendar"
_YEARLY = 3
_REPEATS = {1: "week", 2: "month"}
_OBSERVER = 2
_LONGEST_RESET = 400

Positive = Annotated[int, Meta(ge=1, le=100_000)]


class _Part(Struct, rename="camel", kw_only=True):
    pass


class _Date(_Part):
    year: Whole
    month: Whole
    day: Whole
    hour: Whole = 0
    minute: Whole = 0
    seconds: Real | None = None


class _Named(_Part):
    name: str | None = None


class _Month(_Named, kw_only=True):
    number_of_days: Length
    number_of_leap_year_days: Length = 0
    numeric_representation: Whole = 0
    numeric_representation_offset: Whole | None = 0
    intercalary: bool = False
    intercalary_include: bool = False
    starting_weekday: Whole | None = None


class _Year(_Part):
    numeric_representation: Whole = 0
    first_weekday: Whole = 0
    year_zero: Whole = 0
    prefix: str = ""
    postfix: str = ""
    year_names: list[str] = []


class _LeapYear(_Part):
    rule: Literal["none", "gregorian", "custom"] = "none"
    custom_mod: Whole | None = 0
    starting_year: Whole = 0


class _Time(_Part):
    hours_in_day: Positive = 24
    minutes_in_hour: Positive = 60
    seconds_in_minute: Positive = 60


class _Phase(_Named, kw_only=True):
    length: Real


class _NewMoon(_Date):
    year_reset: Literal["none", "leap-year", "x-years"] = "none"
    year_x: Whole | None = 0


class _Moon(_Named, kw_only=True):
    cycle_length: Real
    first_new_moon: _NewMoon
    cycle_day_adjust: Real = 0
    phases: Few[list[_Phase]] = []


class _Calendar(_Named, kw_only=True):
    id: str = "default"
    months: Annotated[Few[list[_Month]], Meta(min_length=1)]
    current_date: _Date | None = None
    weekdays: Few[list[_Named]] = []
    year: _Year = field(default_factory=_Year)
    leap_year: _LeapYear = field(default_factory=_LeapYear)
    time: _Time = field(default_factory=_Time)
    moons: Few[list[_Moon]] = []
    seasons: Few[list[_Named]] = []


class _NoteData(_Part):
    start_date: _Date
    end_date: _Date | None = None
    all_day: bool = True
    repeats: Whole = 0
    macro: str | None = None


class _Note(_Named):
    content: str | None = None
    pages: list[Any] = []
    flags: dict[str, dict[str, Any]] = {}
    ownership: dict[str, int] = {}
    permission: dict[str, int] = {}


class _Export(_Part):
    calendars: Few[list[_Calendar]] = []
    notes: dict[str, list[Any]] = {}


class _Predefined(_Part):
    calendar: _Calendar
    notes: list[Any] = []


def read(raw: dict[str, Any], wanted: str | None) -> Draft:
    export = _export(raw)
    if not export.calendars:
        raise Invalid("This export has no calendar. Export it again with the calendar ticked.")
    by_name: dict[str, _Calendar] = {}
    for number, each in enumerate(export.calendars, 1):
        name = one_line(each.name or "The calendar")
        by_name[one_line(f"{number}. {name}") if name in by_name else name] = each
    name = one_of(wanted, by_name, "calendar") if wanted else next(iter(by_name))
    theirs = by_name[name]
    try:
        draft = _draft(name, theirs)
    except Invalid as problem:
        # Name the file's calendars, since another of them may be importable.
        raise Invalid(problem.detail, calendars=list(by_name)) from None
    draft.calendars = list(by_name)
    for other in by_name:
        if other != name:
            draft.leave(other, "A world has one calendar. Choose this one to import it in place of the other.")
    for moon in theirs.moons:
        _add_moon(draft, theirs, moon)
    year = theirs.year
    draft.leave_all("Seasons", [one_line(each.name) for each in theirs.seasons])
    draft.leave_all("The year's label", [one_line(each) for each in (year.prefix, year.postfix) if each.strip()])
    draft.leave_all("The names of years", list(map(one_line, year.year_names)))
    for number, note in enumerate(export.notes.get(theirs.id, []), 1):
        try:
            _add_note(draft, parsed(note, _Note, SOURCE))
        except Invalid as problem:
            draft.leave(f"Note {number}", problem.detail)
    return draft


def _export(raw: dict[str, Any]) -> _Export:
    if "exportVersion" in raw:
        return parsed(raw, _Export, SOURCE)
    if "calendar" in raw:
        predefined = parsed(raw, _Predefined, SOURCE)
        return _Export(calendars=[predefined.calendar], notes={predefined.calendar.id: predefined.notes})
    names = {"monthSettings": "months", "weekdaySettings": "weekdays", "moonSettings": "moons"}
    names |= {
        "seasonSettings": "seasons",
        "yearSettings": "year",
        "leapYearSettings": "leapYear",
        "timeSettings": "time",
    }
    old = parsed({names.get(name, name): value for name, value in raw.items()}, _Calendar, SOURCE)
    # Version 1 gave a month and a day by the numbers that they bear, and a feast's is negative.
    indexes = {month.numeric_representation: index for index, month in enumerate(old.months)}
    for date in filter(None, (old.current_date, *(moon.first_new_moon for moon in old.moons))):
        date.month = indexes.get(date.month, 0)
        date.day -= 1 + (old.months[date.month].numeric_representation_offset or 0)
    return _Export(calendars=[old], notes={old.id: parsed(raw.get("notes", []), list[Any], SOURCE)})


def _draft(name: str, theirs: _Calendar) -> Draft:
    weekdays = tuple(one_line(each.name) for each in theirs.weekdays)
    leaps = [
        leap
        for number, month in enumerate(theirs.months, 1)
        if (leap := _leap(theirs, number, month.number_of_leap_year_days - month.number_of_days)) and leap.days
    ]
    calendar = calendar_of([_month(each, weekdays) for each in theirs.months], weekdays, leaps)
    now = theirs.current_date or _Date(year=theirs.year.numeric_representation, month=0, day=0)
    if not calendar.has(today := _day(calendar, now)):
        raise Invalid("The file's date is not a day of its calendar. Set the date there, and export it again.")
    if weekdays:
        # Simple Calendar counts weeks from its `yearZero`, and we count them from year 1.
        ours = calendar.days_in_weeks(calendar.day(calendar.start_of(now.year)))
        calendar.first_weekday = (theirs.year.first_weekday + _days_to(theirs, now.year, in_weeks=True) - ours) % len(
            weekdays
        )
    draft, time = Draft(SOURCE, name, calendar, today), theirs.time
    draft.set_clock(*divmod(int(now.seconds or 0) // time.seconds_in_minute, time.minutes_in_hour), time.hours_in_day)
    return draft


def _is_outside(month: _Month) -> bool:
    return month.intercalary and not month.intercalary_include


def _month(month: _Month, weekdays: tuple[str, ...]) -> Month:
    name, starts_on, skipped = one_line(month.name), None, month.numeric_representation_offset or 0
    if skipped < 0:
        raise unsupported(f"The days of {name} are numbered from {skipped + 1}")
    if weekdays and month.starting_weekday is not None and not _is_outside(month):
        starts_on = weekdays[index := (month.starting_weekday - 1) % len(weekdays)]
        if weekdays.index(starts_on) != index:
            raise unsupported(f"{name} starts on the second weekday that is called {starts_on}")
    return Month(name, month.number_of_days, _is_outside(month), starts_on, skipped + 1)


def _leap(theirs: _Calendar, month: int = 1, days: int = 1) -> Leap | None:
    rule, every, offset = theirs.leap_year.rule, theirs.leap_year.custom_mod or 0, theirs.leap_year.starting_year
    if rule == "gregorian":
        return Leap(month, 4, 100, 400, offset, days)
    return Leap(month, every, offset=offset, days=days) if rule == "custom" and every > 0 else None


def _day(calendar: Calendar, date: _Date) -> Day:
    first = calendar.months[date.month].first_day if 0 <= date.month < len(calendar.months) else 1
    return date.year, date.month + 1, date.day + first


def _days_to(theirs: _Calendar, year: int, month: int = 0, day: int = 0, *, in_weeks: bool = False) -> int:
    """Count the days to a date as Simple Calendar does.

    Around year 0 and the first leap year its count slips by a leap day, and its weekdays with it.
    """
    months = [each if not (in_weeks and _is_outside(each)) else _Month(number_of_days=0) for each in theirs.months]
    leap, zero = _leap(theirs), theirs.year.year_zero
    is_leap = bool(leap and leap.holds_in(year))
    lengths = [each.number_of_leap_year_days if is_leap else each.number_of_days for each in months]
    common = sum(each.number_of_days for each in months)
    days = common * (year - zero) + sum(lengths[: max(0, min(month, len(months) - 1))]) + max(day, 0)
    if leap is None:
        return days
    leap_years = _leap_years_before(leap, year) - _leap_years_before(leap, zero)
    if year > 0:
        leap_years += zero == 0
    elif year < zero:
        leap_years += (not is_leap) if zero == 0 else -is_leap
    return days + leap_years * (sum(each.number_of_leap_year_days for each in months) - common)


def _leap_years_before(leap: Leap, year: int) -> int:
    return leap.times_to(year) - (leap.holds_in(year) and leap.times_to(year) > 0)


def _add_moon(draft: Draft, theirs: _Calendar, moon: _Moon) -> None:
    name, cycle, first, calendar = one_line(moon.name), moon.cycle_length, moon.first_new_moon, draft.calendar
    if not draft.has_room_for_moon(name, cycle):
        return
    leap, this_year = _leap(theirs), draft.today[0]
    leap_period = (leap.unless_every or leap.every) if leap else 1
    resets = {"none": 0, "x-years": abs(first.year_x or 0), "leap-year": leap_period if leap else 0}[first.year_reset]
    if (period := lcm(resets, leap_period)) > _LONGEST_RESET:
        draft.leave(name, f"This moon's resets repeat only after {period:,} years, and {_LONGEST_RESET} is the most.")
        return
    ages = {year % period: _age_if_reset(theirs, first, year) for year in range(this_year, this_year + period)}
    age = _days_to(theirs, this_year) - _days_to(theirs, first.year, first.month, first.day)
    offset = (calendar.start_of(this_year) - age) % cycle
    calendar.moons += (Moon(name, cycle, offset, _phases(moon), tuple(ages[year] for year in sorted(ages))),)


def _age_if_reset(theirs: _Calendar, first: _NewMoon, year: int) -> float | None:
    """Return the moon's age in days at the start of `year`, or None if no reset applies.

    Simple Calendar moves the first new moon to the year of the last reset, and the moon gains a day between resets.
    """
    if first.year_reset == "leap-year" and (leap := _leap(theirs)):
        counted = reset = year - leap.offset
        while not leap.holds_in(reset):
            reset -= 1
        gained = (counted - reset) / leap.every if reset and reset != year else 0
    elif first.year_x and year % first.year_x:
        reset, gained = year - year % first.year_x, year % first.year_x / first.year_x
    else:
        return None
    return _days_to(theirs, year) - _days_to(theirs, reset, first.month, first.day) + gained


def _phases(moon: _Moon) -> tuple[Phase, ...]:
    """Return a moon's phases. Simple Calendar slides them by `cycleDayAdjust`, and fills any gap with the first."""
    given = [Phase(one_line(each.name), max(each.length, 0)) for each in moon.phases] or usual_phases(moon.cycle_length)
    ends, end = [(given[0].name, -moon.cycle_day_adjust)], -moon.cycle_day_adjust
    for phase in given:
        ends.append((phase.name, end := end + phase.length))
    phases, start = [], 0.0
    for name, end in (*ends, (given[0].name, moon.cycle_length)):
        if (length := round(min(end, moon.cycle_length) - start, 9)) > 0:
            phases.append(Phase(name, length))
            start += length
    return tuple(phases)


def _add_note(draft: Draft, note: _Note) -> None:
    title, data = one_line(note.name), parsed(note.flags.get(_MODULE, {}).get("noteData"), _NoteData, SOURCE)
    if data.repeats not in (0, _YEARLY):
        draft.leave(
            title, f"It repeats every {_REPEATS.get(data.repeats, 'so often')}, and a coming event only yearly."
        )
        return
    day = _day(draft.calendar, data.start_date)
    has = {
        "its text": note.content or any(map(_has_something, note.pages)),
        "its further days": data.end_date and _day(draft.calendar, data.end_date) > day,
        "its time of day": not data.all_day,
        "its macro": data.macro not in (None, "", "none"),
    }
    levels = note.ownership or note.permission
    # A note gives each user a permission level, and its author a higher one. A predefined note has no levels.
    is_shut = any(level < _OBSERVER for user, level in levels.items() if user != "default")
    is_open = not levels or (not is_shut and (_OBSERVER in levels.values() or levels.get("default", 0) > _OBSERVER))
    draft.schedule(
        title, day, yearly=data.repeats == _YEARLY, secret=not is_open, lacks=[what for what in has if has[what]]
    )


def _has_something(page: Any) -> bool:
    return isinstance(page, dict) and bool(
        page.get("src") or (isinstance(text := page.get("text"), dict) and text.get("content"))
    )
