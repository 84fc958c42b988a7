"""A page whose script also exports a few of its own functions, so that a test can open every form at once."""

from functools import cache

from playwright.sync_api import expect

from campaign.server.bundle import bundled
from campaign.server.static_files import ENTRIES, own_files

INSIDES = b"""
export { offeredCommands } from "./forms/catalog.js";
export { eligible, handlesGear } from "./forms/permissions.js";
export { openUndo } from "./history/undo.js";
export { closeDialogs } from "./components/dialogs.js";
"""


@cache
def _script():
    return bundled(own_files() | {"insides.js": INSIDES}, *ENTRIES, "insides.js")["main.js"]


def opened_up(page):
    page.route("**/main.js", lambda route: route.fulfill(body=_script(), content_type="text/javascript"))
    page.reload()
    expect(page.get_by_role("navigation")).to_be_visible()
    return page


def run(page, script, argument=None):
    """Call a function with all that the page's script exports."""
    return page.evaluate(f"async (argument) => ({script})(await import('campaign'), argument)", argument)
