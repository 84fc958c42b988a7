from itertools import product

import pytest

from tests.games.shipped.playing import AT_ADA, AT_THE_OGRE, left, odds, playing, result, shares

ROLL = {"character": "ada", "action": "action roll", "value": "agility"}
D6, D10, D12 = range(1, 7), range(1, 11), range(1, 13)


def outcome(hope, fear, bonus, difficulty):
    verdict = "success" if hope + fear + bonus >= difficulty else "failure"
    return "critical success" if hope == fear else f"{verdict} with {'hope' if hope > fear else 'fear'}"


@pytest.fixture
def gm(database):
    ada = {"hp": 6, "attributes": {"agility": 2}, "actions": {"sword": {"like": "sword"}}}
    return playing(database, "hope-and-fear", ada, {"hp": 8})


@pytest.mark.parametrize("edge", [0, 1, -1])
def test_the_odds_of_a_roll_and_of_the_hit_points_that_it_marks(gm, edge):
    asked = {"advantage": edge > 0, "disadvantage": edge < 0}
    outcomes = [outcome(hope, fear, 2 + edge * d6, 12) for hope, fear, d6 in product(D12, D12, D6)]
    assert odds(gm, **ROLL, **asked).results == shares(outcomes)
    damage = [(it, d10 + 3 + 10 * it.startswith("critical")) for it, d10 in product(outcomes, D10)]
    marked = shares(("success" in it) * (1 + (amount >= 7) + (amount >= 14)) for it, amount in damage)
    assert odds(gm, **AT_THE_OGRE, action="sword", **asked).distribution.distribution == marked


def test_each_roll_gives_hope_or_fear_which_can_be_spent(gm):
    gm.is_refused("refused", "act", character="ogre", action="spend fear")
    assert result(gm.player.do("act", **ROLL, dice={"roll": [3, 9]})) == "success with fear"
    assert result(gm.player.do("act", **ROLL, disadvantage=True, dice={"roll": [9, 3, 3]})) == "failure with hope"
    assert (left(gm, None, "fear"), left(gm, "ada", "hope")) == ([1], [3])
    gm.player.is_refused("refused", "act", character="ada", action="spend fear")
    gm.do("act", character="ogre", action="spend fear")
    gm.player.do("act", character="ada", action="use an experience")
    assert [gm.player.do("act", **ROLL, dice={"roll": [2, 1]}).outcome["total"] for _ in range(2)] == [7, 5]
    assert (left(gm, None, "fear"), left(gm, "ada", "hope")) == ([0], [4])


def test_a_match_clears_stress_and_adds_the_most_that_the_dice_can_show(gm):
    gm.do("act", **AT_ADA, action="cause stress")
    gm.player.do("act", **AT_THE_OGRE, action="sword", dice={"roll": [1, 1, 1]})
    assert (left(gm, "ogre", "hp"), left(gm, "ada", "stress", "hope")) == ([5], [0, 3])


def test_an_armor_slot_takes_a_threshold_off_until_none_is_left(gm):
    for hp in (5, 4, 3):
        gm.do("act", **AT_ADA, action="foe's attack", dice={"roll": [9, 6]})
        gm.player.do("react", character="ada", action="mark armor")
        assert left(gm, "ada", "hp") == [hp]
    gm.do("act", **AT_ADA, action="foe's attack", dice={"roll": [9, 6]})
    gm.player.is_refused("refused", "react", character="ada", action="mark armor")
    gm.do("rest", characters=["ada"], kind="long")
    assert left(gm, "ada", "hp", "armor") == [6, 0]


def test_full_stress_leaves_them_vulnerable_and_more_marks_a_hit_point(gm):
    for _ in range(7):
        gm.do("act", **AT_ADA, action="cause stress")
    assert left(gm, "ada", "stress", "hp") == [6, 5]
    assert odds(gm, **AT_ADA, action="foe's attack").chance == pytest.approx(1 - (8 / 20) ** 2)


def test_a_hit_that_is_ruled_critical_keeps_its_damage_die(gm):
    gm.do("act", **AT_THE_OGRE, action="sword", dice={"roll": [11, 10], "damage": [2]})
    ruled = gm.do("overrule_result", force_result="critical success")
    last = [event for event in ruled.events if event["type"] == "dice_rolled"][-1]
    assert (list(last["faces"]), last["by_hand"], last["total"]) == ([2], True, 15)
