import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.gestures import dialog, press


@pytest.fixture
def ann(server, gm):
    for title in ("Map", "Letter"):
        gm.do("write_page", id=title.lower(), title=title, text=f"The {title.lower()} itself.")
    return server.invite(gm, "Ann")


def test_each_showing_has_its_banner_and_reaches_a_phone_that_opens_late(server, gm, ann, sit):
    gm.do("show", page="map")
    gm.do("show", page="letter", to=["Ann"])
    screen, phone, display = sit(gm.link), sit(ann.link, PHONE), sit(server.invite(gm, "Wall", "viewer").link)
    expect(dialog(phone)).to_contain_text("The letter itself.")
    press(phone, "Close")
    press(phone, "Look")
    expect(dialog(phone)).to_contain_text("The letter itself.")
    expect(screen.locator(".banner")).to_contain_text(["Letter", "Map"])
    press(screen, "Put it away")
    expect(phone.locator(".banner")).to_contain_text("Map")
    expect(phone.locator("dialog")).to_have_count(0)
    press(phone, "Look")
    expect(dialog(phone)).to_contain_text("The map itself.")
    expect(screen.locator(".banner")).to_contain_text(["Map"])
    expect(screen.locator(".banner")).to_have_count(1)
    expect(display.get_by_role("main")).to_contain_text("The map itself.")
    press(screen, "Put it away")
    expect(display.locator(".shown-page")).to_have_count(0)
    expect(screen.locator(".banner")).to_have_count(0)
    expect(phone.locator("dialog, .banner")).to_have_count(0)


def test_a_page_that_is_withdrawn_leaves_every_screen(server, gm, ann, sit):
    screen, phone, display = sit(gm.link), sit(ann.link, PHONE), sit(server.invite(gm, "Wall", "viewer").link)
    signs = [screen.locator(".banner"), phone.locator(".shown-page"), display.locator(".shown-page")]
    for withdraw in (
        lambda _: gm.do("hide_page", page="map"),
        lambda reveal: gm.do("undo", position=reveal, cascade=True),
        lambda _: gm.do("remove_page", page="map"),
    ):
        reveal = gm.do("reveal_page", page="map").position
        gm.do("show", page="map")
        for sign in signs:
            expect(sign).to_contain_text("Map")
        withdraw(reveal)
        for sign in signs:
            expect(sign).to_have_count(0)
