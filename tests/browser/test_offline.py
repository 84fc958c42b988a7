"""With the server away, or others at play, each tap follows on from the last."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.gestures import button, choose, connection, dialog, fill, go_to, tick, within_reach
from tests.browser.test_taps import go_offline, wound

GEAR = [
    {"name": "Bow", "kind": "bow", "draw": 30},
    {"name": "Arrow", "kind": "arrow", "grains": 150, "count": 3},
    {"name": "Potion", "kind": "gear", "count": 3},
]


@pytest.fixture
def ann(gm):
    gm.do("create_character", id="mira", name="Mira", hp=12, party=True, gear=GEAR, resources={"torches": 1})
    gm.do("create_character", id="brand", name="Brand", hp=12, party=True)
    for name in ("Orc", "Troll"):
        gm.do("create_character", id=name.lower(), name=name, hp=500, hidden=False)
    return gm.invite("Ann", "player", ["mira"])


def tap(page, *names):
    """By key, since clicks this quick would be double taps."""
    for name in names:
        button(page, name).press("Enter")


def come_back(page, saying="Live · saved"):
    page.context.set_offline(False)
    expect(connection(page)).to_have_text(saying)


def held(gm, name):
    return [(item.get("owner"), item["place"]) for item in gm.state().state["items"].values() if item["name"] == name]


def test_a_second_shot_and_a_second_potion(gm, ann, sit):
    phone = sit(ann.link, PHONE)
    go_offline(phone)
    tap(phone, "Attack")
    choose(phone, "Target", "Troll")
    fill(phone, "Yards", 12)
    tap(phone, "Roll", "Attack")
    expect(within_reach(phone).get_by_label("Yards")).to_have_value("12")
    tap(phone, "Roll")
    for _ in range(2):
        tap(phone, "More for Potion", "Use up or destroy", "Destroy")
    come_back(phone)
    assert [entry.text[:26] for entry in gm.log(kind="shoot")] == ["Mira shoots Arrow at Troll"] * 2
    assert held(gm, "Arrow") == [("mira", "loosed"), ("mira", "loosed"), ("mira", "carried")]
    assert held(gm, "Potion") == [("mira", "carried")]


def test_two_at_the_stash_each_get_their_own(server, gm, ann, sit):
    gm.do("add_loot", id="gem", name="Gem", kind="gear", count=2)
    phone = sit(gm.invite("Ben", "player", ["mira", "brand"]).link, PHONE)
    go_to(phone, "Table")
    tap(phone, "More for Gem")
    server.client(ann.link).do("move_item", item="gem-1", owner="mira")
    expect(phone.get_by_label("Latest entries", exact=True)).to_contain_text("Gem passes")
    tap(phone, "Take it for Brand")
    fill(phone, "How many", 1)
    tap(phone, "Take")
    expect(phone.locator("dialog")).to_have_count(0)
    assert held(gm, "Gem") == [("mira", "carried"), ("brand", "carried")]


def test_a_condition_is_tapped_on_and_off(gm, ann, sit):
    phone = sit(ann.link, PHONE)
    go_offline(phone)
    for condition in ("Prone", "Stunned", "Prone"):
        tap(phone, "Condition", condition)
        phone.keyboard.press("Escape")
    expect(connection(phone)).to_have_text("Offline · 3 not saved yet")
    come_back(phone)
    assert list(gm.state().state["characters"]["mira"]["conditions"]) == ["stunned"]


def test_a_game_master_passes_many_turns_and_none_that_another_has_ended(server, gm, ann, sit):
    rolls = {"mira": 20, "orc": 15, "brand": 10, "troll": 5}
    gm.do("start_encounter", participants=[{"character": id, "initiative": str(roll)} for id, roll in rolls.items()])
    gm.do("join_encounter", character="orc", turns=2, initiative="7")
    page = sit(gm.link)
    go_offline(page)
    server.client(ann.link).do("next_turn")
    for name in ("Orc", "Brand", "Orc", "Troll", "Mira"):
        tap(page, "Next turn")
        expect(page.get_by_role("heading", name=f"{name}'s turn")).to_be_visible()
    tap(page, "More for the encounter", "Delay this turn", "After Brand", "Next turn", "Next turn")
    expected = page.locator(".turn-bar, .order").all_inner_texts()
    come_back(page, "Live · 1 not saved")
    assert page.locator(".turn-bar, .order").all_inner_texts() == expected
    encounter = gm.state().state["encounter"]
    assert (encounter["round"], encounter["turn"], encounter["place"]) == (2, "mira", 2)


def test_what_was_refused_is_no_longer_unsaved_once_it_is_sent_again(gm, ann, sit):
    phone = sit(ann.link, PHONE)
    go_offline(phone)
    gm.do("spend", character="mira", resource="torches", amount=1)
    tap(phone, "Spend 1 of torches", "More for torches", "Spend or gain several")
    fill(phone, "Amount", 30)
    tap(phone, "Spend")
    come_back(phone, "Live · 2 not saved")
    gm.do("set_resource", character="mira", resource="torches", current=9, max=9)
    fill(phone, "Amount", 3)
    tap(phone, "Spend")
    expect(connection(phone)).to_have_text("Live · 1 not saved")
    tap(phone, "Spend 1 of torches")
    expect(phone.get_by_text("5 / 9")).to_be_visible()
    expect(connection(phone)).to_have_text("Live · saved")


def test_taking_back_means_the_action_that_waits(gm, ann, sit):
    phone = sit(ann.link, PHONE)
    wound(phone, 2)
    go_offline(phone)
    wound(phone, 3)
    tap(phone, "Menu", "Take back my last action")
    come_back(phone)
    assert [entry.text for entry in gm.log()[-1:]] == ["Mira takes 2 damage."]


def test_an_open_tab_counts_and_sends_what_a_closed_one_left(gm, ann, sit):
    first = sit(ann.link, PHONE)
    second = first.context.new_page()
    second.goto(str(ann.link))
    expect(connection(second)).to_have_text("Live · saved")
    go_offline(first)
    wound(first, 2)
    expect(connection(second)).to_have_text("Offline · 1 not saved yet")
    first.close()
    wound(second, 3)
    come_back(second)
    assert [entry.text for entry in gm.log(kind="wound")] == ["Mira takes 2 damage.", "Mira takes 3 damage."]


def test_a_seat_keeps_a_character_whom_an_undo_brings_back(gm, ann, sit):
    gm.do("retire", characters=["mira"], with_gear=True)
    page = sit(gm.link)
    go_to(page, "Seats")
    row = page.get_by_role("main").get_by_role("listitem").filter(has_text="Ann")
    tap(page, "More for Ann", "Change the name or characters")
    tick(page, "Brand")
    tap(page, "Save")
    expect(row).to_contain_text("Player · Brand")
    tap(page, "More for Ann", "Change the name or characters")
    gm.do("undo")
    expect(row).to_contain_text("Player · Brand, Mira")
    expect(dialog(page).get_by_role("checkbox", name="Mira")).to_be_checked()
    tick(page, "Brand", False)
    tap(page, "Save")
    expect(row).to_contain_text("Player · Mira")
