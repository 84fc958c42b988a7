"""Every view: usable by everyone, inside its screen, and about this campaign's game alone."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import LAPTOP, PHONE
from tests.browser.every_form.tables import set_world
from tests.browser.gestures import choose, dialog, fill, go_to, press, settle, submit
from tests.browser.insides import opened_up, run
from tests.browser.staging import stage
from tests.browser.tour import GM_VIEWS, game_masters_tour, players_tour, tour_of_parties

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
SERIOUS_FAULTS = """async () => {
  const { violations } = await axe.run(document.querySelector("dialog:last-of-type") ?? document, {
    resultTypes: ["violations"],
  });
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}"""
ERA_WORDS = re.compile(r"q.?ort|soak|arrow|enchant", re.IGNORECASE)


@pytest.fixture(scope="module")
def staged(server):
    return stage(server)


def one_view(page):
    expect(page.get_by_text("The Orc Road").first).to_be_visible()
    yield "the page"


@pytest.mark.parametrize(
    ("seat", "tour", "device", "colors"),
    [
        ("gm", game_masters_tour, LAPTOP, "dark"),
        ("player", players_tour, PHONE, "light"),
        ("display", one_view, LAPTOP, "dark"),
        ("owner", one_view, PHONE, "light"),
        ("world", tour_of_parties, PHONE, "light"),
    ],
    ids=["gm", "player", "display", "owner", "parties"],
)
def test_axe_finds_no_serious_fault_and_nothing_spills_sideways(server, staged, sit, seat, tour, device, colors):
    if not AXE.exists():
        pytest.skip("axe-core is not installed. Run `npm install`.")
    if seat == "world":
        link = set_world(server)["game master"]
    else:
        link = server.owner_link if seat == "owner" else getattr(staged, seat).link
    page = sit(link, device | {"color_scheme": colors, "reduced_motion": "reduce"})
    page.evaluate(AXE.read_text("utf-8"))
    faults = []
    for view in tour(page):
        faults += [f"{view}: {fault}" for fault in page.evaluate(SERIOUS_FAULTS)]
        assert page.evaluate("document.documentElement.scrollWidth") <= device["viewport"]["width"], view
    assert faults == []


def test_another_game_shows_nothing_of_era_in_any_view_or_form(server, sit):
    gm = server.new_campaign("Lost Mine", "other")
    sword = {"name": "Sword", "kind": "weapon", "damage": "1d8"}
    gm.do("create_character", name="Tordek", hp=20, party=True, gear=[sword])
    page = opened_up(sit(gm.link))

    def assert_clean():
        settle(page)
        assert ERA_WORDS.findall(page.locator("#page").text_content()) == []

    for view in reversed(GM_VIEWS):
        go_to(page, view)
        assert_clean()
    for step in ("Tordek", "More for Tordek", "Edit the sheet"):
        press(page, step)
        assert_clean()
    forms = run(page, "(own) => own.offeredCommands().map(({ type }) => own.openCommand(type)).length")
    expect(page.locator("dialog")).to_have_count(forms + 2)
    assert forms > 30
    assert_clean()


def test_a_levels_campaign_checks_fires_and_sweeps(server, sit):
    gm = server.new_campaign("Cold War", "levels")
    gun = {"name": "Sten", "kind": "gun", "rate": 10, "damage": "1d6", "ammunition": 30}
    gm.do("create_character", name="Vera", hp=10, party=True, levels={"stealth": 5}, gear=[gun])
    gm.do("create_character", name="Sentry", hp=100, hidden=False)
    page = sit(gm.link)
    press(page, "Vera")
    press(page, "Check")
    fill(page, "Skill", "stealth")
    fill(page, "Number to beat", 4)
    expect(page.get_by_role("status", name="The odds")).to_contain_text("60%")
    submit(page, "Roll")
    press(page, "Attack")
    submit(page, "Roll")
    press(page, "Attack")
    press(page, "Burst")
    fill(page, "Width (feet)", 12)
    choose(page, "Character", "Sentry")
    submit(page, "Roll")
    expect(dialog(page)).to_contain_text("19 loaded")
    assert [entry.kind for entry in gm.log(after=3)] == ["level_check", "fire", "burst"]


def test_an_edit_sends_only_what_was_changed(gm, sit):
    gm.do("create_character", id="mira", name="Mira", hp=12, party=True, gm_notes="Owes money.")
    page = sit(gm.link)
    for step in ("Mira", "More for Mira", "Edit the sheet"):
        press(page, step)
    fill(page, "Hit points", 15)
    fill(page, "Game master's notes", "")
    gm.do("edit_character", character="mira", name="Mira the Bold")
    submit(page, "Save")
    mira = gm.state().state["characters"]["mira"]
    assert (mira["name"], mira["hp"]["max"], mira.get("gm_notes")) == ("Mira the Bold", 15, None)


def test_a_player_with_two_characters_and_long_names_stays_inside_the_phone(gm, sit):
    name = "Sir Bartholomew Fitzwilliam-Throckmorton the Third of the Salt Marshes"
    gm.do("create_character", id="mira", name="Mira", hp=12, party=True)
    gm.do("create_character", id="knight", name=name, hp=30, party=True)
    phone = sit(gm.invite("Ann", "player", ["mira", "knight"]).link, PHONE)
    press(phone, name)
    expect(phone.get_by_text("30 / 30")).to_be_visible()
    assert phone.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
