"""Limits on the formulas that a player may write, which could otherwise spell out a foe's numbers.

A player's formula may test a roll against those numbers, and no more.
"""

import re
from collections.abc import Mapping, Sequence

from campaign.rulesets.games.actions import traversal
from campaign.rulesets.games.actions.attempt import Attempt, Participant
from campaign.rulesets.games.actions.plans import in_full, is_a_fact, led_to
from campaign.rulesets.games.actions.traversal import Written, names_of
from campaign.rulesets.games.formulas import ACTOR, SOURCE, TARGET, comparison_in, reads_the_target
from campaign.rulesets.games.values import DOWN
from campaign.rulesets.kit import Forbidden, Scene, as_known
from events.games.game import Action, BaseEffect, Game
from projections.games.effects import AT_LEVEL, effects_record

_MOST_TESTS = 2
_NAME = r"@(?:[\w.]+|\{[^{}]+\})"
_ONE_NAME = re.compile(_NAME)
_PLAIN_SAVE = re.compile(rf"(?:\d*d\d+)(?:[+-](?:\d*d\d+|\d+))*(?:\+{_NAME})?(?:[+-]\d+)?", re.IGNORECASE)
"""Matches a roll of some dice, and one value at most."""


def require_no_prying(name: str, action: Action, game: Game, others: Mapping[str, Action]) -> None:
    """Refuse an action of a player's whose formulas could reveal a target's numbers."""
    if action.effect:
        require_no_prying_effect(action.effect)
    for effect in filter(None, (result.effect for result in action.results)):
        if not all(name.startswith(SOURCE) or name == AT_LEVEL for name in names_of(traversal.in_effect(effect))):
            raise Forbidden(
                "Only the game master may write a result whose `effect` reads the sheet of whoever bears it. "
                "Ask them, or read your own values as in @source.level."
            )
    if _pries(action, in_full(action, game)) or _chains(name, action, others):
        raise Forbidden(
            "Only the game master may write an action that reads so much of a target's sheet. Ask them, or make it "
            "`like` one of the game's, or test it as in >=@target.AC, or have the target roll as in 1d20+@wis_save."
        )


def _pries(own: Action, whole: Action) -> bool:
    tests = [test for result in own.results for test in traversal.tests_of(result)]
    rest = [each.names - {TARGET + DOWN} for each in traversal.in_action(own) if each not in _with_places(own)]
    of_the_target = [test for test in tests if reads_the_target(test.names)]
    if {"previous", "hp_lost"} & names_of(traversal.in_action(own)) or any(map(reads_the_target, rest)) or own.pool:
        return True
    if whole.rolled_by != "target" and not reads_the_target(names_of(traversal.rolls_of(whole))):
        return len(of_the_target) > _MOST_TESTS or not all(map(_is_one_name, of_the_target))
    # The roll itself now holds the target's numbers, so its total may decide a result and be read by nothing else.
    rolls = list(traversal.rolls_of(whole if own.rolled_by else own))
    amounts = names_of(each for result in own.results for each in traversal.amounts_of(result))
    return (
        not all(_PLAIN_SAVE.fullmatch("".join(str(each.text).split())) for each in rolls)
        or bool(own.dice or own.assumes or of_the_target)
        or sum(not test.key.startswith("natural") for test in tests) > _MOST_TESTS
        or any(test.sort == "number" for test in tests)
        or any(is_a_fact(name, whole) for name in names_of(traversal.in_action(own)))
        or (whole.rolled_by == "target" and any(not name.startswith(ACTOR) and name != AT_LEVEL for name in amounts))
        or (bool(own.rolled_by) and not own.results and bool(whole.results))
    )


def _with_places(action: Action) -> list[Written]:
    """Return the action's tests, with the keys that `in_action` gives them."""
    return [test for at, result in enumerate(action.results) for test in traversal.tests_of(result, f"results[{at}].")]


def _is_one_name(test: Written) -> bool:
    formula = comparison_in(str(test.text)).formula if test.sort == "test" else str(test.text)
    return bool(_ONE_NAME.fullmatch(formula.strip()))


def _chains(name: str, action: Action, others: Mapping[str, Action]) -> bool:
    """Whether the action would make a chain of more than two of a sheet's own, each of which could test a target."""
    following = [others[known] for each in led_to([action]) if (known := as_known(each, others)) in others]
    earlier = led_to(others.values())
    return bool(led_to(following)) or (bool(led_to([action])) and as_known(name, earlier) in earlier)


def require_no_prying_effect(effect: BaseEffect) -> None:
    """Refuse an effect of a player's that reads another character's sheet."""
    if any(name.startswith((TARGET, ACTOR)) for name in names_of(traversal.in_effect(effect))):
        raise Forbidden("Only the game master may write an effect that reads another's sheet. Ask them.")


def require_no_spying(scene: Scene, attempt: Attempt, targets: Sequence[Participant]) -> None:
    """Refuse to put a player-written condition on a foe if it would read the foe's sheet."""
    own = effects_record(scene.state, attempt.actor.character.id).own_conditions
    if not own or all(scene.sight.sees_sheet(each.character.id) for each in targets):
        return
    for plan in (attempt.plan, *(plan for _, plan in attempt.follow_ups.values())):
        for name in {result.condition.lower() for result in plan.action.results if result.condition} & own.keys():
            read = names_of(traversal.in_effect(own[name].effect)) - {AT_LEVEL}
            if own[name].by_player and not all(each.startswith(SOURCE) for each in read):
                raise Forbidden(
                    f"{name} reads the sheet of whoever bears it, so only the game master may put it on a foe. "
                    "Ask them, or read your own values as in @source.level."
                )
