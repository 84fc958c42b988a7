"""The timeline: which entries are in force, and which are struck out, after undo and redo."""

from collections.abc import Iterable

from events.catalog import Event
from events.entry import Entry
from events.timeline import CarriedOver, Redone, ReliedOn, Resettled, Undone
from projections.fold import rests_on_nothing

rests_on_nothing(Undone, Redone, Resettled, ReliedOn, CarriedOver)

NOT_ACTIONS = ("undo", "redo", "fork")

Struck = dict[int, int]
"""The position of each entry that is struck out, and of the undo that struck it."""


def revise(struck: Struck, position: int, events: Iterable[Event]) -> None:
    """Fold one entry, in force or not, into the timeline."""
    for event in events:
        if isinstance(event, Undone):
            struck.update(dict.fromkeys(event.positions, position))
        elif isinstance(event, Redone):
            for restored in event.positions:
                struck.pop(restored, None)


def revises(events: Iterable[Event]) -> bool:
    return any(isinstance(event, Undone | Redone) for event in events)


def may_revise(entry: Entry) -> bool:
    """Whether an entry may undo or redo others, going by the names of its events without decoding them."""
    return Undone.type in entry.types or Redone.type in entry.types


def is_action(entry: Entry) -> bool:
    """Whether an entry is an action, which undo can take: not the first entry, an undo, a redo or a fork."""
    return entry.position > 1 and entry.kind not in NOT_ACTIONS
