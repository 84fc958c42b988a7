"""The d20 game's spells with real dice, against results that were worked out by hand."""

import pytest

from tests.games.embers import act, fight, give, hp
from tests.games.shipped.spellcasting import casting

HIT, CRITICAL, MISS, SAVED, FAILED = [2], [20], [1], [18], [17]


@pytest.fixture
def gm(database):
    table = casting(database)
    table.do("define_action", character="bo", name="club", like="melee attack", damage={"bludgeoning": "1d4"})
    table.do("define_action", character="ogre", name="club", like="melee attack", damage={"bludgeoning": "1d4"})
    yield table
    assert table.replayed() == table.loaded.state


def learn(gm, spell):
    if spell not in gm.character("ada").get("spells", ()):
        gm.player.do("add_to_sheet", character="ada", entries=[spell], kind="spell")


def cast(gm, name, *targets, **more):
    learn(gm, name.partition(" (")[0])
    return act(gm, "ada", name, *targets, **more)


def heal(gm, spell, level, faces):
    learn(gm, spell)
    gm.player.do("act", character="ada", action=spell, targets=["bo"], level=level, dice=faces and {"heals": faces})


def dealt(entry):
    return sum(each["damage"] for each in entry.outcome["results"].values())


def borne(gm, id):
    return list(gm.character(id)["conditions"])


def value(gm, id, name):
    return gm.character(id)["derived"][name]


def answer(gm, id, *faces):
    return gm.do("answer", character=id, dice={"roll": faces})


def end_concentration(gm):
    gm.do("remove_condition", character="ada", condition="concentrating")


# The slot, the rolls, the faces of damage, and what the ogre takes. It is named once for each roll.
DAMAGE = {
    "Fire Bolt": (None, CRITICAL, [1, 2, 3, 4, 10, 10, 10, 10], 50),
    "Sacred Flame": (None, SAVED, [8, 8, 8, 8], 0),
    "Poison Spray": (None, FAILED, [12, 1, 1, 1], 15),
    "Eldritch Blast": (None, HIT + HIT + MISS + HIT, [10, 2, 9, 3], 15),
    "Burning Hands": (2, SAVED, [6, 6, 6, 1], 9),
    "Guiding Bolt": (1, HIT, [6, 5, 4, 3], 18),
    "Inflict Wounds": (3, HIT, [10, 1, 1, 1, 1], 14),
    "Thunderwave": (1, FAILED, [8, 7], 15),
    "Acid Arrow": (3, MISS, [4, 4, 4, 4, 1], 8),
    "Scorching Ray": (3, HIT * 4, [6, 1, 2, 2, 3, 3, 4, 4], 25),
    "Spiritual Weapon": (5, HIT, [8, 3], 15),
    "Heat Metal": (2, SAVED, [8, 5], 13),
    "Fireball": (4, SAVED, [6] * 8 + [1], 24),
    "Call Lightning (in a storm)": (3, FAILED, [10, 1, 1, 1], 13),
    "Ice Storm": (5, SAVED, [8, 8, 1, 6, 1, 1, 1], 12),
    "Flame Strike (more radiant)": (6, FAILED, [6] * 4 + [1] * 5, 29),
    "Circle of Death": (7, FAILED, [6] + [1] * 9, 15),
    "Disintegrate": (8, FAILED, [6] + [1] * 15, 61),
    "Harm": (6, SAVED, [6] + [1] * 13, 9),
    "Finger of Death": (7, SAVED, [8] + [1] * 6, 22),
    "Meteor Swarm": (9, FAILED, [6] * 20 + [1] * 20, 140),
}


def test_damage(gm):
    for name, (level, roll, damage, amount) in DAMAGE.items():
        start = gm.position
        cast(gm, name, *["ogre"] * len(roll), level=level, roll=roll, damage=damage)
        assert hp(gm, "ogre") == 500 - amount, name
        gm.do("undo", after=start)


def test_a_cantrip_grows_at_levels_5_11_and_17(gm):
    for level, count in {4: 1, 5: 2, 10: 2, 11: 3, 16: 3, 17: 4}.items():
        gm.do("set_values", character="ada", attributes={"level": level})
        assert dealt(cast(gm, "Ray of Frost", "ogre", roll=[19], damage=[8] * count)) == 8 * count
    assert value(gm, "ogre", "speed") == 20


def test_healing(gm):
    gm.do("wound", character="bo", amount=400)
    for name, level, faces, amount in (
        ("Cure Wounds", 2, [8, 3], 15),
        ("Healing Word", 1, [4], 8),
        ("Mass Cure Wounds", 6, [8, 1, 1, 1], 15),
        ("Heal", 8, None, 90),
        ("Regenerate", 7, [8, 1, 1, 1], 26),
    ):
        before = hp(gm, "bo")
        heal(gm, name, level, faces)
        assert hp(gm, "bo") - before == amount, name
    before = hp(gm, "bo")
    cast(gm, "Chill Touch", "bo", roll=HIT, damage=[1] * 4)
    heal(gm, "Cure Wounds", 1, [8])
    assert hp(gm, "bo") == before - 4
    gm.do("wound", character="ada", amount=20)
    cast(gm, "Vampiric Touch", "ogre", roll=HIT, damage=[6, 6, 1])
    assert hp(gm, "ada") == 486


def test_numbers_that_change(gm):
    gm.do("set_values", character="bo", attributes={"DEX": 14})
    for name, ac, speed in (("Mage Armor", 15, 30), ("Haste", 17, 60), ("Barkskin", 16, 30), ("Longstrider", 16, 40)):
        cast(gm, name, "bo")
        assert (value(gm, "bo", "AC"), value(gm, "bo", "speed")) == (ac, speed), name
    cast(gm, "Aid", "bo", level=4)
    cast(gm, "Heroes' Feast", "bo", roll=[10, 3])
    assert gm.character("bo")["hp"] == {"current": 528, "max": 528}
    cast(gm, "Slow", "ogre", roll=FAILED)
    assert (value(gm, "ogre", "AC"), value(gm, "ogre", "speed")) == (8, 15)
    cast(gm, "Feeblemind", "ogre", roll=FAILED, damage=[1] * 4)
    assert value(gm, "ogre", "int_mod") == -5
    cast(gm, "Raise Dead", "bo")
    gm.do("spend", character="bo", resource="weakness", amount=1)
    assert act(gm, "bo", "skill check", value="arcana", roll=[10]).outcome["total"] == 7


def test_dice_that_are_added_and_used_up(gm):
    cast(gm, "Guidance", "bo")
    assert act(gm, "bo", "skill check", value="arcana", roll=[10, 4]).outcome["total"] == 14
    cast(gm, "Resistance", "bo")
    assert act(gm, "bo", "saving throw", value="wis_save", roll=[10, 3]).outcome["total"] == 13
    assert borne(gm, "bo") == []
    cast(gm, "Bless", "bo")
    assert act(gm, "bo", "club", "ogre", roll=[4, 4], damage=[1]).outcome["result"] == "hit"
    cast(gm, "Bane", "ogre", roll=FAILED)
    assert act(gm, "ogre", "club", "bo", roll=[10, 3]).outcome["result"] == "miss"
    assert borne(gm, "bo") == []
    cast(gm, "Invisibility", "bo")
    assert act(gm, "bo", "club", "ogre", roll=[2, 15], damage=[1]).outcome["total"] == 17
    assert borne(gm, "bo") == []


def test_damage_that_is_added_or_turned(gm):
    cast(gm, "Branding Smite", level=3)
    act(gm, "ada", "unarmed strike", "ogre", roll=MISS)
    assert dealt(act(gm, "ada", "unarmed strike", "ogre", roll=[10], damage=[6, 5, 4])) == 16
    assert dealt(act(gm, "ada", "unarmed strike", "ogre", roll=[10])) == 1
    cast(gm, "Hunter's Mark", "ogre", level=3)
    assert gm.character("ada")["conditions"] == {"concentrating": {"minutes": 480}}
    assert dealt(act(gm, "ada", "unarmed strike", "ogre", roll=CRITICAL, damage=[6, 2])) == 9
    assert dealt(act(gm, "bo", "club", "ogre", roll=[10], damage=[3])) == 3
    cast(gm, "Magic Weapon", "bo", level=4)
    assert dealt(act(gm, "bo", "club", "ogre", roll=[6], damage=[3])) == 5
    cast(gm, "Stoneskin", "bo")
    assert dealt(act(gm, "ogre", "club", "bo", roll=[10], damage=[4])) == 2
    cast(gm, "Ray of Enfeeblement", "ogre", roll=HIT)
    assert dealt(act(gm, "ogre", "club", "bo", roll=[10], damage=[3])) == 1
    cast(gm, "Bestow Curse", "ogre", level=5, roll=FAILED)
    assert gm.character("ogre")["conditions"]["cursed"] == {"minutes": 480}
    assert dealt(cast(gm, "Poison Spray", "ogre", roll=FAILED, damage=[1, 1, 1, 1, 8])) == 12


def test_a_spell_that_lasts_acts_again_at_its_level_and_only_meanwhile(gm):
    cast(gm, "Spirit Guardians", level=4)
    assert dealt(cast(gm, "Spirit Guardians (strike)", "ogre", roll=SAVED, damage=[8, 8, 8, 1])) == 12
    assert gm.character("ada")["resources"]["level 4 slots"]["current"] == 2
    cast(gm, "Web")
    cast(gm, "Web (catch)", "ogre", "bo", roll=FAILED * 2)
    act(gm, "bo", "Web (break free)", roll=[18])
    assert (borne(gm, "ogre"), borne(gm, "bo")) == (["restrained"], [])
    end_concentration(gm)
    assert borne(gm, "ogre") == []
    gm.player.is_refused("refused", "act", character="ada", action="Web (catch)", targets=["ogre"])
    cast(gm, "Delayed Blast Fireball")
    fight(gm, "ada", "ogre")
    gm.do("next_turn")
    assert dealt(cast(gm, "Delayed Blast Fireball (burst)", "ogre", roll=FAILED, damage=[1] * 13)) == 13
    assert borne(gm, "ada") == []


def test_what_comes_as_turns_end(gm):
    cast(gm, "Hold Person", "ogre", roll=FAILED)
    fight(gm, "ogre")
    for roll, left in ((17, ["paralyzed"]), (18, [])):
        gm.do("next_turn")
        answer(gm, "ogre", roll)
        assert borne(gm, "ogre") == left
    cast(gm, "Phantasmal Killer", "ogre", level=5, roll=FAILED)
    gm.do("next_turn")
    gm.do("answer", character="ogre", dice={"roll": FAILED, "damage": [10, 1, 1, 1, 1]})
    assert hp(gm, "ogre") == 486
    cast(gm, "Flesh to Stone", "ogre", roll=FAILED)
    for roll in (1, 18, 1, 18, 1):
        assert borne(gm, "ogre") == ["restrained"]
        gm.do("next_turn")
        answer(gm, "ogre", roll)
    assert borne(gm, "ogre") == ["petrified"]
    assert not gm.character("ogre").get("resources")


def test_reactions(gm):
    spells = ["Shield", "Hellish Rebuke", "Counterspell"]
    gm.player.do("add_to_sheet", character="ada", entries=spells, kind="spell")
    act(gm, "ogre", "club", "ada", roll=[12], damage=[4])
    gm.do("react", character="ada", action="Hellish Rebuke", level=2, dice={"roll": SAVED, "damage": [10, 10, 1]})
    gm.do("create_character", id="hag", name="Hag", hp=9, hidden=False, spells=["Magic Missile", "Hold Person"])
    gm.do("set_resource", character="hag", resource="level 2 slots", max=2)
    act(gm, "hag", "Hold Person", "ada", roll=[1])
    gm.player.do("react", character="ada", action="Counterspell")
    assert (hp(gm, "ada"), hp(gm, "ogre"), borne(gm, "ada")) == (496, 490, [])
    act(gm, "hag", "Magic Missile", "ada", "ada", "bo", level=2, damage=[4, 4, 2])
    gm.player.do("react", character="ada", action="Shield")
    assert (hp(gm, "ada"), hp(gm, "bo"), value(gm, "ada", "AC")) == (496, 497, 15)
    cast(gm, "Mirror Image")
    for roll, left in ((6, 496), (7, 492), (8, 492), (11, 492)):
        act(gm, "ogre", "club", "ada", roll=[19], damage=[4])
        gm.player.do("react", character="ada", action="Mirror Image (double)", dice={"roll": [roll]})
        assert hp(gm, "ada") == left
    act(gm, "ogre", "club", "ada", roll=[19], damage=[4])
    gm.player.is_refused("refused", "react", character="ada", action="Mirror Image (double)")


def test_spells_that_go_by_hit_points(gm):
    cast(gm, "Death Ward", "bo")
    gm.do("wound", character="bo", amount=600)
    assert (hp(gm, "bo"), borne(gm, "bo")) == (1, [])
    gm.do("wound", character="bo", amount=1)
    cast(gm, "Spare the Dying", "bo")
    assert borne(gm, "bo") == ["stable"]
    assert dealt(cast(gm, "Power Word Kill", "ogre")) == 0
    gm.do("wound", character="ogre", amount=460)
    cast(gm, "Divine Word", "ogre", roll=FAILED)
    assert gm.character("ogre")["conditions"] == {"blinded": {"minutes": 10}}
    assert dealt(cast(gm, "Harm", "ogre", roll=FAILED, damage=[6] * 14)) == 39
    assert gm.character("ogre")["hp"] == {"current": 1, "max": 461}
    gm.do("remove_condition", character="ogre", condition="blinded")
    cast(gm, "Sleep", "ogre", level=2, roll=[8, 1, 1, 1, 1, 1, 1])
    give(gm, "ogre", "poisoned")
    cast(gm, "Lesser Restoration", "ogre")
    assert borne(gm, "ogre") == ["drained", "asleep"]
    gm.do("heal", character="ogre", amount=5)
    gm.do("wound", character="ogre", amount=1)
    assert borne(gm, "ogre") == ["drained"]
