"""A websocket that owns its transport, for uvicorn's `ws` setting.

Through ASGI, each entry would cost every socket a task's turn and a framing of its own. Here it costs one write.
"""

import asyncio
import logging
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from functools import lru_cache
from http import HTTPStatus
from typing import Any, cast
from urllib.parse import unquote

from websockets.frames import CloseCode, Frame, Opcode
from websockets.http11 import Request
from websockets.protocol import SEND_EOF, State
from websockets.server import ServerProtocol

from campaign import limits
from campaign.server.compression import WORTH_COMPRESSING, gzipped
from campaign.server.stalls import Watched

# A message a little too large gets a refusal that names the limit. Past this, the socket is closed.
_MESSAGE_BYTES = 4 * limits.COMMAND_BYTES
# A browser decompresses asynchronously, which would only delay an everyday entry.
_GZIP_FROM = 4 * WORTH_COMPRESSING
_SWEEPS_TO_PING = 4
_SWEEPS_TO_CLOSE = 2

_logger = logging.getLogger("uvicorn.error")


def _joined(messages: tuple[str, ...]) -> bytes:
    return (messages[0] if len(messages) == 1 else f"[{','.join(messages)}]").encode()


@lru_cache(maxsize=4)
def _gzip_frame(messages: tuple[str, ...]) -> bytes:
    return Frame(Opcode.BINARY, gzipped(_joined(messages))).serialize(mask=False)


class WebSocket(Watched, ABC):
    """A server's websocket as an asyncio protocol. uvicorn gives it the transport, and then the upgrade request."""

    write: Callable[[bytes], None]
    """Writes bytes from `framed`. Call it only while `is_writable`, which turns false when the client lags."""

    def __init__(self, connections: set[Any]) -> None:
        self._connections = connections
        self.unread = deque[bytes]()
        """Messages received and not yet handled. While any are left here, no more are read."""
        self.is_writable = False
        self._is_open = self._is_reading_paused = False
        self._protocol: ServerProtocol | None = None
        self._fragments, self._is_text = bytearray(), False
        self._pong = b""
        self._quiet_for = 0

    @abstractmethod
    def on_request(self, path: str) -> bool:
        """Return whether to accept a socket at this path."""

    @abstractmethod
    def on_messages(self) -> None:
        """Handle as many `unread` messages as possible, now or later, and then call `read_on`."""

    @abstractmethod
    def on_writable(self) -> None: ...

    @abstractmethod
    def on_end(self) -> None:
        """Called once and from the event loop itself, when an accepted socket will carry no more messages."""

    @staticmethod
    @lru_cache(maxsize=8)
    def framed(messages: tuple[str, ...]) -> bytes:
        """Return JSON messages as one frame. A server's frames aren't masked, so sockets can share these bytes."""
        return Frame(Opcode.TEXT, _joined(messages)).serialize(mask=False)

    def framed_small(self, messages: tuple[str, ...]) -> bytes:
        """Like `framed`, but large messages become a binary frame that holds their text as gzip."""
        return self.framed(messages) if sum(map(len, messages)) < _GZIP_FROM else _gzip_frame(messages)

    def read_on(self) -> None:
        """Apply backpressure: pause reading while any messages are `unread`, and resume once none are."""
        must_pause = bool(self.unread)
        if must_pause != self._is_reading_paused and not self.transport.is_closing():
            self._is_reading_paused = must_pause
            (self.transport.pause_reading if must_pause else self.transport.resume_reading)()

    def close(self, code: int, reason: str) -> None:
        """Start the closing handshake.

        Reading goes on until the client agrees, as a reset could lose the last frames.
        """
        if self._protocol and self._protocol.state is State.OPEN:
            self._protocol.send_close(code, reason)
            self._send_control_frames(self._protocol)

    def shutdown(self) -> None:
        """Close the socket at once. uvicorn calls this as it stops."""
        self.close(CloseCode.SERVICE_RESTART, "")
        self.transport.close()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self.write = self.transport.write
        self._connections.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._connections.discard(self)
        self._end()

    def pause_writing(self) -> None:
        self.is_writable = False

    def resume_writing(self) -> None:
        super().resume_writing()
        if self._is_open and not self.transport.is_closing():
            pong, self._pong, self.is_writable = self._pong, b"", True
            self.transport.write(pong)
            self.on_writable()

    def data_received(self, data: bytes) -> None:
        if (protocol := self._protocol) is None:
            self._shake_hands(data)
            return
        protocol.receive_data(data)
        frames = protocol.events_received()
        if self._is_open:
            self._quiet_for = 0
            try:
                for frame in frames:
                    self._assemble(cast(Frame, frame))
            except UnicodeDecodeError:
                protocol.fail(CloseCode.INVALID_DATA, "text must be UTF-8")
            self.on_messages()
        self._send_control_frames(protocol)

    def _shake_hands(self, head: bytes) -> None:
        # This protocol object would hold on to the request's headers, so a new one carries the frames.
        handshake = ServerProtocol(logger=_logger)
        handshake.receive_data(head)
        match handshake.events_received():
            case [Request() as request]:
                response = handshake.accept(request)
                if not handshake.handshake_exc and not self.on_request(unquote(request.path.partition("?")[0])):
                    response = handshake.reject(HTTPStatus.FORBIDDEN, "There is no socket here.\n")
            case _:
                response = handshake.reject(HTTPStatus.BAD_REQUEST, "This request can't open a socket.\n")
        self.transport.write(response.serialize())
        if response.status_code == HTTPStatus.SWITCHING_PROTOCOLS:
            self._protocol = ServerProtocol(state=State.OPEN, max_size=_MESSAGE_BYTES, logger=_logger)
            self._is_open = self.is_writable = True
        else:
            self.transport.close()

    def _assemble(self, frame: Frame) -> None:
        if frame.opcode in (Opcode.TEXT, Opcode.BINARY):
            self._is_text = frame.opcode is Opcode.TEXT
        elif frame.opcode is not Opcode.CONT:
            return
        self._fragments += frame.data
        if frame.fin:
            message = bytes(self._fragments)
            self._fragments.clear()
            if self._is_text:
                message.decode()
            self.unread.append(message)

    def _send_control_frames(self, protocol: ServerProtocol) -> None:
        for data in protocol.data_to_send():
            if data == SEND_EOF:
                self.transport.close()
            elif protocol.state is State.OPEN and not self.is_writable:
                # Only the latest ping needs an answer, so a client that never reads can't pile them up.
                self._pong = data
            elif not self.transport.is_closing() and (self._is_open or not self.transport.get_write_buffer_size()):
                self.transport.write(data)
        if protocol.state is not State.OPEN:
            self._end()

    def _end(self) -> None:
        if self._is_open:
            self._is_open = self.is_writable = False
            self._quiet_for = 0
            self.unread.clear()
            self.read_on()
            asyncio.get_running_loop().call_soon(self.on_end)

    def sweep(self) -> None:
        super().sweep()
        if self._protocol is None or self._is_reading_paused or self.transport.is_closing():
            return
        self._quiet_for += 1
        if not self._is_open:
            if self._quiet_for > _SWEEPS_TO_CLOSE:
                self.transport.close()
        elif self._quiet_for == _SWEEPS_TO_PING:
            self.transport.write(Frame(Opcode.PING, b"").serialize(mask=False))
        elif self._quiet_for == 2 * _SWEEPS_TO_PING:
            self._protocol.fail(CloseCode.INTERNAL_ERROR, "no answer to a ping")
            self._send_control_frames(self._protocol)
