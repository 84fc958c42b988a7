"""An action as one character is about to take it: its roll, and the values that it reads."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from msgspec import Struct

from campaign import dice
from campaign.dice.modifiers import Sheet
from campaign.dice.operators import COMPARISONS
from campaign.dice.tree import Chain
from campaign.engine.scene import Scene
from campaign.problems import Invalid, NotFound, Refused
from campaign.rulesets.games.checking import in_full
from campaign.rulesets.games.formulas import (
    ACTOR,
    TARGET,
    Values,
    comparison_in,
    dice_in,
    number_in,
    once_for_each,
    roll_in,
    worked_out,
)
from campaign.wire.validation import as_known, suggestion
from events.games.game import Action, Game, Result
from projections.games.sheet import game_in, sheet_of
from projections.state import Character


class Plan(Struct, frozen=True):
    """What follows from an action and its game alone, and so is worked out once."""

    action: Action
    """In full."""
    tested: frozenset[str]
    reads: frozenset[str]
    """The names in its tests and its own values."""
    damage: dict[str, dice.Notation]
    damage_again: dict[str, dice.Notation]
    """The dice alone, if any result doubles them."""
    amounts: tuple[str | int, ...]
    """The formulas of all that its results gain, spend and heal."""


def _plan(game: Game, own: Action) -> Plan:
    action = in_full(own, game)
    tested = names_tested(action.results)
    doubled = action.damage if any(result.deals == "double" for result in action.results) else {}
    return Plan(
        action,
        tested,
        tested.union(*(number_in(formula).names for formula in action.values.values())),
        {kind: roll_in(formula) for kind, formula in action.damage.items()},
        {kind: alone for kind, formula in doubled.items() if (alone := dice_in(formula))},
        tuple(dict.fromkeys(formula for result in action.results for formula in amounts_of(result))),
    )


def amounts_of(result: Result) -> list[str | int]:
    return [*result.gain.values(), *result.spend.values(), *(() if result.heals is None else (result.heals,))]


@once_for_each
def _planner(game: Game) -> Callable[[Action], Plan]:
    return once_for_each(partial(_plan, game))


def action_named(scene: Scene, character: Character, typed: str) -> tuple[str, Plan]:
    """The sheet's own action of that name, or else the game's."""
    game, own = game_in(scene.state), sheet_of(scene.state, character.id).actions
    for actions in (own, game.actions):
        if (name := as_known(typed, actions)) in actions:
            if (like := actions[name].like) and as_known(like, game.actions) not in game.actions:
                raise Refused(f"{name} is like {like}, which the game no longer has. Define it again.")
            return name, _planner(game)(actions[name])
    fix = suggestion(typed, {*own, *game.actions}) if own or game.actions else "Add one with `define_action`."
    raise NotFound(f"{character.name} has no action called {typed}. {fix}", field="action")


def names_tested(results: Sequence[Result]) -> frozenset[str]:
    tests = (text for each in results for text in (each.total, each.natural, *each.shows.values()) if text)
    formulas = [*(comparison_in(text).formula for text in tests), *(each.when for each in results if each.when)]
    return frozenset().union(*(number_in(formula).names for formula in formulas))


def roll_of(action: Action, reads: frozenset[str], edge: int, modifier: int) -> dice.Notation | None:
    """`edge` is 1 for advantage and -1 for disadvantage. The modifier is added, unless the action reads it itself."""
    if action.roll is None:
        if edge or modifier:
            raise Invalid("This action has no roll to modify. Leave advantage and `modifiers` out.")
        return None
    text = action.roll
    if edge:
        word, own = ("adv", action.with_advantage) if edge > 0 else ("dis", action.with_disadvantage)
        text = own or f"{text} {word}"
    notation = roll_in(text)
    if not modifier or "modifier" in notation.names | reads:
        return notation
    is_comparison = isinstance(notation.tree, Chain) and notation.tree.rest[0][0] in COMPARISONS
    return roll_in(f"({text}){modifier:+}" if is_comparison else f"{text}{modifier:+}")


class Attempt(Struct, frozen=True):
    name: str
    plan: Plan
    action: Action
    actor: Character
    notation: dice.Notation | None
    given: Values
    """`@value`, `@modifier` and the action's own values."""
    values: Values
    """Those, over the actor's sheet."""

    @classmethod
    def of(
        cls, name: str, plan: Plan, actor: Character, notation: dice.Notation | None, given: Values, sheet: Values
    ) -> "Attempt":
        own, values = dict(given), Sheet(actor.name, {**sheet, **given})
        for key, formula in plan.action.values.items():
            own[key.casefold()] = values[key.casefold()] = worked_out(formula, values)
        return cls(name, plan, plan.action, actor, notation, own, _Sheets(actor.name, values, values, None))

    @property
    def is_rolled_by_target(self) -> bool:
        return self.action.rolled_by == "target"

    def against(self, target: Values | None) -> tuple[dict[str, int], Values]:
        """What the roll reads, and what its tests read."""
        tested = _Sheets(self.actor.name, self.values, self.values, target)
        if target is None or not self.is_rolled_by_target:
            return tested, tested
        sheet = Sheet(target.owner if isinstance(target, Sheet) else "The target", target)
        for name, formula in self.action.assumes.items():
            sheet.setdefault(name.casefold(), worked_out(formula, sheet))
        return _Sheets(sheet.owner, {**sheet, **self.given}, self.values, target), tested


class _Sheets(Sheet):
    """One sheet's values, through which `@actor.name` and `@target.name` are reached too."""

    def __init__(self, owner: str, plain: Values, actor: Values, target: Values | None) -> None:
        super().__init__(owner, plain)
        self._others = {ACTOR: actor, TARGET: {} if target is None else target}

    def __missing__(self, name: str) -> int:
        whose, dot, rest = name.partition(".")
        return self._others[whose + dot][rest]

    def source_of(self, name: str) -> tuple[Values, str]:
        whose, dot, rest = name.partition(".")
        other = self._others.get(whose.casefold() + dot)
        return (self, name) if other is None else (other, rest)


@contextmanager
def discreetly(
    action: str, actor: Character, target: Character | None = None, *, is_in_view: bool = True
) -> Iterator[None]:
    """What goes wrong with a foe's values is for the game master to read."""
    try:
        yield
    except Invalid as problem:
        if "field" in problem.extra:
            raise
        if not is_in_view:
            raise Refused("This can't be worked out yet. Ask the game master.") from None
        on = f" on {target.name}" if target else ""
        raise Refused(f"{actor.name} can't use {action}{on}. {problem.detail}") from None
