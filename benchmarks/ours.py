"""One of our campaigns as its tables reach it: over HTTP and the socket."""

import uuid
from collections.abc import Sequence
from typing import Any

import msgspec

from benchmarks.servers import OWNER_TOKEN, Game, Server
from benchmarks.sockets import Http, Socket, framed
from benchmarks.workload import PARTY, Command, Standing, Workload
from projections.views.patch import merge


class Campaign(Game):
    """The first table is the game master's, the next five are players', and the rest share a viewer's link.

    With several servers, the tables take turns among them.
    """

    def __init__(self, servers: Sequence[Server], workload: Workload, id: str | None = None) -> None:
        super().__init__(servers, workload)
        self.http = Http(servers[0].port)
        self.id = id or self.http.json("POST", "/api/campaigns", OWNER_TOKEN, {"name": "The Salt Road"})["id"]
        self.path = f"/api/campaigns/{self.id}"
        self._opening = [] if id else workload.opening()
        self._tokens: dict[int, str] = {}
        self._first_state = b""

    @classmethod
    def found_on(cls, server: Server, workload: Workload) -> "Campaign":
        """The one campaign that a server's data folder came with."""
        return cls(
            [server], workload, Http(server.port).json("GET", "/api/campaigns", OWNER_TOKEN)["campaigns"][0]["id"]
        )

    def token(self, number: int) -> str:
        number = min(number, PARTY)
        if number not in self._tokens:
            seat = {"name": f"Seat {number}", "role": {0: "gm", PARTY: "viewer"}.get(number, "player")}
            self._tokens[number] = self.http.json("POST", f"{self.path}/seats", OWNER_TOKEN, seat)["token"]
        return self._tokens[number]

    def fetch(self, method: str, path: str, body: object = None, *, seat: int = 0) -> bytes:
        return self.http.fetch(method, self.path + path, self.token(seat), body)

    def json(self, method: str, path: str, body: object = None, *, seat: int = 0) -> Any:
        return msgspec.json.decode(self.fetch(method, path, body, seat=seat))

    async def join(self, number: int) -> Socket:
        while self._opening:
            self.fetch("POST", "/commands", self._opening.pop(0))
        hello = msgspec.json.encode({"type": "hello", "token": self.token(number)})
        socket = await Socket.open(self.servers[number % len(self.servers)].port, f"{self.path}/live")
        socket.send(hello)
        state = await socket.expect(b'{"type":"state"')
        if number == 0:
            self._first_state = state
        return socket

    def frame(self, command: Command) -> bytes:
        return framed(msgspec.json.encode({"type": "command", "id": str(uuid.uuid4()), "command": command}))

    def deliveries_in(self, socket: Socket, message: bytes) -> int:
        return message.count(b'{"type":"entry"')

    async def standing(self) -> Standing:
        state = msgspec.json.decode(self._first_state)["state"]
        for frames in map(msgspec.json.decode, self.crowd.transcript):
            for frame in frames if isinstance(frames, list) else [frames]:
                state = merge(state, frame.get("patch", {}))
        return Standing.shown_in(state)
