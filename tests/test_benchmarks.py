import asyncio

import pytest

from benchmarks.logs import Folders
from benchmarks.wide.play import time_commands
from benchmarks.wide.stage import staged
from benchmarks.wide.timings import Timings


@pytest.mark.slow
def test_the_wide_benchmark_plays_every_command(tmp_path):
    async def play(timings):
        async with staged(Folders(tmp_path, tmp_path), "One game session", 1) as stage:
            await time_commands(timings, stage)

    asyncio.run(play(timings := Timings("Over the socket")))
    assert "The slowest kind" in timings.rows
