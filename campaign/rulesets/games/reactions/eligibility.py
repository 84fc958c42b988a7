"""Whether a character may use a reaction, and which steps of an action it can answer."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec import structs

from campaign.rulesets.games.actions.attempt import Attempt, Participant
from campaign.rulesets.games.actions.effects import applies_to, guards, has_any
from campaign.rulesets.games.actions.participants import REACTION, forbidding, granting
from campaign.rulesets.games.actions.plans import Plan
from campaign.rulesets.games.actions.resolution import Outcome, Settlement
from campaign.rulesets.games.labels import to_take
from campaign.rulesets.kit import Refused, listed
from events.games.game import Action, BaseEffect, Result, RollChange
from events.games.reactions import Reacted

_OF_A_CONDITION = ("condition", "effect", "rounds", "until", "minutes", "hours")
_FREE = "free"
"""The tag of a reaction that doesn't use up its user's reaction."""


class Step(NamedTuple):
    """An action or one of its follow-ups, with the outcomes that concern a reaction's user, by index."""

    settlement: Settlement
    outcomes: Mapping[int, Outcome]

    @property
    def roller(self) -> str:
        return next(iter(self.outcomes.values())).matchup.roller.character.id

    def comes_before(self, reaction: Action) -> bool:
        """Whether this step has one of the results that the reaction waits for."""
        results = frozenset(each.result.name.lower() for each in self.outcomes.values())
        return not reaction.after or has_any(results, reaction.after)


def side_of(reaction: Action, *, is_rolled_by_target: bool) -> str | None:
    """Return the side from which a reaction's user answers an action: `acting` or `targeted`."""
    if reaction.reaction != "rolling":
        return reaction.reaction
    return "targeted" if is_rolled_by_target else "acting"


def answers_a_sequel(reaction: Action, sequel: Plan) -> bool:
    """Whether a reaction can answer a follow-up action: as the one who rolls it, or by naming tags in `answers`."""
    return sequel.action.roll is not None if reaction.reaction == "rolling" else bool(reaction.answers)


def concerning(reaction: Action, user: str, settlement: Settlement) -> Iterator[Step]:
    """Yield the action and its follow-ups, as far as they have the reaction's tags and this user may answer them."""
    for step in settlement.steps():
        attempt = step.attempt
        if side_of(reaction, is_rolled_by_target=attempt.plan.is_rolled_by_target) == "acting":
            theirs = dict(enumerate(step.outcomes)) if attempt.actor.character.id == user else {}
        else:
            aimed = ((at, it) for at, it in enumerate(step.outcomes) if it.matchup.target)
            theirs = {at: it for at, it in aimed if it.matchup.subject.character.id == user}
        is_open = step is settlement or answers_a_sequel(reaction, attempt.plan)
        if theirs and is_open and (not reaction.answers or has_any(attempt.tags, reaction.answers)):
            yield Step(step, theirs)


def steps_for(reaction: Attempt, settlement: Settlement) -> list[Step]:
    return list(concerning(reaction.plan.action, reaction.actor.character.id, settlement))


def require_able(user: Participant, name: str, plan: Plan) -> None:
    """Refuse a reaction that its user couldn't take. `user` is as they were just before the action."""
    character, action = user.character, plan.action
    if not (user.is_standing or action.while_down):
        raise Refused(f"{character.name} was down, and can't {to_take(name, action)}.")
    if borne := forbidding(user, plan.tags if _FREE in plan.tags else plan.tags | {REACTION}):
        raise Refused(f"{character.name} was under {borne.root}, and can't {to_take(name, action)}.")
    if action.template and not granting(user, name):
        raise Refused(f"{character.name} doesn't have {name}. Add an action that is `like` it.")


def require_fitting(name: str, reaction: Action, tags: frozenset[str], results: Collection[str | None]) -> None:
    """Refuse a reaction whose `answers` or `after` doesn't match the action's tags or results."""
    if reaction.answers and not has_any(tags, reaction.answers):
        raise Refused(f"{name} answers only what is tagged {listed(reaction.answers, 'or')}.")
    if reaction.after and not has_any(frozenset(each.lower() for each in results if each), reaction.after):
        raise Refused(f"{name} comes only after the result {listed(reaction.after, 'or')}.")


def require_some_use(user: Participant, name: str, reaction: Action, tags: frozenset[str]) -> None:
    """Refuse a reaction that would only give its user a condition that they had before the action."""
    if len(reaction.results) != 1 or reaction.effect or reaction.rerolls or reaction.damage or reaction.heals:
        return
    [result] = reaction.results
    had = [each for each in user.effects if each.kind == "condition" and each.id == (result.condition or "").lower()]
    if not had or structs.replace(result, **dict.fromkeys(_OF_A_CONDITION)) != Result(name=result.name):
        return
    if not result.effect or any(it.more == result.effect for it in had) or not any(changed_by(result.effect, tags)):
        raise Refused(f"{user.character.name} was {had[0].name} already, so {name} would do nothing.")


def comes_after(reaction: Attempt, settlement: Settlement) -> bool:
    """Whether the settled action has a result that the reaction waits for."""
    return any(step.comes_before(reaction.plan.action) for step in steps_for(reaction, settlement))


def has_answered(used: Sequence[Reacted], character: str, reaction: str) -> bool:
    """Whether the character has used this reaction already. Names that differ only in brackets count as one."""
    stem = reaction.partition(" (")[0]
    return any(each.character == character and each.action.partition(" (")[0] == stem for each in used)


def changed_by(effect: BaseEffect, tags: frozenset[str]) -> tuple[bool, bool]:
    """Return whether an effect could change the damage, and whether the roll, of an action with these tags."""
    changes = [each for each in (*effect.rolls, *effect.against) if applies_to(each, tags)]
    on_damage = guards(effect) or any(map(guards, changes)) or any(it.damage or it.deals for it in changes)
    return on_damage, bool(effect.changed_values or effect.includes or any(map(_changes_a_roll, changes)))


def spares_the_others(reaction: Action, user: str, actor: str, others: Collection[str]) -> bool:
    """Whether a reaction leaves what the action did to the `others` unchanged, however the dice fall."""
    changes = (*reaction.effect.rolls, *reaction.effect.against) if reaction.effect else ()
    rerolls_damage = reaction.rerolls and "damage" in map(str.casefold, reaction.rerolls.dice)
    return not (others and (user in (actor, *others) or rerolls_damage or any(each.negates for each in changes)))


def _changes_a_roll(change: RollChange) -> bool:
    return any(
        (
            change.add,
            change.total,
            change.advantage,
            change.disadvantage,
            change.result,
            change.turns,
            change.no_advantage,
            change.negates,
        )
    )
