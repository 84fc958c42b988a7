import asyncio
import os
import platform
import sqlite3
import sys
from collections.abc import AsyncIterator, Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import psutil
from uvloop import new_event_loop

from benchmarks.figures import Comparison, Stopwatch
from benchmarks.logs import Folders
from benchmarks.measures.growth import large_cast, long_log
from benchmarks.measures.nodes import nodes
from benchmarks.measures.reading import reading
from benchmarks.measures.tables import batched, deliveries, latency, memory
from benchmarks.measures.wide import bestiary, characters, command_line, jobs, page, pages_of_a_world, play
from benchmarks.measures.writing import writing
from benchmarks.wide.acting import acting
from benchmarks.wide.awkward_pages import awkward_pages
from benchmarks.wide.compendium import compendium
from benchmarks.wide.costly import costly_input
from benchmarks.wide.parsers import Growth, parsers
from benchmarks.wide.parties import parties
from benchmarks.wide.phone import slow_phone
from benchmarks.wide.real_play import real_play
from benchmarks.wide.timings import Timings
from campaign.cli.serving import allow_many_sockets

Measure = Callable[[Folders], AsyncIterator[Comparison | Timings | Growth]]

_USUAL: tuple[Measure, ...] = (reading, writing, latency, deliveries, batched, memory, long_log, large_cast, nodes)
_WIDE: tuple[Measure, ...] = (
    play,
    acting,
    real_play,
    parties,
    bestiary,
    compendium,
    characters,
    jobs,
    command_line,
    page,
    slow_phone,
    pages_of_a_world,
    awkward_pages,
    parsers,
    costly_input,
)
_MEASURES = {measure.__name__: [measure] for measure in (*_USUAL, *_WIDE)} | {"wide": list(_WIDE)}
# A temporary folder is often in memory, where a synced commit costs nothing.
_FOLDER = Path(".bench")


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(_MEASURES)))
@click.option("--keep", is_flag=True, help=f"Keep the long logs in {_FOLDER}, and use any that are there.")
@click.option("--seed", type=click.IntRange(0), default=0, help="Play the wide measures on another saga.")
def main(names: Sequence[str], keep: bool, seed: int) -> None:
    """Run the measures that are named, or those that have peers and targets. `wide` names those from `play` on.

    The exit status is 1 if a target is missed.
    """
    allow_many_sockets()
    print(
        _machine(),
        "Each line gives the median of the rounds, their range, and the first line's ratio to it.\n",
        sep="\n",
    )
    _FOLDER.mkdir(exist_ok=True)
    with TemporaryDirectory(dir=_FOLDER) as scratch, asyncio.Runner(loop_factory=new_event_loop) as runner:
        folders = Folders(_FOLDER if keep else Path(scratch), Path(scratch), seed)
        with Stopwatch() as watch:
            missed = runner.run(_run([each for name in names for each in _MEASURES[name]] or _USUAL, folders))
    print(f"Finished in {watch.seconds:.0f} s.", f"Missed: {'; '.join(missed)}." if missed else "No target was missed.")
    sys.exit(bool(missed))


async def _run(measures: Sequence[Measure], folders: Folders) -> list[str]:
    missed = []
    for measure in measures:
        async for comparison in measure(folders):
            print(comparison, end="\n\n", flush=True)
            if comparison.is_missed:
                missed.append(comparison.title)
    return missed


def _machine() -> str:
    return (
        f"{platform.system()} on {platform.machine()}, {os.cpu_count()} cores, "
        f"{psutil.virtual_memory().total / 1024**3:.0f} GiB. "
        f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}."
    )


if __name__ == "__main__":
    main()
