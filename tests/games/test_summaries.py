"""What a sheet shows beside each action, and the game's own words for its values."""

import pytest

from campaign import dice
from campaign.dice.terms import in_figures
from campaign.problems import Forbidden, Invalid
from campaign.rulesets.games.files import shipped_file
from campaign.rulesets.games.sheets.summaries import ActionsQuery, Summary, actions_in_figures
from tests.games.embers import act, give
from tests.games.test_class_features import hero
from tests.support.table import Table

SCORES = {"STR": 16, "DEX": 8, "CON": 14, "WIS": 16}


@pytest.fixture
def gm(database):
    table = Table(database, rules="other")
    table.do("set_game", source=shipped_file("d20"))
    bite = {"like": "melee attack", "values": {"to_hit": 6}, "damage": {"piercing": "2d8+4", "fire": "1d6"}}
    table.do("create_character", id="ogre", name="Ogre", hp=200, hidden=False, actions={"bite": bite})
    table.do("create_character", id="bo", name="Bo", hp=60, party=True)
    return table


def summaries(seat, character="ada"):
    return actions_in_figures(seat.table.loaded.scene_for(seat.seat), ActionsQuery(character))().actions


@pytest.mark.parametrize(
    ("roll", "figures"),
    [
        ("1d8+@a+1", (["1d8"], 4)),
        ("(@a)d6-(1d4+@a)", (["3d6", "-1d4"], -3)),
        ("(@a-3)d6+min(0,@a)+2*@a", ([], 6)),
        ("2d20kh1+1d6!", (["2d20kh1", "1d6!"], 0)),
        ("2*1d6", None),
        ("(1d4)d6", None),
    ],
)
def test_a_sum_has_figures(roll, figures):
    assert in_figures(dice.parse(roll), {"a": 3}) == figures


def test_each_action_has_its_bonus_damage_and_cost(gm):
    spells = ["Cure Wounds", "Sacred Flame", "Magic Missile"]
    anna = hero(gm, {"Cleric": 5}, "Mace", scores=SCORES, spells=spells)
    found = summaries(anna)
    assert found["Mace"] == Summary(roll="1d20+6", damage={"bludgeoning": "1d6+3"})
    assert found["Sacred Flame"] == Summary(save="Dexterity save", difficulty=14, damage={"radiant": "2d8"})
    assert found["Cure Wounds"] == Summary(heals="1d8+3", cost=["1 level 1 slot"])
    assert (found["Magic Missile"].damage, found["Magic Missile"].times) == ({"force": "1d4+1"}, 3)
    assert found["spend a hit die"] == Summary(heals="1d8+2", cost=["1 hit die"])


def test_effects_count_as_they_will_in_the_roll(gm):
    anna = hero(gm, {"Barbarian": 5}, "Greataxe", scores=SCORES)
    act(anna, "ada", "Rage")
    give(gm, "ada", "blessed")
    assert summaries(anna)["Greataxe"] == Summary(roll="1d20+6+1d4", damage={"slashing": "1d12+5"})
    entry = act(anna, "ada", "Greataxe", "ogre", roll=[10, 1], damage=[1])
    assert (entry.outcome["total"], entry.outcome["results"]["ogre"]["damage"]) == (17, 6)


def test_they_tell_no_secret(gm):
    anna = hero(gm, {"Fighter": 1}, "Mace", scores=SCORES)
    before = summaries(anna)
    gm.do("add_condition", character="ada", condition="blessed", secret=True)
    wand = {"zap": {"damage": {"fire": "9d9"}}}
    gm.do("add_item", id="wand", owner="ada", kind="gear", name="Wand", hidden=True, actions=wand)
    gm.do("wear", item="wand")
    assert summaries(anna) == before
    assert summaries(gm, "ogre")["bite"] == Summary(roll="1d20+6", damage={"piercing": "2d8+4", "fire": "1d6"})
    with pytest.raises(Forbidden):
        summaries(anna, "ogre")


def test_the_log_uses_the_games_words(gm):
    anna = hero(gm, {"Fighter": 1}, "Mace", scores=SCORES)
    save = anna.do("act", character="ada", action="saving throw", value="dex_save", dice={"roll": [9]})
    assert save.text == "Ada rolls their Dexterity save. Rolled [9] - 1 (Dexterity save) by hand = 8."
    assert "[12] + 5 (to hit)" in act(anna, "ada", "Mace", "ogre", roll=[12]).text
    assert act(anna, "ada", "help", "bo").text.startswith("Ada helps Bo: ")
    gm.do("wound", character="ada", amount=9)
    rest = anna.do("act", character="ada", action="spend a hit die", dice={"heals": [4]}).text
    assert rest.startswith("Ada spends a hit die: 6 healed. Healing [4] + 2 (Constitution)")
    ticked = anna.do("set_values", character="ada", attributes={"stealth_training": 2, "AC": 15})
    assert ticked.text == "Ada now has stealth training (expert), Armor class 15."


def test_an_action_is_not_told_as_the_one_that_it_is_like(gm):
    gm.do("define_action", character="bo", name="shove", like="help")
    assert act(gm, "bo", "shove", "ogre").text.startswith("Bo uses shove on Ogre")


@pytest.mark.parametrize(
    ("key", "line"),
    [
        ("card", 'card = { armour = "AC" }'),
        ("kinds.hidden", 'kinds = { hidden = ["armour"] }'),
        ("kinds.ticks[0].values", 'kinds = { ticks = [{ values = ["armour"] }] }'),
        ("groups.All.beside", 'groups.All = { values = ["armor"], beside = "{value}_mod" }'),
    ],
)
def test_a_file_shows_only_values_that_it_has(gm, key, line):
    with pytest.raises(Invalid) as refused:
        gm.do("set_game", source=f'name = "Mine"\nvalues = {{ armor = 1 }}\n{line}')
    assert refused.value.extra["field"] == key
