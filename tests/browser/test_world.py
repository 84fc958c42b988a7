"""The World tab, as a game master and a player use it."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.gestures import choose, dialog, fill, go_to, press, slide, submit, tick


def open_page(page, title):
    go_to(page, "World")
    page.locator(".page-row", has_text=title).click()
    expect(page.get_by_role("heading", name=title)).to_be_visible()


@pytest.fixture
def ford(gm):
    return gm.do("write_page", id="ford", title="Reed Ford", text="A toll bridge. %%Trolls.%%", hidden=False).position


def test_a_page_is_written_with_a_completed_link_and_revealed_a_passage_at_a_time(server, gm, sit, ford):
    screen, phone = sit(gm.link), sit(server.invite(gm, "Ann").link, PHONE)
    go_to(screen, "World")
    press(screen, "New page")
    fill(screen, "Title", "Baron Vessek")
    text = screen.get_by_label("Text", exact=True)
    text.press_sequentially("%%A vampire.%% He owns [[ree")
    expect(screen.get_by_role("option", name="Reed Ford")).to_be_visible()
    text.press("Enter")
    expect(text).to_have_value("%%A vampire.%% He owns [[Reed Ford]]")
    press(screen, "Save")
    press(screen, "Reveal to the table")
    open_page(phone, "Baron Vessek")
    expect(phone.locator("article .prose")).to_have_text("He owns Reed Ford")
    press(screen, "Reveal")
    expect(phone.locator("article .prose")).to_have_text("A vampire. He owns Reed Ford")
    gm.do("undo")
    expect(phone.locator("article .prose")).to_have_text("He owns Reed Ford")
    phone.get_by_role("link", name="Reed Ford").click()
    expect(phone.get_by_role("link", name="Baron Vessek")).to_be_visible()
    phone.go_back()
    expect(phone.get_by_role("heading", name="Baron Vessek")).to_be_visible()


def test_typed_text_outlasts_a_reload_and_a_refusal(gm, sit, ford):
    screen = sit(gm.link)
    open_page(screen, "Reed Ford")
    press(screen, "Edit")
    fill(screen, "Text", "Mine.")
    gm.do("write_page", id="ford", title="Reed Ford", text="Theirs.")
    screen.reload()
    press(screen, "Save")
    expect(screen.locator(".clash pre")).to_have_text(["Mine.", "Theirs."])
    expect(screen.get_by_label("Text", exact=True)).to_have_value("Mine.")
    press(screen, "Keep both")
    press(screen, "Save")
    expect(screen.locator("article .prose")).to_have_text("Theirs. Mine.")


def type_at(page, key, text):
    page.get_by_label("Text", exact=True).click()
    page.keyboard.press(f"ControlOrMeta+{key}")
    page.keyboard.type(text)


def test_two_people_edit_one_page_and_its_secrets_stay(server, gm, sit):
    gm.do("write_page", id="ford", title="Reed Ford", text="A bridge. %%Trolls.%%\n\nA toll.", hidden=False)
    gm.do("open_page", page="ford")
    screen, phone = sit(gm.link), sit(server.invite(gm, "Ann").link, PHONE)
    for page in (screen, phone):
        open_page(page, "Reed Ford")
        press(page, "Edit")
    type_at(screen, "Home", "%%Old.%% Stone. ")
    fill(screen, "Tags", "north")
    type_at(phone, "End", " It is 100%% theft.")
    press(screen, "Save")
    expect(screen.locator("article .prose")).to_contain_text("Stone.")
    press(phone, "Save")
    expect(phone.locator("article .prose")).to_have_text("Stone. A bridge. A toll. It is 100%% theft.")
    read = gm.page("ford")
    assert (read.text, read.tags) == (
        "%%Old.%% Stone. A bridge. %%Trolls.%%\n\nA toll. It is 100%\\% theft.",
        ("north",),
    )


def test_a_diary_is_kept_from_the_others_and_never_from_its_author(server, gm, sit):
    ann, ben = server.invite(gm, "Ann"), server.invite(gm, "Ben")
    goal = gm.do("add_goal", title="Get home").outcome["id"]
    screen, phone = sit(gm.link), sit(ann.link, PHONE)
    go_to(phone, "World")
    press(phone, "New page")
    fill(phone, "Title", "Diary")
    tick(phone, "Keep it from other players")
    choose(phone, "Kind", "Write-up")
    choose(phone, "Goal", "Get home")
    fill(phone, "Text", "---\nDay 1: rain.")
    press(phone, "Save")
    expect(phone.locator("article .prose")).to_have_text("Day 1: rain.")
    read = ann.page(ann.pages()[0].id)
    assert (read.kind, read.goal, ben.pages()) == ("write-up", goal, [])
    press(phone, "Reveal to the table")
    open_page(screen, "Diary")
    expect(screen.get_by_text("Shown to Ann")).to_have_count(0)
    press(screen, "More for Diary")
    press(screen, "Hide it")
    expect(screen.get_by_text("Shown to Ann")).to_be_visible()
    press(phone, "Edit")
    type_at(phone, "End", " Sun.")
    press(phone, "Save")
    expect(phone.locator("article .prose")).to_have_text("Day 1: rain. Sun.")
    assert ben.pages() == []


def test_a_page_made_from_a_diary_starts_private(server, gm, sit):
    ann, ben = server.invite(gm, "Ann"), server.invite(gm, "Ben")
    written = ann.do("write_page", title="Diary", text="I fear [[Ben]].", hidden=True).position
    open_page(phone := sit(ann.link, PHONE), "Diary")
    phone.locator(".unwritten").click()
    expect(phone.get_by_label("Keep it from other players")).to_be_checked()
    press(phone, "Cancel")
    open_page(phone, "Diary")
    press(phone, "Edit")
    type_at(phone, "End", " Truly.")
    gm.do("undo", position=written)
    phone.reload()
    press(phone, "Save")
    expect(phone.get_by_role("main").get_by_role("alert")).to_contain_text("It may have been removed or undone.")
    press(phone, "Make a new page of my text")
    expect(phone.get_by_label("Keep it from other players")).to_be_checked()
    press(phone, "Save")
    expect(phone.locator("article .prose")).to_have_text("I fear Ben. Truly.")
    assert ben.pages() == []


def test_a_players_percent_signs_cause_no_clash(server, gm, sit):
    ann = server.invite(gm, "Ann")
    ann.do("write_page", id="odds", title="Odds", text="I am 100%% sure.\n\nThe end.")
    open_page(phone := sit(ann.link, PHONE), "Odds")
    press(phone, "Edit")
    type_at(phone, "Home", "Top %% x\n")
    gm.do("write_page", id="odds", title="Odds", text=gm.page("odds").text + " Or not.")
    press(phone, "Save")
    expect(phone.locator("article .prose")).to_have_text("Top %% x I am 100%% sure. The end. Or not.")


def test_a_reveal_first_says_which_hidden_pages_are_named(gm, sit):
    for title in ("The crypt", "The traitor"):
        gm.do("write_page", title=title, text="")
    gm.do("write_page", id="tale", title="A tale", text="Of [[The crypt]]. %%And [[The traitor]].%%")
    open_page(screen := sit(gm.link), "A tale")
    press(screen, "Show")
    expect(dialog(screen)).to_contain_text("“The crypt”")
    press(screen, "Go on")
    expect(screen.get_by_label("Only to some seats")).to_be_visible()
    press(screen, "Close")
    press(screen, "Reveal to the table")
    expect(dialog(screen)).to_contain_text("1 hidden page: “The crypt”.")
    assert gm.page("tale").hidden
    submit(screen, "Reveal anyway")
    expect(screen.locator("article .warning")).to_contain_text("“The crypt”")
    press(screen, "Reveal")
    expect(dialog(screen)).to_contain_text("“The traitor”")


def test_a_search_for_a_phrase_and_the_world_of_the_past(gm, sit, ford):
    gm.do("write_page", id="ford", title="Troll Ford", text="No bridge, no toll.")
    gm.do("write_page", title="The inn", text="By the toll bridge.")
    gm.do("note", text="We cross the toll bridge.")
    gm.do("note", text="The bridge takes its toll.")
    go_to(screen := sit(gm.link), "World")
    fill(screen, "Search the world", "“toll bridge”")
    expect(screen.locator(".page-row .hint")).to_have_text(["By the toll bridge.", "We cross the toll bridge."])
    go_to(screen, "History")
    fill(screen, "Search", '"toll bridge"')
    expect(screen.get_by_role("main").locator(".entry")).to_contain_text(["We cross the toll bridge."])
    expect(screen.get_by_role("main").locator(".entry")).to_have_count(1)
    slide(screen, "Position in the log", ford)
    go_to(screen, "World")
    expect(screen.locator(".page-row .name")).to_have_text(["Reed Ford"])


def test_no_tab_destroys_the_draft_of_another(gm, sit, ford):
    first = sit(gm.link)
    (second := first.context.new_page()).goto(str(gm.link))
    for tab in (first, second):
        open_page(tab, "Reed Ford")
        press(tab, "Edit")
    type_at(first, "Home", "First. ")
    type_at(second, "End", " Second.")
    go_to(second, "History")
    go_to(second, "World")
    press(second, "New page")
    fill(second, "Title", "Third")
    first.reload()
    expect(first.get_by_label("Text", exact=True)).to_have_value("First. A toll bridge. %%Trolls.%%")
    second.close()
    press(first, "Save")
    press(first, "Go on editing")
    press(first, "Save")
    expect(first.locator("article .prose")).to_contain_text("Second.")
    assert gm.page("ford").text == "First. A toll bridge. %%Trolls.%% Second."
    press(first, "All pages")
    expect(first.locator(".page-row", has_text="Not saved")).to_contain_text(["Third"])


def test_a_draft_from_an_earlier_release_is_still_there(gm, sit, ford):
    screen, seat = sit(gm.link), gm.seats().seats[0]
    draft = {
        "id": "ford",
        "title": "Reed Ford",
        "text": "A toll road. %%Trolls.%%",
        "revision": ford,
        "isTouched": True,
    }
    shelf = [f"drafts:{gm.link.campaign}:{seat.id}", {"ford": draft}]
    screen.evaluate("([name, drafts]) => localStorage.setItem(name, JSON.stringify(drafts))", shelf)
    gm.do("write_page", id="ford", title="Reed Ford", text="A toll bridge. %%Ogres.%%")
    go_to(screen, "World")
    screen.locator(".page-row", has_text="Not saved").click()
    press(screen, "Save")
    expect(screen.locator("article .prose")).to_contain_text("A toll road.")
    assert gm.page("ford").text == "A toll road. %%Ogres.%%"


def test_a_save_waits_out_a_dropped_connection(own_server, sit):
    screen = sit(own_server.new_campaign().link)
    go_to(screen, "World")
    press(screen, "New page")
    fill(screen, "Title", "The storm")
    fill(screen, "Text", "It blew all night.")
    own_server.kill()
    press(screen, "Save")
    own_server.start()
    expect(screen.locator("article .prose")).to_have_text("It blew all night.")


def test_a_page_runs_no_script_and_loads_nothing(gm, sit):
    text = '<img src=x onerror="alert(1)"> [a](javascript:alert(1)) ![b](https://example.invalid/b.png) &lt;b&gt;'
    gm.do("write_page", title="Mischief", text=text)
    open_page(screen := sit(gm.link), "Mischief")
    expect(screen.locator("article .prose")).to_have_text('<img src=x onerror="alert(1)"> a b <b>')
    assert screen.locator("article .prose :is(img, b, [href^=javascript])").count() == 0


def test_a_note_in_the_log_leads_to_its_page(gm, sit, ford):
    gm.do("note", text="**Dusk** at [[Reed Ford|the ford]].")
    screen = sit(gm.link)
    expect(screen.locator(".entry strong")).to_have_text("Dusk")
    screen.get_by_role("link", name="the ford").click()
    expect(screen.get_by_role("heading", name="Reed Ford")).to_be_visible()


def test_a_folder_is_previewed_and_imported(gm, sit, tmp_path):
    for path in ("Places/Café.md", "Inn.md", ".obsidian/app.json"):
        (file := tmp_path / "notes" / path).parent.mkdir(parents=True, exist_ok=True)
        file.write_text("Warm.")
    go_to(screen := sit(gm.link), "World")
    press(screen, "Import")
    screen.get_by_label("Choose a folder").set_input_files(tmp_path / "notes")
    expect(screen.get_by_text("2 pages to add")).to_be_visible()
    assert gm.pages() == []
    submit(screen, "Import")
    expect(screen.locator(".page-row .name")).to_have_text(["Café", "Inn"])
    assert [(each.folder, each.kind) for each in gm.pages()] == [("Places", "place"), ("", "lore")]


def test_a_link_opens_a_page_at_its_part_and_a_callout_unfolds(server, gm, sit):
    rooms = "".join(f"## {floor}\n\n### Beds\n\n{floor} beds.\n\n" + "Dust.\n\n" * 30 for floor in "AB")
    rooms += "> [!note]- Attic\n> - C beds. ^C"
    gm.do("write_page", id="inn", title="Inn", text=rooms, hidden=False)
    text = "[[Inn#B#Beds|Sleep]] or [[Inn#^c|rest]].\n\n> [!tip]- Prices\n> ==Two== coppers."
    gm.do("write_page", id="town", title="Town", text=text, hidden=False)
    phone = sit(server.invite(gm, "Ann").link, PHONE)
    open_page(phone, "Town")
    expect(phone.locator("mark")).to_be_hidden()
    phone.get_by_text("Prices").click()
    expect(phone.locator("mark")).to_be_visible()
    for link, words in (("Sleep", "B beds."), ("rest", "C beds.")):
        phone.get_by_role("link", name=link).click()
        expect(phone.get_by_text(words)).to_be_in_viewport()
        phone.go_back()
