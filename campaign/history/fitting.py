"""Whether an entry still fits, once the history before it has been revised."""

from collections.abc import Hashable, Iterator

from campaign.history.index import LABELS, Condition, candidates_for, exactly
from campaign.history.replay import Replay
from campaign.history.terms import label
from events.catalog import Event
from events.character import CharacterRetired, CharacterReturned
from events.entry import Entry, Renditions
from events.parties import Entered
from events.roll import ResultRevealed, RollRevealed
from events.store import queries
from events.store.log import END, Log
from events.timeline import Redone, Undone
from projections.evolve import evolve, evolve_while_fitting
from projections.fold import FITS, FOLDS, LOOSE_FITS, PREMISES
from projections.records import Record
from projections.state import State
from projections.views.hindsight import lapses
from projections.views.sight import CLEARANCES

Flaws = set[tuple[Hashable, Hashable]]
"""An entry's premises that don't hold, and what it tells players that they may not know."""

LOOSE = "loose fit"
"""The flaw of an event whose `loose_fit` doesn't hold."""

_RECORDED_BY: dict[type[Event], tuple[str, ...]] = {
    CharacterRetired: ("retire", "end_encounter"),
    CharacterReturned: ("bring_back",),
    RollRevealed: ("reveal_roll",),
}


def try_folding(state: State, entry: Entry, renditions: Renditions, *, is_strict: bool = False) -> Flaws | None:
    """Fold an entry into a state whose journal is open. Return its flaws, or None if it doesn't fit at all.

    Loose fits count only if it `is_strict`.
    """
    flaws, events, state = Flaws(), entry.events(), state.of(renditions.party)
    for index, event in enumerate(events):
        kind = type(event)
        if isinstance(event, Entered):
            state = state.of(event.party)
        for fits in FITS[kind]:
            if not fits(state, event):
                return None
        for holds in PREMISES[kind]:
            if not holds(state, event):
                flaws.add((holds, index))
        if is_strict and not all(holds(state, event) for holds in LOOSE_FITS[kind]):
            flaws.add((LOOSE, index))
        for fold in FOLDS[kind]:
            fold(state, event)
    flaws.update(lapses(state, events, renditions))
    return flaws


class FormerHistory:
    """The history as it stood just before one undo, or with None as it stands today.

    Earlier releases checked undos less strictly, and so left some entries flawed. This finds which. Ask about entries
    in rising order.
    """

    def __init__(self, log: Log, undo: int | None) -> None:
        self._log, self._replay = log, Replay()
        self._counted: dict[int, bool] = {}
        """Whether each entry that has been undone or redone since was in force then."""
        for _, events in queries.revisions(log, undo - 1, END) if undo else ():
            for event in events:
                if isinstance(event, Undone | Redone):
                    self._counted = dict.fromkeys(event.positions, isinstance(event, Undone)) | self._counted
        self._first_revised = min(self._counted, default=END)

    def counts(self, entry: Entry) -> bool:
        """Whether an entry was in force in this history."""
        return self._counted.get(entry.position, entry.undone_by is None)

    def flaws_of(self, entry: Entry, renditions: Renditions) -> Flaws:
        state = self.state_at(entry.position - 1)
        with state.journaling():
            flaws = try_folding(state, entry, renditions, is_strict=True)
            state.roll_back()
        return flaws or Flaws()

    def made_by(self, entry: Entry) -> list[tuple[type[Record], str]]:
        """List the records that an entry created, of the kinds that can be secret."""
        if CharacterReturned.type in entry.types:
            return []
        state, sorts = self.state_at(entry.position - 1), {each.record for each in CLEARANCES.values()}
        with state.journaling():
            evolve_while_fitting(state, entry.events())
            new = [key for journal in state.journals.values() for key, held in journal.items() if held is None]
            state.roll_back()
        # What only came from another party isn't new.
        return [(kind, id) for kind, id in new if kind in sorts and id and not state.holding(kind, id)]

    def state_at(self, position: int) -> State:
        as_today = min(position, self._first_revised - 1)
        replay = self._replay = self._replay.moved_to(self._log, max(as_today, self._replay.position))
        for entry in self._log.entries(replay.position, position):
            if self.counts(entry):
                evolve(replay.state, entry.events())
        replay.position = position
        return replay.state


def entries_holding(log: Log, kind: type[Event], after: int, until: int) -> Iterator[Entry]:
    """Yield the entries that may hold a kind of event, in force or not, the latest first."""
    sent = Condition(LABELS, [exactly(label("kind", command)) for command in _RECORDED_BY[kind]])
    kinds: list[type[Event]] = [kind, ResultRevealed] if kind is RollRevealed else [kind]
    for start, end, positions in candidates_for(log, [sent], after, until, is_gm=True, newest_first=True):
        found = positions or queries.positions_holding(log, kinds, start, end)
        yield from log.entries_at(found[::-1])


def original_of(entry: Entry) -> int | None:
    """The position of the secret roll that an entry is a public copy of."""
    events = entry.events() if entry.kind == "reveal_roll" else ()
    return next((event.position for event in events if isinstance(event, RollRevealed | ResultRevealed)), None)
