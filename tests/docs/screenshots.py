"""Take the README's screenshots of the demo campaigns: `python -m tests.docs.screenshots`."""

import io
import re
import shutil
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.browser.conftest import ARGUMENTS
from tests.browser.gestures import go_to, settle
from tests.support.server import Server

DOCS = Path(__file__).parents[2] / "docs"


def demo_links(server, campaign):
    """The links that the server printed for one demo campaign, by seat."""
    heading = f"The demo campaign {campaign}."
    # It answers requests while it is still playing the demos.
    while heading not in (output := server.output.read_text(encoding="utf-8")):
        assert server.process.poll() is None, output
        time.sleep(0.1)
    printed = output.split(heading)[1]
    return dict(re.findall(r"^  (.+?) *(http\S+)$", printed.split("The demo campaign")[0], re.MULTILINE))


def open_page(browser, link, width, height, theme, **options):
    page = browser.new_page(viewport={"width": width, "height": height}, color_scheme=theme, **options)
    page.goto(str(link))
    page.get_by_role("main").wait_for()
    return page


def save(page, name):
    page.mouse.move(0, 0)
    settle(page)
    # The sheet's figures and a page's links arrive after the view is first drawn.
    page.wait_for_timeout(1500)
    Image.open(io.BytesIO(page.screenshot(animations="disabled"))).save(DOCS / f"{name}.webp", quality=90, method=6)
    page.close()


def take(browser, server):
    keep, road = demo_links(server, "The Sunken Keep"), demo_links(server, "The Salt Road")
    display = server.client(keep["Game master"]).invite("Shared display", "viewer").link
    save(open_page(browser, keep["Game master"], 1366, 800, "dark"), "screen")
    phone = {"is_mobile": True, "has_touch": True, "device_scale_factor": 2}
    save(open_page(browser, keep["Sela's player"], 390, 844, "dark", **phone), "phone")
    save(open_page(browser, display, 1280, 640, "dark"), "display")

    world = open_page(browser, road["Game master"], 1366, 800, "light")
    go_to(world, "World")
    world.get_by_role("main").get_by_text("Abbot Merrow", exact=True).first.click()
    save(world, "world")


if __name__ == "__main__":
    with TemporaryDirectory() as folder, Server(Path(folder), "--demo") as server, sync_playwright() as playwright:
        take(playwright.chromium.launch(executable_path=shutil.which("chromium"), args=ARGUMENTS), server)
