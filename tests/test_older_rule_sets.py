"""A rule set that was written for the first kit."""

import os
import shutil
from pathlib import Path

import pytest

from campaign.problems import Refused
from tests.support.cast import hero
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
