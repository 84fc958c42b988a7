"""Requests, with refusals raised as problems, and retries where a retry can't act twice."""

import re
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar, cast
from urllib.parse import quote, urlencode

import msgspec

from campaign.client.transport import CHUNK_BYTES, Content, Reply, Transport, is_local
from campaign.files import replacing
from campaign.problems import Invalid, Problem, RateLimited, Unavailable
from campaign.wire.query import Query, answer_type
from campaign.wire.tokens import Link

T = TypeVar("T")

PATIENCE_SECONDS = 30.0

File = str | PathLike[str]


class Backoff:
    """Exponential backoff between retries, for up to `patience` seconds."""

    def __init__(self, patience: float) -> None:
        self._deadline = time.monotonic() + patience
        self._pause = 0.05

    def pause_or_raise(self, problem: Problem) -> float:
        """The seconds to wait before the next try. It raises `problem` if time is up or waiting can't help."""
        # A campaign with a damaged entry names its position, and waiting won't mend it.
        if time.monotonic() + problem.extra.get("retry_after", 0) >= self._deadline or "position" in problem.extra:
            raise problem
        pause, self._pause = self._pause, min(self._pause * 2, 2.0)
        return pause


class Http:
    """Sends a link's requests, with its token and with retries. Each transport is imported only if it is used."""

    def __init__(self, link: Link, patience: float) -> None:
        self.link, self.patience = link, patience
        self.in_party: str | None = None
        """The party that is sent with each request to the link's campaign, unless the request names another."""

    @cached_property
    def transport(self) -> Transport:
        from campaign.client.async_transport import AsyncTransport

        return AsyncTransport(self.link.address)

    def block_if_possible(self) -> bool:
        """Switch to the blocking transport, which needs no event loop, and return whether that was possible."""
        if is_possible := self.link.address.startswith("http://") and is_local(self.link.address):
            from campaign.client.local_transport import LocalTransport

            self.transport = LocalTransport(self.link.address)
        return is_possible

    async def call(
        self, method: str, path: str, answer: type[T], *, body: object = None, query: object = None, key: str = ""
    ) -> T:
        """Send JSON or bytes, and read JSON. Only a GET, or a request with an idempotency `key`, is retried."""
        media_type = b"application/octet-stream" if isinstance(body, bytes) else b"application/json"
        headers = {"Content-Type": media_type} | ({"Idempotency-Key": key.encode()} if key else {})
        content = body if body is None or isinstance(body, bytes) else _encode(body)
        reply = await self._persist(
            method, path, method == "GET" or bool(key), query=query, content=content, headers=headers
        )
        return msgspec.json.decode(reply or b"null", type=answer)

    async def ask(self, query: Query[T]) -> T:
        path, fields = self.locate(query)
        reply = await self._persist("GET", path, True, query=fields)
        return cast(T, reply if query.gives else msgspec.json.decode(reply, type=answer_type(type(query))))

    def locate(self, query: Query[object]) -> tuple[str, dict[str, Any]]:
        """Return a query's path, and the fields that are left for its query string. The link gives `{campaign}`."""
        fields = msgspec.to_builtins(query)

        def fill(parameter: re.Match[str]) -> str:
            # An id such as `..` would otherwise be read as a step up the path.
            return quote(str(fields.pop(parameter[1], self.link.campaign)), safe="").replace(".", "%2E")

        return re.sub(r"{(\w+)[^}]*}", fill, query.url), fields

    async def _persist(self, method: str, path: str, is_repeatable: bool, **request: Any) -> bytes:
        async def attempt() -> bytes:
            async with self.open(method, path, **request) as response:
                return await response.read()

        return await self.retrying(attempt, lambda problem: is_repeatable)

    async def retrying(self, attempt: Callable[[], Awaitable[T]], may_repeat: Callable[[Unavailable], bool]) -> T:
        """Call `attempt`, and retry it with backoff while the server is unavailable or rate-limiting.

        The patience counts from the first failure, which for a large file may come late.
        """
        backoff = None
        while True:
            try:
                return await attempt()
            except (Unavailable, RateLimited) as problem:
                # A rate-limited request has had no effect, so it is always safe to repeat.
                if isinstance(problem, Unavailable) and not may_repeat(problem):
                    raise
                backoff = backoff or Backoff(self.patience)
                await self.transport.pause(backoff.pause_or_raise(problem))

    @asynccontextmanager
    async def open(
        self,
        method: str,
        path: str,
        *,
        query: object = None,
        content: Content = None,
        headers: Mapping[str, bytes] | None = None,
    ) -> AsyncIterator[Reply]:
        """Make one request, with no retry, and yield a reply that can be streamed."""
        given = {name: value for name, value in msgspec.to_builtins(query or {}).items() if value is not None}
        if self.in_party is not None and path.startswith("/api/campaigns/"):
            given.setdefault("in_party", self.in_party)
        params = {name: str(value).lower() if isinstance(value, bool) else value for name, value in given.items()}
        target = f"{path}?{urlencode(params, doseq=True)}" if params else path
        headers = {"Authorization": f"Bearer {self.link.token}".encode(errors="replace"), **(headers or {})}
        async with self.transport.request(method, target, headers, content) as reply:
            if not 200 <= reply.status < 300:
                raise _problem(reply.status, await reply.read())
            yield reply

    async def close(self) -> None:
        await self.transport.close()


def _encode(body: object) -> bytes:
    try:
        return msgspec.json.encode(body)
    except UnicodeError:
        raise Invalid("Some of this text is not valid Unicode. Type it again.") from None


def _problem(status: int, content: bytes) -> Problem:
    try:
        body: dict[str, Any] = msgspec.json.decode(content, type=dict)
        return Problem.from_json(body)
    except (ValueError, KeyError):
        return Unavailable(f"Something other than a campaign server answered, with status {status}. Check the link.")


async def send_file(
    http: Http, path: str, file: File, answer: type[T], *, query: object = None, is_repeatable: bool = False
) -> T:
    """Upload a file as a stream. Its size goes first, so that one which is too large is refused before it is sent.

    Unless it `is_repeatable`, it is sent again only if the server can't have had all of it.
    """
    run = http.transport.run
    size = (await run(Path(file).stat)).st_size
    sent = 0

    async def attempt() -> T:
        nonlocal sent
        sent = 0
        with await run(lambda: Path(file).open("rb")) as source:

            async def chunks() -> AsyncIterator[bytes]:
                nonlocal sent
                while chunk := await run(partial(source.read, CHUNK_BYTES)):
                    sent += len(chunk)
                    yield chunk

            headers = {"Content-Length": b"%d" % size}
            async with http.open("POST", path, query=query, content=chunks(), headers=headers) as response:
                return msgspec.json.decode(await response.read(), type=answer)

    return await http.retrying(attempt, lambda problem: is_repeatable or sent < size)


async def fetch_file(http: Http, query: Query[bytes], file: File) -> None:
    """Download to a file, which is put in place only once it is whole."""
    path, fields = http.locate(query)

    async def attempt() -> None:
        with replacing(Path(file)) as draft, draft.open("wb") as target:
            async with http.open("GET", path, query=fields) as response:
                async for chunk in response.chunks:
                    await http.transport.run(partial(target.write, chunk))

    await http.retrying(attempt, lambda problem: True)
