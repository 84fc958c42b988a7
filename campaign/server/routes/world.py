"""Endpoints for the world's pages, notes and vaults, and the `Reader` that they go through."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Concatenate, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

import msgspec
from starlette.responses import Response

from campaign import limits
from campaign.archive.scratch_space import scratch_folder
from campaign.archive.vaults import read_vault, write_vault
from campaign.commands.vaults import ImportVault
from campaign.engine.scene import require_room
from campaign.files import plain_name
from campaign.history.past import Past
from campaign.runtime.loaded import LoadedCampaign
from campaign.server.downloads import ZIP, Download
from campaign.server.endpoint import Call, answers, endpoint, uploaded
from campaign.wire import world as wire
from campaign.wire.query import C
from campaign.wire.validation import read_json, validate
from campaign.world import search
from campaign.world.appearances import appearances
from campaign.world.cache import PageCache
from campaign.world.knowledge import known_by, untold
from campaign.world.merge import merge
from campaign.world.notes import rendered_notes
from campaign.world.page_index import LinkResolver
from campaign.world.reader import Reader, cast_of, goals_of
from campaign.world.vaults import plan
from campaign.world.versions import page_history
from events.seat import Seat
from events.store import media
from events.store.database import in_turns
from events.store.log import Log
from projections.standpoints import chronicler, with_standpoint
from projections.state import State
from projections.views.audience import NOWHERE
from projections.views.entry import SeenEntry
from projections.world import Page

P = ParamSpec("P")
T = TypeVar("T")

_page_caches = WeakKeyDictionary[LoadedCampaign, PageCache]()
"""Each campaign's cache of parsed pages, which lasts for as long as the campaign is in memory."""


async def reading(
    call: Call, seat: Seat, work: Callable[Concatenate[Reader, P], T], *args: P.args, **kwargs: P.kwargs
) -> T:
    """Call `work` with a seat's `Reader` of the world as it is now, without holding up the campaign's commands."""

    def look(loaded: LoadedCampaign) -> Callable[[Log], Reader]:
        page_cache = _page_caches.setdefault(loaded, PageCache())
        reader = with_standpoint(loaded.state, seat, loaded.position)
        guide = LinkResolver(page_cache.page_index(loaded.state), reader, call.host.storage.workers)
        state = loaded.state.of(reader.party)
        cast, goals = cast_of(state, reader), goals_of(state, reader)
        table = chronicler(state, reader) if reader.is_gm else None
        return lambda log: Reader(log, page_cache, guide, cast, goals, table)

    def read(log: Log) -> tuple[Reader, T]:
        return (reader := reader_of(log)), work(reader, *args, **kwargs)

    storage, reader_of = call.host.storage, await call.campaign.read(look)
    reader, answer = await storage.read_log(seat.campaign, read)
    if (gists := reader.page_cache.gists).are_worth_saving:
        with _costing_only_speed(call):
            await storage.in_job_thread(
                gists.save, storage.database, seat.campaign, reader.guide.page_index.pages.values()
            )
    return answer


@contextmanager
def _costing_only_speed(call: Call) -> Iterator[None]:
    """Log a failure in the block and let the request go on, for work that only fills a cache."""
    try:
        yield
    except Exception as error:
        call.host.storage.problem_of(error, call.seat.campaign)


async def reading_at(
    call: Call, seat: Seat, at: int | None, work: Callable[Concatenate[Reader, P], T], *args: P.args, **kwargs: P.kwargs
) -> T:
    """Like `reading`, for the world as it was at a position, or as it is now if `at` is None."""

    def read(reader: Reader) -> T:
        return work(reader if at is None else reader.looking_back(_state_at(reader.log, call, at), at), *args, **kwargs)

    return await reading(call, seat, read)


def _state_at(log: Log, call: Call, at: int) -> State:
    past = Past(log, log.head(), call.host.storage.workers)
    past.require_reached(at)
    return past.state_at(at).of(call.seat.standpoint.party_at(at) or NOWHERE)


@answers(wire.PagesQuery)
async def list_pages(call: Call, query: wire.PagesQuery) -> wire.Pages:
    return await reading_at(call, call.seat, query.at, search.list_pages, query)


@answers(wire.ContentsQuery)
async def count_pages(call: Call, query: wire.ContentsQuery) -> wire.Contents:
    return await reading_at(call, call.seat, query.at, Reader.contents)


@answers(wire.PageQuery)
async def read_page(call: Call, query: wire.PageQuery) -> wire.PageRead:
    read = await reading_at(call, call.seat, query.at, Reader.read, query.id)
    if call.seat.is_gm and query.at is None:
        read.known_by = await call.campaign.read(lambda loaded: known_by(loaded.state, query.id, loaded.seats))
    if query.at is None:
        read.untold = await call.campaign.read(lambda loaded: untold(loaded.state_for(call.seat), query.id))
    return read


@answers(wire.VersionsQuery)
async def read_versions(call: Call, query: wire.VersionsQuery) -> wire.PageHistory:
    return await reading_at(call, call.seat, query.at, page_history, query)


@answers(wire.AppearancesQuery)
async def read_appearances(call: Call, query: wire.AppearancesQuery) -> wire.Appearances:
    before = query.before or (query.at and query.at + 1)
    return await reading_at(call, call.seat, query.at, appearances, query.id, before)


@endpoint("POST", C + "/page-preview", "seat", accepts="application/json")
async def preview_page(call: Call) -> wire.Rendered:
    """`{text}` as it would look on a page of this seat's. It changes nothing."""
    draft = validate(read_json(await call.content(limits.PAGE_COMMAND_BYTES, "A page")), wire.Draft)
    async with call.turn():
        return wire.Rendered(await reading(call, call.seat, Reader.preview, draft.text))


@endpoint("POST", C + "/page-merge", "seat", accepts="application/json")
async def merge_edits(call: Call) -> wire.Merged:
    """`{base, mine, theirs}` merged, for when `write_page` is refused for its `revision`. It saves nothing."""
    storage, content = call.host.storage, await call.content(3 * limits.PAGE_COMMAND_BYTES, "Three versions of a page")
    async with call.turn():
        edits = await storage.in_thread(lambda: validate(read_json(content), wire.Edits))
        return wire.Merged(await storage.in_job_thread(merge, edits.base, edits.mine, edits.theirs, call.seat.is_gm))


@answers(wire.NotesQuery)
async def search_notes(call: Call, query: wire.NotesQuery) -> wire.NotesFound:
    storage, at, own = call.host.storage, query.at, []
    if call.seat.is_gm and at is None:
        own = await call.campaign.read(lambda loaded: search.in_gm_notes(loaded.state, query.search))
    elif call.seat.is_gm and at:
        own = await storage.read_log(
            call.seat.campaign, lambda log: search.in_gm_notes(_state_at(log, call, at), query.search)
        )
    return wire.NotesFound(
        own + await storage.read_log(call.seat.campaign, search.in_the_log, call.seat, query.search, at)
    )


@answers(wire.RenderedNotesQuery)
async def render_notes(call: Call, query: wire.RenderedNotesQuery) -> wire.RenderedNotes:
    positions = set(map(int, query.positions.split(",")))
    return wire.RenderedNotes(await reading(call, call.seat, rendered_notes, positions))


@endpoint("POST", C + "/vault", "gm", accepts=ZIP)
async def import_vault(call: Call, query: wire.VaultQuery, key: str | None) -> SeenEntry | wire.VaultReport:
    """Import a zip of Markdown as one entry, whose outcome's `report` is what a `preview` gives."""
    storage, campaign = call.host.storage, call.seat.campaign
    async with uploaded(call, limits.VAULT_BYTES, "A vault") as file, call.host.pace.copying(call.seat):
        call.host.pace.spend(call.seat)
        held = set(await storage.read(media.every, campaign))
        vault = await storage.in_job_thread(
            storage.workers.run, partial(read_vault, file, query.name, held, is_preview=query.preview)
        )
        pages = await call.campaign.read(lambda loaded: dict(loaded.state[Page]))
        added, updated, unchanged, kept = await storage.in_job_thread(plan, vault.arrivals, pages)
        require_room(len(pages) + len(added), "pages", limits.PAGES)
        report = wire.VaultReport(
            added=[note.path for note in added],
            updated=[note.path for note, _ in updated],
            unchanged=len(unchanged),
            kept=[note.path for note in kept],
            left_out=vault.left_out,
            pictures=len(vault.filings),
        )
        if query.preview:
            return report
        await storage.in_job_thread(in_turns, storage.database, vault.storing(campaign))
        command = ImportVault(tuple(vault.arrivals), tuple(vault.filings))
        entry = await call.do(command, key)
        with _costing_only_speed(call):
            await reading(call, call.seat, Reader.gists)
    entry.outcome |= {"report": msgspec.to_builtins(report)}
    return entry


@answers(wire.VaultExportQuery, takes_turn=False)
async def export_vault(call: Call) -> Response:
    name = await call.campaign.read(lambda loaded: loaded.state.campaign.name)
    with ExitStack() as scratch:
        file = scratch.enter_context(scratch_folder(call.host.settings)) / "vault.zip"
        async with call.turn():
            await reading(call, call.seat, write_vault, file)
        return Download(file, f"{plain_name(name)}-vault.zip", scratch.pop_all())
