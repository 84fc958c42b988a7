"""A player's week: the copy that opens without the server, the news, and being called to the table."""

import json
import shutil
import time
from contextlib import contextmanager
from importlib.resources import files

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import ARGUMENTS, HOME_NETWORK, PHONE
from tests.browser.gestures import button, connection, dialog, fill, go_to, press, submit, tick
from tests.browser.test_taps import wound
from tests.games.heroes import fifth_edition
from tests.server.watching import eventually
from tests.support.cast import hero, lurker
from tests.support.discord import Discord

STORED = "JSON.stringify(localStorage)"


def set_up(gm):
    gm.send(hero())
    gm.send(hero("brand"))
    gm.send(lurker())
    gm.do("write_page", id="inn", title="The inn", text="Warm beer. %%SECRET%%", hidden=False)
    gm.do("write_page", id="mill", title="The mill", text="Dusty sacks.", hidden=False)
    return gm.invite("Ann", "player", ["mira"])


@pytest.fixture
def ann(gm):
    return set_up(gm)


def at_home(link):
    return str(link).replace("127.0.0.1", HOME_NETWORK)


def reopen(page, link):
    page.goto("about:blank")
    page.goto(str(link))


def keeps(page, words, is_kept=True):
    eventually(lambda: (words in page.evaluate(STORED)) == is_kept, pause=0.1)


def read(page, title, words):
    go_to(page, "World")
    page.get_by_role("main").get_by_role("button", name=title).click()
    expect(page.get_by_role("main")).to_contain_text(words)


@contextmanager
def started(browser, profile):
    """A browser that keeps its profile from one start to the next."""
    options = {"executable_path": shutil.which("chromium"), "args": ARGUMENTS, **PHONE}
    with browser.browser_type.launch_persistent_context(profile, **options) as context:
        yield context.pages[0]


def test_over_plain_http_a_link_opens_with_the_server_off_and_the_browser_restarted(
    own_server, browser, tmp_path, with_stress
):
    gm = own_server.new_campaign()
    ann, ben = at_home(set_up(gm).link), at_home(gm.invite("Ben", "player", ["brand"]).link)
    gm.do("start_session")
    gm.do("note", text="The bridge burns.")
    slip = gm.do("note", text="A dragon lands.")
    with started(browser, tmp_path / "profile") as phone:
        phone.goto(at_home(gm.link))
        expect(connection(phone)).to_have_text("Live · saved")
        reopen(phone, ann)
        for page in (("The inn", "Warm beer."), ("The mill", "Dusty sacks.")):
            read(phone, *page)
            keeps(phone, page[1])
        keeps(phone, ":table")
        assert not phone.evaluate("isSecureContext")
    gm.do("hide_page", page="mill")
    gm.do("undo", position=slip.position)
    own_server.kill()

    with started(browser, tmp_path / "profile") as phone:
        for link in (ben, at_home(gm.link)):
            reopen(phone, link)
            expect(phone.get_by_text("The server isn't answering.")).to_be_visible()
        reopen(phone, ann)
        expect(phone.locator(".banner")).to_contain_text("As of")
        press(phone, "Latest recap")
        expect(dialog(phone)).to_contain_text("The bridge burns.")
        phone.keyboard.press("Escape")
        wound(phone, 2)
        expect(connection(phone)).to_have_text("Offline · 1 not saved yet")
        read(phone, "The mill", "Dusty sacks.")
        expect(phone.get_by_role("main")).to_contain_text("Kept here. As of")
        assert not any(word in phone.evaluate(STORED) for word in ("SECRET", "Gorzag", ann.partition("#")[2]))

        # A rule set more makes it another release.
        own_server.environment |= with_stress
        own_server.start()
        expect(connection(phone)).to_have_text("Live · saved")
        expect(phone.locator(".banner")).to_have_text("There is a new version of this pageReload")
        expect(phone.get_by_role("main")).not_to_contain_text("Dusty sacks.")
        for words in ("Dusty sacks.", "A dragon lands."):
            keeps(phone, words, False)
        keeps(phone, "Warm beer.")
        assert [entry.text for entry in gm.log(kind="wound")] == ["Mira takes 2 damage."]
        reopen(phone, ann)
        expect(phone.locator("template[data-name=stress]")).to_be_attached()


def test_a_kept_sheet_has_its_figures_as_they_last_stood_even_if_it_was_not_in_view(own_server, sit):
    gm = fifth_edition(own_server)
    for line in files("campaign.demo").joinpath("d20.jsonl").read_text().splitlines()[:4]:
        gm.send(json.loads(line))
    link = gm.invite("Tor", "player", ["torvin"]).link
    phone = sit(link, PHONE)
    go_to(phone, "World")
    keeps(phone, "1d6+1")
    gm.do("act", character="torvin", action="Bless", targets=["torvin"])
    keeps(phone, "1d20+4+1d4")
    own_server.kill()
    reopen(phone, link)
    expect(phone.locator(".banner")).to_contain_text("As of")
    go_to(phone, "Sheet")
    wound(phone, 2)
    expect(button(phone, "Mace")).to_have_accessible_description("+4+1d4, 1d6+1 bludgeoning")
    press(phone, "Mace")
    dialog(phone).locator(".target").first.click()
    expect(connection(phone)).to_have_text("Offline · 2 not saved yet")


def test_a_game_master_asks_for_a_copy_and_it_holds_nothing_read_as_another(gm, ann, sit):
    page = sit(gm.link)
    read(page, "The inn", "SECRET")
    press(page, "Menu")
    press(page, "This device")
    assert "Gorzag" not in page.evaluate(STORED)
    tick(page, "Keep a copy here")
    page.keyboard.press("Escape")
    for words in ("Gorzag", "SECRET"):
        keeps(page, words)
    go_to(page, "Seats")
    page.get_by_role("listitem").filter(has_text="Ann").get_by_role("button", name="View as").click()
    read(page, "The mill", "Dusty sacks.")
    assert '"mill"]' not in page.evaluate(STORED).replace("\\", "") and "Dusty" not in page.evaluate(STORED)
    press(page, "Back to my screen")
    press(page, "Menu")
    press(page, "This device")
    tick(page, "Keep a copy here", False)
    assert not any(word in page.evaluate(STORED) for word in ("Gorzag", "SECRET"))


def test_a_copy_that_is_asked_for_has_the_pages_that_were_just_read(gm, ann, sit):
    page = sit(gm.link)
    read(page, "The mill", "Dusty sacks.")
    go_to(page, "Table")
    press(page, "Menu")
    press(page, "This device")
    for is_kept in (True, False, True):
        tick(page, "Keep a copy here", is_kept)
        keeps(page, "Dusty sacks.", is_kept)


def test_a_copy_goes_with_its_link(gm, ann, sit):
    phone = sit(ann.link, PHONE)
    read(phone, "The inn", "Warm beer.")
    keeps(phone, "Warm beer.")
    keeps(phone, ":table")
    phone.goto("about:blank")
    link = gm.reissue(ann.id).link
    phone.goto(str(link))
    keeps(phone, "Warm beer.", False)
    keeps(phone, "Mira")
    phone.goto("about:blank")
    gm.revoke(ann.id)
    phone.goto(str(link))
    expect(phone.get_by_role("heading", name="This link doesn't open the table")).to_be_visible()
    assert "Mira" not in phone.evaluate(STORED)


def test_the_copy_that_was_used_longest_ago_makes_room(server, ann, sit):
    phone = sit(server.url, PHONE)
    phone.evaluate("""() => {
        const links = ["latest", "earlier", "oldest"];
        localStorage.setItem("copy:links", JSON.stringify(links.map((link) => [link, link])));
        for (const link of links) localStorage.setItem(`copy:${link}:table`, "x".repeat(500_000));
    }""")
    phone.goto(str(ann.link))
    keeps(phone, "Mira")
    assert [link in phone.evaluate(STORED) for link in ("copy:latest", "copy:earlier", "oldest")] == [True, True, False]


def test_a_copy_is_marked_while_the_server_has_yet_to_answer(gm, ann, sit):
    phone = sit(ann.link, PHONE)
    keeps(phone, ":table")
    phone.route_web_socket("**/live", lambda socket: None)
    phone.reload()
    expect(phone.get_by_text("12 / 12")).to_be_visible()
    expect(phone.locator(".top")).to_contain_text("As of")
    expect(connection(phone)).not_to_contain_text("Live")


def test_a_page_that_has_lost_its_script_to_a_new_release_loads_afresh(server, gm, sit):
    page = sit("about:blank")
    old = server.http.get("/c/any").text.replace(server.http.get("/release").text, "older")
    page.route("**/c/*", lambda route: route.fulfill(body=old, content_type="text/html"), times=1)
    page.goto(str(gm.link), wait_until="commit")
    expect(connection(page)).to_have_text("Live · saved")


def test_a_player_who_comes_back_sees_what_is_new_once(gm, ann, sit):
    phone = sit(ann.link, PHONE)
    expect(connection(phone)).to_have_text("Live · saved")
    phone.goto("about:blank")
    gm.do("start_session", title="The ford")
    gm.do("note", text="The bridge burns.")
    slip = gm.do("note", text="A dragon lands.")
    gm.do("note", text="The ferryman lies.", secret=True, to=["Ann"])
    gm.do("end_session")
    gm.do("write_page", id="inn", title="The inn", text="Burnt down.")
    phone.clock.set_system_time(time.time() + 86_400)
    phone.goto(str(ann.link))
    expect(phone.locator(".banner")).to_contain_text("1 recap, 1 whisper and 1 page")
    expect(phone).to_have_title("● A whisper · The Orc Road · Ann")
    press(phone, "Catch up")
    for words in ("The bridge burns.", "A dragon lands.", "The ferryman lies.", "Session 1: The ford"):
        expect(dialog(phone)).to_contain_text(words)
    gm.do("undo", position=slip.position)
    expect(dialog(phone)).not_to_contain_text("A dragon lands.")
    dialog(phone).get_by_role("link", name="The inn").click()
    expect(phone.get_by_role("main")).to_contain_text("Burnt down.")
    phone.reload()
    expect(connection(phone)).to_have_text("Live · saved")
    expect(phone.locator(".banner")).to_have_count(0)
    expect(phone).to_have_title("The Orc Road · Ann")


def test_a_turn_a_roll_and_a_whisper_show_in_the_title_and_buzz_if_asked(gm, ann, sit):
    phone = sit(ann.link, PHONE)
    expect(connection(phone)).to_have_text("Live · saved")
    # A tab in the background draws no frames.
    phone.evaluate("() => { buzzes = 0; navigator.vibrate = () => ++buzzes; requestAnimationFrame = () => 0 }")
    gm.do(
        "start_encounter",
        participants=[{"character": "mira", "initiative": "9"}, {"character": "brand", "initiative": "1"}],
    )
    expect(phone).to_have_title("● Your turn · The Orc Road · Ann")
    assert phone.evaluate("buzzes") == 0
    for name in ("Menu", "This device"):
        button(phone, name).press("Enter")
    tick(phone, "Vibrate")
    gm.do("next_turn")
    expect(phone).to_have_title("The Orc Road · Ann")
    gm.do("define_action", character="mira", name="dare", roll="1d6")
    gm.do("ask", characters=["mira"], action="dare")
    gm.do("note", text="The ferryman lies.", secret=True, to=["Ann"])
    expect(phone).to_have_title("● Your roll · A whisper · The Orc Road · Ann")
    assert phone.evaluate("buzzes") == 3
    gm.do("undo")
    expect(phone).to_have_title("● Your roll · The Orc Road · Ann")


def test_where_there_is_a_worker_it_notifies_and_answers_a_reload(own_server, sit):
    gm = own_server.new_campaign()
    phone = sit(set_up(gm).link, PHONE)
    phone.context.grant_permissions(["notifications"])
    press(phone, "Menu")
    press(phone, "This device")
    tick(phone, "Show a notification")
    phone.evaluate("""() => {
        document.hasFocus = () => false;
        window.notified = new Promise((tell) => {
            ServiceWorkerRegistration.prototype.showNotification = async (title, { body }) => tell([title, body]);
        });
    }""")
    gm.do("note", text="The ferryman lies.", secret=True, to=["Ann"])
    assert phone.evaluate("notified") == ["A whisper", "The Orc Road"]
    keeps(phone, "The ferryman lies.")
    eventually(lambda: phone.evaluate("caches.match(location.pathname, { ignoreVary: true }).then(Boolean)"))
    own_server.kill()
    phone.context.new_cdp_session(phone).send("Network.clearBrowserCache")
    phone.reload()
    expect(phone.locator(".banner")).to_contain_text("As of")
    expect(phone.get_by_text("12 / 12")).to_be_visible()


def test_a_player_asks_to_be_mentioned(server, gm, ann, sit):
    with Discord() as chat:
        server.owner().set_webhook(gm.link.campaign, chat.url)
        phone = sit(ann.link, PHONE)
        press(phone, "Menu")
        press(phone, "Mention me in the chat")
        fill(phone, "Your Discord user id", "@ann")
        press(phone, "Save")
        expect(dialog(phone).get_by_role("alert")).to_contain_text("17 to 19 digits")
        fill(phone, "Your Discord user id", "80351110224678912")
        tick(phone, "For a whisper too")
        submit(phone, "Save")
        gm.do("note", text="The ferryman lies.", secret=True, to=["Ann"])
        assert chat.heard("waiting") == "<@80351110224678912> Something is waiting for you at the table."
