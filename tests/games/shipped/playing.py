"""A table that plays a shipped game: Ada, whom `table.player` plays, against an ogre."""

from collections import Counter
from random import Random

import pytest

from campaign.engine.command import parse_command
from campaign.engine.scene import Scene
from campaign.rulesets.games.files import shipped_file
from tests.support.table import Table

AT_THE_OGRE = {"character": "ada", "targets": ["ogre"]}
AT_ADA = {"character": "ogre", "targets": ["ada"]}


def playing(database, game, ada, ogre):
    table = Table(database, rules="other")
    table.do("set_game", source=shipped_file(game))
    table.do("create_character", id="ada", name="Ada", party=True, **ada)
    table.do("create_character", id="ogre", name="Ogre", hidden=False, **ogre)
    table.player = table.invite("Ann", characters=["ada"])
    return table


def odds(chair, **fields):
    loaded = chair.table.loaded
    return parse_command({"type": "act", **fields}).question(
        Scene(loaded.state, chair.seat, loaded.seats, Random(), "")
    )()


def shares(outcomes):
    """Of equally likely outcomes, to compare with odds."""
    counted = Counter(outcomes)
    return pytest.approx({each: count / counted.total() for each, count in counted.items()})


def left(table, id, *names):
    """Hit points or resources: a character's, or with no id the party's."""
    sheet = table.character(id) if id else table.state()["party"]
    return [(sheet if name == "hp" else sheet["resources"])[name]["current"] for name in names]


def conditions(table, id):
    return {name: each.get("level") for name, each in table.character(id)["conditions"].items()}


def result(entry):
    return entry.outcome["result"]
