"""The d20 game's features in play. The ogre has an AC of 10, and +0 on everything but attacks."""

import pytest

from campaign.rulesets.games.files import shipped_file
from tests.games.embers import act, fight, hp
from tests.games.shipped.playing import left, odds
from tests.support.table import Table

BLOW = {"like": "melee attack", "damage": {"bludgeoning": 10}}
BLAST = {"like": "dexterity save for half", "damage": {"fire": 10}}


@pytest.fixture
def gm(database):
    table = Table(database, rules="other")
    table.do("set_game", source=shipped_file("d20"))
    actions = {"blow": BLOW, "blast": BLAST, "bolt": BLOW | {"like": "ranged attack"}}
    table.do("create_character", id="ogre", name="Ogre", hp=200, hidden=False, actions=actions)
    table.do("create_character", id="bo", name="Bo", hp=60, current_hp=10, party=True)
    yield table
    assert table.replayed() == table.loaded.state


def hero(gm, classes, *equipment, scores=None, **sheet):
    """Return her player."""
    sheet |= {"classes": classes, "equipment": equipment, "attributes": scores or {}}
    gm.do("create_character", id="ada", name="Ada", party=True, **sheet)
    return gm.invite("Anna", characters=["ada", "bo"])


def react(chair, action, who="ada", level=None, **dice):
    return chair.do("react", character=who, action=action, level=level, dice=dice or None)


def dealt(entry, to="ogre"):
    return entry.outcome["results"][to]["damage"]


def conditions(gm, id="ada"):
    return list(gm.character(id)["conditions"])


def offered(chair):
    offers = chair.state().get("reactions", {}).get("offers", {})
    return {name for each in offers.get("ada", ()) for name in each["actions"]}


def test_rage_and_reckless_attack(gm):
    anna = hero(gm, {"Barbarian": 9}, "Greataxe", "Shield", scores={"STR": 16, "CON": 14}, spells=["Shield of Faith"])
    assert gm.character("ada")["derived"]["AC"] == 14
    for action in ("Rage", "Reckless Attack"):
        act(anna, "ada", action)
    assert dealt(act(anna, "ada", "Greataxe", "ogre", roll=[1, 20], damage=[1, 1, 12])) == 2 + 3 + 3 + 12
    assert dealt(act(gm, "ogre", "blow", "ada", roll=[1, 19]), "ada") == 5
    assert "raging" in anna.is_refused("refused", "act", character="ada", action="Shield of Faith").detail
    gm.do("wound", character="ada", amount=hp(gm, "ada"))
    assert (conditions(gm), left(gm, "ada", "rages")) == (["reckless"], [3])


def test_relentless_rage_gets_harder(gm):
    anna = hero(gm, {"Barbarian": 11}, choices={"Subclass": ["Path of the Berserker"]})
    act(anna, "ada", "Rage")
    gm.is_refused("refused", "add_condition", character="ada", condition="frightened")
    for after in ((1, ["raging"]), (0, [])):
        gm.do("wound", character="ada", amount=hp(gm, "ada"))
        anna.do("answer", character="ada", dice={"roll": [10]})
        assert (hp(gm, "ada"), conditions(gm)) == after


def test_a_champion_and_her_styles(gm):
    choices = {"Subclass": ["Champion"], "Fighting Style": ["Great Weapon Fighting", "Archery"]}
    anna = hero(gm, {"Fighter": 10}, "Greatsword", "Longbow", choices=choices)
    assert act(anna, "ada", "Longbow", "ogre", roll=[4]).outcome["total"] == 10
    assert dealt(act(anna, "ada", "Greatsword", "ogre", roll=[19], damage=[1, 5, 2, 5])) == 13
    assert dealt(react(anna, "Great Weapon Fighting", damage=[6, 1])) == 17
    act(gm, "ogre", "blast", "ada", roll=[1])
    assert dealt(react(anna, "Indomitable", roll=[20]), "ada") == 5
    act(anna, "ada", "Action Surge")
    gm.do("rest", kind="short")
    assert left(gm, "ada", "action surge", "indomitable") == [1, 0]


def test_a_rogue_strikes_once_a_turn_and_evades(gm):
    anna = hero(gm, {"Rogue": 11}, "Shortsword", "Greataxe", ancestry="High Elf")
    fight(gm, "ada", "ogre")
    assert act(anna, "ada", "Greataxe", "ogre", roll=[10]).outcome["total"] == 10
    assert act(anna, "ada", "Shortsword", "ogre", roll=[10], damage=[1]).outcome["total"] == 15
    assert dealt(react(anna, "Sneak Attack", damage=[2] * 6)) == 14
    act(anna, "ada", "Shortsword", "ogre", roll=[10])
    anna.is_refused("refused", "react", character="ada", action="Sneak Attack")
    assert [dealt(act(gm, "ogre", "blast", "ada", roll=[face]), "ada") for face in (1, 20)] == [5, 0]
    assert act(anna, "ada", "Reliable Talent", value="arcana", roll=[2]).outcome["total"] == 10


def test_a_monk(gm):
    anna = hero(gm, {"Monk": 5}, "Quarterstaff", scores={"DEX": 16, "WIS": 14})
    assert [gm.character("ada")["derived"][name] for name in ("AC", "speed")] == [15, 40]
    act(gm, "ogre", "bolt", "ada", roll=[19])
    assert dealt(react(anna, "Deflect Missiles", roll=[1]), "ada") == 1
    assert dealt(act(anna, "ada", "Quarterstaff", "ogre", roll=[4], damage=[1])) == 4
    for action in ("Flurry of Blows", "Patient Defense"):
        act(anna, "ada", action)
    assert dealt(act(anna, "ada", "Martial Arts", "ogre", roll=[4], damage=[6])) == 9
    react(gm, "Stunning Strike", roll=[12])
    assert (conditions(gm, "ogre"), conditions(gm), left(gm, "ada", "ki")) == (["stunned"], ["dodging"], [2])


def test_a_paladin(gm):
    anna = hero(gm, {"Paladin": 6}, "Mace", scores={"CHA": 16}, choices={"Subclass": ["Oath of Devotion"]})
    act(anna, "ada", "Sacred Weapon")
    assert act(anna, "ada", "Mace", "ogre", roll=[4], damage=[1]).outcome["total"] == 10
    assert dealt(react(anna, "Divine Smite", level=2, damage=[8, 8, 8])) == 25
    act(anna, "ada", "Lay on Hands", "bo", level=12)
    assert (hp(gm, "bo"), left(gm, "ada", "lay on hands", "channel divinity", "level 2 slots")) == (22, [18, 0, 1])
    act(anna, "ada", "Aura of Protection", "bo")
    for who in ("ada", "bo"):
        assert act(anna, who, "saving throw", value="dex_save", roll=[5]).outcome["total"] == 8


def test_inspiration_is_used_once_after_the_roll(gm):
    anna = hero(gm, {"Bard": 5}, scores={"CHA": 16}, choices={"Subclass": ["College of Lore"]})
    assert (gm.character("ada")["derived"]["arcana"], gm.character("ada")["derived"]["initiative"]) == (1, 1)
    act(anna, "ada", "Bardic Inspiration", "bo")
    act(anna, "bo", "unarmed strike", "ogre", roll=[2])
    assert react(anna, "Inspiration", "bo", roll=[8]).outcome["result"] == "hit"
    act(gm, "ogre", "blow", "ada", roll=[10])
    assert react(anna, "Cutting Words", roll=[3]).outcome["result"] == "miss"
    assert (conditions(gm, "bo"), left(gm, "ada", "bardic inspiration")) == ([], [1])
    gm.do("rest", kind="short")
    assert left(gm, "ada", "bardic inspiration") == [3]


def test_a_cleric_of_life(gm):
    anna = hero(gm, {"Cleric": 6}, scores={"WIS": 16}, choices={"Subclass": ["Life Domain"]})
    anna.do("act", character="ada", action="Cure Wounds", targets=["bo"], level=2, dice={"heals": [1, 1]})
    assert hp(gm, "bo") == 10 + 5 + 4
    anna.is_refused("invalid", "act", character="ada", action="Preserve Life", targets=["ada", "bo"], level=16)
    act(anna, "ada", "Preserve Life", "ada", "bo", level=15)
    act(gm, "ada", "Turn Undead", "ogre", roll=[13])
    assert (hp(gm, "bo"), conditions(gm, "ogre"), left(gm, "ada", "channel divinity")) == (30, ["turned"], [0])
    gm.do("wound", character="ogre", amount=190)
    assert conditions(gm, "ogre") == []
    gm.do("rest", kind="short", characters=["ada"])
    act(anna, "ada", "Preserve Life", "ogre", level=30)
    assert hp(gm, "ogre") == 10


def test_slots_come_back_from_points_and_from_study(gm):
    anna = hero(gm, {"Sorcerer": 5, "Wizard": 3}, choices={"Metamagic": ["Careful Spell"]}, spells=["Fireball"])
    act(anna, "ada", "Careful Spell", "bo")
    assert act(anna, "ada", "Fireball", "bo", damage=[1] * 8).outcome["result"] == "saved"
    act(anna, "ada", "Slot to points", level=2)
    act(anna, "ada", "Points to a slot", level=3)
    anna.is_refused("refused", "act", character="ada", action="Arcane Recovery", level=3)
    act(anna, "ada", "Arcane Recovery", level=2)
    assert left(gm, "ada", "sorcery points", "arcane recovery", "level 2 slots", "level 3 slots") == [0, 0, 3, 3]


def test_a_warlock(gm):
    choices = {"Eldritch Invocations": ["Agonizing Blast", "Armor of Shadows"]}
    anna = hero(gm, {"Warlock": 5}, scores={"CHA": 18}, choices=choices, spells=["Eldritch Blast", "Burning Hands"])
    assert dealt(act(anna, "ada", "Eldritch Blast", "ogre", "ogre", roll=[10, 10], damage=[1, 2])) == 11
    assert dealt(act(gm, "ada", "Burning Hands", "ogre", roll=[1], damage=[1] * 5)) == 5
    act(anna, "ada", "Armor of Shadows")
    assert (gm.character("ada")["derived"]["AC"], left(gm, "ada", "pact slots")) == (13, [1])


def test_a_halfling_is_offered_luck_only_for_a_one(gm):
    anna = hero(gm, {"Druid": 2}, ancestry="Halfling")
    act(anna, "ada", "unarmed strike", "ogre", roll=[2])
    assert offered(anna) == set()
    act(anna, "ada", "unarmed strike", "ogre", roll=[1])
    assert offered(anna) == {"Lucky"}
    assert react(anna, "Lucky", roll=[15]).outcome["result"] == "hit"


def test_a_half_orc_endures_once_and_keeps_concentrating(gm):
    hero(gm, {"Druid": 2}, ancestry="Half-Orc")
    gm.do("add_condition", character="ada", condition="concentrating")
    for after in ((1, ["concentrating"]), (0, [])):
        gm.do("wound", character="ada", amount=hp(gm, "ada"))
        assert (hp(gm, "ada"), conditions(gm)) == after


def test_a_dragonborn_breathes_and_resists(gm):
    choices = {"Draconic Ancestry": ["Draconic Ancestry (Red)"]}
    anna = hero(gm, {"Fighter": 6}, scores={"CON": 14}, ancestry="Dragonborn", choices=choices)
    assert odds(gm, character="ada", action="Breath Weapon", targets=["ogre"]).results["failed"] == pytest.approx(0.6)
    assert dealt(act(gm, "ada", "Breath Weapon", "ogre", roll=[13], damage=[4, 4, 4])) == 6
    anna.is_refused("refused", "act", character="ada", action="Breath Weapon", targets=["ogre"])
    assert dealt(act(gm, "ogre", "blast", "ada", roll=[1]), "ada") == 5


@pytest.mark.parametrize(("reaction", "face"), [("Indomitable", 19), ("Lucky", 19), ("Inspiration", 12)])
def test_a_save_that_rides_on_a_bite_can_be_helped(gm, reaction, face):
    anna = hero(gm, {"Fighter": 9})
    gm.do("add_to_sheet", character="ada", entries=["Lucky"])
    gm.do("create_character", id="cy", name="Cy", party=True, classes={"Bard": 15})
    act(gm, "cy", "Bardic Inspiration", "ada")
    gm.do("define_action", character="ogre", name="venom", like="constitution save for half", damage={"poison": 10})
    results = [{"name": "hit", "total": ">=@target.AC", "deals": "full", "then": "venom"}, {"name": "miss"}]
    gm.do("define_action", character="ogre", name="bite", results=results, **BLOW)
    assert dealt(act(gm, "ogre", "bite", "ada", roll=[15, 1]), "ada") == 20
    assert offered(anna) == {"Indomitable", "Lucky", "Inspiration"}
    assert dealt(react(anna, reaction, roll=[face]), "ada") == 15


def test_shield_is_not_cast_twice_over(gm):
    anna = hero(gm, {"Wizard": 5}, spells=["Shield"])
    act(gm, "ogre", "blow", "ada", roll=[10])
    react(anna, "Shield")
    assert dealt(act(gm, "ogre", "blow", "ada", roll=[19]), "ada") == 10
    assert offered(anna) == set()
    assert "shielded already" in anna.is_refused("refused", "react", character="ada", action="Shield").detail
