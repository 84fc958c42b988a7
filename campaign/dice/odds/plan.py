"""Planning an odds computation and estimating its cost, so that one which is too slow is refused before it starts.

Prices are in microseconds. They are fitted to measurements, and err on the high side.
"""

import math
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction
from typing import Any

from attrs import define, field

from campaign.dice.limits import LARGEST_NUMBER
from campaign.dice.odds import weights
from campaign.dice.odds.weights import MOST_RANKED_OUTCOMES, Weights
from campaign.dice.operators import COMPARISONS, OPERATORS, Value
from campaign.problems import Invalid

MOST_SECONDS = 2
_STEP_PRICE = 150
_MOST_OUTCOMES_TO_PEEK_AT = 20_000


_allowance = ContextVar[float]("allowance", default=MOST_SECONDS)


class TooExpensive(Invalid):
    """The odds would take longer to compute than is allowed."""

    pass


@contextmanager
def allowing(seconds: float) -> Iterator[None]:
    """Lower the time limit to `seconds` inside the block, for a caller that has somewhere better to run a long job."""
    token = _allowance.set(seconds)
    try:
        yield
    finally:
        _allowance.reset(token)


def too_dear() -> TooExpensive:
    return TooExpensive(
        f"These odds would take more than the limit of about {MOST_SECONDS} seconds to work out exactly. "
        "Use fewer dice, fewer sides or fewer modifiers."
    )


@define(eq=False)
class Step:
    """One distribution in a plan. Its bounds are known at once, and its weights once the plan has run."""

    low: Value
    high: Value
    size: int
    bits: float  # The bit length of its weights.
    is_whole: bool = True
    left_out: float = 0.0
    weights: Weights = field(factory=dict)

    def __attrs_post_init__(self) -> None:
        self.low, self.high = max(self.low, -LARGEST_NUMBER), min(self.high, LARGEST_NUMBER)
        if self.is_whole:
            self.size = max(min(self.size, int(self.high - self.low) + 1), 1)


class Plan:
    """A queue of deferred steps and their estimated cost. Adding a step past the time limit raises `TooExpensive`."""

    def __init__(self) -> None:
        self._price = 0.0
        self._pending: deque[tuple[Step, Callable[[], Weights]]] = deque()

    def charge(self, operations: float, price_each: float) -> None:
        """Add work to the estimated cost, and raise `TooExpensive` if that passes the limit."""
        # Dividing, because a count of operations can be too large for a float.
        if operations > (_allowance.get() * 1e6 - self._price) / price_each:
            raise too_dear()
        self._price += operations * price_each

    def add(self, step: Step, work: Callable[[], Weights], operations: float = 0, price_each: float = 1) -> Step:
        self.charge(1, _STEP_PRICE)
        self.charge(operations, price_each)
        self._pending.append((step, work))
        return step

    def run(self, step: Step) -> Weights:
        """Compute all pending steps, and return the weights of `step`."""
        while self._pending:
            waiting, work = self._pending.popleft()
            waiting.weights = work()
        return step.weights

    def peek(self, lay_out: Callable[[], Step]) -> Step:
        """Lay out and run a small part on which the rest of the plan depends, while all other steps wait."""
        waiting, self._pending = self._pending, deque()
        step = lay_out()
        if step.size > _MOST_OUTCOMES_TO_PEEK_AT:
            raise too_dear()
        self.run(step)
        self._pending = waiting
        return step

    def known(self, outcomes: Weights) -> Step:
        is_whole = all(isinstance(outcome, int) for outcome in outcomes)
        step = Step(min(outcomes), max(outcomes), len(outcomes), math.log2(sum(outcomes.values())), is_whole)
        return self.add(step, lambda: outcomes, len(outcomes), 2)

    def mapped(
        self, source: Step, function: Callable[[Any], Value], low: Value, high: Value, is_whole: bool = True
    ) -> Step:
        step = Step(low, high, source.size, source.bits, is_whole, source.left_out)
        return self.add(
            step, lambda: weights.mapped(source.weights, function), source.size, 0.7 if source.is_whole else 6
        )

    def combined(self, left: Step, symbol: str, right: Step) -> Step:
        corners = _corners(left, symbol, right)
        is_whole = left.is_whole and right.is_whole and symbol != "/"
        pairs, left_out = left.size * right.size, left.left_out + right.left_out
        step = Step(
            min(corners), max(corners), pairs, left.bits + right.bits, is_whole or symbol in COMPARISONS, left_out
        )
        price = (0.4 if is_whole else 6) + _multiplying(left.bits, right.bits)
        return self.add(step, lambda: weights.combined(left.weights, symbol, right.weights), pairs, price)

    def mixed(self, cases: Sequence[tuple[Fraction, Step]], left_out: float = 0.0) -> Step:
        steps = [step for _, step in cases]
        outcomes = sum(step.size for step in steps)
        chance_bits = math.lcm(*(chance.denominator for chance, _ in cases)).bit_length()
        bits = max(step.bits for step in steps) + chance_bits
        low, high = min(step.low for step in steps), max(step.high for step in steps)
        left_out += sum(float(chance) * step.left_out for chance, step in cases)
        step = Step(low, high, outcomes, bits, all(step.is_whole for step in steps), left_out)
        price = 0.3 + _multiplying(bits, bits / 2)
        return self.add(
            step, lambda: weights.mixed([(chance, case.weights) for chance, case in cases]), outcomes, price
        )

    def summed(self, number: int, die: Step) -> Step:
        if number == 1:
            return die
        totals = number * int(die.high - die.low) + 1
        step = Step(number * die.low, number * die.high, totals, number * die.bits, left_out=number * die.left_out)
        price = 0.2 + _multiplying(step.bits, die.bits)
        return self.add(step, lambda: weights.summed(number, die.weights), totals * (die.size + 3), price)

    def extreme(self, dice: Mapping[Step, int], *, highest: bool) -> Step:
        pick, outcomes = max if highest else min, sum(die.size for die in dice)
        bits = sum(die.bits * number for die, number in dice.items())
        left_out = sum(die.left_out * number for die, number in dice.items())
        low, high = pick(die.low for die in dice), pick(die.high for die in dice)
        step = Step(low, high, outcomes, bits, all(die.is_whole for die in dice), left_out)
        price = (8 if step.is_whole else 80) + _multiplying(bits, bits)

        def work() -> Weights:
            return weights.extreme([(die.weights, number) for die, number in dice.items()], highest=highest)

        return self.add(step, work, outcomes * len(dice), price)

    def ranked(self, dice: Mapping[Step, int], ranks: range, score: Callable[[Value], Value] | None) -> Step:
        """The sum, or the summed `score`, of the dice at `ranks`."""
        low, high = min(die.low for die in dice), max(die.high for die in dice)
        is_whole = all(die.is_whole for die in dice)
        outcomes = Step(low, high, sum(die.size for die in dice), 0, is_whole).size
        if outcomes > MOST_RANKED_OUTCOMES:
            raise too_dear()
        if score:
            low, high, is_whole = -1, 1, True
        kept, thrown = len(ranks), sum(dice.values())
        bits = sum(die.bits * number for die, number in dice.items())
        left_out = sum(die.left_out * number for die, number in dice.items())
        step = Step(kept * low, kept * high, math.comb(outcomes + kept - 1, kept), bits, is_whole, left_out)
        # icepool walks in from the nearer end, trying every way to share out the dice up to the last one kept.
        reach = min(thrown - ranks.start, ranks.stop)
        shares = math.prod(math.comb(min(number, reach) + 2, 2) for die, number in dice.items() if die.size > 1)
        spread = sum(number * int(die.high - die.low) for die, number in dice.items()) + 1
        sums = min(step.size, spread) if is_whole else step.size
        self.charge(outcomes * (shares + thrown * reach), 4 + bits / 500)
        self.charge(thrown**2, 0.3)
        price = (0.12 if is_whole else 3) * (1 + bits / 1000)

        def work() -> Weights:
            pool = [(die.weights, number) for die, number in dice.items()]
            return weights.ranked(pool, ranks, score or (lambda value: value))

        return self.add(step, work, outcomes * shares * sums, price)


def _corners(left: Step, symbol: str, right: Step) -> list[Value]:
    """Values between which every result lies."""
    if symbol in COMPARISONS:
        return [0, 1]
    if symbol in {"%", "mod"}:
        return [right.low, -right.low, right.high, -right.high]
    if "/" in symbol and right.low <= 0 <= right.high:
        return [-LARGEST_NUMBER, LARGEST_NUMBER]
    return [OPERATORS[symbol](a, b) for a in (left.low, left.high) for b in (right.low, right.high)]


def _multiplying(bits: float, other_bits: float) -> float:
    return bits * other_bits / 600_000 + (bits + other_bits) / 8_000
