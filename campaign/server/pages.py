"""The browser's files. They hold no data: a page asks for that with the token in its link's fragment.

Their addresses hold a hash of them all, so a browser keeps them for good and still never mixes two releases.
"""

import gzip
from functools import cache
from hashlib import sha256
from pathlib import Path
from string import Template
from typing import NamedTuple

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

_WEB = Path(__file__).parent.parent / "web"
# Not `mimetypes`: on Windows it reads the registry, which often calls JavaScript plain text.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "media-src 'self' blob:",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Vary": "Accept-Encoding",
}


class _Site(NamedTuple):
    version: str
    page: bytes
    files: dict[str, bytes]


@cache
def _site() -> _Site:
    paths = sorted(path for path in _WEB.rglob("*") if path.suffix in _MEDIA_TYPES)
    files = {path.relative_to(_WEB).as_posix(): path.read_bytes() for path in paths}
    version = sha256(repr(files).encode()).hexdigest()[:12]
    root = f"/web/{version}"
    # Naming every module in the page saves the browser a round trip for each level of imports.
    links = [f'<link rel="stylesheet" href="{root}/{name}">' for name in files if name.endswith(".css")]
    links += [f'<link rel="modulepreload" href="{root}/{name}">' for name in files if name.endswith(".js")]
    page = Template((_WEB / "index.html").read_text("utf-8")).substitute(root=root, links="\n".join(links))
    return _Site(version, page.encode(), files)


_compressed = cache(gzip.compress)


def _send(request: Request, content: bytes, media_type: str, caching: str) -> Response:
    headers = _HEADERS | {"Cache-Control": caching}
    if "gzip" in request.headers.get("accept-encoding", ""):
        return Response(_compressed(content), 200, headers | {"Content-Encoding": "gzip"}, media_type)
    return Response(content, 200, headers, media_type)


async def _page(request: Request) -> Response:
    return _send(request, _site().page, "text/html", "no-cache")


async def _file(request: Request) -> Response:
    site, name = _site(), request.path_params["name"]
    if request.path_params["version"] != site.version or name not in site.files:
        raise HTTPException(404)
    return _send(request, site.files[name], _MEDIA_TYPES[Path(name).suffix], "public, max-age=31536000, immutable")


def page_routes() -> list[BaseRoute]:
    return [Route("/", _page), Route("/c/{campaign}", _page), Route("/web/{version}/{name:path}", _file)]
