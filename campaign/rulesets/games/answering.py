"""Reactions within one try of an action: who could answer it, and what each answer does to it."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from campaign.rulesets.games import counters
from campaign.rulesets.games.attempt import Attempt, Participant
from campaign.rulesets.games.calculating import Calculation, Outcome, Settlement
from campaign.rulesets.games.cast import REACTION, Cast, follow_ups_of, forbidding, granting, require_prepared
from campaign.rulesets.games.changes import applies_to, guards, has_any
from campaign.rulesets.games.formulas import comparison_in, worked_out
from campaign.rulesets.games.plans import Plan, action_named, actions_of, level_of, planner
from campaign.rulesets.games.recording import Recording, Report, numbers_for
from campaign.rulesets.games.telling import Teller
from campaign.rulesets.games.throwing import place_of
from campaign.rulesets.kit import Audience, Problem, Refused, Scene, State, as_known, is_seen, is_sheet_seen, listed
from events.games.game import Action, Effect, Game, RollChange
from events.games.play import Handful
from events.games.reactions import Reacted, ReactionsLapsed, ReactionsOffered
from projections.games.effects import AT_LEVEL, Borne, definition_of, once_for_each
from projections.games.reactions import offers_in, outlasting
from projections.games.sheet import game_in

_LEVELS_TRIED = 10
_FREE = "free"
"""The tag of an answer that takes no reaction of its user's."""


class Answer(NamedTuple):
    """A reaction is an action of its own, and may give its user effects that count for the one that it answers."""

    reacted: Reacted
    settlement: Settlement
    effects: list[Borne]


def attempt_of(state: State, user: Participant, typed: str, level: int | None) -> Attempt:
    character = state.characters[user.character.id]
    name, plan = action_named(state, character, typed)
    require_prepared(state, character, name)
    granter = granting(user, name)
    given = {
        **(granter.numbers if granter else {}),
        **level_of(name, plan.action, level or counters.usual_level(state, user, plan.action)),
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


def side_of(reaction: Action, *, is_rolled_by_target: bool) -> str | None:
    """Whether its user answers as the one who is `acting`, or as one who is `targeted`."""
    if reaction.reaction != "rolling":
        return reaction.reaction
    return "targeted" if is_rolled_by_target else "acting"


def settle(
    scene: Scene,
    sheets: Scene,
    reactions: Sequence[Reacted],
    actor: str,
    targets: Sequence[str],
    calculation: Callable[..., Calculation],
) -> list[Answer]:
    """One that harms is aimed at the other side of the action."""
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
    effects: defaultdict[str, list[Borne]] = defaultdict(list)
    for each in answers:
        effects[each.reacted.character] += each.effects
    return effects


def record(scene: Scene, answer: Answer) -> Report:
    scene.record(answer.reacted)
    return Recording(scene).record(answer.settlement)


def told(to: Audience, report: Report) -> list[str]:
    if not to.sees(report.settlement.attempt.actor.character.id):
        return []
    teller = Teller(report, to)
    return teller.parts(teller.usual_head("reacts with"))


def rerolls(scene: Scene, reacted: Reacted) -> bool:
    return (
        action_named(scene.state, scene.state.characters[reacted.character], reacted.action)[1].action.rerolls
        is not None
    )


def _concerning(reaction: Attempt, settlement: Settlement) -> list[tuple[int, Outcome]]:
    side = side_of(reaction.plan.action, is_rolled_by_target=settlement.attempt.plan.is_rolled_by_target)
    is_acting, user = side == "acting", reaction.actor.character.id
    return [
        (at, it) for at, it in enumerate(settlement.outcomes) if is_acting or it.matchup.subject.character.id == user
    ]


def thrown_again(attempt: Attempt, settlement: Settlement, kept: Mapping[str, Handful]) -> dict[str, set[int]]:
    """The indexes of the faces that a reaction rerolls, by their handful's key. If it can't take all, the worst go."""
    user, plan = attempt.actor.character.id, settlement.attempt.plan
    reroll, values = attempt.plan.action.rerolls, attempt.values()
    assert reroll
    wanted = {name.casefold() for name in reroll.dice} or {"roll"}
    test = comparison_in(reroll.showing).given(values) if reroll.showing else None
    indexes = {index for index, _ in _concerning(attempt, settlement)}
    faces = [
        (face, key, at)
        for key, handful in kept.items()
        if _is_among(key, wanted, indexes, is_damage_for_each=plan.is_for_each_target)
        for at, face in enumerate(handful.faces)
        if (test is None or test.matches(face)) and face not in reroll.keeps
    ]
    is_the_rollers = user == _concerning(attempt, settlement)[0][1].matchup.roller.character.id
    low_first = (
        user == settlement.attempt.actor.character.id if "damage" in wanted else is_the_rollers == (plan.direction > 0)
    )
    faces.sort(key=lambda each: each[0], reverse=not low_first)
    holes: defaultdict[str, set[int]] = defaultdict(set)
    for _, key, at in faces if reroll.most is None else faces[: max(0, worked_out(reroll.most, values))]:
        holes[key].add(at)
    return holes


def _is_among(key: str, wanted: Collection[str], indexes: Collection[int], *, is_damage_for_each: bool) -> bool:
    path, what, index, which = place_of(key)
    if what in ("damage", "damage dice again"):
        return not path and "damage" in wanted and (index in indexes or not is_damage_for_each)
    if path and what in ("roll", "second roll"):
        return any(path.casefold() == f"{at}{name}>" for at in indexes for name in wanted)
    return not path and what in ("roll", "second roll") and index in indexes and ("roll" in wanted or which in wanted)


def keeps_the_first(answer: Answer, first: Settlement, second: Settlement) -> bool:
    reroll, user = answer.settlement.attempt.plan.action.rerolls, answer.reacted.character

    def worth(settlement: Settlement) -> list[tuple[int, int, int]]:
        worths = []
        for _, each in _concerning(answer.settlement.attempt, settlement):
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


def require_able(user: Participant, name: str, plan: Plan) -> None:
    """`user` is as they were just before the action."""
    character, action = user.character, plan.action
    if not (user.is_standing or action.while_down):
        raise Refused(f"{character.name} was down, and can't use {name}.")
    if borne := forbidding(user, plan.tags if _FREE in plan.tags else plan.tags | {REACTION}):
        raise Refused(f"{character.name} was under {borne.root}, and can't use {name}.")
    if action.template and not granting(user, name):
        raise Refused(f"{character.name} doesn't have {name}. Add an action that is `like` it.")


def require_fitting(name: str, reaction: Action, tags: frozenset[str], results: Collection[str | None]) -> None:
    if reaction.answers and not has_any(tags, reaction.answers):
        raise Refused(f"{name} answers only what is tagged {listed(reaction.answers, 'or')}.")
    if reaction.after and not has_any(frozenset(each.lower() for each in results if each), reaction.after):
        raise Refused(f"{name} comes only after the result {listed(reaction.after, 'or')}.")


def comes_after(reaction: Attempt, settlement: Settlement) -> bool:
    """Whether the action has one of the results that the reaction waits for."""
    results = frozenset(each.result.name.lower() for _, each in _concerning(reaction, settlement))
    return has_any(results, reaction.plan.action.after)


@once_for_each
def _reactions_in(game: Game) -> list[str]:
    """Those that every sheet has."""
    return [name for name, it in game.actions.items() if not it.template and planner(game)(it).action.reaction]


def _on_the_sheet(state: State, user: Participant) -> Iterable[str]:
    own, game = actions_of(state, user.character), game_in(state)
    names = [name for name, it in own.items() if it.reaction or (it.like and _is_like_a_reaction(game, it.like))]
    granted = (as_known(name, {**game.actions, **own}) for each in user.effects for name in each.changes.grants)
    return dict.fromkeys((*names, *_reactions_in(game), *granted))


def _is_like_a_reaction(game: Game, like: str) -> bool:
    base = game.actions.get(as_known(like, game.actions))
    return base is not None and planner(game)(base).action.reaction is not None


def has_answered(used: Sequence[Reacted], character: str, reaction: str) -> bool:
    """Two that differ only in what their names have in brackets are ways of doing one thing."""
    stem = reaction.partition(" (")[0]
    return any(each.character == character and each.action.partition(" (")[0] == stem for each in used)


def offer(
    scene: Scene, settlement: Settlement, used: Sequence[Reacted], kept: Mapping[str, Handful], began: int
) -> dict[str, list[str]]:
    """Record who could answer, and with what. Offers on a secret action are only returned, for those who hear it."""
    actor, is_secret = settlement.attempt.actor, scene.listeners is not None
    lapse(scene, actor.character.id, began, foes_only=is_secret)
    plan = settlement.attempt.plan
    is_aimed = (plan.harms or settlement.attempt.follow_ups) and not plan.action.only_self
    roles: dict[str, tuple[Participant, set[str]]] = {actor.character.id: (actor, {"acting"})}
    for each in settlement.outcomes:
        if (target := each.matchup.target) and is_aimed:
            roles.setdefault(target.character.id, (target, set()))[1].add("targeted")
    offers = {}
    for id, (user, sorts) in roles.items():
        names = [
            it
            for it in _on_the_sheet(scene.state, user)
            if not has_answered(used, id, it) and _would_do(scene, settlement, user, it, sorts)
            if not _lacks_its_face(scene.state, settlement, user, it, kept)
        ]
        if names:
            offers[id] = names
            if not (is_secret and is_sheet_seen(user.character)):
                scene.record(
                    ReactionsOffered(
                        character=id,
                        position=scene.position,
                        began=began,
                        actor=actor.character.id,
                        actions=tuple(names),
                    )
                )
    return offers


def _would_do(scene: Scene, settlement: Settlement, user: Participant, name: str, sorts: Collection[str]) -> bool:
    answered, id = settlement.attempt, user.character.id
    with suppress(Problem):
        plan = action_named(scene.state, user.character, name)[1]
        side = side_of(plan.action, is_rolled_by_target=answered.plan.is_rolled_by_target)
        if side not in sorts or not _bears_on(plan.action, answered, settlement):
            return False
        theirs = (it for it in settlement.outcomes if side == "acting" or it.matchup.subject.character.id == id)
        require_able(user, name, plan)
        require_fitting(name, plan.action, answered.tags, [each.result.name for each in theirs])
        levels = range(plan.action.level, plan.action.level + _LEVELS_TRIED) if plan.action.level else (None,)
        prices = (counters.prices_of(scene, attempt_of(scene.state, user, name, level)) for level in levels)
        return any(not any(counters.shortfall(scene, price) for price in each) for each in prices)
    return False


def _lacks_its_face(
    state: State, settlement: Settlement, user: Participant, name: str, kept: Mapping[str, Handful]
) -> bool:
    """Whether it rerolls faces that none of its user's dice show. To say so of another's dice would give them away."""
    with suppress(Problem):
        reroll = action_named(state, user.character, name)[1].action.rerolls
        if reroll and reroll.showing and {*reroll.dice} <= {"roll", "damage"}:
            attempt = attempt_of(state, user, name, None)
            roller = _concerning(attempt, settlement)[0][1].matchup.roller
            throwers = (settlement.attempt.actor if each == "damage" else roller for each in reroll.dice or ("roll",))
            is_theirs = all(each.character.id == user.character.id for each in throwers)
            return is_theirs and not thrown_again(attempt, settlement, kept)
    return False


def _bears_on(reaction: Action, answered: Attempt, settlement: Settlement) -> bool:
    """One that says what it answers is taken at its word. Otherwise it is offered if it could change something."""
    has_dice = answered.plan.action.roll is not None
    has_landed = any(each.landed for each in settlement.outcomes)
    if reaction.answers or reaction.after:
        return True
    if reroll := reaction.rerolls:
        named = {"roll", *map(str.casefold, answered.plan.action.dice)} if has_dice else set()
        return not (named | ({"damage"} if has_landed else set())).isdisjoint(
            map(str.casefold, reroll.dice or ("roll",))
        )
    if not (effect := reaction.effect) or reaction.results or reaction.damage or reaction.heals is not None:
        return has_dice or has_landed
    changes = [each for each in (*effect.rolls, *effect.against) if applies_to(each, answered.tags)]
    on_damage = guards(effect) or any(map(guards, changes)) or any(it.damage or it.deals for it in changes)
    on_the_roll = effect.changed_values or effect.includes or any(_changes_a_roll(each) for each in changes)
    return bool((on_damage and has_landed) or (on_the_roll and has_dice))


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


def lapse(scene: Scene, character: str | None = None, before: int | None = None, *, foes_only: bool) -> None:
    event = ReactionsLapsed(character=character, before=before, foes_only=foes_only)
    if (offers := offers_in(scene.state)) and len(outlasting(scene.state, event)) < len(offers):
        scene.record(event)
