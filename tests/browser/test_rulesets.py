"""A campaign's pages offer what its own rule set adds, and nothing of any other's."""

import os
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import button, choose_game, dialog, fill, go_to, press, submit
from tests.support.server import Server

EXAMPLE = Path(__file__).parents[2] / "examples/stress"
BROKEN = """
from pathlib import Path

from campaign.rulesets.kit import RuleSet

TORN = RuleSet(name="torn", title="Torn", about="Broken.", packages=(), pages=Path(__file__).parent / "pages")
"""


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    """A server that also has the example rule set, and one whose pages are broken."""
    folder = tmp_path_factory.mktemp("extended")
    files = {
        "torn.py": BROKEN,
        "pages/index.js": "export default {",
        "more-1.dist-info/METADATA": "Name: more\nVersion: 1\n",
        "more-1.dist-info/entry_points.txt": "[campaign.rulesets]\nstress = campaign_stress:STRESS\ntorn = torn:TORN",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    path = os.pathsep.join(filter(None, [str(folder), str(EXAMPLE), os.environ.get("PYTHONPATH")]))
    with Server(folder / "server", PYTHONPATH=path) as server:
        yield server


def table_with_mira(server, sit, rules):
    gm = server.new_campaign("The Orc Road", rules)
    gm.do("create_character", id="mira", name="Mira", hp=12, party=True)
    return sit(gm.link)


def loaded_rule_sets(page):
    addresses = page.evaluate("performance.getEntriesByType('resource').map(({ name }) => name)")
    return set(re.findall(r"/web/\w+/rulesets/(\w+)/", " ".join(addresses)))


def test_an_installed_rule_set_is_offered_to_the_owner_and_draws_its_panel(extended, sit):
    page = sit(extended.owner_link)
    press(page, "New campaign")
    choose_game(page, "Stress")
    expect(dialog(page)).to_contain_text("Stress that tips into trauma.")

    page = table_with_mira(extended, sit, "stress")
    go_to(page, "Rules")
    press(page, "Change: Breaking point")
    fill(page, "Breaking point", 7)
    submit(page, "Save")
    go_to(page, "Table")
    press(page, "Mira")
    for amount, stress, traumas in [(4, "4 / 7", "0 traumas"), (3, "0 / 7", "1 trauma")]:
        press(page, "More for Mira")
        press(page, "Take stress")
        fill(page, "Amount", amount)
        submit(page, "Take stress")
        expect(page.locator(".meter.stress")).to_contain_text([stress, stress])
        expect(dialog(page)).to_contain_text(traumas)
    press(page, "Resist")
    expect(page.locator(".rail-log")).to_contain_text("Mira resists, and takes")
    assert loaded_rule_sets(page) == {"stress", "other"}


def test_a_campaign_is_played_on_when_its_rule_sets_pages_fail(extended, sit):
    page = table_with_mira(extended, sit, "torn")
    expect(page.get_by_text("The pages of Torn didn't load.")).to_be_visible()
    expect(button(page, "Wound or heal Mira")).to_be_enabled()


@pytest.mark.parametrize(
    ("rules", "kinds", "sheet_fields", "deed", "definitions"),
    [
        ("era", {"Arrow", "Bow"}, {"Armor", "Q'ort"}, {"Train Q'ort"}, {"Spells", "Your own armors"}),
        ("levels", {"Gun"}, {"Armor"}, {"Raise a level"}, {"Your own armors"}),
        ("other", set(), set(), set(), set()),
    ],
)
def test_only_the_campaigns_own_rules_are_loaded_and_offered(
    server, sit, rules, kinds, sheet_fields, deed, definitions
):
    page = table_with_mira(server, sit, rules)

    def texts(selector, beside):
        found = page.locator(selector)
        expect(found.filter(has_text=beside).first).to_be_attached()
        return set(found.all_text_contents())

    go_to(page, "Rules")
    assert texts("main h2", "Kinds of rest") == {"The game", "House rules", "Kinds of rest"} | definitions
    go_to(page, "Table")
    press(page, "Mira")
    press(page, "Add gear")
    assert texts("dialog select[required] option", "Weapon") == {"Choose…", "Gear", "Weapon"} | kinds
    press(page, "Close")
    press(page, "More for Mira")
    assert texts(".menu button", "Retire") & {"Train Q'ort", "Raise a level"} == deed
    press(page, "Edit the sheet")
    assert texts("dialog .label", "Hit points") & {"Armor", "Q'ort"} == sheet_fields
    # A game from a file can be played beside any rule set.
    assert loaded_rule_sets(page) == {rules, "other"}


def test_a_sheets_forms_start_from_the_values_that_a_rule_set_keeps(gm, sit):
    gm.do("create_character", id="mira", name="Mira", hp=12, qort=9, spent_qort=2, party=True)
    page = sit(gm.link)
    press(page, "Mira")
    for form, label, before, after in [
        ("Edit the sheet", "Q'ort", 9, 10),
        ("Overrule current values", "Spent Q'ort", 2, 3),
    ]:
        press(page, "More for Mira")
        press(page, form)
        expect(dialog(page).get_by_label(label, exact=True)).to_have_value(str(before))
        fill(page, label, after)
        submit(page, "Save")
    assert gm.state().state["characters"]["mira"]["qort"]["available"] == 7
