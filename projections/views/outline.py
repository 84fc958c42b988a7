"""The state's outline, which is all that an entry's sentences can rest on: what exists, its name, and who may know it.

No count, such as hit points or coins, is part of the outline, and no fold lets a count change it.
"""

from collections.abc import Iterator

from projections.calendar import Almanac
from projections.character import Party
from projections.encounter import Encounter
from projections.records import Record
from projections.state import Character, Item, Parties, State
from projections.views.sight import CLEARANCES

EVERYTHING = ""
"""Stands for an id, when a difference can bear on any entry, as one in the turn order does on all conditions."""


def differences(one: State, other: State) -> set[str]:
    """The ids of the things whose outlines differ between two histories."""
    ours, theirs = dict(_outline(one)), dict(_outline(other))
    ids = {key[-1] for key in ours.keys() | theirs.keys() if ours.get(key) != theirs.get(key)}
    for state in (*one.everywhere(), *other.everywhere()) if ids else ():
        # Who may know of an item goes by its owner, and a condition may keep up another on anyone.
        ids |= {item.id for item in state.items.values() if item.owner in ids}
        ids |= {EVERYTHING for id in ids & state.characters.keys() if state.characters[id].conditions}
    return ids


def _outline(state: State) -> Iterator[tuple[tuple[str, str, str], object]]:
    """Yield the outline of each thing in the world, keyed by party, collection and id."""
    whole: set[type[Record]] = {Parties, Encounter, Almanac, *(each.record for each in CLEARANCES.values())}
    for (party, collection), records in state.contents().items():
        kind = type(next(iter(records.values())))
        for id, each in records.items() if kind in whole or kind.of is Item else ():
            if isinstance(each, Character):
                yield (party, collection, id), (each.name, each.party, each.hidden, each.fate, each.conditions)
            elif isinstance(each, Party):
                yield (party, collection, EVERYTHING), each.last_arrival or None
                yield from (((party, collection, clock), True) for clock in each.resources)
            else:
                yield (party, collection, id), each
