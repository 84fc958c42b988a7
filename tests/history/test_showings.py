import pytest


@pytest.fixture
def seats(server, gm):
    for id in ("map", "letter", "riddle"):
        gm.do("write_page", id=id, title=id, text="Open. %%Secret.%%")
    return {name: server.invite(gm, name) for name in ("Ana", "Ben")}


@pytest.fixture
def up(server):
    def pages_on_screen(seat, **query):
        entries = server.ask(seat, "GET", "/showings", params=query).json()["entries"]
        return [entry["events"][-1]["page"] for entry in entries]

    return pages_on_screen


def test_a_game_master_has_all_that_is_up_on_any_screen(gm, seats, up):
    gm.do("show", page="map")
    gm.do("show", page="letter", to=["Ana"])
    both = gm.do("show", page="riddle", to=["Ben"]).position
    for _ in range(70):
        gm.do("roll", expression="1d6")
    assert (up(gm), up(seats["Ana"]), up(gm, as_seat="table")) == (["riddle", "letter", "map"], ["letter"], ["map"])
    gm.do("stop_showing", to=["Ben"])
    assert (up(gm), up(seats["Ben"]), up(seats["Ben"], at=both)) == (["letter", "map"], ["map"], ["riddle"])
    gm.do("stop_showing")
    assert up(gm) == up(seats["Ana"]) == []
    gm.do("undo")
    assert up(seats["Ana"]) == ["letter"]
    gm.do("start_session")
    gm.do("end_session")
    assert up(gm) == up(seats["Ana"]) == []


def test_a_whisper_only_covers_what_the_table_is_shown(gm, seats, up):
    ana, ben = seats.values()
    gm.do("show", page="map")
    for page in ("riddle", "letter"):
        gm.do("show", page=page, to=["Ana"])
    gm.do("hide_page", page="letter")
    assert up(ana) == ["map"]
    for _ in range(2):
        gm.do("stop_showing", to=["Ana", "Ben"])
        assert (up(ana), up(ben)) == (["map"], [])


@pytest.mark.parametrize(
    "withdrawal",
    [
        {"type": "hide_page", "page": "map"},
        {"type": "remove_page", "page": "map"},
        {"type": "write_page", "id": "map", "title": "map", "text": "Gone.", "hidden": True},
    ],
)
def test_a_page_that_is_withdrawn_leaves_the_screens(gm, seats, up, withdrawal):
    gm.do("show", page="letter")
    gm.do("show", page="map")
    gm.send(withdrawal)
    assert up(gm) == up(seats["Ana"]) == []
    gm.do("undo")
    assert up(gm) == up(seats["Ana"]) == ["map"]


def test_only_those_who_lose_a_page_hear_of_it(server, gm, seats):
    gm.do("show", page="letter", to=["Ana"])
    ana, ben = map(server.sit, seats.values())
    gm.do("hide_page", page="letter")
    gm.do("undo")
    gm.do("note", text="Dawn.")
    assert ([ana.next()["type"] for _ in range(3)], ben.next()["type"]) == (["state", "state", "entry"], "entry")


def test_any_read_is_answered_as_the_table_if_it_asks(server, gm, seats):
    gm.do("reveal_page", page="map")
    gm.do("reveal_page", page="letter", to=["Ana"])
    viewer = server.invite(gm, "Wall", "viewer")
    for path in ("/pages", "/pages/map", "/pages/letter", "/log", "/bestiary", "/export"):
        answers = [server.ask(seat, "GET", f"{path}?as_seat=table").json() for seat in (gm, seats["Ana"])]
        assert answers == [server.ask(viewer, "GET", path).json()] * 2


def test_a_screen_that_joins_a_playback_gets_its_step_at_once(server, gm, seats):
    gm.do("start_session")
    first = server.sit(gm)
    gm.play_back(seconds_per_entry=60)
    step = first.wait_for("playback")
    assert server.sit(seats["Ana"]).next() == step
