from itertools import product

import pytest

from tests.games.shipped.playing import AT_ADA, AT_THE_OGRE, conditions, left, odds, playing, result, shares

D20 = range(1, 21)
CHECK = ("critical failure", "failure", "success", "critical success")
STRIKE = ("critical miss", "miss", "hit", "critical hit")


def degree(die, bonus, against):
    over = die + bonus - against
    plain = 3 if over >= 10 else 2 if over >= 0 else 1 if over > -10 else 0
    return min(3, max(0, plain + (die == 20) - (die == 1)))


@pytest.fixture
def gm(database):
    actions = {name: {"like": name} for name in ("sword", "dagger", "rapier")} | {"flame": {"like": "basic save"}}
    ada = {"hp": 20, "attributes": {"melee": 9, "strength": 4, "AC": 18}, "actions": actions}
    ogre = {"hp": 90, "attributes": {"AC": 17}, "actions": {"club": {"like": "sword"}, "flame": actions["flame"]}}
    return playing(database, "degrees", ada, ogre)


def fight(gm, first="ada"):
    order = sorted(("ada", "ogre"), key=lambda id: id != first)
    gm.do("start_encounter", participants=[{"character": id, "initiative": str(9 - at)} for at, id in enumerate(order)])


def test_the_odds_of_each_degree_at_every_margin(gm):
    for bonus in range(-20, 32):
        check = odds(gm, character="ada", action="check", value="lore", modifiers=[bonus])
        assert check.results == shares(CHECK[degree(die, bonus, 15)] for die in D20), bonus
        strike = odds(gm, **AT_THE_OGRE, action="sword", modifiers=[bonus])
        assert strike.results == shares(STRIKE[degree(die, 9 + bonus, 17)] for die in D20), bonus
        save = odds(gm, **AT_THE_OGRE, action="flame", modifiers=[bonus])
        assert save.results == shares(CHECK[degree(die, 4 + bonus, 16)] for die in D20), bonus


def test_the_odds_of_a_deadly_weapon_and_of_a_basic_save(gm):
    gm.do(
        "define_effect", character="ogre", name="hide", effect={"resistance": {"piercing": 6}, "weakness": {"fire": 5}}
    )
    thrusts = (
        (0, 0, d6 + 4, 2 * (d6 + 4) + d8)[degree(d, 9, 17)] for d, d6, d8 in product(D20, range(1, 7), range(1, 9))
    )
    assert odds(gm, **AT_THE_OGRE, action="rapier").distribution.distribution == shares(
        max(0, it - 6) for it in thrusts
    )
    burns = ((2 * (a + b), a + b, (a + b) // 2, 0)[degree(d, 4, 16)] for d, a, b in product(D20, *[range(1, 7)] * 2))
    assert odds(gm, **AT_THE_OGRE, action="flame").distribution.distribution == shares(it and it + 5 for it in burns)


def test_three_actions_with_a_rising_penalty(gm):
    fight(gm)
    for weapons, totals in ((["sword"] * 3, [19, 14, 9]), (["sword", "dagger", "dagger"], [19, 15, 11])):
        struck = [gm.player.do("act", **AT_THE_OGRE, action=each, dice={"roll": [10]}) for each in weapons]
        assert [each.outcome["total"] for each in struck] == totals
        assert "0 actions left" in gm.player.is_refused("refused", "act", character="ada", action="move").detail
        gm.do("next_turn")
        gm.do("next_turn")


def test_a_heros_point_turns_a_miss_into_a_deadly_critical(gm):
    gm.player.do("act", **AT_THE_OGRE, action="rapier", dice={"roll": [2], "damage": [3]})
    again = gm.player.do("react", character="ada", action="hero's reroll", dice={"roll": [18], "damage": [7]})
    assert (result(again), left(gm, "ogre", "hp"), left(gm, "ada", "hero points")) == ("critical hit", [69], [0])


def test_a_heros_point_rerolls_a_save(gm):
    gm.do("act", **AT_ADA, action="flame", dice={"roll": [1], "damage": [3, 4]})
    assert left(gm, "ada", "hp") == [6]
    gm.player.do("react", character="ada", action="hero's save", dice={"roll": [12]})
    assert left(gm, "ada", "hp") == [17]


def test_a_raised_shield_blocks_once_a_round(gm):
    fight(gm)
    gm.player.do("act", character="ada", action="raise a shield")
    gm.do("next_turn")
    assert result(gm.do("act", **AT_ADA, action="club", dice={"roll": [13]})) == "miss"
    gm.do("act", **AT_ADA, action="club", dice={"roll": [19], "damage": [6]})
    gm.player.do("react", character="ada", action="block")
    assert left(gm, "ada", "hp", "reaction") == [17, 0]


def test_conditions_count_by_their_level_and_the_worst_penalty_alone(gm):
    fight(gm)
    gm.player.do("act", **AT_THE_OGRE, action="demoralize", dice={"roll": [20]})
    for name, level in (("sickened", 1), ("clumsy", 1), ("stunned", 4), ("prone", None), ("slowed", 1)):
        gm.do("add_condition", character="ogre", condition=name, level=level)
    assert gm.character("ogre")["derived"]["defense"] == 13
    assert odds(gm, **AT_ADA, action="club").results == shares(STRIKE[degree(die, 6 - 2 - 2, 18)] for die in D20)
    gm.do("next_turn")
    assert (left(gm, "ogre", "actions"), conditions(gm, "ogre")["stunned"]) == ([0], 2)
    gm.do("next_turn")
    assert (conditions(gm, "ogre")["frightened"], gm.character("ogre")["derived"]["defense"]) == (1, 14)


def test_a_hero_who_falls_rolls_to_recover_and_is_worse_off_the_next_time(gm):
    fight(gm, "ogre")
    gm.do("wound", character="ada", amount=20)
    assert left(gm, "ada", "decline", "wounded") == [1, 1]
    gm.do("next_turn")
    assert result(gm.player.do("answer", character="ada", dice={"roll": [11]})) == "stable"
    gm.do("heal", character="ada", amount=1)
    gm.do("wound_several", characters=["ada", "ogre"], amount=90)
    assert (left(gm, "ada", "decline"), conditions(gm, "ogre")) == ([2], {})


def test_the_game_master_sets_the_dc_and_a_night_heals_by_level(gm):
    gm.do("set_resource", resource="DC", current=20)
    assert result(gm.player.do("act", character="ada", action="check", value="will", dice={"roll": [15]})) == "failure"
    gm.do("set_values", character="ada", attributes={"level": 3, "constitution": 2})
    gm.do("wound", character="ada", amount=10)
    gm.do("rest", characters=["ada"], kind="night")
    assert left(gm, "ada", "hp") == [16]


def test_nobody_recovers_from_a_full_decline(gm):
    fight(gm, "ogre")
    for _ in range(4):
        gm.do("wound", character="ada", amount=20)
    gm.do("next_turn")
    assert result(gm.player.do("answer", character="ada", dice={"roll": [20]})) == "past help"


def test_bleeding_hurts_as_each_turn_ends(gm):
    fight(gm)
    gm.do("add_condition", character="ada", condition="bleeding", level=3)
    gm.do("next_turn")
    assert left(gm, "ada", "hp") == [17]
