"""Campaigns that were played under the files of an earlier release, and are offered the newer ones."""

from pathlib import Path

import pytest

from campaign.problems import Problem
from campaign.rulesets.games.editions import EDITIONS, Update, digest_of
from campaign.rulesets.games.files import shipped, shipped_file
from tests.support.table import Table

RELEASED = ("d20", "percentile", "2d6", "pool")


def released(name):
    return (Path(__file__).parent / "released" / f"{name}.toml").read_text("utf-8")


def playing(database, source, **sheet):
    table = Table(database, rules="other")
    table.do("set_game", source=source)
    table.do("create_character", id="ada", name="Ada", hp=12, party=True, **sheet)
    table.anna = table.invite("Anna", characters=["ada"])
    return table


def is_offered(chair):
    return "newer_edition" in chair.state()["game"]


def on_the_sheets(gm):
    return {each.name: each.changes for each in Update(gm.loaded.state).preview().sheets}


@pytest.mark.parametrize("name", shipped())
def test_each_shipped_file_is_its_games_latest_edition(name):
    digest, editions = digest_of(shipped_file(name)), EDITIONS.get(name, ())
    fix = f'{name}.toml is new or has changed. Add Edition("{digest}") to editions.py, with its news.'
    assert editions and editions[-1].digest == digest, fix
    assert all(each.news for each in editions[1:])


@pytest.mark.parametrize("name", RELEASED)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_released_game_is_updated_in_one_entry_that_can_be_undone(database, name, line_end):
    gm = playing(database, released(name).replace("\n", line_end))
    before, position = gm.state(), gm.position
    assert is_offered(gm) and not is_offered(gm.anna)
    assert Update(gm.loaded.state).preview().details and gm.state() == before
    gm.anna.is_refused("forbidden", "update_game")
    assert gm.do("update_game").position == position + 1
    fresh = playing(database, shipped_file(name))
    assert [gm.state()[part] for part in ("game", "house")] == [fresh.state()[part] for part in ("game", "house")]
    assert not is_offered(gm)
    gm.is_refused("refused", "update_game")
    gm.do("undo")
    assert gm.state() == before


@pytest.mark.parametrize(("old", "new"), [("luck = { max = 50 }", "luck = { max = 60 }"), ("# A modifier", "# Mine.")])
def test_an_edited_game_is_never_offered_it(database, old, new):
    gm = playing(database, released("percentile").replace(old, new))
    assert not is_offered(gm)
    gm.is_refused("refused", "update_game")


def test_sanity_and_luck_stand_where_they_stood(database):
    gm = playing(database, released("percentile"), attributes={"POW": 60})
    gm.do("create_character", id="bo", name="Bo", hp=9, party=True, attributes={"POW": 40})
    gm.do("set_resource", character="bo", resource="luck", current=30, max=70)
    gm.do("spend", character="ada", resource="sanity", amount=13)
    gm.do("spend", character="ada", resource="luck", amount=20)
    # Under the old file this gave 5 sanity, and wrote nothing down.
    gm.do("set_values", character="ada", attributes={"POW": 65})
    assert on_the_sheets(gm) == {
        "Ada": ["Their sanity goes from 52 of 65 to 52 of 99.", "Their luck goes from 30 of 50 to 30 of 99."],
        "Bo": [
            "Their sanity goes from 40 of 40 to 40 of 99.",
            "Their luck stays at 30 of 70, since that maximum is the sheet's own.",
        ],
    }
    before = gm.state()
    gm.do("update_game")
    gm.restart()
    held = [gm.character(id)["resources"][name] for id in ("ada", "bo") for name in ("sanity", "luck")]
    assert [(each["current"], each["max"]) for each in held] == [(52, 99), (30, 99), (40, 99), (30, 70)]
    gm.do("undo")
    assert gm.state() == before


def test_stress_stays_marked_and_a_rest_stays_as_the_game_master_had_it(database):
    gm = playing(database, released("pool"))
    for _ in range(2):
        gm.anna.do("act", character="ada", action="push yourself")
    gm.do("define_rest", name="downtime", hours=168, heals=True)
    assert "The downtime rest stays as you have it." in Update(gm.loaded.state).preview().news
    gm.do("update_game")
    assert gm.character("ada")["resources"]["stress"]["current"] == 4
    assert gm.state()["house"]["rests"]["downtime"]["hours"] == 168


def test_the_preview_says_which_conditions_start_to_apply(database):
    actions = {"pray": {"like": "blessing"}, "kick": {"roll": "1d20"}}
    gm = playing(database, released("d20"), attributes={"level": 3, "caster_level": 3}, actions=actions)
    gm.do("create_character", id="orc", name="Orc", hp=9)
    gm.anna.do("act", character="ada", action="pray")
    gm.do("remove_condition", character="ada", condition="blessed")
    for condition in ("grappled", "deafened"):
        gm.do("add_condition", character="orc", condition=condition)
    assert on_the_sheets(gm) == {
        "Ada": ["Actions that change with the game's: pray."],
        "Orc": ["Their speed goes from 30 to 0.", "Being grappled starts to apply. Held in place, with no speed."],
    }
    spent = gm.character("ada")["resources"]
    gm.do("update_game")
    assert (gm.character("ada")["resources"], gm.character("orc")["derived"]["speed"]) == (spent, 0)


def test_the_preview_is_the_game_masters_over_http(server):
    gm = server.new_campaign(rules="other")
    gm.set_game(released("2d6").replace("\n", "\r\n").encode("utf-8-sig"))
    assert gm.game_update().details == ["Changed conditions: afraid, dazed, helped and weary."]
    assert server.ask(server.invite(gm, "Ana"), "GET", "/game/update").status_code == 403
    gm.do("update_game")
    assert gm.game_file().decode() == shipped_file("2d6")
    with pytest.raises(Problem, match="no newer edition"):
        gm.game_update()
