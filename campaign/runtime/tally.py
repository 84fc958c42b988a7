"""What a node has done since it started. Plain numbers cost a command next to nothing, and name no campaign."""

from bisect import bisect_left
from collections import Counter

from campaign.problems import Problem
from campaign.runtime.commits import Results

BATCH_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 5.0)


class Tally:
    def __init__(self) -> None:
        self.commands = Counter({"done": 0, "unavailable": 0})
        """By `done`, or by the code of the refusal."""
        self.batches = [0] * (len(BATCH_SECONDS) + 1)
        """How many took up to each of `BATCH_SECONDS`, and how many longer."""
        self.batch_seconds = 0.0
        self.sockets_dropped = 0

    def count_batch(self, results: Results, seconds: float) -> None:
        self.batches[bisect_left(BATCH_SECONDS, seconds)] += 1
        self.batch_seconds += seconds
        for result in results:
            self.commands[result.code if isinstance(result, Problem) else "done"] += 1
