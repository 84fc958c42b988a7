"""The actions that can still be answered, and by whom."""

from collections.abc import Collection

from msgspec import Struct, structs

from events.games.reactions import HealthCarriedOn, Reacted, ReactionsLapsed, ReactionsOffered, ReactionsWithdrawn
from events.marks import Internal, NamedSheet
from events.sheet import ResourceSet
from projections.fold import character_exists, character_lives, fit, fold, rests_on_nothing
from projections.parties import WHEN_LEAVING
from projections.records import Record, record, shown
from projections.state import Character, State
from projections.views.marked import Json
from projections.views.sight import Sight

_MOST_OFFERS = 400


class Offer(Struct, frozen=True):
    """The reactions with which one character could answer one action. `ReactionsOffered` explains the fields."""

    character: str
    position: int
    began: int
    actor: str
    actions: tuple[str, ...]
    targets: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()
    resources: tuple[tuple[str | None, str, int], ...] = ()


@record("reactions", single=True, words={"": None, "offers": None, "offers.*": None})
class Reactions(Record, kw_only=True):
    """The open offers of reactions. The record exists only while there are some."""

    open: Internal[list[Offer]]


def offers_in(state: State) -> list[Offer]:
    return held.open if (held := state.find(Reactions)) else []


@shown(Reactions)
def offers(sight: Sight, held: Reactions) -> NamedSheet[dict[str, list[Json]] | None]:
    """The open offers that are in sight, by character, oldest first."""
    by_character: dict[str, list[Json]] = {}
    for each in held.open:
        if sight.sees_sheet(each.character) and sight.is_living(each.character):
            offer = {"position": each.position, "actions": list(each.actions)}
            by_character.setdefault(each.character, []).append(offer)
    return by_character or None


fit(ReactionsOffered)(character_exists)
fit(Reacted)(character_lives)
rests_on_nothing(ReactionsLapsed, ReactionsWithdrawn)


@fold(ReactionsOffered)
def offer(state: State, event: ReactionsOffered) -> None:
    new = Offer(**event.fields())
    state.put(Reactions(open=[*offers_in(state), new][-_MOST_OFFERS:]))


def outlasting(state: State, event: ReactionsLapsed) -> list[Offer]:
    """The offers that stay open after a lapse."""

    def lapses(offer: Offer) -> bool:
        is_spared = event.foes_only and (character := state.characters.get(offer.character)) and character.party
        is_earlier = event.before is None or offer.began < event.before
        return event.character in (None, offer.character, offer.actor) and is_earlier and not is_spared

    return [each for each in offers_in(state) if not lapses(each)]


@fold(ReactionsLapsed)
def lapse(state: State, event: ReactionsLapsed) -> None:
    _keep(state, outlasting(state, event))


@fold(ReactionsWithdrawn)
def withdraw(state: State, event: ReactionsWithdrawn) -> None:
    def narrowed(offer: Offer) -> Offer:
        gone = event.actions if (offer.character, offer.position) == (event.character, event.position) else ()
        return structs.replace(offer, actions=tuple(name for name in offer.actions if name not in gone))

    _keep(state, [each for each in map(narrowed, offers_in(state)) if each.actions])


@fold(ResourceSet)
def forget_resource(state: State, event: ResourceSet) -> None:
    """Drop a resource from the open offers once it is set, since its amount no longer follows from their actions."""

    def without_it(offer: Offer) -> Offer:
        others = tuple(each for each in offer.resources if each[:2] != (event.character, event.id))
        return structs.replace(offer, resources=others)

    if (left := list(map(without_it, offers_in(state)))) != list(offers_in(state)):
        _keep(state, left)


def _keep(state: State, left: list[Offer]) -> None:
    if left:
        state.put(Reactions(open=left))
    elif held := state.find(Reactions):
        state.drop(held)


def _part_from_offers(state: State, leaving: Collection[str]) -> None:
    for character in leaving if offers_in(state) else ():
        lapse(state, ReactionsLapsed(character=character, before=None, foes_only=False))


WHEN_LEAVING.append(_part_from_offers)


def health_of(character: Character) -> tuple[int, int, int]:
    return character.hp, character.temp_hp, character.stamina


@fit(HealthCarriedOn)
def is_as_it_was(state: State, event: HealthCarriedOn) -> bool:
    character = state.characters.get(event.character)
    return character is not None and health_of(character) == event.was and event.now[0] <= character.max_hp


@fold(HealthCarriedOn)
def carry_on(state: State, event: HealthCarriedOn) -> None:
    character = state.change(Character, event.character)
    character.hp, character.temp_hp, character.stamina = event.now
