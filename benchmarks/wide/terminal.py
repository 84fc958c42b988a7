"""The command line, from starting the process to its exit."""

import compileall
import subprocess
from functools import partial
from pathlib import Path

import campaign
import events
import projections
from benchmarks.wide.timings import Timings
from benchmarks.workload import require
from tests.support.server import CAMPAIGN, clean_environment

WITH_A_SERVER = (
    "--help",
    "roll 2d6",
    "odds 4d6kh3",
    "state",
    "do wound Mira 1",
    "undo",
    "log",
    "log --search basilisk",
    "why Mira hp.current",
    "recap",
    "sessions",
    "memorial",
    "luck 1",
)
OF_ERA = ("arrows Mira 40",)
WITHOUT_A_SERVER = ("state", "do wound Mira 1")
LONG = ("backup", "verify")

# Half of what 0.1.0 took, in milliseconds.
SERVED_BOUNDS = {f"campaign {line}": 150.0 for line in WITH_A_SERVER + OF_ERA} | {"campaign verify": 3000}
ALONE_BOUND = 435.0


def compile_as_installed() -> None:
    """An installer writes bytecode. A clone has none where PYTHONDONTWRITEBYTECODE is set."""
    for package in (campaign, events, projections):
        require(bool(compileall.compile_dir(package.__path__[0], quiet=1)), f"{package.__name__} didn't compile.")


def time_verbs(timings: Timings, column: str, data: Path, lines: tuple[str, ...], times: int = 5) -> None:
    def run(line: str) -> None:
        done = subprocess.run(
            [*CAMPAIGN, *line.split()], env=clean_environment(CAMPAIGN_DATA=str(data)), capture_output=True, text=True
        )
        require(done.returncode == 0, f"campaign {line} failed: {done.stderr}")

    for line in lines:
        timings.time(f"campaign {line}", column, partial(run, line), times)
