"""Several parties, from the pages alone."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.gestures import button, choose, connection, dialog, fill, go_to, press, settle, submit, tick
from tests.support.cast import arrow, enchanted, hero, in_order
from tests.support.discord import Discord


def log(page):
    return page.get_by_label("The log", exact=True)


def in_bar(page, name):
    return page.get_by_role("region", name="Parties").get_by_role("button", name=name)


def cut_to(page, name):
    in_bar(page, name).click()
    is_at(page, name)


def is_at(page, name):
    expect(in_bar(page, name)).to_have_attribute("aria-pressed", "true")
    settle(page)


def cast(page):
    return page.locator("main .card .name")


def parted(gm):
    """Nia has gone north, and Mira and Bran stay."""
    gm.do("set_calendar", months=[{"name": "Thaw", "days": 30}], year=1, month=1, day=1)
    for id in ("mira", "bran", "nia"):
        gm.send(hero(id))
    gm.do("start_session", title="The fork")
    gm.do("form_party", id="n", name="North", characters=["nia"], with_session=True)
    return gm


@pytest.fixture
def north(server, gm):
    """The second game master."""
    return server.client(parted(gm).invite("Noor", "gm", in_party="n").link)


def test_a_split_and_a_merge_in_mid_fight(gm, sit):
    gm.do("set_calendar", months=[{"name": "Thaw", "days": 30}], year=1, month=1, day=1)
    for sheet in (hero(), hero("nia"), *(hero(id, party=False, hidden=False) for id in ("orc", "wolf"))):
        gm.send(sheet)
    gm.do("set_resource", resource="Silver", current=12)
    gm.do("add_loot", name="Rope", kind="gear")
    gm.do("add_loot", name="Torch", kind="gear", count=3)
    gm.do("start_session")
    gm.send(in_order("mira", "orc", "nia", "wolf"))
    page = sit(gm.link)
    expect(button(page, "Split the party")).to_be_visible()
    expect(page.get_by_text(re.compile("Main party|Come together|Whole world|Parties"))).to_have_count(0)

    press(page, "Split the party")
    for name in ("Nia", "Wolf"):
        tick(page, name)
    dialog(page).get_by_text("Take along").click()
    tick(page, "Rope")
    fill(page, "Torch", 2)
    fill(page, "Silver", 5)
    submit(page, "Split")
    assert [item["name"] for item in gm.state().state["items"].values()] == ["Torch"]
    expect(cast(page)).to_have_text(["Mira", "Orc"])
    expect(in_bar(page, "Nia's group")).to_contain_text("Nia's turn")
    cut_to(page, "Nia's group")
    expect(cast(page)).to_have_text(["Nia", "Wolf"])
    expect(page.get_by_role("banner")).to_contain_text("Session 2")
    expect(page.get_by_role("main")).to_contain_text("Rope")
    assert gm.state().state["party"]["resources"]["Silver"]["current"] == 7

    gm.do("pass_time", hours=3)
    press(page, "Come together")
    expect(dialog(page)).to_contain_text("Nia's group joins Main party")
    expect(dialog(page)).to_contain_text(re.compile(r"The date moves for Nia: 1 Thaw.*→"))
    submit(page, "Come together")
    expect(cast(page)).to_have_count(4)
    expect(page.get_by_role("region", name="Parties")).to_have_count(0)
    assert sorted(gm.state().state["encounter"]["order"]) == ["mira", "nia", "orc", "wolf"]
    page.reload()
    expect(cast(page)).to_have_count(4)


def test_two_game_masters_each_have_a_table_and_an_undo(gm, north, sit):
    home, away = sit(gm.link), sit(north.link)
    is_at(away, "North")
    gm.do("wound", character="mira", amount=2)
    north.do("note", text="A lich stirs.")
    north.do("write_page", id="lich", title="The lich", text="Old.")
    north.do("show", page="lich")
    expect(button(away, "Put it away")).to_be_visible()
    expect(log(away)).not_to_contain_text("Mira takes")
    press(home, "Undo")
    expect(dialog(home)).to_contain_text("Mira")
    submit(home, "Undo")
    expect(log(home)).to_contain_text("Undone")
    expect(home.locator("#page")).not_to_contain_text("lich")
    press(away, "Menu")
    expect(dialog(away)).not_to_contain_text("Redo")

    press(home, "Whole world")
    expect(log(home).get_by_role("listitem").filter(has_text="A lich stirs.")).to_contain_text("North")
    go_to(home, "Parties")
    expect(home.get_by_role("article", name="North")).to_contain_text(re.compile("Nia.*1 Thaw.*Session 2.*lich"))
    expect(home.get_by_role("main")).to_contain_text("split off from session 1")
    go_to(home, "History")
    home.get_by_role("listitem").filter(has_text="Session 2:").get_by_role("button", name="Revisit").click()
    expect(cast(home)).to_have_text(["Nia"])


def test_a_choice_is_the_tabs_and_falls_back_when_its_party_is_gone(server, gm, north, sit):
    nia = server.invite(gm, "Ann", characters=["nia"])
    page = sit("about:blank")
    later = datetime.now(UTC) + timedelta(hours=2, minutes=30)
    page.route("**/api/time", lambda route: route.fulfill(json={"now": later.isoformat()}))
    page.goto(str(gm.link))
    is_at(page, "Main party")
    expect(in_bar(page, "North")).to_have_text("North")
    nia.do("note", text="We knock.")
    expect(in_bar(page, "North")).to_contain_text("Players have acted · 2 h")
    cut_to(page, "North")
    page.reload()
    is_at(page, "North")
    other = page.context.new_page()
    other.goto(str(gm.link))
    is_at(other, "Main party")
    go_to(page, "Seats")
    press(page, "View as Ann")
    expect(page.get_by_role("banner")).to_contain_text("North")
    page.goto("about:blank")
    gm.do("merge_party", party="n", into="main", wrap_up=True)
    page.goto(str(gm.link))
    go_to(page, "Table")
    expect(cast(page)).to_have_count(3)


def test_a_phone_moves_with_its_character_and_tells_what_it_knows(server, gm, north, sit):
    north.do("write_page", id="lich", title="The lich", text="Old. %%Fears bells.%%", hidden=False)
    gm.do("note", text="The town sleeps.")
    ben = server.invite(gm, "Ben", characters=["mira"])
    phone = sit(server.invite(gm, "Ann", characters=["nia"]).link, PHONE)
    expect(phone.get_by_role("banner")).to_contain_text("North")
    expect(phone.get_by_role("region", name="Parties")).to_have_count(0)
    page = sit(gm.link)
    go_to(page, "World")
    expect(button(page, "The lich Known only elsewhere")).to_be_visible()
    cut_to(page, "North")
    go_to(page, "Table")
    press(page, "Nia")
    press(page, "More for Nia")
    press(page, "Send to another party")
    submit(page, "Send to Main party")

    expect(phone.get_by_role("banner")).to_contain_text("Main party")
    go_to(phone, "Notes")
    expect(phone.get_by_role("main")).to_contain_text("Nia arrives")
    expect(phone.get_by_role("main")).not_to_contain_text("The town sleeps.")
    go_to(phone, "World")
    press(phone, "The lich")
    press(phone, "Tell my companions")
    expect(button(phone, "Tell my companions")).to_have_count(0)
    assert server.ask(ben, "GET", "/pages/lich").is_success

    page.keyboard.press("Escape")
    go_to(page, "World")
    press(page, "The lich")
    expect(page.get_by_role("main")).to_contain_text(re.compile("Nia.*Learnt with North.*Mira.*Learnt with Main party"))
    page.get_by_role("main").get_by_role("button", name="Entry").last.click()
    expect(dialog(page)).to_contain_text("Ann tells the party of a page")
    press(page, "Close")
    press(page, "Reveal")
    expect(dialog(page)).to_contain_text("Nia, Mira and Bran will read this")
    press(page, "Close")
    press(phone, "Post for everyone")
    submit(phone, "Post for everyone")
    expect(page.get_by_text("Who knows it")).to_have_count(0)


def test_a_player_of_two_parties_chooses_and_hears_only_the_one_at_hand(server, gm, north, sit):
    phone = sit(server.invite(gm, "Ann", characters=["mira", "nia"]).link, PHONE)
    is_at(phone, "Main party")
    north.do("note", text="A lich stirs.")
    gm.do("note", text="The town sleeps.")
    latest = phone.get_by_label("Latest entries")
    expect(latest).to_contain_text("The town sleeps.")
    expect(latest).not_to_contain_text("lich")
    cut_to(phone, "North")
    expect(latest).to_contain_text("A lich stirs.")
    expect(phone.get_by_role("main")).to_contain_text("Nia")


def test_a_tap_that_waited_never_lands_in_another_party(server, gm, north, sit):
    page = sit(server.invite(gm, "Ann", characters=["nia"]).link)
    expect(connection(page)).to_contain_text("Live")
    page.context.set_offline(True)
    expect(connection(page)).to_contain_text("Offline")
    page.keyboard.press("Control+k")
    fill(page, "What to do", "nia 3")
    page.keyboard.press("Enter")
    expect(connection(page)).to_contain_text("1 not saved yet")
    moved = gm.do("join_party", characters=["nia"], to="main").position
    page.context.set_offline(False)
    expect(connection(page)).to_contain_text("Live · 1 not saved")
    assert gm.state().position == moved


def test_hiding_offers_to_send_off_alone_and_a_display_can_follow(server, gm, sit):
    for id in ("mira", "nia"):
        gm.send(hero(id))
    server.invite(gm, "Ann", characters=["nia"])
    display = sit(server.invite(gm, "Television", "viewer").link)
    page = sit(gm.link)
    for name in ("Nia", "More for Nia", "Hide from the table", "Send off alone"):
        press(page, name)
    submit(page, "Split")
    expect(cast(display)).to_have_text(["Mira"])
    go_to(page, "Seats")
    press(page, "More for Television")
    press(page, "Move to another party")
    submit(page, "Move")
    expect(cast(display)).to_have_text(["Nia"])
    press(page, "Add a display")
    choose(page, "Party", "Nia's group")
    submit(page, "Make the link")
    assert gm.seats().seats[-1].party == list(gm.state().state["parties"])[-1]


def test_a_split_says_first_which_sustained_condition_ends(server, sit):
    gm = server.new_campaign("Lost Mine", "other")
    for id in ("mira", "nia"):
        gm.send(hero(id))
    results = [{"name": "granted", "condition": "blessed"}]
    gm.do("define_action", character="mira", name="Pray", sustained_by="praying", results=results)
    gm.do("act", character="mira", action="Pray", targets=["nia"])
    page = sit(gm.link, PHONE)
    press(page, "Split the party")
    tick(page, "Nia")
    expect(dialog(page)).to_contain_text("blessed on Nia")
    tick(page, "Mira")
    expect(dialog(page)).not_to_contain_text("This ends")


def test_the_worlds_one_of_a_thing_says_who_will_see_it(gm, north, sit):
    gm.do("schedule_event", title="The fair", in_days=0, secret=True)
    page = sit(gm.link)
    press(page, "Reveal")
    expect(dialog(page)).to_contain_text("Every party will see this: Main party and North.")
    submit(page, "Reveal")
    go_to(page, "Rules")
    press(page, "Rename the campaign")
    expect(dialog(page)).to_contain_text("Every party will see this")


def test_qort_that_is_bound_in_another_partys_arrow_is_out_of_sight(gm, sit):
    for sheet in (hero(qort=9, magic_user=True), hero("nia"), arrow(), enchanted("a1")):
        gm.send(sheet)
    gm.do("move_item", item="a1", owner="nia")
    gm.do("form_party", name="North", characters=["nia"])
    page = sit(gm.link)
    go_to(page, "Charts")
    expect(page.get_by_role("main")).to_contain_text("Out of sight")
    go_to(page, "Table")
    press(page, "Mira")
    expect(dialog(page)).to_contain_text("An arrow out of sight")


def test_the_owner_gives_a_party_a_chat_of_its_own(server, sit):
    gm, page = parted(server.new_campaign("Two chats")), sit(server.owner_link)
    with Discord() as chat:
        for name in ("More for Two chats", "The group's chat", "North"):
            press(page, name)
        fill(page, "The webhook's address", chat.url)
        submit(page, "Save")
        path = f"/api/campaigns/{gm.link.campaign}/webhook"
        owner = {"Authorization": f"Bearer {str(server.owner_link).partition('#')[2]}"}
        statuses = [server.request("GET", path + query, headers=owner).json() for query in ("", "?in_party=n")]
        assert [each["connected"] for each in statuses] == [False, True]


def test_a_party_is_never_named_after_someone_hidden_and_a_phone_shows_the_hour(server, gm, sit):
    gm.do("set_calendar", preset="gregorian", year=1492, month=9, day=14, hour=17)
    gm.send(hero("assassin", hidden=True))
    gm.send(hero("zora", true_name="Zzyxqueen"))
    phone, page = sit(server.invite(gm, "Zoe", characters=["zora"]).link, PHONE), sit(gm.link)
    press(page, "Split the party")
    for name in ("Assassin (hidden)", "Zora"):
        tick(page, name)
    submit(page, "Split")
    for words in ("Zora's group", "17:00"):
        expect(shown := phone.get_by_role("banner").get_by_text(words)).to_be_in_viewport(ratio=0.99)
        assert shown.evaluate("span => span.scrollWidth <= span.clientWidth")


def test_a_game_master_saves_the_whole_worlds_book_and_an_undo_reaches_whoever_moved_on(server, gm, north, sit):
    wound = gm.do("wound", character="mira", amount=3)
    gm.do("join_party", characters=["mira"], to="n")
    north.do("note", text="Snow on the pass.")
    phone, theirs, page = sit(server.invite(gm, "Ann", characters=["mira"]).link), sit(north.link), sit(gm.link)
    gm.do("undo", position=wound.position)
    for each in (phone, theirs):
        expect(log(each)).to_contain_text("undoes")
    press(page, "Menu")
    with page.expect_download() as saved:
        press(page, "Save the chronicle of the whole world as a book")
    assert "Snow on the pass." in saved.value.path().read_text("utf-8")
