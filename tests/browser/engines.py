"""Firefox and WebKitGTK. Playwright drives neither of Debian's, so each has a driver of its own."""

import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

from marionette_driver.marionette import Marionette
from selenium import webdriver
from selenium.webdriver.webkitgtk.service import Service

from tests.support.programs import program
from tests.support.server import free_port


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def firefox(folder):
    port = free_port()
    (folder / "user.js").write_text(f'user_pref("marionette.port", {port});\nuser_pref("network.proxy.type", 0);\n')
    command = [program("firefox-esr", "firefox-esr"), "--headless", "--marionette", "--no-remote", "--profile", folder]
    # With this it allows itself no connection beyond this machine.
    with running(command, env={"HOME": str(folder), "PATH": os.defpath, "MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1"}):
        driver = Marionette("127.0.0.1", port)
        driver.start_session()
        yield driver
        driver.delete_session()


@contextmanager
def webkit(folder):
    path = program("WebKitWebDriver", "webkit2gtk-driver")
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    with running([program("Xvfb", "xvfb"), "-displayfd", "1"], stdout=subprocess.PIPE, text=True) as screen:
        environment = {"DISPLAY": f":{screen.stdout.readline().strip()}", "HOME": str(folder), "PATH": os.defpath}
        with webdriver.WebKitGTK(options, Service(path, env=environment)) as driver:
            yield driver


def visit(driver, link):
    """By way of a blank page, since a link that differs only in its token would load nothing."""
    go = driver.navigate if isinstance(driver, Marionette) else driver.get
    go("about:blank")
    go(str(link))
