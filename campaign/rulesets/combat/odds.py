"""The exact odds of damage against soak, found by applying the rule itself to every possible throw."""

import math
from collections import Counter, defaultdict
from functools import lru_cache
from itertools import product

from attrs import frozen

from campaign.rulesets.combat import rules
from campaign.rulesets.kit import Pool
from campaign.rulesets.kit.odds import MOST_RANKED_OUTCOMES, Distribution, Plan, Weights, too_dear, weights


@frozen
class Attack:
    hit: float
    on_hit: Distribution
    damage: Distribution  # A miss counts as 0.
    drop: float | None  # None if nothing was said about the target's hit points.


@lru_cache(maxsize=256)
def of_damage(damage: Pool, armor: Pool = rules.NO_SOAK) -> Distribution:
    """Return the distribution of the damage that gets past the armor, given a hit."""
    plan = Plan()
    if not armor.count:
        plan.charge(damage.sides, 2)
        total = plan.summed(damage.count, plan.known(_die(damage)))
        return Distribution.of(plan.run(total))
    paired = min(damage.count, armor.count)
    _charge_for_soak(plan, damage, armor, paired)
    # Only the highest dice meet the armor, so hands that share those are put to the rule together.
    unpaired: defaultdict[tuple[int, ...], Counter[int]] = defaultdict(Counter)
    for hand, weight in weights.hands(damage.count, _die(damage)).items():
        unpaired[hand[len(hand) - paired :]][rules.soak(hand[: len(hand) - paired], ()).damage] += weight
    guards = weights.hands(armor.count, _die(armor))
    result: Counter[int] = Counter()
    for blows, rest in unpaired.items():
        through: Counter[int] = Counter()
        for guard, weight in guards.items():
            through[rules.soak(blows, guard).damage] += weight
        result.update(weights.combined(through, "+", rest))
    return Distribution.of(result)


def mean_damage(damage: Pool, armor: Pool) -> float:
    """Return the mean damage of a hit. Means add up, so pairing die by die is far cheaper than `of_damage`."""
    Plan().charge(damage.count * damage.sides * armor.sides, 3 + damage.count)
    mean = 0.0
    for rank in range(damage.count):
        guards = _ranked(armor, rank) if rank < armor.count else {(): 1.0}
        for (blow, chance), (guard, meeting) in product(_ranked(damage, rank).items(), guards.items()):
            mean += chance * meeting * rules.soak(blow, guard).damage
    return mean


def _ranked(pool: Pool, rank: int) -> dict[tuple[int, ...], float]:
    """Return the distribution of the die that has `rank` others above it, with each value as a hand of one."""

    def among_the_lowest(faces: int) -> float:
        low = faces / pool.sides
        return sum(math.comb(pool.count, n) * (1 - low) ** n * low ** (pool.count - n) for n in range(rank + 1))

    chances: defaultdict[tuple[int, ...], float] = defaultdict(float)
    for lower, face in enumerate(pool.faces):
        chances[(pool.value(face),)] += among_the_lowest(lower + 1) - among_the_lowest(lower)
    return chances


def of_attack(hit: float, damage: Pool, armor: Pool, drops: int | None = None) -> Attack:
    """Return an attack's odds. `hit` is the chance to hit, and `drops` the least damage that drops the target."""
    on_hit = of_damage(damage, armor)
    chances = {0: 1 - hit}
    for amount, chance in on_hit.distribution.items():
        chances[amount] = chances.get(amount, 0) + hit * chance
    drop = None if drops is None else hit * on_hit.at_least(drops)
    return Attack(hit, on_hit, Distribution.of(chances), drop)


def _die(pool: Pool) -> Weights:
    return Counter(pool.values(pool.faces))


def _charge_for_soak(plan: Plan, damage: Pool, armor: Pool, paired: int) -> None:
    for pool in (damage, armor):
        if pool.sides > MOST_RANKED_OUTCOMES:
            raise too_dear()
        plan.charge(math.comb(pool.count + pool.sides + 1, pool.sides), 1 + pool.count / 30)
    plan.charge(_hands(damage.count, damage), 5 + damage.count)
    plan.charge(_hands(paired, damage) * _hands(armor.count, armor), 3 + paired + armor.count / 20)
    plan.charge(_hands(damage.count, damage) * min(2**paired, _hands(armor.count, armor)), 0.4)


def _hands(count: int, pool: Pool) -> int:
    return math.comb(count + pool.sides - 1, count)
