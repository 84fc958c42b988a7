"""Running uvicorn: its settings, and its protocols with the deadlines that they lack.

This leans on more than uvicorn documents: its HTTP protocol's callbacks, how it makes a websocket's protocol, and its
sets of connections and tasks. That is why pyproject.toml caps its version.
"""

import asyncio
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any

import httptools
import uvicorn
from starlette.applications import Starlette
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.server import ServerState

from campaign.server.live_socket import LiveSocket
from campaign.server.stalls import Watched

SWEEP_SECONDS = 5.0
_SWEPT_AT_ONCE = 256
_FAREWELL_TICKS = 150
_HEAD_BYTES = 512 * 1024
_HEAD_TOO_LARGE = b"HTTP/1.1 431 Request Header Fields Too Large\r\nconnection: close\r\ncontent-length: 0\r\n\r\n"
_HANDSHAKE_HEADERS = (b"host", b"origin", b"connection", b"upgrade", b"sec-websocket-")

_GRACE_SECONDS = 3


class Socket(LiveSocket):
    """`LiveSocket`, with the constructor that uvicorn calls."""

    def __init__(self, config: uvicorn.Config, server_state: ServerState, app_state: dict[str, Any]) -> None:
        assert isinstance(config.app, Starlette)
        super().__init__(config.app.state.host, server_state.connections)


class Http(Watched, HttpToolsProtocol):
    """uvicorn's HTTP protocol, which also drops stalled clients, limits headers and ignores unknown upgrades."""

    _unanswered = 0
    _head_bytes: int | None = None
    """The bytes received of a request whose headers are still incomplete."""
    _plain_head = b""
    """A request's head without its offer of an upgrade, which is to be parsed in its place."""

    def is_owed_a_request(self) -> bool:
        return not self._unanswered

    def data_received(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        rest = data
        while rest:
            rest = self._parse(rest)
        if self._head_bytes is not None:
            self._head_bytes += len(data)
            if self._head_bytes > _HEAD_BYTES and not self.transport.is_closing():
                self.transport.write(_HEAD_TOO_LARGE)
                self.transport.close()

    def _parse(self, data: bytes) -> bytes:
        """Feed data to the parser, and return what is left to parse.

        At any offer of an upgrade, as `curl --http2` makes, the parser stops short of the body. HTTP lets a server
        ignore the offer, so a new parser is given the same request without it.
        """
        try:
            self.parser.feed_data(data)
        except httptools.HttpParserError:
            self.logger.warning(complaint := "Invalid HTTP request received.")
            self.send_400_response(complaint)
        except httptools.HttpParserUpgrade as upgrade:
            if head := self._plain_head:
                self._plain_head, self.parser = b"", httptools.HttpRequestParser(self)
                self.parser.set_dangerous_leniencies(lenient_data_after_close=True)  # As uvicorn's own is set.
                after: int = upgrade.args[0]
                return head + data[after:]
            if self._should_upgrade():
                # websockets refuses a line over 8 KiB, which other sites' cookies for the same host can make.
                self.scope["headers"] = [each for each in self.headers if each[0].startswith(_HANDSHAKE_HEADERS)]
                self.handle_websocket_upgrade()
        return b""

    def on_message_begin(self) -> None:
        self._head_bytes = 0
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._head_bytes, self._stalled_for = None, 0
        if self._offers_another_protocol():
            kept = (b"%s: %s" % each for each in self.headers if each[0] != b"upgrade")
            start = b"%s %s HTTP/%s" % (self.parser.get_method(), self.url, self.parser.get_http_version().encode())
            self._plain_head = b"\r\n".join([start, *kept, b"", b""])
        else:
            self._unanswered += 1
            super().on_headers_complete()

    def _offers_another_protocol(self) -> bool:
        return self.parser.should_upgrade() and self.parser.get_method() != b"CONNECT" and not self._should_upgrade()

    def on_message_complete(self) -> None:
        if not self._plain_head:
            super().on_message_complete()

    def on_response_complete(self) -> None:
        self._unanswered -= 1
        super().on_response_complete()


async def keep_sweeping(connections: set[Any]) -> None:
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        for count, connection in enumerate(list(connections), 1):
            if connection in connections:
                connection.sweep()
            if count % _SWEPT_AT_ONCE == 0:
                await asyncio.sleep(0)


async def see_sockets_off(connections: set[Any]) -> None:
    """Give the websockets a moment to take their last frames and close, and then abort those that haven't."""
    for _ in range(_FAREWELL_TICKS):
        if not any(isinstance(connection, Socket) for connection in connections):
            return
        await asyncio.sleep(0.02)
    for lingering in [connection for connection in connections if isinstance(connection, Socket)]:
        lingering.transport.abort()


class _Server(uvicorn.Server):
    """An embedded uvicorn server, which says when it is up and leaves signals to its caller."""

    def __init__(self, config: uvicorn.Config) -> None:
        super().__init__(config)
        self.is_up = asyncio.Event()

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self.is_up.set()

    async def stop(self, serving: asyncio.Task[None]) -> None:
        """Stop serving. Unless a request is under way, skip uvicorn's own shutdown, which sleeps for up to 0.2 s."""
        self.should_exit = True
        if serving.done() or not self.started or self.server_state.tasks:
            return await serving
        serving.cancel()
        for server in self.servers:
            server.close()
        for connection in list(self.server_state.connections):
            connection.shutdown()
        # An answer that is all written may not all be sent yet.
        with suppress(TimeoutError):
            async with asyncio.timeout(_GRACE_SECONDS):
                while self.server_state.connections:  # noqa: ASYNC110
                    await asyncio.sleep(0.001)
        return None

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield


@asynccontextmanager
async def carrying(app: Starlette, listener: socket.socket) -> AsyncIterator[None]:
    """Serve the application on a socket for as long as the block runs, and then shut down in order."""
    server = _Server(_config(app))
    serving = asyncio.create_task(server.serve([listener]))
    starting = asyncio.create_task(server.is_up.wait())
    sweeping = asyncio.create_task(keep_sweeping(server.server_state.connections))
    try:
        await asyncio.wait((serving, starting), return_when=asyncio.FIRST_COMPLETED)
        yield
    finally:
        starting.cancel()
        # uvicorn begins by closing every socket, which would leave the commands that came over them unanswered.
        await app.state.host.wind_down()
        await see_sockets_off(server.server_state.connections)
        await server.stop(serving)
        sweeping.cancel()


def _config(app: Starlette) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        http=Http,
        ws=Socket,
        lifespan="off",
        # uvicorn's lines below a warning hold query strings.
        log_config=None,
        log_level="warning",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        backlog=4096,
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
