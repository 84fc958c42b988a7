"""Blocking wrappers around the async classes, so that no logic is written twice."""

import threading
import weakref
from collections.abc import AsyncGenerator, Callable, Coroutine, Iterator
from contextlib import ExitStack, suppress
from functools import wraps
from typing import TYPE_CHECKING, Any, Concatenate, Generic, ParamSpec, Self, TypeVar

from campaign.client.http import PATIENCE_SECONDS, Http
from campaign.wire.tokens import Link

if TYPE_CHECKING:
    from anyio.from_thread import BlockingPortal


class AsyncBase:
    """The base of the async clients. It holds the link and the HTTP connection."""

    def __init__(self, link: str, *, patience: float = PATIENCE_SECONDS) -> None:
        self.link = Link.parse(link)
        self._http = Http(self.link, patience)

    async def close(self) -> None:
        await self._http.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()


A = TypeVar("A", bound=AsyncBase)
P = ParamSpec("P")
T = TypeVar("T")
Work = Callable[[], Coroutine[Any, Any, T]]


class _Loop:
    """An event loop in another thread, which starts when it is first needed."""

    def __init__(self) -> None:
        self._portal: BlockingPortal | None = None
        self._starting, self._is_closed = threading.Lock(), False
        self._resources = ExitStack()

    def wait_for(self, work: Work[T]) -> T:
        future = self.start().start_task_soon(work)
        try:
            return future.result()
        finally:
            # After Ctrl+C the work must not go on, or closing would wait for it.
            future.cancel()

    def start(self) -> "BlockingPortal":
        from anyio.from_thread import start_blocking_portal

        with self._starting:
            if self._is_closed:
                raise RuntimeError("This client has been closed.")
            if self._portal is None:
                self._portal = self._resources.enter_context(start_blocking_portal())
                self._resources.callback(self._portal.call, self._portal.stop, True)
            return self._portal

    def close(self) -> None:
        self._is_closed = True
        self._resources.close()


def _straight_through(work: Work[T]) -> T:
    """Run a coroutine without an event loop. All of its waits must block, so that it never suspends."""
    try:
        work().send(None)
    except StopIteration as finished:
        result: T = finished.value
        return result
    raise RuntimeError("This waits for an event loop, and has none.")


class Blocking(Generic[A]):
    """The base of the blocking wrappers around an async client.

    It never runs an event loop in the caller's thread, so it also works where one is already running.
    """

    def __init__(self, async_client: A) -> None:
        self._async_client, self.link, self._loop = async_client, async_client.link, _Loop()
        resources = ExitStack()
        resources.callback(self._loop.close)
        self._wait_for = _straight_through
        if not async_client._http.block_if_possible():
            # Start the loop now: closing needs it, and no thread can be started as a script ends.
            self._loop.start()
            self._wait_for = self._loop.wait_for
        resources.callback(self._wait_for, async_client.close)
        # This also runs as a script ends, while the loop's thread still does. Any later, it would wait for ever.
        self._close = weakref.finalize(self, resources.close)

    def close(self) -> None:
        self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def blocking_iterator(
    method: Callable[Concatenate[A, P], AsyncGenerator[T, None]],
) -> Callable[Concatenate[Blocking[A], P], Iterator[T]]:
    """Wrap an async client's generator method as a blocking iterator."""

    @wraps(method)
    def iterate(self: Blocking[A], /, *args: P.args, **kwargs: P.kwargs) -> Iterator[T]:
        items = method(self._async_client, *args, **kwargs)
        end: Any = object()

        async def step() -> Any:
            return await anext(items, end)

        try:
            while (item := self._loop.wait_for(step)) is not end:
                yield item
        finally:
            # If the client has been closed first, its loop has already closed the generator.
            with suppress(RuntimeError):
                self._loop.wait_for(items.aclose)

    return iterate
