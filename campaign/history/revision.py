"""Working out an undo or a redo, on scratch state. No command has undo code of its own."""

from collections.abc import Callable

from attrs import Factory, define

from campaign.history.replay import Replay
from events.entry import Entry, split_ids
from events.store.log import Log
from projections.evolve import evolve_while_fitting
from projections.state import State
from projections.timeline import is_action
from projections.views.entry import forms_of
from projections.views.sight import is_seen


@define
class Revision:
    """The history as it would stand, folded afresh from position `start`."""

    start: int
    replay: Replay
    reversed_undo: int | None = None
    """For a redo, the undo that it takes back."""
    chosen: list[int] = Factory(list)
    """The entries that were asked for, to be struck out or brought back."""
    misfits: list[int] = Factory(list)
    """The entries that no longer fit, directly or not. The state leaves them out."""
    public: set[int] = Factory(set)
    whispered: dict[int, list[str]] = Factory(dict)
    concerns: dict[str, int] = Factory(dict)
    """Each character whom these entries are about, and the first that is."""

    @property
    def positions(self) -> tuple[int, ...]:
        return tuple(sorted({*self.chosen, *self.misfits}))

    def note(self, entry: Entry) -> None:
        for character in split_ids(entry.about):
            self.concerns.setdefault(character, entry.position)
        if entry.shown is None:
            return
        forms = forms_of(entry)
        if forms.public:
            self.public.add(entry.position)
        else:
            self.whispered[entry.position] = forms.to


def strike(log: Log, first: int, last: int, head: int) -> Revision:
    """Leave out the actions from `first` to `last`."""

    def is_chosen(entry: Entry) -> bool:
        return entry.position <= last and entry.undone_by is None and is_action(entry)

    return _refold(log, first, head, is_chosen)


def restore(log: Log, undo: int, first: int, head: int) -> Revision:
    """Put back what one undo struck out, of which `first` is the earliest."""
    revision = _refold(log, first, head, lambda entry: entry.undone_by == undo)
    revision.reversed_undo = undo
    return revision


def _refold(log: Log, start: int, head: int, is_chosen: Callable[[Entry], bool]) -> Revision:
    replay = Replay.nearest(log, start - 1).advance(log, start - 1)
    revision = Revision(start, replay)
    for entry in log.entries(start - 1, head):
        counts = entry.undone_by is None
        if is_chosen(entry):
            counts = not counts
            revision.chosen.append(entry.position)
            revision.note(entry)
        if counts and not _fold_if_it_fits(replay.state, entry):
            revision.misfits.append(entry.position)
            revision.note(entry)
        replay.reach(entry.position)
    return revision


def _fold_if_it_fits(state: State, entry: Entry) -> bool:
    with state.journaling():
        fits = evolve_while_fitting(state, entry.events()) and all(
            is_seen(state.characters[id]) for id in split_ids(entry.shown) if id in state.characters
        )
        if not fits:
            state.roll_back()
    return fits
