"""Following a campaign over its websocket, through any number of reconnects."""

import math
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import msgspec

from campaign.client.http import Backoff
from campaign.client.transport import is_local
from campaign.problems import Problem, Unavailable
from campaign.wire.frames import HelloFrame
from campaign.wire.tokens import Link
from projections.views.entry import SeenEntry
from projections.views.patch import merge

if TYPE_CHECKING:
    from websockets.asyncio.client import connect


@dataclass(frozen=True, slots=True)
class Update:
    """A new entry and the state after it, or only a fresh state if `entry` is None. Later updates never mutate it."""

    entry: SeenEntry | None
    state: dict[str, Any]
    position: int
    epoch: str


class Follower:
    """Keeps a copy of the state from a websocket's patches, and resumes by position after a reconnect."""

    def __init__(self, link: Link, since: int | None, epoch: str | None, in_party: str | None) -> None:
        self._link, self._since, self._epoch, self._in_party = link, since, epoch, in_party
        self._state: dict[str, Any] = {}

    async def updates(self, patience: float, *, reconnect: bool) -> AsyncGenerator[Update, None]:
        import asyncio

        # One generator, not one inside another: a loop that shuts down closes all of them at once, and they'd collide.
        backoff = Backoff(patience)
        while True:
            try:
                with self._as_unavailable():
                    async with self._connect() as socket:
                        hello = HelloFrame(self._link.token, self._since, self._epoch, in_party=self._in_party)
                        await socket.send(msgspec.json.encode(hello), text=True)
                        missed: list[SeenEntry] = []
                        while True:
                            for update in self._read(await socket.recv(), missed):
                                backoff = Backoff(math.inf if reconnect else 0)
                                yield update
            except Unavailable as problem:
                await asyncio.sleep(backoff.pause_or_raise(problem))

    def _connect(self) -> "connect":
        from websockets.asyncio.client import connect

        address = self._link.address
        url = f"ws{address.removeprefix('http')}/api/campaigns/{self._link.campaign}/live"
        return connect(url, max_size=None, proxy=None if is_local(address) else True, close_timeout=1)

    @contextmanager
    def _as_unavailable(self) -> Iterator[None]:
        from websockets.exceptions import WebSocketException

        try:
            yield
        except (OSError, WebSocketException) as error:
            raise Unavailable(f"The connection to {self._link.address} was lost.") from error

    def _read(self, frame: str | bytes, missed: list[SeenEntry]) -> Iterator[Update]:
        messages = msgspec.json.decode(frame)
        for message in messages if isinstance(messages, list) else [messages]:
            yield from self._take(message, missed)

    def _take(self, message: dict[str, Any], missed: list[SeenEntry]) -> list[Update]:
        """Apply one message, and return its updates. Missed entries carry no patch, so they wait for the next state."""
        match message["type"]:
            case "refused":
                raise Problem.from_json(message["problem"])
            case "entry" if "patch" not in message:
                missed.append(msgspec.convert(message["entry"], SeenEntry))
            case "entry":
                self._state = merge(self._state, message["patch"])
                return [self._update(msgspec.convert(message["entry"], SeenEntry), message["entry"]["position"])]
            case "state":
                self._state, self._epoch = message["state"], message["epoch"]
                updates = [self._update(entry, entry.position) for entry in missed]
                missed.clear()
                return [*updates, self._update(None, message["position"])]
        return []

    def _update(self, entry: SeenEntry | None, position: int) -> Update:
        self._since = position
        return Update(entry, self._state, position, self._epoch or "")
