"""The pages speak like a person: no ids, backticks or field names, and sentences that read in order."""

import re
from itertools import pairwise
from pathlib import Path

import pytest
from playwright.sync_api import expect

from campaign.history.changes import changes_between
from campaign.rulesets.games.files import shipped_file
from tests.browser.conftest import PHONE
from tests.browser.gestures import dialog, go_to, settle
from tests.browser.insides import opened_up, run
from tests.browser.staging import stage
from tests.browser.tour import game_masters_tour, players_tour

CODE = re.compile(
    r"`|\b[a-z]+_[a-z_]+\b|\b[0-9a-f]{12,}\b|\bundefined\b|\bnull\b|\bNaN\b|\[object"
    r"|\b(?:hp|gm|nth|qort|ids?)\b|\b[a-z]{3,}\.[a-z]{3,}\b(?<!\.toml)"
)
WORDS = """() => {
  const copy = document.querySelector("#page").cloneNode(true);
  for (const source of copy.querySelectorAll("textarea")) source.remove();
  const labels = ["aria-label", "title", "placeholder", "alt"].flatMap((name) =>
    [...copy.querySelectorAll(`[${name}]`)].map((node) => node.getAttribute(name)));
  const walker = document.createTreeWalker(copy, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) labels.push(walker.currentNode.data);
  return labels;
}"""
LEFT_EDGES = """(line, words) => words.map((word) => {
  const walker = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
  while (walker.nextNode() && !walker.currentNode.data.includes(word));
  const [range, at] = [new Range(), walker.currentNode.data.indexOf(word)];
  range.setStart(walker.currentNode, at);
  range.setEnd(walker.currentNode, at + word.length);
  return range.getBoundingClientRect().left;
})"""
STORY = Path(__file__).parents[1] / "archive/frozen/2/export.zip"
HARMLESS = {"attack": [9, 9], "defense": [1, 1], "damage": [1], "soak": [4, 4]}


def code_in(page):
    settle(page)
    return {text for text in page.evaluate(WORDS) if CODE.search(text)}


def close_dialogs(page):
    run(page, "({ closeDialogs }) => closeDialogs()")


def views_of(page):
    expect(tabs := page.get_by_role("navigation")).to_be_visible()
    return tabs.get_by_role("button").all_inner_texts()


def latest(page):
    return page.locator(".entry").first


def test_no_view_of_an_evening_shows_code(server, sit):
    staged = stage(server)
    gm, player, display = sit(staged.gm.link), sit(staged.player.link, PHONE), sit(staged.display.link)
    found = {(view, text) for view in game_masters_tour(gm) for text in code_in(gm)}
    found |= {(view, text) for view in players_tour(player) for text in code_in(player)}
    expect(display.get_by_text("Mira").first).to_be_visible()
    assert found | code_in(display) == set()


@pytest.mark.parametrize("rules", ["era", "levels", "other"])
def test_no_view_form_or_refusal_of_any_command_shows_code(server, sit, rules):
    gm = server.new_campaign("Words", rules)
    if rules == "other":
        gm.do("set_game", source=shipped_file("d20"))
    gm.do("create_character", name="Mira", hp=12, party=True, gear=[{"name": "Rope", "kind": "gear"}])
    gm.do("set_calendar", preset="gregorian", year=1204, month=3, day=1)
    page, found = opened_up(sit(gm.link)), set()
    for view in views_of(page):
        go_to(page, view)
        found |= code_in(page)
    types = run(page, "({ offeredCommands }) => offeredCommands().map(({ type }) => type)")
    assert len(types) > 60
    run(page, "({ openCommand }, types) => types.forEach((type) => openCommand(type))", types)
    expect(page.locator("dialog")).to_have_count(len(types))
    found |= code_in(page)
    close_dialogs(page)

    mira = next(iter(gm.state().state["characters"]))
    refusals = run(
        page,
        """async ({ send, explained, schemas }, [types, mira]) => {
          const refusals = [];
          for (const type of types) {
            const { properties } = schemas[type];
            for (const character of [undefined, ...(properties.character ? [mira, "0123456789ab"] : [])]) {
              await send({ type, character }).catch((problem) => refusals.push(explained(problem)));
            }
          }
          return refusals;
        }""",
        [types, mira],
    )
    assert len(refusals) > len(types)
    assert found | set(filter(CODE.search, refusals)) == set()


def test_a_refusal_names_fields_and_commands_by_their_labels(gm, sit):
    gm.do("create_character", id="mira", name="Mira", hp=12, party=True)
    gm.do("create_character", id="orc", name="Orc", hp=12, hidden=False)
    page = opened_up(sit(gm.link))
    strike = {"type": "strike", "character": "mira", "target": "orc", "force": "success"}
    for command, words in [
        (strike | {"dice": {"damage": [1, 2]}}, "“Real dice, Damage”: this takes 1d4, so give 1 face."),
        ({"type": "overrule", "character": "mira", "hp": 99}, "“Hit points” can be 12 at most for Mira."),
        ({"type": "create_character", "name": "Pip", "hp": 0}, "“Hit points”: Expected a whole number of at least 1."),
        ({"type": "add_item", "owner": "mira", "name": "Yew", "kind": "bow"}, "needs “Draw (lb)”."),
        ({"type": "resurrect", "character": "mira"}, "Use “Declare death” if they should be."),
    ]:
        run(page, "({ act }, command) => act(command)", command)
        expect(page.locator(".toast")).to_contain_text(words)


def test_no_preview_of_an_undo_shows_code(server, sit):
    gm = stage(server).gm
    gm.do("edit_character", character="brand", armor="full_plate", hp=20)
    gm.do("add_condition", character="mira", condition="dazed", until="turn_end")
    gm.do("set_house_rules", resurrection_hp=2, qort_recovery=3)
    gm.do("move_item", item="wren", owner="brand")
    gm.do("join_encounter", character=gm.do("create_character", name="Wolf", hp=5).outcome["ids"][0])
    gm.do("next_turn")
    page, found, log = opened_up(sit(gm.link)), set(), gm.log()
    go_to(page, "History")
    funeral = next(entry.position for entry in log if entry.kind == "hold_funeral")
    for target in [*({"position": entry.position} for entry in log[-9:]), {"after": 7}, {"position": funeral}]:
        close_dialogs(page)
        run(page, "({ openUndo }, target) => openUndo(target)", target)
        expect(dialog(page)).to_contain_text("This would undo")
        found |= code_in(page)
    assert found == set()
    expect(dialog(page)).to_contain_text("Old Tam, status: laid to rest → dead")


def test_a_story_with_every_event_shows_no_code_in_a_view_or_in_what_changes(server, sit):
    gm = server.client(server.owner().import_campaign(STORY).link)
    page, found = sit(gm.link), set()
    for view in views_of(page):
        go_to(page, view)
        found |= code_in(page)
    # These were worded when they were stored.
    found -= {entry.text for entry in gm.log(limit=1000)}
    today = gm.state()
    ids = {id for shelf in ("characters", "goals") for id in today.state[shelf]}
    for before, after in pairwise(gm.state(at=position).state for position in range(1, today.position + 1)):
        for change in changes_between(before, after):
            if CODE.search(change.text) or "{" in change.text or ids & set(re.split(": | → |, ", change.text)):
                found.add(change.text)
    assert found == set()


def test_a_line_leads_with_what_happened_and_an_undo_shows_what_it_undid(gm, sit):
    gm.do("create_character", id="mira", name="Mira", hp=12, party=True)
    gm.do("create_character", id="orc", name="Orc", hp=12, armor="leather", hidden=False)
    blow = gm.do("strike", character="mira", target="orc", dice=HARMLESS)
    assert "hits for 0. Rolled [9, 9]" in blow.text
    page, player = sit(gm.link), sit(gm.invite("Ann", "player", ["mira"]).link)
    expect(latest(page).locator(".entry-text")).to_have_text("Mira strikes at Orc, and hits for 0.")
    expect(latest(page).locator(".total")).to_have_text("No harm")
    expect(latest(page).get_by_text("Rolled [9, 9]")).to_be_hidden()
    latest(page).get_by_text("Working").click()
    expect(latest(page).get_by_text("Rolled [9, 9]")).to_be_visible()
    expect(latest(page).get_by_text("Damage 1d4")).to_be_visible()

    secret = gm.do("note", text="The ferryman lies.", secret=True)
    for _ in range(210):
        gm.do("note", text="Rain.")
    gm.do("undo", position=secret.position)
    page.reload()
    expect(latest(page).locator(".revised")).to_have_text("The ferryman lies.")
    gm.do("undo", position=blow.position)
    expect(latest(page).locator(".revised")).to_contain_text("Mira strikes at Orc")
    expect(latest(player)).to_contain_text("undoes an action")
    expect(player.locator(".revised")).to_have_count(0)


def test_a_burst_folds_its_dodges_away(server, sit):
    gm = server.new_campaign("Cold War", "levels")
    gm.do("create_character", id="vera", name="Vera", hp=10, party=True)
    gm.do("create_character", id="thug", name="Thug", hp=10, hidden=False)
    gm.do("burst", character="vera", rate=10, width_feet=12, targets=[{"character": "thug"}])
    page = sit(gm.link)
    expect(latest(page).locator(".entry-text")).to_have_text(
        re.compile(r"^Vera fires a burst\. Thug takes \d hits?\.$")
    )
    expect(latest(page).locator(".working")).to_contain_text("Thug: dodging")


def test_names_in_hebrew_and_arabic_leave_a_sentence_in_order(gm, sit):
    gm.do("create_character", id="avi", name="אבי", hp=12, party=True)
    gm.do("create_character", id="layla", name="ليلى 2", hp=12, party=True)
    gm.do("create_character", id="dan", name="דן", hp=12, party=True)
    gm.do("award", resource="gold", amount=57)
    pages = [opened_up(sit(gm.link)), sit(gm.invite("Television", "viewer").link)]
    for page in pages:
        line = latest(page).locator(".entry-text")
        expect(line).to_have_text("אבי, ليلى 2 and דן each gain 57 gold.")
        line.evaluate("(node) => (node.style.whiteSpace = 'pre')")
        edges = line.evaluate(LEFT_EDGES, ["אבי", "ليلى", "and", "דן", "57"])
        assert edges == sorted(edges)

    page = pages[0]
    run(page, "({ toast }) => toast('אבי: 5 → 12')")
    edges = page.locator(".toast").evaluate(LEFT_EDGES, ["אבי", "5", "12"])
    assert edges == sorted(edges)

    gm.do("note", text="שלום, אבי בא.")
    expect(latest(page)).to_contain_text("שלום")
    edges = latest(page).locator(".entry-text").evaluate(LEFT_EDGES, ["בא", "אבי", "שלום"])
    assert edges == sorted(edges)
