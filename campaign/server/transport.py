"""uvicorn, and the settings that it needs."""

import asyncio
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

import uvicorn
from starlette.types import ASGIApp

from campaign import limits

_GRACE_SECONDS = 3


class _Server(uvicorn.Server):
    """uvicorn as a guest: it says when it is up, and leaves signals to its caller."""

    def __init__(self, config: uvicorn.Config) -> None:
        super().__init__(config)
        self.is_up = asyncio.Event()

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self.is_up.set()

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield


@asynccontextmanager
async def carrying(app: ASGIApp, listener: socket.socket) -> AsyncIterator[None]:
    server = _Server(_config(app))
    serving = asyncio.create_task(server.serve([listener]))
    starting = asyncio.create_task(server.is_up.wait())
    try:
        await asyncio.wait((serving, starting), return_when=asyncio.FIRST_COMPLETED)
        yield
    finally:
        starting.cancel()
        server.should_exit = True
        await serving


def _config(app: ASGIApp) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        # A frame a little too large gets a refusal that names the limit. Past this, the socket is closed.
        ws_max_size=4 * limits.COMMAND_BYTES,
        ws_per_message_deflate=False,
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
