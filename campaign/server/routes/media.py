"""Audio and pictures, which share one store and one rule of access."""

import asyncio
import hmac
import io
import re
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from weakref import WeakKeyDictionary

from sqlalchemy import Connection
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from campaign import limits, pictures
from campaign.archive.media import identify, not_audio, own_name, parts_of, storing
from campaign.problems import Forbidden, NotFound, Unauthorized
from campaign.runtime.host import Host
from campaign.runtime.loaded import LoadedCampaign
from campaign.server.endpoint import Call, answers, endpoint, uploaded
from campaign.server.routes.world import reading
from campaign.wire.campaigns import PICTURE_SIDES, AudioQuery, PictureQuery, StoredAudio, StoredPicture
from campaign.wire.query import C
from campaign.wire.tokens import hash_token
from campaign.world.pictures import is_in_view
from events.seat import Seat, owner_seat
from events.store import media, seats
from events.store.database import in_turns
from events.store.media import PART_BYTES, StoredFile
from projections.music import is_audible
from projections.pictures import is_a_portrait_in_sight
from projections.standpoints import with_standpoint

_ONE_RANGE = re.compile(r"bytes=(?:(?P<first>[0-9]{1,20})-(?P<last>[0-9]{1,20})?|-(?P<tail>[0-9]{1,20}))")
_REDUCTIONS_KEPT = 200

_reductions = WeakKeyDictionary[Starlette, dict[tuple[str, str, int], asyncio.Task[tuple[bytes, str]]]]()


@endpoint("POST", C + "/audio", "gm", status=201, accepts="audio/*")
async def upload_audio(call: Call) -> StoredAudio:
    """Store an audio file, for `add_track`. The same file always gets the same id."""

    def take_in(path: Path) -> StoredAudio:
        with path.open("rb") as content:
            if (file := identify(parts_of(content))).is_picture:
                raise not_audio()
            in_turns(call.host.storage.database, storing(call.seat.campaign, file, parts_of(content)))
        return StoredAudio(file.id, file.media_type, file.size)

    async with uploaded(call, limits.AUDIO_BYTES, "An audio file") as path:
        return await call.host.storage.in_job_thread(take_in, path)


@endpoint("POST", C + "/pictures", "seat", status=201, accepts="image/*")
async def upload_picture(call: Call) -> StoredPicture:
    """Store a PNG, JPEG, WebP, GIF, AVIF or HEIC, upright and without metadata. No player gets it until it is used."""
    if call.seat.role == "viewer":
        raise Forbidden("A viewer only watches. Ask the game master for a player's seat.")
    async with uploaded(call, limits.PICTURE_BYTES, "A picture") as path:
        return await store_picture(call, path.read_bytes)


async def store_picture(call: Call, read: Callable[[], bytes]) -> StoredPicture:
    """Strip a picture's metadata and store it, at the cost of the seat's quota."""
    storage = call.host.storage

    def take_in() -> StoredPicture:
        content = io.BytesIO(pictures.cleaned(read()))
        file = identify(parts_of(content))
        call.host.pace.spend_on_a_picture(call.seat, file.size)
        in_turns(storage.database, storing(call.seat.campaign, file, parts_of(content)))
        return StoredPicture(file.id, file.media_type, file.size, f"![[{own_name(file)}]]")

    async with call.turn(), call.host.pace.decoding(call.seat.campaign):
        return await storage.in_job_thread(take_in)


async def picture_within(call: Call, id: str, most_bytes: int) -> bytes | None:
    """Return a stored picture, or its small size if it is larger than `most_bytes`."""
    campaign = call.seat.campaign
    content = await call.host.storage.read_log(campaign, lambda log: media.picture(log.connection, campaign, id))
    return (await _reduced(call, id, PICTURE_SIDES["small"]))[0] if content and len(content) > most_bytes else content


@endpoint("POST", C + "/audio-cookie", "seat", status=204)
async def set_audio_cookie(call: Call) -> Response:
    """Set a cookie that is good only for reading audio, because a page's player can't send a header."""
    return _with_cookie(call, "audio")


@endpoint("POST", C + "/picture-cookie", "seat", status=204)
async def set_picture_cookie(call: Call) -> Response:
    """The same for pictures."""
    return _with_cookie(call, "pictures")


def _with_cookie(call: Call, folder: str) -> Response:
    response = Response(status_code=204)
    # Each seat has its own, since one browser may hold a game master's tab and a player's.
    response.set_cookie(
        f"audio-{call.seat.id}",
        _cookie_for(call.seat.token_hash),
        path=f"/api/campaigns/{call.seat.campaign}/{folder}",
        secure=call.request.headers.get("origin", "").startswith("https:"),
        httponly=True,
        samesite="strict",
    )
    return response


def _cookie_for(token_hash: str) -> str:
    """Return a seat's media cookie, which opens nothing else and stops working with the seat's link."""
    return hash_token(f"audio {token_hash}")


async def _seat_of_cookie(request: Request) -> Seat:
    host: Host = request.app.state.host
    campaign = request.path_params["campaign"]

    def holds(seat: Seat, token_hash: str) -> bool:
        given = request.cookies.get(f"audio-{seat.id}")
        return given is not None and hmac.compare_digest(given.encode(), _cookie_for(token_hash).encode())

    def look_up(connection: Connection) -> Seat | None:
        owner = owner_seat(campaign)
        if any(holds(owner, token_hash) for token_hash in host.owner.hashes(connection)):
            return owner
        held = (seat for seat in seats.of_campaign(connection, campaign).values() if holds(seat, seat.token_hash))
        return max(held, key=lambda seat: seat.is_gm, default=None)

    if campaign.isalnum() and (seat := await host.storage.read(look_up)):
        return seat
    raise Unauthorized("This cookie opens nothing here. Open the seat's link again, or ask for a new one.")


async def _file_in_view(call: Call, id: str, *, is_picture: bool) -> StoredFile:
    """Find a stored file, by the one rule of access: a seat gets it only if it may see something that uses it."""
    file = await call.host.storage.read(media.find, call.seat.campaign, id) if id.isalnum() else None

    def is_at_the_table(loaded: LoadedCampaign) -> bool:
        tables = map(loaded.state.of, with_standpoint(loaded.state, call.seat).standpoint.present)
        return any(is_audible(state, id) or is_a_portrait_in_sight(state, id) for state in tables)

    if file and file.is_picture == is_picture:
        if call.seat.is_gm or await call.campaign.read(is_at_the_table):
            return file
        if is_picture and await reading(call, call.seat, is_in_view, id):
            return file
    raise NotFound(f"There is no such {'picture' if is_picture else 'audio file'}. Use an id that this seat was given.")


# These two take no turn: a browser never asks again after a refusal, and a whole audience may share one seat.
@answers(AudioQuery, by_cookie=_seat_of_cookie, takes_turn=False)
async def read_audio(call: Call, id: str) -> Response:
    return _send(call, await _file_in_view(call, id, is_picture=False))


@answers(PictureQuery, by_cookie=_seat_of_cookie, takes_turn=False)
async def read_picture(call: Call, query: PictureQuery) -> Response:
    file = await _file_in_view(call, query.id, is_picture=True)
    if query.size == "full":
        return _send(call, file)
    headers = _caching(f"{query.id}-{query.size}")
    if call.request.headers.get("if-none-match") == headers["ETag"]:
        return Response(status_code=304, headers=headers)
    content, media_type = await _reduced(call, query.id, PICTURE_SIDES[query.size])
    return Response(content, headers=headers, media_type=media_type)


async def _reduced(call: Call, id: str, side: int) -> tuple[bytes, str]:
    """Return a smaller copy of a picture and its type.

    Concurrent requests share the work, and the latest are cached.
    """
    storage, campaign = call.host.storage, call.seat.campaign

    async def reduce() -> tuple[bytes, str]:
        async with call.host.pace.decoding(campaign):
            content = await storage.read_log(campaign, lambda log: media.picture(log.connection, campaign, id))
            return await storage.in_job_thread(pictures.reduced, content or b"", side)

    latest, wanted = _reductions.setdefault(call.request.app, {}), (campaign, id, side)
    work = latest[wanted] = latest.pop(wanted) if wanted in latest else asyncio.create_task(reduce())
    while len(latest) > _REDUCTIONS_KEPT:
        del latest[next(iter(latest))]
    try:
        content, media_type = await asyncio.shield(work)
    except Exception:
        latest.pop(wanted, None)
        raise
    if len(content) > PART_BYTES:
        latest.pop(wanted, None)
    return content, media_type


def _caching(tag: str) -> dict[str, str]:
    """Return headers that let a browser keep its copy but make it ask each time, so a revoked seat gets no more."""
    return {"ETag": f'"{tag}"', "Cache-Control": "private, no-cache"}


def _send(call: Call, file: StoredFile) -> Response:
    headers = {"Accept-Ranges": "bytes"} | _caching(file.id)
    if call.request.headers.get("if-none-match") == headers["ETag"]:
        return Response(status_code=304, headers=headers)
    asked = _asked_range(call.request.headers.get("range", ""), file.size)
    if asked is not None:
        if not asked:
            return Response(status_code=416, headers={"Content-Range": f"bytes */{file.size}"})
        headers["Content-Range"] = f"bytes {asked.start}-{asked.stop - 1}/{file.size}"
    span = asked or range(file.size)
    headers["Content-Length"] = str(len(span))
    content = () if call.request.method == "HEAD" else _stream(call, file.id, span)
    return StreamingResponse(content, 206 if asked else 200, headers, file.media_type)


def _asked_range(header: str, size: int) -> range | None:
    """Parse a Range header. None means the whole file, which RFC 9110 allows for any range that a server ignores."""
    if not (match := _ONE_RANGE.fullmatch(header)):
        return None
    if match["tail"]:
        return range(max(0, size - int(match["tail"])), size)
    return range(int(match["first"]), min(size, int(match["last"] or size) + 1))


async def _stream(call: Call, id: str, span: range) -> AsyncIterator[bytes]:
    for number in range(span.start // PART_BYTES, (span.stop - 1) // PART_BYTES + 1):
        part = await call.host.storage.read(media.read_part, call.seat.campaign, id, number)
        if part is None:  # Its campaign has just been deleted.
            return
        offset = number * PART_BYTES
        yield part[max(0, span.start - offset) : span.stop - offset]
