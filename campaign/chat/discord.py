"""Discord's side of a webhook: its addresses, the size of its messages, and what its answers mean.

Nothing here repeats an address, or anything that its server said, since that may quote it.
"""

import asyncio
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.metadata import version
from typing import Literal, NamedTuple

import httpx2
import msgspec

from campaign.client.transport import is_local
from campaign.problems import Invalid

LONGEST_MESSAGE = 2000

_PATIENCE_SECONDS = 30.0
_LONGEST_PAUSE_SECONDS = 24 * 3600.0
_HOST = re.compile(rb"[\w.:-]+")
_DISCORD = re.compile(r"(.+\.)?discord(app)?\.(com|gg)")
_WEBHOOK = re.compile(r"/api(?:/v\d+)?(?P<route>/webhooks/\d+/[\w-]+)/?")
_DEAD_WEBHOOK = (10015, 50027)
"""Discord's codes for an unknown webhook, and for a wrong token."""
# Discord may block a client that doesn't name itself in this form.
_HEADERS = {"User-Agent": f"DiscordBot (pkg:generic/campaign-server, {version('campaign-server')})"}


class Answer(NamedTuple):
    """The result of posting a message, with the `pause` that Discord asks for before the next.

    `rejected` is about the one message, and `gone` about the webhook. `unrouted` is like `gone`, but without Discord's
    error code for it, so the service may only lack that path.
    """

    result: Literal["taken", "busy", "failed", "rejected", "gone", "unrouted"]
    pause: float = 0.0
    problem: str | None = None


def checked_address(pasted: str) -> str:
    advice = "In Discord, open the channel's settings, then Integrations and Webhooks, and use Copy Webhook URL."
    with suppress(httpx2.InvalidURL, ValueError):
        url = httpx2.URL(text := pasted.strip())
        is_address = url.scheme in ("http", "https") and _HOST.fullmatch(url.raw_host) and 0 < (url.port or 80) < 2**16
        is_webhook = not _DISCORD.fullmatch(url.host) or (url.scheme == "https" and _WEBHOOK.fullmatch(url.path))
        if is_address and is_webhook and len(text.split()) == 1:
            return text
    raise Invalid(f"That is not a webhook's address. {advice}", field="url")


def checked_user(pasted: str) -> str:
    """Validate and return a user's id: digits alone, so that in `<@...>` it can't be a role or anything else."""
    if re.fullmatch("[1-9][0-9]{16,18}", id := pasted.strip()) and int(id) < 2**63:
        return id
    advice = "In Discord, turn on Developer Mode under Settings and Advanced, open your profile, and use Copy User ID."
    raise Invalid(f"That is not a user's id, which has 17 to 19 digits. {advice}", field="user")


def size(text: str) -> int:
    """Return a text's length in UTF-16 units, the strictest way to count, by which an emoji is two."""
    return len(text.encode("utf-16-le")) // 2


def lines_that_fit(text: str) -> Iterator[str]:
    """Yield a text's lines, cut to fit a message: at a space, which leaves links whole, or failing that in a word."""
    for line in text.split("\n"):
        while size(line) > LONGEST_MESSAGE:
            most = line.encode("utf-16-le")[: 2 * LONGEST_MESSAGE].decode("utf-16-le", "ignore")
            if (cut := line.rfind(" ", 1, len(most) + 1)) < 0:
                # A backslash stays with what it escapes.
                cut = len(most) - (len(most) - len(most.rstrip("\\"))) % 2
            yield line[:cut]
            line = line[cut:].removeprefix(" ")
        yield line


async def send(address: str, content: str, users: Sequence[str] = ()) -> Answer:
    """Post a message to a webhook. It notifies these `users`, and nobody else whom its words may name."""
    message = {"content": content, "allowed_mentions": {"users": list(users)} if users else {"parse": []}}
    # Without `wait`, Discord says yes to a message that it then fails to save.
    given = httpx2.URL(address).copy_set_param("wait", "true")
    # A copied address names no version, and so gets version 6, whose waits are in milliseconds.
    webhook = _WEBHOOK.fullmatch(given.path)
    url = given.copy_with(path=f"/api/v10{webhook['route']}") if webhook else given
    answer = await _post(url, message)
    # Another service may copy Discord's paths, and have no versions.
    if answer.result == "unrouted" and url != given and not _DISCORD.fullmatch(url.host):
        return await _post(given, message)
    return answer


async def _post(url: httpx2.URL, message: object) -> Answer:
    # In a thread, since loading the certificate authorities would hold up every table.
    client = await asyncio.to_thread(
        httpx2.AsyncClient,
        headers=_HEADERS,
        trust_env=not is_local(str(url)),
        verify=url.scheme == "https",
        timeout=None,
    )
    try:
        async with client, asyncio.timeout(_PATIENCE_SECONDS), client.stream("POST", url, json=message) as reply:
            return await _understood(reply)
    except (httpx2.HTTPError, OSError):
        return Answer("failed", problem="The chat can't be reached. The server keeps trying.")


async def _understood(reply: httpx2.Response) -> Answer:
    status, headers = reply.status_code, reply.headers
    refill = headers.get("X-RateLimit-Reset-After") if headers.get("X-RateLimit-Remaining") == "0" else None
    if reply.is_success:
        return Answer("taken", _seconds(refill))
    body = await _body(reply)
    pause = _seconds(body.get("retry_after"), headers.get("Retry-After"), refill)
    if status == 429:
        return Answer("busy", pause)
    if status in (401, 404, 410):
        result: Literal["gone", "unrouted"] = "gone" if body.get("code") in _DEAD_WEBHOOK else "unrouted"
        return Answer(result, problem="This webhook is gone, so posting has stopped. Give a new one's address.")
    if status in (400, 413):
        return Answer("rejected", pause, f"The chat turned a message away, with status {status}. Use a text channel.")
    return Answer("failed", pause, f"The chat answered with status {status}. The server keeps trying.")


async def _body(reply: httpx2.Response) -> dict[str, object]:
    # A proxy in front of Discord may answer with a page that isn't JSON.
    with suppress(ValueError, RecursionError):
        return msgspec.json.decode(await anext(reply.aiter_bytes(4096), b""), type=dict[str, object])
    return {}


def _seconds(*given: object) -> float:
    """Return the first value that is a valid number of seconds, capped at a day, or else 0."""
    for each in given:
        with suppress(ValueError):
            if 0 <= (seconds := float(str(each))) < math.inf:
                return min(seconds, _LONGEST_PAUSE_SECONDS)
    return 0.0
