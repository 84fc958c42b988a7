"""What the pages need of a move between parties: a look ahead, and taps that stay where they were made."""

import pytest

from tests.support.cast import hero, in_order, note


@pytest.fixture
def world(gm):
    gm.do("set_calendar", months=[{"name": "Thaw", "days": 30}], year=1, month=1, day=1)
    for id in ("mira", "nia"):
        gm.send(hero(id))
    gm.do("form_party", id="n", name="North", characters=["nia"])
    return gm


def pinned(socket, party, command):
    socket.send(type="command", id=str(len(socket.heard)), command=command, in_party=party)
    return socket.wait_for("done", "refused")


def test_a_frame_that_names_its_party_takes_place_there_or_nowhere(server, world):
    gm, player = server.sit(world), server.sit(server.invite(world, "Ann", characters=["mira"]))
    assert pinned(gm, "n", note())["entry"]["party"] == "n"
    world.do("join_party", characters=["mira"], to="n")
    assert pinned(gm, "main", {"type": "wound", "character": "mira", "amount": 1})["type"] == "refused"
    assert pinned(player, "main", note())["type"] == "refused"
    assert pinned(player, "n", note())["type"] == "done"
    assert pinned(gm, "n", {"type": "merge_party", "party": "n", "into": "main"})["type"] == "done"
    assert "The parties have changed" in pinned(gm, "n", note())["problem"]["detail"]


def test_a_preview_says_what_a_move_would_end_and_whose_date_it_would_move(server, world):
    world.do("add_condition", character="nia", condition="dazed", rounds=2)
    world.do("pass_time", days=2)
    before = world.state()
    merge = {"type": "merge_party", "party": "n", "into": "main"}
    found = server.ask(world, "POST", "/move-preview", json=merge).json()
    assert found["ending"] == [{"bearer": "Nia", "condition": "dazed"}]
    [wait] = found["dates"]
    assert (wait["names"], wait["before"][:6], wait["after"][:6]) == (["Nia"], "1 Thaw", "3 Thaw")
    going = {"type": "join_party", "characters": ["mira"], "to": "n"}
    assert server.ask(world, "POST", "/move-preview", json=going).json()["dates"][0]["names"] == ["North"]
    assert server.ask(world, "POST", "/move-preview", json=note()).status_code == 422
    assert world.state() == before


def test_a_preview_says_who_would_lose_the_rest_of_a_turn(server, world):
    merge = {"type": "merge_party", "party": "n", "into": "main", "wrap_up": True}
    world.send(in_order("nia"))
    assert server.ask(world, "POST", "/move-preview", json=merge).json()["interrupted"] == []
    world.send(in_order("mira"))
    assert server.ask(world, "POST", "/move-preview", json=merge).json()["interrupted"] == ["Nia"]
