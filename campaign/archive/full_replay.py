"""Reading a whole log from its first entry, trusting no derived data: checking its entries, and folding them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from campaign.history.indexing import segments_read
from campaign.history.replay import Replay
from events.catalog import Event
from events.codec import DamagedLog
from events.entry import Entry, Renditions
from events.store import queries
from events.store.log import MISSING, Fact, Log
from events.store.postings import SEGMENT
from events.story import CampaignCreated
from events.timeline import Redone, Undone
from projections.evolve import evolve, evolve_all, evolve_while_fitting, may_change_state
from projections.timeline import Struck, revise
from projections.views.entry import renditions_of

FOLD_ERRORS = (LookupError, ValueError, TypeError, AttributeError, AssertionError, ArithmeticError)
"""What a fold raises when its event and the state have nothing to do with each other."""


def timeline_of(facts: Iterable[Fact]) -> Struck:
    """Fold undos and redos into a map from each undone entry to the undo that struck it out."""
    struck: Struck = {}
    for position, events in facts:
        if not all(1 < each < position for each in _revised_by(events)):
            raise DamagedLog(position, "it undoes or redoes an entry that it can't have")
        revise(struck, position, events)
    return struck


def _revised_by(events: Sequence[Event]) -> set[int]:
    return {each for event in events if isinstance(event, Undone | Redone) for each in event.positions}


def check_log(log: Log, head: int, reached: Callable[[int], object] = lambda position: None) -> None:
    """Check all of a log's entries, and call `reached` with the position at the end of each segment."""
    if not head:
        raise DamagedLog(1, MISSING)
    indexed = segments_read(log)
    for segment, after in enumerate(range(0, head, SEGMENT)):
        rows = log.checked_rows(after, until := min(after + SEGMENT, head))
        # The entries of an indexed segment were read in full for the index, so their checksums are enough.
        for row in rows if segment == 0 or segment not in indexed else ():
            _read(row.unpacked())
        reached(until)
    log.check_end(head)


class FullReplay:
    """A replay from the first entry, which works out for itself what is undone and which sentences have new names."""

    def __init__(self, log: Log, head: int) -> None:
        revisions = list(queries.revisions(log, 0, head))
        self.replay, self.struck = Replay(), timeline_of(revisions)
        self._log, self._may_be_renamed = log, _told_in_another_history(revisions, head)
        # An earlier release's folds may have given other names than today's.
        for position in log.renamed(1, head):
            self._may_be_renamed[position] = True

    def advance(self, until: int) -> None:
        while (after := self.replay.position) < until:
            follows_names = self._may_be_renamed[after + 1]
            other = self._may_be_renamed.find(not follows_names, after + 1, until + 1)
            end = until if other < 0 else other - 1
            (self._fold_with_names if follows_names else self._fold)(after, end)
            self.replay.position = end

    def _fold(self, after: int, until: int) -> None:
        def events() -> Iterator[Sequence[Event]]:
            for position, its in self._log.facts(after, until, may_change_state, self.struck):
                self.replay.position = position
                yield its

        try:
            evolve_all(self.replay.state, events())
        except FOLD_ERRORS as error:
            raise _senseless(self.replay.position, error) from error

    def _fold_with_names(self, after: int, until: int) -> None:
        for row in self._log.checked_rows(after, until):
            take_in(row.unpacked(), self.replay, in_force=row.position not in self.struck)


def _told_in_another_history(revisions: Iterable[Fact], head: int) -> bytearray:
    """Flag, by position, each entry before which something has since been undone or redone, and stays so.

    Only those entries' sentences can need new names. An undo or a redo is itself told in the history that it makes.
    """
    turned_at, struck = defaultdict[int, list[int]](list), Struck()
    for position, events in revisions:
        named = _revised_by(events)
        was_struck = named & struck.keys()
        revise(struck, position, events)
        for each in was_struck ^ (named & struck.keys()):
            turned_at[each].append(position)
    starts, flags = dict[int, int](), bytearray(head + 1)
    for position, times in turned_at.items():
        bounds = [position + 1, *times] if position in struck else times
        for first, stop in zip(bounds[::2], bounds[1::2], strict=True):
            starts[stop] = min(first, starts.get(stop, first))
    for stop, first in starts.items():
        flags[first:stop] = b"\1" * (stop - first)
    return flags


def take_in(entry: Entry, replay: Replay, *, in_force: bool, must_fit: bool = False) -> None:
    """Check an entry. If it is `in_force`, fold it and follow its names. Raise `DamagedLog` if it makes no sense."""
    events, renditions = _read(entry)
    if not in_force:
        return
    try:
        with replay.state.journaling():
            if not must_fit:
                evolve(replay.state, events)
            elif not evolve_while_fitting(replay.state, events):
                raise DamagedLog(entry.position, "it doesn't fit the entries before it")
            replay.follow_names(entry.position, renditions)
    except FOLD_ERRORS as error:
        raise _senseless(entry.position, error) from error


def _read(entry: Entry) -> tuple[Sequence[Event], Renditions]:
    events, renditions = entry.events(), renditions_of(entry)
    if (entry.position == 1) != (CampaignCreated in map(type, events)):
        raise DamagedLog(entry.position, "a campaign's creation is its first entry, and no other")
    try:
        for rendition in (renditions.gm, *renditions.for_players):
            for index in rendition.names_spoken():
                renditions.names[index]  # Raises if the sentence refers to a name that isn't there.
    except FOLD_ERRORS as error:
        raise _senseless(entry.position, error) from error
    return events, renditions


def _senseless(position: int, error: Exception) -> DamagedLog:
    return DamagedLog(position, f"it makes no sense after the entries before it ({error!r:.100})")
