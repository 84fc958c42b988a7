"""The transport to any server, through TLS and the system's proxies."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from typing import TypeVar

import httpx2

from campaign.client.transport import (
    CHUNK_BYTES,
    CONNECT_SECONDS,
    SILENT_SECONDS,
    Content,
    Reply,
    is_local,
    unreachable,
)

T = TypeVar("T")


class AsyncTransport:
    """The `Transport` that runs on an event loop, over httpx."""

    def __init__(self, address: str) -> None:
        self._address = address
        self._client = httpx2.AsyncClient(
            base_url=address,
            timeout=httpx2.Timeout(SILENT_SECONDS, connect=CONNECT_SECONDS),
            trust_env=not is_local(address),
            # Plain HTTP has no certificate to check, and loading the authorities takes longer than most requests.
            verify=not address.startswith("http://"),
        )

    @asynccontextmanager
    async def request(
        self, method: str, target: str, headers: Mapping[str, bytes], content: Content
    ) -> AsyncIterator[Reply]:
        raw_headers = [(name.encode(), value) for name, value in headers.items()]
        try:
            async with self._client.stream(method, target, content=content, headers=raw_headers) as response:
                yield Reply(response.status_code, response.aiter_bytes(CHUNK_BYTES))
        except httpx2.TransportError as error:
            raise unreachable(self._address) from error

    async def pause(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    async def run(self, work: Callable[[], T]) -> T:
        return await asyncio.to_thread(work)

    async def close(self) -> None:
        await self._client.aclose()
