"""The page stays trustworthy while people fumble and news keeps coming."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.gestures import button, choose, connection, dialog, fill, go_to, press, settle, type_in

HOSTILE = "<img src=x onerror=alert(1)>\"'</p><script>alert(1)</script>"


@pytest.fixture
def ann(gm):
    gm.do("create_character", id="mira", name="Mira", hp=12, party=True, resources={"Rations": 9})
    return gm.invite("Ann", "player", ["mira"])


def test_users_text_stays_text(server, sit):
    gm = server.new_campaign(HOSTILE)
    gear = [{"name": HOSTILE, "kind": "gear"}]
    sheet = {"attributes": {HOSTILE: 1, "__proto__": 2}, "resources": {"constructor": 3}, "conditions": [HOSTILE]}
    gm.do("create_character", id="__proto__", name=HOSTILE, hp=5, party=True, gear=gear, gm_notes=HOSTILE, **sheet)
    gm.do("start_session", title=HOSTILE)
    gm.do("add_goal", title=HOSTILE)
    gm.do("note", text=HOSTILE)
    gm.invite(HOSTILE, "player")
    page = sit(gm.link)
    expect(page).to_have_title(f"{HOSTILE} · Game master")
    press(page, HOSTILE)
    expect(dialog(page).get_by_role("term")).to_have_text([HOSTILE, "__proto__"])
    assert page.locator("#page :is(img, script)").count() == 0
    press(page, "Close")
    for view in ("Goals", "Seats", "Charts", "History"):
        go_to(page, view)
        expect(page.get_by_role("main")).to_contain_text(HOSTILE)
        assert page.locator("#page :is(img, script)").count() == 0
    press(page, "Recap")
    expect(dialog(page).locator(".recap")).to_contain_text(HOSTILE)
    assert page.locator("#page :is(img, script)").count() == 0


def test_a_double_tap_acts_once(gm, ann, sit):
    page = sit(ann.link)
    button(page, "Spend 1 of Rations").dblclick()
    button(page, "2d10").dblclick()
    press(page, "Wound or heal")
    button(page, "1").dblclick()
    button(page, "Wound").dblclick()
    expect(page.get_by_text("1 / 12")).to_be_visible()
    expect(connection(page)).to_have_text("Live · saved")
    assert [entry.kind for entry in gm.log(after=2)] == ["spend", "roll", "wound"]


def test_a_double_tap_on_a_touch_screen_acts_once(gm, ann, sit):
    phone = sit(ann.link, PHONE)
    box = button(phone, "2d10").bounding_box()
    point = {"x": box["x"] + 9, "y": box["y"] + 9}
    screen = phone.context.new_cdp_session(phone)
    # The taps carry their own times, so a busy machine can't pull them apart.
    start = phone.evaluate("Date.now() / 1000")
    for step, kind in enumerate(["touchStart", "touchEnd"] * 2):
        touch = {"type": kind, "touchPoints": [point] * (kind == "touchStart"), "timestamp": start + step * 0.05}
        screen.send("Input.dispatchTouchEvent", touch)
    expect(phone.get_by_label("Latest entries")).to_contain_text("Mira rolls 2d10")
    expect(connection(phone)).to_have_text("Live · saved")
    assert len(gm.log(kind="roll")) == 1


def test_news_never_takes_the_focus_or_what_is_being_typed(gm, ann, sit):
    page = sit(gm.link)
    note = page.get_by_label("Note", exact=True)
    type_in(note, "The ferryman lies")
    note.press("Home")
    gm.do("start_encounter", participants=[{"character": "mira"}])
    expect(page.get_by_role("heading", name="Mira's turn")).to_be_visible()
    page.keyboard.type("Hm. ")
    expect(note).to_have_value("Hm. The ferryman lies")

    press(page, "Wound or heal Mira")
    page.keyboard.type("1")
    gm.do("wound", character="mira", amount=1)
    expect(dialog(page)).to_contain_text("11 / 12")
    page.keyboard.type("0\n")
    expect(page.locator(".card")).to_contain_text("1 / 12")
    assert gm.log(kind="wound")[-1].text == "Mira takes 10 damage."


def test_two_campaigns_in_two_tabs_do_not_mix(server, gm, sit):
    other = server.new_campaign("Salt and Iron")
    first = sit(gm.link)
    fill(first, "Dice to roll", "3d8")
    press(first, "Save this roll")
    expect(first.locator(".saved")).to_have_count(2)
    second = first.context.new_page()
    second.goto(str(other.link))
    for page, text in ((second, "Salt"), (first, "Orcs")):
        page.bring_to_front()
        page.reload()
        fill(page, "Note", text)
        press(page, "Write")
        expect(page.locator(".kind-note .entry-text")).to_have_text([text])
    expect(first.locator(".saved")).to_have_text(["2d10", "3d8"])
    expect(second.locator(".saved")).to_have_text(["2d10"])
    assert [len(each.log(kind="note")) for each in (gm, other)] == [1, 1]


def test_a_phone_that_was_away_catches_up_and_a_revoked_one_says_so(gm, ann, sit):
    phone = sit(ann.link, PHONE)
    expect(connection(phone)).to_have_text("Live · saved")
    phone.context.set_offline(True)
    expect(connection(phone)).to_contain_text("Offline")
    gm.do("wound", character="mira", amount=5)
    phone.context.set_offline(False)
    expect(phone.get_by_text("7 / 12")).to_be_visible()
    expect(phone.get_by_label("Latest entries")).to_contain_text("Mira takes 5 damage.")
    gm.revoke(ann.id)
    expect(phone.get_by_role("heading", name="This link doesn't open the table")).to_be_visible()


def test_a_refusal_says_why_and_keeps_what_was_typed(gm, ann, sit):
    phone = sit(ann.link, PHONE)
    fill(phone, "Dice to roll", "2d6+@LUCK")
    press(phone, "Roll")
    expect(phone.locator(".toast")).to_contain_text("LUCK")
    expect(connection(phone)).to_have_text("Live · not saved")
    expect(phone.get_by_label("Dice to roll")).to_have_value("2d6+@LUCK")


def test_a_whisper_reaches_one_seat_and_view_as_shows_what_a_seat_sees(gm, ann, sit):
    gm.invite("Ben", "player")
    gm.do("create_character", name="Gorzag", hp=9)
    page = sit(gm.link)
    choose(page, "Who reads the note", "Whisper to Ann")
    fill(page, "Note", "You smell smoke.")
    press(page, "Write")
    expect(page.get_by_text("Whisper: Ann")).to_be_visible()
    for name, hears in (("Ann", 1), ("Ben", 0)):
        go_to(page, "Seats")
        press(page, f"View as {name}")
        go_to(page, "Table")
        settle(page)
        expect(page.locator(".card h3")).to_have_text(["Mira"])
        expect(page.get_by_text("You smell smoke.")).to_have_count(hears)
        assert "Gorzag" not in page.content()
        press(page, "Back to my screen")


def test_view_as_draws_an_arrows_damage_as_that_seat_would_see_it(gm, ann, sit):
    gm.do("define_armor", name="wyrmscale", soak="3d12")
    page, players = sit(gm.link), sit(ann.link)

    def figures(table):
        go_to(table, "Charts")
        settle(table)
        return table.get_by_label("Average damage", exact=True).text_content()

    assert figures(page) != figures(players)
    go_to(page, "Seats")
    press(page, "View as Ann")
    assert figures(page) == figures(players)


def test_the_sheet_turns_to_the_character_whose_turn_begins(gm, ann, sit):
    gm.do("create_character", id="wolf", name="Wolf", hp=7, party=True)
    phone = sit(gm.invite("Ben", "player", ["mira", "wolf"]).link, PHONE)
    expect(phone.get_by_text("12 / 12")).to_be_visible()
    gm.do("start_encounter", participants=[{"character": "wolf"}])
    expect(phone.get_by_text("7 / 7")).to_be_visible()
    press(phone, "Mira")
    gm.do("wound", character="mira", amount=1)
    expect(phone.get_by_text("11 / 12")).to_be_visible()


def test_undoing_a_players_typing_never_undoes_their_last_action(gm, ann, sit):
    page = sit(ann.link)
    press(page, "Spend 1 of Rations")
    page.get_by_label("Note", exact=True).press_sequentially("Hm")
    for _ in range(4):
        page.keyboard.press("Control+z")
    page.keyboard.type("Onward\n")
    expect(page.locator(".kind-note")).to_contain_text("Onward")
    assert [entry.kind for entry in gm.log(after=2)] == ["spend", "note"]


def test_an_unsaved_action_is_not_lost_in_silence_to_a_closed_tab_or_a_restore(own_server, sit, tmp_path):
    gm = own_server.new_campaign()
    own_server.run("backup", str(backup := tmp_path / "before.zip"))
    gm.do("note", text="After the backup.")
    page = sit(gm.link)
    expect(page.locator(".kind-note")).to_be_visible()
    own_server.stop()
    expect(connection(page)).to_contain_text("Offline")
    press(page, "2d10")
    with page.expect_event("dialog") as question:
        page.close(run_before_unload=True)
    question.value.dismiss()

    own_server.run("restore", str(backup))
    own_server.start()
    expect(page.locator(".toast")).to_contain_text("restored from a backup")
    expect(connection(page)).to_have_text("Live · 1 not saved")
    fill(page, "Note", "Again.")
    press(page, "Write")
    expect(page.locator(".kind-note .entry-text")).to_have_text(["Again."])
    assert [entry.kind for entry in gm.log(after=1)] == ["note"]
