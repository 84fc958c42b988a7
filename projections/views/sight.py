"""Sights and clearances, which decide what the table may know. Every view, entry and refusal asks here."""

from collections.abc import Callable, Collection, Iterable, KeysView
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

from events.ids import is_secret, name_in
from projections.records import R, Record
from projections.state import Character, Item, State

Test = Callable[["Sight", str], bool]


class Clearance(NamedTuple):
    """One sort of thing that the table may or may not know of."""

    record: type[Record]
    """The kind of record that the clearance's ids name, or that holds the things that they name."""
    test: Test


CLEARANCES: dict[str, Clearance] = {}


class Sight:
    """One party's state as the game master or its table is allowed to see it."""

    listeners: Collection[str] | None = None
    """The seats or witnesses who are looking, if they are not simply the table."""

    def __init__(self, state: State, *, is_gm: bool) -> None:
        self._state, self.is_gm = state, is_gm

    @property
    def party(self) -> str:
        return self._state.party

    @cached_property
    def rules(self) -> str:
        return self._state.campaign.rules

    def knows(self, clearance: str, id: Any) -> bool:
        return self.is_gm or self.ask(CLEARANCES[clearance].test, id)

    def sees(self, character: str) -> bool:
        return self.knows("character", character)

    def sees_sheet(self, character: str) -> bool:
        return self.knows("sheet", character)

    def sees_item(self, item: str) -> bool:
        return self.knows("item", item)

    def by_name(self, ids: Collection[str]) -> dict[str, str]:
        """The ids of those conditions or resources that are in sight, by the names that they go by here.

        For a game master, a secret that shares its name with an open one goes by that name with a number.
        """
        named = {id: id for id in ids if not is_secret(id)}
        for id in filter(is_secret, ids) if len(named) < len(ids) and self.is_gm else ():
            name = name_in(id)
            numbered = (each for number in count(2) if (each := f"{name} {number}") not in map(name_in, ids))
            named[next(each for each in numbered if each not in named) if name in named else name] = id
        return named

    def is_living(self, character: str) -> bool:
        return self.ask(_is_living, character)

    def ask(self, test: Test, id: str) -> bool:
        """Run a test on an id. A view that asks this way is computed again only if the answer changes."""
        return test(self, id)

    def find(self, kind: type[R], id: str = "") -> R | None:
        return self._state.find(kind, id)

    def get(self, kind: type[R], id: str = "") -> R:
        """A record of a kind that is `always` there, with its defaults if it isn't stored."""
        return self.find(kind, id) or kind(id=id)

    def ids(self, kind: type[R]) -> KeysView[str]:
        return self._state[kind].keys()

    def glimpses(self, kind: type[R], id: str) -> Iterable[R | None]:
        """Each version of a record that is in view: here the current one, and for an `Audience` the earlier too."""
        return (self.find(kind, id),)


def clearance(name: str, *, of: type[Record]) -> Callable[[Test], Test]:
    """Declare a clearance: a test of whether the table may know of an id. An entry that told the id rests on it."""
    return lambda test: CLEARANCES.setdefault(name, Clearance(of, test)).test


def is_seen(character: Character | None) -> bool:
    return character is not None and not character.hidden


def is_sheet_seen(character: Character | None) -> bool:
    return character is not None and character.party and not character.hidden


def _is_living(sight: Sight, id: str) -> bool:
    return (character := sight.find(Character, id)) is not None and character.fate is None


@clearance("character", of=Character)
def _is_in_sight(sight: Sight, id: str) -> bool:
    return is_seen(sight.find(Character, id))


@clearance("sheet", of=Character)
def _is_in_the_party(sight: Sight, id: str) -> bool:
    return (is_sheet_seen(sight.find(Character, id)) or sight.is_gm) and sight.sees(id)


@clearance("item", of=Item)
def _is_the_partys(sight: Sight, id: str) -> bool:
    for item in sight.glimpses(Item, id):
        if item and (not item.hidden or sight.is_gm) and (item.owner is None or sight.sees_sheet(item.owner)):
            return True
    return False


@clearance("magic", of=Item)
def _is_identified(sight: Sight, id: str) -> bool:
    item = sight.find(Item, id)
    return item is not None and item.true_name is None and sight.sees_item(id)
