"""Requests that concern no campaign: health, the reference, what is installed, the clock and QR codes."""

from typing import Annotated, Any

from msgspec import Meta, Struct
from sqlalchemy import literal, select
from starlette.responses import Response

from campaign.clock import now
from campaign.engine.rulesets import installed, shipped_games
from campaign.engine.schemas import command_schemas
from campaign.runtime.live import stopping
from campaign.server.endpoint import Call, answers, endpoint
from campaign.wire.campaigns import CommandsQuery
from events.rulesets import DEFAULT_RULES


@endpoint("GET", "/healthz", "anyone")
async def check_health(call: Call) -> dict[str, str]:
    """Answers once the server can serve."""
    return {"status": "ok"}


@endpoint("GET", "/readyz", "anyone")
async def check_readiness(call: Call) -> dict[str, str]:
    """Answers 503 while the database is out of reach, or the server is stopping."""
    if call.host.is_stopping:
        raise stopping()
    await call.host.storage.read(lambda connection: connection.scalar(select(literal(1))))
    return {"status": "ready"}


@endpoint("GET", "/metrics", "owner", gives="text/plain")
async def read_metrics(call: Call) -> Response:
    """This node's figures, in the text format of Prometheus."""
    from campaign.server.metrics import exposition

    return Response(exposition(call.host), media_type="text/plain; version=0.0.4")


@endpoint("GET", "/api/openapi.json", "anyone")
async def describe_api(call: Call) -> dict[str, Any]:
    """This document."""
    from campaign.server.openapi import openapi

    return await call.host.storage.in_thread(openapi)


@answers(CommandsQuery)
async def describe_commands(call: Call, query: CommandsQuery) -> dict[str, dict[str, Any]]:
    return command_schemas(query.type)


class RuleSetInfo(Struct):
    name: str
    title: str
    about: str


class RuleSets(Struct):
    """`default` is the name that a new campaign takes if it is given none."""

    rulesets: list[RuleSetInfo]
    default: str


@endpoint("GET", "/api/rulesets", "owner")
async def list_rule_sets(call: Call) -> RuleSets:
    """The rule sets that are installed. A new campaign's `rules` is the name of one."""
    found = [RuleSetInfo(each.name, each.title, each.about) for each in installed().values()]
    return RuleSets(found, DEFAULT_RULES)


class ShippedGame(Struct):
    name: str
    title: str
    about: str
    rules: str


class ShippedGames(Struct):
    games: list[ShippedGame]


@endpoint("GET", "/api/games", "token")
async def list_games(call: Call) -> ShippedGames:
    """The games that come with the server. A new campaign's `game` is the name of one."""
    games = shipped_games().items()
    return ShippedGames([ShippedGame(name, each.title, each.about, rules) for name, (rules, each) in games])


class ServerTime(Struct):
    now: str


@endpoint("GET", "/api/time", "anyone")
async def tell_time(call: Call) -> ServerTime:
    """The server's clock. Music starts by it, so a device whose own clock is wrong can still keep in step."""
    return ServerTime(now())


class NewQrCode(Struct):
    """A link holds a token, so it travels in the body."""

    link: Annotated[str, Meta(min_length=1, max_length=500)]


class QrCode(Struct):
    """Each row has a 1 for a dark square and a 0 for a light one. The quiet border is included."""

    rows: list[str]


@endpoint("POST", "/api/qr", "token")
async def draw_qr_code(call: Call, body: NewQrCode) -> QrCode:
    """The QR code of a link, for a phone to scan."""
    import segno

    return QrCode(["".join(map(str, row)) for row in segno.make_qr(body.link).matrix_iter()])
