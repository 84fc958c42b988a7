"""The ASGI application, which serves all but the websocket."""

import msgspec
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from campaign.runtime.host import Host
from campaign.server.deletions import Deletions
from campaign.server.endpoint import endpoints
from campaign.server.static_files import page_routes


def create_app(host: Host, deletions: Deletions, address: str) -> Starlette:
    """Build the application from the endpoints and the static files. Links begin with `address`."""
    routes = [*(each.route() for each in endpoints()), *page_routes()]
    app = Starlette(routes=routes, exception_handlers={HTTPException: _no_such_route})
    app.state.host, app.state.deletions, app.state.address = host, deletions, address
    # A redirect would be built from the Host header, and could carry a token elsewhere.
    app.router.redirect_slashes = False
    return app


async def _no_such_route(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    problem = {
        "title": error.detail,
        "status": error.status_code,
        "code": "not_found" if error.status_code == 404 else "invalid",
        "detail": "This server has no such request. /api/openapi.json lists those that it has.",
    }
    return Response(msgspec.json.encode(problem), error.status_code, error.headers, "application/problem+json")
