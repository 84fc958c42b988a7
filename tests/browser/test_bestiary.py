"""A fight is prepared, sprung and cleared up, while a player's phone shows only what the table knows."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import LAPTOP, PHONE
from tests.browser.gestures import button, choose, dialog, fill, go_to, press, submit, type_in
from tests.test_bestiary_files import BOG_WYRM


@pytest.mark.parametrize("screen", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_a_prepared_fight(server, sit, screen):
    gm = server.new_campaign(rules="other")
    gm.do("start_session")
    gm.do("create_character", id="sela", name="Sela", hp=20, party=True)
    page, phone = sit(gm.link, screen), sit(server.invite(gm, "Ann", characters=["sela"]).link, PHONE)

    go_to(page, "Bestiary")
    file = {"name": "monsters.json", "mimeType": "application/json", "buffer": json.dumps([BOG_WYRM]).encode()}
    page.locator("input[type=file]").set_input_files(file)
    expect(dialog(page)).to_contain_text("Bite: plays, but for this")
    press(page, "Close")
    press(page, "Bog Wyrm")
    expect(dialog(page)).to_contain_text("45 (6d10+12)")
    press(page, "Close")
    imported = gm.export_creatures()
    press(page, "More for Bog Wyrm")
    press(page, "Change it")
    fill(page, "Hit points", 46)
    submit(page, "Save")
    assert gm.export_creatures() == [imported[0] | {"hp": 46}]

    press(page, "New creature")
    type_in(dialog(page).get_by_role("textbox", name="Name"), "Leech")
    fill(page, "Hit points", "1d4")
    press(page, "Add to: Actions")
    type_in(dialog(page).get_by_role("textbox", name="Name").nth(1), "Latch")
    fill(page, "Roll", "1d20+2")
    submit(page, "Save")
    assert [each["name"] for each in gm.export_creatures("leech")[0]["actions"]["Latch"]["results"]] == ["hit", "miss"]
    press(page, "Prepare one")
    type_in(dialog(page).get_by_label("Name", exact=True).first, "The sinking path")
    choose(page, "Creature", "Leech")
    type_in(dialog(page).get_by_role("spinbutton", name="How many"), "2")
    type_in(dialog(page).get_by_label("Name", exact=True).nth(1), "Ripple")
    fill(page, "Notes", "Salt drives them off.")
    dialog(page).get_by_text("More", exact=True).click()
    fill(page, "Resource", "gold")
    fill(page, "Amount", 12)
    submit(page, "Save")
    press(page, "Spring The sinking path")
    expect(page.get_by_text("Salt drives them off.")).to_be_visible()
    go_to(phone, "Table")
    expect(phone.get_by_role("list", name="Turn order")).to_contain_text("Ripple 2")
    assert not any(secret in phone.content() for secret in ("Leech", "Salt", "sinking"))

    gm.do("declare_death", character=next(id for id in gm.state().state["characters"] if id != "sela"))
    press(page, "More for the encounter")
    press(page, "End the encounter")
    for offer in ("Retire the fallen", "Hand out the loot"):
        dialog(page).get_by_label(offer).check()
    submit(page, "End it")
    characters = gm.state().state["characters"]
    assert [each["name"] for each in characters.values()] == ["Sela", "Ripple 2"]
    assert characters["sela"]["resources"]["gold"]["current"] == 12


def test_the_owner_copies_creatures_from_another_campaign(server, sit):
    old, new = server.new_campaign("The Fens", rules="other"), server.new_campaign(rules="other")
    for name in ("Bog leech", "Bog wyrm", "Heron"):
        old.do("define_creature", name=name, hp=5)
    guest = sit(server.invite(new, "Sam", "gm").link)
    go_to(guest, "Bestiary")
    expect(button(guest, "Copy from another campaign")).to_have_count(0)

    phone = sit(str(server.owner_link).replace("/#", f"/c/{new.link.campaign}#"), PHONE)
    go_to(phone, "Bestiary")
    press(phone, "Copy from another campaign")
    choose(phone, "From", "The Fens")
    fill(phone, "Only those that match", "bog")
    expect(dialog(phone)).to_contain_text("2 creatures: Bog leech, Bog wyrm.")
    submit(phone, "Copy")
    expect(button(guest, "Spawn Bog wyrm")).to_be_visible()
    assert new.export_creatures() == old.export_creatures("bog")


def test_a_crowd_folds_on_the_display_and_has_odds_to_the_last(server, sit):
    gm = server.client(server.owner().create("The Warren", game="d20").link)
    gm.do("create_character", id="sela", name="Sela", hp=20, party=True, attributes={"initiative": 99})
    gm.do("define_creature", id="rat", name="Rat", hp=9, attributes={"AC": 13})
    gm.do("prepare_encounter", id="swarm", name="The swarm", foes=[{"creature": "rat", "count": 12}])
    gm.do("spring_encounter", encounter="swarm", share_rolls=True)
    page, display = sit(gm.link), sit(server.invite(gm, "Wall", "viewer").link)

    expect(display.get_by_role("region", name="Turn order").get_by_role("listitem")).to_have_text(["Rat ×12"])
    expect(page.locator(".kind-spring_encounter .entry-text")).to_have_text(re.compile(r"An encounter begins\.$"))
    press(page, "Act with Sela")
    expect(dialog(page).locator(".target", has_text="50% to hit")).to_have_count(12)


def test_a_stat_block_is_pasted_and_its_report_shown(server, sit):
    gm = server.new_campaign(rules="other")
    page = sit(gm.link, PHONE)
    go_to(page, "Bestiary")
    press(page, "Paste a stat block")
    dialog(page).get_by_role("textbox", name="Stat block").click()
    page.keyboard.type("Imp\nAC 12\nHP 9\nActions\nJab. +4 to hit. Hit: 9 (1d4) fire damage.")
    press(page, "Import")
    expect(dialog(page)).to_contain_text("It prints 9 for 1d4")
    assert [each.name for each in gm.creatures()] == ["Imp"]
