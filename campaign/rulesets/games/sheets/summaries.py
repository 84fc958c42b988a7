"""What a sheet shows beside each action: its roll, its damage and its cost, as they now stand."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress

from msgspec import Struct, structs

from campaign.rulesets.games.actions.attempt import Attempt, Participant
from campaign.rulesets.games.actions.costs import costs_of, usual_level
from campaign.rulesets.games.actions.matchup import Addend, Matchup
from campaign.rulesets.games.actions.participants import Cast, detached, granting
from campaign.rulesets.games.actions.plans import level_of, planner
from campaign.rulesets.games.formulas import Values, comparison_in, evaluate, parse_formula
from campaign.rulesets.games.labels import label_of
from campaign.rulesets.kit import CharacterId, Forbidden, Invalid, Scene, amount_of, is_sheet_seen
from campaign.rulesets.kit.dice import in_figures
from events.games.game import Action, Game
from projections.games.effects import lent_actions
from projections.games.sheet import game_in, sheet_of


class ActionsQuery(Struct):
    character: CharacterId


class Summary(Struct, omit_defaults=True):
    """An action at its lowest level, before any target is chosen. What rests on one is left out.

    The actor makes its `roll`, or else the target makes its `save`, against the `difficulty`. Its `damage` is by type,
    and is dealt so many `times`.
    """

    roll: str | None = None
    save: str | None = None
    difficulty: int | None = None
    damage: dict[str, str] = {}
    times: int = 1
    heals: str | None = None
    cost: list[str] = []


class Summaries(Struct):
    actions: dict[str, Summary]


def actions_in_figures(scene: Scene, query: ActionsQuery) -> Callable[[], Summaries]:
    """The roll, damage and cost of each of a sheet's actions, with the effects that count against any target."""
    character, game = scene.character(query.character), game_in(scene.state)
    if not scene.sight.sees_sheet(character.id):
        raise Forbidden(f"{character.name} is outside the party, so only the game master knows their numbers.")
    actor = detached(Cast(scene)[character.id])
    if is_sheet_seen(character):
        actor = structs.replace(actor, effects=[each for each in actor.effects if each.is_seen])
    games = {name: each for name, each in game.actions.items() if not each.template or granting(actor, name)}
    attempts: list[tuple[Attempt, list[str]]] = []
    for name, action in (
        games | lent_actions(scene.sight, character) | sheet_of(scene.state, character.id).actions
    ).items():
        with suppress(Invalid):
            attempt = _attempt(scene, actor, name, action)
            attempts.append((attempt, [amount_of(amount, paid) for paid, amount in costs_of(scene.state, attempt)]))
    return lambda: Summaries({attempt.name: _summary(game, attempt, cost) for attempt, cost in attempts})


def _attempt(scene: Scene, actor: Participant, name: str, action: Action) -> Attempt:
    plan, granter = planner(game_in(scene.state))(action), granting(actor, name)
    given = granter.numbers if granter and not granter.reads_a_foe else {}
    level = level_of(name, plan.action, usual_level(scene.state, actor, plan.action))
    return Attempt(name, plan, actor, level | dict(given))


def _summary(game: Game, attempt: Attempt, cost: list[str]) -> Summary:
    """Summarize an attempt with each figure that can be worked out without a target or a throw."""
    summary, action, plan = Summary(cost=cost), attempt.plan.action, attempt.plan
    with suppress(Invalid):
        matchup, values = Matchup(attempt, None), attempt.values()
        tests = [comparison_in(each.total) for each in action.results if each.total]
        with suppress(Invalid):
            summary.difficulty = tests[0].given(values).number if len(tests) == 1 else None
        with suppress(Invalid):
            if plan.is_rolled_by_target:
                summary.save = label_of(game, *plan.rolled) if len(plan.rolled) == 1 else "save"
            elif action.roll:
                summary.roll = _roll(matchup)
        with suppress(Invalid):
            summary.damage = _damage(matchup, values)
            if summary.damage and action.for_each_target and action.most_targets is not None:
                summary.times = evaluate(action.most_targets, values)
        if action.heals is not None:
            summary.heals = _sum(
                [Addend("", parse_formula(action.heals), values)], sum(more for more, _ in matchup.more_healing())
            )
    return summary


def _roll(matchup: Matchup) -> str | None:
    terms, text = matchup.terms(only_seen=True), matchup.action.roll or ""
    for name, thrown in matchup.action.dice.items():
        text = text.replace(f"@{name}", f"({thrown})")
    own = Addend("", parse_formula(text), matchup.scopes(terms, 0)[0])
    if matchup.plan.reads_modifier:
        return _sum([own])
    return _sum([own, *terms.dice], sum(amount for amount, _ in terms.numbers))


def _damage(matchup: Matchup, values: Values) -> dict[str, str]:
    by_type = defaultdict[str, list[Addend]](list)
    for part in matchup.damage(values, {}) if matchup.action.damage else ():
        by_type[part.kind].append(part)
    return {kind: amount for kind, parts in by_type.items() if (amount := _sum(parts))}


def _sum(parts: Iterable[Addend], number: int = 0) -> str | None:
    """Write parts as one roll, such as 1d20+5+1d4: the first handful, all the numbers as one, and any more dice."""
    handfuls = list[str]()
    for part in parts:
        if not (figures := in_figures(part.notation, part.values)):
            return None
        handfuls, number = handfuls + figures[0], number + figures[1]
    terms = [*handfuls[:1], *([str(number)] if number or not handfuls else []), *handfuls[1:]]
    return "+".join(terms).replace("+-", "-")
