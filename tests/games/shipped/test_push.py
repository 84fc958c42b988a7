from math import comb

import pytest

from tests.games.shipped.playing import AT_ADA, AT_THE_OGRE, left, odds, playing, result

MIGHT = {"character": "ada", "action": "strength roll", "value": "might"}


def sixes(dice, count):
    return comb(dice, count) * 5 ** (dice - count) / 6**dice


@pytest.fixture
def gm(database):
    sword = {"sword": {"like": "sword"}}
    ada = {"hp": 6, "attributes": {"might": 2, "melee": 1}, "actions": sword}
    return playing(database, "push", ada, {"hp": 9, "attributes": {"armor": 2}, "actions": sword})


def test_the_odds_of_a_six_in_a_pool_of_any_size(gm):
    for modifier in range(-4, 8):
        assert odds(gm, **MIGHT, modifiers=[modifier]).chance == pytest.approx(1 - (5 / 6) ** (5 + modifier))


def test_the_odds_of_further_sixes_against_armor(gm):
    dealt = dict.fromkeys(range(8), 0.0)
    for hits in range(7):
        for stopped in range(3):
            dealt[hits and max(0, 1 + hits - stopped)] += sixes(6, hits) * sixes(2, stopped)
    assert odds(gm, **AT_THE_OGRE, action="sword").distribution.distribution == pytest.approx(dealt)


def test_a_push_keeps_sixes_and_ones_and_then_the_ones_cost(gm):
    first = gm.player.do("act", **AT_THE_OGRE, action="sword", dice={"roll": [1, 3, 6, 1, 2, 5], "damage": [6, 2]})
    assert (first.outcome["dice"], left(gm, "ogre", "hp")) == ({"base": 1, "skill": 0, "gear": 0}, [8])
    assert left(gm, "ada", "strength", "wear") == [3, 0]
    pushed = gm.player.do("react", character="ada", action="push", dice={"roll": [1, 6, 1]})
    assert (pushed.outcome["dice"], left(gm, "ogre", "hp")) == ({"base": 1, "skill": 0, "gear": 1}, [7])
    assert left(gm, "ada", "strength", "resolve", "wear") == [1, 2, 1]
    gm.player.is_refused("refused", "react", character="ada", action="push")
    assert odds(gm, **AT_THE_OGRE, action="sword").chance == pytest.approx(1 - (5 / 6) ** 3)


def test_someone_with_no_strength_left_must_rest(gm):
    gm.player.do("act", **MIGHT, dice={"roll": [1, 1, 1, 2, 2]})
    assert result(gm.player.do("react", character="ada", action="push", dice={"roll": [3, 4]})) == "failure"
    gm.player.is_refused("refused", "act", **MIGHT)
    gm.do("rest", characters=["ada"], kind="night")
    assert left(gm, "ada", "strength", "resolve") == [3, 3]


@pytest.mark.parametrize(("dodge", "hp"), [([2, 3, 4], 3), ([6, 3, 4], 4), ([6, 6, 1], 6)])
def test_each_six_of_a_dodge_takes_one_away(gm, dodge, hp):
    gm.do("act", **AT_ADA, action="sword", dice={"roll": [6, 6, 2, 2, 2, 2]})
    gm.player.do("react", character="ada", action="dodge", dice={"roll": dodge})
    assert left(gm, "ada", "hp") == [hp]


def test_help_is_a_die_for_one_roll(gm):
    gm.do("act", **AT_ADA, action="help")
    assert result(gm.player.do("act", **MIGHT, dice={"roll": [2, 2, 2, 2, 2, 6]})) == "success"
    assert odds(gm, **MIGHT).chance == pytest.approx(1 - (5 / 6) ** 5)


def test_the_working_adds_up_the_handfuls_that_were_thrown(gm):
    text = gm.do("act", **MIGHT, dice={"roll": [1, 3, 6, 2, 2]}).text
    assert text.endswith("Rolled base [1, 3, 6 success] + skill [2, 2] by hand = 1 against 1.")
