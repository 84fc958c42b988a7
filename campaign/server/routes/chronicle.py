"""The story retold: one game session's recap, and the whole campaign as a book."""

from functools import cache, partial
from pathlib import Path
from zoneinfo import ZoneInfo, available_timezones

from starlette.responses import Response

from campaign import limits
from campaign.files import plain_name
from campaign.history.passages import as_text
from campaign.history.recap import recap, write_up
from campaign.history.sessions import game_session
from campaign.problems import Forbidden, Invalid
from campaign.server.downloads import download_from_the_log
from campaign.server.endpoint import Call, answers
from campaign.server.routes.world import reading
from campaign.wire.history import BookQuery, RecapQuery
from campaign.world.link_parser import parse_with
from campaign.world.notes import rendered_long_recap, rendered_recap, write_ups_of
from events.store.log import END, Log

_zones = cache(available_timezones)


def _zone(name: str | None) -> ZoneInfo | None:
    if name and name not in _zones():
        raise Invalid("`zone`: there is no such time zone. Use a name such as Europe/Lisbon.", field="zone")
    return ZoneInfo(name) if name else None


@answers(RecapQuery)
async def read_recap(call: Call, query: RecapQuery) -> Response:
    media_type = {"html": "text/html", "text": "text/plain"}.get(query.format, "text/markdown")
    return Response(await recap_as(call, query), media_type=media_type)


async def recap_as(call: Call, query: RecapQuery) -> str:
    """Return a game session's recap for the call's seat, in the format that the query asks for."""
    storage, with_secrets = call.host.storage, call.seat.is_gm and query.secrets

    session = await storage.read_log(
        call.seat.campaign, lambda log: game_session(log, log.head(), call.seat, query.session)
    )
    write_ups = await reading(call, (await call.as_the_table()).seat, write_ups_of, session.number)

    def write(log: Log) -> str:
        zone, is_html = _zone(query.zone), query.format == "html"
        whole = partial(recap, with_secrets=with_secrets, zone=zone, links_pages=is_html, write_ups=write_ups)
        job = write_up if query.format == "write-up" else whole
        markdown = storage.workers.over(session.last - session.first, log, job, call.seat, session)
        return parse_with(storage.workers, as_text, markdown) if query.format == "text" else markdown

    told = await storage.read_log(call.seat.campaign, write)
    return await as_html(call, told) if query.format == "html" else told


async def as_html(call: Call, told: str) -> str:
    """Render a recap's Markdown, with links to the pages that the call's seat may read."""
    if len(told) <= limits.PAGE_CHARACTERS:
        return await reading(call, call.seat, lambda reader: rendered_recap(reader.guide, told))
    storage = call.host.storage
    return await storage.read_log(
        call.seat.campaign, lambda log: storage.workers.over(END, log, rendered_long_recap, call.seat, told)
    )


@answers(BookQuery, takes_turn=False)
async def export_book(call: Call, query: BookQuery) -> Response:
    table, zone = (await call.as_the_table()).seat, _zone(query.zone)
    if query.world and not call.seat.is_gm:
        raise Forbidden("Only a game master may have the book of the whole world. Leave `world` out.")
    name = await call.campaign.read(lambda loaded: loaded.state.campaign.name)

    def write(log: Log, file: Path) -> None:
        from campaign.world.book import Scope, write_book

        scope: Scope = "world" if query.world else "party" if call.seat.is_gm else "seat"
        call.host.storage.workers.over(END, log, write_book, table, file, zone, scope)

    return await download_from_the_log(call, f"{plain_name(name)}.html", "text/html", write, is_a_copy=True)
