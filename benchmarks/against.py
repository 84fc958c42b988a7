"""This tree beside an earlier commit's, on a campaign of one party. It counts processor time, which load sways less."""

import asyncio
import os
import subprocess
import sys
import tarfile
from collections.abc import Mapping
from contextlib import ExitStack
from functools import partial
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.figures import Comparison, Sample, Target, in_turns
from benchmarks.workload import require

_HERE = Path(__file__).parents[1]
_TITLES = {
    "replay": "Five replays of 5,000 entries",
    "opening": "Opening the campaign 100 times",
    "commands": "An evening of 500 commands, with seven sockets",
    "undo": "20 wounds, each undone",
}


def _start(tree: Path, data: Path) -> "subprocess.Popen[str]":
    command = [sys.executable, "-P", str(_HERE / "benchmarks/probe.py"), str(data)]
    environment = os.environ | {"PYTHONPATH": str(tree), "PYTHONHASHSEED": "0"}
    return subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


async def _sample(probe: "subprocess.Popen[str]", measure: str) -> Sample:
    assert probe.stdin and probe.stdout
    print(measure, file=probe.stdin, flush=True)
    require(answer := probe.stdout.readline(), "A probe has stopped.")
    return Sample(float(answer))


async def _compare(probes: Mapping[str, "subprocess.Popen[str]"], target: Target, rounds: int) -> bool:
    is_missed = False
    for measure, title in _TITLES.items():
        samples = await in_turns({name: partial(_sample, probe, measure) for name, probe in probes.items()}, rounds)
        print(comparison := Comparison(title, "ms", samples, target), end="\n\n", flush=True)
        is_missed |= comparison.is_missed
    return is_missed


@click.command()
@click.argument("commit")
@click.option("--at-most", default=1.05, show_default=True, help="The ratio past which the exit status is 1.")
@click.option("--rounds", type=click.IntRange(1), default=31, show_default=True)
def main(commit: str, at_most: float, rounds: int) -> None:
    """Compare replay, opening, commands and undo with those of COMMIT."""
    (folder := Path(".bench")).mkdir(exist_ok=True)
    with TemporaryDirectory(dir=folder.resolve()) as scratch, ExitStack() as stack:
        packed = subprocess.run(["git", "archive", commit], cwd=_HERE, stdout=subprocess.PIPE, check=True).stdout
        with tarfile.open(fileobj=BytesIO(packed)) as files:
            files.extractall(then := Path(scratch, "tree"), filter="data")
        trees = {"This tree": (_HERE, Path(scratch, "now")), commit: (then, Path(scratch, "then"))}
        probes = {name: stack.enter_context(_start(*places)) for name, places in trees.items()}
        sys.exit(asyncio.run(_compare(probes, Target(commit, at_most=at_most), rounds)))


if __name__ == "__main__":
    main()
