"""Every way that a roll can fall, for questions that look at the dice as well as the total."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import combinations_with_replacement
from random import Random

from campaign.dice.notation import Notation
from campaign.dice.odds.plan import Plan
from campaign.dice.rolling import Roll, roll_from
from campaign.dice.sources import Throws

_NEGLIGIBLE = 1e-13
"""Exploding dice go on for ever, so a run of throws is followed only while it is likelier than this."""


class _Unthrown(Exception):
    def __init__(self, number: int, faces: range) -> None:
        self.number, self.faces = number, faces


class _SoFar(Throws):
    def take(self, number: int, faces: range) -> list[int]:
        if len(self.thrown) + number > len(self.real or ()):
            raise _Unthrown(number, faces)
        return super().take(number, faces)


def every_throw(notation: Notation, values: Mapping[str, int]) -> Iterator[tuple[Roll, float]]:
    """Yield every way that a roll can fall, with its chance, by running the ordinary roller on each.

    The order within a handful makes no difference, so each combination of faces comes once.
    """
    plan, rng = Plan(), Random()
    pending: list[tuple[tuple[int, ...], float]] = [((), 1.0)]
    while pending:
        thrown, chance = pending.pop()
        try:
            yield roll_from(notation, values, _SoFar(rng, thrown)), chance
        except _Unthrown as wanted:
            if chance < _NEGLIGIBLE:
                continue
            number, faces = wanted.number, wanted.faces
            hands = math.comb(number + len(faces) - 1, number)
            plan.charge(min(hands, 10**9), 30 + 3 * (len(thrown) + number) + len(notation.expression))
            for hand in combinations_with_replacement(faces, number):
                orders = math.factorial(number) // math.prod(map(math.factorial, Counter(hand).values()))
                pending.append((thrown + hand, chance * (orders / len(faces) ** number)))
