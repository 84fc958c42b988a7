"""All the projections, run together."""

from collections.abc import Iterable
from functools import lru_cache

from events.catalog import Event, catalog, import_features
from projections.fold import FITS, FOLDS, PREMISES, Fit
from projections.state import State

VERSION = 2
"""Raise this when a fold or a record changes, so that older snapshots are ignored. A rule set raises its record's."""


def evolve(state: State, events: Iterable[Event]) -> None:
    for event in events:
        for fold in FOLDS[type(event)]:
            fold(state, event)


@lru_cache(maxsize=1024)
def may_change_state(types: bytes) -> bool:
    """By an entry's line of event names. Rolls and notes are half of a log, and a replay need not decode them."""
    kinds = map(catalog().get, types.decode().split())
    return any(kind is None or kind.upcast is not Event.upcast or FOLDS[kind] for kind in kinds)


def evolve_while_fitting(state: State, events: Iterable[Event]) -> bool:
    """Fold events until one doesn't fit, and say whether they all did."""
    for event in events:
        for test in FITS[type(event)]:
            if not test(state, event):
                return False
        for fold in FOLDS[type(event)]:
            fold(state, event)
    return True


def event_fits(state: State, event: Event) -> bool:
    return _all_pass(FITS[type(event)], state, event)


def premises_hold(state: State, event: Event) -> bool:
    return _all_pass(PREMISES[type(event)], state, event)


def _all_pass(tests: list[Fit[Event]], state: State, event: Event) -> bool:
    for test in tests:  # noqa: SIM110  (A generator would cost more than the tests.)
        if not test(state, event):
            return False
    return True


import_features("projections")
