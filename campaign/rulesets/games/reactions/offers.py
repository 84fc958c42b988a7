"""Offering reactions after an action, and withdrawing those that later play has made impossible."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress

from campaign.rulesets.games.actions import costs
from campaign.rulesets.games.actions.attempt import Participant
from campaign.rulesets.games.actions.participants import (
    Cast,
)
from campaign.rulesets.games.actions.plans import action_named, actions_of, planner
from campaign.rulesets.games.actions.resolution import Settlement
from campaign.rulesets.games.reactions import eligibility
from campaign.rulesets.games.reactions.eligibility import (
    Step,
    changed_by,
    concerning,
    has_answered,
    require_able,
    require_some_use,
    side_of,
)
from campaign.rulesets.games.reactions.rerolls import faces_to_reroll
from campaign.rulesets.games.reactions.resolution import attempt_of
from campaign.rulesets.kit import (
    Character,
    Event,
    Problem,
    Scene,
    State,
    as_known,
    is_seen,
    is_sheet_seen,
)
from campaign.rulesets.kit.common import (
    CharacterDied,
    CharacterRetired,
    CharactersLeft,
    ConditionsEnded,
    Party,
    ResourceChanged,
    ResourceSet,
    resources_of,
)
from campaign.rulesets.kit.effects import ConditionBegan, bearer_and_condition
from campaign.rulesets.kit.past import ReliedOn
from events.games.effects import AskClosed
from events.games.game import Action, Game
from events.games.play import Acted, Handful
from events.games.reactions import Reacted, ReactionsLapsed, ReactionsOffered, ReactionsWithdrawn
from projections.games.asks import Asks
from projections.games.effects import cache_by_identity
from projections.games.reactions import Offer, offers_in, outlasting
from projections.games.sheet import game_in

_LEVELS_TRIED = 10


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
        steps = concerning(reaction, id, settlement)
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
    prices = (costs.prices_of(scene, attempt_of(scene.state, user, name, level)) for level in levels)
    return any(not any(costs.shortfall(scene, price) for price in each) for each in prices)


def _lacks_its_face(state: State, step: Step, user: Participant, name: str, kept: Mapping[str, Handful]) -> bool:
    """Whether the reaction rerolls only faces that none of its user's dice show.

    It is never true of another's dice, since that would give them away.
    """
    attempt, actor = attempt_of(state, user, name, None), step.settlement.attempt.actor.character.id
    reroll = attempt.plan.action.rerolls
    if not (reroll and reroll.showing and {*reroll.dice} <= {"roll", "damage"}):
        return False
    throwers = {actor if each == "damage" else step.roller for each in reroll.dice or ("roll",)}
    return throwers == {user.character.id} and not faces_to_reroll(step, attempt, kept)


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
    on_damage, on_the_roll = changed_by(effect, answered.tags)
    return (on_damage and has_landed) or (on_the_roll and has_dice)


def lapse(scene: Scene, character: str | None = None, before: int | None = None, *, foes_only: bool) -> None:
    """Record that open offers of reactions have lapsed, unless that would close none."""
    event = ReactionsLapsed(character=character, before=before, foes_only=foes_only)
    if (offers := offers_in(scene.state)) and len(outlasting(scene.state, event)) < len(offers):
        scene.record(event)


_OF_MEANS = (ResourceChanged, ResourceSet, ConditionsEnded)
_BEAR_ON_OFFERS = (*_OF_MEANS, CharacterDied, CharacterRetired, CharactersLeft, AskClosed, ReliedOn)


def withdraw_offers(scene: Scene) -> None:
    """Withdraw the offers that this entry makes impossible. What the table didn't see takes none from the party."""
    if not (earlier := [each for each in offers_in(scene.state) if each.position != scene.position]):
        return
    events = [each for each in scene.events_here if isinstance(each, _BEAR_ON_OFFERS)]
    seen = [each for each in events if _is_seen(scene, each)]
    for offer in earlier if events else ():
        known = seen if is_sheet_seen(scene.state.characters.get(offer.character)) else events
        is_over = any(_ends(scene.state, each, offer) for each in known)
        if gone := tuple(name for name in offer.actions if is_over or not _is_possible(scene, offer, name, known)):
            scene.record(ReactionsWithdrawn(character=offer.character, position=offer.position, actions=gone))


def _is_seen(scene: Scene, event: Event) -> bool:
    if isinstance(event, ReliedOn | CharactersLeft):
        return not scene.is_concealed(event)
    if isinstance(event, ResourceChanged | ResourceSet):
        is_ours = event.character is None or is_sheet_seen(scene.state.characters.get(event.character))
        return is_ours and not (event.in_secret or scene.is_concealed(event))
    id = event.fields()["character"]
    character = scene.state.characters.get(id) or scene.state.before(Character, id)
    if scene.is_concealed(event) or not is_seen(character):
        return False
    if isinstance(event, AskClosed) and not is_sheet_seen(character):
        owed = held.owed if (held := scene.state.before(Asks, id)) else ()
        is_rolled = any(isinstance(each, Acted) and each.character == id for each in scene.events)
        return is_rolled and scene.listeners is None and any(it.id == event.ask and not it.is_unseen for it in owed)
    return True


def _ends(state: State, event: Event, offer: Offer) -> bool:
    """Whether an event ends an offer: it rests on the action, or takes away someone who had a part in it."""
    taking_part = {offer.actor, *offer.targets}
    match event:
        case CharacterDied() | CharacterRetired():
            return event.character in taking_part
        case CharactersLeft():
            return not taking_part.isdisjoint(event.characters)
        case ConditionsEnded():
            return any(
                who == event.character and id in event.ids for who, id in map(bearer_and_condition, offer.conditions)
            )
        case ResourceChanged():
            return _counts_on(state, event, offer)
        case ReliedOn():
            return offer.position in event.positions
    return False


def _counts_on(state: State, change: ResourceChanged, offer: Offer) -> bool:
    """Whether a resource change has used the room that the action made, or spent what the action gave."""
    by = sum(amount for whose, id, amount in offer.resources if (whose, id) == (change.character, change.id))
    holder = state.characters.get(change.character) if change.character else state.get(Party)
    if by * change.by >= 0 or not (holder and (now := resources_of(state, holder).get(change.id))):
        return False
    without = now.current - by
    return without < now.min or (now.max is not None and without > now.max)


def _is_possible(scene: Scene, offer: Offer, name: str, events: Sequence[Event]) -> bool:
    rollers = {it.character for it in events if isinstance(it, AskClosed) and it.ask.startswith(f"{offer.position}.")}
    is_poorer = any(isinstance(it, _OF_MEANS) and it.character in (None, offer.character) for it in events)
    if not (rollers or is_poorer) or not (user := scene.state.characters.get(offer.character)):
        return True
    with suppress(Problem):
        reaction = action_named(scene.state, user, name)[1].action
        is_paid = not is_poorer or can_pay(scene, Cast(scene)[user.id], name, reaction)
        return is_paid and eligibility.spares_the_others(reaction, user.id, offer.actor, rollers)
    return False
