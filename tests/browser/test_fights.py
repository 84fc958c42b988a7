"""Era's and Levels' own forms."""

from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.gestures import button, choose, dialog, fill, go_to, pick, press, settle, submit

BOW = {"name": "Short bow", "kind": "bow", "draw": 30}
ARROWS = {"name": "Arrow", "kind": "arrow", "grains": 150, "count": 12}


def miras_phone(gm, sit, **sheet):
    gm.do("create_character", id="mira", name="Mira", party=True, gear=[BOW, ARROWS], **sheet)
    gm.do("create_character", id="orc", name="Orc", hp=99, hidden=False)
    return sit(gm.invite("Ann", "player", ["mira"]).link, PHONE)


def test_a_check_takes_its_modifier_from_the_sheet(gm, sit):
    phone = miras_phone(gm, sit, attributes={"climb": 3})
    press(phone, "Check")
    choose(phone, "From the sheet", "climb +3")
    expect(dialog(phone).locator(".odds")).to_contain_text("66%")
    submit(phone, "Roll")
    assert "(+3 from climb)" in list(gm.log())[-1].text


def test_one_button_switches_on_the_suggested_numbers_and_a_choke_is_offered(gm, sit):
    miras_phone(gm, sit)
    gm.do("add_condition", character="orc", condition="pinned")
    page = sit(gm.link)
    go_to(page, "Rules")
    press(page, "Use the suggested numbers")
    dialog(page).locator("button.primary").click()
    expect(page.locator("dialog")).to_have_count(0)
    go_to(page, "Table")
    press(page, "Attack with Mira")
    press(page, "Maneuver")
    choose(page, "Move", "Choke")
    expect(dialog(page).locator(".odds")).to_contain_text(["60%"])
    submit(page, "Roll")
    assert "-2 pinned" in list(gm.log())[-1].text


def test_arrows_are_enchanted_by_number_with_the_cost_in_view(gm, sit):
    phone = miras_phone(gm, sit, qort=9, magic_user=True)
    press(phone, "More for Arrow")
    press(phone, "Enchant")
    fill(phone, "Arrow (Mira)", 3)
    choose(phone, "Spell", "Returning: binds 2, recalls for 1")
    expect(dialog(phone)).to_contain_text("Binds 6 Q'ort of Mira, who has 9 available.")
    expect(dialog(phone).get_by_role("combobox", name="Enchanter")).to_have_attribute("required", "")
    choose(phone, "Enchanter", "Mira")
    submit(phone, "Enchant")
    assert gm.state().state["characters"]["mira"]["qort"]["bound"] == 6


def test_a_bow_is_shot_while_the_server_is_away(gm, sit):
    phone = miras_phone(gm, sit)
    expect(button(phone, "Attack")).to_be_visible()
    settle(phone)
    phone.context.set_offline(True)
    button(phone, "Attack").press("Enter")
    expect(button(phone, "Roll")).to_be_enabled()
    press(phone, "Roll")
    phone.context.set_offline(False)
    expect(phone.get_by_text("11 carried · 1 loosed")).to_be_visible()


def test_a_sheet_names_its_levels_and_a_burst_has_odds(server, sit):
    gm = server.new_campaign("Trenches", rules="levels")
    gun = {"name": "Trench gun", "kind": "gun", "rate": 10, "damage": "1d6"}
    gm.do("create_character", id="vera", name="Vera", hp=12, party=True, levels={"guns": 5}, gear=[gun])
    gm.do("create_character", name="Thug", hp=6, count=2, hidden=False)
    gm.do("set_house_rules", ladder=5)
    phone = sit(gm.invite("Ann", "player", ["vera"]).link, PHONE)
    expect(phone.get_by_text("Expert, d10")).to_be_visible()
    button(phone, "Attack").press("Enter")
    press(phone, "Burst")
    fill(phone, "Width (feet)", 12)
    press(phone, "Add to: Targets")
    for row in range(2):
        pick(dialog(phone).get_by_role("combobox", name="Character").nth(row), f"Thug {row + 1}")
    expect(dialog(phone).locator(".odds")).to_contain_text("Thug 2: 67% to hit, 1.3 hits")
    dialog(phone).locator(".odds").scroll_into_view_if_needed()
    submit(phone, "Roll")
