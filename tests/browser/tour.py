"""A walk through every view and every dialog that is laid out by hand. It pauses at each, and yields its name."""

from playwright.sync_api import expect

from tests.browser.gestures import choose, dialog, go_to, press, settle

GM_VIEWS = ["Table", "World", "Goals", "Bestiary", "Music", "History", "Charts", "Memorial", "Seats", "Rules"]


def _visit(page, name, *buttons):
    for button in buttons:
        press(page, button)
    expect(dialog(page)).to_be_visible()
    settle(page)
    yield name
    while page.locator("dialog").count():
        press(page, "Close")


def game_masters_tour(page):
    for view in [*GM_VIEWS[1:], GM_VIEWS[0]]:
        go_to(page, view)
        settle(page)
        yield view
    yield from _visit(page, "sheet", "Mira")
    yield from _visit(page, "wound", "Wound or heal Mira")
    yield from _visit(page, "attack", "Attack with Mira")
    yield from _visit(page, "conditions", "Brand Ironhand", "Condition")
    yield from _visit(page, "new character", "Add foes")
    yield from _visit(page, "why", "12 / 14")
    yield from _visit(page, "undo", "Undo")
    yield from _visit(page, "command bar", "Menu", "Do anything…")
    go_to(page, "Seats")
    press(page, "Add a display")
    yield from _visit(page, "invitation", "Make the link")
    go_to(page, "History")
    yield from _visit(page, "recap", "Recap")
    choose(page, "Span of the timeline", "Session 1: Smoke over Harrow")
    settle(page)
    yield "past"
    press(page, "Back to now")


def tour_of_parties(page):
    yield from _visit(page, "split", "Split the party")
    yield from _visit(page, "merge", "Come together")
    for view in ["Log", "Parties", "World"]:
        go_to(page, view)
        settle(page)
        yield view
    press(page, "Harrow")
    yield from _visit(page, "passage", "Reveal")
    yield "who knows"


def players_tour(page):
    expect(page.get_by_role("heading", name="Mira", exact=True)).to_be_visible()
    yield "Sheet"
    yield from _visit(page, "attack", "Attack")
    yield from _visit(page, "check", "Check")
    yield from _visit(page, "gear", "Add gear")
    yield from _visit(page, "sound", "Sound")
    for view in ["Table", "Notes", "World", "Goals", "Charts"]:
        if view != "Notes" or page.viewport_size["width"] < 960:
            go_to(page, view)
            settle(page)
            yield view
