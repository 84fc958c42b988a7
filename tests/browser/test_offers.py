"""The pages offer what can be done, and nothing else."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.gestures import button, choose, dialog, fill, go_to, press, settle, submit, type_in


@pytest.fixture
def cast(gm):
    gm.do("create_character", id="mira", name="Mira", hp=12, party=True, qort=9, attributes={"DEX": 100})
    for name in ("Brand", "Pip", "Tam"):
        gm.do("create_character", id=name.lower(), name=name, hp=9, party=True)
    gm.do("create_character", id="orc", name="Orc", hp=50, hidden=False)
    gm.do("create_character", id="lurker", name="Lurker", hp=9)
    gm.do("wound", character="pip", amount=9)
    gm.do("declare_death", character="tam")
    return gm.invite("Ann", "player", ["mira"])


def type_in_the_bar(page, text):
    expect(page.get_by_role("navigation")).to_be_visible()
    page.keyboard.press("Control+k")
    fill(page, "What to do", text)
    return dialog(page).get_by_role("option")


def take(page, label):
    type_in_the_bar(page, label).get_by_text(label, exact=True).click()
    expect(page.get_by_label("What to do")).to_have_count(0)


def listed(page, label):
    one = dialog(page).get_by_role("combobox", name=label, exact=True).locator("option:not([value=''])")
    return one.or_(dialog(page).get_by_role("group", name=label).locator(".tick"))


def hit_points(gm, id):
    return gm.state().state["characters"][id]["hp"]["current"]


def test_a_form_lists_only_those_whom_its_command_accepts(gm, cast, sit):
    page, phone = sit(gm.link), sit(cast.link, PHONE)
    living = ["Mira", "Brand", "Pip", "Orc", "Lurker (hidden)"]
    for seat, command, fields in [
        (page, "Hold a funeral", {"Characters": ["Tam"], "Mourners": living, "Officiant": living}),
        (page, "Wound several", {"Characters": living}),
        (page, "Resurrect", {"Character": ["Tam"]}),
        (page, "Reveal", {"Character": ["Lurker (hidden)"]}),
        (page, "Strike", {"Character": ["Mira", "Brand", "Orc", "Lurker (hidden)"]}),
        (phone, "Wound", {"Character": ["Mira"]}),
        (phone, "Heal", {"Character": ["Mira", "Brand", "Pip"]}),
        (phone, "Strike", {"Character": ["Mira"]}),
    ]:
        take(seat, command)
        for label, names in fields.items():
            expect(listed(seat, label)).to_have_text(names)
        if command == "Strike":
            choose(seat, "Character", "Mira")
            expect(listed(seat, "Target")).to_have_text(living[1:] if seat is page else living[1:-1])
        press(seat, "Close")


def test_resurrection_is_offered_after_a_funeral_only_if_the_house_allows_it(gm, cast, sit):
    gm.do("hold_funeral", characters=["tam"])
    page = sit(gm.link)
    offers = type_in_the_bar(page, "res")
    expect(offers.get_by_text("Rest", exact=True)).to_be_visible()
    expect(offers.get_by_text("Resurrect")).to_have_count(0)
    gm.do("set_house_rules", resurrection_after_funeral=True)
    expect(offers.get_by_text("Resurrect")).to_be_visible()
    press(page, "Close")
    take(page, "Tam")
    press(page, "More for Tam")
    press(page, "Resurrect")
    expect(page.locator(".kind-resurrect")).to_be_visible()


def test_the_command_bar_offers_any_valid_roll_and_says_what_is_wrong_with_another(gm, cast, sit):
    page = sit(cast.link)
    for count, roll in enumerate(["max(1d6,3)", "3#1d20", "5+1d6", "[[1d20]]", "{4d6}kh3", "1d2+@DEX"], 1):
        expect(type_in_the_bar(page, roll).first).to_contain_text(f"Roll {roll}")
        page.keyboard.press("Enter")
        expect(page.locator(".kind-roll")).to_have_count(count)
    assert gm.log(kind="roll")[-1].outcome["total"] > 100
    offers = type_in_the_bar(page, "1d6!7")
    expect(dialog(page).locator("p[role=status]")).to_contain_text("7")
    expect(offers.filter(has_text="Roll 1d6")).to_have_count(0)


def test_every_form_from_the_command_bar_takes_the_focus(gm, cast, sit):
    gm.do("start_session")
    page = sit(gm.link)
    for command in ["Hold a funeral", "Retire", "End the session", "Start encounter", "Rest", "Undo", "Add item"]:
        take(page, command)
        expect(dialog(page).locator("form :focus"), command).to_have_count(1)
        press(page, "Close")


def test_a_refusal_goes_when_the_next_action_succeeds(gm, sit):
    page = sit(gm.link)
    for roll, refusals in [("1d6!7", 1), ("1d6", 0)]:
        fill(page, "Dice to roll", roll)
        page.keyboard.press("Enter")
        if not refusals:
            expect(page.locator(".kind-roll")).to_be_visible()
        expect(page.locator(".toast.refused")).to_have_count(refusals, timeout=10_000)


def test_a_redo_shows_what_it_would_bring_back_and_is_offered_once(gm, cast, sit):
    wound = gm.do("wound", character="mira", amount=5).position
    undo = gm.do("undo").position
    page = sit(gm.link)
    press(page, f"Entry {wound}")
    press(page, "Bring it back")
    expect(dialog(page)).to_contain_text("12 → 7")
    assert hit_points(gm, "mira") == 12
    submit(page, "Redo")
    expect(page.locator(".kind-redo")).to_be_visible()
    press(page, f"Entry {undo}")
    expect(button(page, "Fork from here")).to_be_visible()
    expect(button(page, "Redo")).to_have_count(0)


def test_undoing_a_wrong_target_leads_back_to_the_first_try(gm, cast, sit):
    gm.do("wound", character="mira", amount=5)
    gm.do("retarget", target="brand")
    page = sit(gm.link)
    press(page, "Undo")
    page.get_by_label("Then bring back the first try").check()
    submit(page, "Undo")
    submit(page, "Redo")
    assert (hit_points(gm, "mira"), hit_points(gm, "brand")) == (7, 9)


def test_wrong_target_lists_other_targets_and_shows_what_goes_with_it(gm, cast, sit):
    bow, arrow = {"name": "Bow", "kind": "bow", "draw": 30}, {"name": "Arrow", "kind": "arrow", "grains": 150}
    gm.do("add_item", owner="mira", **bow)
    gm.do("add_item", id="swift", owner="mira", enchantment={"spell": "returning"}, **arrow)
    shot = gm.do("shoot", character="mira", target="orc", arrow="swift", yards=10).position
    gm.do("recall", items=["swift"])
    page = sit(gm.link)
    press(page, f"Entry {shot}")
    press(page, "Wrong target")
    expect(listed(page, "Target")).to_have_text(["Brand", "Pip", "Lurker (hidden)"])
    expect(dialog(page).locator(".entry")).to_contain_text("recalls")
    choose(page, "Target", "Brand")
    dialog(page).get_by_role("button", name="and undo 1 more").click()
    expect(page.locator(".kind-retarget")).to_be_visible()


def test_an_undo_names_the_other_game_master_whose_action_it_takes(server, gm, cast, sit):
    server.invite(gm, "Sam", "gm").do("wound", character="mira", amount=1)
    page = sit(gm.link)
    press(page, "Undo")
    expect(dialog(page).locator(".warning")).to_contain_text("Sam")


def test_the_logs_filter_has_the_retired_and_lets_go_of_what_is_gone(gm, cast, sit):
    gm.do("retire", characters=["pip", "lurker"])
    gm.do("start_session")
    gm.do("end_session")
    page = sit(cast.link)
    found = page.get_by_role("main").locator(".entry-text")
    go_to(page, "History")
    choose(page, "Character", "Pip (retired)")
    expect(found).to_have_count(3)
    expect(page.get_by_role("main")).not_to_contain_text("Lurker")
    choose(page, "Game session", "Session 1")
    expect(found).to_have_count(0)
    gm.do("undo", session=1)
    expect(found).to_have_count(3)
    type_in_the_bar(page, "Orc").filter(has_text="Search the log").click()
    settle(page)
    expect(found).to_contain_text(["Orc"])


def test_gear_is_offered_to_others_and_the_dead_handle_none(gm, cast, sit):
    gm.do("add_item", owner="mira", name="Rope", kind="gear")
    phone = sit(cast.link, PHONE)
    press(phone, "More for Rope")
    press(phone, "Give it to someone")
    expect(dialog(phone).locator("option:not([value=''])")).to_have_text(["Brand", "Pip", "Orc", "Tam"])
    press(phone, "Give")
    expect(dialog(phone).locator("select:invalid")).to_be_focused()
    expect(dialog(phone).get_by_role("alert")).to_have_count(0)
    press(phone, "Close")
    gm.do("declare_death", character="mira")
    for name in ("Add gear", "More for Rope"):
        expect(button(phone, name)).to_have_count(0)


def test_only_what_someone_has_can_be_ended_or_identified(gm, cast, sit):
    gm.do("add_condition", character="brand", condition="stunned")
    gm.do("create_character", name="Shape", true_name="Troll", hp=9, hidden=False)
    page = sit(gm.link)
    take(page, "Identify")
    expect(listed(page, "Characters")).to_have_text(["Shape"])
    press(page, "Close")
    take(page, "Remove condition")
    expect(listed(page, "Character")).to_have_text(["Brand"])
    choose(page, "Character", "Brand")
    expect(listed(page, "Condition")).to_have_text(["stunned"])


def test_luck_lets_go_of_a_game_session_that_was_undone(gm, sit):
    for type in ("start_session", "end_session", "start_session"):
        gm.do(type)
    page = sit(gm.link)
    go_to(page, "Charts")
    choose(page, "Luck in", "Session 1")
    gm.do("undo", after=1)
    expect(page.locator(".kind-undo")).to_be_visible()
    expect(page.get_by_label("Luck in")).to_have_value("0")
    expect(page.get_by_text("No dice have fallen")).to_be_visible()


def test_one_who_is_in_the_fight_is_offered_only_for_more_turns(gm, cast, sit):
    gm.do("start_encounter", participants=[{"character": "mira"}, {"character": "orc"}])
    page = sit(gm.link)
    take(page, "Join encounter")
    expect(listed(page, "Character")).to_have_text(["Brand", "Pip", "Lurker (hidden)"])
    type_in(dialog(page).get_by_role("spinbutton", name="Turns"), "2")
    expect(listed(page, "Character")).to_contain_text(["Orc"])


@pytest.fixture
def d20(server):
    gm = server.client(server.owner().create("The Sunken Keep", game="d20").link)
    for name in ("Sela", "Bram"):
        gm.do("create_character", id=name.lower(), name=name, hp=20, party=True)
    gm.do("create_character", id="rat", name="Rat", hp=40, hidden=False)
    gm.do("define_action", character="sela", name="Old faithful", like="Longsword")
    gm.do("define_action", character="sela", name="Mend", heals="1d4")
    return gm


@pytest.mark.parametrize(("action", "others"), [("old faithful", ["Bram"]), ("Mend", ["Sela", "Bram"])])
def test_wrong_target_offers_the_actor_only_what_does_no_harm(d20, sit, action, others):
    d20.do("wound", character="rat", amount=5)
    acted = d20.do("act", character="sela", action=action, targets=["rat"]).position
    page = sit(d20.link)
    press(page, f"Entry {acted}")
    press(page, "Wrong target")
    expect(listed(page, "Target")).to_have_text(others)


def test_an_action_is_overruled_to_one_of_its_own_results(d20, sit):
    acted = d20.do("act", character="sela", action="Old faithful", targets=["rat"], dice={"roll": [1]}).position
    page = sit(d20.link, PHONE)
    go_to(page, "Log")
    press(page, f"Entry {acted}")
    press(page, "Overrule the result")
    choose(page, "Name the result", "Critical")
    submit(page, "Overrule result")
    assert [entry.outcome["result"] for entry in d20.log(after=acted)] == ["critical"]


def test_the_odds_of_a_save_are_those_of_failing_it(d20, sit):
    results = [{"name": "saved", "total": ">=16", "deals": "half"}, {"name": "failed", "deals": "full"}]
    blast = {"roll": "1d20", "rolled_by": "target", "damage": {"fire": "2d6"}, "results": results}
    d20.do("define_action", character="rat", name="Blast", **blast)
    page = sit(d20.link)
    press(page, "Rat")
    press(page, "Blast")
    expect(dialog(page).locator(".target", has_text="Sela")).to_contain_text("75% to fail the save")


def test_what_is_to_be_removed_is_chosen_from_what_is_there(d20, sit):
    d20.do("set_resource", resource="Torches", current=3)
    d20.do("set_resource", character="bram", resource="Luck", current=1)
    page = sit(d20.link)
    take(page, "Remove action")
    expect(listed(page, "Character")).to_have_text(["Sela"])
    choose(page, "Character", "Sela")
    expect(listed(page, "Action")).to_have_text(["Old faithful", "Mend"])
    choose(page, "Action", "Mend")
    submit(page, "Remove action")
    take(page, "Remove resource")
    expect(listed(page, "Resource")).to_have_text(["Torches"])
    choose(page, "Character", "Bram")
    choose(page, "Resource", "Luck")
    submit(page, "Remove resource")
    sheets = d20.state().state["characters"]
    assert list(sheets["sela"]["actions"]) == ["Old faithful"]
    assert "Luck" not in sheets["bram"]["resources"]
