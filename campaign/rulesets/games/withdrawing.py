"""Taking back the offers of reactions that later play has made impossible, so that no phone shows one in vain."""

from collections.abc import Sequence
from contextlib import suppress

from campaign.rulesets.games import answering
from campaign.rulesets.games.participants import Cast
from campaign.rulesets.games.plans import action_named
from campaign.rulesets.kit import Character, Event, Problem, Scene, State, is_seen, is_sheet_seen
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
from campaign.rulesets.kit.effects import bearer_and_condition
from campaign.rulesets.kit.past import ReliedOn
from events.games.effects import AskClosed
from events.games.play import Acted
from events.games.reactions import ReactionsWithdrawn
from projections.games.asks import Asks
from projections.games.reactions import Offer, offers_in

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
        is_paid = not is_poorer or answering.can_pay(scene, Cast(scene)[user.id], name, reaction)
        return is_paid and answering.spares_the_others(reaction, user.id, offer.actor, rollers)
    return False
