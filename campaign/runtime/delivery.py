"""Getting frames to sockets in order and at each client's pace, with backpressure."""

from bisect import bisect
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Protocol

from campaign.problems import Problem, Unavailable
from campaign.runtime.broadcasts import Broadcast, Watcher, encode
from campaign.wire.frames import RefusedFrame
from events.seat import Seat

BACKLOG_LIMIT = 4 * 1024**2
"""Characters that may wait for a client that isn't reading."""

# Many clients cap a frame at 1 MiB, and a character is at most 4 bytes.
_FRAME_LIMIT = 250_000

Framing = Callable[[tuple[str, ...]], bytes]


class Line(Protocol):
    """The transport to one client. When it turns writable again, its owner flushes the connection."""

    is_writable: bool
    write: Callable[[bytes], None]

    def framed(self, messages: tuple[str, ...]) -> bytes:
        """Return messages as the bytes of one frame. They are the same for every line, and so can be shared."""

    def hang_up(self, problem: Problem) -> None: ...


class Bookmark:
    """A node in the linked list of a campaign's broadcasts, which each group holds as its cursor.

    So publishing costs a crowd nothing until it is written to, and what all groups have read past is freed.
    """

    __slots__ = ("_broadcasts", "_owed", "next")

    def __init__(self) -> None:
        self.next: Bookmark | None = None
        self._broadcasts: Sequence[Broadcast] = ()
        self._owed: dict[Watcher, tuple[tuple[str, ...], int, Bookmark]] = {}

    def follow_with(self, broadcasts: Sequence[Broadcast]) -> "Bookmark":
        """Append broadcasts at this bookmark, which must be the last, and return the new last one."""
        self._broadcasts, self.next = broadcasts, Bookmark()
        return self.next

    def owed_to(self, watcher: Watcher) -> tuple[tuple[str, ...], int, "Bookmark"]:
        """Return a watcher's frames from here on, their length and the last bookmark. Cached, as crowds share seats."""
        owed = self._owed.get(watcher)
        if owed is None or owed[2].next:
            frames: list[str] = []
            end = self
            while end.next:
                for each in end._broadcasts:
                    frames += each.frames_for(watcher)
                end = end.next
            owed = self._owed[watcher] = tuple(frames), sum(map(len, frames)), end
        return owed


class ClientConnection:
    """One client's seat and backlog of frames. The backlog is empty while its line is writable."""

    __slots__ = (
        "_allowance",
        "_backlog",
        "_framed",
        "_frames",
        "closed_by",
        "fell_behind",
        "group",
        "line",
        "seat",
        "wants_notices",
    )

    def __init__(self, seat: Seat, line: Line, *, wants_notices: bool = False, framed: Framing | None = None) -> None:
        """`framed` is for what is written to this client alone, such as its first state."""
        self.seat, self.line, self.wants_notices = seat, line, wants_notices
        self._framed = framed or line.framed
        self.closed_by: Problem | None = None
        self.fell_behind = False
        self.group: Group | None = None
        self._frames: list[str] = []
        self._backlog, self._allowance = 0, BACKLOG_LIMIT

    def start(self, frames: list[str]) -> None:
        """Send what a connection gets on joining. None of it counts as backlog: a large state is no slow client."""
        if self.closed_by:
            return
        self._frames += frames
        self._backlog += sum(map(len, frames))
        self._allowance = self._backlog + BACKLOG_LIMIT
        self.flush()

    def send(self, frame: str) -> None:
        """Send a frame to this client alone, after all that has been published."""
        self._queue_after_the_published(frame)
        self.flush()

    def _queue_after_the_published(self, frame: str) -> None:
        if self.group:
            self.group.flush(but=self)
        self.queue((frame,), len(frame))

    def queue(self, frames: Sequence[str], size: int) -> None:
        """Add frames to the backlog, or drop the client if it is too far behind."""
        if self.closed_by:
            return
        if self._backlog > self._allowance and not self.line.is_writable:
            self._overflow()
            return
        self._frames += frames
        self._backlog += size

    def flush(self) -> None:
        """Write all that is waiting, as one frame where it fits, for as long as the client keeps up."""
        line = self.line
        while self._frames and line.is_writable:
            line.write(self._framed(tuple(self._take_a_frameful())))
        if self.closed_by and not self._frames:
            line.hang_up(self.closed_by)

    def close(self, problem: Problem) -> None:
        """Send the problem after the frames that are waiting, take no more, and hang up."""
        self._queue_after_the_published(encode(RefusedFrame(problem.to_json())))
        self.closed_by = self.closed_by or problem
        self.flush()

    def _overflow(self) -> None:
        self._frames, self._backlog, self.fell_behind = [], 0, True
        self.closed_by = Unavailable("This socket fell too far behind. Connect again with `since`.")
        self.flush()

    def _take_a_frameful(self) -> list[str]:
        if self._backlog <= _FRAME_LIMIT:
            frames, self._frames, self._backlog = self._frames, [], 0
            return frames
        count = max(1, bisect(list(accumulate(map(len, self._frames))), _FRAME_LIMIT))
        frames, self._frames = self._frames[:count], self._frames[count:]
        self._backlog -= sum(map(len, frames))
        return frames


class Group:
    """Connections of one seat that share a bookmark, so that a crowd costs little more than a write for each."""

    __slots__ = ("_bookmark", "lines", "watcher")

    def __init__(self, watcher: Watcher, bookmark: Bookmark) -> None:
        self.watcher, self._bookmark = watcher, bookmark
        self.lines: dict[ClientConnection, Line] = {}

    def add(self, connection: ClientConnection) -> None:
        """Add a connection, which gets only what is published from now on."""
        self.flush()
        self.lines[connection], connection.group = connection.line, self

    def remove(self, connection: ClientConnection) -> None:
        del self.lines[connection]
        connection.group = None

    def pass_over(self, bookmark: Bookmark) -> bool:
        """Skip broadcasts that hold nothing for this group. Return False if it is still owed older ones."""
        if self._bookmark is bookmark and bookmark.next:
            self._bookmark = bookmark.next
            return True
        return False

    def flush(self, but: ClientConnection | None = None) -> None:
        """Write all that has been published to each connection.

        For `but`, only queue it: the caller has more to add.
        """
        if not self._bookmark.next:
            return
        owed, size, self._bookmark = self._bookmark.owed_to(self.watcher)
        frame, fits = b"", 0 < size <= _FRAME_LIMIT
        for connection, line in self.lines.items():
            if connection is but:
                connection.queue(owed, size)
            elif fits and line.is_writable and not connection.closed_by:
                line.write(frame := frame or line.framed(owed))
            else:
                connection.queue(owed, size)
                connection.flush()
