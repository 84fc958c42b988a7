"""The arithmetic between dice."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction

from campaign.problems import Invalid
from campaign.rules.dice.limits import within_limit

Value = int | Fraction  # Fractions exist only inside floor, ceil and round.

OPERATORS: dict[str, Callable[[Value, Value], Value]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "/": Fraction,
}

FUNCTIONS: dict[str, Callable[[Value], Value]] = {
    "-": lambda value: -value,
    "abs": lambda value: max(value, -value),
    "floor": math.floor,
    "ceil": math.ceil,
    "round": lambda value: math.floor(value + Fraction(1, 2)),  # Python's own round sends 2.5 to 2.
}
ROUNDING = frozenset({"floor", "ceil", "round"})

COMPARISONS: dict[str, Callable[[Value, int], bool]] = {
    "=": operator.eq,
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
}


def calculate(left: Value, symbol: str, right: Value) -> Value:
    try:
        return within_limit(OPERATORS[symbol](left, right))
    except ZeroDivisionError:
        raise Invalid("This roll divides by zero. Change what comes after the /.") from None
