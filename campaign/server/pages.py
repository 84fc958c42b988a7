"""The browser's files. They hold no data: a page asks for that with the token in its link's fragment."""

from pathlib import Path

from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

_WEB = Path(__file__).parent.parent / "web"
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
}


async def _page(request: Request) -> Response:
    return FileResponse(_WEB / "index.html", headers=_HEADERS)


def page_routes() -> list[BaseRoute]:
    return [Route("/", _page), Route("/c/{campaign}", _page), Mount("/web", StaticFiles(directory=_WEB))]
