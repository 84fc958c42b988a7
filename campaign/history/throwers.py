"""Whose dice are whose in a log that has been exported, and so has lost its seats."""

from itertools import chain, count

from events.entry import Entry
from events.roll import DiceRolled
from projections.views.entry import renditions_of


def former_seat(name: str) -> str:
    """Make a stand-in id, which no real seat has, for the seat of this name."""
    return f"once {name}"


def seat_of(entry: Entry, by: str) -> str:
    return entry.seat or former_seat(by)


class Throwers:
    """Gives each seat that throws dice a name of its own: the one that it first threw under, if that is free."""

    def __init__(self) -> None:
        self._names: dict[str, str] = {}
        self._taken: set[str] = set()

    def of(self, entry: Entry) -> str | None:
        """Return the name to export an entry's dice under. None if it has no dice, or that is its sender's name."""
        if DiceRolled.type not in entry.types:
            return None
        by = renditions_of(entry).by
        if (seat := seat_of(entry, by)) not in self._names:
            names = chain([by], (f"{by} ({number})" for number in count(2)))
            self._names[seat] = next(name for name in names if name not in self._taken)
            self._taken.add(self._names[seat])
        return None if self._names[seat] == by else self._names[seat]
