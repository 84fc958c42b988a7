"""A boardgame.io match, spoken to in Socket.IO's own packets."""

import secrets
from collections.abc import Sequence

import msgspec

from benchmarks.servers import Game, Server
from benchmarks.sockets import Socket, framed
from benchmarks.workload import Command, Standing, Workload

_EVENT = b"42/campaign,"
_UPDATE = _EVENT + b'["update"'
_PING, _PONG = b"2", b"3"


class Match(Game):
    def __init__(self, servers: Sequence[Server], workload: Workload) -> None:
        super().__init__(servers, workload)
        self._id, self._moves = secrets.token_hex(6), 0

    async def join(self, number: int) -> Socket:
        """All but the first are spectators, who cost the server least."""
        socket = await Socket.open(self.servers[0].port, "/socket.io/?EIO=4&transport=websocket")
        await socket.expect(b"0")
        socket.send(b"40/campaign,")
        await socket.expect(b"40/campaign")
        socket.send(_EVENT + msgspec.json.encode(["sync", self._id, None if number else "0", None, 1]))
        await socket.expect(_EVENT + b'["sync"')
        return socket

    def frame(self, command: Command) -> bytes:
        action = {"type": "MAKE_MOVE", "payload": {"type": "play", "args": [command], "playerID": "0"}}
        self._moves += 1
        return framed(_EVENT + msgspec.json.encode(["update", action, self._moves - 1, self._id, "0"]))

    def deliveries_in(self, socket: Socket, message: bytes) -> int:
        if message == _PING:
            socket.send(_PONG)
        return message.startswith(_UPDATE)

    async def standing(self) -> Standing:
        latest = next(message for message in reversed(self.crowd.transcript) if message.startswith(_UPDATE))
        return msgspec.convert(msgspec.json.decode(latest.removeprefix(_EVENT))[2]["G"], Standing)
