"""The game master's page in Chromium. Gestures are timed inside the page, until their result is painted."""

import shutil
from itertools import cycle

from playwright.async_api import Locator, Page, async_playwright

from benchmarks.wide.stage import Stage
from benchmarks.wide.timings import Timings

COLD_LOADS = {"First paint of the party, nothing cached": 0, "The same, once the window has finished opening": 1500}
"""Each waits so many milliseconds first. Chromium draws a new window's toolbar as pages, which compete with ours."""

_TIMES = 5
_VIEWS = ("History", "Memorial", "Charts", "Goals", "Music", "Seats", "Rules", "Table")

# A timer that is set in an animation frame fires once that frame has been painted.
_WHEN_SHOWN = """
    window.whenShown = async (selector, text = "", pending = ".loading, [aria-busy=true], .waiting") => {
        const isThere = () => [...document.querySelectorAll(selector)].some((node) => node.textContent.includes(text));
        do await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
        while (!isThere() || document.querySelector(pending));
        return performance.now();
    };
"""
_GESTURE = """async (control, [value, selector, text]) => {
    const began = performance.now();
    if (value === null) control.click();
    else {
        control.value = value;
        control.dispatchEvent(new Event("input", { bubbles: true }));
    }
    const never = new Promise((_, fail) => setTimeout(fail, 30000, new Error(`No ${selector} says ${text}.`)));
    return (await Promise.race([whenShown(selector, text), never])) - began;
}"""


def when_shown(selector: str, text: str) -> str:
    """A script that gives a page `firstShown`: the time until such an element with that text was painted, and current.

    `firstSeen` is the same, but counts the device's own copy, which a player's page shows until the server answers.
    """
    return f"""{_WHEN_SHOWN}
        window.firstSeen = whenShown({selector!r}, {text!r}, ".loading");
        window.firstShown = whenShown({selector!r}, {text!r});"""


async def gesture(control: Locator, selector: str, text: str = "", *, entering: object = None) -> float:
    milliseconds: float = await control.evaluate(_GESTURE, [entering, selector, text])
    return milliseconds


def button(page: Page, name: str) -> Locator:
    return page.get_by_role("button", name=name, exact=True).last


async def time_page(timings: Timings, stage: Stage) -> None:
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--no-proxy-server"])
        for feature, wait in [*COLD_LOADS.items()] * 3:
            page = await browser.new_page(viewport={"width": 1366, "height": 800})
            await page.add_init_script(when_shown(".card", "Mira"))
            await page.wait_for_timeout(wait)
            await page.goto(stage.link())
            timings.add(feature, stage.name, await page.evaluate("firstShown"))
            await page.reload()
            timings.add("First paint on coming back", stage.name, await page.evaluate("firstShown"))
        await _time_gestures(timings, stage, page)
        await browser.close()


async def _time_gestures(timings: Timings, stage: Stage, page: Page) -> None:
    for number in range(_TIMES):
        await page.get_by_label("Dice to roll").fill(f"2d6 for luck {number}")
        shown = await gesture(button(page, "Roll"), ".entry-text", f"for luck {number}")
        timings.add("A roll, until it is in the log", stage.name, shown)
        timings.add("Opening a sheet", stage.name, await gesture(button(page, "Mira"), "dialog", "STR"))
        await button(page, "Close").click()
    for view, visit in zip(cycle(_VIEWS), range(len(_VIEWS) * 3)):
        tab = page.get_by_role("navigation").get_by_role("button", name=view)
        feature = f"The first visit to {view}" if visit < len(_VIEWS) else f"The view {view}"
        timings.add(feature, stage.name, await gesture(tab, f"main[aria-label={view}]"))
    await page.get_by_role("navigation").get_by_role("button", name="History").click()
    found = await gesture(page.get_by_label("Search", exact=True), "main .entry-text", "Night 1.", entering="night 1.")
    timings.add("A search", stage.name, found)
    scrubber, head = page.get_by_label("Position in the log"), stage.head
    for step in range(1, 11):
        entry = stage.campaign.json("GET", f"/log?after={head * step // 12}&kind=note&limit=1")["entries"][0]
        shown = await gesture(scrubber, ".entry-text", entry["text"], entering=entry["position"])
        timings.add("Scrubbing to a position", stage.name, shown)
