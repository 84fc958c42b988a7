"""A player's own character, and the preview that the pages make it with."""

import pytest

from campaign.problems import Problem
from tests.games.test_compendium import ENTRIES, GAME

WREN = {
    "name": "Wren",
    "ancestry": "Dwarf",
    "classes": {"Mage": 3},
    "attributes": {"STR": 1},
    "choices": {"School": ["Warden"]},
    "equipment": ["Mail"],
}


@pytest.fixture
def gm(server):
    gm = server.new_campaign(rules="other")
    gm.do("set_game", game=GAME)
    gm.do("define_entries", entries=ENTRIES)
    return gm


def waiting(seat):
    return {id: each["name"] for id, each in seat.state().state.get("proposals", {}).items()}


def test_accepting_gives_the_character_to_its_seat_and_can_be_undone(server, gm):
    ann = server.invite(gm, "Ann")
    id = ann.do("propose_character", **WREN).outcome["id"]
    assert (waiting(gm), gm.state().state["characters"]) == ({id: "Wren"}, {})
    for _ in range(2):
        assert gm.do("accept_character", proposal=id).text == "Wren joins the party."
        wren = ann.state().state["characters"][id]
        assert (wren["party"], wren["hp"]["max"], wren["derived"]["AC"], waiting(gm)) == (True, 20, 17, {})
        assert server.ask(ann, "GET", "/seats").json()["you"]["characters"] == [id]
        ann.do("wound", character=id, amount=1)
        gm.do("undo")
        gm.do("undo")
        assert (waiting(ann), gm.state().state["characters"]) == ({id: "Wren"}, {})


def test_a_seat_has_one_waiting_which_only_it_or_a_game_master_takes_away(server, gm):
    ann, ben = server.invite(gm, "Ann"), server.invite(gm, "Ben")
    ann.do("propose_character", **WREN)
    hers = ann.do("propose_character", **WREN | {"name": "Lark"}).outcome["id"]
    his = ben.do("propose_character", **WREN).outcome["id"]
    assert waiting(gm) == {hers: "Lark", his: "Wren"}
    with pytest.raises(Problem, match="another seat's"):
        ben.do("decline_character", proposal=hers)
    assert ann.do("decline_character", proposal=hers).text == "Lark is withdrawn."
    assert gm.do("decline_character", proposal=his).text == "Wren is declined."
    assert waiting(gm) == {}


@pytest.mark.parametrize(
    "fields",
    [
        {"hp": 500},
        {"gm_notes": "Mine"},
        {"gear": [{"name": "Orb"}]},
        {"actions": {}},
        {"choices": {"School": ["Nope"]}},
    ],
)
def test_what_is_not_a_players_to_write_or_cannot_be_made_is_refused(server, gm, fields):
    with pytest.raises(Problem):
        server.invite(gm, "Ann").do("propose_character", **WREN | fields)
    assert (waiting(gm), gm.state().state["characters"]) == ({}, {})


def test_a_preview_shows_the_sheet_and_its_choices_and_changes_nothing(server, gm):
    ann = server.invite(gm, "Ann")
    gm.do("create_character", id="ilse", name="Ilse", party=True, classes={"Mage": 1})
    before = gm.state()

    def preview(seat, **command):
        return server.ask(seat, "POST", "/sheet-preview", json=command).json()

    made = preview(ann, type="propose_character", **WREN)
    assert list(made["opened"]) == ["Spells (Mage 1)", "School (Mage 2)", "Scores (Mage 3)"]
    assert (made["character"]["hp"]["max"], [each["name"] for each in made["items"]]) == (20, ["Mail"])
    assert made["character"]["subclasses"] == {"Mage": "Warden"}
    assert list(preview(gm, type="advance", character="ilse")["opened"]) == ["School (Mage 2)"]
    assert preview(ann, type="advance", character="ilse")["code"] == "forbidden"
    assert preview(gm, type="wound", character="ilse", amount=1)["code"] == "invalid"
    assert gm.state() == before


def test_a_list_to_choose_from_has_each_entrys_line(server, gm):
    gm.do("define_entries", entries=[{"name": "Rope", "kind": "gear", "text": "Fifty feet."}])
    found = [server.ask(gm, "GET", f"/compendium?search=rope{more}").json() for more in ("", "&with_text=true")]
    assert [each["entries"][0].get("text") for each in found] == [None, "Fifty feet."]
