import pytest

from campaign.rulesets.games.sheets.breakdown import EffectOnValue, ValueQuery, value_made_up
from tests.games.embers import EMBERS, act, embers, fight, give, grit, hp, odds, scene_of
from tests.support.table import Table

SWORD = {"character": "sela", "action": "sword", "targets": ["orc"]}


@pytest.fixture
def gm(database):
    table = embers(database)
    yield table
    assert table.replayed() == table.loaded.state


def feature(chair, character, name, **effect):
    return chair.do("define_effect", character=character, name=name, effect=effect)


def test_added_dice_follow_the_rolls_own_in_the_order_gained_and_are_named(gm):
    give(gm, "sela", "guided")
    feature(gm.anna, "sela", "Keen", rolls=[{"tags": ["melee"], "add": "-1d8"}, {"add": 1}])
    give(gm, "sela", "blessed")
    entry = act(gm.anna, "sela", "sword", "orc", roll=[9, 6, 8, 4], damage=[5])
    assert entry.text == (
        "Sela uses sword on Orc: hit, 5 damage. Rolled [9] + 2 (STR) + 1 (Keen) + [6] (guided) - [8] (Keen) + [4] "
        "(blessed) by hand = 14. Damage (slashing) [5] by hand = 5. Counting guided, Keen and blessed. "
        "Sela is no longer guided."
    )
    assert entry.lead == "Sela uses sword on Orc: hit, 5 damage. Sela is no longer guided."
    assert act(gm, "sela", "sword", "orc", roll=[9, 2, 4]).outcome["total"] == 14
    assert act(gm, "sela", "sword", "orc", roll=[9, 4, 3], modifiers=["1d4", 1], ignore=["keen"]).outcome["total"] == 19


def test_any_advantage_and_any_disadvantage_cancel_out(gm):
    give(gm, "orc", "prone")
    assert act(gm, "sela", "sword", "orc", roll=[3, 16]).outcome["total"] == 18
    assert act(gm, "sela", "sling", "orc", roll=[3, 16]).outcome["total"] == 5
    give(gm, "sela", "prone")
    assert act(gm, "sela", "sword", "orc", roll=[3], advantage=True).outcome["total"] == 5
    assert act(gm, "sela", "sword", "orc", roll=[3], ignore=["prone"]).text.endswith("Left out: prone.")


def test_values_follow_their_effects_and_say_what_makes_them_up(gm):
    feature(gm, "sela", "Hide", set={"AC": 12}, add={"level": 2})
    feature(gm, "sela", "Scales", set={"ac": "12+@DEX"})
    give(gm, "sela", "warded")
    assert gm.anna.character("sela")["derived"] == {"AC": 18, "guard": 19, "level": 3, "dc": 13}
    assert gm.character("sela")["attributes"]["AC"] == 10 and grit(gm, "sela") == 5
    assert gm.anna.do("roll", character="sela", expression="@AC").outcome["total"] == 18
    made = value_made_up(scene_of(gm.anna), ValueQuery("sela", "ac"))()
    assert (made.value, made.base) == (18, 10)
    assert made.effects == [EffectOnValue("Scales", 13, True), EffectOnValue("warded", 5, False)]
    assert value_made_up(scene_of(gm), ValueQuery("sela", "guard"))().reads == {"AC": 18, "DEX": 1}
    assert act(gm, "orc", "axe", "sela", roll=[17]).outcome["result"] == "miss"
    assert act(gm, "orc", "axe", "sela", roll=[17], ignore=["warded"]).outcome["result"] == "hit"
    gm.anna.do("remove_effect", character="sela", name="hide")
    assert grit(gm, "sela") == 3


def test_gear_works_while_it_is_worn_and_the_table_can_see_what_it_is(gm):
    ring = {"id": "ring", "owner": "sela", "name": "Ring", "kind": "gear", "effect": {"add": {"AC": 1}}}
    gm.anna.is_refused("forbidden", "add_item", **ring)
    gm.do("add_item", **ring, true_name="Ring of wards")
    gm.anna.do("wear", item="ring")
    assert (gm.character("sela")["derived"]["guard"], gm.character("sela")["dormant"]) == (11, {"items": ["ring"]})
    assert not gm.anna.knows("dormant") and not gm.anna.knows("of wards")
    gm.do("identify_item", item="ring")
    assert gm.anna.character("sela")["derived"]["guard"] == 12 and "dormant" not in gm.character("sela")
    gm.anna.do("move_item", item="ring", owner="odo")
    assert [gm.character(id)["derived"]["guard"] for id in ("sela", "odo")] == [11, 10]
    gm.anna.is_refused("forbidden", "wear", item="ring")
    worn = gm.do("wear", item="ring")
    gm.do("take_off", item="ring")
    gm.is_refused("has_dependents", "undo", position=worn.position)
    gm.is_refused("refused", "take_off", item="ring")


@pytest.mark.parametrize(
    ("effect", "dealt"),
    [
        ({"damage_taken": {"slashing": 0.5}}, 3),
        ({"damage_taken": {"all": 0.5}}, 3),
        ({"damage_taken": {"Slashing": 2}}, 6),
        ({"damage_taken": {"slashing": 0.25}}, 0),
        ({"weakness": {"slashing": 3}, "resistance": {"all": 1}}, 4),
        ({"resistance": {"slashing": 9}}, 0),
    ],
)
def test_a_wound_and_a_blow_meet_the_same_resistances(gm, effect, dealt):
    give(gm, "orc", "raging")
    feature(gm, "orc", "Hide", **effect)
    assert act(gm, "sela", "sword", "orc", roll=[15], damage=[7]).outcome["results"]["orc"]["damage"] == dealt
    wound = gm.do("wound", character="orc", amount=7, damage_type="Slashing")
    assert (wound.text, hp(gm, "orc")) == (f"Orc takes {dealt} slashing damage.", 100 - 2 * dealt)
    assert gm.do("retarget", target="odo").text == "Wrong target. Odo takes 7 slashing damage."


def test_a_resistance_can_be_to_some_attacks_only(gm):
    feature(gm, "orc", "Hide", against=[{"unless": ["magical"], "damage_taken": {"slashing": 0.5}}])
    gm.do("define_action", character="sela", name="runeblade", like="sword", tags=["attack", "magical"])
    dealt = [act(gm, "sela", each, "orc", roll=[15], damage=[8]).outcome for each in ("sword", "runeblade")]
    assert [each["results"]["orc"]["damage"] for each in dealt] == [4, 8]


def test_a_critical_throws_added_dice_again_but_not_those_taken_away(gm):
    feature(gm, "sela", "Flame", rolls=[{"damage": {"fire": "1d6", "same": "-1d4"}}])
    give(gm, "sela", "raging")
    entry = act(gm, "sela", "sword", "orc", roll=[20], damage=[8, 6, 4, 1, 2])
    assert entry.outcome["results"]["orc"]["damage"] == (8 + 1 - 4 + 2) + (6 + 2)


def test_an_effect_forbids_settles_and_turns_results(gm):
    give(gm, "orc", "stunned")
    refusal = gm.is_refused("refused", "act", character="orc", action="axe", targets=["sela"])
    assert refusal.extra["effect"] == "stunned"
    assert act(gm, "orc", "axe", "sela", roll=[1], ignore=["stunned"]).outcome["result"] == "miss"
    results = act(gm, "sela", "blast", "orc", "odo", roll=[15], damage=[6]).outcome["results"]
    assert results == {"orc": {"result": "failed", "damage": 6}, "odo": {"total": 15, "result": "saved", "damage": 3}}
    give(gm, "odo", "held")
    assert act(gm, "sela", "sword", "odo", roll=[12], damage=[1, 2]).outcome["result"] == "critical"


def test_an_effect_adds_to_healing_by_the_actions_level(gm):
    gm.do("define_effect", character="sela", name="Kind", effect={"rolls": [{"heals": "2*@action_level"}]})
    gm.do("define_action", character="sela", name="mend", level=1, heals="1d4")
    gm.do("wound", character="odo", amount=20)
    assert [each.does for each in odds(gm, "sela", "mend", "odo", level=3).effects] == ["+6 healing"]
    gm.do("act", character="sela", action="mend", targets=["odo"], level=3, dice={"heals": [1]})
    assert hp(gm, "odo") == 17


def test_shares_of_damage_change_only_in_an_action_that_has_them_all(gm):
    evasion = [{"deals": {"half": "none", "full": "half"}}]
    gm.do("define_effect", character="odo", name="Nimble", effect={"rolls": evasion, "against": evasion})
    act(gm, "orc", "blast", "odo", roll=[1], damage=[6])
    act(gm, "orc", "sword", "odo", roll=[15], damage=[6])
    assert hp(gm, "odo") == 30 - 3 - 6


def test_levels_add_up_and_immunity_holds(gm):
    assert act(gm.anna, "sela", "march").text == "Sela uses march: on, now weary 1."
    assert act(gm, "sela", "sword", "orc", roll=[5]).outcome["total"] == 6
    for _ in range(2):
        act(gm.anna, "sela", "march")
    assert gm.character("sela")["conditions"] == {"weary": {"level": 2}}
    gm.anna.is_refused("refused", "act", **SWORD)
    gm.is_refused("invalid", "add_condition", character="sela", condition="weary", level=3)
    assert give(gm, "sela", "weary", level=1).text == "Sela is weary 1."
    gm.anna.is_refused("refused", "act", character="sela", action="march", targets=["odo"])
    feature(gm, "odo", "Tireless", immune=["weary", "prone"])
    gm.is_refused("refused", "add_condition", character="odo", condition="weary")
    act(gm, "odo", "march")
    give(gm, "odo", "stunned")
    assert gm.character("odo")["conditions"] == {"stunned": {}}
    assert act(gm, "sela", "sword", "odo", roll=[5]).outcome["total"] == 6


def test_only_an_effect_gives_what_it_grants(gm):
    gm.anna.is_refused("refused", "act", **SWORD | {"action": "swoop"})
    give(gm, "sela", "winged")
    assert gm.anna.character("sela")["granted"] == ["swoop"]
    assert act(gm.anna, "sela", "swoop", "orc", roll=[15]).outcome["result"] == "hit"


def test_what_is_sustained_ends_with_the_last_who_sustains_it(gm):
    first = act(gm, "odo", "bless", "sela", "odo")
    act(gm, "orc", "bless", "sela")
    assert gm.do("remove_condition", character="odo", condition="focused").text == (
        "Odo is no longer focused. Odo is no longer blessed."
    )
    assert gm.character("sela")["conditions"] == {"blessed": {"sustained": True, "source": "orc"}}
    assert gm.do("declare_death", character="orc").text == "Orc dies. Sela is no longer blessed."
    gm.do("undo", after=first.position)
    assert act(gm, "odo", "hold", "orc", roll=[1]).text.endswith("Odo is no longer blessed. Sela is no longer blessed.")
    assert give(gm, "odo", "stunned").text == "Odo is stunned. Odo is no longer focused. Orc is no longer held."


def test_nobody_sustains_anything_from_outside_the_story(gm):
    give(gm, "odo", "blessed")
    act(gm, "orc", "bless", "sela", "odo")
    gm.do("retire", characters=["orc"])
    assert [gm.character(id)["conditions"] for id in ("sela", "odo")] == [{}, {"blessed": {}}]


def test_minutes_outlast_an_encounter_and_run_out_with_rounds_or_time(gm):
    fight(gm, "sela", "orc")
    assert give(gm, "sela", "warded", minutes=1).text == "Sela is warded for 1 minute."
    assert give(gm, "odo", "warded", hours=1, minutes=30).text == "Odo is warded for 1 hour and 30 minutes."
    gm.is_refused("invalid", "add_condition", character="odo", condition="prone", rounds=1, hours=1)
    for _ in range(18):
        gm.do("next_turn")
    gm.do("end_encounter")
    assert gm.character("sela")["conditions"] == {"warded": {"minutes": 1}}
    gm.do("rest", hours=1)
    assert [gm.character(id)["conditions"] for id in ("sela", "odo")] == [{}, {"warded": {"minutes": 30}}]


def test_a_turn_sets_effects_off_once_however_it_is_delayed(gm):
    give(gm, "orc", "burning")
    assert fight(gm, "orc", "sela").text.endswith("Orc (burning): 3 damage.")
    gm.do("delay_turn")
    gm.anna.do("next_turn")
    assert (gm.state()["encounter"]["turn"], hp(gm, "orc")) == ("orc", 97)
    gm.do("next_turn")
    assert gm.anna.do("next_turn").text == "It is Orc's turn. Orc (burning): 3 damage."


def test_a_foe_who_is_down_is_passed_over_unless_an_effect_waits(gm):
    gm.do("wound_several", characters=["orc", "odo"], amount=100)
    fight(gm, "orc", "sela", "odo")
    turns = [gm.state()["encounter"]["turn"], *(gm.do("next_turn") and gm.state()["encounter"]["turn"] for _ in "ab")]
    assert turns == ["sela", "odo", "sela"]
    gm.do("define_action", character="orc", name="knit", heals=5, template=True)
    feature(gm, "orc", "Trollblood", on={"turn_start": "knit"})
    gm.do("next_turn")
    assert (gm.state()["encounter"]["next"], gm.anna.state()["encounter"]["next"]) == ("orc", "sela")
    gm.do("next_turn")
    assert gm.anna.log()[-1].text == "A new round begins. It is Orc's turn. Orc: up to 5 healed."
    assert not gm.anna.knows("trollblood") and not gm.anna.knows("knit")


def test_one_roll_leads_to_the_next_and_darts_are_thrown_apart(gm):
    entry = act(gm, "sela", "torch", "orc", roll=[15, 2], damage=[5])
    assert entry.lead == "Sela uses torch on Orc: hit. Then blast: failed, 5 damage."
    assert entry.outcome["results"]["orc"] == {"total": 15, "result": "hit", "damage": 5}
    assert act(gm.anna, "sela", "torch", "orc", roll=[2], damage=[5]).outcome["result"] == "miss"
    darts = act(gm.anna, "sela", "darts", "orc", "odo", "orc", damage=[1, 2, 4], level=2).outcome["results"]
    assert darts == {"orc": {"damage": 5}, "odo": {"damage": 2}}
    gm.is_refused("invalid", "act", character="sela", action="darts", targets=3 * ["orc"])
    gm.is_refused("invalid", "act", **SWORD | {"targets": 2 * ["orc"]})
    gm.is_refused("invalid", "act", **SWORD, level=2)


def test_odds_count_every_effect_and_list_them(gm):
    give(gm, "sela", "blessed", "raging")
    give(gm, "orc", "stunned", "warded")
    known = odds(gm, "sela", "sword", "orc")
    hits = [max(a, b) == 20 or max(a, b) + 2 + c >= 19 for a in range(1, 21) for b in range(1, 21) for c in range(1, 5)]
    assert known.chance == pytest.approx(sum(hits) / len(hits))
    assert known.distribution.mean == pytest.approx(known.chance * 6.5 + 39 / 400 * 4.5)
    listed = [
        ("blessed", "+1d4", None),
        ("prone", "advantage", "stunned"),
        ("raging", "+2 damage", None),
        ("warded", "AC +5", None),
    ]
    for chair in (gm, gm.anna):
        assert [(it.name, it.does, it.through) for it in odds(chair, "sela", "sword", "orc").effects] == listed
    assert odds(gm.anna, "sela", "sword", "orc").chance is None
    assert odds(gm.anna, "sela", "blast", "orc").chance is None
    assert odds(gm, "sela", "sword", "orc", ignore=["stunned", "blessed", "warded"]).chance == pytest.approx(0.45)


def test_a_foes_secret_works_and_leaves_no_trace(gm):
    before = odds(gm.anna, "sela", "sword", "orc")
    gm.do(
        "define_effect",
        character="orc",
        name="zzyx",
        kind="condition",
        effect={"against": [{"add": "-1d4-20", "advantage": True}]},
    )
    give(gm, "orc", "zzyx", secret=True)
    assert odds(gm.anna, "sela", "sword", "orc") == before
    refusals = {
        gm.anna.is_refused("invalid", "act", **SWORD, ignore=[it]).detail.replace(it, "") for it in ("zzyq", "zzyx")
    }
    assert len(refusals) == 1
    gm.anna.heard.clear()
    gm.rng.seed(1)
    entry = act(gm.anna, "sela", "sword", "orc", roll=[19], damage=[5])
    assert entry.text == "Sela uses sword on Orc: miss. Rolled [19] + 2 (STR) by hand = 21."
    assert [each["faces"] for each in entry.events if each["type"] == "dice_rolled"] == [(19,)]
    assert "(zzyx)" in gm.log()[-1].text and not gm.anna.knows("zzyx")
    assert act(gm, "sela", "sword", "orc", roll=[19, 2, 4]).outcome["total"] == -3
    assert act(gm, "sela", "sword", "orc", roll=[19], ignore=["zzyx"]).outcome["result"] == "hit"
    assert not gm.anna.knows("zzyx")


def test_a_members_secret_has_no_effect_until_it_is_shown(gm):
    give(gm, "sela", "stunned", "gloomy", secret=True)
    assert gm.character("sela")["dormant"] == {"conditions": ["stunned"]}
    assert act(gm.anna, "sela", "sword", "orc", roll=[5]).outcome["total"] == 7
    give(gm, "sela", "stunned")
    gm.anna.is_refused("refused", "act", **SWORD)


def test_a_working_stops_naming_a_condition_that_is_undone(gm):
    slip = give(gm, "orc", "prone")
    act(gm.anna, "sela", "sword", "orc", roll=[3, 16], damage=[1])
    gm.do("undo", position=slip.position)
    assert "prone" not in str(gm.anna.log()) and hp(gm, "orc") == 99


def test_a_player_makes_a_condition_and_gives_it_after_a_save(gm):
    hexed = {"rolls": [{"add": "-@source.STR"}], "on": {"turn_end": "break free"}}
    gm.anna.do("define_effect", character="sela", name="Hexed", kind="condition", effect=hexed)
    gm.anna.is_refused("refused", "define_effect", character="sela", name="Prone", kind="condition", effect={})
    results = [{"name": "saved", "total": ">=@dc"}, {"name": "failed", "condition": "hexed", "rounds": 2}]
    gm.anna.do("define_action", character="sela", name="hex", rolled_by="target", roll="1d20+@DEX", results=results)
    gm.anna.is_refused("forbidden", "act", character="sela", action="hex", targets=["orc"], dice={"roll": [1]})
    act(gm, "sela", "hex", "orc", roll=[1])
    gm.do("set_values", character="sela", attributes={"STR": 9})
    gm.anna.do("remove_effect", character="sela", name="hexed", kind="condition")
    assert act(gm, "orc", "axe", "odo", roll=[10]).outcome["total"] == 9


SAVES = [{"name": "saved", "total": ">=12"}, {"name": "failed"}]


@pytest.mark.parametrize(
    "action",
    [
        {"rolled_by": "target", "roll": "1d1+@AC*1000", "results": SAVES},
        {"rolled_by": "target", "roll": "(@AC)d1", "results": SAVES},
        {"rolled_by": "target", "roll": "1d1+@AC", "results": [{"name": "a", "heals": "@total"}]},
        {"rolled_by": "target", "roll": "1d1", "results": [{"name": "a", "heals": "@AC"}]},
        {"rolled_by": "target", "roll": "1d1+@AC", "results": [{"name": str(n), "total": f"={n}"} for n in range(9)]},
        {"like": "blast", "damage": {"fire": "@total"}},
        {"rolled_by": "target", "roll": "1d1+@x", "assumes": {"x": "1/(@AC-14)"}, "results": SAVES},
        {"like": "blast", "results": [{"name": "a", "when": "1/(@total-14)", "deals": "full"}]},
        {"roll": "1d1", "results": [{"name": "a", "damage": {"a": "@target.AC"}}]},
        {"damage": {"a": "@previous"}},
        {"reaction": "acting", "effect": {"rolls": [{"add": "@target.AC"}]}},
        {"reaction": "targeted", "effect": {"against": [{"damage": {"a": "@actor.AC"}}]}},
    ],
)
def test_a_player_cannot_read_a_foe_through_a_save_or_a_reaction(gm, action):
    gm.anna.is_refused("forbidden", "define_action", character="sela", name="peek", **action)


def test_a_player_cannot_read_a_foe_through_a_condition(gm):
    gm.anna.do("define_effect", character="sela", name="probed", kind="condition", effect={"weakness": {"all": "@AC"}})
    gm.anna.do("define_action", character="sela", name="probe", results=[{"name": "a", "condition": "probed"}])
    gm.anna.is_refused("forbidden", "act", character="sela", action="probe", targets=["orc"])
    gm.anna.do("define_effect", character="sela", name="probed", kind="condition", effect={"on": {"turn_start": "axe"}})
    act(gm.anna, "sela", "probe", "orc")
    assert "passed over" in fight(gm, "orc").text and "passed" not in gm.anna.log()[-1].text
    assert "asks" not in gm.character("orc")


def test_resources_refill_by_turn_round_and_roll_and_can_go_below_nothing(database):
    gm = Table(database, rules="other")
    resources = {
        "moves": {"max": 2, "refills": "turn", "foes_too": True},
        "guard": {"max": 1, "refills": "round"},
        "breath": {"max": 1, "refills": "turn", "refill_roll": "1d1>=2"},
        "drive": {"max": 5, "min": -2, "start": 1},
        "doom": {"max": 3, "start": 0, "shared": True},
    }
    lunge = {
        "cost": {"moves": 1, "guard": 1},
        "results": [{"name": "a", "spend": {"drive": 2}, "gain": {"doom": 2, "target.drive": 1}}],
    }
    gm.do(
        "set_game",
        game={"name": "Lunges", "resources": resources, "actions": {"lunge": lunge, "roar": {"cost": {"breath": 1}}}},
    )
    for id in "ab":
        gm.do("create_character", id=id, name=id, hp=9, party=id == "a")

    def has(id):
        return {name: each["current"] for name, each in gm.character(id)["resources"].items()}

    act(gm, "a", "lunge", "b")
    assert (has("a"), has("b")) == ({"moves": 2, "guard": 1, "breath": 1, "drive": -1}, {"moves": 2, "drive": 2})
    fight(gm, "b", "a")
    act(gm, "a", "lunge", "b")
    act(gm, "a", "roar")
    gm.is_refused("refused", "act", character="a", action="lunge", targets=["b"])
    gm.is_refused("refused", "spend", character="a", resource="drive")
    assert gm.do("next_turn").lead == "It is a's turn. a doesn't get back breath."
    assert has("a") == {"moves": 2, "guard": 0, "breath": 0, "drive": -2}
    gm.do("next_turn")
    act(gm, "a", "lunge", "b")
    gm.do("end_encounter")
    assert has("a") == {"moves": 2, "guard": 1, "breath": 0, "drive": -2}
    assert gm.state()["party"]["resources"] == {"doom": {"current": 3, "max": 3}}


def test_features_work_with_no_game_under_any_rules(table):
    table.do(
        "create_character", id="a", name="A", party=True, attributes={"STR": 9}, features={"Belt": {"set": {"STR": 19}}}
    )
    assert table.character("a")["derived"] == {"STR": 19}
    assert table.do("roll", character="a", expression="@STR").outcome["total"] == 19


def test_a_new_game_changes_what_conditions_do_from_then_on(gm):
    give(gm, "sela", "warded")
    gm.do("set_game", game=EMBERS | {"conditions": EMBERS["conditions"] | {"warded": {"add": {"AC": 1}}}})
    assert gm.anna.character("sela")["derived"]["guard"] == 12


def test_a_roll_that_follows_and_decides_the_damage_takes_the_damage_dice(gm):
    harm = [{"name": "hurt", "damage": {"blunt": "@total"}}]
    gm.do("define_action", character="sela", name="harm", roll="1d6", results=harm, template=True)
    gm.do("define_action", character="sela", name="club", roll="1d20", results=[{"name": "hit", "then": "harm"}])
    for face in range(1, 7):
        assert act(gm.anna, "sela", "club", "orc", roll=[9], damage=[face]).outcome["results"]["orc"]["damage"] == face
    for damage in ([7], [1, 2]):
        gm.is_refused("invalid", "act", **SWORD | {"action": "club"}, dice={"roll": [9], "damage": damage})


def test_the_working_names_only_what_changed_this_roll(gm):
    feature(gm, "sela", "Strong", add={"STR": 1})
    feature(gm, "orc", "Fireproof", resistance={"fire": 1}, add={"AC": 1})
    assert "Counting" not in act(gm, "sela", "sword", "orc", roll=[19], damage=[5]).text
    give(gm, "orc", "warded")
    feature(gm, "orc", "Leathery", resistance={"slashing": 1})
    assert "Counting Leathery and warded." in act(gm, "sela", "sword", "orc", roll=[19], damage=[5]).text
