"""Importing a calendar, and giving one feasts and moons."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.gestures import choose, dialog, fill, go_to, press, submit, tick, type_in
from tests.support.calendars import simple_calendar, simple_export, simple_note

on_both = pytest.mark.parametrize(
    "device", [PHONE, {"viewport": {"width": 1280, "height": 800}}], ids=["phone", "laptop"]
)


def choose_file(page, content):
    with page.expect_file_chooser() as chooser:
        dialog(page).get_by_text("Choose a file").click()
    chooser.value.set_files({"name": "calendar.json", "mimeType": "application/json", "buffer": content})


def box(page, label):
    return dialog(page).get_by_label(label, exact=True).locator("visible=true")


@on_both
def test_a_calendar_is_imported_after_a_preview_and_the_form_keeps_all_of_it(gm, sit, device):
    notes = simple_note("Games", 4, 1, 0, repeats=3), simple_note("Market", 7, 0, 0, repeats=1)
    broken = simple_calendar(id="void", name="Void", currentDate={"year": 1, "month": 9, "day": 0})
    page = sit(gm.link, device)
    go_to(page, "Goals")
    press(page, "Set one up")
    press(page, "Import a file")
    choose_file(page, b"{}")
    expect(dialog(page)).to_contain_text("This is not a calendar.")
    choose_file(page, simple_export(*notes, others=[broken], currentDate={"year": 8, "month": 1, "day": 0}))
    expect(dialog(page)).to_contain_text("Market: It repeats every week")
    choose(page, "Which calendar", "Void")
    expect(dialog(page)).to_contain_text("not a day of its calendar")
    choose(page, "Which calendar", "Coast")
    expect(dialog(page)).to_contain_text("Games: Leapfeast 8 · yearly · secret")
    tick(page, "Keep every event secret", False)
    expect(dialog(page).get_by_text("Games: Leapfeast 8 · yearly", exact=True)).to_be_attached()
    submit(page, "Import")
    expect(page.locator("main .today")).to_have_text("Leapfeast 8 · 00:00")
    expect(page.locator("main .sky")).to_have_text("Pearl: First quarter")
    imported = gm.state()
    assert [each.get("secret", False) for each in imported.state["coming_events"].values()] == [False]
    press(page, "More for the calendar")
    press(page, "Change the months and weeks")
    submit(page, "Set")
    assert gm.state().position > imported.position and gm.state().state == imported.state


@on_both
def test_a_leap_feast_and_a_moon_are_made_by_hand(gm, sit, device):
    gm.do("set_calendar", months=[{"name": "Thaw", "days": 3}], weekdays=["Ebb", "Flood"], year=4, month=1, day=3)
    page = sit(gm.link, device)
    go_to(page, "Goals")
    press(page, "More for the calendar")
    press(page, "Change the months and weeks")
    press(page, "Add to: Months")
    type_in(box(page, "Name").last, "Leapfeast")
    type_in(box(page, "Days").last, 0)
    box(page, "Outside the week").last.click()
    dialog(page).locator("form > fieldset > details > summary").click()
    leap = dialog(page).get_by_role("group", name="Leap years")
    type_in(leap.get_by_label("Month", exact=True), 2)
    type_in(leap.get_by_label("Every", exact=True), 4)
    submit(page, "Set")
    press(page, "More for the calendar")
    press(page, "Moons")
    for label, text in {"Name": "Pearl", "Days in its cycle": "29.5", "Or days since it was new": 14}.items():
        type_in(box(page, label), text)
    submit(page, "Save")
    expect(page.locator("main .sky")).to_have_text("Pearl: Waxing gibbous")
    gm.do("pass_time", days=1)
    expect(page.locator("main .today")).to_have_text("Leapfeast 4 · 00:00")
    expect(page.locator("main .sky")).to_have_text("Pearl: Full moon")
    press(page, "More for the calendar")
    press(page, "Moons")
    press(page, "Remove row 1")
    submit(page, "Save")
    expect(page.locator("main .sky")).to_have_count(0)
    gm.do("pass_time", days=1)
    expect(page.locator("main .today")).to_contain_text("1 Thaw 5")
    press(page, "Add an event")
    fill(page, "What is coming", "Games")
    choose(page, "Month", "Leapfeast")
    submit(page, "Add")
    expect(page.locator("main .rows")).to_contain_text("Leapfeast 8")
