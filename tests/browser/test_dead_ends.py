"""A page offers nothing that can only be refused."""

import re

from playwright.sync_api import expect

from tests.browser.gestures import button, dialog, fill, go_to, press, settle, submit
from tests.support.cast import hero, in_order

GEAR = [
    {"name": "Bow", "kind": "bow", "draw": 30},
    {"name": "Bodkin", "kind": "arrow", "grains": 150},
    {"name": "Heron", "kind": "arrow", "grains": 150, "enchantment": {"spell": "returning"}, "place": "loosed"},
]
OF_THE_STANDING = {"Attack", "Recall Heron", "Recall with the way blocked", "Recall", "Shoot"}
OF_THE_LIVING = {"Pick up loosed arrows", "Collect the arrows", "Dispel", "Delay", "Add loot", "Stash item"}
MOVES = {"Split the party", "Come together", "Send to another party"}
RENAMING = {"Rename the party", "Rename party"}
NAMES = "(all) => all.map((each) => each.ariaLabel ?? each.firstElementChild?.innerText ?? each.innerText)"


def names(controls):
    return {name.strip() for name in controls.evaluate_all(NAMES)}


def in_menu(page, opener):
    press(page, opener)
    expect(dialog(page)).to_be_visible()
    offered = names(dialog(page).get_by_role("button"))
    press(page, "Close")
    return offered


def offered_to_a_player(page):
    """On the sheet, in each of its menus and in the command bar."""
    offered = names(page.locator("main button:enabled"))
    for opener in [name for name in offered if name.startswith("More for")]:
        offered |= in_menu(page, opener)
    page.keyboard.press("Control+k")
    for word in ("e", "o", "a"):
        fill(page, "What to do", word)
        offered |= names(page.get_by_role("option"))
    press(page, "Close")
    return offered


def test_a_character_is_offered_only_what_they_are_fit_for(server, gm, sit):
    for sheet in (hero(qort=9, gear=GEAR), hero("bran", magic_user=True)):
        gm.send(sheet)
    gm.send(in_order("mira", "bran"))
    page = sit(server.invite(gm, "Ann", characters=["mira"]).link)
    expect(page.get_by_text("Your turn, Mira")).to_be_visible()
    assert offered_to_a_player(page) >= OF_THE_STANDING | OF_THE_LIVING | {"Enchant"}
    gm.do("wound_several", characters=["mira", "bran"], amount=99)
    expect(button(page, "Attack")).to_have_count(0)
    assert offered_to_a_player(page) & (OF_THE_STANDING | OF_THE_LIVING | {"Enchant"}) == OF_THE_LIVING
    gm.do("heal", character="bran", amount=1)
    gm.do("declare_death", character="mira")
    expect(page.get_by_text("Your turn")).to_have_count(0)
    assert not offered_to_a_player(page) & (OF_THE_STANDING | OF_THE_LIVING | {"Enchant"})


def test_a_player_is_offered_to_take_back_only_what_they_may(server, gm, sit):
    gm.send(hero())
    ann = server.invite(gm, "Ann", characters=["mira"])
    page = sit(ann.link)
    for seat, command, may in (
        (ann, {"type": "note", "text": "Mine."}, True),
        (gm, {"type": "note", "text": "Theirs."}, False),
        (ann, {"type": "roll", "expression": "1d6"}, False),
    ):
        text = seat.send(command).text
        expect(page.get_by_label("The log", exact=True)).to_contain_text(text)
        assert ("Take back my last action" in in_menu(page, "Menu")) == may


def test_an_old_undo_can_be_redone_once(gm, sit):
    page = sit(gm.link)
    expect(button(page, "Undo")).to_be_disabled()
    assert "Redo" not in in_menu(page, "Menu")
    note = gm.do("note", text="Rain.").position
    undo = gm.do("undo").position

    def after_a_long_while(search):
        for _ in range(61):
            last = gm.do("roll", expression="1d6").position
        expect(button(page, f"Entry {last}")).to_be_visible()
        assert "Undo everything after it" not in in_menu(page, f"Entry {last}")
        fill(page, "Search", search)

    go_to(page, "History")
    after_a_long_while("rain")
    assert "Redo" in in_menu(page, "Menu")
    press(page, f"Entry {note}")
    press(page, "Bring it back")
    submit(page, "Redo")
    after_a_long_while("undoes")
    assert "Redo" not in in_menu(page, f"Entry {undo}") | in_menu(page, "Menu")


def in_command_bar(page, word):
    page.keyboard.press("Control+k")
    fill(page, "What to do", word)
    offered = names(page.get_by_role("option"))
    press(page, "Close")
    return offered


def test_moves_are_offered_only_while_there_is_somewhere_to_go(server, gm, sit):
    for id in ("mira", "nia"):
        gm.send(hero(id))
    page = sit(gm.link)

    def offered():
        found = names(page.locator("main button:enabled")) | in_menu(page, "More for the party")
        return (found | in_command_bar(page, "party") | in_command_bar(page, "come")) & (MOVES | RENAMING | {"Parties"})

    assert offered() == {"Split the party"}
    gm.do("form_party", id="n", name="North", characters=["nia"])
    expect(button(page, "Come together")).to_be_visible()
    assert offered() == MOVES | RENAMING
    there = server.client(gm.invite("Noor", "gm", in_party="n").link).do("wound", character="nia", amount=1).position
    gm.do("note", text="Rain.")
    press(page, "Whole world")
    menu = in_menu(page, f"Entry {there}")
    assert "Go to North" in menu and not menu & {"Wrong target", "Undo everything after it"}
    gm.do("merge_party", party="n", into="main")
    expect(button(page, "Come together")).to_have_count(0)
    assert offered() == {"Split the party"} | RENAMING


def test_a_page_can_be_told_only_to_those_who_lack_it(server, gm, sit):
    for id in ("mira", "nia"):
        gm.send(hero(id))
    gm.do("form_party", id="n", name="North", characters=["nia"])
    gm.do("write_page", id="inn", title="The inn", text="Warm.", hidden=False)
    page = sit(server.invite(gm, "Ann", characters=["mira"]).link)
    go_to(page, "World")
    press(page, "The inn")
    tellings = page.get_by_role("button", name=re.compile("Tell my|Post for|Reveal"))
    expect(tellings).to_have_text(["Post for everyone"])
    gm.do("join_party", characters=["nia"], to="main")
    expect(tellings).to_have_text(["Tell my companions", "Post for everyone"])
    gm.do("reveal_page", page="inn", everyone=True)
    expect(tellings).to_have_count(0)


def test_a_forks_parting_offers_no_undo(server, gm, sit):
    gm.do("note", text="Rain.")
    page = sit(server.ask(gm, "POST", "/forks", json={"name": "What if"}).json()["link"])
    settle(page)
    assert "Undo this" in in_menu(page, "Entry 2") - in_menu(page, "Entry 3")
