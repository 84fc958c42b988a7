"""An action as one character is about to take it, and the values that it reads."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from msgspec import Struct

from campaign.rulesets.games.actions import traversal
from campaign.rulesets.games.actions.plans import COVERED, Plan, Plans, against
from campaign.rulesets.games.formulas import (
    ACTOR,
    TARGET,
    Scope,
    Values,
    evaluate,
    parse_formula,
)
from campaign.rulesets.kit import Character, Invalid, Refused, dice
from campaign.rulesets.kit.dice import Sheet, look_up
from projections.games.effects import Borne, cache_by_identity


class Participant(Struct, frozen=True):
    """An actor or a target, with their effects and their values as those effects make them."""

    character: Character
    values: Sheet
    effects: Sequence[Borne] = ()
    damage_taken: Mapping[str, float] = {}
    is_standing: bool = True


class Attempt(Struct, frozen=True):
    """One character's use of an action, with the sender's options, before any dice are thrown."""

    name: str
    plan: Plan
    actor: Participant
    given: Values = {}
    """The values that the action reads beside the sheets and its own `values`, such as `@value`."""
    value: str | None = None
    advantage: bool = False
    disadvantage: bool = False
    modifier: int = 0
    added_dice: Sequence[dice.Notation] = ()
    follow_ups: Plans = {}
    reads_a_foe: bool = False
    """Whether what is `given` came from a sheet that the table doesn't see."""
    condition: str | None = None
    """The id of the condition that triggered or grants the action."""

    @property
    def tags(self) -> frozenset[str]:
        tags = self.plan.tags | {f"@{self.value.casefold()}"} if self.value else self.plan.tags
        if self.condition and any(result.ends for result in self.plan.action.results):
            return tags | against(each.name for each in self.actor.effects if each.id == self.condition)
        return tags

    def values(self, modifier: int = 0) -> Scope:
        """Return the `given` values and the action's own, layered over the actor's sheet."""
        values = Scope({**self.given, "modifier": modifier}, self.actor.values)
        if self.plan.action.pool:
            values.setdefault(COVERED, 0)
        for name, formula in self.plan.action.values.items():
            values[name.casefold()] = evaluate(formula, values)
        return values

    def require_readable(self) -> None:
        """Refuse if the damage or healing reads a value that the actor lacks. This reveals nothing of any target."""
        values = self.values()
        for name in names_in_amounts(self.plan) - self.plan.facts:
            if not name.startswith(TARGET):
                look_up(name.removeprefix(ACTOR), values)


@cache_by_identity
def names_in_amounts(plan: Plan) -> frozenset[str]:
    """Return the names that an action's damage and healing read."""
    heals = parse_formula(plan.action.heals).names if plan.action.heals is not None else frozenset()
    return traversal.names_of(traversal.damage_of(plan.action)) | heals


@contextmanager
def discreetly(
    action: str, actor: Character, target: Character | None = None, *, is_in_view: bool = True
) -> Iterator[None]:
    """Turn a formula's error into a refusal, without the details if the sender can't see the sheets involved."""
    try:
        yield
    except Invalid as problem:
        if "field" in problem.extra:
            raise
        if not is_in_view:
            raise Refused("This can't be worked out yet. Ask the game master.") from None
        on = f" on {target.name}" if target else ""
        raise Refused(f"{actor.name} can't use {action}{on}. {problem.detail}") from None
