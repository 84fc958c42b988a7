"""Making and advancing a character on a phone, and the Compendium view. The entries are a game master's own."""

import json

import pytest
from playwright.sync_api import expect

from campaign.rulesets.games.files import shipped_file
from tests.browser.conftest import PHONE
from tests.browser.gestures import button, choose, dialog, fill, go_to, press, submit, tick, type_in

SKILLS = {"name": "Skills", "count": 2, "to": 1, "values": ["arcana_training", "nature_training", "stealth_training"]}
SCORES = {"name": "Scores", "count": 2, "most": 20, "values": ["STR", "WIS"]}
ENTRIES = [
    {
        "name": "Seer",
        "kind": "class",
        "hit_die": 6,
        "favors": ["WIS", "CON"],
        "effect": {"add": {"caster_level": "@seer_level", "max_hp": "@con_mod*@seer_level"}},
        "first": {"choose": [SKILLS]},
        "levels": {
            "2": {"choose": [{"name": "Sign", "kind": "subclass", "among": "Seer"}]},
            "3": {"choose": [SCORES]},
        },
    },
    {"name": "Brute", "kind": "class", "hit_die": 12},
    {"name": "Mossfolk", "kind": "ancestry", "text": "Slow and wise.", "effect": {"add": {"WIS": 2}}},
    {"name": "Owl", "kind": "subclass", "lists": ["Seer"], "text": "Sees by night."},
    {
        "name": "Crow",
        "kind": "subclass",
        "lists": ["Seer"],
        "gives": {"choose": [{"name": "Omen", "kind": "spell", "among": "Seer"}]},
    },
    {"name": "Knit", "kind": "spell", "level": 1, "lists": ["Seer"], "text": "Mends.", "action": {"heals": 3}},
    {"name": "Portent", "kind": "spell", "level": 1, "lists": ["Seer"], "ritual": True},
    {"name": "Bill hook", "kind": "gear", "action": {"like": "melee attack", "damage": {"slashing": "1d6"}}},
]


@pytest.fixture
def gm(server):
    gm = server.new_campaign(rules="other")
    gm.do("set_game", source=shipped_file("d20"))
    gm.do("define_entries", entries=ENTRIES)
    return gm


@pytest.fixture
def wren(server, gm, sit):
    gm.do("create_character", id="wren", name="Wren", party=True, classes={"Seer": 2}, spells=["Knit", "Portent"])
    return sit(server.invite(gm, "Ann", characters=["wren"]).link, PHONE)


def sheet_of(gm, name):
    return next(each for each in gm.state().state["characters"].values() if each["name"] == name)


def test_a_player_makes_a_character_and_the_game_master_accepts_it(server, gm, sit):
    phone, laptop = sit(server.invite(gm, "Ann").link, PHONE), sit(gm.link)
    press(phone, "Make a character")
    fill(phone, "Name", "Wren")
    choose(phone, "Ancestry", "Mossfolk")
    choose(phone, "Class", "Seer")
    choose(phone, "Level", "2")
    expect(dialog(phone)).to_contain_text("17 in all")
    choose(phone, "DEX", "14")
    press(phone, "Arcana")
    press(phone, "Stealth")
    expect(button(phone, "Nature")).to_be_disabled()
    press(phone, "Choose Sign")
    expect(button(phone, "Owl")).to_contain_text("Sees by night.")
    press(phone, "Crow")
    press(phone, "Choose Omen")
    press(phone, "Portent")
    # The choice that a pick opened goes with it.
    press(phone, "Drop Crow")
    press(phone, "Choose Sign")
    press(phone, "Owl")
    press(phone, "Add spells")
    press(phone, "Knit")
    press(phone, "Done")
    press(phone, "Add gear")
    fill(phone, "Find in the compendium", "bill")
    press(phone, "Bill hook")
    press(phone, "Done")
    submit(phone, "Ask to join")
    expect(phone.get_by_role("main")).to_contain_text("waits for the game master")
    press(laptop, "Look over Wren")
    expect(dialog(laptop)).to_contain_text("Mossfolk · Seer 2 (Owl)")
    press(laptop, "Close")
    press(laptop, "Accept Wren")
    expect(button(phone, "Bill hook")).to_be_enabled()
    wren = sheet_of(gm, "Wren")
    assert [wren["attributes"][name] for name in ("WIS", "DEX", "CON", "STR", "stealth_training")] == [
        15,
        14,
        12,
        13,
        1,
    ]
    assert (wren["hp"]["max"], list(wren["spells"]), "choices" in wren) == (12, ["Knit"], False)


def test_a_level_asks_only_for_its_own_choices_and_the_rest_stay_on_the_sheet(gm, wren):
    gm.do("award", resource="xp", amount=900)
    press(wren, "Can advance")
    fill(wren, "Face of the hit die (d6)", 2)
    press(wren, "WIS")
    expect(dialog(wren)).to_contain_text("Seer 3, with 2 more hit points")
    expect(dialog(wren).locator(".choice")).to_have_count(1)
    submit(wren, "Advance")
    expect(wren.locator(".awaiting")).to_contain_text("Skills, Sign, Scores")
    press(wren, "Choose")
    press(wren, "Nature")
    submit(wren, "Save")
    press(wren, "Gain a level")
    choose(wren, "Class", "Brute")
    submit(wren, "Advance")
    sheet = sheet_of(gm, "Wren")
    assert (sheet["classes"], sheet["hp"]["max"]) == ({"Seer": 3, "Brute": 1}, 19)
    assert (sheet["attributes"]["WIS"], sheet["attributes"]["nature_training"]) == (11, 1)


def test_only_prepared_spells_and_rituals_are_offered(gm, wren):
    expect(button(wren, "Portent")).to_be_visible()
    press(wren, "Prepare or remove")
    tick(wren, "Portent", False)
    press(wren, "Remove Knit")
    submit(wren, "Save")
    expect(button(wren, "Portent")).to_have_count(0)
    expect(button(wren, "Portent (ritual)")).to_be_enabled()
    assert list(sheet_of(gm, "Wren")["spells"]) == ["Portent"]
    press(wren, "Add spells")
    expect(button(wren, "Portent")).to_be_disabled()
    press(wren, "Knit")
    submit(wren, "Add")
    press(wren, "Act")
    expect(dialog(wren)).to_contain_text("Knit")
    expect(button(wren, "Portent")).to_have_count(0)


def test_one_dialog_walks_through_several_attacks(gm, wren, sit):
    claw = {"like": "melee attack", "damage": {"slashing": 1}}
    actions = {"Frenzy": {"takes": {"Claw": "@level+1", "Bite": 1}}, "Claw": claw, "Bite": claw}
    gm.do("create_character", name="Bear", hp=30, hidden=False, actions=actions)
    page, before = sit(gm.link), gm.state().position
    press(page, "Act with Bear")
    for part in ("3. Bite", "1. Claw", "2. Claw"):
        press(page, part)
        expect(dialog(page).locator(".target")).to_contain_text("% to hit")
        page.wait_for_timeout(400)
        dialog(page).locator(".target").click()
    expect(page.locator("dialog")).to_have_count(0)
    assert ["Bite" in entry.text for entry in gm.log(after=before)] == [True, False, False]


def test_real_dice_leave_the_targets_of_a_multiattack_in_view(gm, sit):
    text = "Melee Weapon Attack: +7 to hit, reach 10 ft., one target. Hit: a wound, and a save against its venom. " * 2
    claw = {"like": "melee attack", "damage": {"slashing": "1d6"}, "text": text}
    actions = {"Multiattack": {"takes": {"Bite": 1, "Claw": 2}, "text": "One bite and two claws."}}
    gm.do("create_character", name="Bear", hp=30, hidden=False, actions=actions | {"Claw": claw, "Bite": claw})
    for name in ("Ada", "Bo", "Cy", "Di"):
        gm.do("create_character", name=name, hp=30, party=True)
    page = sit(gm.link, {"viewport": {"width": 1280, "height": 800}})
    press(page, "Act with Bear")
    expect(dialog(page).locator(".target").first).to_contain_text("% to hit")
    tick(page, "Real dice")
    for part in ("1. Bite", "2. Claw"):
        expect(button(page, part)).to_have_attribute("aria-pressed", "true")
        expect(dialog(page).locator(".target").first).to_contain_text("% to hit")
        last, foot = (dialog(page).locator(each).last.bounding_box() for each in (".target", ".dialog-foot"))
        assert last["y"] + last["height"] <= foot["y"]
        if part == "1. Bite":
            dialog(page).locator(".target").last.click()
            press(page, "Roll")


def test_an_attack_made_by_hand_scores_criticals_and_three_failures_offer_death(gm, wren, sit):
    gm.do("create_character", id="orc", name="Orc", hp=30, hidden=False)
    press(wren, "Add an action")
    type_in(dialog(wren).get_by_role("textbox", name="Name"), "Poke")
    dialog(wren).get_by_role("button", name="Add to: Damage").first.click()
    type_in(dialog(wren).get_by_role("group", name="Damage").get_by_label("Name"), "piercing")
    fill(wren, "Piercing", "1d4")
    dialog(wren).get_by_text("More", exact=True).first.click()
    fill(wren, "Roll", "1d20+3")
    submit(wren, "Save")
    poke = gm.do("act", character="wren", action="Poke", targets=["orc"], dice={"roll": [20], "damage": [3, 4]})
    assert (poke.outcome["result"], sheet_of(gm, "Orc")["hp"]["current"]) == ("critical", 23)
    page = sit(gm.link)
    gm.do("wound", character="wren", amount=10)
    gm.do("gain", character="wren", resource="death failures", amount=2)
    expect(page.get_by_role("main")).to_contain_text("Down")
    expect(button(page, "Declare dead: Wren")).to_have_count(0)
    gm.do("gain", character="wren", resource="death failures", amount=1)
    submit(page, "Declare dead: Wren")
    assert sheet_of(gm, "Wren")["status"] == "dead"


def test_a_game_master_writes_changes_and_removes_an_entry_that_players_read(server, gm, wren, sit):
    page = sit(gm.link)
    for each in (page, wren):
        go_to(each, "Compendium")
        fill(each, "Find in the compendium", "zap")
    press(page, "New entry")
    fill(page, "Name", "Zap")
    fill(page, "Text", "A spark leaps.")
    fill(page, "Level", 1)
    submit(page, "Save")
    wren.get_by_role("main").get_by_role("button", name="Zap").click()
    expect(dialog(wren)).to_contain_text("A spark leaps.")
    expect(button(wren, "Change it")).to_have_count(0)
    page.get_by_role("main").get_by_role("button", name="Zap").click()
    press(page, "Give it an action")
    choose(page, "Like", "Spell attack")
    submit(page, "Save")
    expect(button(page, "Change its action")).to_be_visible()
    press(page, "Change it")
    tick(page, "Ritual")
    submit(page, "Save")
    expect(dialog(wren)).to_contain_text("Ritual")
    assert server.ask(gm, "GET", "/compendium/spell/zap").json() == {
        "name": "Zap",
        "kind": "spell",
        "text": "A spark leaps.",
        "level": 1,
        "ritual": True,
        "action": {"like": "spell attack"},
    }
    press(page, "Remove it")
    submit(page, "Remove")
    expect(page.get_by_role("main")).to_contain_text("Nothing matches.")
    own = json.dumps([{"name": "Zap twice", "kind": "spell", "level": 2}]).encode()
    with page.expect_file_chooser() as chooser:
        page.get_by_text("Import", exact=True).click()
    chooser.value.set_files({"name": "ours.json", "mimeType": "application/json", "buffer": own})
    expect(dialog(page)).to_contain_text("Taken as they are (1)Zap twice")
    expect(page.get_by_role("main")).to_contain_text("Zap twice")


def test_two_classes_are_made_at_once_with_no_tap_for_an_only_option_or_the_next_of_a_name(gm, sit):
    omen = {"choose": [{"name": "Omen", "kind": "spell", "among": "Seer"}]}
    oath = {"choose": [{"name": "Oath", "kind": "subclass", "among": "Hermit"}]}
    hermit = {"name": "Hermit", "kind": "class", "hit_die": 8, "gives": oath, "levels": {"1": omen, "2": omen}}
    gm.do("define_entries", entries=[hermit, {"name": "Silence", "kind": "subclass", "lists": ["Hermit"]}])
    page = sit(gm.link, PHONE)
    go_to(page, "Compendium")
    press(page, "Make a character")
    fill(page, "Name", "Wren")
    choose(page, "Class", "Brute")
    press(page, "Add a class")
    choose(page, "Class 2", "Hermit")
    choose(page, "Level in class 2", "2")
    expect(dialog(page).locator(".choice")).to_have_count(3)
    expect(button(page, "Drop Silence")).to_be_visible()
    press(page, "Choose Omen")
    press(page, "Knit")
    expect(button(page, "Knit")).to_be_disabled()
    page.wait_for_timeout(400)
    press(page, "Portent")
    submit(page, "Add to the party")
    wren = sheet_of(gm, "Wren")
    assert (wren["classes"], wren["subclasses"]) == ({"Brute": 1, "Hermit": 2}, {"Hermit": "Silence"})
    assert list(wren["spells"]) == ["Knit", "Portent"]
