"""All that a page holds can be read: with large text, in a crowd, and without a mouse."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import LAPTOP, PHONE
from tests.browser.gestures import fill, go_to, press, slide
from tests.browser.staging import stage
from tests.browser.tour import game_masters_tour, players_tour

BROKEN_WORDS = """() => {
  const within = document.querySelector("dialog:last-of-type") ?? document;
  const faults = new Set();
  for (const control of within.querySelectorAll("button, .button, summary, .tick, .label")) {
    const texts = document.createTreeWalker(control, NodeFilter.SHOW_TEXT);
    const frame = control.getBoundingClientRect();
    const isClipped = getComputedStyle(control).overflowX !== "visible" || control.querySelector(".entry-text");
    while (texts.nextNode()) {
      for (const { 0: word, index } of texts.currentNode.data.matchAll(/[\\p{L}\\d]+/gu)) {
        const range = new Range();
        range.setStart(texts.currentNode, index);
        range.setEnd(texts.currentNode, index + word.length);
        const pieces = [...range.getClientRects()];
        const spills = !isClipped && pieces.some(({ left, right }) => left < frame.left - 1 || right > frame.right + 1);
        if (pieces.length > 1 || spills) faults.add(`${word} in ${control.className}`);
      }
    }
  }
  if (document.documentElement.scrollWidth > screen.width || within.scrollWidth > within.clientWidth) {
    const parts = [...within.querySelectorAll(":not(.toasts)")];
    const widest = parts.findLast((each) => each.getBoundingClientRect().right > screen.width);
    faults.add(`${widest?.outerHTML.slice(0, 80)} spills sideways`);
  }
  return [...faults];
}"""
OUT_OF_SIGHT = """() => {
  const { bottom } = document.querySelector(".stage-cast").getBoundingClientRect();
  const all = [...document.querySelectorAll(".stage-cast li")];
  return all.filter((each) => each.getBoundingClientRect().bottom > Math.min(bottom, innerHeight) + 1).length;
}"""


@pytest.fixture(scope="module")
def staged(server):
    return stage(server)


@pytest.mark.parametrize(("seat", "tour"), [("gm", game_masters_tour), ("player", players_tour)], ids=["gm", "player"])
def test_text_at_twice_its_size_breaks_no_word_of_a_control(staged, sit, seat, tour):
    page = sit(getattr(staged, seat).link, PHONE | {"reduced_motion": "reduce"})
    page.context.new_cdp_session(page).send("Page.setFontSizes", {"fontSizes": {"standard": 32}})
    assert page.evaluate("getComputedStyle(document.documentElement).fontSize") == "32px"
    faults = []
    for view in tour(page):
        faults += [f"{view}: {fault}" for fault in page.evaluate(BROKEN_WORDS)]
    assert faults == []


def test_the_display_shows_every_foe_of_a_large_fight(gm, sit):
    gm.do("create_character", name="Hireling of the Salt Company", hp=9, party=True, count=30)
    gm.do("create_character", name="Goblin", hp=7, hidden=False, count=40)
    for letter in "ABCDEFGHIJKLMNOPQRST":
        gm.do("create_character", name=f"Captain {letter}", hp=7, hidden=False)
    cast = list(gm.state().state["characters"])
    gm.do("start_encounter", participants=[{"character": id} for id in cast])
    display = sit(gm.invite("Television", "viewer").link, LAPTOP)
    foes = display.get_by_label("Others").locator(".name")
    expect(foes).to_have_count(21)
    expect(foes.first).to_have_text("Goblin ×40")
    gm.do("wound", character=cast[30], amount=5)
    expect(foes).to_contain_text(["Goblin 1", "Goblin ×39"])
    expect(display.locator(".card")).to_have_count(30)
    display.wait_for_function(f"() => ({OUT_OF_SIGHT})() === 0")


def test_the_odds_have_a_bar_for_each_face_and_a_phone_can_ask_for_this_or_more(gm, sit):
    phone = sit(gm.link, PHONE)
    go_to(phone, "Log")
    fill(phone, "Dice to roll", "1d100")
    press(phone, "More for dice")
    press(phone, "Show the odds")
    expect(phone.locator(".odds-chart .bar")).to_have_count(100)
    slide(phone, "Total", 76)
    expect(phone.locator("figcaption")).to_contain_text("76 or more: 25% · exactly 76: 1%")
    fill(phone, "Roll", "1d1000")
    expect(phone.locator("figcaption")).to_contain_text("Each bar is 9 totals")
    fill(phone, "Roll", "3d6!")
    expect(phone.locator("figcaption")).to_contain_text("From 3 upward, 12.6 on average")
    expect(phone.locator(".odds-chart .bar")).to_have_count(41)
    fill(phone, "Roll", "-1d6!")
    expect(phone.locator("figcaption")).to_contain_text("From -1 downward")
    fill(phone, "Roll", "2d6")
    expect(phone.locator(".odds-chart .bar")).to_have_count(11)
    phone.locator(".odds-chart .bar").nth(8).tap()
    expect(phone.locator("figcaption")).to_contain_text("10 or more: 17%")
