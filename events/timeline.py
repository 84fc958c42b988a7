from events.catalog import Event, event
from events.marks import Entries


@event("undone")
class Undone(Event):
    positions: Entries[tuple[int, ...]]


@event("redone")
class Redone(Event):
    positions: Entries[tuple[int, ...]]
