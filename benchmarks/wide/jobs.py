"""Long jobs, and what each does to the tables of another campaign on the same server."""

import asyncio
import time
from collections.abc import Callable, Iterator
from functools import partial

from benchmarks.ours import Campaign
from benchmarks.servers import OWNER_TOKEN
from benchmarks.wide.play import photo, roster
from benchmarks.wide.saga import do
from benchmarks.wide.stage import Stage
from benchmarks.wide.timings import Timings
from benchmarks.workload import Workload

ROLLS, BOOK, LUCK = "Every roll as CSV", "The chronicle as a book", "Luck for all time"
FIRST_BYTES = {download: f"{download}: its first bytes" for download in (ROLLS, BOOK)}
_WOUND, _SESSION = "Undoing a wound in the first game session", "Undoing the whole second game session"
_ENDLESS, _REBUILD = "An early undo whose effect never ends", "Rebuilding the snapshots"
_REBUILD_LATER = f"{_REBUILD} after that undo"
JOB_BOUNDS = {_WOUND: 1000, _SESSION: 1500, _ENDLESS: 1500, LUCK: 100, "Fork": 2000, "Import": 5000}
JOB_BOUNDS |= dict.fromkeys((_REBUILD, _REBUILD_LATER, ROLLS, BOOK), 2000) | dict.fromkeys(FIRST_BYTES.values(), 200)

_PAUSE_SECONDS = 0.01
_KEEPSAKE = 3
"""The entry that adds an item which nobody ever uses."""


def _jobs(stage: Stage) -> Iterator[tuple[str, Callable[[], object]]]:
    campaign, first = stage.campaign, stage.first_wound()
    get, post = partial(campaign.fetch, "GET"), partial(campaign.fetch, "POST")
    as_owner = partial(campaign.http.json, token=OWNER_TOKEN)
    exports, copies = list[bytes](), list[str]()
    shot, stored = photo(4000, 3000), list[str]()

    def wait_for_jobs() -> None:
        while jobs := as_owner("GET", "/api/jobs")["jobs"]:
            if problem := jobs[0]["problem"]:
                raise RuntimeError(problem)
            time.sleep(0.1)

    yield "A search that finds nothing", partial(get, "/log?search=basilisk")
    yield "The history of a value that never changed", partial(get, "/why?path=characters.hero-1.attributes.STR")
    yield "Previewing an undo in the first game session", partial(post, "/undo-preview", {"position": first})
    yield _WOUND, partial(post, "/commands", do("undo", position=first))
    yield "Redoing it", partial(post, "/commands", do("redo"))
    yield _SESSION, partial(post, "/commands", do("undo", session=2, cascade=True))
    yield "Redoing that", partial(post, "/commands", do("redo", position=stage.head))
    yield "The memorial, with every foe", partial(get, "/memorial?everyone=true")
    yield ROLLS, partial(get, "/rolls.csv")
    yield LUCK, partial(get, "/luck")
    yield "Uploading a photo of 12 megapixels", lambda: stored.append(campaign.json("POST", "/pictures", shot)["id"])
    yield "That photo for the first phone", lambda: get(f"/pictures/{stored.pop()}?size=small")
    yield BOOK, partial(get, "/book")
    yield "Heavy odds", partial(post, "/odds", do("roll", expression="40d20kh20"))
    yield "Fork", lambda: copies.append(campaign.json("POST", "/forks", {"name": "Another road"})["id"])
    yield "Export", lambda: exports.append(get("/export"))
    yield "Import", lambda: as_owner("POST", "/api/imports", body=exports.pop())
    yield "Deleting the fork, until it is answered", lambda: as_owner("DELETE", f"/api/campaigns/{copies.pop()}")
    yield "The rest of that deletion", wait_for_jobs
    yield _ENDLESS, partial(post, "/commands", do("undo", position=_KEEPSAKE))
    yield _REBUILD_LATER, partial(_rebuild, stage)
    yield "Importing a roster of 2,000", partial(post, "/roster?party=yes", roster(2000))
    yield "The state, with those 2,000", partial(get, "/state")


def _rebuild(stage: Stage) -> None:
    stage.campaign.http.json("POST", f"{stage.campaign.path}/rebuild", OWNER_TOKEN)


def time_rebuilding(jobs: Timings, stage: Stage) -> None:
    """It drops the index, and so needs a stage of its own."""
    jobs.time(_REBUILD, stage.name, partial(_rebuild, stage))


async def time_jobs(jobs: Timings, waits: Timings, stage: Stage) -> None:
    """The other campaign's six tables get a command every 10 ms, and `waits` takes the slowest of them."""
    neighbor = Campaign(stage.campaign.servers, Workload())
    async with neighbor.seated(6):
        for feature, job in _jobs(stage):
            waits.add(feature, stage.name, await time_beside(neighbor, partial(_time, jobs, stage, feature, job)))


def _time(jobs: Timings, stage: Stage, feature: str, job: Callable[[], object]) -> None:
    began = time.perf_counter()
    jobs.time(feature, stage.name, job)
    if feature in FIRST_BYTES:
        jobs.add(FIRST_BYTES[feature], stage.name, (stage.campaign.http.answered_at - began) * 1000)


async def time_beside(neighbor: Campaign, job: Callable[[], object]) -> float:
    """Play on in a campaign that is seated for as long as a job takes, and give its slowest command in milliseconds."""
    running = asyncio.create_task(asyncio.to_thread(job))
    latencies: list[float] = []
    while not running.done():
        latencies += await neighbor.crowd.play(neighbor.frames(1))
        await asyncio.sleep(_PAUSE_SECONDS)
    await running
    return max(latencies)
