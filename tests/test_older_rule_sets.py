"""A rule set that was written for the first kit."""

import os
import shutil
from pathlib import Path

import pytest

from campaign.problems import Forbidden, NotFound, Refused
from tests.support.cast import hero, lurker, stranger
from tests.support.server import Server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    shutil.copy(Path(__file__).parent / "support/grit.py", folder)
    (about := folder / "grit-1.dist-info").mkdir()
    (about / "METADATA").write_text("Name: grit\nVersion: 1\n")
    (about / "entry_points.txt").write_text("[campaign.rulesets]\ngrit = grit:GRIT\n")
    path = os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))
    with Server(tmp_path_factory.mktemp("server"), PYTHONPATH=path) as server:
        yield server


@pytest.fixture
def gm(server):
    return server.new_campaign(rules="grit")


def test_check_and_decide_are_still_called(gm):
    gm.send(hero(grit=2))
    assert gm.do("edit_character", character="mira", grit=3).text == "Mira now has grit 5."
    assert gm.do("edit_character", character="mira", hp=20).text == "Mira now has hit points 20."
    with pytest.raises(Refused, match="unlucky"):
        gm.do("edit_character", character="mira", grit=13)


@pytest.fixture
def ana(server, gm):
    for command in (hero(), hero("bran"), stranger(), lurker()):
        gm.send(command)
    return server.invite(gm, "Ana", characters=["mira"])


def test_a_plain_field_takes_only_a_players_own_character(gm, ana):
    assert ana.do("steel", character="mira").text == "Mira gains grit."
    for id, refusal in (("bran", Forbidden), ("miller", Forbidden), ("gorzag", NotFound), ("nobody", NotFound)):
        with pytest.raises(refusal):
            ana.do("steel", character=id)
    assert gm.do("steel", character="bran").text == "Bran gains grit."


def test_that_holds_at_any_depth(ana):
    def naming(id):
        return {"recruits": [{"character": id}], "laps": {id: 1}, "partners": {"left": id}, "pair": [1, id]}

    ana.do("drill", **naming("mira"))
    for field, value in naming("bran").items():
        with pytest.raises(Forbidden, match="Bran is not this seat's"):
            ana.do("drill", **{field: value})


def test_a_field_can_say_that_others_may_be_meant(ana):
    ana.do("drill", friend="bran", onlooker="miller")
    with pytest.raises(Forbidden):
        ana.do("drill", friend="miller")


def test_a_game_masters_field_is_refused_from_a_player_at_any_depth(gm, ana):
    ana.do("drill", in_the_rain=False, recruits=[{"character": "mira", "extra_laps": None}])
    with pytest.raises(Forbidden, match="Only the game master may choose the weather"):
        ana.do("drill", in_the_rain=True)
    recruits = [{"character": "mira"}, {"character": "mira", "extra_laps": 0}]
    with pytest.raises(Forbidden, match="Only the game master may add laps"):
        ana.do("drill", recruits=recruits)
    gm.do("drill", in_the_rain=True, recruits=recruits)


def test_the_schema_says_all_that_a_player_is_held_to(gm):
    schemas = gm.commands()
    steel, drill = (schemas[name]["properties"] for name in ("steel", "drill"))
    assert steel["character"]["x-among"] == ["own"]
    assert drill["recruits"]["items"]["properties"]["character"]["x-among"] == ["own", "living"]
    assert drill["friend"]["anyOf"][0]["x-among"] == ["ally"]
    assert "x-among" not in str(drill["onlooker"])
    assert drill["in_the_rain"]["x-sent-by"] == "gm"
