"""Events that revise the history: undo, redo, and the links between entries that those must follow."""

from events.catalog import Event, event
from events.marks import Entries, Internal


@event("undone", recap=None, worldwide=True)
class Undone(Event):
    positions: Entries[tuple[int, ...]]


@event("redone", recap=None, worldwide=True)
class Redone(Event):
    positions: Entries[tuple[int, ...]]


@event("resettled", recap=None)
class Resettled(Event):
    """This entry takes the place of the try at `position`, which comes back if this one is undone."""

    position: Internal[int]


@event("relied_on", recap=None)
class ReliedOn(Event):
    """This entry rests on those at `positions`, in a way that no state shows."""

    positions: Internal[tuple[int, ...]]


@event("carried_over", recap=None)
class CarriedOver(Event):
    """The entries at `positions` followed from the try that this one replaces, and now rest on this one."""

    positions: Internal[tuple[int, ...]]
