"""The arithmetic between dice."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction

from campaign.dice.limits import within_limit
from campaign.problems import Invalid

Value = int | Fraction  # Fractions exist only inside floor, ceil and round.

COMPARISONS: dict[str, Callable[[Value, Value], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
}

OPERATORS: dict[str, Callable[[Value, Value], Value]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "/": Fraction,
    "mod": operator.mod,  # Takes the divisor's sign, as Avrae does.
    "%": lambda left, right: left - right * math.trunc(Fraction(left, right)),  # The dividend's sign: Roll20, Foundry.
}

FUNCTIONS: dict[str, Callable[[Value], Value]] = {
    "-": lambda value: -value,
    "abs": lambda value: max(value, -value),
    "floor": math.floor,
    "ceil": math.ceil,
    "trunc": math.trunc,
    "round": lambda value: math.floor(value + Fraction(1, 2)),  # Python's own round sends 2.5 to 2.
}
ROUNDING = frozenset({"floor", "ceil", "round", "trunc"})


def calculate(left: Value, symbol: str, right: Value) -> Value:
    if symbol in COMPARISONS:
        return int(COMPARISONS[symbol](left, right))
    try:
        return within_limit(OPERATORS[symbol](left, right))
    except ZeroDivisionError:
        raise Invalid("This roll divides by zero. Change what comes after the / or %.") from None
