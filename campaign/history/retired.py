"""Those who have left the state, and may be brought back."""

from collections.abc import Container, Iterator

from campaign.history.index import LABELS, Condition, exactly, leads
from campaign.history.terms import label
from campaign.wire.history import Retired
from events.character import CharacterRetired
from events.entry import Entry, split_ids
from events.seat import Seat
from events.store import search
from events.store.log import Log
from projections.state import Character
from projections.views.entry import forms_of, names_of, seen_by


def retired(log: Log, present: Container[str], seat: Seat) -> Iterator[Retired]:
    """Those whom the seat saw go, the latest first. An id that was used more than once stands for its last holder."""
    seen: set[str] = set()
    for entry in _retirements(log):
        forms = forms_of(entry)
        told = zip(forms.names, names_of(entry, forms), strict=True)
        names = {name.id: text for name, text in told if name.shelf == Character.shelf}
        for id in (event.character for event in entry.events() if isinstance(event, CharacterRetired)):
            if id not in seen and id not in present and (seat.is_gm or _was_told(entry, seat, id, names.get(id))):
                seen.add(id)
                yield Retired(id, names.get(id, id), entry.position)


def _retirements(log: Log) -> Iterator[Entry]:
    """Those in force, the latest first."""
    retiring = Condition(LABELS, [exactly(label("kind", "retire"))])
    for after, until, positions in leads(log, [retiring], 0, log.head(), is_gm=True, newest_first=True):
        found = positions or search.positions_holding(log, [CharacterRetired], after, until)
        yield from (entry for entry in log.entries_at(found[::-1]) if entry.undone_by is None)


def _was_told(entry: Entry, seat: Seat, id: str, name: str | None) -> bool:
    seen = seen_by(entry, seat)
    return bool(seen and name and id in split_ids(entry.shown) and name in seen.text)
