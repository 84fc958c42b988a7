"""A refusal says whose sheet lacks a value."""

import pytest

from campaign.problems import Problem

MISS = {"name": "miss"}
ACTIONS = {
    "Hex": {"roll": "1d20", "results": [{"name": "hit", "total": ">=@target.ward"}, MISS]},
    "Charm": {"roll": "1d20+@actor.warts", "results": [MISS]},
    "Scare": {"roll": "1d20+@ward", "rolled_by": "target", "results": [MISS]},
}


@pytest.fixture(autouse=True)
def sela_has_a_ward_and_no_warts(gm):
    gm.do("set_values", character="sela", attributes={"ward": 3})
    for name, action in ACTIONS.items():
        gm.do("define_action", character="sela", name=name, **action)
    gm.do("create_character", id="orc", name="Orc", hp=9, hidden=False, attributes={"warts": 3})


@pytest.mark.parametrize(
    "type, fields, words",
    [
        ("act", {"action": "Hex", "targets": ["orc"]}, "Orc's sheet has no value named @ward. It has .*warts"),
        ("act", {"action": "Scare", "targets": ["orc"]}, "Orc's sheet has no value named @ward"),
        ("act", {"action": "Charm", "targets": ["orc"]}, "Sela's sheet has no value named @warts"),
        ("act", {"action": "Charm", "modifiers": ["@luck"]}, "Sela's sheet has no value named @luck"),
        ("roll", {"expression": "1d6+@luck"}, "Sela's sheet has no value named @luck"),
    ],
)
def test_the_refusal_names_the_sheet(gm, type, fields, words):
    with pytest.raises(Problem, match=words):
        gm.do(type, character="sela", **fields)


@pytest.mark.parametrize("action", ["Hex", "Scare"])
def test_a_player_reads_nothing_of_a_foes_sheet(gm, action):
    with pytest.raises(Problem) as refusal:
        gm.anna.do("act", character="sela", action=action, targets=["orc"])
    assert refusal.value.detail == "This can't be worked out yet. Ask the game master."


def test_nor_through_what_an_action_assumes_of_its_target(gm):
    scare = ACTIONS["Scare"] | {"assumes": {"ward": "@nerve"}}
    gm.do("create_character", id="witch", name="Witch", hp=9, party=True, actions={"Scare": scare})
    with pytest.raises(Problem) as refusal:
        gm.invite("Ben", characters=["witch"]).do("act", character="witch", action="Scare", targets=["orc"])
    assert "warts" not in refusal.value.detail
