"""What is defined by its name replaces another only if it may, and can be renamed."""

import pytest

from campaign.problems import Invalid, Refused

DEFINITIONS = {
    "define_creature": {"hp": 9},
    "define_rest": {"hours": 8},
    "define_armor": {"soak": "2d6"},
    "define_spell": {"bound": 1, "recall_cost": 1},
}


@pytest.mark.parametrize("type", DEFINITIONS)
def test_a_name_that_is_taken_is_refused_unless_it_may_be_replaced(gm, type):
    gm.do(type, name="Grey", replace=False, **DEFINITIONS[type])
    with pytest.raises(Refused, match="called Grey") as refusal:
        gm.do(type, name="grey", replace=False, **DEFINITIONS[type])
    assert refusal.value.extra["field"] == "replace"
    gm.do(type, name="grey", **DEFINITIONS[type])


def test_a_character_is_not_saved_over_a_creature_unasked(gm):
    gm.do("define_creature", name="Wolf", hp=9)
    gm.do("create_character", id="wolf", name="Wolf", hp=3)
    with pytest.raises(Refused, match="called Wolf"):
        gm.do("save_as_creature", character="wolf", replace=False)


def test_a_creature_keeps_its_own_name_and_takes_no_other_creatures(gm):
    for name in ("Wolf", "Bear"):
        gm.do("define_creature", id=name.lower(), name=name, hp=9)
    gm.do("define_creature", id="wolf", name="wolf", hp=3, replace=False)
    with pytest.raises(Refused, match="called Bear"):
        gm.do("define_creature", id="wolf", name="Bear", hp=3, replace=False)


def test_a_kind_of_rest_is_changed_or_renamed_by_its_former_name(gm):
    for name in ("short", "long"):
        gm.do("define_rest", name=name, hours=1)
    gm.do("define_rest", name="long", former_name="long", hours=8, replace=False)
    with pytest.raises(Refused, match="called short"):
        gm.do("define_rest", name="Short", former_name="long", hours=8, replace=False)
    with pytest.raises(Invalid, match="none called"):
        gm.do("define_rest", name="nap", former_name="doze", hours=1)
    assert gm.do("define_rest", name="Long", former_name="long", hours=9).text.endswith("It was called long.")
    assert {name: rest["hours"] for name, rest in gm.state().state["house"]["rests"].items()} == {"short": 1, "Long": 9}


def test_an_action_is_renamed_in_one_entry_and_takes_no_other_actions_place(gm):
    gm.do(
        "create_character", id="mira", name="Mira", hp=9, actions={name: {"roll": "1d6"} for name in ("Bite", "Claw")}
    )
    change = {"character": "mira", "former_name": "Bite", "roll": "1d8", "replace": False}
    with pytest.raises(Refused, match="called Claw"):
        gm.do("define_action", name="claw", **change)
    gm.do("define_action", name="Maul", **change)
    assert gm.state().state["characters"]["mira"]["actions"].keys() == {"Claw", "Maul"}
    gm.do("undo")
    assert gm.state().state["characters"]["mira"]["actions"].keys() == {"Bite", "Claw"}
