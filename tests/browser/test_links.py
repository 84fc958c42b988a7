"""Links, seats and the chat's address, and a phone that sleeps or keeps the page on its home screen."""

import pytest
from playwright.sync_api import expect

from campaign.problems import Unauthorized
from tests.browser.conftest import PHONE
from tests.browser.gestures import connection, dialog, fill, go_to, press, submit
from tests.support.discord import TOKEN, UNKNOWN_WEBHOOK, Discord


def test_the_owner_connects_a_chat_and_never_sees_its_address_again(server, sit):
    gm, page = server.new_campaign("Chatty"), sit(server.owner_link, PHONE)

    def open_chat():
        press(page, "More for Chatty")
        press(page, "The group's chat")

    with Discord() as chat:
        open_chat()
        fill(page, "The webhook's address", "the general channel")
        press(page, "Save")
        expect(dialog(page)).to_contain_text("That is not a webhook's address")
        fill(page, "The webhook's address", chat.url)
        submit(page, "Save")
        open_chat()
        page.get_by_label("Post the table's rolls too").check()
        assert TOKEN not in page.content() and page.get_by_label("Another webhook's address").input_value() == ""
        submit(page, "Save")
        gm.do("roll", expression="1d6 for luck")
        chat.heard("for luck")
        chat.usual_answer = UNKNOWN_WEBHOOK
        gm.do("roll", expression="1d6")
        expect(page.get_by_role("link", name="Chatty")).to_contain_text("posting has stopped", timeout=15_000)
    open_chat()
    page.get_by_label("Post the table's rolls too").uncheck()
    submit(page, "Save")
    expect(page.get_by_text("This webhook is gone")).to_have_count(2)
    expect(page.get_by_text("Recaps will be posted")).to_have_count(0)
    open_chat()
    submit(page, "Stop posting")
    assert not server.owner().webhook(gm.link.campaign).connected


def test_an_import_is_told_from_its_original_and_shows_its_link(server, sit, tmp_path):
    gm = server.new_campaign("Twice told")
    gm.export(tmp_path / "twice.zip")
    page = sit(server.owner_link)
    page.get_by_label("Import").set_input_files(tmp_path / "twice.zip")
    copy = server.client(page.get_by_label("Link", exact=True).input_value())
    assert copy.seats().you.role == "gm" and copy.link.campaign != gm.link.campaign
    expect(page.locator(f"a[href*='{copy.link.campaign}']").first).to_contain_text("a copy, made")
    expect(page.locator(f"a[href*='{gm.link.campaign}']")).not_to_contain_text("a copy")


def test_in_an_archived_campaign_a_game_master_revokes_a_seat_and_replaces_their_own_link(server, gm, sit):
    ann = server.invite(gm, "Ann")
    gm.archive(True)
    page = sit(gm.link)
    go_to(page, "Seats")
    press(page, "More for Ann")
    press(page, "Revoke the seat")
    submit(page, "Revoke")
    press(page, "More for Game master")
    press(page, "Make a new link")
    press(page, "Make it")
    expect(page.get_by_role("img", name="QR code of the link")).to_be_visible()
    assert page.get_by_label("Link", exact=True).input_value() == page.url
    assert server.client(page.url).seats().you.name == "Game master"
    for former in (ann, gm):
        with pytest.raises(Unauthorized):
            former.state()


def test_the_home_screen_opens_the_same_seat(gm, sit):
    link = gm.invite("Ann").link
    phone = sit(link, PHONE)
    expect(connection(phone)).to_contain_text("Live")
    found = phone.context.new_cdp_session(phone).send("Page.getAppManifest")
    assert (found["errors"], found["manifest"]["startUrl"]) == ([], link)
    assert phone.request.get(found["manifest"]["icons"][0]["url"]).body().startswith(b"\x89PNG")


def test_a_phone_that_wakes_replaces_a_socket_that_only_looks_open(gm, sit):
    phone, sockets = sit("about:blank", PHONE), []
    phone.route_web_socket("**/live", lambda socket: sockets.append(socket.connect_to_server()))
    phone.goto(gm.invite("Ann").link)
    expect(connection(phone)).to_contain_text("Live")
    sockets[-1].on_message(lambda message: None)
    gm.do("note", text="While you slept.")
    phone.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(phone.get_by_label("Latest entries")).to_contain_text("While you slept.")
