"""Feasts, leap days and moons."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from events import format_3
from events.calendar import EventHappened, Leap, Month
from events.catalog import as_latest
from projections.calendar import Calendar, ComingEvent
from projections.evolve import evolve
from projections.state import State
from tests.support.cast import hero

WEEK = ["Ebb", "Flood", "Slack"]
FEAST = {"name": "Leapfeast", "days": 0, "outside_week": True}
COAST = {
    "months": [{"name": "Thaw", "days": 2}, FEAST, {"name": "Frost", "days": 2}],
    "weekdays": WEEK,
    "leap": {"month": 2, "every": 4},
    "year": 4,
    "month": 1,
    "day": 1,
}


def days_from_now(table, count):
    days = []
    for _ in range(count):
        days.append(table.state()["calendar"]["today"])
        table.do("pass_time", days=1)
    return days


def test_a_feast_takes_no_weekday_and_a_month_of_no_days_comes_in_leap_years(table):
    table.do("set_calendar", **COAST, weekday="Flood")
    assert days_from_now(table, 8) == [
        *("Flood, 1 Thaw 4", "Slack, 2 Thaw 4", "Leapfeast 4", "Ebb, 1 Frost 4", "Flood, 2 Frost 4"),
        *("Slack, 1 Thaw 5", "Ebb, 2 Thaw 5", "Flood, 1 Frost 5"),
    ]
    assert "no days in 5" in table.is_refused("invalid", "set_calendar", year=5, month=2, day=1).detail


def test_on_a_feast_the_weekday_is_that_of_the_next_day_which_has_one(table):
    table.do("set_calendar", **COAST | {"month": 2}, weekday="Slack")
    assert table.state()["calendar"]["next_weekday"] == "Slack"
    assert days_from_now(table, 2) == ["Leapfeast 4", "Slack, 1 Frost 4"]


def test_months_restart_the_week_and_have_feasts_and_numbers_of_their_own(table):
    months = [
        {"name": "Thaw", "days": 2, "starts_on": "slack"},
        {"name": "Frost", "days": 3, "starts_on": "Ebb", "first_day": 5},
    ]
    leap = {"month": 1, "every": 2, "offset": 1, "feast": "Lamps", "after": 1}
    shape = {"months": months, "weekdays": WEEK, "leap": leap, "more_leaps": [{"month": 2, "every": 3, "days": -1}]}
    table.do("set_calendar", **shape, year=3, month=1, day=1)
    assert days_from_now(table, 7) == [
        *("Slack, 1 Thaw 3", "Lamps 3", "Ebb, 3 Thaw 3", "Ebb, 5 Frost 3", "Flood, 6 Frost 3"),
        *("Slack, 1 Thaw 4", "Ebb, 2 Thaw 4"),
    ]
    assert "days 5 to 7" in table.is_refused("invalid", "set_calendar", year=4, month=2, day=1).detail
    table.is_refused("invalid", "set_calendar", year=4, month=1, day=1, weekday="Ebb")
    table.is_refused("invalid", "set_calendar", year=4, month=1, day=1, weekdays=["One", "Two"])


@pytest.mark.parametrize(
    ("wrong", "field"),
    [
        ({"months": [FEAST, FEAST]}, "months"),
        ({"leap": {"month": 1, "every": 4, "days": -3}}, "months"),
        ({"leap": {"month": 1, "every": 4, "days": 2, "feast": "Lamps"}}, "leap.days"),
        ({"more_leaps": [{"month": 1, "every": 4, "after": 1}]}, "more_leaps[0].after"),
        ({"more_leaps": [{"month": 4, "every": 4}]}, "more_leaps[0].month"),
    ],
)
def test_leap_years_that_cannot_be_are_refused(table, wrong, field):
    assert table.is_refused("invalid", "set_calendar", **COAST | wrong).extra["field"] == field


_LEAPS = st.builds(
    Leap, st.integers(1, 3), st.integers(1, 10**9), offset=st.integers(-9, 9), days=st.integers(1, 10**5)
)


@given(st.integers(-(10**12), 10**12), st.lists(_LEAPS, max_size=3))
def test_each_day_has_one_date_however_rare_and_long_the_leap_months(number, leaps):
    calendar = Calendar(months=(Month("A", 0), Month("B", 1, first_day=4), Month("C", 0)), more_leaps=tuple(leaps))
    day = calendar.day(number)
    assert calendar.has(day) and calendar.number(day) == number


def test_a_leap_day_is_scheduled_for_the_next_year_that_has_it_and_recurs_so(table):
    def date(id):
        return table.state()["coming_events"][id]["date"]

    table.do("set_calendar", preset="gregorian", year=1893, month=2, day=1)
    table.do("schedule_event", id="fair", title="Fair", month=2, day=29, yearly=True)
    table.do("schedule_event", id="rent", title="Rent", day=30)
    assert (date("fair"), date("rent")) == ("Saturday, 29 February 1896", "Thursday, 30 March 1893")
    table.do("close_event", event="fair")
    assert date("fair") == "Monday, 29 February 1904"
    table.is_refused("invalid", "schedule_event", title="Never", month=2, day=30)
    table.is_refused("invalid", "schedule_event", title="Never", year=1900, month=2, day=29)


def test_each_party_has_its_own_moon_and_its_own_next_leap_feast(table):
    table.given(
        hero(), hero("bran"), {"type": "set_calendar", **COAST, "moons": [{"name": "Pearl", "cycle": 8, "age": 0}]}
    )
    table.do("schedule_event", id="fair", title="Fair", month=2, day=1, yearly=True, secret=False)
    table.do("form_party", id="scouts", name="Scouts", characters=["bran"])
    table.given({"type": "pass_time", "days": 2}, {"type": "close_event", "event": "fair"})
    states = table.state(), table.invite("Ben", characters=["bran"]).state()
    assert [each["coming_events"]["fair"]["date"] for each in states] == ["Leapfeast 8", "Leapfeast 4"]
    assert [each["calendar"]["sky"][0]["phase"] for each in states] == ["First quarter", "New moon"]


def test_a_yearly_event_of_an_old_log_still_falls_on_the_nearest_day():
    months, leap, state = (format_3.Month("Thaw", 28),), format_3.Leap(1, 4), State()
    old = [
        format_3.CalendarSet(months=months, weekdays=(), first_weekday=0, leap=leap, year=4, month=1, day=1, hour=0),
        format_3.EventScheduled(event="fair", title="Fair", year=4, month=1, day=29, yearly=True, secret=False),
    ]
    evolve(state, [*as_latest(old), EventHappened(event="fair")])
    assert state.find(Calendar).in_words(state[ComingEvent]["fair"].day) == "28 Thaw 5"


def test_a_moon_is_full_once_in_each_cycle_and_stays_through_a_new_date(table):
    table.do(
        "set_calendar", preset="gregorian", year=1, month=1, day=1, moons=[{"name": "Pearl", "cycle": 9.5, "offset": 2}]
    )
    full = []
    for day in range(1, 21):
        table.do("set_calendar", year=1, month=1, day=day)
        full += [day] * (table.display.state()["calendar"]["sky"] == [{"moon": "Pearl", "phase": "Full moon"}])
    assert full == [8, 18]
    table.do("set_calendar", year=1, month=1, day=1, moons=[])
    assert "sky" not in table.state()["calendar"]
