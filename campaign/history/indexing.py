"""Filling the gaps in a campaign's index. It runs in the background, so no command waits for it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from sqlalchemy import Connection

from campaign.history.index import CHANGES, LABELS, ROLLS, THROWS, WORDS, facet, rows_of
from campaign.history.replay import Replay
from campaign.history.rolls import lines_for_the_index
from campaign.history.tallies import tallies_of
from campaign.history.terms import changed_paths, labels, sentences
from campaign.worker_pool import Workers
from events.store import campaigns, postings, snapshots
from events.store.campaigns import Listing
from events.store.database import Database
from events.store.log import Log
from events.store.postings import SEGMENT, Postings
from events.store.snapshots import Snapshot
from events.timeline import Redone, Undone
from projections.evolve import VERSION, evolve
from projections.state import State
from projections.timeline import may_revise
from projections.views.view import View

_SEGMENTS_AT_ONCE = 10


class _Gap(NamedTuple):
    subjects: tuple[str, ...]
    segment: int
    facet: str
    """The facet that was found missing."""


class _Filling(NamedTuple):
    listing: Listing
    """The campaign at the moment when it was read."""
    rows: dict[_Gap, list[Postings]]
    taken: list[Snapshot]
    """Snapshots for where the store had too few, as after an upgrade or a far-reaching undo."""


class _Terms:
    """One segment's terms for each audience, each with a bit for every entry that has it."""

    def __init__(self) -> None:
        self.gm: defaultdict[str, int] = defaultdict(int)
        self.players: defaultdict[str, int] = defaultdict(int)

    def add(self, position: int, gm: Iterable[str], players: Iterable[str]) -> None:
        bit = 1 << (position - 1) % SEGMENT
        for terms, found in ((self.gm, gm), (self.players, players)):
            for term in found:
                terms[term] |= bit


def gaps_in(log: Log) -> list[_Gap]:
    """List the gaps in the index.

    Those for searches come first, to be filled sooner, and the last segment is left until it is whole.
    """
    whole = set(range(log.head() // SEGMENT))
    return [
        _Gap(subjects, segment, _mark_of(subjects))
        for subjects in ((WORDS, LABELS), (ROLLS, THROWS), (CHANGES,))
        for segment in sorted(whole - postings.segments_with(log, _mark_of(subjects)))
    ]


def segments_read(log: Log) -> set[int]:
    """Return the segments whose every entry has been unpacked and decoded, to index it."""
    return postings.segments_with(log, _mark_of((WORDS, LABELS)))


def _mark_of(subjects: tuple[str, ...]) -> str:
    """Return the facet that shows whether these subjects are indexed. All of theirs are saved and dropped together."""
    return facet(subjects[0], "both")


def fill_some(database: Database, id: str, workers: Workers | None = None) -> int:
    """Fill a few gaps, and say how many there were. Without workers, this thread does the work."""
    with database.reading() as connection:
        gaps = gaps_in(Log(connection, id))
    if gaps:
        job = partial(_work_out, id=id, gaps=gaps[:_SEGMENTS_AT_ONCE])
        if (filling := workers.on_database(job) if workers else job(database)) is None:
            return 0
        with database.locking([id]) as writes:
            writes.also(partial(_save, filling=filling))
    return len(gaps)


def fill_all(database: Database, listing: Listing, progress: Callable[[str, int, int], None]) -> None:
    total = 0
    while left := fill_some(database, listing.id):
        total = max(total, left)
        progress(f"Indexing {listing.name}", total - left, total)


def _work_out(database: Database, id: str, gaps: list[_Gap]) -> _Filling | None:
    # A worker that started after a rule set was installed would write facets that its server never finds.
    if any(gap.facet != _mark_of(gap.subjects) for gap in gaps):
        return None
    with database.reading() as connection:
        if (listing := campaigns.find(connection, id)) is None:
            return None
        log, filling, replay = Log(connection, id), _Filling(listing, {}, []), Replay()
        for gap in gaps:
            if THROWS in gap.subjects:
                filling.rows[gap] = _of_the_dice(log, gap.segment)
                continue
            after = gap.segment * SEGMENT
            if CHANGES in gap.subjects:
                if replay.position != after:
                    replay = Replay.nearest(log, after).advance(log, after)
                last_snapshot, replay.taken = replay.last_snapshot, []
                found = [_changes(log, replay)]
                filling.taken.extend(_missing_snapshots(log, replay.taken, last_snapshot))
            else:
                found = _words_and_labels(log, after)
            filling.rows[gap] = [
                row
                for subject, terms in zip(gap.subjects, found, strict=True)
                for row in rows_of(subject, gap.segment, terms.gm, terms.players)
            ]
        return filling


def _of_the_dice(log: Log, segment: int) -> list[Postings]:
    entries = list(log.entries(segment * SEGMENT, (segment + 1) * SEGMENT))
    return [
        lines_for_the_index(entries, segment),
        Postings.of(facet(THROWS, "both"), segment, tallies_of(log, entries)),
    ]


def _words_and_labels(log: Log, after: int) -> list[_Terms]:
    words, marks = _Terms(), _Terms()
    for entry in log.entries(after, after + SEGMENT):
        words.add(entry.position, *map(str.split, sentences(entry)))
        marks.add(entry.position, labels(entry, is_gm=True), labels(entry, is_gm=False))
    return [words, marks]


def _changes(log: Log, replay: Replay) -> _Terms:
    """Fold the next segment, and note what each entry's patches hold."""
    terms, state, until = _Terms(), replay.state, replay.position + SEGMENT
    views = {party.party: _views_of(party) for party in state.everywhere()}
    with state.journaling():
        state.everywhere()  # Each party's journal is opened as it is reached.
        for position, events in log.facts(replay.position, until):
            evolve(state, events)
            for party, journal in list(state.journals.items()):
                # The first entry says which game this is, and so which parts a view has.
                if position == 1 or (journal and party not in views):
                    views[party] = _views_of(state.of(party))
                    terms.add(position, *(changed_paths(view.shown) for view in views[party]))
                elif journal:
                    terms.add(position, *(changed_paths(view.update(journal)) for view in views[party]))
            state.clear_journals()
            replay.snapshot_if_due(position)
    replay.snapshot_if_due(until)
    return terms


def _views_of(state: State) -> list[View]:
    return [View(state, is_gm=is_gm) for is_gm in (True, False)]


def _missing_snapshots(log: Log, taken: list[Snapshot], after: int) -> Iterator[Snapshot]:
    """Yield each snapshot for which the store has none since the snapshot before it."""
    for snapshot in taken:
        stored = snapshots.latest(log, VERSION, snapshot.position)
        if stored is None or stored.position <= after:
            yield snapshot
        after = snapshot.position


def _save(connection: Connection, filling: _Filling) -> None:
    """Save index rows and snapshots, unless the history has changed since it was read.

    Then the gaps stay, and are worked out again.
    """
    then, now = filling.listing, campaigns.find(connection, filling.listing.id)
    log = Log(connection, then.id)
    last = (max(gap.segment for gap in filling.rows) + 1) * SEGMENT
    if now is None or now.epoch != then.epoch or any(position <= last for position in _revised(log, then.head)):
        return
    for gap, rows in filling.rows.items():
        for subject in gap.subjects:
            postings.forget(log, subject, gap.segment, gap.segment)
        postings.save(log, rows)
    snapshots.add(log, filling.taken)


def _revised(log: Log, after: int) -> Iterator[int]:
    for entry in filter(may_revise, log.entries(after)):
        for event in entry.events():
            if isinstance(event, Undone | Redone):
                yield from event.positions
