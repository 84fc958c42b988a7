"""Looking things up in a campaign's compendium, and bringing files into it."""

from collections.abc import Callable
from functools import partial
from operator import itemgetter
from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta, Struct

from campaign.rulesets.games.compendium.builder import is_an_option
from campaign.rulesets.games.compendium.definitions import DefineEntries
from campaign.rulesets.games.compendium.library import KINDS, Library
from campaign.rulesets.kit import (
    C,
    Name,
    NotFound,
    Refused,
    limits,
    listed,
    searchable,
)
from campaign.rulesets.kit.routes import (
    Call,
    Search,
    SeenEntry,
    answers,
    endpoint,
    read_upload,
)
from campaign.wire.games import CompendiumFileQuery, EntriesExportQuery, ImportReport
from events.games.compendium import Choice, Entry, EntryKind, Level
from events.games.game import Game
from projections.games.compendium import OwnEntry
from projections.games.sheet import game_in

T = TypeVar("T")


class CompendiumQuery(Struct):
    search: Annotated[str, Meta(max_length=limits.NAME_CHARACTERS)] = ""
    kind: EntryKind | None = None
    among: Annotated[Name | None, Meta(description="Only those on this list, such as a class's spells.")] = None
    least_level: Level | None = None
    most_level: Level | None = None
    limit: Annotated[int, Meta(ge=1, le=limits.COMPENDIUM_ENTRIES)] = 1_000
    with_text: Annotated[bool, Meta(description="Gives each entry's line of `text` too, and the `value` of gear.")] = (
        False
    )


class ListedEntry(Struct, omit_defaults=True):
    """`own` marks one that a game master added."""

    name: str
    kind: EntryKind
    lists: tuple[str, ...] = ()
    level: int | None = None
    own: bool = False
    text: str | None = None
    value: float | None = None


class Entries(Struct):
    entries: list[ListedEntry]
    count: int


@endpoint("GET", C + "/compendium", "seat")
async def search_compendium(call: Call, query: CompendiumQuery) -> Entries:
    """The entries whose names hold all the words of a `search`. Those that begin with it come first."""
    sought, start = Search.of(query.search), searchable(query.search.strip())
    wanted = Choice(name="", among=query.among, least_level=query.least_level, most_level=query.most_level)

    def search(library: Library, game: Game) -> Entries:
        every = library.listing((query.kind,) if query.kind else KINDS)
        found = [(searchable(it.name), it) for it in every.values()]
        if start:
            found = [(name, it) for name, it in found if sought.matches(name)]
        if wanted != Choice(name=""):
            found = [(name, it) for name, it in found if is_an_option(wanted, it.lists, it.level)]
        found.sort(key=itemgetter(0))
        found.sort(key=lambda each: not each[0].startswith(start))
        first = (it for _, it in found[: query.limit])
        entries = [ListedEntry(it.name, it.kind, it.lists, it.level, isinstance(it, OwnEntry)) for it in first]
        for each in entries if query.with_text else ():
            if entry := library.get(each.kind, each.name):
                each.text, each.value = entry.text, entry.value
        return Entries(entries, len(found))

    return await _reading(call, search)


@answers(EntriesExportQuery)
async def export_entries(call: Call) -> list[Entry]:
    return await _reading(call, lambda library, game: library.own_entries())


@endpoint("POST", C + "/compendium", "gm", accepts="application/octet-stream")
async def import_entries(call: Call, query: CompendiumFileQuery, key: str | None) -> SeenEntry | ImportReport:
    """Import a JSON file of spells or items, or of our own entries, as one entry. A `preview` changes nothing."""
    from campaign.rulesets.games.compendium.importing.files import read_entries
    from campaign.rulesets.games.compendium.importing.merge import merged

    content = await call.content(limits.ROSTER_BYTES, "A compendium")
    call.host.pace.spend(call.seat)
    offer = await read_upload(call, read_entries, content, query.encoding)
    async with call.turn():
        entries, report = await _reading(call, partial(merged, offer))
    if query.preview:
        return report
    if not entries:
        raise Refused("The compendium has all that is in this file, which has no wording to add.")
    command = {"type": DefineEntries.type, "entries": await call.host.storage.in_thread(_as_json, entries)}
    entry = await call.do(command, key, is_large=True)
    entry.outcome |= msgspec.to_builtins(report)
    return entry


def _as_json(entries: list[Entry]) -> object:
    return msgspec.json.decode(msgspec.json.encode(entries))


@endpoint("GET", C + "/compendium/{kind}/{name:path}", "seat")
async def read_entry(call: Call, kind: str, name: str) -> Entry:
    """One entry, as `define_entries` takes it."""
    kinds = [each for each in KINDS if each == kind]
    if not kinds:
        raise NotFound(f"An entry is a {listed(KINDS, 'or')}.")
    return await _reading(call, lambda library, game: library.with_wording(library.find(name, kinds, "name")))


async def _reading(call: Call, read: Callable[[Library, Game], T]) -> T:
    """Call `read` with the compendium and the game. The campaign is locked only to copy its own entries' names."""
    game, own = await call.campaign.read(lambda loaded: (game_in(loaded.state), dict(loaded.state[OwnEntry])))
    return await call.host.storage.read_log(
        call.seat.campaign, lambda log: read(Library(game.compendium, own, lambda: log), game)
    )
