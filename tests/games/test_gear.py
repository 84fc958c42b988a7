"""The d20 game's gear. Each figure here is worked by hand."""

import pytest

from campaign.rulesets.games.compendium.defining import check_entry
from campaign.rulesets.games.compendium.library import shipped_entries
from campaign.rulesets.games.files import shipped_file
from projections.games.sheet import game_in
from tests.games.embers import act
from tests.support.table import Table


@pytest.fixture
def gm(database):
    table = Table(database, rules="other")
    table.do("set_game", source=shipped_file("d20"))
    table.do("create_character", id="orc", name="Orc", hp=500, hidden=False, attributes={"AC": 10})
    yield table
    assert table.replayed() == table.book.state


def hero(gm, *equipment, id="ada", **values):
    gm.do("create_character", id=id, name=id.title(), hp=40, party=True, attributes=values, equipment=equipment)
    return gm.character(id)


def blow(gm, action, *damage, roll=(12,), who="ada"):
    """The total of the attack, and its damage."""
    outcome = act(gm, who, action, "orc", roll=list(roll), **({"damage": list(damage)} if damage else {})).outcome
    return outcome["total"], outcome["results"]["orc"]["damage"]


def test_all_of_it_can_be_played(gm):
    gear = [each for each in shipped_entries("d20").values() if each.kind == "gear"]
    for entry in gear:
        check_entry(entry, game_in(gm.book.state), f"{entry.name}.")
    assert sum("Simple Weapon" in each.lists for each in gear) == 14
    assert sum("Martial Weapon" in each.lists for each in gear) == 23


def test_armor_class_counts_as_much_dexterity_as_the_armor_allows(gm):
    worked = {
        "Padded Armor": (15, 10),
        "Leather Armor": (15, 10),
        "Studded Leather Armor": (16, 11),
        "Hide Armor": (14, 11),
        "Chain Shirt": (15, 12),
        "Scale Mail": (16, 13),
        "Breastplate": (16, 13),
        "Half Plate Armor": (17, 14),
        "Ring Mail": (14, 14),
        "Chain Mail": (16, 16),
        "Splint Armor": (17, 17),
        "Plate Armor": (18, 18),
        "Shield": (16, 11),
    }
    for at, (armor, classes) in enumerate(worked.items()):
        assert tuple(hero(gm, armor, id=f"h{at}-{dex}", DEX=dex)["derived"]["AC"] for dex in (18, 8)) == classes, armor


def test_heavy_armor_slows_the_weak_and_gives_anyone_away(gm):
    assert hero(gm, "Chain Mail", id="bo", STR=13)["derived"]["speed"] == 30
    assert hero(gm, "Chain Mail", STR=12)["derived"]["speed"] == 20
    sneaking = gm.do("act", character="ada", action="skill check", value="stealth", dice={"roll": [17, 4]})
    assert sneaking.outcome["total"] == 4
    gm.do("add_condition", character="ada", condition="grappled")
    assert gm.character("ada")["derived"]["speed"] == 0


def test_each_way_to_use_a_weapon_has_its_ability_and_its_die(gm):
    hero(gm, "Spear", "Dagger", "Longbow", "Blowgun", "Net", STR=14, DEX=18, level=5)
    assert blow(gm, "Spear", 6) == blow(gm, "Spear (thrown)", 6) == (17, 8)
    assert blow(gm, "Spear (two hands)", 8) == (17, 10)
    assert blow(gm, "Dagger", 4) == blow(gm, "Dagger (thrown)", 4) == (19, 8)
    assert blow(gm, "Dagger (off hand)", 4) == (19, 4)
    assert blow(gm, "Longbow", 8, 8, roll=[20]) == (27, 20)
    assert blow(gm, "Blowgun") == (19, 5)
    act(gm, "ada", "Net", "orc", roll=[12])
    assert "restrained" in gm.character("orc")["conditions"]


def test_proficiency_is_read_from_the_sheet(gm):
    hero(gm, "Mace", "Maul", STR=14, martial_weapons=0)
    assert (blow(gm, "Mace", 1), blow(gm, "Maul", 1, 1)) == ((16, 3), (14, 4))
