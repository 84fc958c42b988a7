"""Serving the browser's files. They hold no data: a page asks for that with the token in its link's fragment.

Their addresses hold a hash of them all, so a browser caches them for good and still never mixes two releases. It caches
a seat's page too, so that the link opens while the server is off. That page checks `/release` itself.
"""

import gzip
import json
from base64 import b64encode
from functools import cache, partial
from hashlib import sha256
from html import escape
from pathlib import Path
from string import Template
from typing import NamedTuple

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from campaign.engine.permissions import STASH, TRAITS
from campaign.engine.rulesets import RuleSet, installed
from campaign.engine.schemas import command_schemas
from campaign.server.bundle import bundled, data_module, without_comments
from campaign.server.compression import accepts_gzip

ENTRIES = ("main.js", "public.js")
"""The bundle's entry points: the module that starts the page, and the one that it exports to rule sets."""

_WEB = Path(__file__).parent.parent / "web"
# Not `mimetypes`: on Windows it reads the registry, which often calls JavaScript plain text.
_MEDIA_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".webmanifest": "application/manifest+json",
}
_POLICY = (
    "default-src 'none'",
    "script-src 'self' {inline}",
    "worker-src 'self'",
    "style-src 'self'",
    "img-src 'self' blob:",
    "media-src 'self' blob:",
    "manifest-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
)
_HEADERS = {
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Vary": "Accept-Encoding",
}
_A_YEAR = "max-age=31536000"
_RELOAD = b"""const isAgain = performance.getEntriesByType("navigation")[0]?.type === "reload";
setTimeout(() => location.reload(), isAgain ? 5000 : 0);"""
"""A script that reloads a page cached from another release. It waits on a repeat, as nodes may run two releases."""


class _Site(NamedTuple):
    version: str
    page: bytes
    policy: str
    files: dict[str, bytes]


@cache
def _site() -> _Site:
    core = bundled(own_files(), *ENTRIES)
    added = {name: _rule_set_files(name, each.pages) for name, each in installed().items() if each.pages}
    files = core | {path: content for folder in added.values() for path, content in folder.items()}
    page = Template((_WEB / "index.html").read_text("utf-8"))
    rules = [(each.name, each.title, each.plays_anywhere) for each in installed().values()]
    opening = without_comments((_WEB / "opening.js").read_text("utf-8"))
    version = sha256(repr((files, page.template, opening, _POLICY, rules)).encode()).hexdigest()[:12]
    root = f"/web/{version}"
    everywhere = [_preloads(root, folder) for name, folder in added.items() if installed()[name].plays_anywhere]
    links = [
        _links(root, core),
        *everywhere,
        *(_template(root, installed()[name], folder) for name, folder in added.items()),
    ]
    imports = json.dumps({"imports": {"campaign": f"{root}/main.js"}})
    return _Site(
        version,
        page.substitute(root=root, opening=opening, imports=imports, links="\n".join(links)).encode(),
        "; ".join(_POLICY).format(inline=" ".join(map(_allowed, (opening, imports)))),
        files,
    )


def _allowed(script: str) -> str:
    return f"'sha256-{b64encode(sha256(script.encode()).digest()).decode()}'"


def _read(folder: Path, prefix: str) -> dict[str, bytes]:
    paths = sorted(path for path in folder.rglob("*") if path.suffix in _MEDIA_TYPES)
    return {prefix + path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def own_files() -> dict[str, bytes]:
    """Return the core's files, with the schemas and permissions that forms need while the server is away."""
    return _read(_WEB, "") | {
        "forms/schemas.js": data_module("schemas", command_schemas()),
        "forms/traits.js": f"export const traits = {json.dumps({**TRAITS, 'stash': STASH})};".encode(),
    }


def _rule_set_files(name: str, folder: Path) -> dict[str, bytes]:
    """Return a rule set's files. Only built-in ones are bundled, since other people's may use all of JavaScript."""
    files = _read(folder, f"rulesets/{name}/")
    return bundled(files, f"rulesets/{name}/index.js") if folder.is_relative_to(_WEB.parent) else files


def _links(root: str, files: dict[str, bytes], styles: str = 'rel="stylesheet"') -> str:
    """Return a link tag for each style sheet and module, which saves a round trip for each level of imports."""
    return "\n".join(
        f'<link {relation} href="{root}/{escape(name)}">'
        for suffix, relation in ((".css", styles), (".js", 'rel="modulepreload"'))
        for name in files
        if name.endswith(suffix)
    )


def _preloads(root: str, files: dict[str, bytes]) -> str:
    """Return tags that fetch files along with the page's own script, for a rule set that every campaign uses."""
    return _links(root, files, styles='rel="preload" as="style"')


def _template(root: str, ruleset: RuleSet, files: dict[str, bytes]) -> str:
    """Return a `<template>` of a rule set's links, which the page's script activates if the campaign uses it.

    Anyone may ask for a campaign's page, so the page itself can't say which rules are played. `data-active-in` lists
    the rules of the campaigns that load this rule set, with spaces between.
    """
    name = escape(ruleset.name)
    active_in = escape(" ".join(installed())) if ruleset.plays_anywhere else name
    anywhere = " data-anywhere" * ruleset.plays_anywhere
    return (
        f'<template{anywhere} title="{escape(ruleset.title)}" data-name="{name}" data-active-in="{active_in}"'
        f' data-module="{root}/rulesets/{name}/index.js">\n{_links(root, files)}\n</template>'
    )


_compressed = cache(partial(gzip.compress, compresslevel=6))


def _send(request: Request, content: bytes, media_type: str, caching: str) -> Response:
    headers = _HEADERS | {"Content-Security-Policy": _site().policy, "Cache-Control": caching}
    if accepts_gzip(request):
        return Response(_compressed(content), 200, headers | {"Content-Encoding": "gzip"}, media_type)
    return Response(content, 200, headers, media_type)


async def _page(request: Request) -> Response:
    return _send(request, _site().page, "text/html", "no-cache")


async def _seat_page(request: Request) -> Response:
    return _send(request, _site().page, "text/html", f"private, {_A_YEAR}")


async def _release(request: Request) -> Response:
    return _send(request, _site().version.encode(), "text/plain", "no-store")


async def _worker(request: Request) -> Response:
    """Serve the service worker from the root, since it controls only the folder that it comes from."""
    return _send(request, _worker_script(), "text/javascript", "no-cache")


@cache
def _worker_script() -> bytes:
    return (_WEB / "worker.js").read_bytes()


async def _file(request: Request) -> Response:
    site, name = _site(), request.path_params["name"]
    if request.path_params["version"] != site.version and name == ENTRIES[0]:
        return _send(request, _RELOAD, "text/javascript", "no-store")
    if request.path_params["version"] != site.version or name not in site.files:
        raise HTTPException(404)
    return _send(request, site.files[name], _MEDIA_TYPES[Path(name).suffix], f"public, {_A_YEAR}, immutable")


def page_routes() -> list[BaseRoute]:
    return [
        Route("/", _page),
        Route("/c/{campaign}", _seat_page),
        Route("/release", _release),
        Route("/worker.js", _worker),
        Route("/web/{version}/{name:path}", _file),
    ]
