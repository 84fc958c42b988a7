"""Looking things up in a campaign's compendium."""

from collections.abc import Callable
from typing import Annotated, TypeVar, get_args

from msgspec import Meta, Struct

from campaign import limits
from campaign.history.terms import Search
from campaign.problems import NotFound
from campaign.prose import listed
from campaign.rulesets.games.compendium.building import is_an_option
from campaign.rulesets.games.compendium.library import Library
from campaign.server.endpoint import C, Call, endpoint
from campaign.wire.fields import Name
from events.entry import searchable
from events.games.compendium import Choice, Entry, EntryKind, Level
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
    with_text: Annotated[bool, Meta(description="Gives each entry's line of `text` too.")] = False


class ListedEntry(Struct, omit_defaults=True):
    """`own` marks one that a game master added."""

    name: str
    kind: EntryKind
    lists: tuple[str, ...] = ()
    level: int | None = None
    own: bool = False
    text: str | None = None


class Entries(Struct):
    entries: list[ListedEntry]
    count: int


@endpoint("GET", C + "/compendium", "seat")
async def search_compendium(call: Call, query: CompendiumQuery) -> Entries:
    """The entries whose names hold all the words of a `search`. Those that begin with it come first."""
    sought, start = Search.of(query.search), searchable(query.search.strip())
    wanted = Choice(name="", among=query.among, least_level=query.least_level, most_level=query.most_level)

    def search(library: Library) -> Entries:
        narrowed = (it for it in library.listing().values() if query.kind in (None, it.kind))
        named = ((searchable(it.name), it) for it in narrowed if is_an_option(wanted, it.lists, it.level))
        found = sorted(
            (not name.startswith(start), name, it) for name, it in named if not start or sought.matches(name)
        )
        entries = [ListedEntry(*each) for _, _, each in found[: query.limit]]
        for each in entries if query.with_text else ():
            each.text = entry.text if (entry := library.get(each.kind, each.name)) else None
        return Entries(entries, len(found))

    return await _reading(call, search)


@endpoint("GET", C + "/compendium/{kind}/{name:path}", "seat")
async def read_entry(call: Call, kind: str, name: str) -> Entry:
    """One entry, as `define_entries` takes it."""
    kinds = [each for each in get_args(EntryKind) if each == kind]
    if not kinds:
        raise NotFound(f"An entry is a {listed(get_args(EntryKind), 'or')}.")
    return await _reading(call, lambda library: library.find(name, kinds, "name"))


async def _reading(call: Call, read: Callable[[Library], T]) -> T:
    """The campaign is held only while the names of its own entries are copied, and not while files are read."""
    shipped, own = await call.campaign.read(
        lambda loaded: (game_in(loaded.state).compendium, dict(loaded.state[OwnEntry]))
    )
    return await call.host.storage.read_log(call.seat.campaign, lambda log: read(Library(shipped, own, lambda: log)))
