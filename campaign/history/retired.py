"""Retired characters, who have left the state and may be brought back."""

from collections.abc import Container, Iterator
from typing import Any

import msgspec

from campaign.history.fitting import FormerHistory, entries_holding
from campaign.wire.history import Retired
from events.character import CharacterRetired, CharacterReturned
from events.entry import Entry, split_ids
from events.seat import Seat
from events.store.log import Log
from projections.gear import Belongings
from projections.records import with_attached
from projections.state import Character, State
from projections.views.entry import names_of, renditions_of, seen_by

Sheet = dict[str, dict[str, Any]]
"""A character's records as JSON, by collection."""


def retired(log: Log, present: Container[str], seat: Seat) -> Iterator[Retired]:
    """Yield the characters whom the seat saw retire, the latest first. A reused id stands for its last holder."""
    seen: set[str] = set()
    for entry in entries_holding(log, CharacterRetired, 0, log.head()):
        if entry.undone_by is not None:
            continue
        renditions = renditions_of(entry)
        told = zip(renditions.names, names_of(entry, renditions), strict=True)
        names = {name.id: text for name, text in told if name.collection == Character.collection}
        for id in (event.character for event in entry.events() if isinstance(event, CharacterRetired)):
            if id not in seen and id not in present and (seat.is_gm or _was_told(entry, seat, id, names.get(id))):
                seen.add(id)
                yield Retired(id, names.get(id, id), entry.position)


def _was_told(entry: Entry, seat: Seat, id: str, name: str | None) -> bool:
    seen = seen_by(entry, seat)
    return bool(seen and name and id in split_ids(entry.shown) and name in seen.text)


def sheet_on_leaving(state: State, id: str) -> Sheet:
    """The records that come back with a character. Their gear was handed on, and their fights are over."""
    records = (state.find(kind, id) for kind in with_attached(Character) if kind is not Belongings)
    sheet = {each.collection: msgspec.json.decode(msgspec.json.encode(each)) for each in records if each}
    for condition, borne in state.characters[id].conditions.items():
        if borne.is_timed:
            del sheet[Character.collection]["conditions"][condition]
    return sheet


class Departures:
    """Checks, while a history is refolded, that each return still matches the sheet that its character retired with.

    A return holds a copy of that sheet, and so rests on all that shaped it, though the state has forgotten it. Only the
    characters whom the revision `concerns` are followed.
    """

    def __init__(self, log: Log, start: int, concerns: Container[str]) -> None:
        self._log, self._start, self._concerns = log, start, concerns
        self._left: dict[str, Sheet | None] = {}
        """The comparable part of each character's sheet as they retired."""

    def fits(self, state: State, entry: Entry) -> bool:
        """Note an entry's retirements, and return whether its return fits.

        Call it before folding each entry in force.
        """
        if CharacterRetired.type not in entry.types and CharacterReturned.type not in entry.types:
            return True
        for event in entry.events():
            if isinstance(event, CharacterRetired) and (id := event.character) in self._concerns:
                self._left[id] = _comparable_in(state, id)
            elif isinstance(event, CharacterReturned) and (id := event.character) in self._concerns:
                left = self._left.pop(id) if id in self._left else self._formerly(id, self._start, None)
                # An earlier release's undo may have left the copy out of step, and no later one is to blame.
                return left == _comparable(event.sheet) or left == self._formerly(id, entry.position, entry.undone_by)
        return True

    def has_a_return_after(self, position: int) -> bool:
        later = entries_holding(self._log, CharacterReturned, position, self._log.head()) if self._left else ()
        return any(id in self._left for entry in later if entry.undone_by is None for id in split_ids(entry.about))

    def _formerly(self, id: str, before: int, undo: int | None) -> Sheet | None:
        """Return the sheet that someone last retired with before a position, as of before an undo, or of today."""
        history = FormerHistory(self._log, undo)
        for entry in filter(history.counts, entries_holding(self._log, CharacterRetired, 0, before - 1)):
            if CharacterRetired(character=id) in entry.events():
                return _comparable_in(history.state_at(entry.position - 1).of(renditions_of(entry).party), id)
        return None


def _comparable_in(state: State, id: str) -> Sheet | None:
    return _comparable(sheet_on_leaving(state, id)) if id in state.characters else None


def _comparable(sheet: Sheet) -> Sheet:
    """Strip a sheet of what shows nowhere, and so may differ between two histories or two releases."""
    own = sheet[Character.collection]
    held = {id: each for id, each in own.get("resources", {}).items() if each.get("basis") != "removed"}
    counts = {id: (each["current"], each.get("max")) for id, each in held.items()}
    lasting = {id for id, each in own.get("conditions", {}).items() if not each.get("until")}
    records = {collection: record for collection, record in sheet.items() if record.keys() - {"id"}}
    return records | {Character.collection: own | {"order": 0, "resources": counts, "conditions": lasting}}
