import pytest
from playwright.sync_api import expect

from tests.browser.gestures import button, dialog, fill, go_to, pick, press, settle, slide, submit


@pytest.fixture
def page(gm, sit):
    gm.do("create_character", id="mira", name="Mira", hp=12, party=True)
    gm.do("start_session")
    gm.do("wound", character="mira", amount=3)
    gm.do("wound", character="mira", amount=4)
    gm.do("end_session")
    return sit(gm.link)


def test_the_timeline_takes_the_whole_page_into_the_past_and_forks_there(server, gm, page):
    go_to(page, "History")
    slide(page, "Position in the log", 4)
    expect(page.get_by_label("Timeline", exact=True)).to_contain_text("You are looking at the past")
    expect(page.locator(".card")).to_contain_text("9 / 12")
    expect(button(page, "Wound or heal Mira")).to_be_disabled()
    gm.do("heal", character="mira", amount=1)
    press(page, "Fork from here")
    press(page, "Fork")
    fork = server.client(page.get_by_label("Link", exact=True).input_value())
    assert fork.state().state["characters"]["mira"]["hp"]["current"] == 9
    press(page, "Close")
    press(page, "One entry back")
    expect(page.locator(".card")).to_contain_text("12 / 12")
    press(page, "Play from here")
    expect(page.locator(".card")).not_to_contain_text("12 / 12")
    press(page, "Back to now")
    expect(page.locator(".card")).to_contain_text("6 / 12")


def test_a_value_tells_its_history_and_the_log_can_be_searched(page):
    press(page, "5 / 12")
    expect(dialog(page).locator(".change")).to_have_text(["9 → 5", "12 → 9", "12"])
    press(page, "Close")
    go_to(page, "History")
    fill(page, "Search", "takes 3")
    expect(page.get_by_role("main").locator(".entry-text")).to_have_text(["Mira takes 3 damage."])


def test_an_undo_shows_what_rests_on_it_and_says_what_it_saw(gm, page):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    page.reload()
    press(page, "Entry 2")
    press(page, "Undo this")
    expect(dialog(page)).to_contain_text("These rest on it")
    submit(page, "Undo all 3")
    assert gm.state().state["characters"] == {}
    assert '"seen":6' in sent[-1]


def test_a_long_preview_opens_at_its_summary(gm, page):
    gm.do("write_page", title="The barrow", text="Cold.")
    for _ in range(30):
        gm.do("roll", expression="1d6")
    press(page, "Entry 6")
    press(page, "Undo everything after it")
    expect(button(page, "Undo")).to_be_focused()
    expect(dialog(page).get_by_text("1 page would be removed: The barrow")).to_be_in_viewport(ratio=1)
    assert dialog(page).evaluate("(dialog) => dialog.scrollTop") == 0


def test_a_slip_is_put_right_from_its_entry(gm, page):
    gm.do("create_character", id="brand", name="Brand", hp=20, party=True)
    press(page, "Entry 5")
    press(page, "Wrong target")
    pick(dialog(page).get_by_role("combobox"), "Brand")
    submit(page, "Retarget")
    expect(page.locator(".card")).to_contain_text(["9 / 12", "16 / 20"])


def test_the_game_master_sees_what_players_changed_between_sessions(server, gm, page):
    server.invite(gm, "Ann", characters=["mira"]).do("heal", character="mira", amount=7)
    gm.do("note", text="A month passes.")
    page.get_by_text("What players changed since session 1 (1)").click()
    expect(page.locator(".downtime .entry-text")).to_have_text(["Mira is healed for 7."])


def test_a_session_is_played_back_to_the_display(gm, page, sit):
    display = sit(gm.invite("Television", "viewer").link)
    expect(display.locator(".card")).to_contain_text("5 / 12")
    go_to(page, "History")
    press(page, "More for session 1")
    press(page, "Play it back to every table")
    fill(page, "Seconds for each entry", 60)
    submit(page, "Play")
    expect(display.get_by_text("Previously, in session 1")).to_be_visible()
    expect(display.locator(".card")).to_contain_text("12 / 12")
    press(page, "Stop")
    settle(display)
    expect(display.locator(".card")).to_contain_text("5 / 12")


def test_a_chart_shows_the_latest_changes_and_looks_further_back(gm, page):
    gm.do("start_session")
    for _ in range(55):
        gm.do("heal", character="mira", amount=1)
        gm.do("wound", character="mira", amount=1)
    go_to(page, "Charts")
    chart = page.get_by_label("Mira over time")
    expect(chart).to_contain_text("Now")
    expect(chart).not_to_contain_text("Session")
    press(page, "Look further back")
    expect(chart).to_contain_text("Session 1")
    expect(page.get_by_text("Look further back")).to_have_count(0)
