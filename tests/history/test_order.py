"""Pages list things in the state's order, so patches must leave a client with the order that a new one gets."""

import json

import pytest

from tests.support.cast import gear, hero, lurker, stranger


def listings(state):
    sheets = {
        id: [list(each.get(name, ())) for name in ("attributes", "resources")]
        for id, each in state["characters"].items()
    }
    return [list(state["items"]), list(state["party"]["resources"]), *sheets.items()]


def joining(table, chair):
    return json.loads(table.loaded.views.state_frame(table.position, (chair.id, None)))["state"]


@pytest.fixture
def full(table):
    sheet = {"attributes": {"STR": 9, "DEX": 9, "CON": 9}, "resources": {"gold": 1, "luck": 1}}
    table.given(lurker(), stranger(), hero(**sheet), gear("rope"), gear("lamp"))
    for name, is_secret in (("doom", True), ("silver", False)):
        table.do("set_resource", resource=name, current=1, secret=is_secret)
    return table


@pytest.mark.parametrize(
    "removal",
    [
        {"type": "retire", "characters": ["miller"]},
        {"type": "destroy_item", "item": "rope"},
        {"type": "remove_resource", "character": "mira", "resource": "gold"},
        {"type": "set_values", "character": "mira", "remove": ["DEX"]},
    ],
)
def test_what_an_undo_brings_back_is_where_it_was(full, removal):
    before = [listings(chair.patched) for chair in full.chairs]
    full.given(removal, {"type": "undo"})
    assert [listings(chair.patched) for chair in full.chairs] == before
    assert [listings(joining(full, chair)) for chair in full.chairs] == before


def test_whoever_joins_has_the_order_of_those_who_followed(full):
    for command in (
        {"type": "reveal", "character": "gorzag"},
        {"type": "set_resource", "resource": "doom", "secret": False},
        {"type": "wound_several", "characters": ["gorzag", "mira", "miller"], "amount": 1},
        {"type": "note", "text": "Behind the screen.", "secret": True},
        {"type": "undo"},
    ):
        full.send(command)
        assert all(listings(chair.patched) == listings(joining(full, chair)) for chair in full.chairs)
