"""The projection of items: who holds each, where it is, and what is known of it."""

from typing import Any

from events.character import CharacterRetired
from events.gear import (
    ItemAdded,
    ItemAnnotated,
    ItemDestroyed,
    ItemEdited,
    ItemGiven,
    ItemHidden,
    ItemIdentified,
    ItemMoved,
    ItemRevealed,
    ItemVeiled,
    ItemWorn,
)
from events.marks import Internal, Public
from projections.fold import fit, fold, item_exists, premise
from projections.records import Record, record, shown
from projections.state import Character, Item, State
from projections.views.sight import Sight

MAGIC: set[str] = set()
"""The traits that an unidentified item doesn't show. A rule set adds its own."""


@record("belongings", of=Character, always=True)
class Belongings(Record, kw_only=True):
    """One character's items in the order that they came, so that finding them needs no search."""

    items: Internal[list[str]] = []


@record("stash", single=True, always=True)
class Stash(Record, kw_only=True):
    """The items that the party holds in common, in the order that they came."""

    items: Internal[list[str]] = []


def held_by(state: State, owner: str | None) -> list[str]:
    """The ids of a character's items, or with None, of those in the party's stash."""
    return (state.get(Stash) if owner is None else state.get(Belongings, owner)).items


def _changing(state: State, owner: str | None) -> list[str]:
    return (state.change(Stash) if owner is None else state.change(Belongings, owner)).items


def move_to_stash(state: State, item: Item, to: State) -> None:
    """Move an item from one party's stash to another's."""
    _changing(state, None).remove(item.id)
    state.move(item, to)
    _changing(to, None).append(item.id)


def _can_hold(state: State, owner: str | None) -> bool:
    return owner is None or owner in state.characters


@shown(Item, spread=True)
def known_traits(sight: Sight, item: Item) -> Public[dict[str, Any]]:
    traits = item.true_traits
    if MAGIC.isdisjoint(traits) or sight.knows("magic", item.id):
        return traits
    return {name: value for name, value in traits.items() if name not in MAGIC}


@fit(CharacterRetired)
def has_nothing(state: State, event: CharacterRetired) -> bool:
    return not state.get(Belongings, event.character).items


@fit(ItemAdded)
def can_add(state: State, event: ItemAdded) -> bool:
    return not state.holding(Item, event.item) and _can_hold(state, event.owner)


@fold(ItemAdded)
def add(state: State, event: ItemAdded) -> None:
    item = Item(
        id=event.item,
        name=event.name,
        kind=event.kind,
        owner=event.owner,
        traits=dict(event.traits),
        hidden=event.hidden,
        gm_notes=event.gm_notes,
    )
    state.put(item)
    _changing(state, event.owner).append(event.item)


fit(ItemMoved, ItemEdited, ItemAnnotated, ItemHidden, ItemRevealed, ItemVeiled, ItemIdentified)(item_exists)


@fold(ItemMoved)
def move(state: State, event: ItemMoved) -> None:
    item = state.edit(state.items[event.item])
    item.place, item.worn = event.place, item.worn if event.place == "carried" else None


@fit(ItemWorn)
def can_wear(state: State, event: ItemWorn) -> bool:
    item = state.items.get(event.item)
    return item is not None and (item.owner, item.place, not item.worn) == (event.owner, "carried", event.worn)


@fold(ItemWorn)
def wear(state: State, event: ItemWorn) -> None:
    state.edit(state.items[event.item]).worn = event.worn or None


@fit(ItemGiven)
def can_give(state: State, event: ItemGiven) -> bool:
    item = state.items.get(event.item)
    return item is not None and item.owner == event.giver and _can_hold(state, event.owner)


@fold(ItemGiven)
def give(state: State, event: ItemGiven) -> None:
    item = state.edit(state.items[event.item])
    item.owner, item.worn = event.owner, None
    _changing(state, event.giver).remove(event.item)
    _changing(state, event.owner).append(event.item)


@fit(ItemDestroyed)
def can_destroy(state: State, event: ItemDestroyed) -> bool:
    return item_exists(state, event) and event.used_by in (None, state.items[event.item].owner)


@fold(ItemDestroyed)
def destroy(state: State, event: ItemDestroyed) -> None:
    item = state.items[event.item]
    _changing(state, item.owner).remove(item.id)
    state.drop(item)


@fold(ItemEdited)
def edit(state: State, event: ItemEdited) -> None:
    item = state.edit(state.items[event.item])
    item.name = event.name or item.name
    item.traits = {name: value for name, value in (item.traits | event.traits).items() if value is not None}


@fold(ItemAnnotated)
def annotate(state: State, event: ItemAnnotated) -> None:
    state.edit(state.items[event.item]).gm_notes = event.gm_notes


@fold(ItemHidden, ItemRevealed)
def hide_or_reveal(state: State, event: ItemHidden | ItemRevealed) -> None:
    state.edit(state.items[event.item]).hidden = isinstance(event, ItemHidden)


@fold(ItemVeiled)
def veil(state: State, event: ItemVeiled) -> None:
    item = state.edit(state.items[event.item])
    item.true_name = event.true_name
    item.secret_traits |= event.traits


@premise(ItemIdentified)
def is_really_that(state: State, event: ItemIdentified) -> bool:
    return state.items[event.item].true_name == event.name


@fold(ItemIdentified)
def identify(state: State, event: ItemIdentified) -> None:
    item = state.edit(state.items[event.item])
    item.name, item.traits, item.true_name, item.secret_traits = event.name, item.true_traits, None, {}
