"""uvicorn's protocols, with the deadlines that they lack.

Closing a transport waits for its buffer to drain, so without these, a client that stops reading would keep its
connection and its buffers for ever. So would one that never finishes asking.
"""

import asyncio
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

SWEEP_SECONDS = 5.0
_PATIENCE = 6
"""The sweeps for which a connection may make no progress."""

_FAREWELL_TICKS = 150
_HEAD_BYTES = 512 * 1024
_HEAD_TOO_LARGE = b"HTTP/1.1 431 Request Header Fields Too Large\r\nconnection: close\r\ncontent-length: 0\r\n\r\n"


class Watched(asyncio.Protocol):
    transport: asyncio.Transport
    _unsent = _stalled_for = 0

    def resume_writing(self) -> None:
        self._stalled_for = 0
        super().resume_writing()

    def is_owed_a_request(self) -> bool:
        return False

    def cut_if_stalled(self) -> None:
        before, self._unsent = self._unsent, self.transport.get_write_buffer_size()
        is_stalled = self._unsent >= before if self._unsent else self.is_owed_a_request()
        self._stalled_for = self._stalled_for + 1 if is_stalled else 0
        if self._stalled_for > _PATIENCE:
            self.transport.abort()


class Socket(Watched, WebSocketsSansIOProtocol):
    pass


class Http(Watched, HttpToolsProtocol):
    _unanswered = 0
    _head_bytes: int | None = None
    """How much has come of a request whose headers are still open."""

    def is_owed_a_request(self) -> bool:
        return not self._unanswered

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        if self._head_bytes is not None:
            self._head_bytes += len(data)
            if self._head_bytes > _HEAD_BYTES and not self.transport.is_closing():
                self.transport.write(_HEAD_TOO_LARGE)
                self.transport.close()

    def on_message_begin(self) -> None:
        self._head_bytes = 0
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._head_bytes, self._stalled_for = None, 0
        self._unanswered += 1
        super().on_headers_complete()

    def on_response_complete(self) -> None:
        self._unanswered -= 1
        super().on_response_complete()


async def keep_sweeping(connections: set[Any]) -> None:
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        for connection in list(connections):
            connection.cut_if_stalled()


async def see_sockets_off(connections: set[Any]) -> None:
    """Give them a moment to hear their last frames and say goodbye, and then cut those that don't."""
    for _ in range(_FAREWELL_TICKS):
        if not any(isinstance(connection, Socket) for connection in connections):
            return
        await asyncio.sleep(0.02)
    for socket in [connection for connection in connections if isinstance(connection, Socket)]:
        socket.transport.abort()
