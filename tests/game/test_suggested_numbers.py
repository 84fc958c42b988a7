"""Effects that the sources name without numbers, and checks that read the sheet."""

from itertools import product

import pytest

from campaign.engine.command import parse_command
from campaign.engine.scene import Scene
from campaign.problems import Problem
from tests.support.cast import HIT, MISS, arrow, bow, gear, hero, in_order, stranger, weapon
from tests.support.table import Table

AT_THE_ORC = {"character": "mira", "target": "orc"}
SHOT = {**AT_THE_ORC, "yards": 30, "dice": MISS}
BURST = {"character": "mira", "width_feet": 12, "targets": [{"character": "orc"}]}


@pytest.fixture
def field(table):
    table.given(
        {"type": "use_suggested_numbers"},
        hero(attributes={"STR": 16, "climb": 3, "Pick locks": 14}),
        stranger("orc", hp=900, armor="plate", attributes={"guile": 4}, levels={"dodge": 6}),
        bow(acts_as_draw=80),
        arrow("a", grains=500, count=9),
        gear("smg", kind="gun", rate=10, damage="1d4"),
        weapon(),
    )
    return table


@pytest.fixture
def ana(field):
    return field.invite("Ana", characters=["mira"])


def afflict(table, character, condition):
    return table.do("add_condition", character=character, condition=condition)


def odds(chair, type, **fields):
    scene = Scene(chair.table.loaded.state, chair.seat, {}, chair.table.rng, "")
    return parse_command({"type": type, **fields}).question(scene)()


def test_the_effects_are_off_until_they_are_switched_on(field):
    field.do("undo", position=2)
    field.given(in_order("mira"))
    afflict(field, "mira", "grappled")
    assert [field.do("shoot", **SHOT).outcome["modifier"] for _ in range(6)] == [0] * 6


def test_a_new_character_is_a_peasant_only_in_era(table):
    table.do("create_character", id="pip", name="Pip")
    assert table.character("pip")["hp"]["max"] == 12
    assert "`hp`" in Table(table.database, "other").is_refused("invalid", "create_character", name="Pip").detail


def test_checks_read_the_sheet(field, ana):
    entry = ana.do("check", character="mira", modifiers=["@Climb"])
    assert entry.outcome["modifier"] == 3 and "(+3 from Climb)" in entry.text and "typed" not in entry.text
    entry = ana.do(
        "dog_throw", character="mira", skill="pick locks", difficulty="tough", dice={"swing": [-1, -1, 0, 0]}
    )
    assert entry.text.startswith("Mira passes a dog throw. Skill 14 from pick locks against 15")
    assert field.do("check", character="mira", against="orc", against_modifiers=["@guile"]).outcome["modifier"] == -4
    assert not ana.knows("guile")
    assert "Did you mean `climb`" in ana.is_refused("invalid", "check", character="mira", modifiers=["@clim"]).detail
    ana.is_refused("invalid", "check", character="mira", modifiers=["@climb", "@CLIMB"])
    field.is_refused("invalid", "check", character="mira", against_modifiers=["@climb"])


@pytest.mark.parametrize(
    ("type", "fields", "typed"),
    [
        ("dog_throw", {"skill": 99, "difficulty": "tough"}, "skill 99"),
        ("dog_throw", {"skill": "climb", "difficulty": -99}, "difficulty -99"),
        ("check", {"modifiers": ["@climb", 99]}, "+99"),
        ("strike", {"target": "orc", "modifiers": [99]}, "+99"),
        ("shoot", {"target": "orc", "yards": 9, "modifiers": [99]}, "+99"),
        ("maneuver", {"target": "orc", "move": "pull", "modifiers": [99]}, "+99"),
        ("level_check", {"skill": "swim", "beat": 1, "level": 6}, "the level Master"),
    ],
)
def test_a_number_that_a_player_types_is_in_the_first_sentence(field, ana, type, fields, typed):
    ana.do(type, character="mira", **fields)
    assert field.log()[-1].text.partition(". ")[0].endswith(f", with {typed} typed by Ana")
    assert "typed" not in field.do(type, character="mira", **fields).text


def test_fatigue_weighs_on_ones_own_checks_and_a_foes_stays_secret(field, ana):
    field.do("overrule", character="mira", fatigue=119)
    field.do("overrule", character="orc", fatigue=280)
    assert field.do("strike", **AT_THE_ORC).outcome["modifier"] == -2
    assert odds(ana, "check", character="mira", modifiers=[2]).chance == pytest.approx(0.4665)
    assert odds(ana, "dog_throw", character="mira", skill=17, difficulty=15).chance == pytest.approx(31 / 81)
    assert not field.do("dog_throw", character="mira", skill=17, difficulty=15, dice={"swing": [0] * 4}).outcome[
        "success"
    ]
    assert "-7 fatigue" in field.do("strike", character="orc", target="mira", dice=MISS).text
    assert not ana.knows("-7 fatigue") and "modifier" not in ana.log()[-1].outcome


def test_position_counts_once_on_either_side_and_the_table_sees_it(field, ana):
    afflict(field, "orc", "prone")
    afflict(field, "orc", "pinned")
    entry = ana.do("shoot", **AT_THE_ORC, yards=30, dice={"attack": [5, 5]})
    assert entry.outcome["modifier"] == 2 and "+2 as the target is pinned = 12" in entry.text
    assert odds(ana, "strike", **AT_THE_ORC).chance == odds(ana, "check", character="mira", modifiers=[2]).chance
    assert field.do("strike", character="orc", target="mira").outcome["modifier"] == -2
    assert field.do("check", character="orc").outcome["modifier"] == 0
    assert field.do("fire", **AT_THE_ORC, dice={"attack": [3], "defense": [4]}).outcome["hit"]


@pytest.mark.parametrize(("type", "fields"), [("shoot", SHOT), ("fire", AT_THE_ORC), ("burst", BURST)])
def test_the_held_cannot_shoot_and_a_shot_rests_on_the_escape(field, type, fields):
    afflict(field, "mira", "grappled")
    assert "grappled" in field.is_refused("refused", type, **fields).detail
    escape = field.do("maneuver", character="mira", move="break_free", dice=HIT)
    shot = field.do(type, **fields)
    assert field.do("undo", position=escape.position, cascade=True).outcome["undone"] == [
        escape.position,
        shot.position,
    ]


def test_a_lighter_pull_looses_more_arrows_in_a_round(field):
    field.given(bow("true", draw=80), in_order("mira"))
    field.do("shoot", **SHOT, bow="bow")
    field.do("shoot", **SHOT, bow="bow")
    assert "20 of this round's 20" in field.is_refused("refused", "shoot", **SHOT, bow="bow").detail
    field.do("next_turn")
    field.do("set_house_rules", effort_per_round=5)
    field.do("shoot", **SHOT, bow="true")
    field.is_refused("refused", "shoot", **SHOT, bow="true")
    field.do("end_encounter")
    field.do("shoot", **SHOT, bow="true")


def test_undo_keeps_a_rounds_effort_right(field):
    field.given(in_order("mira"))
    first, _ = field.do("shoot", **SHOT), field.do("shoot", **SHOT)
    undo = field.do("undo", position=first.position)
    field.do("shoot", **SHOT, arrow="a-5")
    with pytest.raises(Problem):
        field.do("redo", position=undo.position)
    field.is_refused("refused", "shoot", **SHOT)
    turn, third = field.do("next_turn"), field.do("shoot", **SHOT)
    assert field.do("undo", position=turn.position, cascade=True).outcome["undone"] == [turn.position, third.position]
    field.restart()
    field.is_refused("refused", "shoot", **SHOT)


def test_a_correction_takes_effort_only_from_its_own_round(field):
    field.given(in_order("mira"))
    earlier = field.do("shoot", **SHOT)
    field.do("next_turn")
    field.do("shoot", **SHOT)
    field.do("overrule_result", force="success")
    field.do("overrule_result", position=earlier.position, force="success")
    field.do("shoot", **SHOT)
    field.is_refused("refused", "shoot", **SHOT)


def test_a_locked_weapon_strikes_again_once_it_is_free(field):
    field.do("maneuver", character="orc", target="mira", move="lock_weapon", dice=HIT)
    field.is_refused("refused", "strike", **AT_THE_ORC, weapon="mace")
    field.do("strike", **AT_THE_ORC)
    escape = field.do("maneuver", character="mira", move="break_free", dice=HIT)
    blow = field.do("strike", **AT_THE_ORC, weapon="mace")
    assert field.do("undo", position=escape.position, cascade=True).outcome["undone"] == [
        escape.position,
        blow.position,
    ]


def test_a_choke_needs_a_pin_and_ignores_armor(field):
    field.is_refused("refused", "maneuver", **AT_THE_ORC, move="choke")
    afflict(field, "orc", "pinned")
    assert odds(field, "maneuver", **AT_THE_ORC, move="choke").on_hit.mean == 2.5
    entry = field.do("maneuver", **AT_THE_ORC, move="choke", dice=HIT | {"damage": [3]})
    assert entry.text.startswith("Mira chokes Orc for 3.") and field.character("orc")["hp"]["current"] == 897
    assert field.do("maneuver", **AT_THE_ORC, move="choke", dice=MISS).outcome["damage"] == 0


@pytest.mark.parametrize(
    ("dice", "rolls_with", "is_prone"), [(HIT, False, True), (HIT, True, False), (MISS, False, False)]
)
def test_a_charge_that_hits_leaves_prone(table, dice, rolls_with, is_prone):
    table.given(hero(), stranger("orc", stamina=5))
    table.do("strike", **AT_THE_ORC, charge=True, rolls_with=rolls_with, dice=dice)
    assert ("prone" in table.character("orc")["conditions"]) == is_prone


def test_unskilled_is_inept(table):
    table.given(hero(levels={"swim": "unskilled"}))
    assert table.character("mira")["levels"] == {"swim": 1}


def test_rate_makes_volleys_and_distance_thins_them(field):
    aimed = [{"character": "orc", "yards": 29, "dice": {"defense": [1, 2, 12]}}]
    entry = field.do("burst", **BURST | {"rate": 21, "targets": aimed})
    assert entry.outcome == {"concentration": 15, "hits": {"orc": 13 + 6 + 1}}
    assert "in 3 volleys" in entry.text and "against 13 (-2 for distance)" in entry.text
    field.do("set_house_rules", rate_per_volley=1)
    field.is_refused("invalid", "burst", **BURST, rate=10_000)


def test_a_burst_shares_its_round_with_no_single_shot(field):
    field.given(in_order("mira"))
    field.do("burst", **BURST)
    field.is_refused("refused", "fire", **AT_THE_ORC)
    turn, shot = field.do("next_turn"), field.do("fire", **AT_THE_ORC)
    field.is_refused("refused", "burst", **BURST)
    assert field.do("undo", position=turn.position, cascade=True).outcome["undone"] == [turn.position, shot.position]
    field.do("next_turn")
    field.do("fire", **AT_THE_ORC)
    turn, burst = field.do("next_turn"), field.do("burst", **BURST)
    assert field.do("undo", position=turn.position, cascade=True).outcome["undone"] == [turn.position, burst.position]


def test_a_bursts_odds_are_those_of_playing_out_every_throw(field):
    field.given(stranger("rat", hp=2, stamina=3, pain_threshold=2, levels={"dodge": 2}))
    asked = odds(field, "burst", character="mira", width_feet=14, targets=[{"character": "rat"}])
    mean = drop = 0
    for dodge in range(1, 5):
        for wounds in product(range(1, 5), repeat=3 // dodge):
            stamina, bled, chance = 3, 0, 1 / 4 / 4 ** len(wounds)
            for wound in wounds:
                shielded = min(wound, 2, stamina)
                stamina, bled = stamina - shielded, bled + wound - shielded
            mean, drop = mean + chance * sum(wounds), drop + chance * (bled >= 2)
    assert (asked.chance, asked.hits.mean, asked.distribution.mean, asked.drop) == pytest.approx(
        (0.75, 1.25, mean, drop)
    )


def test_a_players_odds_for_a_burst_are_the_same_whatever_the_foe(field, ana):
    field.given(stranger("rat", hp=1))
    asked = odds(ana, "burst", **BURST | {"targets": [{"character": "orc"}, {"character": "rat"}]})
    assert asked.targets["orc"] == asked.targets["rat"] and asked.targets["rat"].drop is None and asked.assumes
    assert asked.chance == pytest.approx(1 - (2 / 6) ** 2)


def test_a_secret_condition_changes_no_roll(table):
    table.given({"type": "use_suggested_numbers"}, hero(), hero("bran"))
    strike = {"character": "mira", "target": "bran", "dice": MISS}
    usual = table.do("strike", **strike).text
    table.do("add_condition", character="mira", condition="prone", secret=True)
    assert table.do("strike", **strike).text == usual
    table.do("add_condition", character="mira", condition="prone")
    assert table.do("strike", **strike).text != usual
