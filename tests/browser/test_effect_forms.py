"""Making effects and bearing them: the editor, the action form, gear, conditions and wounds."""

import re

import msgspec
import pytest
from playwright.sync_api import expect

from events.games.game import Action, BaseEffect, Effect, RollChange
from tests.browser.conftest import PHONE
from tests.browser.gestures import button, choose, dialog, fill, pick, press, submit, tick, type_in
from tests.browser.insides import opened_up, run
from tests.browser.test_offers import listed, take, type_in_the_bar
from tests.browser.test_words import WORDS

CHANGE = {
    "tags": ["attack", "@dex_save", "ours"],
    "unless": ["ranged"],
    "when": "@level>=2",
    "from_source": True,
    "add": "1d4",
    "advantage": True,
    "disadvantage": True,
    "total": 0,
    "result": "miss",
    "turns": {"hit": "critical"},
    "deals": {"half": "none"},
    "damage": {"same": 2, "fire": "1d6"},
    "damage_taken": {"all": 0.75},
    "weakness": {"cold": 1},
    "resistance": {"acid": "@level"},
    "once": True,
    "heals": 2,
    "heals_most": True,
    "no_advantage": True,
    "negates": True,
    "after": ["critical"],
}
OWN_CHANGE = {key: CHANGE[key] for key in CHANGE if key not in ("damage_taken", "weakness", "resistance")}
OWN_CHANGE |= {"times": 2, "imposed": True}
LEVEL = {
    "text": "Two\nlines.",
    "set": {"speed": 0},
    "at_least": {"STR": 19},
    "add": {"AC": -1, "Grit": "@level"},
    "damage_taken": {"fire": 0, "cold": 0.5},
    "weakness": {"acid": 2},
    "resistance": {"all": 1},
    "rolls": [OWN_CHANGE, {}],
    "against": [CHANGE],
    "wounds_source": True,
    "includes": ["prone"],
    "immune": ["charmed", "soggy"],
    "ends": ["blessed"],
    "forbids": ["spell"],
    "grants": ["dagger"],
    "resources": {"fury": {"max": "@level", "min": -1, "rests": ["long"]}, "notches": {}},
    "on": {"turn_start": "spend a hit die", "damaged_while_down": "death save"},
}
EVERYTHING = LEVEL | {"levels": [{}, LEVEL], "max_level": 3}
WOUNDS = """name = "Boxes"
wounds = { boxes = 4, name = "harm" }
resources = { momentum = { max = 10, min = -2, start = 0 } }
"""


@pytest.fixture
def d20(server):
    gm = server.client(server.owner().create("The Sunken Keep", game="d20").link)
    for name in ("Sela", "Bram"):
        gm.do("create_character", id=name.lower(), name=name, hp=20, party=True)
    gm.do("create_character", id="rat", name="Rat", hp=40, hidden=False)
    return gm


@pytest.fixture
def phone(d20, sit):
    return sit(d20.invite("Ana", "player", ["sela"]).link, PHONE)


def sheet(gm, id="sela"):
    return gm.state().state["characters"][id]


def name_it(page, name):
    type_in(dialog(page).get_by_role("textbox", name="Name").first, name)


def choose_last(page, label, option):
    pick(dialog(page).get_by_role("combobox", name=label, exact=True).last, option)


def add_line(page, kind):
    press(page, "Add a line")
    choose_last(page, "What it does", kind)


def test_a_player_writes_a_feature_in_plain_words(d20, phone):
    press(phone, "Add a feature")
    name_it(phone, "Stone skin")
    choose(phone, "What it does", "Add to a value")
    choose(phone, "Value", "Armor class")
    fill(phone, "Add", "+2")
    expect(dialog(phone).get_by_label("Add", exact=True)).to_have_value("+2")
    add_line(phone, "Change my rolls")
    choose(phone, "Rolls tagged", "Save")
    choose(phone, "They get", "Advantage")
    add_line(phone, "Resist or ignore damage")
    choose(phone, "Type of damage", "Something else…")
    fill(phone, "Type of damage, in your words", "gravel")
    choose(phone, "I take", "Half (resist)")
    assert dialog(phone).evaluate("(node) => node.scrollWidth <= node.clientWidth")
    submit(phone, "Save")
    effect = {"add": {"AC": 2}, "rolls": [{"tags": ["save"], "advantage": True}], "damage_taken": {"gravel": 0.5}}
    assert (sheet(d20)["features"], sheet(d20)["derived"]["AC"]) == ({"Stone skin": effect}, 12)
    expect(phone.get_by_text("Armor class +2. Save rolls: advantage. Takes half gravel damage.")).to_be_visible()

    press(phone, "More for the feature Stone skin")
    press(phone, "Change it")
    add_line(phone, "Add to a value")
    choose_last(phone, "Value", "Armor class")
    type_in(dialog(phone).get_by_label("Add", exact=True).last, 1)
    press(phone, "Save")
    expect(dialog(phone).get_by_role("alert")).to_contain_text("both about “AC”")
    press(phone, "Remove this line")
    submit(phone, "Save")
    assert sheet(d20)["features"]["Stone skin"] == effect | {"add": {"AC": 1}}
    press(phone, "More for the feature Stone skin")
    press(phone, "Remove it")
    submit(phone, "Remove")
    assert "features" not in sheet(d20)


def test_the_editor_shows_and_keeps_every_key_of_an_effect(d20, phone):
    for given, struct in ((CHANGE | OWN_CHANGE, RollChange), (LEVEL, BaseEffect), (EVERYTHING, Effect)):
        assert set(given) == set(struct.__struct_fields__)
    d20.do("define_effect", character="sela", name="odd", kind="condition", effect=EVERYTHING)
    press(phone, "More for the condition odd")
    press(phone, "Change it")
    # A line for each name of a table and each other key, but for the tags of a change.
    level, changes = 22, 20 + 21
    expect(dialog(phone).locator(".line-head")).to_have_count(2 * (level + changes) + 3)
    name_it(phone, "odder")
    submit(phone, "Save")
    assert sheet(d20)["own_conditions"] == {"odder": EVERYTHING}


def test_a_player_gives_a_condition_of_their_own_after_a_save(d20, phone):
    press(phone, "Add an action")
    name_it(phone, "Hex")
    choose(phone, "Gives a condition", "After a failed save")
    choose(phone, "The target rolls", "Wisdom save")
    choose(phone, "Against", "A number…")
    fill(phone, "Against, in your words", 30)
    press(phone, "Make a new condition")
    name_it(phone, "Hexed")
    choose(phone, "What it does", "Change rolls against me")
    choose(phone, "They get", "Advantage")
    submit(phone, "Save")
    choose(phone, "It lasts", "For minutes")
    fill(phone, "Minutes", 10)
    submit(phone, "Save")
    assert "save" in sheet(d20)["actions"]["Hex"]["tags"]

    press(phone, "Change an action")
    press(phone, "Change Hex")
    expect(dialog(phone).get_by_label("Against, in your words")).to_have_value("30")
    fill(phone, "Minutes", 90)
    submit(phone, "Save")
    d20.do("act", character="sela", action="Hex", targets=["bram", "rat"])
    assert sheet(d20, "rat")["conditions"] == {"hexed": {"minutes": 90}}


def test_a_weapon_gives_a_condition_on_a_hit(d20, phone):
    press(phone, "Add an action")
    name_it(phone, "Trip")
    choose(phone, "Like", "Mace")
    choose(phone, "Gives a condition", "On a hit")
    choose(phone, "They are", "Prone")
    submit(phone, "Save")
    for face, conditions in ((2, {}), (19, {"prone": {}})):
        d20.do("act", character="sela", action="Trip", targets=["rat"], dice={"roll": [face]})
        assert sheet(d20, "rat")["conditions"] == conditions
    assert sheet(d20, "rat")["hp"]["current"] < 40


def test_a_player_writes_a_reaction(d20, phone):
    press(phone, "Add an action")
    name_it(phone, "Parry")
    choose(phone, "Reaction", "To what is aimed at them")
    choose(phone, "Only to actions tagged", "Melee")
    choose(phone, "Only after the results", "Hit")
    add_line(phone, "Add to a value")
    choose(phone, "Value", "Armor class")
    fill(phone, "Add", 3)
    submit(phone, "Save")
    parry = {"reaction": "targeted", "answers": ["melee"], "after": ["hit"], "effect": {"add": {"AC": 3}}}
    assert sheet(d20)["actions"] == {"Parry": parry}
    expect(phone.get_by_text("Reactions: Parry")).to_be_visible()


def test_changing_an_action_loses_none_of_its_keys(d20, sit):
    saved = {"name": "saved", "total": ">=@dc", "deals": "half", "success": False, "cures": ["prone"]}
    failed = {"name": "failed", "deals": "full", "condition": "exhausted", "raises": 1, "hours": 2}
    failed |= {"effect": {"add": {"AC": -1}}}
    spell = {"like": "dagger", "tags": ["spell", "ours"], "values": {"dc": 12}, "dice": {"omen": "1d6"}, "level": 2}
    spell |= {"roll": "1d20", "with_advantage": "2d20kh1", "with_disadvantage": "2d20kl1", "rolled_by": "target"}
    spell |= {"cost": {"hit dice": 1}, "marks": {"death failures": 1}, "damage": {"fire": "2d6"}, "heals": 1}
    spell |= {"results": [saved, failed], "most_targets": 2, "for_each_target": True, "sustained_by": "focused"}
    spell |= {"told": "shouts"}
    spell |= {"text": "Loud.", "while_down": True, "template": True, "minutes": 10, "effect": {"grants": ["mace"]}}
    luck = {
        "reaction": "acting",
        "answers": ["attack"],
        "after": ["miss"],
        "effect": {"rolls": [{"add": 1}]},
        "only_self": True,
    }
    luck |= {"rerolls": {"dice": ["roll"], "showing": "<=2", "keeps": [1, 6], "most": 1, "keep_better": True}}
    actions = {"spell": spell, "luck": luck, "plain": {"like": "dagger", "roll": "1d20", "damage": {"cold": 1}}}
    actions |= {"flurry": {"takes": {"unarmed strike": 2}, "requires": {"a level": "@level"}}}
    actions |= {"sip": {"damage": {"cold": 1}, "drains": "half", "uses_up": True, "assumes": {"grit": 1}}}
    actions |= {"gasp": {"roll": "1d6", "only_while_down": True, "foes_only": True}}
    lulled = {"name": "lulled", "when": "@covered", "condition": "prone", "until": "source_turn_end"}
    lulled |= {"unsustained": True, "cures": ["blessed"], "cures_one": True}
    actions |= {"lull": {"pool": "2d8", "results": [lulled]}}
    assert set().union(*actions.values()) == set(Action.__struct_fields__)
    page = sit(d20.link)
    press(page, "Sela")
    for name, action in actions.items():
        d20.do("define_action", character="sela", name=name, **action)
        expect(page.locator(".kind-define_action").first).to_contain_text(name)
        press(page, "Change an action")
        press(page, f"Change {name}")
        name_it(page, f"new {name}")
        submit(page, "Save")
        assert msgspec.convert(sheet(d20)["actions"][f"new {name}"], Action) == msgspec.convert(action, Action)


def test_a_new_character_and_a_creature_take_features(server, d20, sit):
    page = sit(d20.link)
    for command, verb in (("Add a character", "Add"), ("New creature", "Save")):
        take(page, command)
        name_it(page, "Troll")
        fill(page, "Hit points", 30)
        dialog(page).get_by_text("More", exact=True).click()
        press(page, "Add to: Features")
        features = dialog(page).get_by_role("group", name="Features")
        type_in(features.get_by_label("Name"), "Thick hide")
        features.get_by_role("button", name="Add a line").click()
        choose(page, "What it does", "Take less damage")
        choose(page, "Type of damage", "Every type")
        fill(page, "Less by", 2)
        dialog(page).locator(".dialog-foot").get_by_role("button", name=verb).click()
        expect(page.locator("dialog")).to_have_count(0)
    [creature] = server.ask(d20, "GET", "/bestiary").json()["creatures"]
    troll = next(each for each in d20.state().state["characters"].values() if each["name"] == "Troll")
    for made in (troll, server.ask(d20, "GET", f"/bestiary/{creature['id']}").json()):
        assert made["features"] == {"Thick hide": {"resistance": {"all": 2}}}


def test_gear_gets_its_effect_from_a_game_master_and_is_worn_with_a_tap(d20, phone, sit):
    page = sit(d20.link)
    press(page, "Sela")
    press(page, "Add gear")
    name_it(page, "Ring")
    fill(page, "How many", 2)
    add_line(page, "Add to a value")
    choose(page, "Value", "Armor class")
    type_in(dialog(page).get_by_role("textbox", name="Add"), 1)
    submit(page, "Add")
    rings = phone.get_by_role("listitem").filter(has=phone.get_by_text("Armor class +1.", exact=True))
    expect(rings).to_contain_text(["Ring × 2"])
    press(phone, "Wear Ring")
    expect(rings).to_have_count(2)
    assert sheet(d20)["derived"]["AC"] == 11
    button(phone, "Worn: take off Ring").press("Enter")
    expect(rings).to_contain_text(["Ring × 2"])
    press(phone, "Add gear")
    expect(dialog(phone).get_by_label("Worn", exact=True)).to_be_visible()
    expect(button(phone, "Add a line")).to_have_count(0)

    press(page, "More for Ring")
    press(page, "Edit")
    press(page, "Remove this line")
    submit(page, "Save")
    assert not any(item.get("effect") for item in d20.state().state["items"].values())


def test_a_game_master_is_told_what_has_no_effect_yet(d20, sit):
    d20.do("add_item", owner="sela", name="Band", kind="gear", true_name="Ward", worn=True, effect={"add": {"AC": 1}})
    d20.do("add_condition", character="sela", condition="poisoned", secret=True)
    page = sit(d20.link)
    press(page, "Sela")
    expect(dialog(page).get_by_role("listitem").filter(has_text="Band")).to_contain_text("No effect until")
    press(page, "Poisoned · no effect yet")
    submit(page, "Show the table")
    expect(button(page, "Poisoned")).to_be_visible()


def test_a_condition_has_a_time_a_level_and_a_meaning(d20, phone):
    d20.do("define_effect", character="bram", name="inked", kind="condition", effect={"add": {"speed": -5}})
    press(phone, "Condition")
    choose(phone, "Lasts", "For hours")
    fill(phone, "Hours", 2)
    submit(phone, "Inked")
    press(phone, "Inked · 2 h")
    expect(dialog(phone)).to_contain_text("Speed −5.")
    submit(phone, "End it")

    press(phone, "Condition")
    press(phone, "Exhausted")
    fill(phone, "Level", 2)
    choose(phone, "Lasts", "For minutes")
    fill(phone, "Minutes", 70)
    submit(phone, "Add")
    press(phone, "Exhausted 2 · 1 h 10 min")
    submit(phone, "Down to 1")
    assert sheet(d20)["conditions"] == {"exhausted": {"level": 1, "minutes": 70}}

    results = [{"name": "granted", "condition": "blessed"}]
    d20.do("define_action", character="bram", name="Pray", sustained_by="concentrating", results=results)
    d20.do("act", character="bram", action="Pray", targets=["sela"])
    expect(button(phone, "Blessed · sustained by Bram")).to_be_visible()


def test_a_wound_by_hand_may_have_a_type(d20, sit):
    d20.do("set_values", character="sela", damage_taken={"fire": 0.5})
    page = sit(d20.link)
    for type, left in ((None, 14), ("Fire damage", 11)):
        button(page, "Wound or heal Sela").press("Enter")
        expect(dialog(page).get_by_label("Amount")).to_be_focused()
        page.keyboard.type("6")
        if type:
            choose(page, "Type of damage", type)
        submit(page, "Wound")
        assert sheet(d20)["hp"]["current"] == left
    take(page, "Wound several")
    fill(page, "Amount", 4)
    fill(page, "Type of damage", "fire")
    dialog(page).get_by_role("group", name="Characters").get_by_label("Sela").check()
    submit(page, "Wound")
    assert sheet(d20)["hp"]["current"] == 9


def test_a_game_with_wounds_never_speaks_of_hit_points(server, sit):
    gm = server.new_campaign(rules="other")
    gm.do("set_game", source=WOUNDS)
    page = opened_up(sit(gm.link))
    said = page.evaluate(WORDS)
    run(page, "({ openCommand }) => openCommand('create_character')")
    name_it(page, "Kira")
    tick(page, "In the party")
    submit(page, "Add")
    [id] = gm.state().state["characters"]
    gm.do("wound", character=id, amount=1)
    phone, display = sit(gm.invite("Ana", "player", [id]).link, PHONE), sit(gm.invite("TV", "viewer").link)
    for each in (page, phone, display):
        expect(each.locator(".meter").first).to_have_text("Harm1 / 4")
    phone.evaluate("window.print = () => {}; 0")
    press(phone, "More for Kira")
    said += phone.evaluate(WORDS)
    press(phone, "Print the sheet")
    expect(phone.locator(".paper")).to_contain_text("Harm1 / 4")
    run(page, "({ openCommand, offeredCommands }) => offeredCommands().forEach(({ type }) => openCommand(type))")
    expect(page.get_by_role("dialog", name="Heal", exact=True, include_hidden=True)).to_be_attached()
    said += [text for each in (page, phone, display) for text in each.evaluate(WORDS)]
    assert [text for text in said if re.search("hit.point", text, re.IGNORECASE)] == []


def test_a_resource_is_stepped_below_zero(server, sit):
    gm = server.new_campaign(rules="other")
    gm.do("set_game", source=WOUNDS)
    gm.do("create_character", id="kira", name="Kira", party=True)
    phone = sit(gm.invite("Ana", "player", ["kira"]).link, PHONE)
    for left in ("−1 / 10", "−2 / 10"):
        button(phone, "Spend 1 of momentum").press("Enter")
        expect(phone.locator(".count")).to_have_text(left)
    expect(phone.get_by_role("img", name="From −2 to 10").locator(".below")).to_have_count(2)


def test_reactions_and_asks_are_offered_only_while_they_can_be_made(d20, sit):
    d20.do("define_action", character="sela", name="Parry", reaction="targeted", effect={"add": {"AC": 9}})
    page = opened_up(sit(d20.link))
    offers = type_in_the_bar(page, "a")
    for label in ("React", "Make a roll that was asked for", "Roll all that is owed", "Wear", "Take off"):
        fill(page, "What to do", label)
        expect(offers.get_by_text(label, exact=True)).to_have_count(0)
    press(page, "Close")

    run(page, "({ openCommand }) => openCommand('ask')")
    tick(page, "Bram")
    expect(listed(page, "Action").filter(has_text="Dagger")).to_have_count(0)
    choose(page, "Action", "Saving throw")
    expect(listed(page, "Value")).to_have_count(6)
    choose(page, "Value", "Dexterity save")
    submit(page, "Ask for a roll")
    run(page, "({ openCommand }) => openCommand('answer')")
    expect(listed(page, "Character")).to_have_text(["Bram"])
    choose(page, "Character", "Bram")
    expect(listed(page, "Ask")).to_have_text(["Saving throw: Dexterity save"])
    submit(page, "Make a roll that was asked for")

    d20.do("act", character="rat", action="unarmed strike", targets=["sela"], dice={"roll": [12]})
    take(page, "React")
    expect(listed(page, "Character")).to_have_text(["Sela"])
    choose(page, "Character", "Sela")
    choose(page, "Reaction", "Parry")
    submit(page, "React")
    assert sheet(d20)["hp"]["current"] == 20
