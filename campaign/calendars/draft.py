"""A calendar while it is being imported, with a list of all that can't be carried over."""

import re
from typing import Annotated, Any, NamedTuple, TypeVar

import msgspec
from msgspec import Meta

from campaign import limits
from campaign.calendars.validation import require_sound
from campaign.problems import Invalid
from campaign.prose import counted, listed
from campaign.wire.calendar import CalendarReport, ImportedEvent, NotCarried
from events.calendar import Leap, Month
from projections.calendar import HOURS_A_DAY, Calendar, Day

T = TypeVar("T")

Whole = Annotated[int, Meta(ge=-limits.NUMBER, le=limits.NUMBER)]
Real = Annotated[float, Meta(ge=-limits.NUMBER, le=limits.NUMBER)]
Length = Annotated[int, Meta(ge=0, le=limits.MONTH_DAYS)]
Few = Annotated[T, Meta(max_length=limits.NAMED_VALUES)]


class Occasion(NamedTuple):
    """An event from the file that will become a coming event."""

    title: str
    day: Day
    yearly: bool
    secret: bool


def parsed(raw: Any, kind: type[T], source: str) -> T:
    """Convert JSON to `kind`, or raise Invalid. It is lenient, since both tools keep some numbers as text."""
    try:
        return msgspec.convert(raw, kind, strict=False)
    except msgspec.ValidationError as error:
        raise Invalid(f"This isn't as {source} writes it: {error}. Export it again.") from None


def one_line(name: str | None) -> str:
    line = re.sub(r"[\0-\x20\x7f\ud800-\udfff]+", " ", name or "").strip() or "Unnamed"
    return line if len(line) <= limits.NAME_CHARACTERS else line[: limits.NAME_CHARACTERS - 1] + "…"


def unsupported(cause: str) -> Invalid:
    """Return the refusal for a feature of the file that our calendars can't represent."""
    return Invalid(
        f"{cause}, which a calendar here can't follow, so its dates would be wrong. Change that and export it again."
    )


def calendar_of(months: list[Month], weekdays: tuple[str, ...], leaps: list[Leap]) -> Calendar:
    if len(months) > limits.NAMED_VALUES:
        raise unsupported(f"It has more than {limits.NAMED_VALUES} months and feasts")
    if len(leaps) > limits.LEAP_RULES:
        raise unsupported(f"It needs more than {limits.LEAP_RULES} leap rules")
    if any(
        abs(years or 0) > limits.NUMBER
        for each in leaps
        for years in (each.every, each.except_every, each.unless_every, each.offset)
    ):
        raise unsupported(f"A leap rule spans more than {limits.NUMBER:,} years")
    calendar = Calendar(
        months=tuple(months), weekdays=weekdays, leap=leaps[0] if leaps else None, more_leaps=tuple(leaps[1:])
    )
    require_sound(calendar)
    return calendar


class Draft:
    """An imported calendar with its date and events, and what was `left_out`."""

    def __init__(self, source: str, name: str, calendar: Calendar, today: Day) -> None:
        self.source, self.name, self.calendars = source, name, [name]
        self.calendar, self.today, self.hour = calendar, today, 0
        self.events: list[Occasion] = []
        self.left_out: list[NotCarried] = []
        self._next: dict[tuple[int, int], Day | None] = {}

    def leave(self, what: str, reason: str) -> None:
        """Report that something in the file is left out, and why."""
        self.left_out.append(NotCarried(what, reason))

    def leave_all(self, what: str, names: list[str]) -> None:
        if names:
            self.leave(what, f"A calendar here has no place for {listed(names)}.")

    def set_clock(self, hour: int, minute: int, hours_a_day: int) -> None:
        self.hour = max(0, min(hour * HOURS_A_DAY // hours_a_day, HOURS_A_DAY - 1))
        if hours_a_day != HOURS_A_DAY:
            self.leave(f"Days of {counted(hours_a_day, 'hour')}", "A day here has 24, so pass time by days.")
        if minute:
            self.leave(f"{counted(minute, 'minute')} past the hour", "The clock here keeps whole hours.")

    def has_room_for_moon(self, name: str, cycle: float) -> bool:
        """Whether the moon can be added. If it can't, report it as left out."""
        if cycle < 1:
            self.leave(name, "This moon's cycle is shorter than a day.")
        elif len(self.calendar.moons) == limits.MOONS:
            self.leave(name, f"There can be {limits.MOONS} moons at most.")
        else:
            return True
        return False

    def schedule(self, title: str, day: Day, *, yearly: bool, secret: bool, lacks: list[str]) -> None:
        """Add a coming event, or report why it is left out. `lacks` names the parts of it that are dropped."""
        when = self._next_on(*day[1:]) if yearly else day if self.calendar.has(day) else None
        if when is None:
            self.leave(title, "Its day is not in the calendar.")
        elif when < self.today:
            self.leave(title, f"It is past: {self.calendar.in_words(when)}.")
        elif len(self.events) == limits.RECORDS_OF_A_KIND:
            self.leave(title, f"There can be {limits.RECORDS_OF_A_KIND:,} coming events at most.")
        else:
            self.events.append(Occasion(title, when, yearly, secret))
            if lacks:
                self.leave(title, f"It is added without {listed(lacks)}.")

    def _next_on(self, month: int, day: int) -> Day | None:
        if (month, day) not in self._next:
            self._next[month, day] = self.calendar.next_with(
                (self.today[0] + ((month, day) < self.today[1:]), month, day)
            )
        return self._next[month, day]

    def report(self) -> CalendarReport:
        calendar, events = self.calendar, sorted(self.events, key=lambda each: each.day)
        return CalendarReport(
            source=self.source,
            name=self.name,
            calendars=self.calendars,
            today=calendar.in_words(self.today),
            hour=self.hour,
            months=[month.name for month in calendar.months],
            weekdays=list(calendar.weekdays),
            sky=calendar.sky(self.today),
            events=[
                ImportedEvent(each.title, calendar.in_words(each.day), each.yearly, each.secret) for each in events
            ],
            left_out=self.left_out,
        )
