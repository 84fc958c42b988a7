"""A form sends what it shows, and never picks a secret or a dear arrow unasked."""

import pytest
from playwright.sync_api import expect

from campaign.rulesets.games.files import shipped_file
from tests.browser.conftest import PHONE
from tests.browser.gestures import button, choose, dialog, fill, go_to, press, settle, submit, tick, type_in

BOW = {"name": "Short bow", "kind": "bow", "draw": 30}
ARROW = {"name": "Arrow", "kind": "arrow", "grains": 150}


def add_mira(gm, *gear):
    gm.do("create_character", id="mira", name="Mira", hp=12, qort=9, party=True, gear=gear)


def box(page, group, name):
    return dialog(page).get_by_role("group", name=group).get_by_label(name)


def chosen(page, label):
    return dialog(page).get_by_role("combobox", name=label, exact=True).locator("option:checked")


def arrow(page):
    return dialog(page).locator(".sorts label:has(:checked) .grow")


def test_ticks_and_lists_outlast_a_redrawing_between_input_and_change(server, gm, sit):
    add_mira(gm)
    ann = server.invite(gm, "Ann", characters=["mira"])
    phone = sit(ann.link, PHONE)
    go_to(phone, "World")
    press(phone, "New page")
    fill(phone, "Title", "My diary")
    tick(phone, "Keep it from other players")
    choose(phone, "Character", "Mira")
    submit(phone, "Save")
    (listed,) = server.ask(gm, "GET", "/pages").json()["pages"]
    assert server.ask(gm, "GET", f"/pages/{listed['id']}").json()["character"] == "mira"
    assert server.ask(server.invite(gm, "Ben"), "GET", "/pages").json()["pages"] == []


def test_a_number_is_left_as_it_is_being_typed(gm, sit):
    add_mira(gm)
    page = sit(gm.link)
    press(page, "Attack with Mira")
    fill(page, "Modifier", "-02")
    expect(dialog(page).get_by_label("Modifier", exact=True)).to_have_value("-02")


def fight(gm):
    add_mira(gm, BOW, ARROW | {"count": 3})
    for name in ("Orc", "Wolf"):
        gm.do("create_character", id=name.lower(), name=name, hp=99, hidden=False)
    gm.do("start_encounter", participants=[{"character": "mira"}, {"character": "orc"}])


def latest_request(gm):
    return next(event["request"] for event in gm.log()[-1].events if "request" in event)


def test_a_wrong_target_leaves_its_modifier_behind(gm, sit):
    fight(gm)
    position = gm.do("strike", character="mira", target="orc", against_modifiers=[7]).position
    page = sit(gm.link)
    press(page, f"Entry {position}")
    press(page, "Wrong target")
    expect(dialog(page).get_by_label("Opponent's modifiers 1")).to_have_value("")
    choose(page, "Target", "Wolf")
    submit(page, "Retarget")
    assert (latest_request(gm)["target"], latest_request(gm).get("against_modifiers", [])) == ("wolf", [])


def test_an_overruling_shows_the_modifiers_and_sends_what_becomes_of_them(gm, sit):
    fight(gm)
    position = gm.do("strike", character="mira", target="orc", modifiers=[2], against_modifiers=[7]).position
    page = sit(gm.link)
    press(page, f"Entry {position}")
    press(page, "Overrule the result")
    expect(dialog(page).get_by_label("Modifiers 1", exact=True)).to_have_value("2")
    fill(page, "Modifiers 1", "")
    fill(page, "Opponent's modifiers 1", -3)
    submit(page, "Overrule result")
    assert (latest_request(gm).get("modifiers", []), latest_request(gm)["against_modifiers"]) == ([], [-3])


def test_a_condition_that_is_tapped_in_a_fight_waits_for_its_duration(gm, sit):
    fight(gm)
    phone = sit(gm.invite("Ann", "player", ["mira"]).link, PHONE)
    press(phone, "Condition")
    press(phone, "Prone")
    fill(phone, "Rounds", 2)
    submit(phone, "Add")
    assert gm.state().state["characters"]["mira"]["conditions"]["prone"]["rounds"] == 2


@pytest.mark.parametrize("rules, deed", [("era", "Attack"), ("other", "Unarmed strike")])
def test_the_boxes_for_real_dice_are_in_view_with_roll(server, sit, rules, deed):
    gm = server.new_campaign("Dice", rules)
    if rules == "other":
        gm.do("set_game", source=shipped_file("d20"))
    gear = [BOW, *(ARROW | {"name": name, "count": 2} for name in "ABCDE")] if rules == "era" else []
    gm.do("create_character", id="mira", name="Mira", hp=12, party=True, gear=gear)
    gm.do("create_character", name="Orc", hp=99, hidden=False, count=12)
    phone = sit(gm.invite("Ann", "player", ["mira"]).link, PHONE | {"viewport": {"width": 390, "height": 600}})
    press(phone, deed)
    tick(phone, "Real dice")
    settle(phone)
    for scrolled in (0, 5000):
        dialog(phone).evaluate("(node, top) => node.scrollTo({ top })", scrolled)
        for each in [button(phone, "Roll"), *dialog(phone).locator(".faces input").all()]:
            expect(each).to_be_in_viewport(ratio=1)


def test_a_starter_asks_before_it_takes_the_place_of_a_typed_game(gm, sit):
    page, typed = sit(gm.link), 'name = "Ours"'
    source = page.get_by_label("Game file")
    go_to(page, "Rules")
    press(page, "Choose a game")
    press(page, "Percentile")
    expect(source).to_have_value(shipped_file("percentile"))
    fill(page, "Game file", typed)
    press(page, "2d6")
    expect(dialog(page)).to_contain_text("Discard your changes?")
    press(page, "Close")
    expect(source).to_have_value(typed)
    page.keyboard.press("Escape")
    gm.do("set_game", source=shipped_file("pool"))
    press(page, "Edit the game")
    expect(source).to_have_value(typed)
    press(page, "Start from the game as it is now")
    submit(page, "Discard")
    expect(source).to_have_value(shipped_file("pool"))


def test_a_typed_game_outlasts_a_reload_and_another_tab_until_it_is_saved_or_discarded(gm, sit):
    first = sit(gm.link)
    (second := first.context.new_page()).goto(str(gm.link))
    for tab, name in ((first, "Ours"), (second, "Theirs")):
        go_to(tab, "Rules")
        press(tab, "Choose a game")
        fill(tab, "Game file", f'name = "{name}"')
    second.close()
    first.get_by_label("Game file").press("Space")
    first.keyboard.press("Escape")
    first.reload()
    press(first, "Choose a game")
    expect(first.get_by_label("Game file")).to_have_value('name = "Ours" ')
    submit(first, "Save")
    press(first, "Edit the game")
    expect(first.get_by_label("Game file")).to_have_value('name = "Theirs"')
    press(first, "Discard")
    submit(first, "Discard")
    first.reload()
    press(first, "Edit the game")
    expect(first.get_by_label("Game file")).to_have_value('name = "Ours" ')


def test_a_tap_outside_closes_a_dialog_only_until_something_is_entered(gm, sit):
    go_to(page := sit(gm.link), "Bestiary")
    press(page, "New creature")
    page.mouse.click(2, 2)
    expect(page.locator("dialog")).to_have_count(0)
    press(page, "New creature")
    type_in(name := dialog(page).get_by_role("textbox", name="Name"), "Wo")
    page.mouse.click(2, 2)
    page.keyboard.type("lf")
    expect(name).to_have_value("Wolf")


def test_a_refused_attack_names_its_arms_as_the_form_does(gm, sit):
    gear = [{"name": "Axe", "kind": "weapon", "damage": "1d6"}]
    gm.do("create_character", id="mira", name="Mira", hp=12, party=True, gear=gear)
    gm.do("create_character", name="Orc", hp=9, hidden=False)
    phone = sit(gm.invite("Ann", "player", ["mira"]).link, PHONE)
    press(phone, "Attack")
    dialog(phone).get_by_text("More", exact=True).click()
    tick(phone, "Shield")
    press(phone, "Roll")
    for role, name in (("alert", None), ("status", "The odds")):
        expect(dialog(phone).get_by_role(role, name=name)).to_contain_text("Leave out “With” or “Shield”.")


def test_a_new_creature_asks_before_it_replaces_one_of_its_name(server, gm, sit):
    gm.do("define_creature", id="wolf", name="Wolf", hp=11, about="beast")
    page = sit(gm.link)
    go_to(page, "Bestiary")
    press(page, "New creature")
    type_in(dialog(page).get_by_role("textbox", name="Name"), "wolf")
    fill(page, "Hit points", 3)
    press(page, "Save")
    expect(dialog(page).get_by_role("alert")).to_contain_text("already a creature called Wolf")
    assert server.ask(gm, "GET", "/bestiary/wolf").json()["hp"] == 11
    tick(page, "Replace it")
    submit(page, "Save")
    assert server.ask(gm, "GET", "/bestiary/wolf").json()["hp"] == 3


def test_a_kind_of_rest_is_renamed_in_one_entry(gm, sit):
    gm.do("define_rest", name="long", hours=8, heals=True)
    before = gm.state().state["house"]["rests"]
    page = sit(gm.link)
    go_to(page, "Rules")
    press(page, "Change: Long")
    fill(page, "Name", "night")
    submit(page, "Save")
    assert gm.state().state["house"]["rests"] == {"night": before["long"]}
    gm.do("undo")
    assert gm.state().state["house"]["rests"] == before


def test_a_refusal_names_a_box_as_its_form_does(gm, sit):
    fight(gm)
    page = sit(gm.link)
    press(page, "Attack with Mira")
    fill(page, "Modifier", 10**12)
    expect(dialog(page).get_by_role("status", name="The odds")).to_contain_text("“Modifier”:")
    press(page, "Roll")
    expect(dialog(page).get_by_role("alert").last).to_contain_text("“Modifier”:")


def test_a_name_that_was_unticked_is_not_halved(gm, sit):
    add_mira(gm)
    gm.do("create_character", id="tam", name="Tam", hp=12, party=True)
    page = sit(gm.link)
    press(page, "More for the party")
    press(page, "Wound several at once")
    fill(page, "Amount", 6)
    for group, name in [("Characters", "Mira"), ("Characters", "Tam"), ("Halved", "Tam")]:
        box(page, group, name).check()
    box(page, "Characters", "Tam").uncheck()
    submit(page, "Wound")
    expect(page.locator(".card")).to_contain_text(["6 / 12", "12 / 12"])


def test_the_goods_of_someone_unticked_stay_out_of_the_grave(gm, sit):
    add_mira(gm, BOW)
    gm.do("create_character", id="tam", name="Tam", hp=12, party=True)
    for id in ("mira", "tam"):
        gm.do("declare_death", character=id)
    page = sit(gm.link)
    go_to(page, "Memorial")
    press(page, "Hold the funeral")
    for group, name in [("Characters", "Mira"), ("Grave goods", "Short bow")]:
        box(page, group, name).check()
    box(page, "Characters", "Mira").uncheck()
    submit(page, "Hold a funeral")
    assert [item["name"] for item in gm.state().state["items"].values()] == ["Short bow"]


def test_a_new_maximum_keeps_what_was_spent_while_it_was_typed(gm, sit):
    gm.do("set_resource", resource="Oil", max=9)
    page = sit(gm.link)
    press(page, "More for Oil")
    press(page, "Set it")
    fill(page, "Maximum", 8)
    gm.do("spend", resource="Oil", amount=7)
    submit(page, "Save")
    assert gm.state().state["party"]["resources"]["Oil"]["current"] <= 2


def test_an_attack_preselects_nothing_hidden(gm, sit):
    dagger = {"name": "Poisoned dagger", "kind": "weapon", "damage": "1d6"}
    add_mira(gm, *(item | {"hidden": True} for item in (dagger, BOW, ARROW)))
    gm.do("create_character", name="Lurker", hp=99)
    page = sit(gm.link)
    press(page, "Attack with Mira")
    expect(chosen(page, "With")).to_have_text("Fists")
    expect(chosen(page, "Target")).to_have_text("Choose…")
    press(page, "Shoot")
    expect(chosen(page, "With")).to_have_text("Choose…")
    choose(page, "With", "Short bow, hidden")
    choose(page, "Target", "Lurker (hidden)")
    expect(button(page, "Roll")).to_be_disabled()
    dialog(page).get_by_label("Arrow, hidden").check()
    submit(page, "Roll")
    gm.do("add_item", owner="mira", hidden=True, **ARROW)
    press(page, "Attack with Mira")
    expect(dialog(page).locator(".sorts")).to_contain_text("Arrow, hidden × 1")
    for label in ("With", "Target"):
        expect(chosen(page, label)).to_have_text("Choose…")
    expect(arrow(page)).to_have_count(0)


def test_a_hidden_arrow_is_not_loosed_for_its_likeness_to_a_seen_one(gm, sit):
    add_mira(gm, BOW, ARROW | {"id": "secret", "hidden": True}, ARROW | {"id": "seen"})
    gm.do("create_character", name="Orc", hp=99, hidden=False)
    page = sit(gm.link)
    press(page, "Attack with Mira")
    submit(page, "Roll")
    items = gm.state().state["items"]
    assert (items["secret"]["place"], items["seen"]["place"]) == ("carried", "loosed")


def test_arrows_of_one_name_are_told_apart_and_the_sort_never_changes_unasked(gm, sit):
    spells = [
        ARROW | {"count": 2, "enchantment": {"spell": "returning"}},
        ARROW | {"enchantment": {"spell": "teleporting"}},
    ]
    add_mira(gm, BOW, *spells, ARROW)
    gm.do("create_character", name="Orc", hp=99, hidden=False)
    phone = sit(gm.invite("Ann", "player", ["mira"]).link, PHONE)

    def attack():
        button(phone, "Attack").press("Enter")
        expect(dialog(phone).locator(".sorts")).to_contain_text("a shot")

    attack()
    sorts = ["Arrow, returning × 2", "Arrow, teleporting × 1", "Arrow × 1"]
    assert sorted(dialog(phone).locator(".sorts .grow").all_text_contents()) == sorted(sorts)
    expect(arrow(phone)).to_have_text("Arrow × 1")
    submit(phone, "Roll")
    attack()
    expect(dialog(phone)).to_contain_text("None is left")
    expect(dialog(phone)).to_contain_text("The odds wait for: arrow.")
    expect(button(phone, "Roll")).to_be_disabled()
    phone.reload()
    attack()
    expect(arrow(phone)).to_have_count(0)
    dialog(phone).get_by_label("returning").check()
    submit(phone, "Roll")
    attack()
    expect(arrow(phone)).to_have_text("Arrow, returning × 1")


@pytest.mark.parametrize("in_party", [True, False], ids=["a friend", "a foe"])
def test_a_source_dispels_their_arrow_in_other_hands(gm, sit, in_party):
    add_mira(gm, ARROW | {"id": "swift", "enchantment": {"spell": "returning"}})
    gm.do("create_character", id="holder", name="Holder", hp=9, party=in_party, hidden=False)
    gm.do("move_item", item="swift", owner="holder")
    phone = sit(gm.invite("Ann", "player", ["mira"]).link, PHONE)
    go_to(phone, "Charts")
    expect(phone.locator(".bindings")).to_contain_text("2 of 9 bound")
    go_to(phone, "Sheet")
    phone.get_by_role("button", name="Dispel").press("Enter")
    submit(phone, "Dispel")
    expect(phone.get_by_text("0 bound")).to_be_visible()


def test_a_complication_with_its_text_emptied_is_not_sprung(gm, sit):
    gm.do("plan_complication", text="The ferryman is in Gorzag's pay.")
    page = sit(gm.link)
    go_to(page, "Goals")
    press(page, "Spring")
    expect(dialog(page)).to_contain_text("your secret plan, word for word")
    for nothing in ("", "  "):
        fill(page, "What the table will read", nothing)
        expect(dialog(page).get_by_role("alert")).to_contain_text("Write what the table will read")
        expect(button(page, "Spring it")).to_be_disabled()
    type_in(dialog(page).get_by_role("textbox"), "The ferry is late.")
    submit(page, "Spring it")
    settle(page)
    assert gm.log(kind="spring_complication")[0].text == "A complication: The ferry is late."
