"""A load client that does as little as it can: it finds where frames end, and counts what they deliver."""

import asyncio
import base64
import http.client
import os
import time
from collections.abc import Callable, Sequence
from typing import Any, cast

import msgspec
from websockets.frames import Frame, Opcode

from benchmarks.workload import require

PATIENCE_SECONDS = 120
_PING, _PONG = 0x89, Opcode.PONG


def framed(message: bytes, opcode: Opcode = Opcode.TEXT) -> bytes:
    return Frame(opcode, message).serialize(mask=True)


class Socket(asyncio.Protocol):
    """Messages wait in `inbox`, until something else is made to `hear` them."""

    def __init__(self) -> None:
        self.inbox: asyncio.Queue[bytes] = asyncio.Queue()
        self.hear: Callable[[bytes], None] = self.inbox.put_nowait
        self._unread = b""
        self._is_upgraded = False

    @classmethod
    async def open(cls, port: int, path: str) -> "Socket":
        _, socket = await asyncio.get_running_loop().create_connection(cls, "127.0.0.1", port)
        key = base64.b64encode(os.urandom(16)).decode()
        socket.transport.write(
            f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
            f"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {key}\r\n\r\n".encode()
        )
        await socket.expect(b"HTTP/1.1 101")
        return socket

    async def expect(self, beginning: bytes) -> bytes:
        async with asyncio.timeout(PATIENCE_SECONDS):
            message = await self.inbox.get()
        require(message.startswith(beginning), f"Expected {beginning!r}, and got {message[:300]!r}.")
        return message

    def send(self, message: bytes, opcode: Opcode = Opcode.TEXT) -> None:
        self.transport.write(framed(message, opcode))

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        data, start = self._unread + data, 0
        if not self._is_upgraded and b"\r\n\r\n" in data:
            response, _, data = data.partition(b"\r\n\r\n")
            self._is_upgraded = True
            self.hear(response)
        while self._is_upgraded and start + 2 <= len(data):
            size, body = data[start + 1], start + 2
            if size > 125:
                body += 2 if size == 126 else 8
                size = int.from_bytes(data[start + 2 : body])
            if body + size > len(data):
                break
            if data[start] == _PING:
                self.send(data[body : body + size], _PONG)
            else:
                self.hear(data[body : body + size])
            start = body + size
        self._unread = data[start:]


class Crowd:
    """The tables of one game. The first sends the commands, and keeps all that it hears."""

    def __init__(self, sockets: Sequence[Socket], deliveries_in: Callable[[Socket, bytes], int]) -> None:
        self.sockets, self._deliveries_in = sockets, deliveries_in
        self.transcript: list[bytes] = []
        self._frames: list[bytes] = []
        self._sent_at: list[float] = []
        self._owed: list[int] = []
        """For each command, how many tables have yet to get it."""
        self._latencies: list[float] = []
        self._done = asyncio.Event()
        for socket in sockets:
            socket.hear = self._counter(socket)

    async def play(self, frames: Sequence[bytes], in_flight: int = 1) -> list[float]:
        """The milliseconds from sending each command until the last table had it. Until then it is in flight."""
        self._frames += frames
        self._done.clear()
        for _ in range(in_flight):
            self._send_next()
        async with asyncio.timeout(PATIENCE_SECONDS):
            await self._done.wait()
        return self._latencies[-len(frames) :]

    def _send_next(self) -> None:
        if (number := len(self._sent_at)) < len(self._frames):
            self._owed.append(len(self.sockets))
            self._sent_at.append(time.perf_counter())
            self.sockets[0].transport.write(self._frames[number])
        elif len(self._latencies) == number:
            self._done.set()

    def _counter(self, socket: Socket) -> Callable[[bytes], None]:
        heard, owed, deliveries_in, is_first = 0, self._owed, self._deliveries_in, socket is self.sockets[0]

        def hear(message: bytes) -> None:
            nonlocal heard
            if is_first:
                self.transcript.append(message)
            for _ in range(deliveries_in(socket, message)):
                owed[heard] -= 1
                if not owed[heard]:
                    self._latencies.append((time.perf_counter() - self._sent_at[heard]) * 1000)
                    self._send_next()
                heard += 1

        return hear


class Http:
    """One kept connection. It blocks, which suits a client that waits for each answer anyway."""

    def __init__(self, port: int) -> None:
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=600)
        self._used_at = self.answered_at = 0.0
        """When the first bytes of the latest answer came."""

    def fetch(self, method: str, path: str, token: str = "", body: object = None) -> bytes:
        # Servers close a connection that has been idle for a few seconds.
        if time.monotonic() - self._used_at > 2:
            self._connection.close()
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        if not isinstance(body, bytes | None):
            body, headers["Content-Type"] = msgspec.json.encode(body), "application/json"
        self._connection.request(method, path, body, headers)
        response = self._connection.getresponse()
        self.answered_at = time.perf_counter()
        content = response.read()
        self._used_at = time.monotonic()
        require(response.status < 300, f"{method} {path} answered {response.status}: {content[:300]!r}")
        return content

    def json(self, method: str, path: str, token: str = "", body: object = None) -> Any:
        return msgspec.json.decode(self.fetch(method, path, token, body))
