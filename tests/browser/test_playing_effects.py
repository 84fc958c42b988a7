"""Effects, reactions and asks, on a player's phone, the game master's laptop and the display."""

from typing import Any, NamedTuple

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.gestures import button, choose, dialog, fill, go_to, press, settle, submit, tick, within_reach
from tests.browser.test_offline import come_back
from tests.browser.test_taps import go_offline

GAME = """
name = "Embers"
values = { AC = 10, DEX = 2, WIS = 1 }
derived = { speed = "5 + @DEX" }

[groups]
Abilities = { values = ["DEX", "WIS"], action = "check" }
Defence = { values = ["AC", "speed"] }

[resources]
grit = { max = 3 }
"slot 1" = { max = 1 }
"slot 2" = { max = 2 }
favor = { max = 5, start = 2, shared = true }

[conditions]
blessed = { rolls = [{ add = "1d4" }] }
prone = { against = [{ tags = ["attack"], advantage = true }] }
stunned = { forbids = ["attack"] }
slowed = { add = { speed = -3, AC = 1 } }
winged = { grants = ["swoop"] }

[actions]
check = { roll = "1d20+@value" }
swoop = { template = true, roll = "1d6" }
pray = { cost = { favor = 1 }, only_self = true, heals = "1d4" }
scry = { cost = { manna = 1 } }
dare = { dice = { hope = "1d12", fear = "1d12" }, roll = "@hope+@fear" }
parry = { reaction = "targeted", effect = { add = { AC = 5 } } }
luck = { reaction = "acting", answers = ["@value"], cost = { grit = 1 }, rerolls = {} }

[actions.sword]
tags = ["attack"]
roll = "1d20"
damage = { slashing = "1d8" }
results = [{ name = "hit", total = ">=@target.AC", deals = "full" }, { name = "miss" }]

[actions.darts]
level = 1
cost = { "slot {level}" = 1 }
for_each_target = true
most_targets = 3
damage = { force = "1d4" }
"""


class Table(NamedTuple):
    gm: Any
    phone: Any

    def sheet(self, id):
        return self.gm.state().state["characters"][id]

    def tapped(self, page, tap):
        """The one entry that a tap makes."""
        before = self.gm.state().position
        tap()
        for _ in range(300):
            if entries := list(self.gm.log(after=before)):
                [entry] = entries
                return entry
            page.wait_for_timeout(50)
        raise AssertionError("Nothing was sent.")

    def hit(self, character, target):
        return self.gm.do(
            "act", character=character, action="sword", targets=[target], dice={"roll": [12], "damage": [6]}
        )


@pytest.fixture
def table(server, sit):
    gm = server.new_campaign(rules="other")
    gm.do("set_game", source=GAME)
    gm.do("start_session")
    gm.do("create_character", id="sela", name="Sela", hp=24, party=True)
    gm.do("create_character", id="tam", name="Tam", hp=20, party=True)
    for number in (1, 2, 3):
        gm.do("create_character", id=f"rat{number}", name=f"Rat {number}", hp=30, hidden=False)
    return Table(gm, sit(server.invite(gm, "Ana", characters=["sela"]).link, PHONE))


def target(page, name):
    return dialog(page).locator(".target", has_text=name)


def effect(page, name):
    return dialog(page).locator(".counted button", has_text=name)


def prompt(page):
    return within_reach(page).locator(".prompt")


def request_in(entry):
    return next(event["request"] for event in entry.events if "request" in event)


def entry_menu(page, text):
    page.locator(".entry", has_text=text).first.get_by_role("button", name="Entry").click()


def test_effects_are_listed_by_target_and_can_be_left_out(table):
    gm, phone = table
    gm.do("add_condition", character="sela", condition="blessed")
    gm.do("add_condition", character="rat2", condition="prone")
    press(phone, "Sword")
    expect(dialog(phone).get_by_role("group", name="Effects against Rat 2")).to_have_text("Prone: advantage")
    expect(dialog(phone).get_by_role("group", name="Effects against Rat 1")).to_have_count(0)
    expect(target(phone, "Rat 1")).to_have_text("Rat 1rolls about 13 · 4.5 damage")
    expect(target(phone, "Rat 2")).to_contain_text("rolls about 16.3")
    expect(target(phone, "Tam")).to_contain_text("67% to hit")
    effect(phone, "Blessed").click()
    expect(target(phone, "Tam")).to_contain_text("55% to hit")
    effect(phone, "Prone").click()
    expect(effect(phone, "Prone")).to_have_attribute("aria-pressed", "false")
    assert request_in(table.tapped(phone, target(phone, "Rat 1").click))["ignore"] == ["blessed"]

    gm.do("add_condition", character="sela", condition="stunned")
    press(phone, "Sword")
    expect(button(phone, "Leave out stunned, this once")).to_be_visible()
    press(phone, "Leave out stunned, this once")
    effect(phone, "Blessed").click()
    expect(target(phone, "Tam")).to_contain_text("55% to hit")
    effect(phone, "Blessed").click()
    fill(phone, "Added dice", "1d2")
    expect(target(phone, "Tam")).to_contain_text("75% to hit")
    request = request_in(table.tapped(phone, target(phone, "Rat 2").click))
    assert (request["ignore"], request["modifiers"]) == (["stunned"], ["1d2"])


def test_levels_repeated_targets_named_dice_and_what_is_offered(table):
    gm, phone = table
    actions = phone.locator(".part", has_text="Actions").locator("button.deed strong")
    expect(actions).to_have_text(["Pray", "Scry", "Dare", "Sword", "Darts"])
    gm.do("add_condition", character="sela", condition="winged")
    expect(actions.first).to_have_text("Swoop")

    press(phone, "Darts")
    press(phone, "Level 2 2 left")
    for name in ("Rat 1", "Rat 1", "Rat 3"):
        target(phone, name).click()
    expect(target(phone, "Rat 2")).to_be_disabled()
    request = request_in(table.tapped(phone, lambda: submit(phone, "Roll")))
    assert (request["level"], request["targets"]) == (2, ["rat1", "rat1", "rat3"])
    assert table.sheet("sela")["resources"]["slot 2"]["current"] == 1

    press(phone, "Dare")
    tick(phone, "Real dice")
    fill(phone, "Fear, die 1", 3)
    fill(phone, "Hope, die 1", 11)
    assert table.tapped(phone, lambda: submit(phone, "Roll")).outcome["dice"] == {"hope": 11, "fear": 3}
    press(phone, "Pray")
    assert table.tapped(phone, lambda: submit(phone, "Roll")).outcome["results"].keys() == {"sela"}
    go_to(phone, "Notes")
    expect(phone.locator(".named-die")).to_have_text(["Hope 11", "Fear 3"])


def test_a_reaction_is_one_tap_and_replaces_the_try_before_it(server, sit, table):
    gm, phone = table
    laptop, display = sit(gm.link), sit(server.invite(gm, "Wall", role="viewer").link)
    go_to(phone, "World")
    gm.do("act", character="rat1", action="sword", targets=["sela"], open=True, dice={"roll": [12], "damage": [6]})
    expect(prompt(phone)).to_contain_text("Rat 1 uses sword on Sela: hit, 6 damage")
    assert table.tapped(phone, lambda: press(phone, "Parry")).kind == "react"
    assert table.sheet("sela")["hp"]["current"] == 24
    expect(prompt(phone)).to_have_count(0)
    expect(laptop.locator(".entry.replaced")).to_contain_text("Replaced by a reaction")
    expect(display.locator(".spotlight strong")).to_have_text("Miss")
    expect(display.locator(".entry.replaced, .entry.undone")).to_have_count(0)

    entry_menu(laptop, "reacts with parry")
    press(laptop, "Undo the reaction")
    expect(dialog(laptop)).to_contain_text("would stand as it did")
    expect(dialog(laptop)).not_to_contain_text("neither try")
    submit(laptop, "Undo")
    expect(laptop.locator(".entry").first).to_contain_text("Stands again: Rat 1 uses sword")
    expect(display.locator(".spotlight strong")).to_have_text("Hit")
    press(phone, "Don't react")
    phone.reload()
    expect(phone.locator(".ticker")).to_be_visible()
    expect(prompt(phone)).to_have_count(0)

    laptop.locator(".entry.kind-act").get_by_role("button", name="Entry").click()
    press(laptop, "React")
    expect(button(laptop, "Sela: Parry")).to_have_attribute("aria-pressed", "true")
    submit(laptop, "React")
    assert table.sheet("sela")["hp"]["current"] == 24


def test_an_offer_that_was_waved_away_or_refused_stays_off_the_card(table):
    gm, phone = table
    first = table.hit("rat1", "sela")
    press(phone, "Don't react")
    gm.do("define_action", character="rat1", name="press on", reaction="acting", effect={"rolls": [{"add": 1}]})
    gm.do("react", character="rat1", action="press on", position=first.position)
    expect(phone.locator(".ticker")).to_contain_text("press on")
    expect(prompt(phone)).to_have_count(0)

    table.hit("rat2", "sela")
    gm.do("define_action", character="sela", name="parry", roll="1d6")
    prompt(phone).get_by_role("button", name="Parry").click()
    expect(prompt(phone)).to_have_count(0)


def test_a_reaction_with_a_long_name_has_a_line_of_its_own(table):
    gm, phone = table
    for name in ("Divine Smite", "Divine Smite (undead or fiend)"):
        smite = {"reaction": "acting", "answers": ["attack"], "level": 1, "cost": {"slot {level}": 1}}
        gm.do("define_action", character="sela", name=name, **smite)
    table.hit("sela", "rat1")
    short, long = (button(phone, f"Divine Smite{it}, level 1").bounding_box() for it in ("", " (undead or fiend)"))
    assert long["height"] == short["height"] < 60


def test_reactions_add_up_and_can_be_corrected(sit, table):
    gm, phone = table
    laptop = sit(gm.link)
    gm.do("define_action", character="sela", name="duck", like="parry")
    gm.do("act", character="rat1", action="sword", targets=["sela"], open=True, dice={"roll": [18], "damage": [6]})
    table.tapped(phone, lambda: press(phone, "Parry"))
    expect(button(phone, "Parry")).to_have_count(0)
    table.tapped(phone, lambda: press(phone, "Duck"))
    go_to(phone, "Notes")
    expect(phone.locator(".entry.replaced")).to_have_count(2)

    entry_menu(laptop, "reacts with duck")
    press(laptop, "Overrule the result")
    expect(dialog(laptop)).to_contain_text("The reactions to it still count.")
    press(laptop, "Close")
    entry_menu(laptop, "reacts with duck")
    press(laptop, "Wrong target")
    choose(laptop, "Target", "Tam")
    submit(laptop, "Retarget")
    assert [table.sheet(id)["hp"]["current"] for id in ("sela", "tam")] == [24, 14]

    table.hit("sela", "rat2")
    table.tapped(laptop, lambda: press(laptop, "Rat 2: Parry"))
    laptop.locator(".entry.replaced", has_text="on Rat 2").get_by_role("button", name="Entry").click()
    press(laptop, "Undo this and its reactions")
    submit(laptop, "Undo all 2")
    expect(laptop.locator(".entry.undone", has_text="on Rat 2")).to_have_count(2)
    entry_menu(laptop, "undoes")
    press(laptop, "Redo")
    submit(laptop, "Redo")
    expect(laptop.locator(".entry.replaced", has_text="on Rat 2")).to_have_count(1)


def test_a_game_master_gets_one_card_for_the_foes(sit, table):
    laptop = sit(table.gm.link)
    table.hit("sela", "rat1")
    table.hit("tam", "rat2")
    table.hit("rat3", "tam")
    expect(prompt(laptop).get_by_role("button")).to_have_text(["", "Rat 2: Parry", "1 earlier action…"])
    press(laptop, "Rat 3")
    press(laptop, "1 earlier action…")
    press(laptop, "Rat 1: Parry")
    submit(laptop, "React")
    assert [table.sheet(id)["hp"]["current"] for id in ("rat1", "rat2")] == [30, 24]
    press(laptop, "Don't react")
    expect(prompt(laptop)).to_have_count(0)


def test_a_secret_roll_can_be_thrown_again_by_hand(table):
    phone = table.phone
    press(phone, "More…")
    press(phone, "Roll DEX")
    tick(phone, "Secret")
    submit(phone, "Roll")
    prompt(phone).get_by_role("button", name="More…").click()
    tick(phone, "Real dice")
    fill(phone, "Roll, die 1", 17)
    entry = table.tapped(phone, lambda: submit(phone, "React"))
    assert (entry.secret, entry.outcome["total"]) == (True, 19)
    expect(prompt(phone)).to_have_count(0)


def test_a_roll_is_asked_for_and_made(sit, table):
    gm, phone = table
    laptop = sit(gm.link)
    gm.do("add_condition", character="sela", condition="blessed")
    press(phone, "Sword")
    press(laptop, "Ask for a roll")
    tick(laptop, "Rat 1")
    submit(laptop, "Ask for DEX check")
    expect(prompt(laptop)).to_contain_text("Yet to roll DEX check: Sela, Tam, Rat 1")
    assert table.tapped(phone, lambda: press(phone, "Roll DEX check")).kind == "answer"
    press(phone, "Close")
    press(laptop, "Roll for the foes")
    expect(prompt(laptop).locator(".said")).to_have_text("Yet to roll DEX check: Tam")

    gm.do("ask", characters=["sela", "rat2"], action="check", value="WIS")
    press(phone, "More for WIS check")
    expect(dialog(phone).locator(".odds")).to_contain_text("14.0")
    effect(phone, "Blessed").click()
    expect(dialog(phone).locator(".odds")).to_contain_text("11.5")
    tick(phone, "Real dice")
    fill(phone, "Roll, die 1", 9)
    assert table.tapped(phone, lambda: submit(phone, "Roll")).outcome["total"] == 10

    press(laptop, "Each roll that is owed")
    press(laptop, "Dismiss DEX check for Tam")
    expect(dialog(laptop).get_by_role("listitem")).to_have_count(1)
    table.tapped(laptop, dialog(laptop).get_by_label("Foes roll by themselves").click)
    assert gm.state().state["house"]["foes_answer"]
    submit(laptop, "Roll for all")
    assert not any("asks" in each for each in gm.state().state["characters"].values())


def test_a_value_shows_what_makes_it_up(table):
    gm, phone = table
    gm.do("add_condition", character="sela", condition="slowed")
    expect(phone.locator(".value.raised")).to_have_text("AC11")
    expect(phone.locator(".value.lowered")).to_have_text("Speed4")
    press(phone, "Speed 4")
    expect(dialog(phone).locator(".makeup p")).to_have_text(["5 + DEX7", "With DEX 2", "Slowed−3", "Speed History4"])
    press(phone, "History")
    expect(dialog(phone).locator(".change").first).to_have_text("7 → 4")
    gm.do("remove_condition", character="sela", condition="slowed")
    settle(phone)
    expect(phone.locator(".value.raised, .value.lowered")).to_have_count(0)


def test_foes_who_are_down_leave_their_lines_count(server, sit, table):
    gm = table.gm
    rats = [{"character": f"rat{number}"} for number in (1, 2, 3)]
    gm.do("start_encounter", participants=[{"character": "sela", "initiative": "99"}, *rats], share_rolls=True)
    pages = [sit(gm.link), sit(server.invite(gm, "Wall", role="viewer").link)]
    gm.do("wound", character="rat2", amount=30)
    for page in pages:
        expect(page.get_by_label("Turn order")).to_contain_text("Rat ×2")


def test_a_lasting_action_begins_on_nobody_and_a_foes_is_not_offered(table):
    gm, phone = table
    orb = {"like": "sword", "most_targets": 1, "sustained_by": "rapt", "effect": {"grants": ["swoop"]}}
    gm.do("define_action", character="sela", name="lurk", roll="1d6", foes_only=True)
    gm.do("define_action", character="sela", name="orb", **orb)
    press(phone, "Orb")
    expect(target(phone, "Rat 1")).to_be_visible()
    submit(phone, "Begin on nobody")
    assert list(table.sheet("sela")["conditions"]) == ["rapt"]
    expect(button(phone, "Swoop")).to_be_visible()
    expect(button(phone, "Lurk")).to_have_count(0)


def test_a_prompt_is_whole_over_a_dialog_and_nobody_is_offered_to_react_too_late(sit, table):
    gm, phone = table
    phone.set_viewport_size({"width": 390, "height": 664})
    for value in ("DEX", "WIS"):
        gm.do("ask", characters=["sela"], action="check", value=value)
    table.hit("rat1", "sela")
    press(phone, "Act")
    expect(button(phone, "Parry")).to_be_in_viewport(ratio=1)
    gm.do("rest", hours=1)
    laptop = sit(gm.link)
    entry_menu(laptop, "uses sword")
    expect(button(laptop, "Wrong target")).to_be_visible()
    expect(button(laptop, "React")).to_have_count(0)


def name_the_result(page, result):
    dialog(page).get_by_text("Overrule", exact=True).click()
    choose(page, "Name the result", result)


def test_a_game_master_names_the_result_of_an_action_and_of_an_asked_roll(sit, table):
    gm, phone = table
    results = [{"name": "held", "total": ">=50"}, {"name": "fell"}]
    gm.do("define_action", character="rat1", name="cling", roll="1d20", results=results)
    gm.do("set_values", character="tam", attributes={"AC": 50})
    gm.do("ask", characters=["rat1"], action="cling")
    laptop = sit(gm.link)
    press(laptop, "Each roll that is owed")
    press(laptop, "More for cling for Rat 1")
    name_the_result(laptop, "Held")
    assert table.tapped(laptop, lambda: press(laptop, "Roll")).outcome["result"] == "held"
    expect(laptop.get_by_role("dialog")).to_have_count(0)

    press(laptop, "Rat 2")
    press(laptop, "Sword")
    name_the_result(laptop, "Hit")
    assert table.tapped(laptop, target(laptop, "Tam").click).outcome["result"] == "hit"

    press(phone, "Sword")
    expect(target(phone, "Rat 1")).to_be_visible()
    expect(dialog(phone).get_by_text("Overrule")).to_have_count(0)


def test_an_ask_and_a_reaction_that_are_tapped_offline_leave_their_cards(sit, table):
    gm, phone = table
    for value in ("DEX", "WIS"):
        gm.do("ask", characters=["sela", "rat2"], action="check", value=value)
    hit = table.hit("rat1", "sela").position
    expect(button(phone, "Parry")).to_be_visible()
    go_offline(phone)
    for name in ("Parry", "Roll DEX check"):
        button(phone, name).press("Enter")
        expect(button(phone, name)).to_have_count(0)
    expect(button(phone, "Roll WIS check")).to_be_visible()
    come_back(phone)
    assert [entry.kind for entry in gm.log(after=hit)] == ["react", "answer"]

    laptop = sit(gm.link)
    go_offline(laptop)
    press(laptop, "Roll for the foes")
    expect(prompt(laptop).locator(".said")).to_have_text("Yet to roll WIS check: Sela")
