from itertools import product

import pytest

from tests.games.shipped.playing import AT_ADA, AT_THE_OGRE, left, odds, playing, result, shares

MOVE = {"character": "ada", "action": "move", "value": "wits"}
D10 = range(1, 11)


def outcome(score, first, second):
    name = ("miss", "weak hit", "strong hit")[(score > first) + (score > second)]
    return f"{name} with a match" if first == second else name


@pytest.fixture
def gm(database):
    return playing(database, "momentum", {"attributes": {"wits": 2, "grit": 3}}, {"attributes": {"rank": 2}})


@pytest.mark.parametrize(("momentum", "adds"), [(2, 0), (2, 5), (0, -1), (-3, 0), (-6, 1)])
def test_the_odds_of_a_move(gm, momentum, adds):
    if momentum < 2:
        gm.do("spend", character="ada", resource="momentum", amount=2 - momentum)
    throws = product(range(1, 7), D10, D10)
    expected = shares(outcome(min(10, (0 if die == -momentum else die) + 2 + adds), *rest) for die, *rest in throws)
    assert odds(gm, **MOVE, modifiers=[adds]).results == expected


def test_a_ten_is_never_beaten(gm):
    move = gm.player.do("act", **MOVE, modifiers=[4], dice={"roll": [6, 10, 10]})
    assert (move.outcome["total"], result(move)) == (10, "miss with a match")


def test_burning_momentum_takes_the_place_of_the_score_and_resets_it(gm):
    gm.do("gain", character="ada", resource="momentum", amount=8)
    gm.do("add_condition", character="ada", condition="wounded")
    assert result(gm.player.do("act", character="ada", action="gain ground", dice={"roll": [1, 8, 5]})) == "miss"
    burnt = gm.player.do("react", character="ada", action="burn momentum")
    assert (result(burnt), burnt.outcome["total"], left(gm, "ada", "momentum")) == ("strong hit", 9, [1 + 2])


def test_harm_past_health_takes_momentum_below_0_which_cancels_the_die_and_cant_be_burnt(gm):
    for _ in range(5):
        gm.do("act", **AT_ADA, action="inflict harm")
    assert left(gm, "ada", "health", "momentum") == [0, -3]
    assert gm.player.do("act", **MOVE, dice={"roll": [3, 2, 4]}).outcome["total"] == 2
    assert "reactions" not in gm.player.state()
    assert (
        "momentum above 0" in gm.player.is_refused("refused", "react", character="ada", action="burn momentum").detail
    )


def test_a_fight_is_won_by_progress(gm):
    gm.player.do("act", **AT_THE_OGRE, action="strike", dice={"roll": [4, 2, 6]})
    assert left(gm, "ogre", "progress") == [24]
    assert odds(gm, **AT_THE_OGRE, action="end the fight").results == shares(
        outcome(6, *it) for it in product(D10, D10)
    )
    gm.player.do("act", **AT_THE_OGRE, action="end the fight", dice={"roll": [5, 9]})
    assert gm.character("ogre")["status"] == "down"


def test_a_vow_earns_its_rank_and_camp_is_made_on_the_partys_supply(gm):
    for _ in range(3):
        gm.player.do("act", character="ada", action="reach a milestone")
    gm.player.do("act", character="ada", action="fulfill the vow", dice={"roll": [5, 1]})
    assert left(gm, "ada", "xp", "progress") == [2, 0]
    assert gm.player.do("act", character="ada", action="make camp", dice={"roll": [1, 9, 9]}).outcome["total"] == 6


def test_the_working_has_the_limit_and_the_cancelled_die_only_when_they_count(gm):
    def rolled(*faces, **more):
        return gm.do("act", **MOVE, dice={"roll": faces}, **more).text.partition("Rolled ")[2]

    assert rolled(3, 8, 5) == "action [3], first [8], second [5], 3 (action) + 2 (stat) by hand = 5."
    assert rolled(6, 8, 5, modifiers=[4]).endswith("{10, 6 (action) + 2 (stat) + 4 (modifier) dropped} by hand = 10.")
    gm.do("spend", character="ada", resource="momentum", amount=5)
    assert rolled(3, 8, 5) == "action [3 dropped], first [8], second [5], 0 (action) + 2 (stat) by hand = 2."
