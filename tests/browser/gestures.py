"""What a person does on a page, by the names that they see or hear, and with nothing but clicks and keys."""

import re

from playwright.sync_api import expect


def dialog(page):
    return page.locator("dialog").last


def within_reach(page):
    """All else is inert behind a dialog."""
    return page.locator("#page:not(:has(dialog)), dialog:last-of-type")


def button(page, name):
    return within_reach(page).get_by_role("button", name=name, exact=True).first


def press(page, name):
    button(page, name).click()


def type_in(box, text):
    """Type over what a box holds. A date is given as 2031-05-17."""
    text = str(text)
    if box.get_attribute("type") == "date":
        year, month, day = text.split("-")
        box.press_sequentially(month + day + year)
        return
    box.click()
    keyboard = box.page.keyboard
    keyboard.press("ControlOrMeta+a")
    keyboard.type(text) if text else keyboard.press("Backspace")


def pick(choices, option):
    """Open a list, and go to an option with the arrow keys."""
    expect(choices.get_by_role("option", name=option, exact=True).first).to_be_attached()
    steps = choices.evaluate(
        "(list, label) => [...list.options].findIndex((each) => each.label === label) - list.selectedIndex", option
    )
    choices.click()
    for key in ["ArrowDown"] * steps + ["ArrowUp"] * -steps + ["Enter"]:
        choices.page.keyboard.press(key)


def fill(page, label, text):
    type_in(within_reach(page).get_by_label(label, exact=True), text)


def choose(page, label, option):
    pick(within_reach(page).get_by_role("combobox", name=label, exact=True), option)


def slide(page, label, value):
    """Move a slider with the arrow keys, a step at a time."""
    slider = within_reach(page).get_by_role("slider", name=label, exact=True)
    steps = round((value - float(slider.input_value())) / float(slider.get_attribute("step") or 1))
    for key in ["ArrowRight"] * steps + ["ArrowLeft"] * -steps:
        slider.press(key)
    expect(slider).to_have_value(str(value))


def tick(page, label, is_on=True):
    """Click a tick box, if it isn't so already, and see that it stays so."""
    within_reach(page).get_by_role("checkbox", name=label, exact=True).set_checked(is_on)


def choose_game(page, title):
    within_reach(page).get_by_role("radio", name=re.compile(f"^{title} ")).check()


def submit(page, name):
    """Press a dialog's button, and wait for the server to take it."""
    pressed = button(page, name).element_handle()
    pressed.click()
    pressed.wait_for_element_state("hidden")


def go_to(page, view):
    tabs = page.get_by_role("navigation")
    expect(tabs).to_be_visible()
    if not tabs.get_by_role("button", name=view).count():
        tabs.get_by_role("button", name="More").click()
        tabs = dialog(page)
    tabs.get_by_role("button", name=view).click()
    expect(page.get_by_role("main", name=view)).to_be_visible()


def settle(page):
    expect(page.locator(".loading, [aria-busy=true], .waiting")).to_have_count(0)


def connection(page):
    return page.locator(".connection")
