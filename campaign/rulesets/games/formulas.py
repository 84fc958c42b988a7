"""A game's formulas and tests, which are dice notation and nothing more."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from random import Random
from typing import NamedTuple

from campaign.rulesets.kit import Invalid, dice
from campaign.rulesets.kit.dice import Sheet, Target, Throws, added_dice, dice_alone, look_up, roll_from

Values = Mapping[str, int]
"""Numbers for formulas to read, by name in lower case."""

TARGET, ACTOR, SOURCE = "target.", "actor.", "source."

_TEST = re.compile(r"\s*(>=|<=|!=|==|[=<>≥≤≠])\s*(.+)")
_SPELLINGS = {"==": "=", "≥": ">=", "≤": "<=", "≠": "!="}
_NEVER_ASKED = Random()


class Scope(Sheet):
    """Values layered over a sheet's, which also resolve `@actor.name` and `@target.name`."""

    def __init__(self, own: Values, sheet: Values, actor: Values | None = None, target: Values | None = None) -> None:
        super().__init__(sheet.owner if isinstance(sheet, Sheet) else "", own)
        self._sheet, self._others = sheet, {ACTOR: actor, TARGET: target}

    def __missing__(self, name: str) -> int:
        whose, dot, rest = name.partition(".")
        other = self._others.get(whose + dot) if dot else None
        return self._sheet[name] if other is None else other[rest]

    def source_of(self, name: str) -> tuple[Values, str]:
        whose, dot, rest = name.partition(".")
        other = self._others.get(whose.casefold() + dot)
        sheet, name = (self._sheet, name) if other is None else (other, rest)
        return sheet.source_of(name) if isinstance(sheet, Sheet) else (sheet, name)


@lru_cache(maxsize=4096)
def parse_formula(formula: str | int) -> dice.Notation:
    """Parse a formula. No house dialect applies, so a game means the same at every table."""
    try:
        notation = dice.parse(str(formula))
    except Invalid:
        notation = dice.parse(str(formula), is_stored=True)
    if notation.label:
        raise Invalid(f"“{notation.label[:60]}” is no part of a roll. Write a value as @name, or as @{{two words}}.")
    if notation.times > 1 or notation.secret or notation.blind:
        raise Invalid("This is one roll. Leave out what comes before it.")
    return notation


def new_roll_in(formula: str | int) -> dice.Notation:
    """Parse a formula that is being defined. Unlike a stored one, it may be refused for a likely slip."""
    dice.parse(str(formula))
    return parse_formula(formula)


@lru_cache(maxsize=4096)
def number_in(formula: str | int) -> dice.Notation:
    """Parse a formula, and refuse it if it has dice."""
    if dice_in(formula):
        raise Invalid("This is worked out, and never rolled. Leave the dice out.")
    return parse_formula(formula)


@lru_cache(maxsize=4096)
def dice_in(formula: str | int) -> dice.Notation | None:
    """Return the dice of a formula alone, or None if it has none."""
    return dice_alone(parse_formula(formula))


@lru_cache(maxsize=4096)
def thrown_again_in(formula: str | int) -> dice.Notation | None:
    """Return the dice of a formula that a critical throws a second time, if any."""
    return added_dice(parse_formula(formula))


class _Sizes(Throws):
    """A source of faces that notes the size of each die that it is asked for."""

    def __init__(self) -> None:
        super().__init__(_NEVER_ASKED, None)
        self.sizes: list[int] = []

    def take(self, number: int, faces: range) -> list[int]:
        self.sizes.append(len(faces))
        return super().take(number, faces)


def first_die_in(formulas: Iterable[str | int], values: Values) -> int:
    """Return the number of faces, which may be computed, of the formulas' first die, or 0 if there is none."""
    source = _Sizes()
    for thrown in filter(None, map(dice_in, formulas)):
        with suppress(Invalid):
            roll_from(thrown, values, source)
    return next(iter(source.sizes), 0)


def evaluate(formula: str | int, values: Values) -> int:
    """Evaluate a formula that has no dice."""
    if isinstance(formula, int):
        return formula
    return _worked_out(formula, *[look_up(name, values) for name in _names_in(formula)])


@lru_cache(maxsize=4096)
def _names_in(formula: str) -> list[str]:
    return sorted(number_in(formula).names)


@lru_cache(maxsize=4096)
def _worked_out(formula: str, *values: int) -> int:
    named = dict(zip(_names_in(formula), values, strict=True))
    return dice.roll(number_in(formula), values=named, rng=_NEVER_ASKED).total


class Test(NamedTuple):
    comparison: str
    formula: str

    def given(self, values: Values) -> Target:
        return Target(self.comparison, evaluate(self.formula, values))


@lru_cache(maxsize=4096)
def comparison_in(text: str) -> Test:
    """Parse a test, such as `>=15`, into its comparison and its formula."""
    if not (found := _TEST.fullmatch(text)):
        raise Invalid("A test is a comparison and a number, such as >=15 or <=@STR.")
    number_in(found[2])
    return Test(_SPELLINGS.get(found[1], found[1]), found[2].strip())


def reads_the_target(names: Iterable[str]) -> bool:
    return any(name.startswith(TARGET) for name in names)


def names_in(formulas: Iterable[str | int | None]) -> frozenset[str]:
    return frozenset().union(*(parse_formula(formula).names for formula in formulas if isinstance(formula, str)))
