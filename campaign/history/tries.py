"""The tries of one action. Each reaction or correction strikes out the try before it, and takes its place."""

from collections.abc import Iterator

from events.entry import Entry
from events.store.log import Log
from events.timeline import CarriedOver, Redone, Resettled, Undone
from projections.timeline import is_action


def resettles(entry: Entry) -> int | None:
    """The position of the try that comes back if this entry is undone. A correction has none."""
    events = entry.events() if Resettled.type in entry.types else ()
    return next((event.position for event in events if isinstance(event, Resettled)), None)


def replaces(entry: Entry) -> int | None:
    """The position of the try that a reaction or a correction struck out."""
    first = entry.events()[0] if is_action(entry) and entry.types.startswith(Undone.type) else None
    return first.positions[0] if isinstance(first, Undone) else None


def replaced_tries(log: Log, entry: Entry) -> Iterator[Entry]:
    """Yield the tries before an entry that reactions or corrections have replaced, the latest first."""
    while (position := replaces(entry)) and (earlier := log.entry(position)):
        yield (entry := earlier)


def carried_over(entry: Entry) -> tuple[int, ...]:
    """The positions of the entries that followed from an earlier try, and rest on this one in its place."""
    events = entry.events() if CarriedOver.type in entry.types else ()
    return next((event.positions for event in events if isinstance(event, CarriedOver)), ())


def earlier_tries(log: Log, entry: Entry) -> Iterator[Entry]:
    """Yield the tries before an entry that reactions alone have replaced, the latest first."""
    while (position := resettles(entry)) and (earlier := log.entry(position)):
        yield (entry := earlier)


def later_tries(log: Log, entry: Entry) -> Iterator[Entry]:
    """Yield the tries that replaced an entry, in order. The last is in force, unless an undo has struck it out."""
    while later := next_try(log, entry):
        yield (entry := later)


def next_try(log: Log, entry: Entry) -> Entry | None:
    if entry.undone_by is None or not (striker := log.entry(entry.undone_by)):
        return None
    if striker.kind != "redo":
        return striker if replaces(striker) == entry.position else None
    # A redo that brings a reaction back strikes out the try before it once more.
    redone = [position for event in striker.events() if isinstance(event, Redone) for position in event.positions]
    tries = (each for reaction in log.entries_at(redone) for each in (reaction, *earlier_tries(log, reaction)))
    return next((each for each in tries if resettles(each) == entry.position), None)


def positions_of(entries: Iterator[Entry]) -> list[int]:
    return [entry.position for entry in entries]
