"""Actions that were typed or stored with no tags, under a game whose effects go by tags."""

import pytest

from campaign.rulesets.games.files import shipped_file
from tests.games.conftest import CLAW
from tests.games.test_acting import odds
from tests.support.table import Table

PLAIN, BETTER, WORSE = 0.5, 0.75, 0.25
HIT = {"character": "orc", "action": "hit", "targets": ["sela"]}


@pytest.fixture
def gm(database):
    table = Table(database, rules="other")
    table.do("set_game", source=shipped_file("d20"))
    table.do("create_character", id="sela", name="Sela", hp=24, party=True, attributes={"AC": 16})
    table.do("create_character", id="orc", name="Orc", hp=15, hidden=False)
    return table


@pytest.mark.parametrize(
    ("written", "chance"),
    [
        ({}, BETTER),
        ({"text": "Melee Weapon Attack: +5 to hit"}, BETTER),
        ({"text": "Melee or Ranged Weapon Attack: +5 to hit"}, BETTER),
        ({"text": "Ranged Weapon Attack: +5 to hit"}, WORSE),
        ({"text": "Ranged Spell Attack: +5 to hit"}, WORSE),
        ({"text": "Ranged Weapon Attack", "tags": ["trap"]}, PLAIN),
    ],
)
def test_an_attack_on_the_prone_goes_by_its_text_unless_it_has_tags(gm, written, chance):
    gm.do("define_action", character="orc", name="hit", **CLAW, **written)
    gm.do("add_condition", character="sela", condition="prone")
    assert odds(gm, **HIT).results["hit"] == pytest.approx(chance)


def test_poison_hinders_a_typed_attack_and_check_but_no_save(gm):
    gm.do("define_action", character="orc", name="hit", **CLAW)
    results = [{"name": "made", "total": ">=11"}, {"name": "failed"}]
    for name in ("stealth", "con_save"):
        gm.do("define_action", character="orc", name=name, roll=f"1d20+@{name}", results=results)
    gm.do("add_condition", character="orc", condition="poisoned")
    made = [odds(gm, character="orc", action=name).results["made"] for name in ("stealth", "con_save")]
    assert [odds(gm, **HIT).results["hit"], *made] == pytest.approx([WORSE, WORSE, PLAIN])


def test_a_typed_spell_is_a_save_for_its_target_and_an_action_for_its_caster(gm):
    results = [{"name": "saved", "total": ">=13"}, {"name": "failed", "deals": "full"}]
    spell = {"rolled_by": "target", "roll": "1d20", "damage": {"fire": 3}, "results": results}
    gm.do("define_action", character="orc", name="hit", **spell)
    gm.do("add_condition", character="sela", condition="blessed")
    assert gm.do("act", **HIT, dice={"roll": [10, 3]}).outcome["result"] == "saved"
    gm.do("add_condition", character="orc", condition="stunned")
    gm.is_refused("refused", "act", **HIT)


def test_a_value_that_is_rolled_through_the_actions_own_is_a_tag(gm):
    gm.do("set_game", source=shipped_file("2d6"))
    gm.do("define_action", character="sela", name="heave", like="move", values={"trait": "@might"})
    gm.do("add_condition", character="sela", condition="weary")
    assert gm.do("act", character="sela", action="heave", dice={"roll": [3, 4]}).outcome["total"] == 6
