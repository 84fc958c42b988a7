"""What a person does on a page, by the names that they see or hear."""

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


def fill(page, label, text):
    within_reach(page).get_by_label(label, exact=True).fill(str(text))


def choose(page, label, option):
    within_reach(page).get_by_role("combobox", name=label, exact=True).select_option(label=option)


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
