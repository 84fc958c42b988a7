"""The answer to a question about odds."""

import math
from collections.abc import Mapping
from typing import Any, Self

from attrs import frozen


@frozen
class Distribution:
    """The chance of each total, from low to high.

    Exploding dice have no highest total, so their longest runs are cut short. `left_out` bounds the chance of those.
    """

    mean: float
    distribution: dict[int, float]
    left_out: float = 0.0

    @classmethod
    def of(cls, weights: Mapping[Any, int], left_out: float = 0.0) -> Self:
        whole = sum(weights.values())
        mean = sum(total * weight for total, weight in weights.items()) / whole
        return cls(mean, {total: weights[total] / whole for total in sorted(weights) if weights[total]}, left_out)

    @property
    def min(self) -> int:
        return next(iter(self.distribution))

    @property
    def max(self) -> int:
        return next(reversed(self.distribution))

    def at_least(self, least: int) -> float:
        return min(math.fsum(chance for total, chance in self.distribution.items() if total >= least), 1.0)
