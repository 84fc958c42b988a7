from events.character import CharacterCreated
from events.item import ItemAdded, ItemDestroyed, ItemGiven, ItemMoved
from events.qort import ArrowRecalled
from projections.fold import fit, fold
from projections.state import Belongings, Item, State


@fold(CharacterCreated)
def open_belongings(state: State, event: CharacterCreated) -> None:
    state.put(Belongings(id=event.character))


@fit(ItemAdded)
def can_add(state: State, event: ItemAdded) -> bool:
    return event.item not in state.items and event.owner in state.characters


@fold(ItemAdded)
def add(state: State, event: ItemAdded) -> None:
    item = Item(
        id=event.item,
        name=event.name,
        kind=event.kind,
        owner=event.owner,
        traits=dict(event.traits),
        gm_notes=event.gm_notes,
    )
    state.put(item)
    state.edit(state.belongings[event.owner]).items.append(event.item)


@fit(ItemMoved, ItemDestroyed)
def exists(state: State, event: ItemMoved | ItemDestroyed) -> bool:
    return event.item in state.items


@fold(ItemMoved)
def move(state: State, event: ItemMoved) -> None:
    state.edit(state.items[event.item]).place = event.place


@fit(ItemGiven)
def can_give(state: State, event: ItemGiven) -> bool:
    item = state.items.get(event.item)
    return item is not None and item.owner == event.giver and event.owner in state.characters


@fold(ItemGiven)
def give(state: State, event: ItemGiven) -> None:
    state.edit(state.items[event.item]).owner = event.owner
    state.edit(state.belongings[event.giver]).items.remove(event.item)
    state.edit(state.belongings[event.owner]).items.append(event.item)


@fold(ItemDestroyed)
def destroy(state: State, event: ItemDestroyed) -> None:
    item = state.items[event.item]
    state.edit(state.belongings[item.owner]).items.remove(item.id)
    state.drop(item)


@fold(ArrowRecalled)
def come_back(state: State, event: ArrowRecalled) -> None:
    if event.returned:
        state.edit(state.items[event.item]).place = "carried"
