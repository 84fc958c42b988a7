"""The d20 game's gear. Each figure here is worked by hand."""

import pytest

from campaign.rulesets.games.compendium.definitions import check_entry
from campaign.rulesets.games.compendium.library import shipped_entries
from campaign.rulesets.games.files import shipped_file
from projections.games.sheet import game_in
from tests.games.embers import act, hp
from tests.support.table import Table


@pytest.fixture
def gm(database):
    table = Table(database, rules="other")
    table.do("set_game", source=shipped_file("d20"))
    table.do("create_character", id="orc", name="Orc", hp=500, hidden=False, attributes={"AC": 10})
    yield table
    assert table.replayed() == table.loaded.state


def hero(gm, *equipment, id="ada", **values):
    gm.do("create_character", id=id, name=id.title(), hp=40, party=True, attributes=values, equipment=equipment)
    return gm.character(id)


def blow(gm, action, *damage, roll=(12,), who="ada"):
    """The total of the attack, and its damage."""
    outcome = act(gm, who, action, "orc", roll=list(roll), **({"damage": list(damage)} if damage else {})).outcome
    return outcome["total"], outcome["results"]["orc"]["damage"]


def all_gear():
    return [each for each in shipped_entries("d20").values() if each.kind == "gear"]


def test_all_of_it_can_be_played(gm):
    gear = all_gear()
    for entry in gear:
        check_entry(entry, game_in(gm.loaded.state), f"{entry.name}.")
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


def carried(gm):
    return sorted(each["name"] for each in gm.state()["items"].values())


def test_a_magic_weapon_is_its_plain_one_with_more(gm):
    gear = "Longsword", "+2 longsword", "Flame Tongue (Rapier)", "Vicious Maul", "Dragon Slayer Greatsword"
    hero(gm, *gear, STR=16)
    assert (blow(gm, "Longsword", 8), blow(gm, "Longsword +2 (two hands)", 10)) == ((17, 11), (19, 15))
    assert blow(gm, "Flame Tongue (Rapier)", 8, 6, 6) == (17, 23)
    assert blow(gm, "Vicious Maul", 1, 1, 1, 1, roll=[20]) == (25, 7)
    vicious = gm.do("react", character="ada", action="Vicious Blow", dice={"damage": [5, 6]})
    assert vicious.outcome["results"]["orc"]["damage"] == 18
    assert blow(gm, "Dragon Slayer (Greatsword)", 1, 1) == (18, 6)
    slain = gm.do("react", character="ada", action="Slay a Dragon", dice={"damage": [2, 2, 2]})
    assert slain.outcome["results"]["orc"]["damage"] == 12
    hide = {"against": [{"unless": ["magical", "spell"], "damage_taken": {"all": 0.5}}]}
    gm.do("define_effect", character="orc", name="Hide", effect=hide)
    assert (blow(gm, "Longsword", 7)[1], blow(gm, "Longsword +2", 7)[1]) == (5, 12)


def test_what_guards_adds_up(gm):
    knight = hero(gm, "Plate Armor +1", "Shield +2", "Ring of Protection", "Bracers of Defense", STR=10)["derived"]
    assert (knight["AC"], knight["wis_save"], knight["speed"]) == (18 + 1 + 4 + 1, 1, 20)
    assert hero(gm, "Mithral Plate Armor", id="bo", STR=10)["derived"].get("speed", 30) == 30
    assert gm.do("act", character="bo", action="skill check", value="stealth", dice={"roll": [7]}).outcome["total"] == 7
    assert hero(gm, "Robe of the Archmagi", "Bracers of Defense", id="cy", DEX=14)["derived"]["AC"] == 19
    hero(gm, "Chain Shirt of Fire Resistance", id="di")
    gm.do("define_action", character="orc", name="torch", damage={"fire": 9})
    act(gm, "orc", "torch", "di")
    assert hp(gm, "di") == 36


@pytest.mark.parametrize(
    ("item", "own", "counts"),
    [
        ("Gauntlets of Ogre Power", 10, 19),
        ("Gauntlets of Ogre Power", 18, 20),
        ("Belt of Fire Giant Strength", 18, 25),
        ("Ioun Stone of Strength", 10, 14),
        ("Ioun Stone of Strength", 17, 20),
    ],
)
def test_a_score_that_gear_gives_takes_no_bonus_on_top(gm, item, own, counts):
    hero(gm, item, STR=own)
    gm.do("define_effect", character="ada", name="Burly", effect={"add": {"STR": 2}})
    derived = gm.character("ada")["derived"]
    assert (derived["STR"], derived["athletics"]) == (counts, (counts - 10) // 2)


def test_barkskin_takes_no_ring_or_shield_on_top(gm):
    hero(gm, "Ring of Protection", "Shield", caster_level=3)
    gm.do("add_to_sheet", character="ada", entries=["Barkskin"])
    act(gm, "ada", "Barkskin", "ada")
    assert gm.character("ada")["derived"]["AC"] == 16


def test_a_wand_spends_charges_by_level_and_gets_some_back(gm):
    hero(gm, "Wand of Fireballs", "Wand of the War Mage +2")
    assert act(gm, "ada", "Wand of Fireballs", "orc", roll=[14], damage=[1] * 10, level=5).outcome["result"] == "failed"
    assert (hp(gm, "orc"), gm.character("ada")["resources"]["Wand of Fireballs charges"]["current"]) == (490, 4)
    act(gm, "ada", "Wand of Fireballs (recharge)")
    assert gm.character("ada")["resources"]["Wand of Fireballs charges"]["current"] >= 6
    gm.do("define_action", character="ada", name="ray", like="spell attack", damage={"cold": 1})
    assert blow(gm, "ray") == (16, 1)


def test_an_item_attacks_with_its_own_bonus(gm):
    hero(gm, "Ring of the Ram", "Circlet of Blasting", DEX=20, INT=20)
    assert blow(gm, "Ring of the Ram", 3, 4) == (19, 7)
    assert blow(gm, "Circlet of Blasting", 1, 2) == (17, 3)
    gm.is_refused("refused", "act", character="ada", action="Circlet of Blasting", targets=["orc"])


def test_a_potion_is_drunk_and_gone_until_that_is_undone(gm):
    hero(gm, "Potion of Healing", "Potion of Healing", "Potion of Hill Giant Strength")
    anna = gm.invite("Anna", characters=["ada"])
    gm.do("wound", character="ada", amount=30)
    drink = {"character": "ada", "action": "Potion of Healing", "dice": {"heals": [1, 2]}}
    assert anna.do("act", **drink).text.endswith("Used up: Potion of Healing.")
    act(anna, "ada", "Potion of Hill Giant Strength")
    last = anna.do("act", **drink)
    assert (hp(gm, "ada"), gm.character("ada")["derived"]["STR"], carried(gm)) == (20, 21, [])
    anna.is_refused("not_found", "act", **drink)
    gm.do("undo", position=last.position)
    assert (hp(gm, "ada"), carried(gm)) == (15, ["Potion of Healing"])


def test_a_flask_that_is_answered_is_used_up_once(gm):
    hero(gm, "Acid (vial)")
    gm.do("define_action", character="orc", name="duck", reaction="targeted", effect={"add": {"AC": 5}})
    assert blow(gm, "Acid (vial)", 3, 3) == (12, 6)
    assert gm.do("react", character="orc", action="duck").outcome["result"] == "miss"
    assert (hp(gm, "orc"), carried(gm)) == (500, [])


def test_no_action_hides_another_of_its_name(gm):
    hero(gm, "Mace", "Mace")
    better = {"mace": {"like": "melee attack", "values": {"bonus": 3}, "damage": {"bludgeoning": 9}}}
    gm.do("add_item", owner="ada", name="Heirloom", kind="gear", actions=better, worn=True)
    assert list(gm.character("ada")["lent_actions"]) == ["Mace", "mace 2"]
    gm.do("define_action", character="ada", name="Mace", like="melee attack", damage={"bludgeoning": 1})
    assert (blow(gm, "Mace"), blow(gm, "Mace 2", 4), blow(gm, "Mace 3")) == ((14, 1), (14, 4), (17, 9))


def test_a_potion_can_be_drunk_by_whoever_carries_it(gm):
    hero(gm, "Potion of Healing", "Longsword")
    hero(gm, id="bo")
    gm.do("wound", character="bo", amount=30)
    for item in gm.state()["items"]:
        gm.do("move_item", item=item, owner="bo")
    assert "lent_actions" not in gm.character("ada")
    assert list(gm.character("bo")["lent_actions"]) == ["Potion of Healing"]
    gm.do("act", character="bo", action="Potion of Healing", dice={"heals": [1, 2]})
    gm.do(
        "add_item",
        owner="bo",
        name="Tonic",
        kind="gear",
        actions={"sip": {"heals": 3, "uses_up": True}, "tap": {"heals": 1}},
    )
    gm.is_refused("not_found", "act", character="bo", action="tap")
    act(gm, "bo", "sip")
    assert (hp(gm, "bo"), [it["name"] for it in gm.state()["items"].values()]) == (18, ["Longsword"])
