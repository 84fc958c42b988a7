"""The d20 game's classes and ancestries, built level by level and held against the rules' tables."""

import pickle

import pytest

from campaign.history.changes import changes_between
from campaign.rulesets.games.actions.traversal import in_action, in_effect
from campaign.rulesets.games.compendium.builder import is_an_option
from campaign.rulesets.games.compendium.definitions import check_entry
from campaign.rulesets.games.compendium.library import shipped_entries
from campaign.rulesets.games.files import shipped_file
from campaign.rulesets.games.formulas import names_in
from events.games.game import Effect
from projections.games.compendium import build_of, entry_id
from projections.games.sheet import game_in
from projections.views.sight import Sight
from projections.views.state import show
from tests.support.table import Table

ENTRIES = shipped_entries("d20")
OURS = [each for each in ENTRIES.values() if each.kind not in ("spell", "gear") or each.name.endswith("'s Kit")]
HIT_DICE = {"Barbarian": 12, "Fighter": 10, "Paladin": 10, "Ranger": 10, "Sorcerer": 6, "Wizard": 6}
HIT_DICE |= dict.fromkeys(("Bard", "Cleric", "Druid", "Monk", "Rogue", "Warlock"), 8)
# For each level, a digit for each level of slot.
FULL = "2 3 42 43 432 433 4331 4332 43331 43332 433321 433321 4333211 4333211 43332111 43332111 433321111 433331111"
FULL += " 433332111 433332211"
HALF = "- 2 3 3 42 42 43 43 432 432 433 433 4331 4331 4332 4332 43331 43331 43332 43332"
ARCANA = "- - - - - - - - - - 000001 000001 0000011 0000011 00000111 00000111 000001111 000001111 000001111 000001111"
SLOTS = dict.fromkeys(("Bard", "Cleric", "Druid", "Sorcerer", "Wizard"), FULL)
SLOTS |= {"Paladin": HALF, "Ranger": HALF, "Warlock": ARCANA}
PACTS = zip("12222222223333334444", "11223344555555555555", strict=True)
PACT_SLOTS = [(int(count), int(level)) for count, level in PACTS]


@pytest.fixture
def gm(database):
    table = Table(database, rules="other")
    table.do("set_game", source=shipped_file("d20"))
    return table


def make(gm, classes, id="ada", **sheet):
    gm.do("create_character", id=id, name=id.title(), party=True, classes=classes, **sheet)
    return gm.character(id)


def slots(sheet):
    most = (sheet["resources"].get(f"level {level} slots", {}).get("max", 0) for level in range(1, 10))
    return "".join(map(str, most)).rstrip("0") or "-"


def choose_the_first(gm):
    """Every choice must have options enough, and so must those that it opens."""
    while choices := (build := build_of(gm.loaded.state, "ada")).choices:
        id, choice = next((id, each.choice) for id, each in choices.items())
        own = gm.character("ada")["attributes"]
        if choice.kind:
            fits = (
                it for it in ENTRIES.values() if it.kind == choice.kind and is_an_option(choice, it.lists, it.level)
            )
            options = [each.name for each in fits if entry_id(each.kind, each.name) not in build.taken]
        elif choice.to:
            options = [name for name in choice.values if own[name] == choice.to - 1]
        else:
            options = sorted((name for name in choice.values if name != "CON"), key=own.get)
        assert len(options) >= choice.count, id
        gm.do("choose", character="ada", choices={id: options[: choice.count]})


def test_every_entry_is_sound_and_gives_only_what_there_is(gm):
    game = game_in(gm.loaded.state)
    for entry in OURS:
        check_entry(entry, game, f"{entry.name}.")
        for step in filter(None, (entry.gives, entry.first, entry.later, *entry.levels.values())):
            given = {"feature": step.features, "spell": step.spells, "gear": step.gear}
            assert not {entry_id(kind, name) for kind, names in given.items() for name in names} - ENTRIES.keys()


def test_every_formula_reads_something_that_exists(gm):
    """An effect's formula that can't be worked out counts for nothing, so play would never show a slip."""
    game, read = game_in(gm.loaded.state), set()
    known = {*game.values, *game.derived, *game.resources, *(f"{name}_level" for name in HIT_DICE)}
    known |= {"hp", "max_hp", "down", "excess", "total", "value", "at_level", "action_level", "in_encounter"}
    known |= {"ability", "raging", "action_die"}
    for entry in OURS:
        effect, actions = entry.effect or Effect(), [*filter(None, [entry.action]), *entry.actions.values()]
        known |= {*effect.resources, *(entry.gives.values if entry.gives else ())}
        known |= {name for each in actions for name in each.values}
        effects = [effect, *(it.effect for each in actions for it in (each, *each.results) if it.effect)]
        written = [*(it for each in actions for it in in_action(each)), *(it for e in effects for it in in_effect(e))]
        read |= {name for each in written for name in each.names} | names_in(entry.spell_values.values())
    assert {name.rpartition(".")[2] for name in read} - {name.casefold() for name in known} == set()


@pytest.mark.parametrize(("name", "die"), HIT_DICE.items())
@pytest.mark.slow
def test_a_class_goes_to_level_20_with_every_choice_made(gm, name, die):
    make(gm, {name: 1}, attributes={"CON": 14})
    for level in range(1, 21):
        if level > 1:
            gm.do("advance", character="ada")
        choose_the_first(gm)
        sheet = gm.character("ada")
        each_level = 2 + (name == "Sorcerer") + 2 * ((name, level) == ("Barbarian", 20))
        assert sheet["hp"]["max"] == die + (level - 1) * (die // 2 + 1) + level * each_level
        assert (sheet["derived"]["proficiency"], sheet["derived"]["hit_die"]) == (2 + (level - 1) // 4, die)
        assert slots(sheet) == (SLOTS[name].split()[level - 1] if name in SLOTS else "-")
        if name == "Warlock":
            assert (sheet["resources"]["pact slots"]["max"], sheet["derived"]["pact_level"]) == PACT_SLOTS[level - 1]
    assert name in sheet["subclasses"]
    gm.is_refused("refused", "advance", character="ada")


def test_every_feature_goes_on_a_sheet(gm):
    features = [each.name for each in OURS if each.kind == "feature" and each.lists]
    make(gm, {"Warlock": 1})
    gm.do("add_to_sheet", character="ada", entries=features, kind="feature")
    assert gm.character("ada")["features"].keys() >= set(features)


@pytest.mark.parametrize(
    ("classes", "expected"),
    [
        ({"Paladin": 5, "Fighter": 1}, "42"),
        ({"Paladin": 5, "Warlock": 2}, "42"),
        ({"Paladin": 5, "Ranger": 1}, "42"),
        ({"Paladin": 5, "Sorcerer": 1}, "42"),
        ({"Paladin": 3, "Sorcerer": 1}, "3"),
        ({"Ranger": 4, "Wizard": 3}, "432"),
        ({"Cleric": 9, "Druid": 8}, "433321111"),
    ],
)
def test_slots_of_several_classes(gm, classes, expected):
    assert slots(make(gm, classes)) == expected


def test_a_later_class_gives_no_saves_and_each_spell_has_its_classs_ability(gm):
    scores, spells = {"INT": 12, "WIS": 18}, ["Fire Bolt", "Guiding Bolt"]
    sheet = make(gm, {"Wizard": 1, "Cleric": 1}, attributes=scores, spells=spells)
    assert (sheet["attributes"]["int_save_training"], sheet["attributes"]["cha_save_training"]) == (1, 0)
    make(gm, {"Cleric": 1}, "elf", attributes=scores, ancestry="High Elf", choices={"Elven cantrip": ["Fire Bolt"]})
    for who, spell, total in (("ada", "Fire Bolt", 5), ("ada", "Guiding Bolt", 8), ("elf", "Fire Bolt", 5)):
        other = "elf" if who == "ada" else "ada"
        assert gm.do("act", character=who, action=spell, targets=[other], dice={"roll": [2]}).outcome["total"] == total


def test_the_largest_hit_dice_are_spent_first(gm):
    make(gm, {"Wizard": 1, "Barbarian": 1, "Rogue": 1, "Fighter": 2})
    dice = []
    for _ in range(5):
        dice.append(gm.character("ada")["derived"]["hit_die"])
        gm.do("act", character="ada", action="spend a hit die")
    assert dice == [12, 10, 10, 8, 6]


def test_hit_points_follow_constitution_and_conditions_halve_all_that_is_added(gm):
    sheet = make(gm, {"Barbarian": 5}, ancestry="Hill Dwarf", attributes={"CON": 12})
    assert (sheet["hp"]["max"], sheet["derived"]["speed"]) == (40 + 10 + 5, 35)
    gm.do("choose", character="ada", choices={"Ability scores": ["CON", "CON"]})
    assert gm.character("ada")["hp"]["max"] == 60
    gm.do("add_condition", character="ada", condition="exhausted", level=4)
    assert (gm.character("ada")["hp"]["max"], gm.character("ada")["derived"]["speed"]) == (30, 17)
    gm.do("add_condition", character="ada", condition="grappled")
    assert gm.character("ada")["derived"]["speed"] == 0


@pytest.mark.parametrize(("had", "left"), [(50, 25), (37, 25), (23, 23)])
def test_exhaustion_caps_hit_points_and_a_rest_fills_what_it_gives_back(gm, had, left):
    assert make(gm, {"Barbarian": 5}, attributes={"CON": 14})["hp"]["max"] == 50
    gm.do("overrule", character="ada", hp=had)
    gm.do("add_condition", character="ada", condition="exhausted", level=4)
    assert gm.character("ada")["hp"] == {"current": left, "max": 25}
    gm.do("remove_condition", character="ada", condition="exhausted")
    assert gm.character("ada")["hp"] == {"current": left, "max": 50}
    gm.do("add_condition", character="ada", condition="exhausted", level=4)
    gm.do("rest", kind="long")
    assert gm.character("ada")["hp"] == {"current": 50, "max": 50}


def test_haste_doubles_what_exhaustion_has_left_of_a_speed(gm):
    make(gm, {"Wizard": 5}, spells=["Haste"])
    gm.do("act", character="ada", action="Haste", targets=["ada"])
    speeds = []
    for level in (1, 2, 5):
        gm.do("add_condition", character="ada", condition="exhausted", level=level)
        speeds.append(gm.character("ada")["derived"]["speed"])
    assert speeds == [60, 30, 0]


@pytest.mark.parametrize("name", [each.name for each in OURS if each.kind == "ancestry"])
def test_an_ancestry_builds_with_every_choice_made(gm, name):
    make(gm, {"Fighter": 5}, ancestry=name, attributes={"STR": 13})
    choose_the_first(gm)
    is_slow = name.endswith(("Dwarf", "Halfling", "Gnome"))
    assert gm.character("ada")["derived"]["speed"] == (25 if is_slow else 30)


def test_heavy_armor_slows_the_weak_unless_they_are_dwarves(gm):
    sheets = (make(gm, {"Cleric": 1}, id, ancestry=id, equipment=["Plate Armor"]) for id in ("dwarf", "gnome"))
    assert [each["derived"]["speed"] for each in sheets] == [25, 15]


def test_a_state_that_comes_back_from_a_worker_is_shown_as_it_was(gm):
    make(gm, {"Wizard": 5}, spells=["Fireball"])
    state = gm.table.loaded.state
    assert show(Sight(pickle.loads(pickle.dumps(state)), is_gm=True)) == show(Sight(state, is_gm=True))


def test_a_change_to_an_actions_results_can_be_put_in_words(gm):
    make(gm, {"Fighter": 1})
    views = []
    for condition in ("prone", "blinded"):
        gm.do("define_action", character="ada", name="Trip", results=[{"name": "done", "condition": condition}])
        views.append(show(Sight(gm.table.loaded.state, is_gm=True)))
    assert [each.text for each in changes_between(*views)] == ["Ada, actions Trip results: changed"]
