"""uvicorn, and the settings that it needs."""

import asyncio
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

import uvicorn
from starlette.applications import Starlette

from campaign import limits
from campaign.server.connections import Http, Socket, keep_sweeping, see_sockets_off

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
async def carrying(app: Starlette, listener: socket.socket) -> AsyncIterator[None]:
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
        server.should_exit = True
        await serving
        sweeping.cancel()


def _config(app: Starlette) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        http=Http,
        ws=Socket,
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
