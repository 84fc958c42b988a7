"""The interface by which a request reaches a server. All waiting goes through it, so a transport can simply block."""

from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import AbstractAsyncContextManager
from typing import NamedTuple, Protocol, TypeVar
from urllib.parse import urlsplit

from campaign.problems import Unavailable

T = TypeVar("T")

CONNECT_SECONDS = 5
SILENT_SECONDS = 600
CHUNK_BYTES = 1024**2

Content = bytes | AsyncIterator[bytes] | None


class Reply(NamedTuple):
    status: int
    chunks: AsyncIterator[bytes]

    async def read(self) -> bytes:
        return b"".join([chunk async for chunk in self.chunks])


class Transport(Protocol):
    def request(
        self, method: str, target: str, headers: Mapping[str, bytes], content: Content
    ) -> AbstractAsyncContextManager[Reply]:
        """Make one request. It raises `Unavailable` if the connection fails, even in the middle of the reply."""

    async def pause(self, seconds: float) -> None: ...

    async def run(self, work: Callable[[], T]) -> T:
        """Run blocking work, such as reading a file, without holding up any event loop."""

    async def close(self) -> None: ...


def is_local(address: str) -> bool:
    """Whether an address is this machine's. A system proxy can't reach it, and must not be handed its tokens."""
    return urlsplit(address).hostname in ("127.0.0.1", "::1", "localhost")


def unreachable(address: str) -> Unavailable:
    return Unavailable(f"The server at {address} can't be reached. Is it running?")
