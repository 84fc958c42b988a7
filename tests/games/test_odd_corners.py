"""The smallest forms of what made-up games have found."""

from random import Random

import pytest

from campaign import clock
from campaign.engine.command import parse_command
from campaign.engine.scene import Scene
from campaign.problems import Problem


def odds(chair, **fields):
    loaded = chair.table.loaded
    scene = Scene(loaded.state, chair.seat, loaded.seats, Random(0), clock.now())
    return parse_command({"type": "act", "character": "sela", **fields}).question(scene)()


def test_the_odds_of_dice_that_read_a_lacking_value_are_refused(gm):
    gm.do("define_action", character="sela", name="pool", dice={"gear": "(@gear_dice)d6"}, roll="(@skill)d6+@gear")
    gm.do("set_values", character="sela", attributes={"gear_dice": 1})
    with pytest.raises(Problem, match="no value named @skill"):
        odds(gm, action="pool")


def test_a_player_has_odds_for_what_leads_to_a_gain_from_a_foes_value(gm):
    drain = {"results": [{"name": "drained", "temp_hp": "@target.AC"}]}
    touch = {"roll": "1d4", "results": [{"name": "hit", "total": ">=4", "then": "drain"}, {"name": "miss"}]}
    gm.do("set_game", game={"name": "Leeches", "actions": {"drain": drain, "touch": touch}})
    assert odds(gm.anna, action="touch", targets=["t-1"]).chance == 0.25


def test_a_roll_whose_condition_has_since_ended_is_past_answering(gm):
    actions = {"steady": {"roll": "1d20"}, "luck": {"reaction": "acting", "rerolls": {}}}
    gm.do(
        "set_game", game={"name": "Focus", "conditions": {"focused": {"on": {"damaged": "steady"}}}, "actions": actions}
    )
    gm.do("add_condition", character="sela", condition="focused")
    gm.do("wound", character="sela", amount=1)
    gm.do("answer", character="sela")
    gm.do("remove_condition", character="sela", condition="focused")
    assert "no longer asked for" in gm.is_refused("refused", "react", character="sela", action="luck").detail


def test_a_player_has_odds_for_a_save_that_assumes_a_foes_value(gm):
    results = [{"name": "saved", "total": ">=12"}, {"name": "burned", "deals": "full"}]
    save = {"rolled_by": "target", "roll": "1d20+@save", "assumes": {"save": "@DEX"}, "results": results}
    gm.do("set_game", game={"name": "Flames", "actions": {"burn": save | {"damage": {"fire": "1d6"}}}})
    told = odds(gm.anna, action="burn", targets=["t-1"])
    assert (told.chance, told.on_hit.max) == (None, 6)
