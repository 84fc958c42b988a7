"""Refusing an action that its actor is in no state to take, or whose targets don't suit it."""

from collections.abc import Sequence

from campaign.rulesets.games.actions.attempt import Attempt, Participant, discreetly
from campaign.rulesets.games.actions.participants import (
    granted_in,
    require_prepared,
)
from campaign.rulesets.games.actions.plans import Plan
from campaign.rulesets.games.formulas import evaluate
from campaign.rulesets.kit import (
    Invalid,
    Refused,
    Scene,
    counted,
    standing,
)
from projections.games.compendium import build_of
from projections.games.sheet import game_in, sheet_of


def require_able(scene: Scene, actor: Participant, name: str, plan: Plan, *, is_granted: bool) -> None:
    character, action = actor.character, plan.action
    if action.reaction:
        raise Refused(f"{name} answers another action. Use `react`.")
    require_prepared(scene.state, character, name)
    if action.foes_only and character.party:
        raise Refused(f"{name} is for the game master's characters, and {character.name} is in the party.")
    if action.only_while_down and character.status != "down":
        raise Refused(f"{name} is for those who are down, and {character.name} is not.")
    if not (action.while_down or action.only_while_down):
        standing(character, "act")
    if name in sheet_of(scene.state, character.id).actions:
        taken = build_of(scene.state, character.id).taken.values()
        needs_a_grant = action.template and any(name in each.actions for each in taken)
    else:
        needs_a_grant = name in granted_in(game_in(scene.state))
    if needs_a_grant and not is_granted:
        raise Refused(f"Only an effect gives {name}, and {character.name} has none that does.")


def require_targets(attempt: Attempt, ids: Sequence[str]) -> None:
    name, plan, actor = attempt.name, attempt.plan, attempt.actor.character
    if not ids and any(each.needs_target for each in (plan, *(it for _, it in attempt.follow_ups.values()))):
        raise Invalid(f"{name} needs a target. Name one in `targets`.", field="targets")
    if plan.action.only_self and set(ids) != {actor.id}:
        raise Refused(f"{name} is only for oneself. Leave `targets` out.")
    if len(set(ids)) < len(ids) and not plan.action.for_each_target:
        raise Invalid("`targets` names someone twice. Name each once.", field="targets")
    if plan.action.most_targets is not None:
        with discreetly(name, actor):
            most = evaluate(plan.action.most_targets, attempt.values())
        if len(ids) > most:
            raise Invalid(f"{name} takes {counted(most, 'target')} at most. Name fewer in `targets`.", field="targets")
