"""What a d20 party meets in its first evenings, with nothing left to put right. The ogre has AC 10 and +0."""

import pytest

from campaign.rulesets.games.files import shipped_file
from tests.games.embers import act, fight, give, hp, odds
from tests.games.shipped.playing import left
from tests.games.test_class_features import BLAST, BLOW, conditions, dealt, hero, offered, react
from tests.support.table import Table


def saving_against(condition, **more):
    results = [{"name": "saved", "total": ">=@spell_dc"}, {"name": "failed", "condition": condition, **more}]
    return {"like": "wisdom save for half", "results": results}


@pytest.fixture
def gm(database):
    table = Table(database, rules="other")
    table.do("set_game", source=shipped_file("d20"))
    actions = {
        "blow": BLOW,
        "blast": BLAST,
        "fumes": BLAST | {"damage": {"poison": 10}},
        "roar": saving_against("frightened", effect={"on": {"turn_end": "wisdom save ends"}}),
        "song": saving_against("lured", effect={"includes": ["charmed"]}),
    }
    table.do("create_character", id="ogre", name="Ogre", hp=200, hidden=False, actions=actions)
    table.do("create_character", id="bo", name="Bo", hp=60, current_hp=10, party=True)
    yield table
    assert table.replayed() == table.loaded.state


def turns_that_it_lasts(gm, id):
    for count in range(1, 10):
        gm.do("next_turn")
        if not conditions(gm, id):
            return count
    return None


def test_a_stun_lasts_through_the_monks_next_turn(gm):
    anna = hero(gm, {"Monk": 5})
    fight(gm, "ada", "ogre", "bo")
    act(anna, "ada", "Martial Arts", "ogre", roll=[15])
    assert "until the end of its giver's next turn" in react(gm, "Stunning Strike", roll=[1]).text
    assert turns_that_it_lasts(gm, "ogre") == 4


@pytest.mark.parametrize(("spell", "turns"), [("Ray of Frost", 2), ("Guiding Bolt", 3)])
def test_a_spell_that_is_cast_out_of_turn_counts_by_its_casters(gm, spell, turns):
    hero(gm, {"Wizard": 5}, spells=[spell])
    fight(gm, "bo", "ogre", "ada")
    act(gm, "ada", spell, "ogre", roll=[15])
    assert turns_that_it_lasts(gm, "ogre") == turns


def test_with_its_giver_gone_it_counts_by_its_bearers_turn(gm):
    hero(gm, {"Wizard": 5}, spells=["Guiding Bolt"])
    fight(gm, "bo", "ogre", "ada")
    act(gm, "ada", "Guiding Bolt", "ogre", roll=[15])
    gm.do("leave_encounter", character="ada")
    assert turns_that_it_lasts(gm, "ogre") == 2


def test_a_rogue_strikes_again_on_anothers_turn(gm):
    anna = hero(gm, {"Rogue": 1}, "Dagger")
    fight(gm, "ada", "ogre", "bo")
    for _ in range(3):
        act(anna, "ada", "Dagger", "ogre", roll=[15], damage=[1])
        assert dealt(react(anna, "Sneak Attack", damage=[6])) == 7
        act(anna, "ada", "Dagger", "ogre", roll=[15])
        assert offered(anna) == set()
        gm.do("next_turn")


@pytest.mark.parametrize(("classes", "times"), [({"Fighter": 4}, None), ({"Ranger": 11}, 2), ({"Fighter": 11}, 3)])
def test_further_attacks_are_offered_on_ones_own_turn(gm, classes, times):
    anna = hero(gm, classes, "Dagger")
    fight(gm, "ada", "ogre")
    assert act(anna, "ada", "Dagger", "ogre").outcome.get("repeats") == (times and {"action": "Dagger", "times": times})
    assert "repeats" not in act(anna, "ada", "Dagger (off hand)", "ogre").outcome
    gm.do("next_turn")
    assert "repeats" not in act(anna, "ada", "Dagger", "ogre").outcome


def test_a_savage_critical_adds_one_of_the_weapons_own_dice(gm):
    anna = hero(gm, {"Fighter": 1}, "Greatsword", "Dagger", "Longbow", ancestry="Half-Orc", scores={"STR": 8})
    assert dealt(act(anna, "ada", "Greatsword", "ogre", roll=[20], damage=[1, 1, 1, 1, 6])) == 10
    assert dealt(act(anna, "ada", "Greatsword", "ogre", roll=[19], damage=[1, 1])) == 2
    most = [
        odds(gm, "ada", each, "ogre").distribution.max for each in ("Greatsword", "Dagger", "Longbow", "unarmed strike")
    ]
    assert most == [30, 12, 16, 1]


def test_potent_cantrips_and_the_elusive(gm):
    hero(gm, {"Wizard": 6}, spells=["Acid Splash", "Fire Bolt"], choices={"Subclass": ["School of Evocation"]})
    assert dealt(act(gm, "ada", "Acid Splash", "ogre", roll=[20], damage=[6, 3])) == 4
    assert dealt(act(gm, "ada", "Fire Bolt", "ogre", roll=[2])) == 0
    gm.do("add_to_sheet", character="bo", entries=["Elusive"])
    for condition, chance in (("prone", 0.55), ("stunned", 1 - 0.45**2)):
        give(gm, "bo", condition)
        assert odds(gm, "ogre", "blow", "bo").chance == pytest.approx(chance + (0.1 if condition == "prone" else 0.08))


@pytest.mark.parametrize(("ancestry", "helped"), [("Dwarf", "fumes"), ("Halfling", "roar"), ("Elf", "song")])
def test_an_ancestry_helps_against_one_thing(gm, ancestry, helped):
    hero(gm, {"Bard": 1}, ancestry=ancestry, scores={"DEX": 8 if ancestry != "Dwarf" else 10})
    for action in ("blast", "fumes", "roar", "song"):
        fails = 0.35 if action in ("blast", "fumes") else 0.45
        expected = fails**2 if action == helped else fails
        assert odds(gm, "ogre", action, "ada").results["failed"] == pytest.approx(expected), action


def test_bravery_counts_for_the_save_that_ends_a_fear(gm):
    anna = hero(gm, {"Bard": 1}, ancestry="Halfling")
    act(gm, "ogre", "roar", "ada", roll=[2, 2])
    fight(gm, "ada", "ogre")
    gm.do("next_turn")
    anna.do("answer", character="ada", dice={"roll": [2, 19]})
    assert conditions(gm) == []


def test_initiative_with_advantage_and_disadvantage(gm):
    hero(gm, {"Barbarian": 7})
    give(gm, "bo", "poisoned")
    faces = {"ada": [3, 18], "bo": [19, 2], "ogre": [10]}
    gm.do("start_encounter", participants=[{"character": id, "dice": each} for id, each in faces.items()])
    assert gm.state()["encounter"]["order"] == ["ada", "ogre", "bo"]


def test_sleep_is_spent_from_the_weakest_up(gm):
    anna = hero(gm, {"Wizard": 1}, spells=["Sleep"])
    for id, points in {"big": 13, "mid": 11, "wee": 7, "elf": 1}.items():
        gm.do("create_character", id=id, name=id, hp=points, hidden=False, ancestry="Elf" if id == "elf" else None)
    assert odds(anna, "ada", "Sleep", "wee").chance is None
    entry = act(anna, "ada", "Sleep", "big", "mid", "elf", "wee", roll=[4, 4, 4, 4, 2])
    assert [id for id, it in entry.outcome["results"].items() if it["result"] == "overcome"] == ["mid", "wee"]
    assert "18" in entry.text and not any(points in entry.text for points in ("13", "11", "7"))
    assert (conditions(gm, "wee"), conditions(gm, "big")) == (["asleep"], [])
    results = [{"name": "yes", "when": "@covered"}, {"name": "no"}]
    anna.is_refused("forbidden", "define_action", character="ada", name="pry", pool="9", results=results)


@pytest.mark.parametrize(("level", "check", "is_stopped"), [(3, 1, True), (4, 13, False), (4, 14, True)])
def test_counterspell_compares_levels_and_spares_everyone(gm, level, check, is_stopped):
    anna = hero(gm, {"Wizard": 5}, spells=["Counterspell"])
    gm.do("create_character", id="hag", name="Hag", hp=9, hidden=False, spells=["Fireball"])
    gm.do("set_resource", character="hag", resource=f"level {level} slots", max=1)
    act(gm, "hag", "Fireball", "bo", "ada", level=level, roll=[1, 1], damage=[1] * (5 + level))
    entry = react(anna, "Counterspell", roll=[check])
    assert [dealt(entry, id) for id in ("ada", "bo")] == [0 if is_stopped else 9] * 2
    assert left(gm, "hag", f"level {level} slots") == [0]


def test_a_restoration_ends_one_condition(gm):
    anna = hero(gm, {"Cleric": 5}, spells=["Lesser Restoration"])
    give(gm, "bo", "deafened", "poisoned", "paralyzed")
    act(anna, "ada", "Lesser Restoration", "bo")
    act(anna, "ada", "Lesser Restoration (deafness)", "bo")
    assert conditions(gm, "bo") == ["poisoned"]


def test_one_who_is_warded_from_death_never_went_down(gm):
    anna = hero(gm, {"Cleric": 7}, spells=["Death Ward"])
    give(gm, "bo", "concentrating")
    act(anna, "ada", "Death Ward", "bo")
    gm.do("wound", character="bo", amount=100)
    assert (left(gm, "bo", "hp", "death failures"), conditions(gm, "bo")) == ([1, 0], ["concentrating"])


def test_what_spells_leave_behind(gm):
    anna = hero(gm, {"Wizard": 5}, spells=["Grease", "Haste"])
    fight(gm, "ada", "bo", "ogre")
    act(gm, "ada", "Grease", "ogre", roll=[1])
    act(anna, "ada", "Haste", "bo")
    for each in ("grease", "concentrating"):
        anna.do("remove_condition", character="ada", condition=each)
    assert (conditions(gm, "ogre"), conditions(gm, "bo")) == (["prone"], ["lethargic"])
    anna.is_refused("refused", "act", character="bo", action="dodge")
    assert turns_that_it_lasts(gm, "bo") == 2


def test_a_beacon_makes_the_most_of_healing(gm):
    anna = hero(gm, {"Cleric": 5}, spells=["Beacon of Hope", "Cure Wounds"])
    gm.do("wound", character="ada", amount=20)
    act(anna, "ada", "Beacon of Hope", "ada", "bo")
    assert odds(anna, "ada", "Cure Wounds", "bo").distribution.min == 8
    for id in ("ada", "bo"):
        entry = anna.do("act", character="ada", action="Cure Wounds", targets=[id], dice={"heals": [1]})
        assert entry.outcome["results"][id]["healed"] == 8


@pytest.mark.parametrize("ruling", [{"force": "success"}, {"force_result": "failed"}])
def test_a_ruling_lasts_as_long_as_its_slot_says(gm, ruling):
    hero(gm, {"Wizard": 17}, spells=["Geas"])
    act(gm, "ada", "Geas", "ogre", level=7, roll=[20], **ruling)
    assert gm.character("ogre")["conditions"] == {"under a geas": {"minutes": 365 * 24 * 60}}


def test_luck_and_inspiration_answer_any_roll_of_ones_own_and_no_other(gm):
    anna = hero(gm, {"Bard": 5}, ancestry="Halfling")
    act(gm, "ogre", "blow", "ada", roll=[1])
    assert offered(anna) == set()
    anna.is_refused("refused", "react", character="ada", action="Lucky")
    act(anna, "ada", "Bardic Inspiration", "bo")
    act(gm, "ogre", "blast", "ada", "bo", roll=[1, 1])
    assert offered(anna) == {"Lucky"}
    assert dealt(react(anna, "Lucky", roll=[15]), "ada") == 5
    assert dealt(react(anna, "Inspiration", "bo", roll=[8]), "bo") == 10
    assert "[8]" in gm.log()[-1].text and conditions(gm, "bo") == []


def test_a_half_elf_raises_two_different_scores(gm):
    anna = hero(gm, {"Bard": 1}, ancestry="Half-Elf")
    anna.is_refused("invalid", "choose", character="ada", choices={"Ancestry scores": ["DEX", "DEX"]})
    anna.do("choose", character="ada", choices={"Ancestry scores": ["DEX"]})
    anna.is_refused("invalid", "choose", character="ada", choices={"Ancestry scores": ["DEX"]})
    anna.do("choose", character="ada", choices={"Ancestry scores": ["CON"]})


def test_only_so_many_spells_are_prepared_beside_a_domains(gm):
    spells = ["Bane", "Command", "Sanctuary"]
    anna = hero(gm, {"Cleric": 1}, scores={"WIS": 12}, choices={"Subclass": ["Life Domain"]}, spells=spells)
    assert gm.character("ada")["derived"]["spells_prepared"] == 2
    refusal = anna.is_refused("refused", "prepare_spells", character="ada", spells=["Sanctuary"])
    assert "can prepare 2" in refusal.detail
    anna.do("prepare_spells", character="ada", spells=["Sanctuary"], put_away=["Command"])
    assert anna.do("add_to_sheet", character="ada", entries=["Guiding Bolt"]).text.endswith(
        "Not prepared: Guiding Bolt."
    )


@pytest.mark.parametrize(("armor", "slots", "damage"), [(20, 2, 0), (12, 1, 17)])
def test_a_smite_is_refunded_when_the_right_target_is_missed(gm, armor, slots, damage):
    anna = hero(gm, {"Paladin": 2}, "Mace")
    gm.do("create_character", id="imp", name="Imp", hp=50, hidden=False, attributes={"AC": armor})
    act(anna, "ada", "Mace", "ogre", roll=[10], damage=[1])
    entry = react(anna, "Divine Smite", damage=[8, 8])
    anna.is_refused("refused", "react", character="ada", action="Divine Smite (undead or fiend)")
    gm.do("retarget", position=entry.position, target="imp")
    assert (left(gm, "ada", "level 1 slots"), hp(gm, "imp"), hp(gm, "ogre")) == ([slots], 50 - damage, 200)


def test_a_tap_on_the_sheet_makes_the_roll_that_is_owed(gm):
    anna = hero(gm, {"Bard": 1})
    give(gm, "ada", "concentrating")
    gm.do("ask", characters=["ada"], action="saving throw", value="wis_save", difficulty=12)
    gm.do("wound", character="ada", amount=1)
    act(anna, "ada", "saving throw", value="str_save")
    act(anna, "ada", "skill check", value="con_save")
    assert [each.get("difficulty") for each in gm.character("ada")["asks"]] == [12, None]
    assert act(anna, "ada", "saving throw", value="con_save", roll=[9]).outcome["result"] == "failed"
    assert act(anna, "ada", "saving throw", value="wis_save", roll=[12]).outcome["result"] == "success"
    assert (conditions(gm), gm.character("ada").get("asks")) == ([], None)


def test_a_difficulty_stays_with_its_roll(gm):
    anna = hero(gm, {"Bard": 1}, ancestry="Halfling")
    give(gm, "bo", "paralyzed")
    assert (
        "against 15"
        in gm.do("ask", characters=["ada", "bo"], action="saving throw", value="str_save", difficulty=15).text
    )
    assert anna.do("answer", character="ada", dice={"roll": [1]}).outcome["result"] == "failure"
    assert react(anna, "Lucky", roll=[15]).outcome["result"] == "success"
    assert anna.do("answer", character="bo").outcome["result"] == "failed"
    gm.is_refused("invalid", "ask", characters=["ada"], action="death save", difficulty=5)


@pytest.mark.parametrize(
    ("classes", "gear", "total"),
    [
        ({"Rogue": 1}, "Leather Armor", 15),
        ({"Rogue": 1}, "Chain Shirt", 5),
        ({"Rogue": 1}, "Elven Chain", 15),
        ({"Rogue": 1}, "Shield", 5),
        ({"Wizard": 1, "Fighter": 1}, "Breastplate", 15),
        ({"Wizard": 1, "Fighter": 1}, "Plate Armor", 5),
    ],
)
def test_armor_without_training(gm, classes, gear, total):
    anna = hero(gm, classes, gear)
    faces = [15, 5] if total == 5 else [15]
    assert act(anna, "ada", "ability check", value="STR", roll=faces).outcome["total"] == total
    assert act(anna, "ada", "ability check", value="WIS", roll=[15]).outcome["total"] == 15


def test_minutes_run_durations_down_with_or_without_a_calendar(gm):
    give(gm, "bo", "blessed", minutes=1)
    give(gm, "bo", "invisible", hours=2)
    assert gm.do("pass_time", minutes=10).text == "10 minutes pass. Bo is no longer blessed."
    gm.is_refused("refused", "pass_time", minutes=60)
    gm.do("set_calendar", preset="gregorian", year=1, month=1, day=1)
    gm.do("pass_time", minutes=90)
    assert (gm.character("bo")["conditions"], gm.state()["date"]["hour"]) == ({"invisible": {"minutes": 20}}, 1)


@pytest.mark.parametrize("how", ["remove_condition", "wound", "answer"])
def test_the_table_is_told_only_that_a_hidden_casters_spell_has_ended(gm, how):
    anna = hero(gm, {"Bard": 1})
    gm.do("create_character", id="hag", name="Hag", hp=9, hidden=True, spells=["Hold Person"])
    gm.do("set_resource", character="hag", resource="level 2 slots", max=1)
    act(gm, "hag", "Hold Person", "ada", roll=[1])
    gm.do("wound", character="hag", amount=1)
    fields = {
        "remove_condition": {"condition": "concentrating"},
        "wound": {"amount": 8},
        "answer": {"dice": {"roll": [1]}},
    }
    assert "Hag" in gm.do(how, character="hag", **fields[how]).text
    told = anna.log()[-1]
    assert (told.text, told.outcome) == ("Ada is no longer paralyzed.", {})
    assert [each["type"] for each in told.events] == ["condition_released"]
    gm.do("undo")
    assert not any(word in anna.log()[-1].text for word in ("Hag", "omeone", "concentrat"))
    assert conditions(gm) == ["paralyzed"]


def test_a_warding_bond_wounds_its_caster_as_much(gm):
    anna = hero(gm, {"Cleric": 5}, spells=["Warding Bond", "Bless"])
    act(anna, "ada", "Bless", "ada")
    act(anna, "ada", "Warding Bond", "bo")
    before = hp(gm, "ada")
    assert "Ada takes 5 damage too" in act(gm, "ogre", "blow", "bo", roll=[19]).text
    assert (hp(gm, "bo"), hp(gm, "ada")) == (5, before - 5)
    assert [each["action"] for each in gm.character("ada")["asks"]] == ["concentration"]
