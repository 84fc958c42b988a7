"""The two screens of a fifth-edition evening: a player's sheet, and the game master's fight."""

import json
from importlib.resources import files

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
    tick,
    type_in,
)
from tests.games.heroes import fifth_edition

SMALL_LAPTOP = {"viewport": {"width": 1280, "height": 800}}
BITE = {"like": "melee attack", "values": {"to_hit": 6}, "damage": {"piercing": "2d8+4"}}


@pytest.fixture
def gm(server):
    gm = fifth_edition(server)
    for line in files("campaign.demo").joinpath("d20.jsonl").read_text().splitlines()[:4]:
        gm.send(json.loads(line))
    gm.do("define_creature", id="wolf", name="Dire wolf", hp=37, attributes={"AC": 14}, actions={"bite": BITE})
    gm.do(
        "prepare_encounter", id="pack", name="The pack", foes=[{"creature": "wolf", "count": 8}], notes="They circle."
    )
    return gm


@pytest.fixture
def phone(server, gm, sit):
    return sit(server.invite(gm, "Tor", characters=["torvin"]).link, PHONE)


def is_in_view(thing, above):
    expect(thing).to_be_visible()
    box = thing.bounding_box()
    return box["y"] >= 0 and box["y"] + box["height"] <= above


def test_a_sheet_opens_on_what_a_turn_needs(gm, phone):
    gm.do("spring_encounter", encounter="pack")
    gm.do("act", character="torvin", action="Bless", targets=["torvin"])
    gm.do("set_resource", character="torvin", resource="Runes 1", max=14)
    head = phone.locator(".vitals")
    expect(head.locator(".supply", has_text="Level 1 slots").get_by_role("img")).to_have_accessible_name("3 of 4")
    expect(head.locator(".supply", has_text="Runes 1").locator(".tally")).to_have_text("14 of 14")
    for words in ("48 / 48", "AC 17", "Blessed"):
        expect(head).to_contain_text(words)
    assert is_in_view(head, phone.locator(".dock").bounding_box()["y"])
    expect(button(phone, "Mace")).to_have_accessible_description("+4+1d4, 1d6+1 bludgeoning")
    expect(button(phone, "Turn Undead")).to_have_accessible_description("DC 15, Wisdom save, costs 1 channel divinity")
    gm.do("remove_condition", character="torvin", condition="concentrating")
    expect(button(phone, "Mace")).to_have_accessible_description("+4, 1d6+1 bludgeoning")
    assert "_" not in phone.locator(".sheet").text_content()
    press(phone, "Go to Gear")
    expect(phone.get_by_role("heading", name="Gear")).to_be_in_viewport()


def test_ones_own_roll_is_shown_with_its_dice(gm, phone):
    gm.do("create_character", id="rat", name="Rat", hp=20, hidden=False)
    press(phone, "Mace")
    tick(phone, "Real dice")
    fill(phone, "Roll, die 1", 15)
    fill(phone, "Damage, die 1", 3)
    dialog(phone).locator(".target", has_text="Rat").click()
    submit(phone, "Roll")
    result = phone.get_by_role("region", name="Your roll")
    expect(result.locator(".face")).to_have_text(["15", "3"])
    expect(result).to_contain_text("+ 4 (to hit)")
    gm.do("roll", expression="1d6")
    expect(phone.locator(".ticker")).to_contain_text("1d6")
    press(phone, "Put your roll away")
    expect(result).to_be_hidden()


def test_values_are_edited_where_they_stand(gm, phone):
    def value(name):
        return gm.state().state["characters"]["torvin"]["derived"][name]

    press(phone, "Edit values")
    phone.get_by_text("Skills", exact=True).click()
    stealth = phone.get_by_role("group", name="Stealth")
    stealth.get_by_label("Expert").click()
    expect(stealth.locator("strong")).to_have_text("+7")
    expect(stealth.get_by_label("Proficient")).to_be_checked()
    speed = phone.get_by_role("spinbutton", name="Speed", exact=True)
    for typed, now in (("40", 40), ("", 25)):
        fill_and_leave(speed, typed)
        expect(button(phone, f"Speed {now}")).to_be_visible()
    assert (value("stealth"), value("speed")) == (7, 25)
    gm.do("undo")
    expect(speed).to_have_value("40")
    press(phone, "Done editing")
    expect(button(phone, "Roll Stealth")).to_contain_text("+7")


def fill_and_leave(box, text):
    type_in(box, text)
    box.press("Enter")


def test_a_fight_of_twelve_fits_a_laptop_with_the_turn_open(gm, sit):
    page = sit(gm.link, SMALL_LAPTOP)
    go_to(page, "Bestiary")
    press(page, "More for The pack")
    press(page, "Spring it, and choose how all roll")
    fill(page, "Initiative of Dire wolf ×8", 30)
    fill(page, "Initiative of Sela", 29)
    dialog(page).get_by_text("Ties, and a boss").click()
    choose(page, "A boss", "Sela")
    submit(page, "Spring")
    order = gm.state().state["encounter"]["order"]
    assert (len(order), order[8]) == (13, "sela")
    gm.do("act", character="torvin", action="Bless", targets=["torvin", "sela", "ilse"])
    for wolf in order[1:8]:
        gm.do("add_condition", character=wolf, condition="frightened", rounds=2)
    cards = page.locator(".card")
    expect(cards.last).to_contain_text("AC 14")
    expect(cards.filter(has_text="Frightened")).to_have_count(7)
    assert cards.count() == 12
    assert all(is_in_view(card, 800) for card in cards.all())
    bite = page.get_by_role("region", name="Whoever has the turn").get_by_role("button", name="Bite")
    expect(bite).to_have_accessible_description("+6, 2d8+4 piercing")
    bite.click()
    settle(page)
    dialog(page).locator(".target", has_text="Brannoc").click()
    expect(page.locator(".entry").first).to_contain_text("Dire wolf 1 uses bite on Brannoc")


def test_clocks_are_drawn_and_a_secret_one_is_not_on_the_display(server, gm, sit):
    gm.do("set_resource", resource="Alarm", max=6, track=True)
    gm.do("set_resource", resource="Doom", max=4, track=True, secret=True)
    page, display = sit(gm.link), sit(server.invite(gm, "Wall", "viewer").link)
    press(page, "Tick Alarm")
    expect(display.locator(".clock").get_by_role("img")).to_have_accessible_name("1 of 6")
    expect(display.locator(".entry").first).to_contain_text("The clock “Alarm” advances by 1.")
    expect(page.locator(".clock")).to_have_count(2)


def test_a_new_campaign_asks_which_game_it_plays(server, sit):
    page = sit(server.owner_link)
    press(page, "New campaign")
    fill(page, "Name", "Brine")
    expect(dialog(page).get_by_role("radio", name="d20 fantasy")).to_be_visible()
    expect(dialog(page).get_by_role("radio", checked=True)).to_have_count(0)
    press(page, "Create")
    choose_game(page, "d20 fantasy")
    press(page, "Create")
    go_to(page, "Compendium")
    assert [each["name"] for each in server.request("GET", "/api/campaigns").json()["campaigns"]].count("Brine") == 1


def test_a_crowded_fight_still_fits(gm, sit):
    gm.do("define_creature", id="warden", name="Warden of the drowned keep", hp=114, attributes={"AC": 16})
    foes = [
        {"creature": "warden", "name": "Shape in the water"},
        {"creature": "wolf", "count": 6},
        {"creature": "warden", "name": "Lurking assassin", "hidden": True},
    ]
    notes = "The wolves flee when the warden falls. He parleys if he is offered the key."
    gm.do("prepare_encounter", id="keep", name="The cistern", foes=foes, notes=notes)
    heroes = [{"character": id, "initiative": str(40 - place)} for place, id in enumerate(("torvin", "sela", "ilse"))]
    gm.do("spring_encounter", encounter="keep", participants=heroes)
    gm.do("act", character="torvin", action="Bless", targets=["torvin", "sela", "ilse"])
    gm.do("add_condition", character="ilse", condition="feverish", secret=True)
    for id, amount in (("sela", 38), ("ilse", 32)):
        gm.do("wound", character=id, amount=amount)
    cards = sit(gm.link, SMALL_LAPTOP).locator(".card")
    expect(cards).to_have_count(12)
    assert all(is_in_view(card, 800) for card in cards.all())


@pytest.mark.parametrize(
    ("caster", "spell", "targets", "text_size"), [("ilse", "Scorching Ray", 3, 16), ("torvin", "Guiding Bolt", 1, 24)]
)
def test_all_of_ones_own_roll_is_in_view(server, gm, sit, caster, spell, targets, text_size):
    wolves = gm.do("spring_encounter", encounter="pack").outcome["ids"][:targets]
    player = server.invite(gm, "Ann", characters=[caster])
    phone = sit(player.link, PHONE)
    phone.context.new_cdp_session(phone).send("Page.setFontSizes", {"fontSizes": {"standard": text_size}})
    player.do("act", character=caster, action=spell, targets=wolves, dice={"roll": [20] * targets})
    result = phone.get_by_role("region", name="Your roll")
    for part in (".total", ".steps"):
        expect(result.locator(part).last).to_be_in_viewport(ratio=1)


def test_a_player_reads_no_words_of_the_games_file(server, gm, sit):
    page = sit(server.invite(gm, "Ann", characters=["ilse"]).link)
    press(page, "Wizard")
    expect(dialog(page)).to_contain_text("No simple weapon training.")
    expect(dialog(page)).to_contain_text("Spells to prepare +wizard level + Intelligence (at least 1).")
    page.keyboard.press("Escape")
    press(page, "More for Ilse")
    press(page, "Attributes and values")
    expect(dialog(page)).to_contain_text("Values of Ilse")
    assert not [box for box in dialog(page).get_by_role("textbox").all() if "_" in box.input_value()]
    page.keyboard.press("Escape")
    go_to(page, "Compendium")
    fill(page, "Find in the compendium", "rage")
    page.get_by_role("button", name="For a minute: more damage").click()
    expect(dialog(page).locator("dd")).to_have_text(
        "Has rages, up to 2, and 1 more at barbarian level 3, 6, 12 and 17."
    )
