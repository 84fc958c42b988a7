"""The mechanism, on a small compendium of a game master's own."""

import pytest

from tests.games.embers import EMBERS, act, fight, give, hp
from tests.support.table import Table

SAVE = [{"name": "saved", "total": ">=@dc"}, {"name": "failed", "condition": "prone", "minutes": 1}]
GAME = EMBERS | {
    "spells": {"cost": {"level {level} slots": 1}, "tags": ["spell"], "sustained_by": "focused"},
    "resources": {"level 1 slots": {"max": "@caster"}, "level 2 slots": {"max": "@caster/3"}},
    "values": EMBERS["values"] | {"caster": 0, "lore": 0},
    "rests": {"short": {"hours": 1}},
}
PACT = {"max": 1, "rests": ["short"], "pays_for": "level {level} slots", "level": 2}
ENTRIES = [
    {
        "name": "Mage",
        "kind": "class",
        "hit_die": 6,
        "effect": {"add": {"caster": "@mage_level", "max_hp": "@STR*@mage_level"}},
        "first": {"values": {"lore": 1}},
        "levels": {
            "1": {"choose": [{"name": "Spells", "count": 2, "kind": "spell", "among": "Mage", "most_level": 1}]},
            "2": {"choose": [{"name": "School", "kind": "subclass", "among": "Mage"}]},
            "3": {"choose": [{"name": "Scores", "count": 2, "values": ["STR", "DEX"], "most": 3}]},
        },
    },
    {"name": "Sworn", "kind": "class", "hit_die": 10, "effect": {"resources": {"pact slots": PACT}}},
    {"name": "Warden", "kind": "subclass", "lists": ["Mage"], "levels": {"3": {"features": ["Ward"]}}},
    {"name": "Ward", "kind": "feature", "effect": {"add": {"AC": 1}}},
    {"name": "Dwarf", "kind": "ancestry", "effect": {"add": {"STR": 1}}, "levels": {"2": {"spells": ["Spark"]}}},
    {"name": "Spark", "kind": "spell", "level": 0, "action": {"damage": {"fire": 1}}},
    {"name": "Mend", "kind": "spell", "level": 1, "ritual": True, "lists": ["Mage"], "action": {"heals": "@at_level"}},
    {
        "name": "Thorns",
        "kind": "spell",
        "level": 1,
        "lists": ["Mage"],
        "concentration": True,
        "minutes": 10,
        "action": {
            "like": "hold",
            "effect": {"grants": ["Lash"]},
            "results": [SAVE[0], SAVE[1] | {"effect": {"on": {"turn_start": "Prick", "turn_end": "Tear free"}}}],
        },
        "actions": {
            "Prick": {"template": True, "damage": {"piercing": "@source.at_level"}},
            "Tear free": {
                "template": True,
                "roll": "1d20",
                "results": [{"name": "free", "total": ">=@source.dc", "ends": ["this condition"]}],
            },
            "Lash": {"template": True, "damage": {"piercing": "2*@source.at_level"}},
        },
    },
    {"name": "Mail", "kind": "gear", "slot": "armor", "effect": {"set": {"AC": 16}}},
    {"name": "Ward", "kind": "gear", "action": {"like": "sword"}},
]


@pytest.fixture
def gm(database):
    table = Table(database, rules="other")
    table.do("set_game", game=GAME)
    table.do("define_entries", entries=ENTRIES)
    table.do(
        "create_character",
        id="ilse",
        name="Ilse",
        party=True,
        ancestry="dwarf",
        classes={"MAGE": 2},
        attributes={"STR": 1},
    )
    table.do("create_character", id="orc", name="Orc", hp=50, hidden=False)
    table.anna = table.invite("Anna", characters=["ilse"])
    yield table
    assert table.replayed() == table.loaded.state


def test_a_class_gives_its_levels_and_leaves_its_choices_open(gm):
    ilse = gm.anna.character("ilse")
    assert (ilse["hp"], ilse["classes"], ilse["ancestry"]) == ({"current": 14, "max": 14}, {"Mage": 2}, "Dwarf")
    assert (list(ilse["choices"]), list(ilse["spells"])) == (["Spells (Mage 1)", "School (Mage 2)"], ["Spark"])
    assert (ilse["attributes"]["lore"], ilse["resources"]["level 1 slots"]["max"]) == (1, 2)
    gm.do("create_character", id="given", name="Given", hp=9, current_hp=4, classes={"Mage": 2}, attributes={"STR": 3})
    assert gm.character("given")["hp"] == {"current": 4, "max": 9}


def test_advancing_asks_for_that_levels_choices_and_can_be_undone(gm):
    before = gm.state()
    for picks in ({"Scores": ["STR", "STR"]}, {"Spells": ["Spark"]}, {"School": ["Warden", "Warden"]}):
        gm.anna.is_refused("invalid", "advance", character="ilse", choices=picks)
    gm.anna.is_refused("invalid", "advance", character="ilse", hp=7)
    entry = gm.anna.do("advance", character="ilse", hp=1, choices={"Scores": ["STR"], "school": ["warden"]})
    assert entry.text == (
        "Ilse reaches Mage 3, with 6 more hit points. Ilse gains STR 3, Warden and Ward. "
        "Still to choose: Spells and Scores."
    )
    assert gm.character("ilse")["hp"]["max"] == 6 + 4 + 1 + 3 * 3
    other = gm.anna.send({"type": "advance", "character": "ilse", "class": "Sworn"})
    assert gm.anna.is_refused("invalid", "advance", character="ilse").extra["field"] == "class"
    assert gm.is_refused("has_dependents", "undo", position=entry.position).extra["dependents"] == [other.position]
    gm.do("undo", position=entry.position, cascade=True)
    assert gm.state() == before


def test_the_maximum_of_hit_points_follows_effects_through_any_undo(gm):
    gm.do("wound", character="ilse", amount=3)
    sapped = gm.do("define_effect", character="ilse", name="Sapped", effect={"add": {"STR": -2}})
    assert gm.character("ilse")["hp"] == {"current": 7, "max": 10}
    gm.do("set_values", character="ilse", attributes={"STR": 2})
    gm.do("undo", position=sapped.position)
    assert gm.character("ilse")["hp"] == {"current": 13, "max": 16}


def test_a_spell_that_lasts_takes_its_actions_along_and_acts_again_for_nothing(gm):
    gm.anna.do("choose", character="ilse", choices={"Spells": ["Thorns", "Mend"]})
    gm.do("advance", character="ilse")
    act(gm, "ilse", "thorns", "orc", roll=[1], level=2)
    assert gm.character("ilse")["conditions"] == {"focused": {"minutes": 10}}
    assert act(gm.anna, "ilse", "lash", "orc").outcome["results"]["orc"]["damage"] == 4
    fight(gm, "orc", "ilse")
    gm.do("next_turn")
    assert hp(gm, "orc") == 44
    gm.do("answer", character="orc", dice={"roll": [13]})
    assert gm.character("orc")["conditions"] == {}
    give(gm, "orc", "prone")
    gm.do("next_turn")
    assert hp(gm, "orc") == 44


def test_an_action_that_a_player_wrote_is_never_taken_along_to_a_foe(gm):
    gm.anna.do("add_to_sheet", character="ilse", entries=["Thorns"])
    gm.anna.do("define_action", character="ilse", name="Prick", damage={"a": "@AC"})
    act(gm, "ilse", "thorns", "orc", roll=[1])
    fight(gm, "orc")
    assert hp(gm, "orc") == 50


def test_a_spell_must_be_prepared_but_a_ritual_need_not(gm):
    gm.anna.do("add_to_sheet", character="ilse", entries=["mend"])
    gm.anna.do("prepare_spells", character="ilse", put_away=["Mend"])
    gm.anna.is_refused("refused", "act", character="ilse", action="Mend")
    gm.anna.is_refused("invalid", "prepare_spells", character="ilse", put_away=["Spark"])
    act(gm.anna, "ilse", "Mend (ritual)")
    assert gm.character("ilse")["resources"]["level 1 slots"]["current"] == 2
    gm.anna.do("remove_from_sheet", character="ilse", entry="mend")
    assert list(gm.character("ilse")["actions"]) == ["Spark"]


def test_a_pacts_slot_pays_at_its_own_level_and_comes_back_with_its_rest(gm):
    gm.do("create_character", id="vex", name="Vex", party=True, classes={"Sworn": 1}, spells=["Mend"], current_hp=1)
    assert act(gm, "vex", "Mend").text == "Vex uses Mend: 2 healed. Spent: pact slots ×1."
    gm.is_refused("refused", "act", character="vex", action="Mend")
    gm.do("rest", kind="short")
    assert gm.character("vex")["resources"]["pact slots"]["current"] == 1


def test_gear_arrives_worn_unless_its_slot_is_taken_and_takes_its_action_along(gm):
    gm.anna.is_refused("invalid", "add_to_sheet", character="ilse", entries=["Ward"])
    gm.anna.is_refused("not_found", "add_to_sheet", character="ilse", entries=["Male"])
    gm.anna.do("add_to_sheet", character="ilse", entries=["Mail", "Mail", "Ward"], kind="gear")
    items = gm.anna.state()["items"]
    assert [each.get("worn") for each in items.values()] == [True, None, True]
    assert gm.character("ilse")["derived"]["AC"] == 16
    act(gm.anna, "ilse", "ward", "orc")
    gm.anna.do("move_item", item=list(items)[-1], owner="orc")
    gm.anna.is_refused("not_found", "act", character="ilse", action="ward", targets=["orc"])


def test_a_sheet_keeps_what_it_took_whatever_becomes_of_the_entry(gm):
    gm.do("define_entries", entries=[{"name": "spark", "kind": "spell", "level": 0, "action": {"damage": {"fire": 9}}}])
    gm.do("remove_entry", kind="spell", name="Spark")
    assert act(gm.anna, "ilse", "spark", "orc").outcome["results"]["orc"]["damage"] == 1
    gm.is_refused("invalid", "define_entries", entries=[{"name": "Odd", "kind": "class"}])


def learn(gm, **spell):
    gm.do("define_entries", entries=[{"name": "Mire", "kind": "spell", "level": 1, **spell}])
    gm.anna.do("add_to_sheet", character="ilse", entries=["Mire"])


def test_a_spell_that_lasts_can_begin_on_nobody_and_ends_what_it_gives_later(gm):
    again = {"template": True, "like": "hold", "sustained_by": "focused", "results": SAVE}
    action = {"like": "hold", "results": SAVE, "effect": {"grants": ["Suck down"]}, "minutes": "5*@at_level"}
    learn(gm, concentration=True, action=action, actions={"Suck down": again})
    act(gm.anna, "ilse", "Mire")
    gm.anna.is_refused("invalid", "act", character="ilse", action="Suck down")
    act(gm, "ilse", "Suck down", "orc", roll=[1])
    assert gm.character("ilse")["conditions"] == {"focused": {"minutes": 5}}
    assert (list(gm.character("orc")["conditions"]), gm.character("ilse")["granted"]) == (["prone"], ["Suck down"])
    gm.do("remove_condition", character="ilse", condition="focused")
    assert gm.character("orc")["conditions"] == {}
    gm.anna.is_refused("refused", "act", character="ilse", action="Suck down", targets=["orc"])


def test_nothing_is_sustained_for_no_minutes(gm):
    learn(gm, concentration=True, action={"like": "hold", "results": SAVE, "minutes": "@at_level-1"})
    act(gm, "ilse", "Mire", "orc", roll=[1])
    assert (gm.character("ilse")["conditions"], gm.character("orc")["conditions"]) == ({}, {"prone": {"minutes": 1}})


def test_another_way_to_cast_a_spell_costs_the_same_and_needs_preparing(gm):
    actions = {
        "Wriggle": {"tags": ["check"], "roll": "1d20"},
        "Leech": {"level": 1, "damage": {"acid": 5}, "drains": "half"},
    }
    learn(gm, actions=actions)
    gm.do("wound", character="ilse", amount=4)
    told = act(gm.anna, "ilse", "Leech", "orc").text
    assert told == "Ilse uses Leech on Orc: 5 damage. Ilse is healed by 2. Spent: level 1 slots ×1."
    assert hp(gm, "ilse") == 12
    gm.anna.do("prepare_spells", character="ilse", put_away=["Mire"])
    gm.anna.is_refused("refused", "act", character="ilse", action="Leech", targets=["orc"])
    act(gm.anna, "ilse", "Wriggle")
    assert gm.character("ilse")["actions"]["Wriggle"]["tags"] == ["check"]
