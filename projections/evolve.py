"""All the projections, run together."""

from collections.abc import Iterable
from functools import lru_cache

from events.catalog import Event, catalog, import_features
from projections.fold import FITS, FOLDS, require_fits
from projections.state import State

VERSION = 4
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


import_features("events")
import_features("projections")
require_fits(lambda module: module.rpartition(".")[0] == "events")
