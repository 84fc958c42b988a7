"""Taking samples in turns, and saying how they compare."""

import time
from collections.abc import Awaitable, Callable, Mapping
from statistics import median
from typing import NamedTuple

from attrs import frozen

US = "campaign-server"


class Sample(NamedTuple):
    """One round's figure, and how much of a core the load client and the servers used meanwhile."""

    value: float
    client_cpu: float | None = None
    server_cpu: float | None = None


Samples = dict[str, list[Sample]]


async def in_turns(contenders: Mapping[str, Callable[[], Awaitable[Sample]]], rounds: int) -> Samples:
    """Each round starts with another contender, so that a change in the machine's mood falls on all alike."""
    names = list(contenders)
    samples: Samples = {name: [] for name in names}
    for round in range(rounds):
        first = round % len(names)
        for name in names[first:] + names[:first]:
            samples[name].append(await contenders[name]())
    return samples


class Stopwatch:
    def __enter__(self) -> "Stopwatch":
        self._began = time.perf_counter()
        return self

    def __exit__(self, *exception: object) -> None:
        self.seconds = time.perf_counter() - self._began
        self.milliseconds = self.seconds * 1000


@frozen
class Target:
    """A bound on the first contender's median, as a multiple of another's."""

    against: str
    at_least: float = 0
    at_most: float = float("inf")

    @classmethod
    def floor(cls, against: str, *, rate: float = 0, cost: float = float("inf")) -> "Target":
        """Within 5% of the ratio that release 0.2.0 had, of rates or of costs."""
        return cls(against, round(rate * 0.95, 3), round(cost * 1.05, 3))

    def is_met_by(self, ratio: float) -> bool:
        return self.at_least <= ratio <= self.at_most

    def __str__(self) -> str:
        return f"at least {self.at_least:g}x" if self.at_least else f"at most {self.at_most:g}x"


@frozen
class Comparison:
    title: str
    unit: str
    samples: Samples
    target: Target | None = None
    goal: Target | None = None
    """It is printed, but missing it fails no run."""

    def median(self, name: str) -> float:
        return median(sample.value for sample in self.samples[name])

    def ratio(self, name: str) -> float:
        return self.median(next(iter(self.samples))) / self.median(name)

    @property
    def is_missed(self) -> bool:
        return self.target is not None and not self.target.is_met_by(self.ratio(self.target.against))

    def __str__(self) -> str:
        return "\n".join([f"{self.title} ({self.unit})", *map(self._line, self.samples)])

    def _line(self, name: str) -> str:
        values, client_cpu, server_cpu = zip(*self.samples[name], strict=True)
        spread = f"{rounded(min(values))} to {rounded(max(values))}"
        line = f"  {name:<38}{rounded(self.median(name)):>9}  {spread:<19} "
        if None not in client_cpu:
            line += f"CPU: client {median(client_cpu):4.0%}, server {median(server_cpu):4.0%}  "
        if name != next(iter(self.samples)):
            line += f"ratio {self.ratio(name):.2f}"
        if self.target and self.target.against == name:
            line += f", target {self.target}: {'MISSED' if self.is_missed else 'met'}"
        if self.goal and self.goal.against == name:
            line += f", goal {self.goal}: {'met' if self.goal.is_met_by(self.ratio(name)) else 'not yet'}"
        return line.rstrip()


def rounded(value: float) -> str:
    """To three significant digits, which is more than any of these figures deserves."""
    return f"{float(f'{value:.3g}'):,.10g}"
