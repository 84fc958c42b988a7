"""A whole evening, played only through the pages."""

from playwright.sync_api import expect

from tests.browser.conftest import HOME_NETWORK, PHONE
from tests.browser.gestures import button, choose, choose_game, connection, dialog, fill, go_to, press, settle, submit


def over_plain_http(link):
    """By a name that isn't localhost, as on a home network."""
    return link.replace("127.0.0.1", HOME_NETWORK)


def take_link(gm):
    expect(gm.get_by_role("img", name="QR code of the link")).to_be_visible()
    link = gm.get_by_label("Link", exact=True).input_value()
    press(gm, "Copy link")
    expect(gm.get_by_text("Copied.")).to_be_visible()
    press(gm, "Close")
    return over_plain_http(link)


def add(page, opener, **fields):
    press(page, opener)
    for label, value in fields.items():
        if label == "Kind":
            choose(page, label, value)
        else:
            fill(page, label, value)
    submit(page, "Add")


def card(page, name):
    return page.locator(".card", has_text=name)


def test_an_evening_at_three_screens_through_a_restart(own_server, sit):
    gm = sit(over_plain_http(own_server.owner_link))
    assert gm.evaluate("[isSecureContext, crypto.randomUUID, navigator.clipboard]") == [False, None, None]
    press(gm, "New campaign")
    fill(gm, "Name", "The Orc Road")
    choose_game(gm, "Era")
    press(gm, "Create")

    # The empty page says what to do first.
    add(gm, "Add a character", **{"Name": "Mira", "Hit points": 12, "Q'ort": 6})
    add(gm, "Add foes", **{"Name": "Gorzag", "Hit points": 9, "Armor": "leather"})
    press(gm, "Invite a player")
    fill(gm, "Name", "Ann")
    dialog(gm).get_by_label("Mira").check()
    press(gm, "Make the link")
    phone = sit(take_link(gm), PHONE)
    press(gm, "Add a display")
    press(gm, "Make the link")
    display = sit(take_link(gm))
    press(gm, "Start the first session")
    fill(gm, "Title", "The ford")
    submit(gm, "Start")
    expect(display.get_by_role("banner")).to_contain_text("Session 1: The ford")

    add(phone, "Add gear", **{"Name": "Short bow", "Kind": "Bow", "Draw (lb)": 30})
    add(phone, "Add gear", **{"Name": "Swift", "Kind": "Arrow", "Grains": 150})
    press(gm, "Mira")
    press(gm, "More for Swift")
    press(gm, "Enchant")
    choose(gm, "Spell", "Returning: binds 2, recalls for 1")
    submit(gm, "Enchant")
    press(gm, "Close")
    expect(phone.get_by_text("2 bound")).to_be_visible()

    # A note starts as a secret, and a foe starts hidden.
    fill(gm, "Note", "Gorzag fears fire.")
    press(gm, "Write")
    press(gm, "Initiative")
    press(gm, "Everyone")
    fill(gm, "Initiative of Mira", "15")
    fill(gm, "Initiative of Gorzag", "3")
    submit(gm, "Roll for 2")
    expect(phone.get_by_role("heading", name="Your turn, Mira")).to_be_visible()
    expect(display.get_by_role("heading", name="Mira's turn")).to_be_visible()
    expect(gm.locator(".working p")).to_have_text("Order: Mira (15), Gorzag (3).")
    for page in (phone, display):
        assert "Gorzag" not in page.content()
    press(gm, "Reveal Gorzag")

    # The odds come before the roll, and real dice go in face by face.
    press(gm, "Attack with Mira")
    expect(gm.get_by_role("status", name="The odds")).to_contain_text("%to hit")
    dialog(gm).get_by_label("Real dice").check()
    for handful, faces in {"Attack": (9, 8), "Defense": (2, 3), "Damage": (4, 1), "Soak": (3, 2)}.items():
        for number, face in enumerate(faces, 1):
            fill(gm, f"{handful}, die {number}", face)
    submit(gm, "Roll")
    expect(card(gm, "Gorzag")).to_contain_text("4 / 9")
    expect(display.get_by_label("The latest roll")).to_contain_text("Mira shoots Swift at Gorzag, and hits for 5.")
    assert "soak" not in display.get_by_role("main").text_content()

    # What is done while the server is away waits, and then happens once.
    own_server.kill()
    for page in (gm, phone, display):
        expect(connection(page)).to_contain_text("Offline")
    press(phone, "Recall Swift")
    expect(connection(phone)).to_have_text("Offline · 1 not saved yet")
    own_server.start()
    expect(connection(phone)).to_have_text("Live · saved")
    expect(phone.get_by_text("1 spent")).to_be_visible()
    expect(button(phone, "Recall Swift")).to_have_count(0)
    expect(gm.get_by_label("The log", exact=True).get_by_text("recalls Swift")).to_have_count(1)
    press(phone, "End turn")
    expect(display.get_by_role("heading", name="Gorzag's turn")).to_be_visible()

    # A wound is two taps and a number, and Ctrl+Z takes it back.
    press(gm, "Wound or heal Mira")
    gm.keyboard.type("7\n")
    expect(card(display, "Mira")).to_contain_text("5 / 12")
    expect(dialog(gm)).to_have_count(0)
    gm.keyboard.press("Control+z")
    expect(dialog(gm)).to_contain_text("Mira, hit points: 5 → 12")
    submit(gm, "Undo")
    expect(phone.get_by_text("12 / 12")).to_be_visible()

    press(phone, "d6")
    press(phone, "d6")
    press(phone, "Real dice")
    press(phone, "Roll")
    fill(phone, "The faces, as they fell, die 1", 6)
    fill(phone, "The faces, as they fell, die 2", 5)
    submit(phone, "Enter the roll")
    expect(display.get_by_label("The latest roll").get_by_role("strong")).to_have_text("11")

    gm.keyboard.press("Control+k")
    gm.keyboard.type("mira 12\n")
    expect(card(display, "Mira")).to_contain_text("Down")
    for step in ("Mira", "More for Mira", "Declare dead"):
        press(gm, step)
    fill(gm, "Cause", "an axe at the ford")
    submit(gm, "Declare death")
    press(gm, "Close")
    go_to(gm, "Memorial")
    press(gm, "Hold the funeral")
    fill(gm, "Eulogy", "She always came back.")
    submit(gm, "Hold a funeral")
    go_to(phone, "Memorial")
    expect(phone.locator(".stone")).to_contain_text("She always came back.")

    go_to(phone, "History")
    press(phone, "Recap")
    settle(phone)
    expect(dialog(phone)).to_contain_text("an axe at the ford")
    for page in (phone, display):
        assert "fears fire" not in page.content()
