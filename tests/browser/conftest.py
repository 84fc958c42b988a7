import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}
LAPTOP = {"viewport": {"width": 1366, "height": 800}}
HOME_NETWORK = "table.test"
ARGUMENTS = [
    f"--host-resolver-rules=MAP {HOME_NETWORK} 127.0.0.1",
    "--no-proxy-server",
    # Each new window would otherwise load pages for its own toolbar.
    "--disable-features=HttpsUpgrades,WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,PreloadTopChromeWebUI",
    "--autoplay-policy=document-user-activation-required",
]

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=ARGUMENTS)


@pytest.fixture
def sit(browser):
    """Opens a link on a device of its own. A script's error, or a breach of the security policy, fails the test."""
    faults = []

    def open_link(link, device=LAPTOP):
        context = devices.enter_context(browser.new_context(**device))
        context.on("weberror", lambda fault: faults.append(fault.error.stack))
        context.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page = context.new_page()
        page.goto(str(link))
        return page

    with ExitStack() as devices:
        yield open_link
    assert faults == []
