"""The exact odds of a check and of a dog throw, found by applying the rule itself to every possible throw."""

import math
from collections.abc import Callable
from functools import lru_cache
from itertools import product

from campaign.rulesets.era import rules as era
from campaign.rulesets.kit import Pool
from campaign.rulesets.kit.odds import Plan


@lru_cache(maxsize=256)
def of_check(check: era.Opposed) -> float:
    return _chance(check.succeeds, era.CHECK_DICE, era.CHECK_DICE)


def of_dog_throw(skill: int, rating: int, swing: Pool) -> float:
    return _chance(lambda faces: era.dog_throw(skill, rating, faces).success, swing)


def _chance(succeeds: Callable[..., bool], *pools: Pool) -> float:
    Plan().charge(math.prod(pool.sides**pool.count for pool in pools), 3)
    throws = [list(product(pool.faces, repeat=pool.count)) for pool in pools]
    return sum(succeeds(*faces) for faces in product(*throws)) / math.prod(map(len, throws))
