"""Importing the files of Simple Calendar and Fantasy Calendar."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaign.calendars.files import read_calendar
from campaign.calendars.leap_years import rules_for
from campaign.cli.verbs.calendar import print_date
from campaign.problems import Invalid
from tests.support.calendars import (
    as_file,
    fantasy_export,
    simple_calendar,
    simple_export,
    simple_month,
    simple_note,
    timespan,
)

LAMPS = {"name": "Lamp&#39;s Eve", "timespan": 0, "interval": "4", "offset": 0, "intercalary": True, "day": 2}


def days(file, count):
    draft = read_calendar(file)
    return [draft.calendar.in_words(draft.calendar.day(draft.calendar.number(draft.today) + n)) for n in range(count)]


def phases(file, count, skip=0):
    draft = read_calendar(file)
    first = draft.calendar.number(draft.today) + skip
    return [draft.calendar.sky(draft.calendar.day(first + n))[0]["phase"] for n in range(count)]


def brought(file):
    report = read_calendar(file, secret=False).report()
    events = {each.title: (each.date, each.yearly, each.secret) for each in report.events}
    return events, {each.what: each.reason for each in report.left_out}


def test_simple_calendars_weeks_pass_over_its_feasts():
    assert days(simple_export(), 32)[::10] == ["Slack, 1 Thaw 7", "Ebb, 1 Frost 7", "Flood, 1 Thaw 8", "Leapfeast 8"]
    assert days(simple_export(), 32)[-1] == "Slack, 1 Frost 8"


@pytest.mark.parametrize(("year", "weekday"), [(2024, "Mon"), (1925, "Thu")])
def test_simple_calendar_counts_its_weeks_both_ways_from_its_own_year_zero(year, weekday):
    file = simple_export(
        months=[simple_month("All", 365, 366)],
        weekdays=[{"name": name} for name in ("Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat")],
        year={"firstWeekday": 4, "yearZero": 1970},
        leapYear={"rule": "gregorian"},
        currentDate={"year": year, "month": 0, "day": 0},
    )
    assert days(file, 1) == [f"{weekday}, 1 All {year}"]


def test_simple_calendars_months_start_on_their_own_weekdays_and_numbers():
    months = [simple_month("Thaw", 2, startingWeekday=2, numericRepresentationOffset=1)]
    assert days(simple_export(months=months), 3) == ["Flood, 2 Thaw 7", "Slack, 3 Thaw 7", "Flood, 2 Thaw 8"]


def test_simple_calendars_older_and_predefined_files_are_read():
    now = simple_calendar()
    months = [each | {"numericRepresentation": number} for each, number in zip(now["months"], (1, -1, 2), strict=True)]
    old = {"monthSettings": months, "weekdaySettings": now["weekdays"], "leapYearSettings": now["leapYear"]}
    assert days(as_file(old | {"currentDate": {"year": 7, "month": 2, "day": 1}}), 1) == ["Ebb, 1 Frost 7"]
    assert days(b"\xef\xbb\xbf" + as_file({"calendar": now}), 1) == ["Slack, 1 Thaw 7"]


def test_simple_calendars_moons_keep_their_phases_and_resets():
    def moon(adjust=0, **reset):
        named = [{"name": "Dark", "length": 1}, {"name": "Bright", "length": 2}]
        first = {"year": 7, "month": 0, "day": 1} | reset
        own = {"name": "Pearl", "cycleLength": 3, "cycleDayAdjust": adjust, "phases": named, "firstNewMoon": first}
        return simple_export(moons=[own])

    assert phases(moon(), 4) == ["Bright", "Dark", "Bright", "Bright"]
    assert phases(moon(adjust=-1), 4) == ["Bright", "Dark", "Dark", "Bright"]
    # Year 8 is a leap year. Left alone, the moon would be dark on its third day.
    assert phases(moon(), 3, skip=20) == ["Bright", "Bright", "Dark"]
    assert phases(moon(yearReset="leap-year"), 3, skip=20) == ["Bright", "Dark", "Bright"]


def test_simple_calendars_notes_are_coming_events_or_else_are_listed():
    events, left_out = brought(
        simple_export(
            simple_note("Raid", 7, 2, 0, levels=(3, 0), pages=[{"text": {"content": "At dawn."}}]),
            simple_note("Games", 4, 1, 0, repeats=3),
            simple_note("Market", 7, 0, 0, repeats=1),
            simple_note("Wedding", 6, 0, 0),
            simple_note("Nowhen", 7, 9, 0),
            {"name": "Torn"},
            seasons=[{"name": "Wet"}],
            time={"hoursInDay": 30},
        )
    )
    assert events == {"Raid": ("Ebb, 1 Frost 7", False, True), "Games": ("Leapfeast 8", True, False)}
    assert left_out.keys() == {"Raid", "Market", "Wedding", "Nowhen", "Note 6", "Seasons", "Days of 30 hours"}
    assert left_out["Raid"] == "It is added without its text."


@pytest.mark.parametrize(
    ("year", "expected"),
    [
        (
            {"leap_days": [LAMPS]},
            ["Ebb, 1 Thaw", "Flood, 2 Thaw", "Lamp's Eve", "Slack, 4 Thaw", "Ebb, 5 Thaw", "Flood, 1 Frost"],
        ),
        (
            {"leap_days": [LAMPS | {"not_numbered": True}], "overflow": False},
            ["Ebb, 1 Thaw", "Flood, 2 Thaw", "Lamp's Eve", "Slack, 3 Thaw", "Ebb, 4 Thaw", "Ebb, 1 Frost"],
        ),
        (
            {"first_day": 2, "timespans": [timespan("Thaw", 1), timespan("Frost", 2, interval=2, type="intercalary")]},
            ["Flood, Thaw", "1 Frost", "2 Frost"],
        ),
        (
            # Year 4 is the second that has a Frost.
            {
                "timespans": [timespan("Thaw", 1), timespan("Frost", 1, interval=2)],
                "leap_days": [{"timespan": 1, "interval": "2"}],
            },
            ["Flood, Thaw", "Slack, 1 Frost", "Ebb, 2 Frost"],
        ),
    ],
)
def test_fantasy_calendars_feasts_leap_months_and_weeks(year, expected):
    assert days(fantasy_export(year=year), len(expected)) == [f"{each} 4" for each in expected]


def test_fantasy_calendar_counts_from_year_0_if_it_has_one():
    assert days(fantasy_export(settings={"year_zero_exists": True}), 1) == ["Flood, 1 Thaw 4"]


_TERMS = st.tuples(st.sampled_from(["", "!", "+", "!+"]), st.integers(1, 12))


@given(st.lists(_TERMS, min_size=1, max_size=4), st.integers(0, 9))
def test_the_first_interval_that_a_year_is_in_decides_or_the_file_is_refused(terms, offset):
    try:
        rules = rules_for("Lamps", ",".join(f"{signs}{every}" for signs, every in terms), offset, is_cyclic=False)
    except Invalid as problem:
        assert len(terms) > 2 and "overlap" in problem.detail
        return
    for year in range(-50, 300):
        votes = ("!" not in signs for signs, every in terms if (year - offset * ("+" not in signs)) % every == 0)
        assert sum(rule.holds_in(year) for rule in rules) == next(votes, 0)


@pytest.mark.parametrize(
    ("own", "expected"),
    [
        ({}, ["New Moon", "First Quarter", "First Quarter"]),
        ({"cycle_rounding": "floor"}, ["New Moon", "New Moon", "First Quarter"]),
        ({"cycle_rounding": "ceil", "shift": 20}, ["First Quarter", "First Quarter", "Full Moon"]),
        ({"granularity": 24}, ["New Moon", "Waxing Crescent", "First Quarter"]),
        ({"custom_phase": True, "custom_cycle": "2,0"}, ["New Moon", "Full Moon", "New Moon"]),
    ],
)
def test_fantasy_calendars_moons(own, expected):
    moon = {"name": "Pearl", "cycle": "8", "shift": 21, "granularity": 4} | own
    assert phases(fantasy_export(moons=[moon]), 3) == expected


def test_fantasy_calendars_events_are_coming_events_or_else_are_listed():
    def event(name, *conditions, **more):
        return {"name": name, "data": {"conditions": conditions, "date": []}} | more

    frost, second = ["Month", "0", ["1"]], ["Day", "0", ["2"]]
    events, left_out = brought(
        fantasy_export(
            event("Fair", frost, ["&&"], second),
            event("Raid", ["Date", "0", ["5", "0", "1"]], settings={"hide": True}),
            event("Either", frost, ["||"], second),
            event("Howling", ["Moons", "0", ["0", "2"]]),
            event("Drifting", ["Month", "0", ["0"]], ["&&"], ["Day", "0", ["4"]]),
            year={"leap_days": [LAMPS | {"not_numbered": True}]},
            moons=[{"name": "Shade", "cycle": 9, "hidden": True}],
            eras=[{"name": "Of Kings"}],
        )
    )
    assert events == {"Fair": ("Slack, 2 Frost 4", True, False), "Raid": ("Flood, 1 Thaw 5", False, True)}
    assert left_out.keys() == {"Either", "Howling", "Drifting", "Shade", "Eras"}


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (b"[1]", "not a calendar"),
        (b'{"static_data": ', "not valid JSON"),
        (as_file({"exportVersion": 2, "calendars": []}), "has no calendar"),
        (simple_export(months=[{"name": "Thaw"}]), "numberOfDays"),
        (simple_export(months=[simple_month("Thaw", 0)]), "needs a day"),
        (simple_export(currentDate={"year": 7, "month": 1, "day": 0}), "not a day of its calendar"),
        (fantasy_export(today=(-3, 0, 1)), "no year 0"),
        (fantasy_export(eras=[{"name": "Ash", "settings": {"ends_year": True}}]), "Ash ends a year early"),
        (fantasy_export(year={"timespans": [timespan("Thaw", 4, week=["Only"])]}), "a week of its own"),
        (fantasy_export(year={"leap_days": [LAMPS | {"adds_week_day": True}]}), "adds a weekday"),
        (fantasy_export(year={"leap_days": [LAMPS | {"interval": "often"}]}), "can't be read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_whose_dates_would_be_wrong_is_refused_with_the_cause(file, cause):
    with pytest.raises(Invalid, match=cause):
        read_calendar(file)


def test_an_import_is_previewed_and_is_one_entry_that_keeps_secrets_and_adds_nothing_twice(server, gm):
    other = simple_calendar(id="inland", name="Inland", weekdays=[])
    file = simple_export(simple_note("Zzyxfair", 7, 0, 3, repeats=3), others=[other])
    report = gm.preview_calendar(file)
    assert (report.today, report.hour, report.calendars) == ("Slack, 1 Thaw 7", 9, ["Coast", "Inland"])
    assert gm.preview_calendar(file, calendar="inland").today == "1 Thaw 7"
    assert "calendar" not in gm.state().state
    entry = gm.import_calendar(file)
    assert entry.text == "The date is set: Slack, 1 Thaw 7. Added 1 coming event."
    display = server.invite(gm, "Display", "viewer")
    state, log = display.state().state, display.log()
    assert state["calendar"]["sky"] == [{"moon": "Pearl", "phase": "Full moon"}]
    assert "Zzyx" not in f"{state}{log}" and log[-1].text == "The date is set: Slack, 1 Thaw 7."
    gm.do("close_event", event=next(iter(gm.state().state["coming_events"])))
    assert gm.import_calendar(file).text.endswith("Added 0 coming events, and 1 already there.")
    gm.do("undo", after=entry.position - 1)
    assert "calendar" not in gm.state().state


def test_an_imported_moon_keeps_its_phases_when_another_is_added(gm):
    gm.import_calendar(fantasy_export(moons=[{"name": "Pearl", "cycle": 8, "shift": 20, "granularity": 16}]))
    state = gm.state().state
    pearl = {name: state["calendar"]["moons"][0][name] for name in ("name", "cycle", "offset")}
    gm.do("set_calendar", **state["date"], moons=[pearl, {"name": "Opal", "cycle": 20, "age": 10}])
    assert [each["phase"] for each in gm.state().state["calendar"]["sky"]] == ["Waxing Crescent", "Full moon"]


def test_a_calendar_is_imported_from_the_terminal(own_server, tmp_path, capsys):
    gm = own_server.new_campaign("Fens", "other")
    (file := tmp_path / "coast.json").write_bytes(simple_export(simple_note("Fair", 7, 0, 3)))
    assert own_server.run("import-calendar", str(file), "--preview")["today"] == "Slack, 1 Thaw 7"
    assert "calendar" not in gm.state().state
    own_server.run("import-calendar", str(file), "--open")
    shown = own_server.run("calendar")
    assert [(each["title"], each["secret"]) for each in shown["coming_events"].values()] == [("Fair", False)]
    print_date(shown)
    assert "Pearl: Full moon" in capsys.readouterr().out
