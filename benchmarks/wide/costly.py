"""The costliest dice, games, rosters and monsters within the limits, and how long each keeps another campaign."""

from collections.abc import AsyncIterator, Iterator
from functools import partial

import msgspec

from benchmarks.logs import Folders
from benchmarks.ours import Campaign
from benchmarks.servers import OWNER_TOKEN, our_server
from benchmarks.sockets import Http
from benchmarks.wide.bestiary import monster
from benchmarks.wide.jobs import time_beside
from benchmarks.wide.saga import do
from benchmarks.wide.timings import Timings
from benchmarks.workload import Command, Workload

_ROSTER = "/roster?party=no"


def _formula(number: int) -> str:
    """As long as one may be, and unlike any other, so that none is found in a cache."""
    return "1+" * 495 + str(number)


def _roster(headings: str, cells: str, rows: int = 4_900) -> bytes:
    return "\n".join([f"Name,HP,{headings}", *(f"Guard {number}x,5,{cells}" for number in range(rows))]).encode()


def _inputs() -> Iterator[tuple[str, str, object]]:
    derived = {f"v{number}": _formula(number) for number in range(200)}
    gains = ({f"g{each}": _formula(1_000 + 12 * number + each) for each in range(12)} for number in range(20))
    results = [{"name": f"r{number}", "total": ">=1", "gain": gain} for number, gain in enumerate(gains)]
    action = do("define_action", character="sela", name="Ritual", roll="1d20", results=results)
    attributes = ",".join(f"Attribute: a{number}" for number in range(200))
    yield "The longest roll, 100 times over", "/commands", do("roll", expression="!rr 100 1d6" + "-{1}" * 247)
    yield "The odds of d1000000", "/odds", do("roll", expression="d1000000")
    yield "A game of 200 of the longest formulas", "/commands", do("set_game", game={"name": "A", "derived": derived})
    yield "An action of 240 of them", "/commands", action
    yield "A roster of 4,900 with 200 attributes each", _ROSTER, _roster(attributes, ",".join("1" * 200))
    yield "A roster of 10 MB of notes", _ROSTER, _roster("Notes", "é b" * 500)
    yield "3,500 monsters", "/bestiary", msgspec.json.encode(list(map(monster, range(3_500))))
    yield "One monster among a million blank lines", "/bestiary", b"\n" * 10**6 + msgspec.json.encode(monster(0))


def _acts() -> Iterator[tuple[str, str, list[Command], Command]]:
    """Each with the commands that set it up. Every foe's sheet differs, and the wound changes all that is derived."""
    hit = [{"name": "hit", "total": ">=@target.v199-@target.v199", "deals": "full"}]
    for targets, terms in ((48, 10), (200, 10), (48, 160)):
        derived = {f"v{number}": "@hp+1+" * terms + str(number) for number in range(200)}
        action = {"roll": "1d20", "damage": {"fire": "1d6"}, "results": hit}
        ids = [f"foe-{number}" for number in range(targets)]
        foes = [do("create_character", id=id, name=id, hp=100 + 10 * n, hidden=False) for n, id in enumerate(ids)]
        game = do("set_game", game={"name": "A", "derived": derived, "actions": {"blast": action}})
        name = f"An action on {targets}, 200 formulas {6 * terms} long"
        yield name, "/commands", [*foes, game], do("act", character="sela", action="blast", targets=ids)


async def costly_input(folders: Folders) -> AsyncIterator[Timings]:
    waits = Timings("Another campaign's slowest command beside costly input", 200)
    with our_server(folders.fresh()) as server:
        neighbor = Campaign([server], Workload())
        async with neighbor.seated(6):
            for name, path, setting_up, body in (*((name, path, [], body) for name, path, body in _inputs()), *_acts()):
                new = Http(server.port).json("POST", "/api/campaigns", OWNER_TOKEN, {"name": name, "game": "d20"})
                campaign = Campaign([server], Workload(), new["id"])
                for command in (do("create_character", id="sela", name="Sela", hp=9), *setting_up):
                    campaign.fetch("POST", "/commands", command)
                waits.add(name, "", await time_beside(neighbor, partial(campaign.fetch, "POST", path, body)))
    yield waits
