"""Iterators over the formulas of an action or an effect, each with its key, for planning and validation."""

from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from campaign.rulesets.games.formulas import comparison_in, parse_formula
from events.games.game import Action, BaseEffect, Effect, Result, RollChange

Sort = Literal["roll", "number", "test"]


class Written(NamedTuple):
    """One formula, with its key in the game's file."""

    key: str
    text: str | int
    sort: Sort
    """A `roll` may hold dice, a `number` may not, and a `test` is a comparison and a number."""

    @property
    def names(self) -> frozenset[str]:
        return parse_formula(comparison_in(str(self.text)).formula if self.sort == "test" else self.text).names


def names_of(formulas: Iterator[Written]) -> frozenset[str]:
    return frozenset().union(*(each.names for each in formulas))


def _fields(holder: object, place: str, sort: Sort, *names: str) -> Iterator[Written]:
    for name in names:
        match getattr(holder, name):
            case Mapping() as table:
                yield from (Written(f"{place}{name}.{key}", text, sort) for key, text in table.items())
            case str() | int() as text:
                yield Written(place + name, text, sort)


def rolls_of(action: Action, place: str = "") -> Iterator[Written]:
    return _fields(action, place, "roll", "dice", "roll", "with_advantage", "with_disadvantage")


def tests_of(result: Result, place: str = "") -> Iterator[Written]:
    yield from _fields(result, place, "test", "total", "natural", "shows")
    yield from _fields(result, place, "number", "when")


def amounts_of(result: Result, place: str = "") -> Iterator[Written]:
    """Yield the formulas of all that a result gives or takes, except damage."""
    return _fields(result, place, "roll", "gain", "spend", "heals", "temp_hp", "level", "raises")


def damage_of(action: Action, place: str = "") -> Iterator[Written]:
    yield from _fields(action, place, "roll", "damage")
    for index, result in enumerate(action.results):
        yield from _fields(result, f"{place}results[{index}].", "roll", "damage")


def settings_of(action: Action, place: str = "") -> Iterator[Written]:
    """Yield an action's formulas that are the same for every target."""
    yield from _fields(
        action, place, "number", "values", "assumes", "requires", "cost", "marks", "most_targets", "minutes", "takes"
    )
    yield from _fields(action, place, "roll", "heals", "pool")
    if action.rerolls:
        yield from _fields(action.rerolls, f"{place}rerolls.", "test", "showing")
        yield from _fields(action.rerolls, f"{place}rerolls.", "number", "most")


def in_action(action: Action, place: str = "") -> Iterator[Written]:
    """Yield every formula of an action, except those in an `effect`."""
    yield from rolls_of(action, place)
    yield from settings_of(action, place)
    yield from damage_of(action, place)
    for index, result in enumerate(action.results):
        yield from tests_of(result, at := f"{place}results[{index}].")
        yield from amounts_of(result, at)


def in_change(change: RollChange | BaseEffect, place: str = "") -> Iterator[Written]:
    yield from _fields(change, place, "number", "weakness", "resistance")
    if isinstance(change, RollChange):
        yield from _fields(change, place, "number", "when", "total", "heals", "times")
        yield from _fields(change, place, "roll", "add", "damage")


def in_effect(effect: BaseEffect, place: str = "") -> Iterator[Written]:
    for at, level in levels_of(effect, place):
        yield from _fields(level, at, "number", "set", "add", "at_least")
        yield from in_change(level, at)
        for name, supply in level.resources.items():
            yield from _fields(supply, f"{at}resources.{name}.", "number", "max", "start", "level")
            yield from _fields(supply, f"{at}resources.{name}.", "roll", "refill_roll")
        for name in ("rolls", "against"):
            for index, change in enumerate(getattr(level, name)):
                yield from in_change(change, f"{at}{name}[{index}].")


def levels_of(effect: BaseEffect, place: str = "") -> Iterator[tuple[str, BaseEffect]]:
    """Yield an effect and then each of its levels, each with its key prefix."""
    yield place, effect
    for index, level in enumerate(effect.levels if isinstance(effect, Effect) else ()):
        yield f"{place}levels[{index}].", level
