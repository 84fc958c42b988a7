from sqlalchemy import literal, select
from starlette.responses import Response

from campaign.runtime.live import stopping
from campaign.server.endpoint import Call, endpoint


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
