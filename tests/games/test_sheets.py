import attrs
import pytest

from campaign.engine.command import commands
from campaign.rulesets.games.files import shipped_file
from events.games.game import Action
from tests.support.table import Table


@pytest.fixture
def d20(database):
    table = Table(database, rules="other")
    table.do("set_game", source=shipped_file("d20"))
    values = {"level": 4, "caster_level": 4, "dex": 16, "INT": 18, "stealth_training": 2}
    table.do("create_character", id="ilse", name="Ilse", hp=20, party=True, attributes=values)
    table.anna = table.invite("Anna", characters=["ilse"])
    return table


def counts(gm):
    return {name: each["current"] for name, each in gm.character("ilse")["resources"].items()}


def test_derived_values_follow_the_sheet_and_the_game(gm):
    assert [gm.character(id)["derived"] for id in ("sela", "odo")] == [{"dex_mod": 3}, {"dex_mod": 0}]
    gm.anna.do("set_values", character="sela", attributes={"dex": 7})
    assert gm.anna.do("roll", character="sela", expression="@dex_mod+@AC").outcome["total"] == 13
    assert "derived" not in gm.anna.character("t-1")
    gm.do("set_game", game={"name": "Halves", "values": {"AC": 0}, "derived": {"b": "@a*2", "a": "30/@AC"}})
    assert [gm.character(id)["derived"] for id in ("sela", "odo")] == [{"a": 2, "b": 4}, {}]
    gm.do("undo")
    assert gm.character("sela")["derived"] == {"dex_mod": -2}


def test_a_character_levels_up(d20):
    assert (d20.character("ilse")["derived"]["stealth"], d20.character("ilse")["derived"]["spell_dc"]) == (7, 14)
    d20.anna.do("spend", character="ilse", resource="level 2 slots")
    d20.do("gain", character="ilse", resource="xp", amount=6499)
    assert "can_advance" not in d20.character("ilse")
    d20.do("gain", character="ilse", resource="xp")
    assert d20.anna.character("ilse")["can_advance"]
    d20.anna.do("set_values", character="ilse", attributes={"level": 5, "caster_level": 5}, max_hp=26)
    sheet = d20.character("ilse")
    assert (sheet["derived"]["stealth"], sheet["hp"]["max"], sheet.get("can_advance")) == (9, 26, None)
    assert [counts(d20)[name] for name in ("hit dice", "level 1 slots", "level 2 slots", "level 3 slots")] == [
        5,
        4,
        2,
        2,
    ]
    d20.do("rest", kind="long")
    assert counts(d20)["level 2 slots"] == 3


def test_death_saves_are_counted_until_there_is_healing(d20):
    d20.anna.is_refused("refused", "act", character="ilse", action="death save")
    d20.do("wound", character="ilse", amount=20)
    d20.anna.is_refused("refused", "act", character="ilse", action="skill check", value="stealth")
    for face in (12, 1):
        d20.anna.do("act", character="ilse", action="death save", dice={"roll": [face]})
    assert (counts(d20)["death successes"], counts(d20)["death failures"]) == (1, 2)
    d20.anna.do("act", character="ilse", action="death save", dice={"roll": [20]})
    assert (counts(d20)["death failures"], d20.character("ilse")["hp"]["current"]) == (0, 1)


def test_a_player_keeps_up_their_own_sheet(gm):
    gm.anna.do("set_values", character="sela", text={"Class": "Rogue", "Vice": "Dice"})
    gm.anna.do("set_values", character="sela", text={"class": "Thief"}, remove_text=["vice"])
    gm.anna.do("save_rolls", character="sela", rolls=["1d6 luck", "2d6"])
    gm.anna.do("save_rolls", character="sela", remove=["2d6"])
    assert (gm.character("sela")["text"], gm.character("sela")["saved_rolls"]) == ({"Class": "Thief"}, ["1d6 luck"])
    gm.anna.is_refused("forbidden", "set_values", character="odo", text={"Class": "Fool"})
    gm.do("set_values", character="t-1", text={"Weakness": "Riddles"})
    assert not gm.anna.knows("Riddles") and not gm.anna.knows("slashing")


def test_a_player_may_help_an_ally_but_no_foe(gm):
    for type, fields in (
        ("heal", {"amount": 1}),
        ("grant_temp_hp", {"amount": 3}),
        ("add_condition", {"condition": "blessed"}),
    ):
        gm.anna.do(type, character="odo", **fields)
        gm.anna.is_refused("forbidden", type, character="t-1", **fields)
    assert (gm.character("odo")["temp_hp"], gm.character("odo")["conditions"]) == (3, {"blessed": {}})
    gm.anna.is_refused("forbidden", "wound", character="odo", amount=1)


def test_a_secret_condition_comes_and_goes_unseen(gm):
    gm.do("start_encounter", participants=[{"character": "sela"}])
    gm.do("add_condition", character="sela", condition="hexed", rounds=1, secret=True)
    gm.do("add_condition", character="odo", condition="hexed", rounds=9, secret=True)
    assert gm.character("sela")["conditions"] == {"hexed": {"rounds": 1, "secret": True}}
    assert "Sela is no longer hexed" in gm.do("next_turn").text
    gm.do("end_encounter")
    gm.do("add_condition", character="sela", condition="hexed", secret=True)
    gm.do("remove_condition", character="sela", condition="hexed")
    gm.do("undo")
    assert not gm.anna.knows("hexed")
    gm.anna.is_refused("refused", "remove_condition", character="sela", condition="hexed")
    gm.do("add_condition", character="sela", condition="hexed")
    assert gm.anna.character("sela")["conditions"] == {"hexed": {}}


def test_a_secret_condition_outlasts_an_open_one_of_its_name(gm):
    gm.do("add_condition", character="odo", condition="burning", rounds=3, secret=True)
    gm.anna.do("add_condition", character="odo", condition="Burning")
    gm.anna.do("undo")
    assert gm.character("odo")["conditions"] == {"burning": {"rounds": 3, "secret": True}}
    gm.anna.do("add_condition", character="odo", condition="burning")
    gm.anna.do("remove_condition", character="odo", condition="burning")
    gm.do("act", character="sela", action="firebomb", targets=["odo"], dice={"roll": [1]})
    assert gm.character("odo")["conditions"] == {"burning": {}, "burning 2": {"rounds": 3, "secret": True}}
    assert gm.anna.character("odo")["conditions"] == {"burning": {}} and not gm.anna.knows("burning 2")
    gm.anna.do("remove_condition", character="odo", condition="burning")
    assert gm.character("odo")["conditions"] == {"burning": {"rounds": 3, "secret": True}}


def test_a_secret_clock_fills_unseen(gm):
    gm.do("set_resource", resource="ambush", max=4, track=True, secret=True)
    gm.do("set_resource", resource="ambush", max=3)
    assert (
        gm.do("gain", resource="ambush", amount=3).text == "The clock “ambush” advances by 3. The ambush track is full."
    )
    gm.anna.is_refused("not_found", "spend", resource="ambus")
    assert not gm.anna.knows("ambush")
    gm.anna.do("set_resource", resource="ambush", current=1)
    assert gm.anna.state()["party"]["resources"] == {"ambush": {"current": 1}}
    gm.do("set_resource", resource="ambush 2", secret=False)
    assert gm.anna.state()["party"]["resources"]["ambush 2"] == {"current": 3, "max": 3, "track": True}


def test_an_award_says_once_that_someone_can_advance(d20):
    assert d20.do("award", resource="xp", amount=6499).text == "Ilse gains 6499 xp."
    assert d20.do("award", resource="xp", amount=1).text == "Ilse gains 1 xp. Ilse can advance."
    assert d20.do("award", resource="xp", amount=1).text == "Ilse gains 1 xp."


def test_an_award_says_that_it_fills_a_track(gm):
    gm.do("set_game", game={"name": "Dread", "tracks": {"stress": {"boxes": 3, "full": "take a scar"}}})
    award = {"resource": "stress", "amount": 3, "characters": ["odo"]}
    assert gm.do("award", **award).text == "Odo gains 3 stress. Odo's stress track is full: take a scar."
    assert "full" not in gm.do("award", **award).text


def test_a_rest_speaks_only_of_resources_that_the_game_cannot_refill(d20):
    assert d20.do("rest", kind="long").text == "The party rests for 8 hours (long rest)."
    d20.do("define_rest", name="nap", hours=1, resources=["Pact slots", "pact slits", "xp"])
    assert "No pact slits or xp was refilled" in d20.do("rest", kind="nap").text


def test_the_working_names_the_value_and_leaves_out_empty_handfuls(d20):
    check = {"character": "ilse", "action": "skill check", "value": "stealth", "dice": {"roll": [6]}}
    assert d20.do("act", **check).text.endswith("Rolled [6] + 7 (stealth) by hand = 13.")
    d20.do("set_game", source=shipped_file("pool"))
    check |= {"action": "action roll", "value": "sneak", "dice": {"roll": [2, 5]}}
    assert d20.do("act", **check).text.endswith("Rolled [2, 5 dropped] by hand = 2.")
    assert d20.do("act", **check, modifiers=[2]).text.endswith("Rolled [2 dropped, 5] by hand = 5.")


def test_a_full_track_has_one_article(gm):
    gm.do("set_resource", resource="The tide", max=1, track=True)
    assert gm.do("gain", resource="the tide").text.endswith(". The tide track is full.")


def test_a_secret_action_is_revealed_without_being_taken_again(d20):
    check = {"character": "ilse", "action": "skill check", "value": "stealth", "dice": {"roll": [6]}, "secret": True}
    secret, before = d20.anna.do("act", **check), d20.state()
    d20.anna.do("reveal_roll", position=secret.position)
    assert d20.display.log()[-1].text == f"A secret roll is revealed. {secret.text}" and d20.state() == before


def test_an_action_can_be_written_with_every_key_of_the_format(gm):
    assert attrs.fields_dict(commands()["define_action"]).keys() >= {*Action.__struct_fields__}
    sip = {"damage": {"cold": 4}, "drains": "half", "uses_up": True, "sustained_by": "rapt", "minutes": "2*5"}
    gm.anna.do("define_action", character="sela", name="Sip", **sip)
    assert gm.character("sela")["actions"]["Sip"] == sip


def test_one_of_a_resource_is_told_in_the_singular(d20):
    d20.do("spend", character="ilse", resource="hit dice", amount=1)
    assert d20.do("rest", kind="long").text.endswith("Ilse gains 1 hit die.")
