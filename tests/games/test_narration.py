"""What the log and refusals say in the d20 game, for those who never read its file."""

import pytest

from campaign.rulesets.games.files import shipped_file
from campaign.rulesets.games.labels import to_take
from events.games.game import Action
from tests.games.embers import act
from tests.support.table import Table


@pytest.fixture
def gm(database):
    table = Table(database, rules="other")
    table.do("set_game", source=shipped_file("d20"))
    cleric = {"classes": {"Cleric": 5}, "choices": {"Subclass": ["Life Domain"]}, "spells": ["Healing Word"]}
    scores = {"DEX": 14, "INT": 16, "WIS": 18}
    table.do("create_character", id="ada", name="Ada", party=True, attributes=scores, **cleric)
    table.do("create_character", id="bo", name="Bo", hp=60, current_hp=10, party=True)
    table.anna = table.invite("Anna", characters=["ada"])
    return table


def test_loot_says_once_who_can_advance(gm):
    gm.do("define_creature", id="rat", name="Rat", hp=2)
    awards = [{"resource": name, "amount": amount, "split": True} for name, amount in (("xp", 4000), ("gp", 101))]
    gm.do("prepare_encounter", id="rats", name="Rats", foes=[{"creature": "rat"}], loot={"awards": awards})
    gm.do("spring_encounter", encounter="rats")
    text = gm.do("end_encounter", hand_out_loot=True).text
    assert "2000 xp. Bo can advance. 101 gp" in text
    assert text.count("advance") == 1


def test_an_emptied_value_is_told_as_what_it_now_is(gm):
    gm.do("set_values", character="ada", attributes={"AC": 15, "luck": 3, "arcana_training": 1})
    gm.do("define_effect", character="ada", kind="feature", name="Hide", effect={"add": {"AC": 1}})
    gm.do("add_condition", character="ada", condition="half cover", secret=True)
    emptied = gm.anna.do("set_values", character="ada", remove=["AC", "INT", "luck", "arcana_training"])
    assert emptied.text == "Ada now has Armor class 13, INT 10, no luck, no arcana training."


def test_healing_adds_up(gm):
    def heal():
        return gm.anna.do("act", character="ada", action="Healing Word", targets=["bo"], dice={"heals": [3]}).text

    assert "10 healed" in (text := heal())
    assert "= 7, plus 3 (Disciple of Life)." in text
    act(gm, "ada", "Beacon of Hope", "bo")
    assert "11 healed" in (text := heal())
    assert "= 7, counted as 8 (hopeful), plus 3 (Disciple of Life)." in text


def test_a_spell_that_only_gives_a_condition_says_only_that(gm):
    assert "Ada: now blessed" in act(gm, "ada", "Bless", "ada", "bo").text


def test_a_refusal_names_an_action_as_it_is_told(gm):
    gm.do("start_encounter", participants=[{"character": "ada"}])
    refusal = gm.anna.is_refused("refused", "act", character="ada", action="spend a hit die")
    assert refusal.detail == "Ada can't spend a hit die, which requires a rest from fighting."


@pytest.mark.parametrize(
    ("told", "deed"),
    [
        (None, "use it"),
        ("rolls {value}", "use it"),
        ("dodges", "dodge"),
        ("lies low", "lie low"),
        ("tries to trip {target}", "try to trip anyone"),
        ("pushes themselves", "push themselves"),
    ],
)
def test_what_one_cant_do(told, deed):
    assert to_take("it", Action(told=told)) == deed
