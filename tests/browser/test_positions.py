"""Gaps between positions would count hidden turns, so only game masters are shown any."""

import re

from playwright.sync_api import expect

from tests.browser.gestures import dialog, go_to, press, settle, slide

ON_THE_PAGE = "page => page.innerHTML.replace(/<time.*?<\\/time>|\\d+:\\d\\d/g, '')"


def play(server, secrets):
    gm = server.new_campaign("The Orc Road")
    steps = [
        ("create_character", {"id": "mira", "name": "Mira", "hp": 12, "party": True}),
        ("start_session", {}),
        ("wound", {"character": "mira", "amount": 3}),
        ("wound", {"character": "mira", "amount": 4}),
        ("heal", {"character": "mira", "amount": 1}),
    ]
    for number, (kind, fields) in enumerate(steps):
        for _ in range(secrets * number):
            gm.do("note", text="The lurker creeps closer.", secret=True)
        gm.do(kind, **fields)
    return gm


def all_that_a_player_sees(page):
    def look():
        settle(page)
        return page.locator("#page").evaluate(ON_THE_PAGE)

    expect(page.locator(".kind-heal")).to_be_visible()
    for opener in ("6 / 12", "This entry"):
        press(page, opener)
        yield look()
        expect(dialog(page)).not_to_contain_text(re.compile(r"#\d"))
        page.keyboard.press("Escape")
    go_to(page, "Charts")
    expect(page.get_by_label("Mira over time")).to_contain_text("Session 1")
    yield look()
    go_to(page, "History")
    expect(page.get_by_label("Position in the log")).to_have_attribute("max", "6")
    yield look()
    slide(page, "Position in the log", 4)
    expect(page.get_by_text("9 / 12")).to_be_visible()
    yield look()


def test_a_players_page_is_the_same_however_much_is_hidden(server, sit):
    open_play, veiled = (
        list(all_that_a_player_sees(sit(play(server, secrets).invite("Ann", "player", ["mira"]).link)))
        for secrets in (0, 3)
    )
    assert open_play == veiled


def test_the_display_shows_no_position_and_the_game_master_sees_them(server, sit):
    gm = play(server, 1)
    display, page = sit(gm.invite("Television", "viewer").link), sit(gm.link)
    expect(page.locator(".kind-heal")).to_contain_text("#16")
    expect(display.locator(".kind-heal")).to_be_visible()
    assert not re.search(r"#\d", display.locator("#page").text_content())
