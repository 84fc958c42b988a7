"""A fight and its spoils, between a game master's laptop and a player's phone."""

from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.gestures import choose, dialog, fill, go_to, press, submit, type_in


def test_a_fight_and_its_spoils(server, sit):
    gm = server.new_campaign("The Ford")
    gm.do("start_session")
    for name in ("Sela", "Odo"):
        gm.do("create_character", id=name.lower(), name=name, hp=20, party=True)
    gm.do("create_character", id="orc", name="Orc", hp=7, count=3, hidden=False)
    gm.do("create_character", id="hag", name="Hag", hp=50, hidden=False)
    laptop, phone = sit(gm.link), sit(server.invite(gm, "Ann", characters=["sela"]).link, PHONE)

    press(laptop, "Initiative")
    for name, total in {"Odo": 1, "Orc 1": 50, "Hag": 40}.items():
        fill(laptop, f"Initiative of {name}", total)
    for option in ("Players roll their own", "Like foes share a roll"):
        dialog(laptop).get_by_label(option).check()
    dialog(laptop).get_by_text("Ties, and a boss").click()
    choose(laptop, "A boss", "Hag")
    fill(laptop, "Initiative of further turns", 0)
    submit(laptop, "Roll for 6")
    press(phone, "Roll for Sela")
    expect(laptop.get_by_role("list", name="Turn order").get_by_role("listitem")).to_contain_text(
        ["Orc ×3", "Hag", "Sela", "Odo", "Hag"]
    )
    press(laptop, "All have gone")
    expect(laptop.get_by_role("heading", name="Hag's turn")).to_be_visible()
    press(laptop, "Next turn")
    press(phone, "Delay")
    press(phone, "After Odo")
    expect(phone.get_by_role("heading", name="Odo's turn")).to_be_visible()

    press(laptop, "Add loot")
    for label, value in {"Name": "Bolt", "How many": 30, "Value": 0.5, "Description": "Owl feathers."}.items():
        type_in(dialog(laptop).get_by_label(label, exact=True), value)
    submit(laptop, "Add")
    go_to(phone, "Table")
    press(phone, "More for Bolt")
    press(phone, "Take it")
    fill(phone, "How many", 20)
    submit(phone, "Take")
    expect(phone.get_by_text("In all: worth 5")).to_be_visible()

    press(laptop, "Award")
    fill(laptop, "Resource", "gold")
    fill(laptop, "Amount", 101)
    dialog(laptop).get_by_label("Split it between them").check()
    submit(laptop, "Award")
    gm.do("add_goal", title="Hold the ford")
    go_to(laptop, "Goals")
    press(laptop, "More for Hold the ford")
    press(laptop, "Change it, or its reward")
    fill(laptop, "Resource", "gold")
    fill(laptop, "Amount", 7)
    submit(laptop, "Save")
    press(laptop, "More for Hold the ford")
    press(laptop, "It is won")
    expect(laptop.get_by_text("Handed out: 7 gold each")).to_be_visible()
    assert gm.state().state["characters"]["sela"]["resources"] == {"gold": {"current": 57}}

    gm.do("declare_death", character="sela")
    go_to(phone, "Sheet")
    fill(phone, "Dice to roll", "40d20")
    press(phone, "Roll")
    go_to(phone, "Charts")
    expect(phone.get_by_text("40 throws, averaging")).to_be_visible()
    fallen = phone.locator(".luck", has_text="40 throws")
    fallen.get_by_text("How often each face fell").tap()
    expect(fallen.get_by_text("2 of each expected")).to_be_visible()
