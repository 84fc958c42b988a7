"""Reactions within one try of an action: who could react, and what each reaction does to the action."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec import structs

from campaign.rulesets.games import counters
from campaign.rulesets.games.attempt import Attempt, Participant
from campaign.rulesets.games.calculating import Calculation, Outcome, Settlement
from campaign.rulesets.games.changes import applies_to, guards, has_any
from campaign.rulesets.games.formulas import comparison_in, evaluate
from campaign.rulesets.games.labels import to_take
from campaign.rulesets.games.participants import REACTION, Cast, follow_ups_of, forbidding, granting, require_prepared
from campaign.rulesets.games.plans import Plan, action_named, actions_of, level_of, planner
from campaign.rulesets.games.recording import Recording, Report, numbers_for
from campaign.rulesets.games.telling import Teller
from campaign.rulesets.games.throwing import place_of
from campaign.rulesets.kit import Audience, Problem, Refused, Scene, State, as_known, is_seen, is_sheet_seen, listed
from campaign.rulesets.kit.common import ResourceChanged
from campaign.rulesets.kit.effects import ConditionBegan
from events.games.game import Action, BaseEffect, Effect, Game, Result, RollChange
from events.games.play import Handful
from events.games.reactions import Reacted, ReactionsLapsed, ReactionsOffered
from projections.games.effects import AT_LEVEL, Borne, cache_by_identity, definition_of
from projections.games.reactions import offers_in, outlasting
from projections.games.sheet import game_in

_LEVELS_TRIED = 10
_OF_A_CONDITION = ("condition", "effect", "rounds", "until", "minutes", "hours")
_FREE = "free"
"""The tag of a reaction that doesn't use up its user's reaction."""


class Answer(NamedTuple):
    """A settled reaction. It is an action of its own, and may give its user `effects` for the action it answers."""

    reacted: Reacted
    settlement: Settlement
    effects: list[Borne]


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


def attempt_of(state: State, user: Participant, typed: str, level: int | None) -> Attempt:
    """Build the attempt for a character's reaction, from its name as typed."""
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
    """Return the side from which a reaction's user answers an action: `acting` or `targeted`."""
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


def record(scene: Scene, answer: Answer) -> Report:
    scene.record(answer.reacted)
    return Recording(scene).record(answer.settlement)


def told(to: Audience, report: Report) -> list[str]:
    """Return the sentences that tell an audience of a reaction, or none if it can't see the user."""
    if not to.sees(report.settlement.attempt.actor.character.id):
        return []
    teller = Teller(report, to)
    return teller.parts(teller.usual_head("reacts with"))


def rerolls(scene: Scene, reacted: Reacted) -> bool:
    """Whether the reaction throws dice again."""
    return (
        action_named(scene.state, scene.state.characters[reacted.character], reacted.action)[1].action.rerolls
        is not None
    )


def answers_a_sequel(reaction: Action, sequel: Plan) -> bool:
    """Whether a reaction can answer a follow-up action: as the one who rolls it, or by naming tags in `answers`."""
    return sequel.action.roll is not None if reaction.reaction == "rolling" else bool(reaction.answers)


def _concerning(reaction: Action, user: str, settlement: Settlement) -> Iterator[Step]:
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


def _steps_for(reaction: Attempt, settlement: Settlement) -> list[Step]:
    return list(_concerning(reaction.plan.action, reaction.actor.character.id, settlement))


def thrown_again(attempt: Attempt, settlement: Settlement, kept: Mapping[str, Handful]) -> dict[str, set[int]]:
    """Return the indexes of the faces that a reaction rerolls, by handful key. All belong to one step's dice."""
    steps = sorted(_steps_for(attempt, settlement), key=lambda step: not step.comes_before(attempt.plan.action))
    return next(filter(None, (_thrown_again_in(step, attempt, kept) for step in steps)), {})


def _thrown_again_in(step: Step, attempt: Attempt, kept: Mapping[str, Handful]) -> dict[str, set[int]]:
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
        steps = _steps_for(answer.settlement.attempt, settlement)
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
    if not result.effect or any(it.more == result.effect for it in had) or not any(_changed_by(result.effect, tags)):
        raise Refused(f"{user.character.name} was {had[0].name} already, so {name} would do nothing.")


def comes_after(reaction: Attempt, settlement: Settlement) -> bool:
    """Whether the settled action has a result that the reaction waits for."""
    return any(step.comes_before(reaction.plan.action) for step in _steps_for(reaction, settlement))


@cache_by_identity
def _reactions_in(game: Game) -> list[str]:
    """Return the names of the game's reactions that every sheet has."""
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
    """Whether the character has used this reaction already. Names that differ only in brackets count as one."""
    stem = reaction.partition(" (")[0]
    return any(each.character == character and each.action.partition(" (")[0] == stem for each in used)


def offer(
    scene: Scene,
    settlement: Settlement,
    used: Sequence[Reacted],
    kept: Mapping[str, Handful],
    began: int,
    is_open: Callable[[str, Action], bool] | None = None,
) -> dict[str, list[str]]:
    """Record which characters could react to an action, and return their reactions' names by character id.

    Offers to the party on a secret action are only returned, for those who hear it. For a later try, `is_open` says
    whether a character may still use a reaction, given the play since.
    """
    actor, is_secret = settlement.attempt.actor, scene.listeners is not None
    lapse(scene, actor.character.id, began, foes_only=is_secret)
    targets = {it.matchup.target.character.id: it.matchup.target for it in settlement.outcomes if it.matchup.target}
    offers = {}
    for id, user in ({actor.character.id: actor} | (targets if _is_aimed(settlement) else {})).items():
        names = [
            it
            for it in _on_the_sheet(scene.state, user)
            if not has_answered(used, id, it) and _would_do(scene, settlement, user, it, kept, is_open)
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
                        targets=tuple(targets),
                        conditions=tuple(it.borne for it in scene.events if isinstance(it, ConditionBegan)),
                        resources=tuple(
                            (it.character, it.id, it.by) for it in scene.events if isinstance(it, ResourceChanged)
                        ),
                    )
                )
    return offers


def _is_aimed(settlement: Settlement) -> bool:
    attempt = settlement.attempt
    return bool(attempt.plan.harms or attempt.follow_ups) and not attempt.plan.action.only_self


def _would_do(
    scene: Scene,
    settlement: Settlement,
    user: Participant,
    name: str,
    kept: Mapping[str, Handful],
    is_open: Callable[[str, Action], bool] | None,
) -> bool:
    id = user.character.id
    with suppress(Problem):
        plan = action_named(scene.state, user.character, name)[1]
        reaction = plan.action
        side = side_of(reaction, is_rolled_by_target=settlement.attempt.plan.is_rolled_by_target)
        if not side or (side == "targeted" and not _is_aimed(settlement)) or (is_open and not is_open(id, reaction)):
            return False
        steps = _concerning(reaction, id, settlement)
        if not (steps_left := [it for it in steps if it.comes_before(reaction) and _bears_on(reaction, it.settlement)]):
            return False
        require_able(user, name, plan)
        require_some_use(user, name, reaction, settlement.attempt.tags)
        is_idle = reaction.rerolls and all(_lacks_its_face(scene.state, it, user, name, kept) for it in steps_left)
        return not is_idle and can_pay(scene, user, name, reaction)
    return False


def can_pay(scene: Scene, user: Participant, name: str, reaction: Action) -> bool:
    """Whether the user can pay for the reaction at some level."""
    levels = range(reaction.level, reaction.level + _LEVELS_TRIED) if reaction.level else (None,)
    prices = (counters.prices_of(scene, attempt_of(scene.state, user, name, level)) for level in levels)
    return any(not any(counters.shortfall(scene, price) for price in each) for each in prices)


def _lacks_its_face(state: State, step: Step, user: Participant, name: str, kept: Mapping[str, Handful]) -> bool:
    """Whether the reaction rerolls only faces that none of its user's dice show.

    It is never true of another's dice, since that would give them away.
    """
    attempt, actor = attempt_of(state, user, name, None), step.settlement.attempt.actor.character.id
    reroll = attempt.plan.action.rerolls
    if not (reroll and reroll.showing and {*reroll.dice} <= {"roll", "damage"}):
        return False
    throwers = {actor if each == "damage" else step.roller for each in reroll.dice or ("roll",)}
    return throwers == {user.character.id} and not _thrown_again_in(step, attempt, kept)


def _bears_on(reaction: Action, settlement: Settlement) -> bool:
    """Whether a reaction is worth offering: it could change something, or it names what it answers."""
    answered = settlement.attempt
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
    on_damage, on_the_roll = _changed_by(effect, answered.tags)
    return (on_damage and has_landed) or (on_the_roll and has_dice)


def _changed_by(effect: BaseEffect, tags: frozenset[str]) -> tuple[bool, bool]:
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


def lapse(scene: Scene, character: str | None = None, before: int | None = None, *, foes_only: bool) -> None:
    """Record that open offers of reactions have lapsed, unless that would close none."""
    event = ReactionsLapsed(character=character, before=before, foes_only=foes_only)
    if (offers := offers_in(scene.state)) and len(outlasting(scene.state, event)) < len(offers):
        scene.record(event)
