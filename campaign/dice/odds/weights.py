"""Arithmetic on whole-number weights: in how many ways each outcome can come up."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from campaign.dice.operators import Value, calculate

Weights = Mapping[Any, int]

MOST_RANKED_OUTCOMES = 250  # icepool recurses once for each outcome of a pool.


def mapped(weights: Weights, function: Callable[[Any], Value]) -> Weights:
    result: defaultdict[Value, int] = defaultdict(int)
    for outcome, weight in weights.items():
        result[function(outcome)] += weight
    return result


def combined(left: Weights, symbol: str, right: Weights) -> Weights:
    result: defaultdict[Value, int] = defaultdict(int)
    for first, first_weight in left.items():
        for second, second_weight in right.items():
            result[calculate(first, symbol, second)] += first_weight * second_weight
    return result


def mixed(cases: Sequence[tuple[Fraction, Weights]]) -> Weights:
    """The weights of a mixture of distributions, each with its chance."""
    scales = [chance / sum(weights.values()) for chance, weights in cases]
    denominator = math.lcm(*(scale.denominator for scale in scales))
    result: defaultdict[Value, int] = defaultdict(int)
    for scale, (_, weights) in zip(scales, cases, strict=True):
        factor = int(scale * denominator)
        for outcome, weight in weights.items():
            result[outcome] += weight * factor
    return result


def summed(number: int, die: Weights) -> Weights:
    """The sum of like dice, by J. C. P. Miller's recurrence for a power of a polynomial.

    Its cost grows with the number of dice, where adding them one by one, as icepool does, grows with its square.
    """
    low, high = min(die), max(die)
    steps = [(outcome - low, weight) for outcome, weight in die.items() if outcome != low]
    ways = [die[low] ** number]
    for index in range(1, number * (high - low) + 1):
        terms = (((number + 1) * step - index) * weight * ways[index - step] for step, weight in steps if step <= index)
        ways.append(sum(terms) // (index * die[low]))
    return {number * low + index: weight for index, weight in enumerate(ways) if weight}


def extreme(dice: Sequence[tuple[Weights, int]], *, highest: bool) -> Weights:
    """The weights of the highest or lowest die. The highest is at most some outcome in as many ways as every die is."""
    result, ways_so_far, before = {}, [0] * len(dice), 0
    for outcome in sorted({outcome for die, _ in dice for outcome in die}, reverse=not highest):
        ways_so_far = [ways + die.get(outcome, 0) for ways, (die, _) in zip(ways_so_far, dice, strict=True)]
        ways = math.prod(ways**number for ways, (_, number) in zip(ways_so_far, dice, strict=True))
        if ways > before:
            result[outcome], before = ways - before, ways
    return result


def ranked(dice: Sequence[tuple[Weights, int]], ranks: range, score: Callable[[Any], Value]) -> Weights:
    """The summed scores of the dice at `ranks`, when they are lined up from low to high."""
    import icepool  # type: ignore[import-untyped]

    pool = icepool.Pool([one for die, number in dice for one in [icepool.Die(die)] * number])
    return _evaluated(icepool.evaluator.SumEvaluator(score), pool[ranks.start : ranks.stop])


def hands(number: int, die: Weights) -> Weights:
    """Every handful that like dice can show, sorted from low to high."""
    import icepool

    return _evaluated(icepool.evaluator.ExpandEvaluator(), icepool.Die(die).pool(number)) if number else {(): 1}


def _evaluated(evaluator: Any, pool: Any) -> Weights:
    """Evaluate an icepool pool, and clear its cache. Shared evaluators and pools would grow without end in a server."""
    import icepool

    result = dict(evaluator.evaluate(pool).items())
    icepool.Pool.clear_cache()
    return result
