"""Creatures and prepared encounters."""

import pytest

from tests.support.cast import hero
from tests.support.table import Table

CLAW = {
    "roll": "1d20+4",
    "damage": {"slashing": "1d6+2"},
    "results": [{"name": "hit", "total": ">=@target.AC", "deals": "full"}, {"name": "miss"}],
}
GHOUL = {"id": "ghoul", "name": "Ghoul", "hp": 22, "hp_roll": "5d8", "attributes": {"AC": 12}}
LOOT = {"awards": [{"resource": "gold", "amount": 30}], "items": [{"name": "Bone flute"}]}
CRYPT = {"id": "crypt", "name": "Ambush in the crypt", "notes": "They flee from bells.", "loot": LOOT}


@pytest.fixture
def ana(table):
    table.send(hero(attributes={"AC": 10}))
    table.do("define_creature", **GHOUL, actions={"Claw": CLAW}, gear=[{"name": "Shroud", "kind": "gear"}])
    return table.invite("Ana", characters=["mira"])


def hit_points(table, *ids):
    return [table.character(id)["hp"]["max"] for id in ids]


@pytest.mark.parametrize("rules", ["era", "levels", "other"])
def test_a_creature_acts_under_any_rules(database, rules):
    table = Table(database, rules)
    table.do("create_character", id="odo", name="Odo", hp=30, party=True, attributes={"AC": 14})
    table.do("define_creature", **GHOUL, actions={"Claw": CLAW})
    table.do("spawn", creature="ghoul", id="g", hidden=False)
    missed = table.do("act", character="g", action="claw", targets=["odo"], dice={"roll": [9]})
    table.do("act", character="g", action="claw", targets=["odo"], dice={"roll": [10], "damage": [3]})
    assert missed.outcome["result"] == "miss"
    assert table.character("odo")["hp"]["current"] == 25


def test_the_bestiary_is_in_no_state_and_no_player_learns_of_it(table, ana):
    table.do("prepare_encounter", **CRYPT, foes=[{"creature": "ghoul"}])
    table.do("spawn", creature="ghoul", id="g")
    assert not any(map(ana.knows, ("ghoul", "crypt", "flute")))
    assert "Ambush" not in str(table.state())


def test_each_spawned_has_gear_of_its_own_and_rolls_hit_points_if_asked(table, ana):
    table.do("spawn", creature="ghoul", id="usual", count=2)
    rolled = hit_points(table, *table.do("spawn", creature="ghoul", count=8, roll_hp=True).outcome["ids"])
    assert hit_points(table, "usual-1", "usual-2") == [22, 22]
    assert len(set(rolled)) > 1
    assert all(5 <= each <= 40 for each in rolled)
    assert len({item["owner"] for item in table.state()["items"].values()}) == 10


def test_hit_points_that_are_a_roll_are_rolled_unless_told_not_to(table):
    table.do("define_creature", id="rat", name="Rat", hp="2d6-20")
    table.do("define_creature", id="ox", name="Ox", hp="3d10+2")
    table.do("spawn", creature="rat", id="r")
    table.do("spawn", creature="ox", id="o", roll_hp=False)
    assert hit_points(table, "r", "o") == [1, 18]


def test_a_creature_goes_by_another_name_until_it_is_identified(table, ana):
    table.do("spawn", creature="ghoul", name="Pale shape", id="s", count=2, hidden=False)
    assert ana.character("s-2")["name"] == "Pale shape 2"
    assert not ana.knows("ghoul")
    identified = table.do("identify", characters=["s-2"])
    assert ana.character("s-2")["name"] == "Ghoul 2"
    table.do("wound", character="s-2", amount=1)
    table.do("undo", position=identified.position)
    assert ana.character("s-2")["name"] == "Pale shape 2"


@pytest.mark.parametrize(
    "mistake", [{"hp": "3d"}, {"hp_roll": "@STR"}, {"armor": "mithril"}, {"actions": {"Bite": {"roll": "1d"}}}]
)
def test_a_mistake_is_found_when_the_creature_is_defined(table, mistake):
    fine = {"name": "Rat", "hp": 2}
    with pytest.raises(Exception, match=r"Creature 2, Imp: |creatures\[1\]"):
        table.do("import_creatures", creatures=[fine, {"name": "Imp", "hp": 5} | mistake])
    assert table.position == 1


def test_defining_again_replaces_by_name_and_undo_brings_the_old_one_back(table, ana):
    again = table.do("define_creature", name="GHOUL", hp=40)
    table.do("spawn", creature="ghoul", id="strong")
    table.do("undo", position=again.position)
    table.restart()
    table.do("spawn", creature="ghoul", id="weak")
    assert hit_points(table, "strong", "weak") == [40, 22]


def test_a_character_is_saved_as_they_are_unhurt(table, ana):
    table.do("spawn", creature="ghoul", id="g", count=2)
    table.given({"type": "wound", "character": "g-2", "amount": 5})
    table.do("add_condition", character="g-2", condition="prone")
    saved = table.do("save_as_creature", character="g-2", name="Ghast")
    table.do("spawn", creature=saved.outcome["id"], id="copy")
    original, copy = table.character("g-1"), table.character("copy")
    assert copy | {"name": original["name"]} == original
    assert [item["name"] for item in table.state()["items"].values() if item["owner"] == "copy"] == ["Shroud"]


def test_a_prepared_encounter_is_sprung_ended_and_undone_as_one_entry_each(table, ana):
    foes = [{"creature": "ghoul", "count": 2}, {"creature": "ghoul", "name": "Lurker", "hidden": True}]
    table.do("prepare_encounter", **CRYPT, foes=foes)
    before = table.state()
    sprung = table.do("spring_encounter", encounter="crypt")
    first, second, _ = sprung.outcome["ids"]
    assert set(ana.state()["encounter"]["order"]) == {"mira", first, second}
    assert table.state()["encounter"]["prepared"]["notes"] == "They flee from bells."
    assert not any(map(ana.knows, ("lurker", "bells", "ambush", "flute")))
    table.is_refused("refused", "spring_encounter", encounter="crypt")

    table.do("declare_death", character=first)
    table.do("end_encounter", retire_fallen=True, hand_out_loot=True)
    state = ana.state()
    assert set(state["characters"]) == {"mira", second}
    assert state["characters"]["mira"]["resources"]["gold"]["current"] == 30
    assert "Bone flute" in [item["name"] for item in state["items"].values()]

    table.do("undo", position=sprung.position, cascade=True)
    assert table.state() == before


def test_a_creature_that_a_plan_needs_stays(table, ana):
    defined = table.position
    table.do("prepare_encounter", **CRYPT, foes=[{"creature": "ghoul"}])
    assert "Ambush in the crypt" in table.is_refused("refused", "remove_creature", creature="ghoul").detail
    table.is_refused("has_dependents", "undo", position=defined)
    table.do("remove_encounter", encounter="crypt")
    table.do("remove_creature", creature="ghoul")
    table.is_refused("not_found", "spawn", creature="ghoul")


def test_a_prepared_fight_takes_every_way_of_rolling(table):
    table.do("define_creature", id="imp", name="Imp", hp=5, attributes={"DEX": 16})
    table.do("define_creature", id="ogre", name="Ogre", hp=50, attributes={"DEX": 8})
    for name, dexterity in (("Una", 12), ("Vic", 10), ("Wen", 10)):
        table.do("create_character", id=name.lower(), name=name, hp=9, party=True, attributes={"DEX": dexterity})
    table.do("prepare_encounter", id="den", name="Den", foes=[{"creature": "imp", "count": 2}, {"creature": "ogre"}])
    rolls = [{"initiative": "1d20", "dice": [12]}, {"initiative": "20", "turns": 2, "further_initiative": "3"}]
    table.is_refused("invalid", "spring_encounter", encounter="den", foe_rolls=[*rolls, {}])
    participants = [{"character": "una", "initiative": "12"}, {"character": "vic"}]
    ways = {"ties": "DEX", "share_rolls": True, "players_roll": True}
    table.do("spring_encounter", encounter="den", participants=participants, foe_rolls=rolls, **ways)
    state = table.state()
    encounter = state["encounter"]
    assert [state["characters"][id]["name"] for id in encounter["order"]] == ["Ogre", "Imp 1", "Imp 2", "Una", "Ogre"]
    assert (list(encounter["awaited"]), len(encounter["folded"])) == (["vic"], 1)
