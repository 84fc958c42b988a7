"""Decorators that declare folds, which apply an event, and fits, which test that it still applies after an undo.

Each projection keeps its own records, so the folds of one event may run in any order.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any, Protocol, TypeVar

from events.catalog import Event, latest_so_far
from projections.state import State

E = TypeVar("E")
F = TypeVar("F")
Fold = Callable[[State, E], None]
Fit = Callable[[State, E], bool]

_PART_FOLDS: defaultdict[str | None, list[Fold[Any]]] = defaultdict(list)


class _Folds(dict[type[Event], list[Fold[Any]]]):
    def __missing__(self, kind: type[Event]) -> list[Fold[Any]]:
        return self.setdefault(kind, list(_PART_FOLDS[kind.part_of]))


FOLDS = _Folds()
FITS: defaultdict[type[Event], list[Fit[Any]]] = defaultdict(list)
PREMISES: defaultdict[type[Event], list[Fit[Any]]] = defaultdict(list)
LOOSE_FITS: defaultdict[type[Event], list[Fit[Any]]] = defaultdict(list)
_FREE_STANDING: set[type[Event]] = set()


def fold(*kinds: type[Event]) -> Callable[[Fold[E]], Fold[E]]:
    """Declare what these events change. A fold only adds, clamps and advances."""
    return _declaring(FOLDS, kinds)


def fold_parts(whole: type[Event]) -> Callable[[Fold[E]], Fold[E]]:
    """Declare what every part of an event changes, whichever rule set it is from."""
    return _declaring(_PART_FOLDS, (whole.type,))


def fit(*kinds: type[Event]) -> Callable[[Fit[E]], Fit[E]]:
    """Declare a test of what these events rest on: their precondition. Hit points and settings never count."""
    return _declaring(FITS, kinds)


def premise(*kinds: type[Event]) -> Callable[[Fit[E]], Fit[E]]:
    """Declare a fit that an earlier release's undos didn't check, so that an old log which breaks it still opens.

    A premise is tested only for an event that fits.
    """
    return _declaring(PREMISES, kinds)


def loose_fit(*kinds: type[Event]) -> Callable[[Fit[E]], Fit[E]]:
    """Declare a fit that a later entry can satisfy with `CarriedOver`. No state shows that, so only undo tests it."""
    return _declaring(LOOSE_FITS, kinds)


def rests_on_nothing(*kinds: type[Event]) -> None:
    """Declare that these events fit any state, so that they never become dependents of an undo."""
    _FREE_STANDING.update(kinds)


def require_fits(is_meant: Callable[[str], bool]) -> None:
    """Raise TypeError for an event with no fit, in the modules that `is_meant` picks. A part rests on its whole."""
    for kind in latest_so_far():
        if is_meant(kind.__module__) and not (kind.part_of or FITS[kind] or kind in _FREE_STANDING):
            raise TypeError(f"Say what {kind.type} rests on with a `fit`, or declare `rests_on_nothing`.")


def _declaring(declared: Mapping[Any, list[Any]], kinds: tuple[Any, ...]) -> Callable[[F], F]:
    def declare(function: F) -> F:
        for kind in kinds:
            declared[kind].append(function)
        return function

    return declare


class AboutSomeone(Protocol):
    @property
    def character(self) -> str: ...


def character_exists(state: State, event: AboutSomeone) -> bool:
    return event.character in state.characters


def character_lives(state: State, event: AboutSomeone) -> bool:
    return state.is_living(event.character)


class AboutAnItem(Protocol):
    @property
    def item(self) -> str: ...


def item_exists(state: State, event: AboutAnItem) -> bool:
    return event.item in state.items
