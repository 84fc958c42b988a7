"""The calendar, pictures and the chronicle, as a game master and a player use them."""

import io
import re

from playwright.sync_api import expect
from pypdf import PdfReader

from tests.browser.conftest import PHONE
from tests.browser.gestures import dialog, fill, go_to, press, submit, type_in
from tests.support.cast import hero
from tests.support.pictures import painted


def choose_picture(page, name, color):
    with page.expect_file_chooser() as chooser:
        press(page, name)
    assert ".avif" in chooser.value.element.get_attribute("accept")
    chooser.value.set_files({"name": "a.avif", "mimeType": "image/avif", "buffer": painted(color, format="AVIF")})


def is_drawn(picture):
    expect(picture).to_have_js_property("naturalWidth", 40)


def test_the_calendar_reminds_the_game_master_and_dates_the_log(gm, sit):
    page = sit(gm.link)
    go_to(page, "Goals")
    press(page, "Set one up")
    press(page, "Make your own")
    for label, text in {"Name": "Thaw", "Days": 30, "Day": 29, "Month": 1, "Year": 412}.items():
        type_in(page.get_by_role("textbox" if label == "Name" else "spinbutton", name=label, exact=True), text)
    submit(page, "Set")
    press(page, "Add an event")
    fill(page, "What is coming", "The raid")
    fill(page, "In how many days", 2)
    submit(page, "Add")
    press(page, "Pass time")
    fill(page, "Days", 2)
    submit(page, "Pass time")
    expect(page.locator(".reminder")).to_contain_text("Today: The raid")
    expect(page.locator(".world-day")).to_have_text(["1 Thaw 413", "29 Thaw 412"])
    gm.do("undo")
    expect(page.locator(".reminder")).to_have_count(0)
    expect(page.locator(".world-day")).to_have_text(["29 Thaw 412"])


def test_a_portrait_is_chosen_and_a_picture_and_a_page_are_shown(server, gm, sit):
    gm.send(hero())
    screen, phone = sit(gm.link), sit(server.invite(gm, "Ann", characters=["mira"]).link, PHONE)
    display = sit(server.invite(gm, "Display", "viewer").link)
    phone.get_by_role("button", name="More for Mira").click()
    choose_picture(phone, "Choose a portrait", "red")
    is_drawn(display.locator(".card .portrait"))
    press(screen, "Menu")
    choose_picture(screen, "Show a picture", "blue")
    fill(screen, "Caption", "A letter")
    submit(screen, "Show")
    for page in (phone, display):
        is_drawn(page.get_by_role("img", name="A letter"))
    press(screen, "Put it away")
    expect(dialog(phone)).to_have_count(0)
    go_to(screen, "World")
    press(screen, "New page")
    fill(screen, "Title", "The map")
    choose_picture(screen, "Picture", "green")
    expect(screen.get_by_label("Text", exact=True)).not_to_be_empty()
    press(screen, "Save")
    press(screen, "Show")
    submit(screen, "Show")
    for page in (phone, display):
        is_drawn(page.locator(".shown-page img"))


def test_a_players_new_picture_is_in_the_preview_before_the_page_is_saved(server, gm, sit):
    phone = sit(server.invite(gm, "Ann").link, PHONE)
    go_to(phone, "World")
    press(phone, "New page")
    choose_picture(phone, "Picture", "green")
    expect(phone.get_by_label("Text", exact=True)).not_to_be_empty()
    press(phone, "Preview")
    is_drawn(phone.locator(".prose img"))


def test_a_past_session_is_entered_and_a_recap_is_written_up(gm, sit):
    page = sit(gm.link)
    go_to(page, "History")
    press(page, "Enter a past session")
    for label, text in {"Number": 41, "Played on": "2024-03-09", "Write-up": "It rained."}.items():
        fill(page, label, text)
    submit(page, "Enter")
    expect(page.get_by_role("main")).to_contain_text("Mar 9, 2024")
    gm.do("start_session", title="The ford")
    gm.do("note", text="We paid **dearly**.")
    expect(page.get_by_role("button", name="Recap")).to_have_count(2)
    press(page, "Recap")
    expect(dialog(page).locator("strong")).to_have_text("dearly")
    press(page, "Write it up")
    press(page, "Save")
    expect(page.locator("article .prose")).to_contain_text("We paid dearly.")
    assert [each.title for each in gm.pages(kind="write-up")] == ["Session 41", "Session 42: The ford"]


def test_the_printed_book_has_true_page_numbers_and_no_empty_page(gm, sit, tmp_path):
    gm.send(hero())
    for number, length in enumerate((3, 70, 0, 25, 140), 1):
        gm.do("start_session", title=f"Chapter{number}")
        for _ in range(length // 10):
            gm.do("note", text="\n\n".join(["On and on they went, over hill and dale. " * 6] * 10))
        gm.do("end_session")
    for name in ("Abbey", "Bridge", "Castle"):
        gm.do("write_page", title=name, kind="place", text="Stones upon stones.\n\n" * 30, hidden=False)
    gm.do("write_page", title="A draft", kind="write-up", session=1, text="Not yet.")
    page = sit(gm.link)
    press(page, "Menu")
    with page.expect_download() as download:
        press(page, "Save the chronicle as a book")
    expect(page.get_by_text("can't read: A draft.")).to_be_visible()
    download.value.save_as(file := tmp_path / "book.html")
    page.goto(file.as_uri())
    sheets = [each.extract_text() for each in PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True))).pages]
    listed = dict(re.findall(r"(Chapter\d|Abbey|Bridge|Castle)\s*(\d+)", sheets[1]))
    found = {name: next(str(at) for at, text in enumerate(sheets[2:], 3) if name in text) for name in listed}
    assert (listed, len(listed)) == (found, 7)
    assert all(len(text.strip()) > 5 for text in sheets)


def test_each_seat_writes_up_its_own(server, gm, sit):
    gm.do("start_session")
    gm.do("write_page", title="The official one", text="Dull.", kind="write-up", session=1, hidden=False)
    gm.do("note", text="We paid.")
    page = sit(server.invite(gm, "Ann").link)
    for is_new in (True, False):
        go_to(page, "History")
        press(page, "Recap")
        press(page, "Write it up")
        if is_new:
            press(page, "Save")
        expect(page.locator("article .prose")).to_contain_text("We paid.")
    assert [each.title for each in gm.pages(kind="write-up")] == ["Session 1, by Ann", "The official one"]
