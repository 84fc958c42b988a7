"""The transport for plain HTTP on this machine, which blocks and never suspends.

An event loop and a full HTTP library take longer to import than a terminal command takes without them.
"""

import time
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager, suppress
from http.client import HTTPConnection, HTTPException, HTTPResponse, IncompleteRead
from selectors import EVENT_READ, DefaultSelector
from typing import TypeVar
from urllib.parse import quote, urlsplit

from campaign.client.transport import CHUNK_BYTES, CONNECT_SECONDS, SILENT_SECONDS, Content, Reply, unreachable

T = TypeVar("T")

# Well short of the five seconds after which the server hangs up, so that no request crosses with that.
_IDLE_SECONDS = 2.0


class LocalTransport:
    """The blocking `Transport`, over `http.client`, with a pool of idle connections."""

    def __init__(self, address: str) -> None:
        self._address, self._url = address, urlsplit(address)
        self._idle = deque[tuple[HTTPConnection, float]]()
        """A request takes its connection out of here, so threads can share a client."""

    @asynccontextmanager
    async def request(
        self, method: str, target: str, headers: Mapping[str, bytes], content: Content
    ) -> AsyncIterator[Reply]:
        with self._connection() as connection:
            await self._send(connection, method, target, headers, content)
            with self._reaching():
                response = connection.getresponse()
            with response:
                yield Reply(response.status, self._chunks(response))
                if not response.isclosed():
                    connection.close()

    async def _send(
        self, connection: HTTPConnection, method: str, target: str, headers: Mapping[str, bytes], content: Content
    ) -> None:
        path = quote(self._url.path + target, safe="/%?&=+")
        # A server that refuses a large body hangs up on the rest of it, and its answer says why.
        with self._reaching(), suppress(ConnectionError):
            connection.request(method, path, content if isinstance(content, bytes) else None, headers)
        if isinstance(content, AsyncIterator):
            async for chunk in content:
                with self._reaching():
                    try:
                        connection.send(chunk)
                    except ConnectionError:
                        return

    async def _chunks(self, response: HTTPResponse) -> AsyncIterator[bytes]:
        with self._reaching():
            while chunk := response.read(CHUNK_BYTES):
                yield chunk
            # When it is read in parts, http.client raises no error for a truncated body.
            if response.length:
                raise IncompleteRead(b"", response.length)

    @contextmanager
    def _connection(self) -> Iterator[HTTPConnection]:
        connection = self._left_open() or self._connect()
        try:
            yield connection
        except BaseException:
            connection.close()
            raise
        self._idle.append((connection, time.monotonic()))

    def _left_open(self) -> HTTPConnection | None:
        with suppress(IndexError):
            while True:
                connection, since = self._idle.pop()
                if time.monotonic() - since < _IDLE_SECONDS and not _is_hung_up(connection):
                    return connection
                connection.close()
        return None

    def _connect(self) -> HTTPConnection:
        with self._reaching():
            connection = HTTPConnection(self._url.netloc, timeout=CONNECT_SECONDS)
            connection.connect()
        connection.sock.settimeout(SILENT_SECONDS)
        return connection

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        """Turn socket errors into `Unavailable`. Wrap only socket calls, so that a file's errors stay as they are."""
        try:
            yield
        except (OSError, HTTPException, ValueError) as error:
            raise unreachable(self._address) from error

    async def pause(self, seconds: float) -> None:
        time.sleep(seconds)  # noqa: ASYNC251

    async def run(self, work: Callable[[], T]) -> T:
        return work()

    async def close(self) -> None:
        while connection := self._left_open():
            connection.close()


def _is_hung_up(connection: HTTPConnection) -> bool:
    """Whether the server has closed an idle connection. Between requests, only a closed socket is readable."""
    if connection.sock is None:
        return True
    with DefaultSelector() as selector:
        selector.register(connection.sock, EVENT_READ)
        return bool(selector.select(0))
