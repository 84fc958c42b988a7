"""A large fight on a slow phone: a player's sheet and the game master's page, in Chromium."""

import json
import shutil
from collections.abc import AsyncIterator
from typing import NamedTuple

from playwright.async_api import Browser, CDPSession, Page, async_playwright
from websockets.asyncio.client import connect

from benchmarks.figures import Comparison, Sample, Target
from benchmarks.logs import Folders
from benchmarks.ours import Campaign
from benchmarks.servers import OWNER_TOKEN, our_server
from benchmarks.sockets import Http
from benchmarks.wide.fifth_edition import heroes, heroes_of, raiders
from benchmarks.wide.page import button, gesture, when_shown
from benchmarks.wide.saga import do
from benchmarks.wide.timings import Timings
from benchmarks.workload import Workload
from events.seat import MAIN

_FOES, _LOADS, _TIMES = 30, 5, 7
_SLOWED = 4
_NETWORK = {"offline": False, "latency": 40, "downloadThroughput": 10e6 / 8, "uploadThroughput": 10e6 / 8}
_FIRST, _AGAIN = "First shown, nothing cached", "Shown again"
_ROLL, _DIALOG = "A roll, until it is shown", "From a tap to an attack's dialog with its odds"
_MILLISECONDS = {_FIRST: 600, _AGAIN: 300, _ROLL: 50, _DIALOG: 100}
_STATE_KILOBYTES = 100
_SETTLING_MILLISECONDS = 1500


class _Seat(NamedTuple):
    name: str
    token: str
    sign: tuple[str, str]
    """A selector and its text, which say that the page is there."""


def a_large_fight(campaign: Campaign) -> str:
    """The first hero has the turn. Return the token of the seat that plays her."""
    order = [*heroes_of(MAIN), *(f"raider-{each + 1}" for each in range(_FOES))]
    places = [{"character": id, "initiative": str(len(order) - place)} for place, id in enumerate(order)]
    cast = (*heroes(), raiders("raider", _FOES))
    for command in (do("start_session"), *cast, do("start_encounter", participants=places)):
        campaign.fetch("POST", "/commands", command)
    token: str = campaign.json("POST", "/seats", {"name": "Ana", "role": "player", "characters": order[:1]})["token"]
    return token


async def slow_phone(folders: Folders) -> AsyncIterator[Comparison | Timings]:
    timings = Timings(f"On a slow phone, in a fight of 4 heroes and {_FOES} foes", bounds=_MILLISECONDS)
    with our_server(folders.fresh()) as server:
        http = Http(server.port)
        id = http.json("POST", "/api/campaigns", OWNER_TOKEN, {"name": "The Sunken Keep", "game": "d20"})["id"]
        campaign = Campaign([server], Workload(), id)
        seats = [
            _Seat("A player's sheet", a_large_fight(campaign), (".deed", "Rapier")),
            _Seat("The game master's page", campaign.token(0), (".card", f"Raider {_FOES}")),
        ]
        socket = f"ws://127.0.0.1:{server.port}{campaign.path}/live"
        sizes = {
            "As the game master's page gets it": await _state_kilobytes(socket, seats[1], gzip=True),
            "As a player's does": await _state_kilobytes(socket, seats[0], gzip=True),
            "The game master's, unpacked": await _state_kilobytes(socket, seats[1], gzip=False),
            "A player's, unpacked": await _state_kilobytes(socket, seats[0], gzip=False),
        }
        async with async_playwright() as playwright:
            path = shutil.which("chromium")
            browser = await playwright.chromium.launch(executable_path=path, args=["--no-proxy-server"])
            for seat in seats:
                await _time_seat(timings, browser, seat, f"http://127.0.0.1:{server.port}/c/{id}#{seat.token}")
            await browser.close()
    yield timings
    samples = {name: [Sample(size)] for name, size in (sizes | {"Allowed": _STATE_KILOBYTES}).items()}
    yield Comparison("The state of that fight", "KB", samples, Target("Allowed", at_most=1))


async def _state_kilobytes(address: str, seat: _Seat, *, gzip: bool) -> float:
    async with connect(address, proxy=None) as socket:
        await socket.send(json.dumps({"type": "hello", "token": seat.token, "gzip": gzip}))
        return len(await socket.recv(decode=False)) / 1000


async def _time_seat(timings: Timings, browser: Browser, seat: _Seat, link: str) -> None:
    for load in range(_LOADS):
        page = await browser.new_page(viewport={"width": 390, "height": 844}, is_mobile=True, has_touch=True)
        await page.add_init_script(when_shown(*seat.sign))
        devtools = await page.context.new_cdp_session(page)
        for feature in (_FIRST, _AGAIN):
            await page.goto("about:blank")
            await page.wait_for_timeout(_SETTLING_MILLISECONDS)
            await _slow_down(devtools)
            await page.goto(link)
            timings.add(feature, seat.name, await page.evaluate("firstSeen"))
            if feature == _AGAIN:
                timings.add("The same, until it is known to be current", seat.name, await page.evaluate("firstShown"))
            await page.wait_for_timeout(_SETTLING_MILLISECONDS)
        if load == _LOADS - 1:
            await _time_gestures(timings, page, seat)
        await page.close()


async def _slow_down(devtools: CDPSession) -> None:
    await devtools.send("Network.enable")
    await devtools.send("Network.emulateNetworkConditions", _NETWORK)
    await devtools.send("Emulation.setCPUThrottlingRate", {"rate": _SLOWED})


async def _time_gestures(timings: Timings, page: Page, seat: _Seat) -> None:
    for _ in range(_TIMES):
        timings.add(_DIALOG, seat.name, await gesture(button(page, "Rapier"), "dialog .target .hint", "damage"))
        await button(page, "Close").click()
        await page.wait_for_timeout(_SETTLING_MILLISECONDS / 3)
    if not await page.get_by_label("Dice to roll").count():
        await page.get_by_role("navigation").get_by_role("button", name="Log").click()
    for number in range(_TIMES):
        await page.get_by_label("Dice to roll").fill(f"2d6 for luck {number}")
        await page.wait_for_timeout(_SETTLING_MILLISECONDS / 3)
        timings.add(_ROLL, seat.name, await gesture(button(page, "Roll"), ".entry-text, .dock", f"for luck {number}"))
