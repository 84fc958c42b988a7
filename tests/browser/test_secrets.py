"""No screen for the table holds a secret, even for a moment, and even on a game master's device."""

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import button, dialog, go_to, press, settle
from tests.browser.marking import MARK, Marker
from tests.browser.staging import stage

# Whenever a screen for the table changes, this notes each mark in its text, attributes, fields and title.
WATCH = """(mark) => {
  window.marksSeen = new Set();
  window.bannersSeen = new Set();
  const look = () => {
    bannersSeen.add(document.querySelector(".banner.past strong")?.textContent.split(" · ")[0]);
    if (!document.querySelector(".page.display, .page.as-another") && document.title.endsWith("Game master")) return;
    const typed = [...document.querySelectorAll("input, textarea")].map((field) => field.value);
    const all = [document.documentElement.outerHTML, ...typed].join(" ").toLowerCase();
    for (const [found] of all.matchAll(new RegExp(mark, "g"))) marksSeen.add(found);
  };
  const changes = { subtree: true, childList: true, attributes: true, characterData: true };
  new MutationObserver(look).observe(document, changes);
  look();
}"""
CONTROLS = "main :is(button:enabled, a.page-link, summary):visible"
# Controls that look alike and stand in like places open alike things.
SORTS = "(all) => all.map((each) => [each.className, each.parentElement.className, each.closest('ul')?.className] + '')"


@pytest.fixture(scope="module")
def marked(server):
    gm, player, display = stage(server)
    marker = Marker(server, gm, server.invite(gm, "Confidant").seats().you.id)
    marker.switches = marker.mark_every_command()
    gm.do("end_session")
    gm.do("start_session")
    marker.session = gm.sessions()[-1].number
    word, picture = marker.word, marker.picture
    gm.do("write_page", id="lair", title="Lair", text=f"{word('a hidden page')} ![[{picture('in a hidden page')}.png]]")
    passages = f"%%{word('a passage')} ![[{picture('in a passage')}.png]]%%\n\n> [!secret]\n> {word('a callout')}"
    gm.do("write_page", id="ford", title="Ford", text=f"Reeds. {passages}\n\n![[Lair]]", hidden=False)
    gm.do("note", text=f"See *the* [[Ford]]. %%{word('a passage in a note')}%%\n\n![[Ford]]")
    gm.do("set_portrait", character="gorzag", picture=picture("a hidden foe's portrait"))
    gm.do("write_page", id="slip", title="A slip", text=word("a page that was shown, and then hidden"))
    gm.do("show", page="slip")
    gm.do("hide_page", page="slip")
    gm.do("show", page="ford")
    gm.do("show", picture=picture("a whispered picture"), caption=word("its caption"), to=["Confidant"])
    gm.do("note", text=word("a note that was undone"))
    gm.do("undo")
    return gm, player, display, marker


def watched(page):
    expect(page.locator(".page")).to_be_visible()
    page.evaluate(WATCH, MARK.pattern)
    return page


def assert_no_secret(page, marker, seat):
    seen = set(page.evaluate("[...marksSeen]"))
    assert sorted(marker.sources[mark] for mark in seen & marker.secrets_from(seat)) == []
    return seen


def views_of(page):
    return page.get_by_role("navigation").get_by_role("button").all_inner_texts()


def close_dialogs(page):
    while page.locator("dialog").count():
        page.keyboard.press("Escape")


def explore(page):
    """Open every view, and in each, one of every sort of control."""
    for view in views_of(page):
        go_to(page, view)
        settle(page)
        sorts = page.locator(CONTROLS).evaluate_all(SORTS)
        for sort in dict.fromkeys(sorts):
            go_to(page, view)
            settle(page)
            if sort in (now := page.locator(CONTROLS).evaluate_all(SORTS)):
                page.locator(CONTROLS).nth(now.index(sort)).click()
                settle(page)
                close_dialogs(page)


def with_secrets_on_screen(page, marker):
    """A game master's page that has fetched all it can, and holds drafts, an announcement and a refusal."""
    for view in views_of(page):
        go_to(page, view)
        settle(page)
        for field in page.locator(":is(input[type=search], input[type=text], textarea):enabled:visible").all():
            if not field.input_value():
                field.press_sequentially(marker.word(f"typed in {view}"))
    name = marker.word("a refusal")
    marker.gm.do("create_character", name=name, hp=1, resources={name: 0})
    go_to(page, "Table")
    page.keyboard.press("Control+k")
    page.keyboard.type(name)
    page.keyboard.press("Enter")
    press(page, f"Spend 1 of {name}")
    expect(page.locator(".toast")).to_contain_text(name)
    return page


def test_every_way_to_keep_a_secret_is_marked(marked):
    _, player, _, marker = marked
    assert {switch for _, switch in marker.switches} == {"secret", "hidden", "blind", "to"}
    sources = " ".join(marker.sources[mark] for mark in marker.secrets_from(player))
    assert all(text in sources for text in ("gm_notes", "true_name", "cue", "complication", "creature", "encounter"))


def test_view_as_holds_no_secret_now_or_in_the_past(marked, sit):
    gm, player, display, marker = marked
    page = with_secrets_on_screen(watched(sit(gm.link)), marker)
    close_dialogs(page)
    go_to(page, "Seats")
    press(page, "View as Television")
    expect(page.locator(".shown-page")).to_contain_text("Reeds.")
    gm.do("note", text=marker.word("a note written meanwhile"), secret=True)
    assert_no_secret(page, marker, display)
    press(page, "Back to my screen")
    go_to(page, "Seats")
    press(page, "View as Ann")
    explore(page)
    go_to(page, "History")
    while button(page, "Older").count():
        press(page, "Older")
        settle(page)
    for _ in range(3):
        press(page, "One entry back")
        settle(page)
    expect(page.get_by_text("You are looking at the past")).to_be_visible()
    for view in views_of(page):
        go_to(page, view)
        settle(page)
    assert len(assert_no_secret(page, marker, player)) > 20


def test_the_display_and_a_playback_hold_no_secret(server, marked, sit):
    gm, _, display, marker = marked
    wall, page = watched(sit(display.link)), with_secrets_on_screen(watched(sit(gm.link)), marker)
    expect(wall.locator(".shown-page")).to_contain_text("Reeds.")
    for session, pace in ((marker.session, 0.6), (marker.session - 1, 0.05)):
        server.ask(gm, "POST", "/playback", json={"session": session, "seconds_per_entry": pace})
        page.wait_for_function("(banner) => bannersSeen.has(banner)", arg=f"Previously, in session {session}")
        gm.do("note", text=marker.word("a note written meanwhile"), secret=True)
        expect(page.get_by_text("Previously, in session")).to_have_count(0)
    expect(dialog(page)).to_contain_text("Resources")
    for screen in (wall, page):
        assert len(assert_no_secret(screen, marker, display)) > 3
