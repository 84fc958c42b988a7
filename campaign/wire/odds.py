"""Requests and answers about the odds of rolls and commands."""

import math
from collections.abc import Mapping
from typing import Annotated, Any, Self

from msgspec import Meta, Struct

from campaign.wire.fields import Expression
from campaign.wire.history import AsSeat
from campaign.wire.query import C, Query

Chance = Annotated[float, Meta(description="From 0 to 1.")]


class CommandOddsQuery(Struct):
    as_seat: AsSeat | None = None


class Commands(Struct):
    commands: Annotated[list[dict[str, Any]], Meta(max_length=50)]


class Reading(Struct):
    """A roll in words, and what is around it. `names` are the values that it reads from a sheet."""

    reading: str
    label: str
    secret: bool
    blind: bool
    names: list[str]


class ReadingQuery(Query[Reading]):
    """How this campaign would understand a `roll`, or why it would refuse it. Nothing is rolled."""

    url = C + "/reading"
    roll: Expression


class Distribution(Struct):
    """The chance of each total. The longest runs of exploding dice are cut short, and `left_out` bounds their chance.

    If it is `open_above`, there is no highest total, and `max` is only the highest listed. `open_below` is for `min`.
    """

    mean: float
    min: int
    max: int
    distribution: dict[int, Chance]
    left_out: Chance
    open_above: bool = False
    open_below: bool = False

    @classmethod
    def of(cls, weights: Mapping[Any, float], left_out: float = 0.0) -> Self:
        """Build a distribution from the relative weight of each total."""
        whole, totals = sum(weights.values()), sorted(total for total, weight in weights.items() if weight)
        mean = sum(total * weight for total, weight in weights.items()) / whole
        return cls(mean, totals[0], totals[-1], {total: weights[total] / whole for total in totals}, left_out)

    def at_least(self, least: int) -> float:
        return min(math.fsum(chance for total, chance in self.distribution.items() if total >= least), 1.0)


class CountedEffect(Struct, omit_defaults=True):
    """An effect that will count. Its `name` is what `ignore` takes, and `through` is the one that includes it."""

    name: str
    character: str
    does: str
    through: str | None = None


class Odds(Struct, omit_defaults=True):
    """For an attack, `distribution` counts a miss as 0 damage, and `drop` is the chance that the target goes down.

    One that can land several `hits` on several `targets` has each one's odds, by id, beside those of them all.
    """

    chance: Chance | None = None
    distribution: Distribution | None = None
    on_hit: Distribution | None = None
    drop: Chance | None = None
    assumes: str | None = None
    results: dict[str, Chance] | None = None
    hits: Distribution | None = None
    targets: "dict[str, Odds] | None" = None
    effects: list[CountedEffect] = []
    roll: Distribution | None = None
    """Of the asker's own roll, where its chance rests on a number that they don't know."""


class OddsOrProblem(Struct, omit_defaults=True):
    odds: Odds | None = None
    problem: dict[str, Any] | None = None


class OddsOfEach(Struct):
    """In the order of the commands."""

    answers: list[OddsOrProblem]
