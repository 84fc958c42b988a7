"""A campaign's websocket protocol: the hello, catching up, and commands. Only joining needs an asyncio task."""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from sqlalchemy import Connection
from starlette.routing import compile_path

from campaign import limits
from campaign.engine.command import require_size
from campaign.problems import Invalid, Problem, Unauthorized, Unavailable
from campaign.runtime.broadcasts import encode, missed_frames
from campaign.runtime.delivery import ClientConnection
from campaign.runtime.host import Host
from campaign.runtime.live import LiveCampaign
from campaign.runtime.loaded import revoked
from campaign.runtime.queued_commands import queued_command
from campaign.runtime.storage import as_problem
from campaign.server.websocket import WebSocket
from campaign.wire.frames import CommandFrame, DoneFrame, HelloFrame, RefusedFrame
from campaign.wire.query import C
from campaign.wire.validation import read_json, validate
from events.entry import Entry
from events.seat import Seat
from events.store import campaigns, seats
from projections.views.entry import answer_for

PATH = C + "/live"
HELLO_SECONDS = 10.0
_COMMANDS_IN_FLIGHT = 256
_CATCH_UP_PAGE = 500
_PATH_PATTERN = compile_path(PATH)[0]


class LiveSocket(WebSocket):
    """One client's websocket. A task authenticates and joins it, and from then on it runs on callbacks alone."""

    _campaign: LiveCampaign

    def __init__(self, host: Host, connections: set[Any]) -> None:
        super().__init__(connections)
        self._host = host
        self._connection: ClientConnection | None = None
        self._seating: asyncio.Task[None] | None = None
        self._stirred: asyncio.Future[None] | None = None
        # How many more commands may be in flight: none until it has joined, so no answer can overtake the state.
        self._room = 0
        self._will_take_more = False

    def on_request(self, path: str) -> bool:
        if found := _PATH_PATTERN.match(path):
            self._seating = asyncio.create_task(self._sit_down(found["campaign"]))
        return bool(found)

    def on_messages(self) -> None:
        self._will_take_more = False
        if (connection := self._connection) and not connection.closed_by:
            for _ in range(min(self._room, len(self.unread))):
                self._room -= 1
                if self.unread:
                    self._take(connection, self.unread.popleft())
        self.read_on()
        self._stir()

    def on_writable(self) -> None:
        if self._connection:
            self._connection.flush()
        self._stir()

    def on_end(self) -> None:
        if self._seating:
            self._seating.cancel()
        if connection := self._connection:
            self._connection = None
            connection.close(Unavailable("The socket has closed."))
            self._campaign.connections.leave(connection)

    def hang_up(self, problem: Problem) -> None:
        """Close the socket: with code 1013 if the client should come back, or 1008 if it should not."""
        self.close(1013 if isinstance(problem, Unavailable) else 1008, problem.code)

    def _stir(self) -> None:
        if self._stirred and not self._stirred.done():
            self._stirred.set_result(None)

    async def _until(self, is_ready: Callable[[], object]) -> None:
        while not is_ready():
            self._stirred = asyncio.get_running_loop().create_future()
            await self._stirred
        self._stirred = None

    async def _sit_down(self, campaign: str) -> None:
        try:
            hello = await self._hear_hello()
            seat = (await self._host.authenticate(hello.token, campaign)).choosing(hello.in_party)
            self._campaign = self._host.campaign(seat.campaign)
            framed = self.framed_small if hello.gzip else None
            self._connection = connection = ClientConnection(seat, self, wants_notices=hello.notices, framed=framed)
            await self._campaign.join(connection, await self._catch_up(connection, hello.since, hello.epoch))
        except Exception as error:
            self._turn_away(as_problem(error))
        else:
            self._host.announce(self._campaign)
            self._room = _COMMANDS_IN_FLIGHT
            self.on_messages()
        self._seating = None

    async def _hear_hello(self) -> HelloFrame:
        try:
            async with asyncio.timeout(HELLO_SECONDS):
                await self._until(lambda: self.unread)
            frame = _read(self.unread.popleft())
        except TimeoutError:
            frame = {}
        self.read_on()
        if frame.pop("type", None) != "hello" or "token" not in frame:
            raise Unauthorized('The first frame must be {"type": "hello", "token": TOKEN}, and come at once.')
        return validate(frame, HelloFrame)

    def _turn_away(self, problem: Problem) -> None:
        if self._connection:
            self._connection.close(problem)
            return
        if self.is_writable:
            self.write(self.framed((encode(RefusedFrame(problem.to_json())),)))
        self.hang_up(problem)

    async def _catch_up(self, connection: ClientConnection, since: int | None, epoch: str | None) -> int | None:
        """Send all but the last page of what was missed, at the client's pace and without holding the campaign."""
        storage = self._host.storage
        while since is not None:
            head = await storage.read(_resumable_head, connection.seat, epoch)
            if head is None or since > head:
                return None
            if head - since <= _CATCH_UP_PAGE:
                break
            seat = await self._campaign.place(connection.seat)
            connection.start(await storage.read(missed_frames, seat, since, since + _CATCH_UP_PAGE))
            since += _CATCH_UP_PAGE
            await self._until(lambda: self.is_writable)
        return since

    def _take(self, connection: ClientConnection, content: bytes) -> None:
        try:
            raw = _read(content)
            require_size(raw.get("command"), len(content))
            if raw.pop("type", None) != "command":
                raise Invalid('After the hello, send only {"type": "command", "id": KEY, "command": {...}}.')
            frame = validate(raw, CommandFrame)
            self._host.pace.spend(connection.seat)
            answer = partial(self._answer, connection, frame.id)
            queued = queued_command(connection.seat, frame.command, frame.id, answer)
            if frame.in_party:
                queued.seat, queued.is_pinned = queued.seat.choosing(frame.in_party), True
            self._campaign.submit(queued)
        except Exception as error:
            self._answer(connection, _id_in(content), as_problem(error))

    def _answer(self, connection: ClientConnection, id: str | None, result: Entry | Problem) -> None:
        self._room += 1
        if self.unread and not self._will_take_more:
            self._will_take_more = True
            asyncio.get_running_loop().call_soon(self.on_messages)
        if not isinstance(result, Problem):
            try:
                connection.send(encode(DoneFrame(id or "", answer_for(result, connection.seat))))
                return
            except Exception as error:
                result = as_problem(error)
        connection.send(encode(RefusedFrame(result.to_json(), id)))


def _read(content: bytes) -> dict[str, Any]:
    frame = read_json(content)
    if not isinstance(frame, dict):
        raise Invalid("A frame is one JSON object with a `type`.")
    return frame


def _id_in(content: bytes) -> str | None:
    """Find a refused frame's id, as its sender is waiting. This parser is lenient, and takes even half an emoji."""
    with suppress(ValueError, RecursionError, KeyError, TypeError):
        if isinstance(id := json.loads(content)["id"], str):
            return id[: limits.NAME_CHARACTERS].encode(errors="replace").decode()
    return None


def _resumable_head(connection: Connection, seat: Seat, epoch: str | None) -> int | None:
    """The head of the log, if it is still the history that the client knows."""
    if not seat.is_owner and seats.find(connection, seat.token_hash) is None:
        raise revoked()
    listing = campaigns.find(connection, seat.campaign)
    return listing.head if listing and listing.epoch == epoch else None
