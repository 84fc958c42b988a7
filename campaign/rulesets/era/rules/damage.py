"""Damage against soak, die by die."""

from collections.abc import Sequence
from itertools import zip_longest

from attrs import frozen

from campaign.rulesets.kit import Pool

NO_SOAK = Pool(0, 1)
ARMORS = {
    "none": NO_SOAK,
    "leather": Pool(2, 4),
    "chain": Pool(3, 6),
    "banded": Pool(2, 8),
    "plate": Pool(2, 10),
    "full_plate": Pool(2, 12),
}


def stops(guard: int, blow: int) -> bool:
    return guard >= blow


@frozen
class Pair:
    """A damage die and the soak die that it met, if any was left for it."""

    blow: int
    guard: int | None

    @property
    def stopped(self) -> bool:
        return self.guard is not None and stops(self.guard, self.blow)

    def __str__(self) -> str:
        if self.guard is None:
            return f"{self.blow} unopposed"
        return f"{self.blow} {'stopped by' if self.stopped else 'past'} {self.guard}"


@frozen
class Soaked:
    """The result of one hit: each damage die, paired with its soak die."""

    pairs: tuple[Pair, ...]

    @property
    def damage(self) -> int:
        return sum(pair.blow for pair in self.pairs if not pair.stopped)

    @property
    def stopped(self) -> int:
        """How many damage dice the armor stopped."""
        return sum(pair.stopped for pair in self.pairs)

    def __str__(self) -> str:
        return ", ".join(map(str, self.pairs))


def soak(damage: Sequence[int], armor: Sequence[int]) -> Soaked:
    """Pair the dice from high to low. Both come with their modifiers applied, as `Pool.values` gives them."""
    blows, guards = sorted(damage, reverse=True), sorted(armor, reverse=True)
    return Soaked(tuple(Pair(blow, guard) for blow, guard in zip_longest(blows, guards[: len(blows)])))
