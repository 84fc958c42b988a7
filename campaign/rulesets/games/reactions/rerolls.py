"""Reactions that throw dice again: which faces they take, and whether the first throw stands."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from campaign.rulesets.games.actions.attempt import Attempt
from campaign.rulesets.games.actions.dice import place_of
from campaign.rulesets.games.actions.plans import action_named
from campaign.rulesets.games.actions.resolution import Settlement
from campaign.rulesets.games.formulas import comparison_in, evaluate
from campaign.rulesets.games.reactions.eligibility import Step, steps_for
from campaign.rulesets.games.reactions.resolution import Answer
from campaign.rulesets.kit import Scene
from events.games.play import Handful
from events.games.reactions import Reacted


def is_a_reroll(scene: Scene, reacted: Reacted) -> bool:
    """Whether the reaction throws dice again."""
    return (
        action_named(scene.state, scene.state.characters[reacted.character], reacted.action)[1].action.rerolls
        is not None
    )


def thrown_again(attempt: Attempt, settlement: Settlement, kept: Mapping[str, Handful]) -> dict[str, set[int]]:
    """Return the indexes of the faces that a reaction rerolls, by handful key. All belong to one step's dice."""
    steps = sorted(steps_for(attempt, settlement), key=lambda step: not step.comes_before(attempt.plan.action))
    return next(filter(None, (faces_to_reroll(step, attempt, kept) for step in steps)), {})


def faces_to_reroll(step: Step, attempt: Attempt, kept: Mapping[str, Handful]) -> dict[str, set[int]]:
    """Choose the faces of one step to reroll. If the reaction can't reroll all that match, it takes the worst."""
    user, answered = attempt.actor.character.id, step.settlement.attempt
    reroll, values = attempt.plan.action.rerolls, attempt.values()
    assert reroll
    wanted = {name.casefold() for name in reroll.dice} or {"roll"}
    test = comparison_in(reroll.showing).given(values) if reroll.showing else None
    faces = [
        (face, key, at)
        for key, handful in kept.items()
        if _is_among(key, wanted, step)
        for at, face in enumerate(handful.faces)
        if (test is None or test.matches(face)) and face not in reroll.keeps
    ]
    if "damage" in wanted:
        low_first = user == answered.actor.character.id
    else:
        low_first = (user == step.roller) == (answered.plan.direction > 0)
    faces.sort(key=lambda each: each[0], reverse=not low_first)
    holes: defaultdict[str, set[int]] = defaultdict(set)
    for _, key, at in faces if reroll.most is None else faces[: max(0, evaluate(reroll.most, values))]:
        holes[key].add(at)
    return holes


def _is_among(key: str, wanted: Collection[str], step: Step) -> bool:
    path, what, index, which = place_of(key)
    is_a_roll = what in ("roll", "second roll")
    if path != step.settlement.path:
        sequels = filter(None, (each.sequel for each in step.outcomes.values()))
        return is_a_roll and any(it.path == path and it.attempt.name.casefold() in wanted for it in sequels)
    if what in ("damage", "damage dice again"):
        return "damage" in wanted and (index in step.outcomes or not step.settlement.attempt.plan.is_for_each_target)
    return is_a_roll and index in step.outcomes and ("roll" in wanted or which in wanted)


def keeps_the_first(answer: Answer, first: Settlement, second: Settlement) -> bool:
    """Whether a `keep_better` reroll came out worse for its user, so that the first throw stands."""
    reroll, user = answer.settlement.attempt.plan.action.rerolls, answer.reacted.character

    def worth(settlement: Settlement) -> list[tuple[int, int, int]]:
        worths = []
        steps = steps_for(answer.settlement.attempt, settlement)
        for each in (outcome for step in steps for outcome in step.outcomes.values()):
            rolls, deals = (
                1 if it.character.id == user else -1 for it in (each.matchup.roller, settlement.attempt.actor)
            )
            succeeded, total = each.matchup.merit(each.check.result, each.check.facts)
            dealt = sum(blow.first.total for blow in each.blows)
            worths.append((rolls * succeeded, rolls * total, deals * dealt))
            for later in each.sequel.outcomes if each.sequel else ():
                rolls = 1 if later.matchup.roller.character.id == user else -1
                succeeded, total = later.matchup.merit(later.check.result, later.check.facts)
                worths.append((rolls * succeeded, rolls * total, 0))
        return worths

    return bool(reroll and reroll.keep_better) and worth(first) > worth(second)
