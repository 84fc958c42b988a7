"""Two servers on one database, with nothing between them but that."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.server.watching import eventually, is_turned_away
from tests.support.cast import hero, note, wounded
from tests.support.sound import noise


@pytest.fixture
def near(nodes):
    return nodes[0]


@pytest.fixture
def far(nodes):
    return nodes[1]


@pytest.fixture
def gm(near):
    gm = near.new_campaign()
    gm.send(hero(hp=500))
    return gm


def through(node, seat):
    """The same seat's client, on another node."""
    return node.client(seat.link._replace(address=node.url))


def hit_points(state):
    return state["characters"]["mira"]["hp"]["current"]


def test_any_node_takes_any_command_and_a_read_sees_all_that_was_answered(gm, far):
    clients = [gm, through(far, gm)]
    for turn in range(1, 21):
        writer, reader = clients[turn % 2], clients[1 - turn % 2]
        entry = writer.send(wounded())
        assert hit_points(reader.state().state) == 500 - turn
        assert reader.log()[-1] == entry


def test_every_table_hears_each_entry_once_and_in_order_while_both_nodes_write(gm, nodes):
    tables = [node.sit(gm) for node in nodes * 2]

    def play(number):
        return [tables[number].command(f"{number}.{turn}", wounded())["entry"]["position"] for turn in range(50)]

    with ThreadPoolExecutor(4) as threads:
        answered = [position for positions in threads.map(play, range(4)) for position in positions]
    assert sorted(answered) == list(range(3, 203))
    for table in tables:
        table.reach(202)
        assert (table.positions(), hit_points(table.state)) == (list(range(3, 203)), 300)


def test_of_two_commands_that_exclude_each_other_one_wins(gm, nodes):
    tables = [node.sit(gm) for node in nodes]
    for turn in range(10):
        for number, table in enumerate(tables):
            table.send(type="command", id=f"{number}.{turn}", command=hero(f"twin{turn}"))
        assert sorted(table.wait_for("done", "refused")["type"] for table in tables) == ["done", "refused"]


def test_a_retry_on_another_node_never_acts_twice(gm, nodes):
    tables = [node.sit(gm) for node in nodes]
    for turn in range(10):
        for table in tables:
            table.send(type="command", id=str(turn), command={"type": "roll", "expression": "10d1000"})
        assert tables[0].wait_for("done") == tables[1].wait_for("done")
    assert gm.info().position == 12


def test_an_undo_past_a_snapshot_and_its_redo_reach_the_other_node(gm, near, far):
    display = far.sit(near.invite(gm, "Display", "viewer"))
    blow, writer = gm.send(wounded(amount=100)), near.sit(gm)
    for turn in range(120):
        writer.command(str(turn), wounded())
    display.reach(gm.do("undo", position=blow.position).position)
    assert hit_points(display.state) == hit_points(through(far, gm).state(at=123).state) == 380
    writer.reach(through(far, gm).do("redo").position)
    assert hit_points(writer.state) == 280


def test_a_table_resumes_on_another_node(gm, near, far):
    left = near.sit(gm)
    missed = [gm.send(wounded()).position for _ in range(3)]
    assert far.sit(gm, since=2, epoch=left.epoch).positions() == missed


def test_a_seat_that_is_revoked_on_one_node_hears_and_does_no_more_on_another(gm, near, far):
    anna = near.invite(gm, "Anna")
    table = far.sit(anna)
    gm.revoke(anna.seats().you.id)
    assert far.ask(anna, "GET", "/log").status_code == 401
    assert far.ask(anna, "POST", "/commands", json=note()).status_code == 401
    gm.send(note())
    assert is_turned_away(table, "unauthorized")
    assert table.positions() == []


def test_a_campaign_that_is_archived_on_one_node_takes_no_commands_on_another(gm, far):
    table = far.sit(gm)
    gm.archive()
    assert table.command("1", note())["problem"]["code"] == "refused"


def test_a_game_master_is_told_who_comes_and_goes_on_another_node(gm, near, far):
    screen = near.sit(gm, notices=True)
    table = far.sit(near.invite(gm, "Anna"))

    def is_connected_at_the_next_notice():
        screen.wait_for("notice")
        return gm.seats().seats[-1].connected

    assert eventually(is_connected_at_the_next_notice)
    table.connection.close()
    assert eventually(lambda: not is_connected_at_the_next_notice())


def test_a_playback_started_on_one_node_shows_and_stops_on_the_other(gm, near, far):
    gm.do("start_session", title="The ford")
    gm.send(wounded())
    tables = [node.sit(gm) for node in (near, far)]
    near.ask(gm, "POST", "/playback", json={"seconds_per_entry": 60})
    first, second = (table.wait_for("playback") for table in tables)
    assert first == second
    assert (first["step"], first["steps"], first["entry"]["position"]) == (1, 2, 3)
    far.ask(gm, "DELETE", "/playback")
    assert [table.wait_for("playback") for table in tables] == [{"type": "playback", "session": 1}] * 2


def test_audio_and_its_cookie_work_on_another_node(gm, near, far):
    sound = noise(seconds=70)
    id = near.ask(gm, "POST", "/audio", content=sound).json()["id"]
    cookie = near.ask(gm, "POST", "/audio-cookie").headers["set-cookie"].partition(";")[0]
    path = f"/api/campaigns/{gm.link.campaign}/audio/{id}"
    assert far.request("GET", path, None, {"Cookie": cookie, "Range": "bytes=1000-"}).content == sound[1000:]


def test_a_fork_made_on_one_node_plays_on_another_and_its_deletion_closes_the_tables_there(gm, near, far):
    fork = near.client(near.ask(gm, "POST", "/forks", json={"name": "What if"}).json()["link"])
    table = far.sit(fork)
    assert table.command("1", wounded())["type"] == "done"
    assert near.request("DELETE", f"/api/campaigns/{fork.link.campaign}").is_success
    assert is_turned_away(table, "not_found")
