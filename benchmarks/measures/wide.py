"""Every feature, on a small campaign and on one of ten years."""

from collections.abc import AsyncIterator

from benchmarks.figures import Comparison
from benchmarks.logs import Folders
from benchmarks.ours import Campaign
from benchmarks.servers import our_server
from benchmarks.wide import terminal, world
from benchmarks.wide.bestiary import IMPORTING, fill_bestiary, time_bestiary
from benchmarks.wide.heroes import time_importing
from benchmarks.wide.jobs import JOB_BOUNDS, time_jobs, time_rebuilding
from benchmarks.wide.page import COLD_LOADS, time_page
from benchmarks.wide.play import time_commands, time_joining, time_questions, time_requests
from benchmarks.wide.stage import TEN_YEARS, staged
from benchmarks.wide.timings import INSTANT_MILLISECONDS, Timings
from benchmarks.workload import Workload
from campaign import limits
from tests.support.server import end_backups

_SESSIONS = {"3 game sessions": 3, "500 game sessions": 500}
_WITH_D20 = {"3 game sessions": (3, None), **TEN_YEARS}
_PAGE = dict.fromkeys(COLD_LOADS, 370) | {"The first visit to Charts": 250}


async def play(folders: Folders) -> AsyncIterator[Timings]:
    socket, http = Timings("Over the socket", INSTANT_MILLISECONDS), Timings("Over HTTP", INSTANT_MILLISECONDS)
    questions = Timings("Searches, filters and why", 30)
    for name, sessions in _SESSIONS.items():
        async with staged(folders, name, sessions) as stage:
            await time_joining(socket, stage)
            time_questions(questions, stage)
            time_requests(http, stage)
            await time_commands(socket, stage)
    yield socket
    yield http
    yield questions


async def bestiary(folders: Folders) -> AsyncIterator[Timings | Comparison]:
    timings = Timings("The bestiary", INSTANT_MILLISECONDS, bounds={IMPORTING: 1000})
    for name, sessions in _SESSIONS.items():
        async with staged(folders, name, sessions) as stage:
            time_bestiary(timings, name, stage.campaign)
    with our_server(folders.fresh()) as server:
        full, empty = Campaign([server], Workload()), Campaign([server], Workload())
        fill_bestiary(full)
        comparisons = await world.compare_play(full, empty, limits.CREATURES, "creatures")
    yield timings
    for comparison in comparisons:
        yield comparison


async def characters(folders: Folders) -> AsyncIterator[Timings]:
    timings = Timings("Importing a character", 1000)
    for name, sessions in _SESSIONS.items():
        async with staged(folders, name, sessions) as stage:
            time_importing(timings, name, stage.campaign)
    yield timings


async def jobs(folders: Folders) -> AsyncIterator[Timings]:
    taken, waits = (
        Timings("Long jobs", bounds=JOB_BOUNDS),
        Timings("Another campaign's slowest command meanwhile", 50),
    )
    for name, (sessions, game) in _WITH_D20.items():
        async with staged(folders, name, sessions, game) as stage:
            await time_jobs(taken, waits, stage)
        async with staged(folders, name, sessions, game) as stage:
            time_rebuilding(taken, stage)
    yield taken
    yield waits


async def command_line(folders: Folders) -> AsyncIterator[Timings]:
    served = Timings("The command line, with a server running", bounds=terminal.SERVED_BOUNDS)
    alone = Timings("The command line, without one", terminal.ALONE_BOUND)
    terminal.compile_as_installed()
    for name, (sessions, game) in _WITH_D20.items():
        async with staged(folders, name, sessions, game) as stage:
            terminal.time_verbs(served, name, stage.data, terminal.WITH_A_SERVER + (() if game else terminal.OF_ERA))
            terminal.time_verbs(served, name, stage.data, terminal.LONG, times=1)
        terminal.time_verbs(alone, name, stage.data, terminal.WITHOUT_A_SERVER)
        end_backups(stage.data)
    yield served
    yield alone


async def page(folders: Folders) -> AsyncIterator[Timings]:
    timings = Timings("The game master's page", bounds=_PAGE)
    for name, sessions in _SESSIONS.items():
        async with staged(folders, name, sessions) as stage:
            await time_page(timings, stage)
    yield timings


async def pages_of_a_world(folders: Folders) -> AsyncIterator[Timings | Comparison]:
    moving = Timings(f"A vault of {world.PAGES:,} notes", bounds=world.BOUNDS)
    reading = Timings(f"Among {world.PAGES:,} pages", 30)
    with our_server(data := folders.fresh()) as server:
        full, empty = Campaign([server], Workload()), Campaign([server], Workload())
        world.time_import(moving, full)
        world.time_reading(reading, full)
        comparisons = await world.compare_play(full, empty, world.PAGES, "pages")
    with our_server(data) as server:
        world.time_restart(moving, Campaign([server], Workload(), full.id))
    yield moving
    yield reading
    for comparison in comparisons:
        yield comparison
