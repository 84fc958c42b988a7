"""What waits for a connection, whenever its turn comes."""

from campaign.problems import Unauthorized
from campaign.runtime.broadcasts import Broadcast, watcher_of
from campaign.runtime.delivery import BACKLOG_LIMIT, Bookmark, ClientConnection, Group
from events.seat import Seat

GM, PLAYER = (Seat(role, "road", "Anna", role) for role in ("gm", "player"))


class Line:
    def __init__(self):
        self.is_writable, self.frames, self.problem = True, [], None

    framed = list

    def write(self, frame):
        self.frames.append(frame)

    def hang_up(self, problem):
        self.problem = problem


def seated(seat, at, group=None):
    connection = ClientConnection(seat, line := Line())
    (group or Group(watcher_of(seat), at)).add(connection)
    return connection, line


def publish(end, name):
    return end.follow_with([Broadcast({watcher_of(GM): (f"secret {name}",), watcher_of(PLAYER): (name,)})])


def test_connections_of_one_seat_hear_the_same_however_their_turns_fall():
    end = Bookmark()
    (early, first), (late, second) = seated(PLAYER, end), seated(PLAYER, end)
    end = publish(end, "one")
    early.group.flush()
    publish(end, "two")
    late.send("answer")
    early.group.flush()
    assert (first.frames, second.frames) == ([["one"], ["two"]], [["one", "two", "answer"]])


def test_a_group_passes_over_nothing_that_it_is_still_owed():
    player, line = seated(PLAYER, start := Bookmark())
    later = publish(start, "one")
    end = later.follow_with([Broadcast({})])
    assert not player.group.pass_over(later)
    player.group.flush()
    after = end.follow_with([Broadcast({})])
    assert player.group.pass_over(end)
    publish(after, "two")
    player.group.flush()
    assert line.frames == [["one"], ["two"]]


def test_each_watcher_gets_its_own_frames():
    (player, open), (gm, secret) = seated(PLAYER, end := Bookmark()), seated(GM, end)
    publish(end, "one")
    player.group.flush()
    gm.group.flush()
    assert (open.frames, secret.frames) == ([["one"]], [["secret one"]])


def test_a_group_gives_each_member_its_own_at_its_own_pace():
    group = Group(watcher_of(PLAYER), end := Bookmark())
    (sender, first), (slow, second), (closed, third) = (seated(PLAYER, end, group) for _ in range(3))
    second.is_writable = False
    closed.close(Unauthorized("Revoked."))
    end = publish(end, "one")
    sender.send("answer")
    end = publish(end, "two")
    _, latecomer = seated(PLAYER, end, group)
    publish(end, "three")
    group.flush()
    second.is_writable = True
    slow.flush()
    assert first.frames == [["one", "answer"], ["two"], ["three"]]
    assert second.frames == [["one", "two", "three"]]
    assert ["Revoked." in message for frame in third.frames for message in frame] == [True]
    assert latecomer.frames == [["three"]]


def test_a_closed_connection_hears_what_came_before_and_nothing_after():
    connection, line = seated(PLAYER, end := Bookmark())
    line.is_writable = False
    end = publish(end, "one")
    connection.close(Unauthorized("Revoked."))
    publish(end, "two")
    assert line.problem is None
    line.is_writable = True
    connection.flush()
    [[entry, refusal]] = line.frames
    assert (entry, "Revoked." in refusal, line.problem.code) == ("one", True, "unauthorized")


def test_a_connection_that_takes_nothing_is_dropped_past_its_backlog():
    connection, line = seated(PLAYER, end := Bookmark())
    line.is_writable = False
    for _ in range(6):
        assert line.problem is None
        end = publish(end, "x" * (BACKLOG_LIMIT // 4))
        connection.group.flush()
    assert (line.frames, line.problem.code) == ([], "unavailable")
