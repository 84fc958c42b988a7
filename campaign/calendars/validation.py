"""Validation of a calendar, whether it is typed or read from a file."""

from campaign.problems import Invalid
from campaign.prose import counted
from events.calendar import Leap
from projections.calendar import Calendar


def require_sound(calendar: Calendar) -> None:
    """Raise Invalid if the calendar's months, weekdays and leap rules contradict each other."""
    if calendar.leap:
        _check(calendar.leap, "leap", len(calendar.months))
    for index, leap in enumerate(calendar.more_leaps):
        _check(leap, f"more_leaps[{index}]", len(calendar.months))
    shortest = [month.days for month in calendar.months]
    for leap in calendar.leaps:
        shortest[leap.month - 1] += min(leap.days, 0)
    for month, days in zip(calendar.months, shortest, strict=True):
        if days < 0:
            raise Invalid(f"Leap years take more days from {month.name} than it has. Take fewer.", field="months")
        if month.starts_on and month.starts_on not in calendar.weekdays:
            raise Invalid(
                f"{month.name} starts on {month.starts_on}, which is no weekday. Change one or the other.",
                field="months",
            )
    if not any(shortest):
        raise Invalid("Every year needs a day. Give one of the months some.", field="months")


def _check(leap: Leap, at: str, months: int) -> None:
    if leap.month > months:
        raise Invalid(f"`{at}.month`: the year has only {counted(months, 'month')}.", field=f"{at}.month")
    if leap.except_every and leap.except_every % leap.every:
        raise Invalid(f"`{at}.except_every` must be a multiple of `{at}.every`.", field=f"{at}.except_every")
    if leap.unless_every and (not leap.except_every or leap.unless_every % leap.except_every):
        raise Invalid(f"`{at}.unless_every` must be a multiple of `{at}.except_every`.", field=f"{at}.unless_every")
    if leap.feast and leap.days != 1:
        raise Invalid(f"`{at}.days`: a feast is one day. For more, add a month outside the week.", field=f"{at}.days")
    if leap.after is not None and not leap.feast:
        raise Invalid(f"`{at}.after` places a feast. Name the `feast`, or leave it out.", field=f"{at}.after")
