"""Small calendars, in the shapes that two other tools export."""

import json


def as_file(value):
    return json.dumps(value).encode()


def simple_month(name, days, leap_days=None, **more):
    return {"name": name, "numberOfDays": days, "numberOfLeapYearDays": days if leap_days is None else leap_days} | more


def simple_note(name, year, month, day, repeats=0, levels=(3, 2), **more):
    date = {"year": year, "month": month, "day": day}
    flags = {"foundryvtt-simple-calendar": {"noteData": {"startDate": date, "endDate": date, "repeats": repeats}}}
    return {"name": name, "flags": flags, "ownership": dict(zip("ab", levels, strict=True), default=0)} | more


def simple_calendar(**changes):
    """Its year 0 begins on Ebb, and a year has 20 days in weeks. So year 7 begins on Slack, as 140 = 46 × 3 + 2."""
    return {
        "id": "coast",
        "name": "Coast",
        "currentDate": {"year": 7, "month": 0, "day": 0, "seconds": 9 * 3600},
        "months": [
            simple_month("Thaw", 10),
            simple_month("Leapfeast", 0, 1, intercalary=True),
            simple_month("Frost", 10),
        ],
        "weekdays": [{"name": "Ebb"}, {"name": "Flood"}, {"name": "Slack"}],
        "year": {"firstWeekday": 0, "yearZero": 0},
        "leapYear": {"rule": "custom", "customMod": 4},
        "moons": [{"name": "Pearl", "cycleLength": 8, "firstNewMoon": {"year": 6, "month": 2, "day": 6}}],
    } | changes


def simple_export(*notes, others=(), **changes):
    return as_file({"exportVersion": 2, "calendars": [simple_calendar(**changes), *others], "notes": {"coast": notes}})


def timespan(name, length, **more):
    return {"name": name, "type": "month", "length": length, "interval": 1, "offset": 0} | more


def fantasy_export(*events, today=(4, 0, 1), year=None, **static):
    year_data = {
        "first_day": 1,
        "overflow": True,
        "global_week": ["Ebb", "Flood", "Slack"],
        "timespans": [timespan("Thaw", 4), timespan("Frost", 3)],
        "leap_days": [],
    }
    return as_file(
        {
            "name": "Hills",
            "static_data": {"year_data": year_data | (year or {})} | static,
            "dynamic_data": dict(zip(("year", "timespan", "day"), today, strict=True)),
            "events": events,
        }
    )
