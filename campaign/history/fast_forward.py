"""Refolding a long run of entries after an undo, without reading their sentences.

A sentence rests only on the state's outline. Where the revised history has the same outline as today's, or differs
only in things that no entry mentions, each sentence is as true as it was, and only the events need checking.
"""

from bisect import bisect_left
from collections.abc import Container, Iterable, Sequence
from functools import cache, cached_property
from typing import Any

from campaign.history.index import LABELS, Condition, candidates_for, exactly
from campaign.history.replay import Replay
from campaign.history.terms import MENTIONS, label, mentioned
from events.catalog import Event, catalog
from events.character import CharacterRetired, CharacterReturned
from events.parties import PARTIES, Entered
from events.roll import DiceRolled
from events.seat import MAIN
from events.store import queries
from events.store.log import Fact, Log
from projections.evolve import VERSION, may_change_state
from projections.fold import FITS, FOLDS, LOOSE_FITS, PREMISES, Fit, Fold
from projections.state import State
from projections.views.outline import EVERYTHING, differences

_MOST_DIFFERENCES = 64


class FastForward:
    """Advances the replay of a revised history. It stops where a `concerned` character retires or returns."""

    def __init__(self, log: Log, replay: Replay, concerned: Container[str]) -> None:
        self._log, self._replay, self._concerned = log, replay, concerned
        self._today, self._steps = Replay(), cache(self._steps_of)

    def today(self, position: int) -> State:
        """Return the state at a position in today's history, which is the one that is being revised."""
        self._today = self._today.moved_to(self._log, position)
        return self._today.state

    def differing(self) -> set[str]:
        """Return the ids of the things whose outlines differ between the two histories, where the replay stands."""
        return differences(self.today(self._replay.position), self._replay.state)

    def last_unaffected(self, differing: set[str], stride: int, limit: int) -> int:
        """Return the position up to which no entry mentions anything `differing`.

        It is about `stride` entries on at most, and never past `limit`.
        """
        after = self._replay.position
        if EVERYTHING in differing or len(differing) > _MOST_DIFFERENCES:
            return after
        # Today's state is cheapest to get at a snapshot.
        until = min([limit, *self._snapshots[bisect_left(self._snapshots, after + stride) :][:1]])
        mentioning = Condition(LABELS, [exactly(label(MENTIONS, id)) for id in differing])
        for candidates in (
            candidates_for(self._log, [mentioning], after, until, is_gm=True, newest_first=False) if differing else ()
        ):
            if candidates.positions:
                return candidates.positions[0] - 1
            for entry in self._log.entries(candidates.after, candidates.until):
                if not differing.isdisjoint(mentioned(entry)):
                    return entry.position - 1
        return until

    def fold_until(self, until: int, differing: set[str]) -> bool:
        """Fold on to a position, and return whether it was reached.

        The replay stops before a dependent, and doesn't move at all if the outlines drift further apart.
        """
        replay, before = self._replay, self._replay.state.to_bytes()
        state = State.from_bytes(before)
        if dependent := self._first_dependent(state, self._log.facts(replay.position, until, _has_steps)):
            until = dependent - 1
            state = Replay(State.from_bytes(before), replay.position).advance(self._log, until).state
        if not differences(self.today(until), state) <= differing:
            return False
        replay.renamed |= self._log.renamed(replay.position + 1, until)
        replay.state, replay.position = state, until
        return not dependent

    @cached_property
    def _snapshots(self) -> list[int]:
        return sorted(queries.snapshot_positions(self._log, VERSION))

    @cached_property
    def _moves(self) -> set[int]:
        return {position for position, _ in queries.landmarks(self._log, PARTIES)}

    def _first_dependent(self, state: State, facts: Iterable[Fact]) -> int | None:
        main, moves, fold_if_it_fits = state.of(MAIN), self._moves, self._fold_if_it_fits
        for position, events in facts:
            if position in moves:
                # An arrival's fit asks the journal who has come.
                with main.journaling():
                    if not fold_if_it_fits(main, events):
                        return position
            elif not fold_if_it_fits(main, events):
                return position
        return None

    def _fold_if_it_fits(self, main: State, events: Sequence[Event]) -> bool:
        # This is `by_party` written out, as in `evolve_all`: a generator for each entry costs as much as its folds.
        here = main.of(last.party) if type(last := events[-1]) is Entered else main
        for event in events:
            if type(event) is Entered:
                here = main.of(event.party)
            checks, folds = self._steps(type(event))
            for holds in checks:
                if not holds(here, event):
                    return False
            for fold in folds:
                fold(here, event)
        return True

    def _steps_of(self, kind: type[Event]) -> tuple[Sequence[Fit[Any]], Sequence[Fold[Any]]]:
        checks = _checks_of(kind)
        if kind in (CharacterRetired, CharacterReturned):
            checks.append(lambda _, event: event.character not in self._concerned)
        return checks, FOLDS[kind]


def _checks_of(kind: type[Event]) -> list[Fit[Any]]:
    return [*FITS[kind], *PREMISES[kind], *LOOSE_FITS[kind]]


@cache
def _has_steps(types: bytes) -> bool:
    """Whether an entry has anything to fold or check. A plain roll changes nothing, and rests on the outline alone."""
    kinds = (catalog()[name] for name in types.decode().split())
    return may_change_state(types) or any(_checks_of(kind) for kind in kinds if kind not in (DiceRolled, Entered))
