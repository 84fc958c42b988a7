"""Folding entries into the state, by running every projection's folds."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from events.catalog import Event, catalog, import_features
from events.parties import Entered
from events.seat import MAIN
from projections.fold import FITS, FOLDS, require_fits
from projections.state import State

VERSION = 6
"""Raise this when a fold or a record changes, so that older snapshots are ignored. A rule set raises its record's."""


def party_of(events: Sequence[Event]) -> str:
    """The party in which the entry with these events took place."""
    return last.party if events and type(last := events[-1]) is Entered else MAIN


def by_party(events: Sequence[Event]) -> Iterator[tuple[str, Event]]:
    """An entry's events, each with the party that it happens in."""
    party = party_of(events)
    for event in events:
        if type(event) is Entered:
            party = event.party
        yield party, event


def evolve(state: State, events: Sequence[Event]) -> None:
    """Fold one entry's events into the state, in whichever parties they took place."""
    evolve_all(state, (events,))


def evolve_all(state: State, entries: Iterable[Sequence[Event]]) -> None:
    main = state.of(MAIN)
    for events in entries:
        if events and type(events[-1]) is Entered:
            here = main.of(events[-1].party)
            for event in events:
                if type(event) is Entered:
                    here = main.of(event.party)
                for fold in FOLDS[type(event)]:
                    fold(here, event)
        else:
            for event in events:
                for fold in FOLDS[type(event)]:
                    fold(main, event)


@lru_cache(maxsize=1024)
def may_change_state(types: bytes) -> bool:
    """Whether an entry may change the state, by its line of event names.

    Rolls and notes are half of a log, and a replay need not decode them.
    """
    kinds = map(catalog().get, types.decode().split())
    return any(kind is None or kind.upcast is not Event.upcast or FOLDS[kind] for kind in kinds)


def evolve_while_fitting(state: State, events: Sequence[Event]) -> bool:
    """Fold an entry's events until one doesn't fit, and say whether they all did."""
    return all(fold_if_it_fits(state.of(party), event) for party, event in by_party(events))


def fold_if_it_fits(state: State, event: Event) -> bool:
    """Fold one event into this party's state if it fits, and return whether it did."""
    for test in FITS[type(event)]:
        if not test(state, event):
            return False
    for fold in FOLDS[type(event)]:
        fold(state, event)
    return True


import_features("events")
import_features("projections")
require_fits(lambda module: module.rpartition(".")[0] == "events")
