"""For a player between game sessions: what is new, and what their device keeps for when the server is off."""

from contextlib import suppress
from hashlib import sha256

from msgspec import json

from campaign import limits
from campaign.history.news import missed_play
from campaign.problems import NotFound, Problem
from campaign.server.endpoint import Call, answers, endpoint
from campaign.server.routes.chronicle import as_html, recap_as
from campaign.server.routes.world import reading
from campaign.wire.history import RecapQuery
from campaign.wire.query import C
from campaign.wire.visits import Copy, CopyRequest, News, NewsQuery
from campaign.wire.world import PageRead
from campaign.world.news import news
from campaign.world.reader import Reader
from events.store.log import Log


@answers(NewsQuery)
async def read_news(call: Call, query: NewsQuery) -> News:
    storage, seat = call.host.storage, call.seat
    head = min(seat.standpoint.head, await storage.read_log(seat.campaign, Log.head))
    after = min(query.after, head)
    found = await reading(call, seat, news, after, head)
    story = await storage.read_log(
        seat.campaign, lambda log: storage.workers.over(head - after, log, missed_play, seat, after, head)
    )
    found.story = await as_html(call, story) if story else ""
    return found


@endpoint("POST", C + "/copy", "seat", takes_turn=True)
async def read_copy(call: Call, body: CopyRequest) -> Copy:
    """The latest recap, and as many of these pages as this seat may still read and a device keeps. It saves nothing."""
    copy = Copy("")
    with suppress(NotFound):
        recap = await recap_as(call, RecapQuery(format="html", zone=body.zone))
        copy.recap = recap if len(recap) <= limits.COPY_BYTES else None
    copy.pages = await reading(call, call.seat, _pages, body.pages, limits.COPY_BYTES - len(copy.recap or ""))
    copy.digest = sha256(json.encode(copy)).hexdigest()[:32]
    return Copy(copy.digest, unchanged=True) if copy.digest == body.digest else copy


def _pages(reader: Reader, ids: list[str], room: int) -> list[PageRead]:
    """Return the readable pages that fit in `room` bytes, without their Markdown, since a copy is never edited."""
    pages = []
    for id in dict.fromkeys(ids):
        with suppress(Problem):
            page = reader.read(id)
            page.text, page.may_write, page.is_own = "", False, False
            if (size := len(json.encode(page))) <= room:
                pages.append(page)
                room -= size
    return sorted(pages, key=lambda page: page.id)
