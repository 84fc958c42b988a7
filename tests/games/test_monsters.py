"""Imported monsters at play in the d20 game. They are made up, in the phrasing of both editions."""

import json
import tomllib
from importlib.resources import files

import msgspec
import pytest

from campaign.problems import Refused
from campaign.rosters.monsters.draft import Rules, letters
from campaign.rosters.monsters.files import creatures_from
from campaign.rulesets.games.actions.plans import in_full
from campaign.rulesets.games.compendium.library import shipped_entries
from projections.games.sheet import game_in
from tests.games.embers import act, fight, hp
from tests.support.table import Table

HIT = "Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 7 (1d8 + 3) slashing damage"
BLAST = "Dexterity Saving Throw: DC 13, all in the pool. Failure: 7 (2d6) Fire damage. Success: Half damage."
ONE_FACE = {"roll": [15], "damage": [1]}


@pytest.fixture
def gm(database):
    table = Table(database, rules="other")
    table.do("set_game", game=shipped_d20())
    table.do("create_character", id="odo", name="Odo", hp=90, party=True)
    return table


def shipped_d20():
    return tomllib.loads((files("campaign.rulesets.games") / "shipped/d20.toml").read_text("utf-8"))


def spawn(gm, id="it", *, traits=(), legendary=(), reactions=(), fields=(), **actions):
    """Return the import's report, by action."""
    sections = {"actions": actions, "special_abilities": traits, "legendary_actions": legendary, "reactions": reactions}
    monster = {"index": id, "name": id, "hit_points": 40, "armor_class": 12} | dict(fields)
    monster |= {key: [{"name": name, "desc": it} for name, it in dict(each).items()] for key, each in sections.items()}
    game = game_in(gm.loaded.state)
    rules = Rules(
        {name: msgspec.to_builtins(in_full(each, game)) for name, each in game.actions.items()},
        {letters(each.name): each.name for each in shipped_entries("d20").values() if each.kind == "spell"},
    )
    creatures, report, _ = creatures_from([monster], rules)
    gm.do("import_creatures", creatures=json.loads(json.dumps(creatures)))
    gm.do("spawn", creature=id, id=id, hidden=False)
    return {each.action: (each.plays, each.by_hand) for each in report}


def conditions(gm, id="odo"):
    return set(gm.character(id)["conditions"])


def dealt(entry, id="odo"):
    return entry.outcome["results"][id]["damage"]


def left(gm, resource):
    return gm.character("it")["resources"][resource]["current"]


def answer(gm, face, id="odo"):
    [ask] = gm.character(id)["asks"]
    return gm.do("answer", character=id, ask=ask["id"], dice={"roll": [face]})


def test_the_words_win_over_a_field(server):
    gm = server.new_campaign(rules="other")
    gm.do("set_game", game=shipped_d20())
    belch = {"name": "Belch", "dc": {"dc_type": {"index": "dex"}, "dc_value": 20, "success_type": "none"}}
    belch["desc"] = (
        "All make a DC 12 Dexterity saving throw, taking 7 (2d6) fire damage on a failed save, "
        "or half as much on a success."
    )
    entry = gm.import_creatures(
        json.dumps([{"index": "toad", "name": "Toad", "hit_points": 9, "actions": [belch]}]).encode()
    )
    assert "report" not in entry.outcome
    gm.do("create_character", id="odo", name="Odo", hp=90, party=True)
    gm.do("spawn", creature="toad", id="toad")
    assert dealt(act(gm, "toad", "Belch", "odo", roll=[12], damage=[4, 4])) == 4


def test_extra_damage_counts_in_one_hand_and_in_two_and_a_critical_doubles_it(gm):
    assert not spawn(gm, Pike=f"{HIT}, or 8 (1d10 + 3) slashing damage in both hands, plus 5 (2d4) fire damage.")
    assert dealt(act(gm, "it", "Pike", "odo", roll=[15], damage=[8, 1, 1])) == 13
    assert dealt(act(gm, "it", "Pike (two handed)", "odo", roll=[20], damage=[10, 1, 1, 10, 1, 1])) == 27


def test_a_clipped_style_is_read_too(gm):
    assert not spawn(
        gm,
        Ray="Ranged Spell Attack: +5 to hit, 60ft., one target, 5 (2d4) cold + 2 (1d4) fire.",
        Mist="Each creature in area: 7 (2d6) acid (DC 13 Con half).",
    )
    assert dealt(act(gm, "it", "Ray", "odo", roll=[15], damage=[1, 2, 3])) == 6
    assert dealt(act(gm, "it", "Mist", "odo", roll=[13], damage=[4, 4])) == 4


def test_a_hit_on_the_dying_marks_a_failure(gm):
    spawn(gm, Claw=f"{HIT}, and the target is knocked prone.")
    gm.do("wound", character="odo", amount=90)
    act(gm, "it", "Claw", "odo", roll=[15, 15], damage=[1, 1])
    assert gm.character("odo")["resources"]["death failures"]["current"] == 2


@pytest.mark.parametrize(
    "words",
    [
        f"{HIT.replace('7 (', '9 (')}.",
        "Ranged Spell Attack: +5 to hit, one target. Hit: 5 (2d4) of the mood's type.",
        f"{HIT} for each eye that it has open.",
        f"{HIT}. Against a sleeper it deals an extra 7 (2d6) cold damage.",
        "Each one near must make a DC 12 Wisdom saving throw, taking 7 (2d6) cold damage on a failed save. "
        "A dwarf takes half damage.",
        "Each one near must succeed on a DC 12 Wisdom saving throw or be shaken for 7 (2d6) cold damage.",
    ],
)
def test_what_is_in_doubt_stays_text_and_is_reported(gm, words):
    assert spawn(gm, Odd=words)["Odd"][0] is False
    assert gm.character("it")["text"]["Odd"] == words
    assert not gm.character("it").get("actions")


@pytest.mark.parametrize(
    "rest",
    [
        "If the moon is full, the target is stunned.",
        "It grapples (escape DC15).",
        "The target has disadvantage on Dexterity-based checks and saving throws.",
        "It leaps to another creature. That creature must make a DC 30 Dexterity save or take 9 cold damage.",
    ],
)
def test_what_follows_a_certain_hit_is_left_by_hand_and_not_guessed(gm, rest):
    assert spawn(gm, Claw=f"{HIT}. {rest}") == {"Claw": (True, rest)}
    assert dealt(act(gm, "it", "Claw", "odo", **ONE_FACE)) == 4
    assert not conditions(gm)


@pytest.mark.parametrize(
    "rider",
    [
        ", and the target must succeed on a DC 30 Constitution saving throw or be poisoned for 1 minute. It can "
        "repeat the saving throw at the end of each of its turns, ending the effect on itself on a success.",
        ". Constitution Saving Throw: DC 30. Failure: The target has the Poisoned condition and repeats the save at "
        "the end of each of its turns, ending the effect on itself on a success.",
    ],
)
def test_a_save_rides_on_a_hit_and_is_repeated(gm, rider):
    assert not spawn(gm, Sting=HIT + rider)
    fight(gm, "odo", "it")
    act(gm, "it", "Sting", "odo", roll=[1])
    assert not conditions(gm)
    act(gm, "it", "Sting", "odo", **ONE_FACE)
    for save, then in ((9, {"poisoned"}), (10, set())):
        gm.do("set_values", character="odo", attributes={"con_save": save})
        gm.do("next_turn")
        answer(gm, 20)
        assert conditions(gm) == then
        gm.do("next_turn")


def test_a_grapple_restrains_and_harms_until_it_is_escaped(gm):
    assert not spawn(
        gm,
        Coil=f"{HIT}, and the target is grappled (escape DC 14). Until this grapple ends, the target is restrained "
        "and takes 5 acid damage at the start of each of the eel's turns.",
    )
    fight(gm, "odo", "it")
    act(gm, "it", "Coil", "odo", **ONE_FACE)
    gm.do("next_turn")
    assert hp(gm, "odo") == 81
    act(gm, "it", "Coil", "odo", roll=[1, 15], damage=[1])
    for face, then in ((13, {"grappled"}), (14, set())):
        act(gm, "odo", "Escape (DC 14)", roll=[face])
        assert conditions(gm) == then


def test_a_condition_lasts_to_the_end_of_the_monsters_next_turn(gm):
    spawn(
        gm,
        Howl="All must succeed on a DC 30 Wisdom saving throw or be frightened until the end of the wolf's next turn.",
    )
    fight(gm, "it", "odo")
    act(gm, "it", "Howl", "odo")
    for then in ({"frightened"}, {"frightened"}, set()):
        gm.do("next_turn")
        assert conditions(gm) == then


def test_a_bad_failure_brings_sleep_that_damage_ends(gm):
    assert not spawn(
        gm,
        Dart=f"{HIT}, and the target must succeed on a DC 30 Constitution saving throw or be poisoned for 1 hour. If "
        "the save fails by 5 or more, it is also unconscious while poisoned. It wakes up if it takes damage.",
    )
    act(gm, "it", "Dart", "odo", **ONE_FACE)
    assert conditions(gm) == {"poisoned", "unconscious"}
    gm.do("wound", character="odo", amount=1)
    assert conditions(gm) == {"poisoned"}


def test_whoever_saves_is_immune_for_a_day(gm):
    spawn(
        gm,
        Glare="It must succeed on a DC 12 Wisdom saving throw or be frightened. "
        "If the saving throw is successful, it is immune to this for 24 hours.",
    )
    act(gm, "it", "Glare", "odo", roll=[12])
    assert gm.do("act", character="it", action="Glare", targets=["odo"], modifiers=[-30]).outcome["result"] == "saved"


def test_a_swarm_deals_less_when_it_is_bloodied(gm):
    spawn(gm, Bites="+3 to hit. Hit: 7 (2d6) piercing damage, or 3 (1d6) piercing damage if the swarm is Bloodied.")
    assert dealt(act(gm, "it", "Bites", "odo", roll=[15], damage=[2, 2])) == 4
    gm.do("wound", character="it", amount=20)
    assert dealt(act(gm, "it", "Bites", "odo", roll=[15], damage=[2])) == 2


@pytest.mark.parametrize(
    ("words", "ways"),
    [
        ("The beast makes three attacks: one with its bite and two with its claws.", [{"Bite": 1, "Claw": 2}]),
        ("It can use its Blast. It then makes two claw attacks.", [{"Blast": 1, "Claw": 2}]),
        ("The beast makes two Claw attacks and uses Blast.", [{"Claw": 2, "Blast": 1}]),
        ("The beast makes two bite attacks or three claw attacks.", [{"Bite": 2}, {"Claw": 3}]),
        ("The beast makes two melee attacks.", [{"Bite": 2}, {"Claw": 2}]),
        ("The beast makes four attacks: one with its bite and two with its claws.", []),
        ("The beast attacks once with its bite and twice with its claws.", [{"Bite": 1, "Claw": 2}]),
        ("Blast then one Bite and two Claws.", [{"Blast": 1, "Bite": 1, "Claw": 2}]),
        ("The beast makes two tail attacks.", []),
    ],
)
def test_a_multiattack_takes_its_attacks(gm, words, ways):
    report = spawn(gm, Multiattack=words, Bite=HIT, Claw=HIT, Blast=BLAST)
    assert [each["takes"] for each in gm.character("it")["actions"].values() if "takes" in each] == ways
    assert bool(report) == (not ways)


def test_a_save_after_both_attacks_is_no_action_of_its_own(gm):
    rider = "If both hit, the target must succeed on a DC 12 Strength saving throw or be knocked prone."
    assert spawn(gm, Multiattack=f"It makes two claw attacks. {rider}", Claw=HIT) == {"Multiattack": (True, rider)}
    assert gm.character("it")["actions"]["Multiattack"]["takes"] == {"Claw": 2}


def test_limited_uses_run_out_and_come_back(gm):
    limited = {"Blast (Recharge 5–6)": BLAST, "Flare (2/Day)": BLAST}
    spawn(gm, legendary={"Swipe (Costs 2 Actions)": "It makes a claw attack."}, Claw=HIT, **limited)
    fight(gm, "odo", "it")
    for action in ("Blast", "Flare", "Flare", "Swipe"):
        act(gm, "it", action, "odo")
    for action in ("Blast", "Flare", "Swipe"):
        with pytest.raises(Refused, match="left"):
            act(gm, "it", action, "odo")
    for _ in range(41):
        gm.do("next_turn")
    assert [left(gm, name) for name in ("Blast", "Flare", "legendary actions")] == [1, 0, 3]


def test_legendary_resistance_magic_resistance_and_a_parry(gm):
    traits = {
        "Legendary Resistance (1/Day)": "If the lord fails a saving throw, it can choose to succeed instead.",
        "Magic Resistance": "It has advantage on saving throws against spells and other magical effects.",
    }
    spawn(gm, traits=traits, reactions={"Parry": "It adds 3 to its AC against one melee attack that would hit it."})
    gm.do(
        "define_action",
        character="odo",
        name="zap",
        like="wisdom save for half",
        tags=["save", "spell"],
        damage={"cold": 10},
    )
    zap = act(gm, "odo", "zap", "it", roll=[1, 2])
    gm.do("react", character="it", action="Legendary Resistance", position=zap.position)
    assert (hp(gm, "it"), left(gm, "Legendary Resistance")) == (35, 0)
    blow = act(gm, "odo", "unarmed strike", "it", roll=[11])
    assert hp(gm, "it") == 34
    gm.do("react", character="it", action="Parry", position=blow.position)
    assert hp(gm, "it") == 35


def test_regeneration_works_until_it_is_stopped(gm):
    spawn(gm, traits={"Regeneration": "The hulk regains 10 hit points at the start of its turn. Fire stops this."})
    fight(gm, "odo", "it")
    gm.do("wound", character="it", amount=35)
    for is_stopped, then in ((False, 15), (True, 15), (False, 25)):
        if is_stopped:
            act(gm, "it", "Stop Regeneration")
        gm.do("next_turn")
        assert hp(gm, "it") == then
        gm.do("next_turn")


def test_defenses_go_by_the_weapon_and_halving_comes_before_doubling(gm):
    mundane = "bludgeoning, piercing, and slashing from nonmagical weapons that aren't silvered"
    spawn(
        gm, fields={"damage_immunities": [mundane], "damage_resistances": ["fire"], "damage_vulnerabilities": ["fire"]}
    )
    for tag, damage in (("plain", 6), ("silvered", 16), ("magical", 16)):
        gm.do("define_action", character="odo", name="cut", tags=[tag], damage={"slashing": 10, "fire": 7})
        assert dealt(act(gm, "odo", "cut", "it"), "it") == damage
        gm.do("undo")


def test_a_caster_has_slots_innate_uses_and_its_own_figures(gm):
    traits = {
        "Innate Spellcasting": "Its ability is Charisma (spell save DC 11).\n1/day each: burning hands, moon jig",
        "Spellcasting": "It is a 5th-level spellcaster. Its ability is Wisdom (spell save DC 17, +9 to hit with spell "
        "attacks).\nCantrips (at will): fire bolt\n3rd level (1 slot): fireball",
    }
    assert spawn(gm, traits=traits) == {"Innate Spellcasting": (True, "The compendium lacks moon jig.")}
    assert act(gm, "it", "Fire Bolt", "odo", roll=[5], damage=[1, 1]).outcome["total"] == 14
    for spell, face, result in (("Fireball", 16, "failed"), ("Burning Hands", 11, "saved")):
        assert act(gm, "it", spell, "odo", roll=[face]).outcome["result"] == result
        with pytest.raises(Refused, match="left"):
            act(gm, "it", spell, "odo")


def test_slots_of_one_level_pay_for_lower_spells(gm):
    spawn(gm, traits={"Spellcasting": "Its spell save DC is 13.\n1st-3rd level (2 3rd-level slots): burning hands"})
    assert dealt(act(gm, "it", "Burning Hands", "odo", roll=[1], damage=[1] * 5)) == 5
    assert left(gm, "spell slots") == 1


def test_a_saved_character_keeps_features_own_conditions_spells_and_gear(gm):
    gm.do(
        "create_character",
        id="ilse",
        name="Ilse",
        party=True,
        classes={"Wizard": 3},
        spells=["Burning Hands"],
        equipment=["Chain Mail", "Mace"],
    )
    gm.do("define_effect", character="ilse", name="Ward", effect={"add": {"AC": 1}})
    gm.do("define_effect", character="ilse", name="marked", kind="condition", effect={"add": {"AC": -2}})
    gm.do("spawn", creature=gm.do("save_as_creature", character="ilse").outcome["id"], id="it")
    ilse, copy = gm.character("ilse"), gm.character("it")
    for field in ("features", "own_conditions", "spells", "hp"):
        assert copy[field] == ilse[field]
    assert copy["derived"]["AC"] == ilse["derived"]["AC"] == 17
    for action in ("Mace", "Burning Hands"):
        act(gm, "it", action, "odo")
    assert left(gm, "level 1 slots") == 3


def test_a_drain_lowers_the_maximum_until_a_long_rest(gm):
    lowered = "hit point maximum is reduced by an amount equal to the"
    assert not spawn(
        gm,
        Bite=f"{HIT} plus 6 necrotic damage. The target's {lowered} necrotic damage taken, and the leech regains hit "
        "points equal to that amount.",
        Touch=f"{HIT}. It must succeed on a DC 30 Constitution saving throw or its {lowered} damage taken.",
    )
    gm.do("wound", character="it", amount=20)
    for action, current, most in (("Bite", 80, 84), ("Touch", 76, 80)):
        act(gm, "it", action, "odo", **ONE_FACE)
        assert gm.character("odo")["hp"] == gm.character("odo")["hp"] | {"current": current, "max": most}
    assert hp(gm, "it") == 26
    gm.do("rest", kind="long")
    assert hp(gm, "odo") == 90


def test_a_charge_and_a_swallow_are_other_ways_to_bite(gm):
    charge = (
        "If the toad moves at least 20 ft. straight toward a target and then hits it with a bite attack on the same "
        "turn, the target takes an extra 3 (1d6) cold damage."
    )
    gulp = (
        "The toad makes one bite attack against a target it is grappling. If the attack hits, the target is "
        "swallowed, and the grapple ends. While swallowed, the target is blinded."
    )
    assert not spawn(gm, traits={"Charge": charge}, Bite=HIT, Gulp=gulp)
    assert dealt(act(gm, "it", "Bite (charge)", "odo", roll=[15], damage=[1, 6])) == 10
    gm.do("add_condition", character="odo", condition="grappled")
    assert dealt(act(gm, "it", "Gulp", "odo", **ONE_FACE)) == 4
    assert conditions(gm) == {"swallowed"}


def test_a_poison_stops_healing_and_another_paralyzes_whoever_it_fells(gm):
    save = f"{HIT}, and the target must succeed on a DC 30 Constitution saving throw or"
    assert not spawn(
        gm,
        Barb=f"{save} be poisoned. While poisoned in this way, it can't regain hit points.",
        Fang=f"{save} take 50 poison damage. If the poison damage reduces it to 0 hit points, it is stable but "
        "poisoned for 1 hour, even after regaining hit points, and is paralyzed while poisoned in this way.",
    )
    gm.do("define_action", character="odo", name="mend", heals=4)
    act(gm, "it", "Barb", "odo", **ONE_FACE)
    act(gm, "odo", "mend")
    assert hp(gm, "odo") == 86
    gm.do("remove_condition", character="odo", condition="poisoned")
    for then in (set(), {"stable", "poisoned"}):
        act(gm, "it", "Fang", "odo", **ONE_FACE)
        assert conditions(gm) == then
    gm.do("create_character", id="ada", name="Ada", hp=4, party=True)
    act(gm, "it", "Fang", "ada", **ONE_FACE)
    assert not conditions(gm, "ada") & {"stable", "poisoned"}


def test_regeneration_stops_for_a_turn_by_the_types_of_damage_that_it_names(gm):
    words = (
        "The hulk regains 10 hit points at the start of its turn. If the hulk takes cold, acid or fire damage, this "
        "trait doesn't work on its next turn. It dies only if it starts its turn at 0 hp and does not regenerate."
    )
    assert not spawn(gm, traits={"Regeneration": words}, fields={"damage_immunities": ["cold"]})
    fight(gm, "odo", "it")
    gm.do("wound", character="it", amount=30)
    for damage, then in ({"slashing": 4, "fire": 1}, 5), ({"slashing": 2, "cold": 9}, 13), (None, 0), ({}, 10):
        if damage:
            gm.do("define_action", character="odo", name="cut", damage=damage)
            act(gm, "odo", "cut", "it")
        elif damage is None:
            gm.do("wound", character="it", amount=13, damage_type="Acid")
        gm.do("next_turn")
        assert hp(gm, "it") == then
        gm.do("next_turn")


def test_legendary_resistance_takes_no_reaction(gm):
    traits = {"Legendary Resistance (1/Day)": "If the lord fails a saving throw, it can choose to succeed instead."}
    spawn(gm, traits=traits, reactions={"Parry": "It adds 3 to its AC against one melee attack that would hit it."})
    gm.do("define_action", character="odo", name="zap", like="wisdom save for half", damage={"cold": 10})
    gm.do("add_condition", character="it", condition="incapacitated")
    act(gm, "odo", "zap", "it", roll=[1])
    assert "Legendary Resistance" in str(gm.state()["reactions"]["offers"])
    gm.do("react", character="it", action="Legendary Resistance")
    assert hp(gm, "it") == 35
    act(gm, "odo", "unarmed strike", "it", roll=[11])
    gm.is_refused("refused", "react", character="it", action="Parry")


def test_dice_that_a_failed_save_takes_away_from_attacks_and_damage(gm):
    head = "Wisdom Saving Throw: DC 13, all in the pool. Failure:"
    assert not spawn(
        gm,
        Sap=f"{head} The target subtracts 2 (1d4) from its damage rolls. "
        "This effect lasts until the end of its next turn.",
        Giggle=f"{head} Until the end of its next turn, the target rolls 1d6 whenever it makes an ability check or "
        "attack roll and subtracts the number rolled from the D20 Test.",
    )
    gm.do("define_action", character="odo", name="cut", like="longsword")
    for name in "Sap", "Giggle":
        act(gm, "it", name, "odo", roll=[1])
    cut = act(gm, "odo", "cut", "it", roll=[15, 5], damage=[8, 3])
    assert (cut.outcome["total"], dealt(cut, "it")) == (12, 5)


def test_a_second_failure_takes_the_place_of_the_first_and_damage_wakes(gm):
    assert not spawn(
        gm,
        Lull="Wisdom Saving Throw: DC 13, one in the pool. First Failure The target has the Restrained condition until "
        "the end of its next turn, at which point it repeats the save. Second Failure The target has the Unconscious "
        "condition instead of the Restrained condition, which ends early if the target takes any damage.",
    )
    fight(gm, "it", "odo")
    act(gm, "it", "Lull", "odo", roll=[1])
    gm.do("next_turn")
    gm.do("next_turn")
    answer(gm, 12)
    assert conditions(gm) == {"unconscious"}
    gm.do("wound", character="odo", amount=1)
    assert not conditions(gm)


def test_a_save_to_keep_concentrating_can_be_hindered(gm):
    words = "Failure: The target has Disadvantage on saving throws to maintain Concentration for 1 minute."
    assert not spawn(gm, Buzz=f"Wisdom Saving Throw: DC 13, one in the pool. {words}")
    act(gm, "it", "Buzz", "odo", roll=[1])
    gm.do("add_condition", character="odo", condition="concentrating")
    gm.do("wound", character="odo", amount=1)
    [ask] = gm.character("odo")["asks"]
    gm.do("answer", character="odo", ask=ask["id"], dice={"roll": [20, 2]})
    assert conditions(gm) == {"buzz"}
