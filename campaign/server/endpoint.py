"""`@endpoint` and `@answers`, which give a handler authorization, validation, JSON and a place in the reference."""

import asyncio
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext, suppress
from functools import cache
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, get_type_hints

import anyio
import msgspec
from attrs import evolve, frozen
from msgspec.structs import replace
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from campaign import limits
from campaign.archive.scratch_space import scratch_folder
from campaign.engine.extensions import with_extensions
from campaign.engine.rulesets import installed
from campaign.problems import Forbidden, Invalid, NotFound, Problem, TooLarge, Unauthorized, Unavailable
from campaign.prose import byte_size
from campaign.runtime.host import Host
from campaign.runtime.live import LiveCampaign
from campaign.server.compression import WORTH_COMPRESSING, accepts_gzip, gzipped
from campaign.wire.campaigns import JobKind
from campaign.wire.query import Query, Who
from campaign.wire.tokens import Link
from campaign.wire.validation import read_json, validate
from campaign.worker_pool import Progress
from events.catalog import import_features
from events.seat import Seat
from events.store import seats
from projections.views.entry import SeenEntry, answer_for

P = ParamSpec("P")
T = TypeVar("T")
Handler = TypeVar("Handler", bound=Callable[..., Awaitable[Any]])
ByCookie = Callable[[Request], Awaitable[Seat]]

BODY_SECONDS = 60.0

THE_TABLE = "table"
"""The value of `as_seat` that stands for a viewer to whom nothing was ever whispered."""

_GZIP_IN_A_THREAD_FROM = 200_000
_NOBODY = Seat("", "", "", "viewer")
_PRIVATE = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


@frozen
class Call:
    """An authorized request, as an endpoint's handler gets it."""

    request: Request
    host: Host
    seat: Seat
    """The seat that the answer is for."""
    sender: Seat
    """The seat whose token came with the request. It differs from `seat` only if the request says `as_seat`."""

    @property
    def campaign(self) -> LiveCampaign:
        return self.host.campaign(self.seat.campaign)

    def link(self, campaign: str | None, token: str) -> str:
        """Return the link for a token.

        It uses the server's own address, never the Host header that a sender chooses.
        """
        return str(Link(self.request.app.state.address, campaign, token))

    async def do(self, command: object, key: str | None, *, is_large: bool = False) -> SeenEntry:
        """Send a command, and return its entry as this seat sees it. A large entry is decoded off the event loop."""
        entry = await self.campaign.do(self.seat, command, key, is_large=is_large)
        if len(entry.payloads) > limits.COMMAND_BYTES:
            return await self.host.storage.in_thread(answer_for, entry, self.seat)
        return answer_for(entry, self.seat)

    def turn(self) -> AbstractAsyncContextManager[None]:
        """Wait for the sender's turn to read, and charge it for the time. Enter this once the body has come."""
        return self.host.pace.reading(self.sender)

    async def as_seat(self, id: str) -> "Call":
        """Return this call as another seat's.

        It goes through that seat's own filter, so it shows just what they see.
        """
        if id == THE_TABLE:
            return await self.as_the_table()
        if not self.sender.is_gm:
            raise Forbidden("Only a game master may look as another seat. Leave `as_seat` out.")
        if seat := (await self.host.storage.read(seats.of_campaign, self.sender.campaign)).get(id):
            return evolve(self, seat=seat.choosing(self.seat.standpoint.chosen))
        raise NotFound("`as_seat`: there is no such seat in this campaign. Use an id from its list of seats.")

    async def as_the_table(self) -> "Call":
        """Return this call as a viewer's in the seat's party.

        Unless a game master asks, it sees no more than they do.
        """
        own = await self.campaign.place(self.seat)
        table = Seat(THE_TABLE, own.campaign, "The table", "viewer", in_party=own.party)
        if not own.is_gm:
            table = replace(own, id=THE_TABLE, name=table.name)
        return evolve(self, seat=await self.campaign.place(table))

    async def placed(self) -> "Call":
        """Return this call with its seat's standpoint.

        If the campaign doesn't load, a game master goes on without one, and so can still export or repair it.
        """
        try:
            return evolve(self, seat=await self.campaign.place(self.seat))
        except Unavailable:
            if not self.seat.is_gm:
                raise
            return self

    @asynccontextmanager
    async def job(self, kind: JobKind) -> AsyncIterator[Progress]:
        """Wait for a turn at a long job, and let this seat see how far it has come."""
        with self.host.jobs.running(self.seat, kind) as progress:
            async with self.host.pace.copying(self.seat):
                yield progress

    async def stream(self, limit: int, what: str) -> AsyncIterator[bytes]:
        """Yield the request's body in chunks, up to `limit` bytes. `what` names the body in a refusal."""
        too_large = TooLarge(f"{what} may be {byte_size(limit)} at most. Send a smaller one.")
        if int(self.request.headers.get("content-length", 0)) > limit:
            raise too_large
        size, chunks = 0, self.request.stream()
        while chunk := await _next_chunk(chunks):
            size += len(chunk)
            if size > limit:
                raise too_large
            yield chunk

    async def content(self, limit: int, what: str) -> bytes:
        return b"".join([chunk async for chunk in self.stream(limit, what)])

    async def json(self) -> Any:
        return read_json(await self.content(limits.COMMAND_BYTES, "A request"))


@frozen(kw_only=True)
class Endpoint:
    """A declared HTTP endpoint.

    Its handler takes a `Call`, the path's other parameters, and if it names them, a `query`, `body` or `key`.
    """

    method: str
    path: str
    who: Who
    status: int
    accepts: str | None
    """The media type of a body that the handler reads itself."""
    gives: str | None
    """The media type of a `Response` that the handler builds itself."""
    by_cookie: ByCookie | None
    """Finds the seat of a request that has no token."""
    takes_turn: bool
    """Whether the whole handler runs inside `Call.turn`, which is the default for a GET."""
    is_per_party: bool
    """Whether an owner's endpoint takes `in_party` too. Its seat is not placed, so the handler checks the party."""
    handler: Callable[..., Awaitable[Any]]
    hints: dict[str, Any]
    about: str
    """Its description in OpenAPI."""

    @property
    def parameters(self) -> list[str]:
        return re.findall(r"{(\w+)", self.path)

    @property
    def takes_as_seat(self) -> bool:
        """Whether it accepts `as_seat`.

        Every campaign read does, so a table's screen never needs a game master's data.
        """
        return self.method == "GET" and self.who in ("seat", "gm")

    @property
    def takes_in_party(self) -> bool:
        return self.who in ("seat", "gm") or self.is_per_party

    @property
    def described_path(self) -> str:
        """The path as OpenAPI writes it, without the router's `:path` on a parameter that may hold slashes."""
        return self.path.replace(":path}", "}")

    def route(self) -> Route:
        return Route(self.path, self._respond, methods=[self.method], name=self.handler.__name__)

    async def _respond(self, request: Request) -> Response:
        host: Host = request.app.state.host
        seat = _NOBODY
        try:
            seat, query = await self._authorize(request), dict(request.query_params)
            if self.takes_in_party and "in_party" in query:
                seat = seat.choosing(query.pop("in_party"))
            call = Call(request, host, seat, seat)
            if self.takes_as_seat and "as_seat" in query:
                call = await call.as_seat(query.pop("as_seat"))
                self._require_role(call.seat)
            arguments = await self._arguments(call, query)
            async with call.turn() if self.takes_turn else nullcontext():
                # A command's seat is placed when it is decided, once its idempotency key is known to be new.
                is_placed = self.who in ("seat", "gm") and ("key" not in self.hints or _is_a_preview(arguments))
                answer = await self.handler(await call.placed() if is_placed else call, **arguments)
        except ClientDisconnect:
            return problem_response(Invalid("The request was cut short. Send it again."))
        except Exception as error:
            return problem_response(host.storage.problem_of(error, seat.campaign))
        if isinstance(answer, Response):
            answer.headers.update({name: value for name, value in _PRIVATE.items() if name not in answer.headers})
            return answer
        if answer is None:
            return Response(status_code=self.status)
        body, headers = msgspec.json.encode(answer), _PRIVATE
        if len(body) >= WORTH_COMPRESSING and accepts_gzip(request):
            body = (
                gzipped(body) if len(body) < _GZIP_IN_A_THREAD_FROM else await host.storage.in_job_thread(gzipped, body)
            )
            headers = headers | {"Content-Encoding": "gzip"}
        return Response(body, self.status, headers, "application/json")

    async def _authorize(self, request: Request) -> Seat:
        if self.who == "anyone":
            return _NOBODY
        if self.by_cookie and request.cookies and "authorization" not in request.headers:
            return await self.by_cookie(request)
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not token.strip():
            raise Unauthorized("Send the header `Authorization: Bearer TOKEN`. A link holds its token after the `#`.")
        host: Host = request.app.state.host
        seat = await host.authenticate(token.strip(), request.path_params.get("campaign"))
        self._require_role(seat)
        return seat

    def _require_role(self, seat: Seat) -> None:
        if self.who == "owner" and not seat.is_owner:
            raise Forbidden("Only the server's owner may do this. Ask them.")
        if self.who == "gm" and not seat.is_gm:
            raise Forbidden("Only a game master may do this. Ask one.")

    async def _arguments(self, call: Call, query: dict[str, str]) -> dict[str, Any]:
        arguments = {name: value for name, value in call.request.path_params.items() if name in self.hints}
        if "query" in self.hints:
            in_path = {name: value for name, value in call.request.path_params.items() if name != "campaign"}
            given = query | in_path if issubclass(self.hints["query"], Query) else query
            arguments["query"] = validate(given, self.hints["query"], from_text=True)
        if "key" in self.hints:
            arguments["key"] = _idempotency_key(call.request)
        if "body" in self.hints:
            arguments["body"] = validate(await call.json(), self.hints["body"])
        return arguments


_declared: list[Endpoint] = []


def endpoint(
    method: str,
    path: str,
    who: Who,
    *,
    status: int = 200,
    accepts: str | None = None,
    gives: str | None = None,
    by_cookie: ByCookie | None = None,
    takes_turn: bool | None = None,
    is_per_party: bool = False,
    about: str | None = None,
) -> Callable[[Handler], Handler]:
    """Declare an HTTP endpoint. `Endpoint` describes the options, and `about` is by default the handler's docstring."""

    def declare(handler: Handler) -> Handler:
        hints = {name: with_extensions(hint) for name, hint in get_type_hints(handler, include_extras=True).items()}
        _declared.append(
            Endpoint(
                method=method,
                path=path,
                who=who,
                status=status,
                accepts=accepts,
                gives=gives,
                by_cookie=by_cookie,
                takes_turn=method == "GET" and who != "anyone" if takes_turn is None else takes_turn,
                is_per_party=is_per_party,
                handler=handler,
                hints=hints,
                about=about or handler.__doc__ or "",
            )
        )
        return handler

    return declare


def answers(
    query: type[Query[T]], **options: Any
) -> Callable[[Callable[P, Awaitable[T | Response]]], Callable[P, Awaitable[T | Response]]]:
    """Declare the endpoint for a `Query`, with any of `endpoint`'s other options. Its handler may take the `query`."""
    return endpoint("GET", query.url, query.who, gives=query.gives, about=query.__doc__, **options)


@cache
def endpoints() -> list[Endpoint]:
    """Return the server's own endpoints, and then those of the installed rule sets."""
    for package in ("campaign.server.routes", *(each.routes for each in installed().values() if each.routes)):
        import_features(package)
    return _declared


def _is_a_preview(arguments: dict[str, Any]) -> bool:
    return getattr(arguments.get("query"), "preview", False)


def _idempotency_key(request: Request) -> str | None:
    key = request.headers.get("idempotency-key")
    if key:
        # Headers are read as Latin-1. This makes a key in UTF-8 the same here as over the socket.
        with suppress(UnicodeError):
            key = key.encode("latin-1").decode()
    if key is not None and not 0 < len(key) <= limits.NAME_CHARACTERS:
        raise Invalid(f"`Idempotency-Key` must have 1 to {limits.NAME_CHARACTERS} characters.")
    return key


async def _next_chunk(chunks: AsyncIterator[bytes]) -> bytes:
    try:
        async with asyncio.timeout(BODY_SECONDS):
            return await anext(chunks, b"")
    except TimeoutError:
        raise Invalid(f"No more of this request came for {BODY_SECONDS:g} seconds. Send it again.") from None


def problem_response(problem: Problem) -> Response:
    headers = dict(_PRIVATE)
    if isinstance(problem, Unauthorized):
        headers["WWW-Authenticate"] = "Bearer"
    if "retry_after" in problem.extra:
        headers["Retry-After"] = str(problem.extra["retry_after"])
    return Response(msgspec.json.encode(problem.to_json()), problem.status, headers, "application/problem+json")


@asynccontextmanager
async def uploaded(call: Call, limit: int, what: str) -> AsyncIterator[Path]:
    """Save a large body in a scratch folder, and yield its path. The folder is removed when the block ends."""
    with scratch_folder(call.host.settings) as folder:
        async with await anyio.open_file(folder / "upload", "wb") as file:
            async for chunk in call.stream(limit, what):
                await file.write(chunk)
        yield folder / "upload"
