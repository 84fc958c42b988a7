"""Whether one part of an effect counts, whether the table may know that, and what guards against damage."""

from collections.abc import Mapping, Sequence
from random import Random

from msgspec import Struct

from campaign.rulesets.games.actions import traversal
from campaign.rulesets.games.actions.attempt import Attempt, Participant
from campaign.rulesets.games.actions.results import Guard
from campaign.rulesets.games.formulas import (
    ACTOR,
    TARGET,
    Scope,
    Values,
    dice_in,
    evaluate,
    first_die_in,
    parse_formula,
)
from campaign.rulesets.games.values import DOWN
from campaign.rulesets.kit import Character, Invalid, dice, is_sheet_seen
from events.games.game import BaseEffect, RollChange
from projections.games.effects import ACTION_DIE, ACTION_LEVEL, AT_LEVEL, Borne, cache_by_identity

_DRY_RUN = Random(0)
_IN_PLAIN_SIGHT = {DOWN, ACTOR + DOWN, TARGET + DOWN}


class Counted(Struct, frozen=True):
    """One part of an effect that bears on a matchup."""

    borne: Borne
    bearer: Character
    change: RollChange | BaseEffect
    key: str
    """Identifies this part, and is the same in every try of the action."""
    values: Values
    is_seen: bool
    """Whether the table may see this part: it must know of the effect, and see each sheet that the part reads."""


def applies_to(change: RollChange, tags: frozenset[str]) -> bool:
    return (not change.tags or has_any(tags, change.tags)) and not has_any(tags, change.unless)


def has_any(tags: frozenset[str], wanted: Sequence[str]) -> bool:
    return not tags.isdisjoint(map(str.lower, wanted))


def guards(change: RollChange | BaseEffect) -> bool:
    """Whether a change alters the damage that its bearer takes."""
    return bool(change.damage_taken or change.weakness or change.resistance)


@cache_by_identity
def _formulas_in(change: RollChange | BaseEffect) -> tuple[list[str | int], frozenset[str]]:
    """Return a change's formulas that read a value, and all the names that they read."""
    reading = [each for each in traversal.in_change(change) if each.names]
    return [each.text for each in reading], traversal.names_of(iter(reading))


def counted(
    bearer: Participant,
    borne: Borne,
    change: RollChange | BaseEffect,
    key: str = "",
    actor: Participant | None = None,
    target: Participant | None = None,
    attempt: Attempt | None = None,
) -> Counted | None:
    """Return a change with the values that it reads, or None if its `when` fails or it can't be worked out.

    A broken change is skipped so that no secret is ever the cause of a refusal.
    """
    values: Values = {}
    is_seen, (formulas, names) = borne.is_seen, _formulas_in(change)
    if formulas:
        numbers = borne.numbers
        if ACTION_LEVEL in names:
            numbers = {**numbers, ACTION_LEVEL: attempt.given.get(AT_LEVEL, 0) if attempt else 0}
        if ACTION_DIE in names and attempt:
            numbers = {**numbers, ACTION_DIE: first_die_in(attempt.plan.action.damage.values(), attempt.values())}
        values = Scope(numbers, bearer.values, actor.values if actor else {}, target.values if target else {})
    try:
        if isinstance(change, RollChange) and change.when and not evaluate(change.when, values):
            return None
        for formula in formulas:
            if dice_in(formula):
                dice.roll(parse_formula(formula), values=values, rng=_DRY_RUN)
            else:
                evaluate(formula, values)
    except Invalid:
        return None
    for name in names - borne.numbers.keys():
        whose = actor if name.startswith(ACTOR) else target if name.startswith(TARGET) else bearer
        is_seen = is_seen and whose is not None and (name in _IN_PLAIN_SIGHT or is_sheet_seen(whose.character))
    return Counted(borne, bearer.character, change, key, values, is_seen)


def guard_of(damage_taken: Mapping[str, float], effects: Sequence[Counted]) -> Guard:
    """Combine a sheet's damage multipliers with the multipliers, weaknesses and resistances of its effects."""
    guard = Guard()
    guard.multiply(damage_taken)
    for each in effects:
        guard.multiply(each.change.damage_taken)
        for amounts, formulas in ((guard.weakness, each.change.weakness), (guard.resistance, each.change.resistance)):
            for kind, formula in formulas.items():
                amounts[kind.lower()] = max(amounts.get(kind.lower(), 0), evaluate(formula, each.values))
    return guard


def guard_against_all(bearer: Participant) -> Guard:
    """Return a character's guard against damage that no action deals."""
    found = (counted(bearer, borne, borne.changes) for borne in bearer.effects if guards(borne.changes))
    return guard_of(bearer.damage_taken, list(filter(None, found)))
