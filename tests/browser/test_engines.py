"""The core of an evening in Firefox and WebKitGTK."""

from operator import methodcaller

import pytest
from marionette_driver.errors import MarionetteException
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.keys import Keys

from tests.browser.engines import firefox, visit, webkit
from tests.server.watching import eventually
from tests.support.cast import hero, lurker

HOSTILE = "<img src=x onerror=alert(1)>"
REACHABLE = "(//dialog[last()] | //*[@id='page'][not(.//dialog)])"


class Window:
    """The two drivers name their commands alike, and neither waits for a page."""

    def __init__(self, driver):
        self.driver = driver

    def open(self, link):
        visit(self.driver, link)

    def _until(self, path, use):
        def has_worked():
            try:
                return use(self.driver.find_element("xpath", path)) is not False
            except (MarionetteException, WebDriverException):
                return False

        try:
            eventually(has_worked, pause=0.1)
        except AssertionError:
            pytest.fail(f"Nothing came of {path} in:\n{self.driver.find_element('id', 'page').text}")

    def press(self, name):
        path = f'{REACHABLE}//button[not(@disabled)][normalize-space()="{name}" or @aria-label="{name}"]'
        self._until(path, lambda button: button.click())

    def choose(self, name):
        self._until(f'{REACHABLE}//label[.//strong="{name}"]/input', lambda radio: radio.click())

    def type(self, label, *bursts):
        path = f'{REACHABLE}//*[self::input or self::textarea][@aria-label="{label}" or ../span="{label}"]'
        # Firefox's driver lets the page do nothing between the keys of one burst.
        for keys in bursts:
            self._until(path, methodcaller("send_keys", keys))

    def sees(self, words, within="//*[@id='page']"):
        self._until(within, lambda part: words in part.get_property("textContent"))


@pytest.fixture(scope="module", params=[firefox, webkit])
def window(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("browser")) as driver:
        yield Window(driver)


def test_an_owner_starts_a_campaign_and_wounds_undoes_and_invites(server, window):
    window.open(server.owner_link)
    window.press("New campaign")
    window.choose("Era")
    window.type("Name", "The Orc Road", Keys.ENTER)
    window.press("Add a character")
    window.type("Name", "Mira")
    window.type("Hit points", "12", Keys.ENTER)
    window.press("Wound or heal Mira")
    window.press("7")
    window.press("Wound")
    window.sees("5 / 12")
    window.press("Undo")
    window.sees("5 → 12", "//dialog")
    window.press("Undo")
    window.sees("12 / 12")
    window.press("Invite a player")
    window.type("Name", "Ann", Keys.ENTER)
    window.sees("A seat for Ann", "//dialog[.//*[@aria-label='QR code of the link']]")


def test_a_player_rolls_sees_no_secret_and_keeps_up_through_a_restart(own_server, window):
    gm = own_server.new_campaign()
    gm.send(hero())
    gm.send(lurker())
    window.open(link := gm.invite("Ann", "player", ["mira"]).link)
    window.press("2d10")
    window.sees("Mira rolls 2d10")
    gm.do("note", text=HOSTILE)
    window.sees(HOSTILE)

    own_server.kill()
    window.sees("Offline")
    window.open(link)
    window.sees("As of")
    window.sees(HOSTILE)
    window.type("Dice to roll", "1d1+6 for luck", Keys.ENTER)
    window.sees("1 not saved yet")
    own_server.start()
    window.sees("Mira rolls 1d1+6")
    assert len(gm.log(kind="roll")) == 2 and "Gorzag" not in window.driver.page_source
