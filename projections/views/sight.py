"""Whom and what the table may see. Every view, entry and refusal asks here."""

from collections.abc import Callable

from projections.state import Character, Item, State


def is_seen(character: Character | None) -> bool:
    return character is not None and not character.hidden


def is_sheet_seen(character: Character | None) -> bool:
    return character is not None and character.party and not character.hidden


def is_item_seen(item: Item | None, find_owner: Callable[[str], Character | None]) -> bool:
    return item is not None and not item.hidden and is_sheet_seen(find_owner(item.owner))


class Sight:
    """The state as the game master or the table is allowed to see it."""

    def __init__(self, state: State, *, is_gm: bool) -> None:
        self.state, self.is_gm = state, is_gm

    def sees(self, character: str) -> bool:
        return self.is_gm or is_seen(self.state.characters.get(character))

    def sees_sheet(self, character: str) -> bool:
        return self.is_gm or is_sheet_seen(self.state.characters.get(character))

    def sees_item(self, item: str) -> bool:
        return self.is_gm or is_item_seen(self.state.items.get(item), self.state.characters.get)
