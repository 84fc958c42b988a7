"""A server that lasts for one terminal command."""

import asyncio
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager

from campaign.server.address import listen, local_url
from campaign.server.node import running
from campaign.settings import Settings
from campaign.wire.tokens import Link


@contextmanager
def temporary_server(settings: Settings) -> Iterator[Link]:
    """Serve from another thread, and yield the owner's link. On SQLite the caller holds the data folder."""
    token, stop = Future[str](), Future[None]()

    async def serve() -> None:
        async with running(settings, listener, address=None) as host:
            token.set_result(host.local_token)
            await asyncio.wrap_future(stop)

    with listen("127.0.0.1", 0) as listener, ThreadPoolExecutor(1) as thread:
        serving = thread.submit(asyncio.run, serve())
        try:
            if token in wait((token, serving), return_when=FIRST_COMPLETED).done:  # type: ignore[misc]
                yield Link(local_url(listener), None, token.result())
        finally:
            stop.set_result(None)
            serving.result()
