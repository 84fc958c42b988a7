"""The first use of the shipped compendium, searching a full one, and what that costs those who never open it."""

import asyncio
from collections.abc import AsyncIterator
from functools import partial
from typing import Any

import msgspec

from benchmarks.figures import Comparison
from benchmarks.logs import Folders
from benchmarks.ours import Campaign
from benchmarks.servers import our_server
from benchmarks.wide import world
from benchmarks.wide.timings import Timings
from benchmarks.workload import Workload
from campaign import limits
from campaign.rulesets.games.files import shipped_file

_IMPORTING = "Importing 500 spells"
_STARTS = 3
_WORDS = "A grey wind rises from the marsh and goes where the caster points, as far as they can see. " * 8
_BLAST = "Each creature must succeed on a Dexterity saving throw or take 4d6 cold damage."
_SEARCHES = {
    "One name": "search=marsh+00042",
    "A letter that every name has": "search=m",
    "A class's spells up to level 3": "kind=spell&among=Druid&most_level=3",
    "The first 50, with their text": "search=m&limit=50&with_text=true",
}


def spell(number: int) -> dict[str, Any]:
    """Made up, in the fifth-edition database's shape. One in ten can be built."""
    return {
        "name": f"Marsh wind {number:05}",
        "level": number % 10,
        "school": {"name": "Evocation"},
        "classes": [{"name": "Druid"}],
        "duration": "Instantaneous",
        "desc": [_WORDS] if number % 10 else [_WORDS, _BLAST],
    }


def _import(campaign: Campaign, first: int) -> None:
    campaign.fetch("POST", "/compendium", msgspec.json.encode(list(map(spell, range(first, first + 500)))))


def _of_the_d20_game(campaign: Campaign) -> Campaign:
    campaign.fetch("POST", "/game", shipped_file("d20").encode())
    return campaign


async def compendium(folders: Folders) -> AsyncIterator[Timings | Comparison]:
    first = Timings("The compendium, first after a start, two seconds into play", 30)
    for _ in range(_STARTS):
        with our_server(folders.fresh()) as server:
            campaign = _of_the_d20_game(Campaign([server], Workload()))
            await asyncio.sleep(2)
            first.time("A search of every kind", "", partial(campaign.fetch, "GET", "/compendium?search=fire"))
            for kind in ("class", "spell", "gear"):
                first.time(f"Listing each {kind}", "", partial(campaign.fetch, "GET", f"/compendium?kind={kind}"))
    searches = Timings(f"Among {limits.COMPENDIUM_ENTRIES:,} entries", 30, {_IMPORTING: 1000})
    with our_server(folders.fresh()) as server:
        full, empty = (_of_the_d20_game(Campaign([server], Workload())) for _ in range(2))
        for start in range(0, limits.COMPENDIUM_ENTRIES, 500):
            searches.time(_IMPORTING, "", partial(_import, full, start))
        for name, query in _SEARCHES.items():
            searches.time(name, "", partial(full.fetch, "GET", f"/compendium?{query}"), 9)
        comparisons = await world.compare_play(full, empty, limits.COMPENDIUM_ENTRIES, "entries")
    yield first
    yield searches
    for comparison in comparisons:
        yield comparison
