"""Which result a roll gives, and what that deals. Acting and its odds both ask here."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache

from msgspec import Struct

from campaign.dice import Roll
from campaign.dice.modifiers import Target
from campaign.rulesets.games.formulas import Values, comparison_in, worked_out
from events.games.game import Action, Result

UNCONTESTED = Result(name="done", deals="full", success=True)
"""How an action with no `results` turns out."""
NO_RESULT = Result(name="no effect", success=False)


class Bar(Struct, frozen=True):
    """A result, with the numbers that its tests have against one target."""

    result: Result
    is_open: bool
    total: Target | None
    natural: Target | None
    shows: Sequence[tuple[int, Target]]

    def is_met(self, roll: Roll) -> bool:
        return (
            self.is_open
            and (self.total is None or self.total.matches(roll.total))
            and (self.natural is None or self.natural.matches(sum(roll.kept)))
            and all(test.matches(roll.landed.count(face)) for face, test in self.shows)
        )


def bars_of(action: Action, values: Values) -> list[Bar]:
    return [
        Bar(
            result,
            result.when is None or bool(worked_out(result.when, values)),
            comparison_in(result.total).given(values) if result.total else None,
            comparison_in(result.natural).given(values) if result.natural else None,
            [(int(face), comparison_in(test).given(values)) for face, test in result.shows.items()],
        )
        for result in action.results or (UNCONTESTED,)
    ]


def judge(bars: Sequence[Bar], roll: Roll) -> Result:
    return next((bar.result for bar in bars if bar.is_met(roll)), NO_RESULT)


def succeeds(action: Action, result: Result) -> bool:
    """For whoever acts. Unless the result says, that is to take full effect, or else to pass a test."""
    if result.success is not None:
        return result.success
    if any(each.deals != "none" or each.condition for each in action.results):
        return result.deals in ("full", "double") or result.condition is not None
    return result.has_tests != (action.rolled_by == "target") or (len(action.results) == 1 and not result.has_tests)


def plainest(action: Action, success: bool) -> Result:
    """What a forced success or failure is: a hit rather than a critical, and a miss rather than a fumble."""
    alike = [result for result in reversed(action.results) if succeeds(action, result) == success]
    usual = UNCONTESTED if success else NO_RESULT
    return min(alike, key=lambda result: result.deals == "double", default=usual)


def multiplier(damage_taken: Mapping[str, float], kind: str) -> Fraction:
    return _as_written(damage_taken.get(kind.lower(), 1))


@lru_cache(maxsize=256)
def _as_written(number: float) -> Fraction:
    """0.29 of 100 is 29, though the nearest float gives less."""
    return Fraction(str(number))


def dealt(thrown: int, deals: str, by: Fraction) -> int:
    """One type of damage. For `double`, what is thrown holds the dice twice."""
    amount = 0 if deals == "none" else max(0, thrown) // (2 if deals == "half" else 1)
    return amount * by.numerator // by.denominator
