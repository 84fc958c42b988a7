"""What an action would do, as far as the asker may know: the effects that will count, and the question of its odds."""

from collections.abc import Iterator
from functools import partial

from msgspec import structs

from campaign.rulesets.games.actions.attempt import Attempt, Participant, discreetly
from campaign.rulesets.games.actions.effects import Counted
from campaign.rulesets.games.actions.matchup import Matchup
from campaign.rulesets.games.actions.narration import changing_values
from campaign.rulesets.games.actions.odds import Unknown, odds_of
from campaign.rulesets.games.actions.participants import detached
from campaign.rulesets.games.actions.plans import Plan
from campaign.rulesets.games.actions.traversal import damage_of, names_of
from campaign.rulesets.games.formulas import SOURCE, dice_in, evaluate, names_in, parse_formula, reads_the_target
from campaign.rulesets.games.values import DOWN
from campaign.rulesets.kit import Character, Scene, listed
from campaign.rulesets.kit.common import damage_that_drops, pain_threshold
from campaign.rulesets.kit.dice import Sheet
from campaign.rulesets.kit.odds import CountedEffect, Question
from events.games.game import RollChange
from projections.games.effects import Borne
from projections.games.sheet import game_in


def forecast(scene: Scene, attempt: Attempt, target: Participant | None) -> Question:
    """Return a function that computes an attempt's odds, from only what the asker may know."""
    attempt, unknown, drops = structs.replace(attempt, actor=detached(attempt.actor)), Unknown(), None
    is_in_view = target is None or scene.sight.sees_sheet(target.character.id)
    if target and is_in_view:
        target, drops = detached(target), damage_that_drops(target.character, pain_threshold(scene, target.character))
    elif target:
        seen = [each for each in target.effects if each.is_seen]
        target = detached(
            Participant(target.character, Sheet(target.character.name, {DOWN: int(not target.is_standing)}), seen)
        )
        later = ((*_unknown_in(it), it.needs_target and names_in(it.amounts)) for _, it in attempt.follow_ups.values())
        unknown = _unknown_in(attempt.plan)._replace(sequels=any(map(any, later)), resistances=True)
        if (plan := attempt.plan).action.assumes:
            # Assumed values are worked out on the target's unknown sheet, and only the roll reads them.
            action = structs.replace(plan.action, assumes={})
            attempt = structs.replace(attempt, plan=structs.replace(plan, action=action))
    if attempt.reads_a_foe and not scene.actor.is_gm:
        plans = (attempt.plan, *(plan for _, plan in attempt.follow_ups.values()))
        if any(name.startswith(SOURCE) for plan in plans for name in plan.names):
            is_rolled = any(
                name.startswith(SOURCE) for name in attempt.plan.rolled | names_in(attempt.plan.action.values.values())
            )
            unknown = Unknown(roll=is_rolled, results=True, damage=True)
    if attempt.plan.action.pool:
        # Whether a pool covers this target depends on who else is a target.
        unknown = unknown._replace(results=True)
    with discreetly(attempt.name, attempt.actor.character, target.character if target else None):
        attempt.require_readable()
        matchup = Matchup(attempt, target)
        if not any(unknown[:-1]):
            matchup.require_readable()
            matchup.judged(matchup.terms(), {}, 0)
    return partial(odds_of, matchup, drops, unknown, list(_effects(scene, matchup)))


def _unknown_in(plan: Plan) -> Unknown:
    """Return which parts of an action depend on its target's sheet."""
    own = (
        set(map(str.casefold, plan.action.values))
        | plan.facts
        | {"value", "modifier", "at_level", "previous", "hp_lost"}
    )
    theirs = plan.is_rolled_by_target and (plan.action.assumes or any("." not in name for name in plan.rolled - own))
    roll = bool(theirs) or reads_the_target(plan.rolled)
    return Unknown(roll, roll or reads_the_target(plan.tested), reads_the_target(names_of(damage_of(plan.action))))


def _effects(scene: Scene, matchup: Matchup) -> Iterator[CountedEffect]:
    """Yield each effect that counts once, with all that it does to this action and its follow-ups."""
    attempt, does = matchup.attempt, dict[tuple[str, str, str], dict[str, None]]()
    later = (matchup.leading_to(name, 0) for name in attempt.follow_ups)
    for each in (matchup, *later):
        for bearer, borne, phrase in _phrases(scene, each):
            does.setdefault((bearer.id, borne.name, borne.root), {})[phrase] = None
    for (bearer_id, name, root), phrases in does.items():
        yield CountedEffect(name, bearer_id, ", ".join(phrases), None if root == name else root)


def _phrases(scene: Scene, matchup: Matchup) -> Iterator[tuple[Character, Borne, str]]:
    def of(counted: Counted, phrases: Iterator[str]) -> Iterator[tuple[Character, Borne, str]]:
        is_known = counted.is_seen or scene.actor.is_gm
        return ((counted.bearer, counted.borne, phrase) for phrase in phrases if is_known)

    for change, counted in matchup.on_roll:
        yield from of(counted, _on_the_roll(change, counted))
    for change, counted in (*matchup.on_damage, *matchup.on_results):
        after = f" on a {listed(change.after, 'or')}" if change.after else ""
        more = (
            f"{_signed(it, counted)} {'' if kind == 'same' else f'{kind} '}damage{after}"
            for kind, it in change.damage.items()
        )
        yield from of(counted, more)
    for change, counted in matchup.on_healing:
        healing = "the most" if change.heals_most else _signed(change.heals or 0, counted)
        yield from of(counted, iter([f"{healing} healing"]))
    for counted in matchup.guards:
        yield from of(counted, _on_damage_taken(counted))
    for bearer, borne in changing_values(game_in(scene.state), matchup):
        yield from (
            (bearer, borne, f"changes {name}" if isinstance(it, str) else f"{name} {it}")
            for name, it in borne.changes.set.items()
        )
        yield from (
            (bearer, borne, f"changes {name}" if isinstance(it, str) else f"{name} {it:+}")
            for name, it in borne.changes.add.items()
        )
        yield from (
            (bearer, borne, f"changes {name}" if isinstance(it, str) else f"{name} at least {it}")
            for name, it in borne.changes.at_least.items()
        )


def _on_the_roll(change: RollChange, counted: Counted) -> Iterator[str]:
    phrases = (
        change.add is not None and _signed(change.add, counted),
        change.advantage and "advantage",
        change.disadvantage and "disadvantage",
        change.no_advantage and "no advantage",
        change.negates and "no effect",
        change.total is not None and f"counts as {evaluate(change.total, counted.values)}",
        change.result and f"always {change.result}",
        *(f"{name} becomes {to}" for name, to in change.turns.items()),
        *(f"{to} damage in place of {deals}" for deals, to in change.deals.items()),
    )
    return (each for each in phrases if isinstance(each, str))


def _on_damage_taken(counted: Counted) -> Iterator[str]:
    change = counted.change
    yield from (f"{kind} damage ×{by:g}" for kind, by in change.damage_taken.items())
    for sign, amounts in (("+", change.weakness), ("-", change.resistance)):
        yield from (f"{kind} damage {sign}{evaluate(formula, counted.values)}" for kind, formula in amounts.items())


def _signed(formula: str | int, counted: Counted) -> str:
    if not dice_in(formula):
        return f"{evaluate(formula, counted.values):+}"
    text = "dice" if parse_formula(formula).names else str(formula).strip()
    return text if text.startswith(("+", "-")) else f"+{text}"
