"""Checking an old entry against a revised history: whether what it told is still true, and by what names.

Call these functions while the state's journal holds the entry.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from events.catalog import Event
from events.entry import Rendition, Renditions
from events.ids import bearer_and_condition
from events.sentence import Name
from events.sheet import ResourceSet
from projections.records import RECORDS
from projections.state import Character, State
from projections.views.audience import CONDITIONS, NOWHERE, Audience
from projections.views.marked import gates
from projections.views.sight import CLEARANCES


def lapses(state: State, events: Sequence[Event], renditions: Renditions) -> Iterator[tuple[str, Any]]:
    """The clearance and id of each thing that an entry tells players, which they now have no way of knowing."""
    for party, rendition in renditions.by_party():
        here = state.of(party or NOWHERE)
        audience = Audience(here, is_gm=False, listeners=rendition.to or None)
        for clearance, ids in rendition.knows.items():
            for id in ids if clearance != "entry" else ():
                if not audience.knows(clearance, id) and audience.find(CLEARANCES[clearance].record, str(id)):
                    yield clearance, id
        for gate in gates(events):
            if gate.event not in rendition.withheld and not audience.passes(gate):
                yield gate.clearance, gate.event
        yield from (
            ("name", name) for name in _spoken(rendition, renditions) if not (name.stand_in or _find(here, name))
        )
    yield from _published_clocks(state.of(renditions.party), events, renditions)


def _spoken(rendition: Rendition, renditions: Renditions) -> list[Name]:
    told = renditions.gm if rendition.text is None else rendition
    return [renditions.names[index] for index in told.names_spoken()]


def _published_clocks(state: State, events: Sequence[Event], renditions: Renditions) -> Iterator[tuple[str, Any]]:
    """Yield the clocks that a secret entry of format 2 would now make public.

    Format 2 used one event both to set a secret clock and to begin an open one, so an undo can change its meaning.
    """
    for event in () if renditions.table else events:
        clock = isinstance(event, ResourceSet) and event.in_secret is None and event.clock
        if clock and Audience(state, is_gm=False).knows("clock", clock):
            yield "clock", clock


def new_names(state: State, renditions: Renditions) -> bytes | None:
    """The value for `Entry.renamed`: the entry's current names as JSON, or None if none has changed."""
    states = [state.of(party) for party in (renditions.party, *renditions.others)]
    for name in renditions.names:
        if _name_of(states, name) != name.text:
            return msgspec.json.encode([_name_of(states, each) for each in renditions.names])
    return None


def _name_of(states: list[State], name: Name) -> str:
    """The current text of a name. `states` are those of the parties that its entry concerns."""
    if name.collection == CONDITIONS:
        id, condition = bearer_and_condition(name.id)
        bearers = (state.before(Character, id) for state in states)
        return name.text if any(each and condition in each.conditions for each in bearers) else name.stand_in
    if len(states) > 1:
        # Someone who moves may be renumbered as they arrive, and those whom they leave never learn of that.
        kind = RECORDS[name.collection]
        states = sorted(states, key=lambda state: not (state.before if name.former else state.find)(kind, name.id))
    return record.name if (record := _find(states[0], name)) else name.stand_in or name.text


def _find(state: State, name: Name) -> Any:
    kind = RECORDS[name.collection]
    now = state.find(kind, name.id)
    return (state.before(kind, name.id) or now) if name.former or now is None else now
