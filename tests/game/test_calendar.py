import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaign.history.dates import world_days
from events.calendar import Leap, Month
from projections.calendar import Calendar
from tests.support.cast import hero

MONTHS = [{"name": "Thaw", "days": 30}, {"name": "Frost", "days": 20}]
LATE_FROST = {"type": "set_calendar", "months": MONTHS, "year": 412, "month": 2, "day": 19}
OURS = Calendar(
    months=tuple(Month("", days) for days in (31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)),
    leap=Leap(2, 4, 100, 400),
)


def dates(table):
    return [day.date for day in table.read(world_days, table.seat).days]


def test_travel_and_rests_move_the_clock_and_an_undo_moves_every_later_date(table):
    table.given(hero(), hero("bran"), LATE_FROST, {"type": "start_session"})
    travel = table.do("pass_time", days=1, hours=20, doing="on the road")
    table.do("rest", hours=8)
    assert travel.text == "1 day and 20 hours pass on the road."
    assert table.display.state()["date"] == {"year": 413, "month": 1, "day": 1, "hour": 4}
    assert dates(table) == ["19 Frost 412", "20 Frost 412", "1 Thaw 413"]
    assert [(day.first, day.date) for day in table.read(world_days, table.seat, travel.position).days] == [
        (travel.position, "20 Frost 412"),
        (travel.position + 1, "1 Thaw 413"),
    ]
    table.do("pass_time", days=1)
    table.do("undo", position=travel.position)
    assert table.state()["date"] == {"year": 412, "month": 2, "day": 20, "hour": 8}
    assert dates(table) == ["19 Frost 412", "20 Frost 412"]
    told = table.recap()
    assert "19 Frost 412 to 20 Frost 412" in told and "413" not in told


@given(st.dates())
def test_our_calendar_agrees_with_pythons(date):
    day = date.year, date.month, date.day
    assert (OURS.number(day), OURS.day(date.toordinal() - 1)) == (date.toordinal() - 1, day)


@given(st.integers(-(10**12), 10**12), st.integers(1, 5))
def test_every_day_of_any_year_has_one_date(number, every):
    calendar = Calendar(months=(Month("Feast", 1),), leap=Leap(1, every))
    assert calendar.number(calendar.day(number)) == number


def test_the_preset_has_our_weekdays_and_leap_days(table):
    table.do("set_calendar", preset="gregorian", year=1924, month=2, day=28)
    table.do("pass_time", days=1)
    assert table.state()["calendar"]["today"] == f"{datetime.date(1924, 2, 29):%A}, 29 February 1924"


def test_a_new_date_keeps_the_calendar_and_the_run_of_its_weeks(table):
    table.send(LATE_FROST | {"weekdays": ["Ebb", "Flood", "Slack"], "weekday": "flood"})
    assert table.do("set_calendar", year=412, month=2, day=20).text == "The date is set: Slack, 20 Frost 412."


@pytest.mark.parametrize(
    ("wrong", "field"),
    [
        ({"month": 3}, "month"),
        ({"day": 21}, "day"),
        ({"months": None}, "months"),
        ({"preset": "gregorian"}, "preset"),
        ({"weekday": "Monday"}, "weekday"),
        ({"leap": {"month": 3, "every": 4}}, "leap.month"),
        ({"leap": {"month": 1, "every": 4, "except_every": 6}}, "leap.except_every"),
        ({"leap": {"month": 1, "every": 4, "unless_every": 8}}, "leap.unless_every"),
    ],
)
def test_a_calendar_that_cannot_be_is_refused(table, wrong, field):
    fields = {name: value for name, value in (LATE_FROST | wrong).items() if name != "type"}
    assert table.is_refused("invalid", "set_calendar", **fields).extra["field"] == field


def test_time_passes_only_on_a_calendar(table):
    table.is_refused("refused", "pass_time", days=1)
    calendar = table.send(LATE_FROST)
    table.is_refused("invalid", "pass_time")
    table.do("pass_time", days=10**9, hours=10**9)
    table.is_refused("has_dependents", "undo", position=calendar.position)


def test_a_coming_event_is_due_when_its_day_arrives_and_secret_until_revealed(table):
    table.send(LATE_FROST)
    table.do("schedule_event", id="raid", title="Zzyxraid", day=2)
    table.do("schedule_event", id="fair", title="The fair", month=2, day=20, yearly=True, secret=False)
    table.do("pass_time", days=3)
    assert {id: each["days_away"] for id, each in table.state()["coming_events"].items()} == {"raid": 0, "fair": -2}
    table.do("close_event", event="fair")
    fair = {"title": "The fair", "yearly": True, "date": "20 Frost 413", "days_away": 48}
    assert table.display.state()["coming_events"] == {"fair": fair}
    table.given({"type": "close_event", "event": "raid"}, {"type": "undo"})
    assert not table.display.knows("Zzyxraid")
    revealed = table.do("reveal_event", event="raid")
    table.do("close_event", event="raid")
    assert table.display.log()[-1].text == "The day has come: Zzyxraid."
    table.is_refused("has_dependents", "undo", position=revealed.position)
    table.is_refused("refused", "schedule_event", title="Too late", year=400, month=1, day=1)


def test_past_game_sessions_are_entered_with_their_numbers_and_dates_in_any_order(table):
    def play(**fields):
        table.do("start_session", **fields)
        table.do("end_session")

    play(number=41, date="2024-03-09")
    table.is_refused("refused", "start_session", number=41, date="2024-03-09")
    table.is_refused("refused", "start_session", number=7)
    table.is_refused("invalid", "start_session", date="2024-02-30")
    play(number=7, date="2021-06-01")
    assert "9 March 2024" in table.recap()
    play(number=8, date="2021-06-08")
    table.is_refused("refused", "start_session", number=7, date="2021-06-01")
    play()
    sessions = [(each.number, each.date) for each in table.sessions()]
    assert sessions == [(41, "2024-03-09"), (7, "2021-06-01"), (8, "2021-06-08"), (42, None)]
