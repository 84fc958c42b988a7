"""The same mouse, finger and keyboard in each of the three browsers."""

import json
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from selenium.webdriver.common.keys import Keys
from selenium.webdriver.remote.command import Command

from tests.browser import engines

PROBE = Path(__file__).with_name("probe.js").read_text("utf-8")
WEBDRIVER_KEYS = {
    "Enter": Keys.RETURN,
    "Escape": Keys.ESCAPE,
    "ArrowUp": Keys.UP,
    "ArrowLeft": Keys.LEFT,
    "ArrowRight": Keys.RIGHT,
    "ArrowDown": Keys.DOWN,
}


class Hand:
    def open(self, link):
        """As a device that has never been there."""
        self.ask("forget")
        self.visit(link)
        self.run(f"(() => {{ {PROBE} }})()")

    def ask(self, *question):
        """Nothing comes of it if a button has led to another page."""
        return json.loads(self.run(f"window.probe?.(...{json.dumps(question)})") or "null")


class Chromium(Hand):
    def __init__(self, page, has_touch):
        self.page, self.run = page, page.evaluate
        self.click = page.touchscreen.tap if has_touch else page.mouse.click

    def visit(self, link):
        # A reload finds the script compiled.
        self.page.reload() if self.page.url == str(link) else self.page.goto(str(link))

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)


class WebDriver(Hand):
    """Both other drivers take the actions of the WebDriver standard."""

    def __init__(self, driver, run, perform):
        self.driver, self._run, self._perform = driver, run, perform

    def take_up(self, device):
        """Neither has a finger, so a phone is a narrow window."""
        self.driver.set_window_rect(**device["viewport"])
        return self

    def visit(self, link):
        engines.visit(self.driver, link)

    def run(self, expression):
        return self._run(f"return {expression}")

    def click(self, x, y):
        move = {"type": "pointerMove", "x": x, "y": y, "duration": 0}
        clicks = [{"type": type, "button": 0} for type in ("pointerDown", "pointerUp")]
        self._perform({"actions": [{"type": "pointer", "id": "mouse", "actions": [move, *clicks]}]})

    def keys(self, *keys):
        strokes = [
            {"type": type, "value": WEBDRIVER_KEYS.get(key, key)} for key in keys for type in ("keyDown", "keyUp")
        ]
        self._perform({"actions": [{"type": "key", "id": "keyboard", "actions": strokes}]})


@contextmanager
def chromium(browser):
    """Each of these yields a function that takes up a device."""
    with ExitStack() as devices:

        def take_up(device):
            devices.close()
            context = devices.enter_context(browser.new_context(**device, reduced_motion="reduce"))
            return Chromium(context.new_page(), device.get("has_touch"))

        yield take_up


@contextmanager
def firefox(folder):
    with engines.firefox(folder) as driver:
        perform = partial(driver._send_message, "WebDriver:PerformActions")
        yield WebDriver(driver, partial(driver.execute_script, sandbox=None), perform).take_up


@contextmanager
def webkit(folder):
    with engines.webkit(folder) as driver:
        yield WebDriver(driver, driver.execute_script, partial(driver.execute, Command.W3C_ACTIONS)).take_up
