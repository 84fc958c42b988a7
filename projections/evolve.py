"""All the projections, run together."""

from collections.abc import Iterable

from events.catalog import Event, import_features
from projections.fold import FITS, FOLDS
from projections.state import State

VERSION = 1
"""Raise this when a fold or a record changes, so that older snapshots are ignored."""


def evolve(state: State, events: Iterable[Event]) -> None:
    for event in events:
        for fold in FOLDS[type(event)]:
            fold(state, event)


def evolve_while_fitting(state: State, events: Iterable[Event]) -> bool:
    """Fold events until one doesn't fit, and say whether they all did."""
    for event in events:
        for fits in FITS[type(event)]:
            if not fits(state, event):
                return False
        evolve(state, (event,))
    return True


import_features("projections")
