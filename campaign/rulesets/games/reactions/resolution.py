"""Resolving the reactions within one try of an action, and the effects that they give their users for it."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from campaign.rulesets.games.actions import costs
from campaign.rulesets.games.actions.attempt import Attempt, Participant
from campaign.rulesets.games.actions.consequences import Recording, Report, numbers_for
from campaign.rulesets.games.actions.narration import Teller
from campaign.rulesets.games.actions.participants import (
    Cast,
    follow_ups_of,
    granting,
    require_prepared,
)
from campaign.rulesets.games.actions.plans import action_named, level_of
from campaign.rulesets.games.actions.resolution import Calculation, Settlement
from campaign.rulesets.kit import Audience, Scene, State, is_seen, is_sheet_seen
from events.games.game import Effect
from events.games.reactions import Reacted
from projections.games.effects import AT_LEVEL, Borne, definition_of


class Answer(NamedTuple):
    """A settled reaction. It is an action of its own, and may give its user `effects` for the action it answers."""

    reacted: Reacted
    settlement: Settlement
    effects: list[Borne]


def attempt_of(state: State, user: Participant, typed: str, level: int | None) -> Attempt:
    """Build the attempt for a character's reaction, from its name as typed."""
    character = state.characters[user.character.id]
    name, plan = action_named(state, character, typed)
    require_prepared(state, character, name)
    granter = granting(user, name)
    given = {
        **(granter.numbers if granter else {}),
        **level_of(name, plan.action, level or costs.usual_level(state, user, plan.action)),
    }
    return Attempt(
        name,
        plan,
        user,
        given,
        follow_ups=follow_ups_of(state, character, plan),
        reads_a_foe=bool(granter and granter.reads_a_foe),
        condition=granter.id if granter and granter.kind == "condition" else None,
    )


def settle_reactions(
    scene: Scene,
    sheets: Scene,
    reactions: Sequence[Reacted],
    actor: str,
    targets: Sequence[str],
    calculation: Callable[..., Calculation],
) -> list[Answer]:
    """Calculate each reaction. A harmful one is aimed at the other side of the action, and any other at its user."""
    answers, cast = [], Cast(sheets)
    for reacted in reactions:
        user = cast[reacted.character]
        attempt = attempt_of(scene.state, user, reacted.action, reacted.level)
        other = targets[:1] if reacted.character == actor and attempt.plan.action.reaction != "targeted" else ()
        aimed_at = cast[next(iter(other), actor)] if attempt.plan.harms and not attempt.plan.action.only_self else user
        settlement = calculation(path=f"{reacted.character}/{attempt.name}:").settle(attempt, [aimed_at])
        answers.append(Answer(reacted, settlement, list(_effects(scene.state, settlement, user))))
    return answers


def _effects(state: State, settlement: Settlement, user: Participant) -> Iterator[Borne]:
    """Yield the effects that a reaction gives its user for the answered action, including any condition."""
    attempt, [outcome], character = settlement.attempt, settlement.outcomes, user.character
    values = attempt.values()
    if effect := attempt.plan.action.effect:
        numbers = {**values, **outcome.check.facts}
        yield Borne(
            attempt.name,
            effect,
            "reaction",
            attempt.name,
            attempt.name,
            is_seen(character),
            numbers,
            not is_sheet_seen(character),
        )
    if (name := (outcome.result.condition or "").lower()) and outcome.matchup.subject is user:
        condition = definition_of(state, character.id, name) or Effect()
        numbers = {AT_LEVEL: 1, **numbers_for(state, character, (condition, outcome.result.effect), values)}
        yield Borne(
            name,
            condition,
            "condition",
            name,
            name,
            is_seen(character),
            numbers,
            source=character.id,
            more=outcome.result.effect,
        )


def effects_of(answers: Sequence[Answer]) -> dict[str, list[Borne]]:
    """Group the effects that the reactions give by the id of their user."""
    effects: defaultdict[str, list[Borne]] = defaultdict(list)
    for each in answers:
        effects[each.reacted.character] += each.effects
    return effects


def record_reaction(scene: Scene, answer: Answer) -> Report:
    scene.record(answer.reacted)
    return Recording(scene).record(answer.settlement)


def tell_reaction(to: Audience, report: Report) -> list[str]:
    """Return the sentences that tell an audience of a reaction, or none if it can't see the user."""
    if not to.sees(report.settlement.attempt.actor.character.id):
        return []
    teller = Teller(report, to)
    return teller.parts(teller.usual_head("reacts with"))
