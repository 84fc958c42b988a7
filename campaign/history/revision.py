"""Working out an undo or a redo, on scratch state. No command has undo code of its own."""

from collections.abc import Callable, Container, Iterable, Iterator
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple

from attrs import Factory, define
from sqlalchemy import Connection

from campaign.history.fast_forward import FastForward
from campaign.history.fitting import LOOSE, Flaws, FormerHistory, entries_holding, original_of, try_folding
from campaign.history.index import CHANGES, forget_revised
from campaign.history.replay import Replay, check_struck
from campaign.history.retired import Departures
from campaign.history.tries import carried_over, earlier_tries, positions_of
from events.catalog import Event
from events.codec import DamagedLog
from events.entry import Entry, Renditions, split_ids
from events.roll import RollRevealed
from events.seat import MAIN
from events.store import postings, queries, snapshots
from events.store.log import END, MISSING, Log
from events.store.postings import SEGMENT, segment_of
from events.store.snapshots import Snapshot
from events.timeline import CarriedOver, Redone, ReliedOn, Resettled, Undone
from projections.evolve import VERSION
from projections.records import Record
from projections.state import Parties, State
from projections.timeline import is_action
from projections.views.entry import is_of, renditions_of

_LEG, _LONGEST_STRIDE = 500, 16_000
_A_TURN = 500
"""More entries than one turn of a fight has."""
_SEGMENTS_IN_A_TURN = 15
_SNAPSHOT_BYTES = 256 * 1024
"""About how many bytes of snapshots a revision saves while it holds the writer. Reindexing adds the rest."""


@define
class Revision:
    """The history as it would stand, folded afresh from position `start` to `end`. The rest stays as it is."""

    start: int
    replay: Replay
    end: int = END
    reversed_undo: int | None = None
    """For a redo, the undo that it takes back."""
    chosen: list[int] = Factory(list)
    """The entries that were asked for, to be struck out or brought back."""
    dependents: list[int] = Factory(list)
    """The entries that no longer fit, directly or not. The state leaves them out."""
    swapped: list[int] = Factory(list)
    """Tries that go the other way: they come back as a reaction is undone, and go again as it is redone."""
    answered: list[int] = Factory(list)
    """A try that was asked to be undone, but that reactions had struck out already. It stays out, and they go too."""
    corrections: list[int] = Factory(list)
    """The revised entries that had themselves replaced others."""
    public: set[int] = Factory(set)
    told: dict[str | None, set[int]] = Factory(dict)
    """The revised entries that were public, by the party that was told. None is for the whole world."""
    whispered: dict[int, list[str]] = Factory(dict)
    concerns: dict[str, int] = Factory(dict)
    """Each character whom the revised entries are about, with the position of the first such entry."""

    @property
    def positions(self) -> tuple[int, ...]:
        return tuple(sorted({*self.chosen, *self.dependents}))

    def events(self) -> Iterator[Event]:
        kinds = (Undone, Redone) if self.reversed_undo is None else (Redone, Undone)
        yield kinds[0](positions=self.positions)
        if self.swapped:
            yield kinds[1](positions=tuple(self.swapped))

    def note(self, entry: Entry) -> None:
        """Note whom a revised entry is about, and who was told of it."""
        for character in split_ids(entry.about):
            self.concerns.setdefault(character, entry.position)
        if any(isinstance(event, Undone) for event in entry.events()):
            self.corrections.append(entry.position)
        renditions = renditions_of(entry)
        if renditions.is_public:
            self.public.add(entry.position)
            for party in (party for party, rendition in renditions.by_party() if not rendition.to):
                self.told.setdefault(party, set()).add(entry.position)
        if renditions.whispers:
            self.whispered[entry.position] = list(
                dict.fromkeys(seat for each in renditions.whispers for seat in each.to)
            )

    def seen_in(self, party: str, state: State) -> set[int]:
        """Return the positions of the revised entries that a party's table could read."""
        first_split = parties.first_split if (parties := state.find(Parties)) else END
        before = (position for position in self.told.get(MAIN, ()) if position < first_split)
        return {*before, *self.told.get(party, ()), *self.told.get(None, ())}

    def clearing(self, campaign: str, by: int) -> Iterator[Callable[[Connection], None]]:
        """Yield steps that drop most of the caches which a far-reaching `save` would drop, so that `save` is short."""
        turns = range(segment_of(self.start) + 1, segment_of(min(self.end, by - 1)), _SEGMENTS_IN_A_TURN)
        return (partial(_drop_caches, campaign, first, following - 1) for first, following in pairwise(turns))

    def save(self, log: Log, by: int, taken: list[Snapshot], renamed: dict[int, bytes]) -> None:
        """Update the snapshots, index, names and list of undone entries. `by` is the position of the undo or redo."""
        snapshots.replace_from(log, self.start, taken, self.end)
        forget_revised(log, self.start, self.end, renamed)
        log.rename_from(self.start, renamed, self.end)
        if self.reversed_undo is None:
            log.strike(dict.fromkeys(self.positions, by))
            for position in self.swapped:
                log.bring_back(position)
        else:
            log.unstrike(self.reversed_undo)
            log.strike(dict.fromkeys(self.swapped, by))


def _drop_caches(campaign: str, first: int, last: int, connection: Connection) -> None:
    """Drop whole segments' snapshots and indexed changes. If the undo then fails, filling the gap restores both."""
    log = Log(connection, campaign)
    snapshots.replace_from(log, first * SEGMENT + 1, (), (last + 1) * SEGMENT)
    postings.forget(log, CHANGES, first, last)


class _Choice(NamedTuple):
    """The entries that a revision strikes out or brings back: those chosen from `first` to `last`, and some more."""

    first: int
    last: int
    is_chosen: Callable[[Entry], bool]
    swapped: frozenset[int] = frozenset()
    dependents: frozenset[int] = frozenset()
    """Entries that go whether they fit or not."""
    carried: frozenset[int] = frozenset()
    """Entries that the correction which is being decided will carry over."""

    def will_count(self, entry: Entry) -> bool:
        """Whether an entry will be in force after the revision, provided that it fits."""
        is_turned = self.is_chosen(entry) or entry.position in self.swapped
        return (entry.undone_by is None) != is_turned and entry.position not in self.dependents


def _actions_in(first: int, last: int, party: str | None) -> _Choice:
    def is_chosen(entry: Entry) -> bool:
        is_in_range = first <= entry.position <= last and entry.undone_by is None and is_action(entry)
        return is_in_range and (party is None or is_of(party, entry))

    return _Choice(first, last, is_chosen)


def strike(log: Log, first: int, last: int, head: int, carried: Iterable[int] = ()) -> Revision:
    """Leave out the actions from `first` to `last`, for a correction to take their place."""
    return _refold(log, _actions_in(first, last, None)._replace(carried=frozenset(carried)), head)


def undo(log: Log, first: int, last: int, head: int, party: str | None, dependents: Iterable[int] = ()) -> Revision:
    """Leave out the actions from `first` to `last`, or one party's.

    Each reaction that goes restores the try before it.
    """
    choice = _actions_in(first, last, party)
    in_range = log.entries_at(queries.positions_holding(log, [Resettled], first - 1, last))
    reactions = {*dependents, *(each.position for each in filter(choice.is_chosen, in_range))}
    unfit: set[int] = set()
    while True:
        tries = (
            _try_before(log, each, range(first, last + 1), party, unfit) for each in log.entries_at(sorted(reactions))
        )
        swapped = frozenset(filter(None, tries))
        revision = _refold(log, choice._replace(swapped=swapped, dependents=frozenset(reactions)), head)
        more = (
            {*revision.dependents} & {*queries.positions_holding(log, [Resettled], first, head)}
            if revision.dependents
            else set()
        )
        if more <= reactions and len(revision.swapped) == len(swapped):
            return revision
        reactions |= more
        unfit |= swapped.difference(revision.swapped)


def _try_before(log: Log, reaction: Entry, undone: range, party: str | None, unfit: Container[int]) -> int | None:
    """Return the latest try before a reaction that isn't itself being undone, and doesn't answer one that is."""
    tries = positions_of(earlier_tries(log, reaction))
    is_theirs = party in (None, renditions_of(reaction).party)
    limit = min((position for position in tries if position in undone and is_theirs), default=END)
    return next((position for position in tries if position < limit and position not in unfit), None)


def restore(log: Log, undo: int, first: int, last: int, head: int, swapped: Iterable[int]) -> Revision:
    """Put back what one undo struck out, from `first` to `last`, and strike out the tries that it brought back."""
    revision = _refold(log, _Choice(first, last, lambda entry: entry.undone_by == undo, frozenset(swapped)), head)
    revision.reversed_undo = undo
    return revision


def _refold(log: Log, choice: _Choice, head: int) -> Revision:
    """Fold the history afresh with a choice applied.

    It stops once it is past the chosen entries and meets a state of today's history, since all that follows must be the
    same.
    """
    ends = (choice.first, choice.last, *choice.swapped, *choice.dependents)
    start, last = min(ends), max(ends)
    replay = Replay.nearest(log, start - 1)
    check_struck(log, replay.position)
    revision = Revision(start, replay.advance(log, start - 1))
    refolding = _Refolding(log, head, revision, choice)
    forward = FastForward(log, replay, revision.concerns)
    while replay.position < head:
        after = max(last, replay.position)
        saved = snapshots.latest(log, VERSION, min(head, after + _LEG))
        refolding.fold_until(saved.position if saved and saved.position > after else min(head, after + _LEG))
        if replay.position < head and _catches_up(refolding, forward, revision, head):
            replay.take_snapshot()
            revision.end, revision.replay = replay.position, Replay.nearest(log, head).advance(log, head)
            revision.replay.taken, revision.replay.renamed = replay.taken, replay.renamed
            break
    return revision


def _catches_up(refolding: "_Refolding", forward: FastForward, revision: Revision, head: int) -> bool:
    """Fast-forward for as long as that is safe, and say whether the two histories have come to the same state."""
    replay, stride = revision.replay, _LEG
    is_self_contained = cache(lambda: not refolding.is_copied_after(replay.position))
    while not forward.today(replay.position).is_same_as(replay.state):
        # The last segment isn't indexed, and so must get its snapshots now.
        until = forward.last_unaffected(differing := forward.differing(), stride, head - head % SEGMENT)
        if until <= replay.position or refolding.has_displaced or not is_self_contained():
            return False
        if not forward.fold_until(until, differing):
            return False
        if _may_take_a_snapshot(revision, until, head):
            replay.snapshot_if_due(until)
        stride = min(2 * stride, _LONGEST_STRIDE)
    return is_self_contained()


class _Refolding:
    """Folds the entries that count, and notes in the revision those that are chosen or no longer fit."""

    def __init__(self, log: Log, head: int, revision: Revision, choice: _Choice) -> None:
        self._log, self._head, self._revision, self._choice = log, head, revision, choice
        self._replay = revision.replay
        self._displaced: set[tuple[type[Record], str]] = set()
        self._former = cache(partial(FormerHistory, log))
        self._departures = Departures(log, revision.start, revision.concerns)

    def fold_until(self, until: int) -> None:
        revision, replay, choice = self._revision, self._replay, self._choice
        for entry in self._log.entries(replay.position, until):
            counts = entry.undone_by is None
            if choice.is_chosen(entry):
                counts = not counts
                revision.chosen.append(entry.position)
                revision.note(entry)
            if entry.position in choice.swapped:
                if counts or self._fold_if_it_fits(entry):
                    revision.swapped.append(entry.position)
                    revision.note(entry)
            elif counts and (entry.position in choice.dependents or not self._fold_if_it_fits(entry)):
                revision.dependents.append(entry.position)
                revision.note(entry)
                self._note_displaced(entry)
            if _may_take_a_snapshot(revision, entry.position, self._head):
                replay.snapshot_if_due(entry.position)
            replay.position = entry.position
        if replay.position != until:
            raise DamagedLog(replay.position + 1, MISSING)

    def is_copied_after(self, position: int) -> bool:
        """Whether a later entry holds a copy of something that is revised, which no state would show."""
        revised = {*self._revision.positions, *self._revision.swapped}
        secrets = revised - self._revision.public
        copies = entries_holding(self._log, RollRevealed, position, self._head) if secrets else ()
        is_revealed = any(entry.undone_by is None and original_of(entry) in secrets for entry in copies)
        # What is relied on is from the same turn.
        relying = queries.positions_holding(self._log, [ReliedOn], position, min(self._head, position + _A_TURN))
        is_relied_on = any(not revised.isdisjoint(_relied_on_by(each)) for each in self._log.entries_at(relying))
        return is_revealed or is_relied_on or self._departures.has_a_return_after(position)

    @property
    def has_displaced(self) -> bool:
        return bool(self._displaced)

    def _note_displaced(self, dependent: Entry) -> None:
        """Note the ids that a dependent created and other records now hold, so no later entry is taken to mean them."""
        made = self._former(dependent.undone_by).made_by(dependent)
        self._displaced.update((kind, id) for kind, id in made if self._replay.state.holding(kind, id))

    def _has_its_original(self, entry: Entry) -> bool:
        """Whether a public copy's secret roll is still in force, or an earlier release had already undone it."""
        if (position := original_of(entry)) is None or (original := self._log.entry(position)) is None:
            return True
        counts = (original.undone_by is None) != (position in (*self._revision.positions, *self._revision.swapped))
        return counts or not self._former(entry.undone_by).counts(original)

    def _has_what_it_relied_on(self, entry: Entry) -> bool:
        if not (positions := _relied_on_by(entry)):
            return True
        relied, revised = self._log.entries_at(positions), {*self._revision.positions, *self._revision.swapped}
        return all((each.undone_by is None) != (each.position in revised) for each in relied)

    def _is_excused(self, entry: Entry, renditions: Renditions, flaws: Flaws) -> bool:
        """Whether an entry may stay despite its flaws, since it had them before this revision too.

        A failed `loose_fit` is excused while a correction carries the entry over. If this revision removes that
        correction, the entry becomes a dependent.
        """
        if loose := {each for each in flaws if each[0] == LOOSE}:
            later = queries.positions_holding(self._log, [CarriedOver], entry.position, self._head)
            carriers = [each for each in self._log.entries_at(later) if entry.position in carried_over(each)]
            counting = list(filter(self._choice.will_count, carriers))
            if entry.position in self._choice.carried or any(each.undone_by is not None for each in counting):
                flaws = flaws - loose
            elif not counting and any(each.undone_by is None for each in carriers):
                return False
        return not flaws or flaws <= self._former(entry.undone_by).flaws_of(entry, renditions)

    def _fold_if_it_fits(self, entry: Entry) -> bool:
        state, renditions = self._replay.state, renditions_of(entry)
        if not (
            self._departures.fits(state.of(renditions.party), entry)
            and self._has_its_original(entry)
            and self._has_what_it_relied_on(entry)
        ):
            return False
        with state.journaling():
            flaws = try_folding(state, entry, renditions, is_strict=True)
            if self._displaced and not all(map(self._displaced.isdisjoint, state.journals.values())):
                flaws = None
            if flaws is None or (flaws and not self._is_excused(entry, renditions, flaws)):
                state.roll_back()
                return False
            self._replay.follow_names(entry.position, renditions)
        return True


def _relied_on_by(entry: Entry) -> list[int]:
    events = entry.events() if ReliedOn.type in entry.types else ()
    return [position for event in events if isinstance(event, ReliedOn) for position in event.positions]


def _may_take_a_snapshot(revision: Revision, position: int, head: int) -> bool:
    """Whether a snapshot here keeps a revision's snapshots evenly spread within their budget.

    The last segment gets all that are due, since it isn't indexed.
    """
    if not (taken := revision.replay.taken) or position > head - head % SEGMENT:
        return True
    return (position - taken[-1].position) * _SNAPSHOT_BYTES >= len(taken[-1].state) * (head - revision.start)
