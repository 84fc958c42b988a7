"""An evening of each game that comes with the server, on a player's phone and the game master's laptop."""

import re
from typing import NamedTuple

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.gestures import (
    button,
    choose,
    choose_game,
    dialog,
    fill,
    go_to,
    press,
    settle,
    submit,
    type_in,
    within_reach,
)


class Evening(NamedTuple):
    title: str
    value: str
    like: str
    faces: list[int]
    result: str
    foes_action: str
    rest: str


EVENINGS = {
    "d20": Evening("d20 fantasy", "DEX", "Longsword", [20], "critical", "Unarmed strike", "long"),
    "percentile": Evening("Percentile", "Notice", "Club", [20], "hit", "Punch", "convalescence"),
    "2d6": Evening("2d6", "Wits", "Fight", [4, 4], "weak hit", "Deal harm", "camp"),
    "pool": Evening("d6 pool", "Sneak", "Push yourself", [], "one more die", "Assist", "downtime"),
}


def target(page, name):
    return dialog(page).locator(".target", has_text=name)


@pytest.mark.parametrize("game", EVENINGS)
def test_an_evening(server, sit, game):
    evening, laptop = EVENINGS[game], sit(server.owner_link)
    press(laptop, "New campaign")
    fill(laptop, "Name", "The Sunken Keep")
    choose_game(laptop, evening.title)
    press(laptop, "Create")
    laptop.wait_for_url("**/c/**")
    gm = server.client(laptop.url)
    gm.do("start_session")
    gm.do("create_character", id="sela", name="Sela", hp=24, party=True)
    gm.do("create_character", id="rat", name="Dire rat", hp=40, hidden=False)
    phone = sit(server.invite(gm, "Ana", characters=["sela"]).link, PHONE)

    def tapped(page, tap):
        """The one entry that some taps make."""
        before = gm.state().position
        tap()
        for _ in range(300):
            if entries := list(gm.log(after=before)):
                expect(page.locator("dialog")).to_have_count(0)
                [entry] = entries
                return entry
            page.wait_for_timeout(50)
        raise AssertionError("Nothing was sent.")

    assert "total" in tapped(phone, lambda: press(phone, f"Roll {evening.value}")).outcome
    press(phone, "Add an action")
    type_in(dialog(phone).get_by_role("textbox", name="Name"), "Old faithful")
    choose(phone, "Like", evening.like)
    submit(phone, "Save")
    gm.do("start_encounter", participants=[{"character": "sela", "initiative": "99"}, {"character": "rat"}])

    press(phone, "Old faithful")
    settle(phone)
    if evening.faces:
        expect(target(phone, "Dire rat")).to_contain_text(re.compile("% to hit|rolls about"))
        assert "rat" in tapped(phone, target(phone, "Dire rat").click).outcome["results"]
        press(phone, "Old faithful")
        dialog(phone).get_by_label("Real dice").check()
        target(phone, "Dire rat").click()
        for index, face in enumerate(evening.faces, 1):
            fill(phone, f"Roll, die {index}", face)
    assert tapped(phone, lambda: press(phone, "Roll")).outcome["result"] == evening.result
    sheets = gm.state().state["characters"]
    assert (
        sheets["rat"]["hp"]["current"] < 40 if evening.faces else sheets["sela"]["resources"]["stress"]["current"] == 2
    )
    assert phone.evaluate("document.documentElement.scrollWidth") == 390

    gm.do("next_turn")
    press(laptop, "Dire rat")
    press(laptop, evening.foes_action)
    before = gm.state().position
    target(laptop, "Sela").click()
    expect(laptop.locator("dialog")).to_have_count(1)
    assert [entry.kind for entry in gm.log(after=before)] == ["act"]

    gm.do("end_encounter")
    gm.do("rest", kind=evening.rest)
    gm.do("end_session")
    expect(phone.locator(".meter.hp").first).to_contain_text("24 / 24")
    if game == "pool":
        unwound = tapped(phone, lambda: press(phone, "Roll unwind")).outcome["total"]
        assert gm.state().state["characters"]["sela"]["resources"]["stress"]["current"] == max(0, 2 - unwound)


def test_the_game_is_edited_with_a_live_check(server, sit):
    gm = server.new_campaign(rules="other")
    page = sit(gm.link)
    go_to(page, "Rules")
    press(page, "Choose a game")
    press(page, "d6 pool")
    check = dialog(page).get_by_role("status", name="The check")
    expect(check).to_contain_text("d6 pool can be played")
    fill(page, "Game file", 'name = "Ours"\n[derived]\na = "@b"')
    expect(check).to_contain_text("Line 3")
    expect(button(page, "Save")).to_be_disabled()
    fill(page, "Game file", 'name = "Ours"\nresources.luck = {}\nactions.a.cost.lcuk = 1\n')
    expect(check).to_contain_text("Line 3: This game has no resource called “lcuk”. Did you mean “luck”?")
    expect(button(page, "Save")).to_be_enabled()
    press(page, "Go to line 3")
    expect(dialog(page).get_by_label("Game file")).to_have_js_property("selectionStart", 34)
    fill(page, "Game file", source := 'name = "Ours" # Mine.\n')
    submit(page, "Save")
    with page.expect_download() as download:
        press(page, "Download the game")
    assert download.value.path().read_text() == source
    press(page, "Edit the game")
    expect(dialog(page).get_by_label("Game file")).to_have_js_property("selectionStart", 0)


def test_starred_rolls_move_from_the_browser_to_the_character(server, sit):
    gm = server.new_campaign(rules="other")
    gm.do("create_character", id="sela", name="Sela", hp=9, party=True)
    ana = server.invite(gm, "Ana", characters=["sela"])
    phone = sit(ana.link, PHONE)
    shelf = f"rolls:{gm.link.campaign}:{ana.seats().you.id}"
    phone.evaluate("shelf => localStorage.setItem(shelf, JSON.stringify(['3d6 luck']))", shelf)
    phone.reload()
    fill(phone, "Dice to roll", "1d4")
    press(phone, "Save this roll")
    expect(within_reach(sit(ana.link, PHONE)).locator(".saved")).to_have_text(["3d6 luck", "1d4"])
