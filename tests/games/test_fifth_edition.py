"""A party at level 5, made from the compendium alone, fights a thug and rests."""

import pytest

from campaign.rulesets.games.files import shipped_file
from tests.games.embers import act, fight, hp
from tests.games.shipped.playing import conditions, left
from tests.games.test_class_features import dealt, react
from tests.support.table import Table

PARTY = {
    "brakka": ("Fighter", {"STR": 18, "DEX": 12, "CON": 14}, ["Chain Mail", "Shield", "Longsword"], []),
    "ilse": ("Cleric", {"WIS": 18, "CON": 14}, [], ["Bless", "Cure Wounds", "Hold Person"]),
    "orrin": ("Wizard", {"INT": 18, "DEX": 14, "CON": 12}, [], ["Fireball", "Shield", "Magic Missile"]),
    "vex": ("Rogue", {"DEX": 18, "CON": 12}, ["Rapier", "Leather Armor"], []),
}
CLUB = {"like": "melee attack", "damage": {"bludgeoning": "2d8+4"}}


@pytest.fixture
def gm(database):
    table = Table(database, rules="other")
    table.do("set_game", source=shipped_file("d20"))
    for id, (name, scores, gear, spells) in PARTY.items():
        sheet = {"classes": {name: 5}, "attributes": scores, "equipment": gear, "spells": spells}
        table.do("create_character", id=id, name=id.title(), party=True, **sheet)
    thug = {"attributes": {"STR": 19, "AC": 15}, "actions": {"club": CLUB}}
    table.do("create_character", id="thug", name="Thug", hp=200, hidden=False, **thug)
    table.anna = table.invite("Anna", characters=["ilse", "orrin"])
    yield table
    assert table.replayed() == table.loaded.state


def test_a_blessing_counts_for_the_save_that_keeps_it_up(gm):
    assert [(hp(gm, id), gm.character(id)["derived"]["AC"]) for id in PARTY] == [(44, 18), (38, 10), (27, 12), (33, 15)]
    act(gm.anna, "ilse", "Bless", "brakka", "ilse", "vex")
    assert dealt(act(gm, "brakka", "Longsword", "thug", roll=[5, 3], damage=[6]), "thug") == 10
    act(gm, "thug", "club", "ilse", roll=[10], damage=[8, 8])
    assert gm.anna.do("answer", character="ilse", dice={"roll": [3, 4]}).outcome["total"] == 9
    assert conditions(gm, "ilse") == conditions(gm, "brakka") == {}
    gm.anna.do("act", character="ilse", action="Cure Wounds", targets=["ilse"], level=2, dice={"heals": [3, 4]})
    assert left(gm, "ilse", "hp", "level 1 slots", "level 2 slots") == [29, 3, 2]


def test_the_wizard_turns_a_blow_aside_and_answers_with_darts(gm):
    act(gm, "thug", "club", "orrin", roll=[8], damage=[1, 1])
    assert react(gm.anna, "Shield", "orrin").outcome["result"] == "miss"
    assert dealt(act(gm.anna, "orrin", "Magic Missile", *["thug"] * 4, damage=[1, 2, 3, 4], level=2), "thug") == 14
    assert left(gm, "orrin", "hp", "level 1 slots", "level 2 slots") == [27, 3, 2]


def test_the_held_are_easy_prey_until_they_save(gm):
    act(gm, "ilse", "Hold Person", "thug", roll=[14])
    gm.is_refused("refused", "act", character="thug", action="club", targets=["vex"])
    assert dealt(act(gm.anna, "orrin", "Fireball", "thug", damage=[2] * 8), "thug") == 16
    assert act(gm, "vex", "Rapier", "thug", roll=[2, 10], damage=[4, 4]).outcome["result"] == "critical"
    assert dealt(react(gm, "Sneak Attack", "vex", damage=[1] * 6), "thug") == 18
    fight(gm, "thug", "vex")
    gm.do("next_turn")
    gm.do("answer", character="thug", dice={"roll": [15]})
    act(gm, "thug", "club", "vex", roll=[15], damage=[4, 5])
    react(gm, "Uncanny Dodge", "vex")
    assert hp(gm, "vex") == 27


def test_rests_and_a_new_level(gm):
    gm.do("wound", character="brakka", amount=30)
    for face, after in ((6, 25), (1, 31)):
        gm.do("rest", kind="short")
        gm.do("act", character="brakka", action="Second Wind", dice={"heals": [face]})
        gm.is_refused("refused", "act", character="brakka", action="Second Wind")
        assert hp(gm, "brakka") == after
    gm.do("spend", character="brakka", resource="hit dice", amount=4)
    gm.do("rest", kind="long")
    gm.anna.do("advance", character="orrin")
    assert left(gm, "brakka", "hp", "hit dice") + left(gm, "orrin", "hp", "level 3 slots") == [44, 3, 32, 3]
