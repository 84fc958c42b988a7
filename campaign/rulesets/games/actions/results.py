"""Which result a roll gives, and how much damage that deals. Both play and odds use these rules."""

from collections.abc import Collection, Iterable, Mapping
from fractions import Fraction
from functools import lru_cache

from msgspec import Struct

from campaign.rulesets.games.formulas import Scope, Values, comparison_in, evaluate, parse_formula
from campaign.rulesets.kit.dice import COMPARISONS, Roll
from events.games.game import Action, Deals, Result

UNCONTESTED = Result(name="done", deals="full", success=True)
"""How an action with no `results` turns out."""
NO_RESULT = Result(name="no effect", success=False)
ALL = "all"
"""The type of damage that stands for every type."""
NATURAL = " natural"
"""The key of the fact that sums the kept dice. No formula can name it, so it shadows no value of a sheet's."""

Facts = dict[str, int]
"""What is known of dice that have fallen: `total`, each named die, and how many of them show a face."""


def facts_of(roll: Roll, name: str, wanted: Collection[str]) -> Facts:
    """Return the facts of one handful: some named dice, or the roll itself as `total`. Several handfuls' add up."""
    facts = {name: roll.total}
    for fact in wanted:
        whose, shows, face = fact.rpartition("shows ")
        if fact == NATURAL:
            facts[fact] = sum(roll.kept)
        elif shows and whose in ("", f"{name} "):
            facts[fact] = roll.landed.count(int(face))
    return facts


def together(first: Mapping[str, int], second: Mapping[str, int]) -> Facts:
    """Add up two sets of facts, name by name."""
    return {**first, **{name: first.get(name, 0) + value for name, value in second.items()}}


class Judge:
    """Picks an action's result from the facts of a roll.

    Odds ask about every way that the dice can fall, so each formula is cached by the facts that it reads.
    """

    def __init__(self, action: Action, tested: Values) -> None:
        self._results, self._tested = action.results or (UNCONTESTED,), tested
        self._numbers: dict[tuple[object, ...], int] = {}

    def result(self, facts: Facts) -> Result:
        """Return the first result whose tests pass. All are evaluated, so a broken one fails on any roll."""
        met = [result for result in self._results if self._is_met(result, facts)]
        return met[0] if met else NO_RESULT

    def _is_met(self, result: Result, facts: Facts) -> bool:
        is_met = result.when is None or bool(self._number(result.when, facts))
        if result.total:
            is_met &= self._passes(facts["total"], result.total, facts)
        if result.natural:
            is_met &= self._passes(facts[NATURAL], result.natural, facts)
        for face, test in result.shows.items():
            is_met &= self._passes(facts[f"shows {int(face)}"], test, facts)
        return is_met

    def _passes(self, number: int, test: str, facts: Facts) -> bool:
        comparison, formula = comparison_in(test)
        return bool(COMPARISONS[comparison](number, self._number(formula, facts)))

    def _number(self, formula: str, facts: Facts) -> int:
        if (key := (formula, *map(facts.get, parse_formula(formula).names))) not in self._numbers:
            self._numbers[key] = evaluate(formula, Scope(facts, self._tested))
        return self._numbers[key]


def succeeds(action: Action, result: Result) -> bool:
    """Whether a result is a success for the actor. Unless it says, that means full effect, or else a passed test."""
    if result.success is not None:
        return result.success
    if any(each.deals != "none" or _has_more_effect(each) for each in action.results):
        return result.deals not in ("none", "half") or _has_more_effect(result)
    return result.has_tests != (action.rolled_by == "target") or (len(action.results) == 1 and not result.has_tests)


def _has_more_effect(result: Result) -> bool:
    return bool(result.condition or result.damage or result.then)


def succeeds_for_the_roller(action: Action, result: Result) -> bool:
    return succeeds(action, result) != (action.rolled_by == "target")


def plainest(action: Action, success: bool) -> Result:
    """Return the result for a forced success or failure: a hit rather than a critical, a miss rather than a fumble."""
    alike = [result for result in reversed(action.results) if succeeds(action, result) == success]
    usual = UNCONTESTED if success else NO_RESULT
    return min(alike, key=lambda result: result.deals in ("double", "twice", "most"), default=usual)


def as_it_applies(action: Action, result: Result, values: Values) -> Result:
    """Among a ruled result and its namesakes, return the one whose `when` holds, such as for the action's level."""
    alike = [it for it in action.results if it.name == result.name and succeeds(action, it) == succeeds(action, result)]
    return next((each for each in alike if each.when and evaluate(each.when, values)), None) or (
        next((each for each in alike if not each.when), result) if result.when else result
    )


def result_named(action: Action, name: str) -> Result | None:
    return next((result for result in action.results if result.name.casefold() == name.casefold()), None)


def scaled(thrown: int, deals: Deals) -> int:
    """Scale the damage of one type by the share that a result deals.

    For `double`, `thrown` already holds the dice twice, and for `most` their highest faces.
    """
    amount = 0 if deals == "none" else max(0, thrown)
    return amount // 2 if deals == "half" else 2 * amount if deals == "twice" else amount


class Guard(Struct):
    """A character's damage multipliers, weaknesses and resistances, by type of damage in lower case."""

    multipliers: dict[str, set[Fraction]] = {}
    weakness: dict[str, int] = {}
    resistance: dict[str, int] = {}

    def multiply(self, damage_taken: Mapping[str, float]) -> None:
        for kind, by in damage_taken.items():
            self.multipliers.setdefault(kind.lower(), set()).add(_as_written(by))

    def felt(self, kind: str, amount: int) -> int:
        """Return the damage taken: after the greatest weakness and resistance, then each multiplier, lowest first."""
        if amount <= 0:
            return 0
        kinds = (kind.lower(), ALL)
        amount = max(0, amount + _greatest(self.weakness, kinds) - _greatest(self.resistance, kinds))
        for by in sorted({by for each in kinds for by in self.multipliers.get(each, ())}) if self.multipliers else ():
            amount = amount * by.numerator // by.denominator
        return amount


def _greatest(amounts: Mapping[str, int], kinds: Iterable[str]) -> int:
    return max(amounts.get(kind, 0) for kind in kinds) if amounts else 0


@lru_cache(maxsize=256)
def _as_written(number: float) -> Fraction:
    """Return the exact decimal that was written, so that 0.29 of 100 is 29, though the nearest float gives less."""
    return Fraction(str(number))
