"""The event loop that a server runs on."""

import asyncio
import socket
import sys
from collections.abc import Awaitable, Callable
from typing import TypeVar

T = TypeVar("T")

_PAUSE_SECONDS = 0.01


async def keep_accepting(accept: Callable[[socket.socket], Awaitable[T]], listener: socket.socket) -> T:
    """Retry a failed accept, as when a phone gives up halfway. Windows' loop would close the listener for good."""
    while True:
        try:
            return await accept(listener)
        except OSError:
            if listener.fileno() == -1:
                raise
            await asyncio.sleep(_PAUSE_SECONDS)


if sys.platform == "win32":

    class _Proactor(asyncio.IocpProactor):
        def accept(self, listener: socket.socket) -> asyncio.Future[object]:
            return asyncio.ensure_future(keep_accepting(super().accept, listener))

    def new_event_loop() -> asyncio.AbstractEventLoop:
        """Return a proactor loop, since the selector loop takes only 512 sockets on Windows."""
        return asyncio.ProactorEventLoop(_Proactor())

else:
    from uvloop import new_event_loop as new_event_loop
