"""Whatever is undone, a sheet is one that play could have reached."""

import pytest

from campaign.rulesets.games.files import shipped_file
from tests.support.cast import hero, in_order
from tests.support.table import Table


def game(**maximums):
    return {"name": "G", "values": {"level": 1}, "resources": {name: {"max": most} for name, most in maximums.items()}}


@pytest.fixture
def gm(database):
    table = Table(database, rules="other")
    table.given(hero(), hero("bran"))
    return table


def meters(gm, id="mira"):
    return {name: (each["current"], each.get("max")) for name, each in gm.character(id)["resources"].items()}


def level(gm, number, name="level"):
    return gm.do("set_values", character="mira", attributes={name: number})


def test_slots_follow_the_level_whichever_step_is_undone(gm):
    gm.do("set_game", source=shipped_file("d20"))
    _, sixth, seventh = (level(gm, each, "caster_level") for each in (4, 6, 7))
    cast = gm.do("spend", character="mira", resource="level 4 slots")
    gm.do("undo", position=sixth.position)
    assert [meters(gm)[f"level {each} slots"] for each in (2, 3, 4)] == [(3, 3), (3, 3), (0, 1)]
    assert gm.is_refused("has_dependents", "undo", position=seventh.position).extra["dependents"] == [cast.position]
    gm.do("undo", position=seventh.position, cascade=True)
    assert not meters(gm).keys() & {"level 3 slots", "level 4 slots"}


def test_maximums_follow_the_game_through_undo_and_redo(gm):
    first = gm.do("set_game", game=game(luck="@level") | {"rests": {"nap": {"hours": 1}}})
    second = gm.do("set_game", game=game(luck="@level*3", grit=2) | {"rests": {"nap": {"hours": 1}}})
    level(gm, 4)
    gm.do("spend", character="mira", resource="luck")
    gm.do("undo", position=second.position)
    assert meters(gm) == {"luck": (3, 4)}
    gm.do("redo")
    gm.do("undo", position=first.position)
    assert meters(gm) == {"luck": (11, 12), "grit": (2, 2)} and "nap" in gm.state()["house"]["rests"]


def test_whoever_leaves_keeps_what_they_had_and_an_undo_gives_them_the_games(gm):
    gm.do("set_game", game=game(luck=3))
    left = gm.do("edit_character", character="mira", party=False)
    gm.do("set_game", game=game(luck=5, grit=2))
    gm.do("spend", character="mira", resource="luck")
    assert meters(gm) == {"luck": (2, 3)}
    gm.do("undo", position=left.position)
    assert meters(gm) == {"luck": (4, 5), "grit": (2, 2)}


def test_what_was_spent_carries_over_a_maximum_that_falls_and_rises(gm):
    gm.do("set_game", game=game(luck="@level"))
    level(gm, 4)
    gm.do("spend", character="mira", resource="luck", amount=3)
    assert [level(gm, each) and meters(gm) for each in (2, 0, 5)] == [{"luck": (0, 2)}, {}, {"luck": (2, 5)}]


def test_a_sheets_own_maximum_wins_until_it_is_cleared(gm):
    gm.do("set_game", game=game(luck="@level", grit="@level"))
    gm.do("set_resource", character="mira", resource="luck", current=9, max=9)
    gm.do("set_resource", character="mira", resource="grit", current=0, max=1)
    gm.send(hero("odo", resources={"Luck": 7}))
    level(gm, 3)
    assert (meters(gm), meters(gm, "odo")["Luck"]) == ({"luck": (9, 9), "grit": (2, 3)}, (7, 7))
    assert (
        gm.do("set_resource", character="mira", resource="luck", clear=["max"]).text == "Mira can hold 3 luck at most."
    )


def test_a_resource_that_is_removed_stays_off_until_it_is_set_again(gm):
    gm.do("set_game", game=game(luck="@level"))
    gm.do("remove_resource", character="mira", resource="luck")
    level(gm, 3)
    assert meters(gm) == {}
    gm.do("set_resource", character="mira", resource="Luck")
    level(gm, 4)
    assert meters(gm) == {"luck": (4, 4)}


def test_another_game_takes_its_supplies_away_but_not_what_was_earned(gm):
    gm.do("set_game", game={"name": "G", "resources": {"luck": {"max": 3}, "xp": {}}})
    gm.do("spend", character="mira", resource="luck")
    gm.do("award", resource="xp", amount=300)
    gm.do("set_game", game=game(grit=2))
    assert meters(gm) == {"grit": (2, 2), "xp": (300, None)}


def test_a_maximum_may_read_other_resources_and_even_itself(gm):
    gm.do("set_game", game=game(hope="@luck+1", luck="@level*2", doom="@doom+1"))
    gm.do("spend", character="mira", resource="luck")
    assert meters(gm) == {"hope": (2, 2), "luck": (1, 2), "doom": (1, 1)}


def test_a_fights_end_ends_a_condition_though_its_bearers_joining_is_undone(gm):
    gm.given(in_order("mira"))
    joined = gm.do("join_encounter", character="bran", initiative="5")
    gm.do("add_condition", character="bran", condition="stunned", rounds=2)
    gm.do("end_encounter")
    gm.do("undo", position=joined.position)
    assert gm.character("bran")["conditions"] == {}


def test_durations_run_out_with_time(gm):
    gm.do("set_calendar", preset="gregorian", year=1, month=1, day=1)
    for condition, length in (("dazed", {"rounds": 2}), ("slow", {"until": "turn_end"}), ("ill", {"rounds": 700})):
        gm.do("add_condition", character="bran", condition=condition, **length)
    gm.do("add_condition", character="bran", condition="cursed")
    rested = gm.do("rest", hours=1, characters=["mira"])
    assert rested.text == "Mira rests for 1 hour. Bran is no longer dazed. Bran is no longer slow."
    assert gm.character("bran")["conditions"] == {"ill": {"rounds": 100}, "cursed": {}}
    gm.do("pass_time", hours=1)
    assert gm.character("bran")["conditions"] == {"cursed": {}}


def test_a_rest_out_of_sight_runs_down_only_the_sleepers_conditions(gm):
    gm.do("hide", character="bran")
    for id in ("mira", "bran"):
        gm.do("add_condition", character=id, condition="dazed", rounds=2)
    gm.do("rest", hours=8, characters=["bran"])
    assert [gm.character(id)["conditions"] for id in ("mira", "bran")] == [{"dazed": {"rounds": 2}}, {}]


def test_taking_a_name_rests_on_its_being_free(gm):
    freed = gm.do("edit_character", character="mira", name="Lady Grey")
    taken = gm.do("edit_character", character="bran", name="Mira")
    assert gm.is_refused("has_dependents", "undo", position=freed.position).extra["dependents"] == [taken.position]


def test_whoever_rejoins_the_party_follows_its_game_as_the_others_do(gm):
    gm.do("set_game", game={"name": "G", "resources": {"luck": {"max": 3}, "xp": {}, "fame": {}}})
    gm.do("edit_character", character="mira", party=False)
    gm.do("award", resource="xp", amount=5, characters=["mira", "bran"])
    gm.do("edit_character", character="mira", party=True)
    gm.do("set_game", game=game(grit=2))
    assert meters(gm) == meters(gm, "bran") == {"grit": (2, 2), "xp": (5, None)}
