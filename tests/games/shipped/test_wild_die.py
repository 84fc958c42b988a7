import pytest

from tests.games.shipped.playing import AT_ADA, AT_THE_OGRE, conditions, left, odds, playing, result


def reaches(sides, number):
    """The chance that an exploding die does."""
    bursts, rest = divmod(max(number, 1) - 1, sides)
    return (sides - rest) / sides ** (bursts + 1)


def either_reaches(sides, number):
    return 1 - (1 - reaches(sides, number)) * (1 - reaches(6, number))


def sum_reaches(dice, number):
    if not dice or number <= 0:
        return number <= 0
    sides, *rest = dice
    short = sum((reaches(sides, n) - reaches(sides, n + 1)) * sum_reaches(rest, number - n) for n in range(1, number))
    return short + reaches(sides, number)


@pytest.fixture
def gm(database):
    sword = {"sword": {"like": "sword"}}
    return playing(database, "wild-die", {"attributes": {"fighting": 8}, "actions": sword}, {"actions": sword})


@pytest.mark.parametrize(("value", "sides", "bonus"), [(0, 4, -2), (4, 4, 0), (6, 6, 0), (10, 10, 0), (13, 12, 1)])
def test_the_odds_of_a_trait_roll(gm, value, sides, bonus):
    for id in ("ada", "ogre"):
        gm.do("set_values", character=id, attributes={"notice": value})
    hero, extra = (odds(gm, character=id, action="trait roll", value="notice") for id in ("ada", "ogre"))
    assert (hero.chance, hero.results["raise"], hero.results["critical failure"]) == pytest.approx(
        (either_reaches(sides, 4 - bonus), either_reaches(sides, 8 - bonus), 1 / sides / 6), abs=1e-6
    )
    assert extra.chance == pytest.approx(reaches(sides, 4 - bonus), abs=1e-6)


def test_the_odds_of_each_number_of_wounds(gm):
    gm.do("set_values", character="ogre", attributes={"wild": 1})
    dealt = odds(gm, **AT_THE_OGRE, action="sword").distribution
    hit, raised = either_reaches(8, 5), either_reaches(8, 9)
    for wounds in (1, 2, 3):
        needs = 5 + 4 * wounds
        expected = (hit - raised) * sum_reaches([6, 8], needs) + raised * sum_reaches([6, 8, 6], needs)
        assert dealt.at_least(wounds) == pytest.approx(expected, abs=1e-6)


def test_a_raise_adds_a_die_and_one_wound_takes_an_extra_out(gm):
    struck = gm.player.do("act", **AT_THE_OGRE, action="sword", dice={"roll": [3, 6, 3, 2, 3, 4]})
    assert (result(struck), struck.outcome["total"], gm.character("ogre")["status"]) == ("raise", 9, "down")


def test_shaken_twice_is_a_wound_which_comes_off_every_roll(gm):
    gm.do("act", **AT_ADA, action="sword", dice={"roll": [6, 1, 2, 3]})
    assert (left(gm, "ada", "hp"), conditions(gm, "ada")) == ([4], {"shaken": None})
    gm.player.is_refused("refused", "act", **AT_THE_OGRE, action="sword")
    gm.do("act", **AT_ADA, action="sword", dice={"roll": [6, 1, 2, 3]})
    gm.do("start_encounter", participants=[{"character": "ada"}])
    assert gm.player.do("answer", character="ada", dice={"roll": [4, 2]}).outcome["total"] == 3
    gm.player.do("act", character="ada", action="shake it off")
    assert (left(gm, "ada", "hp", "tokens"), conditions(gm, "ada")) == ([3, 2], {})
    assert "requires" in gm.player.is_refused("refused", "act", character="ada", action="shake it off").detail


@pytest.mark.parametrize(("vigor", "hp", "shaken"), [([3, 2], 2, True), ([4, 2], 3, True), ([6, 2, 1], 4, False)])
def test_each_success_and_raise_soaks_a_wound(gm, vigor, hp, shaken):
    gm.do("act", **AT_ADA, action="sword", dice={"roll": [6, 1, 5, 8, 1]})
    assert left(gm, "ada", "hp") == [2]
    gm.player.do("react", character="ada", action="soak", dice={"roll": vigor})
    assert (left(gm, "ada", "hp", "tokens"), "shaken" in conditions(gm, "ada")) == ([hp, 2], shaken)


def test_a_token_rerolls_all_but_two_ones_and_the_better_stands(gm):
    def rerolled(first, second):
        gm.player.do("act", character="ada", action="trait roll", value="smarts", dice={"roll": first})
        return gm.player.do("react", character="ada", action="reroll", dice={"roll": second}).outcome["total"]

    assert (rerolled([2, 3], [6, 6, 1, 2]), rerolled([6, 1, 3], [2, 1])) == (13, 7)
    fumble = gm.player.do(
        "act", character="ada", action="trait roll", value="smarts", modifiers=[4], dice={"roll": [1, 1]}
    )
    assert result(fumble) == "critical failure"
    gm.player.is_refused("refused", "react", character="ada", action="reroll")


@pytest.mark.parametrize(("again", "status"), [([5, 4], "down"), ([1, 1], "alive")])
def test_a_token_rerolls_damage(gm, again, status):
    gm.player.do("act", **AT_THE_OGRE, action="sword", dice={"roll": [5, 1, 2, 3]})
    gm.player.do("react", character="ada", action="reroll damage", dice={"roll": again})
    assert (gm.character("ogre")["status"], "shaken" in conditions(gm, "ogre")) == (status, status == "alive")


def test_a_reroll_that_makes_a_raise_keeps_the_damage_and_adds_its_die(gm):
    gm.player.do("act", **AT_THE_OGRE, action="sword", dice={"roll": [5, 1, 1, 2]})
    raised = gm.player.do("react", character="ada", action="reroll", dice={"roll": [8, 1, 1], "damage": [3]})
    thrown = [event["faces"] for event in gm.log()[-1].events if event["type"] == "dice_rolled"]
    assert (result(raised), thrown[-1], conditions(gm, "ogre")) == ("raise", (1, 2, 3), {"shaken": None})


def test_a_modifier_counts_in_a_roll_that_takes_the_place_of_one_which_read_it(gm):
    gm.do(
        "define_action",
        character="ada",
        name="luck",
        like="trait roll",
        roll="1d6",
        values={"trait": 6},
        results=[{"name": "yes", "total": ">=4"}],
    )
    assert gm.do("act", character="ada", action="luck", modifiers=[2], dice={"roll": [3]}).outcome["total"] == 5


def test_the_working_names_the_wild_die_of_those_who_have_one(gm):
    roll = {"action": "trait roll", "value": "agility"}
    hero = gm.do("act", character="ada", **roll, dice={"roll": [2, 5]})
    assert hero.text.endswith("Rolled {[2] trait dropped, [5] wild} by hand = 5.")
    assert gm.do("act", character="ogre", **roll, dice={"roll": [2]}).text.endswith("Rolled [2] trait by hand = 2.")
