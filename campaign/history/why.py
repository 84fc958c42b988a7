"""A value's history, for `why`: the entries that changed it, found through the index."""

from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain, groupby, islice, pairwise
from operator import itemgetter
from typing import Any, NamedTuple

from campaign.history.index import CHANGES, Condition, beginning, candidates_for, exactly, segments
from campaign.history.paging import within_bytes
from campaign.history.past import Past
from campaign.history.replay import Replay, state_at
from campaign.problems import Invalid
from campaign.wire.history import ValueChange, ValueHistory, WhyQuery
from campaign.wire.names import suggestion
from events.seat import Seat
from events.store.log import Log
from projections.evolve import evolve
from projections.records import RECORDS
from projections.state import Campaign, State
from projections.views.entry import seen_by
from projections.views.sight import Sight
from projections.views.state import Part, collections, sections, show_part
from projections.views.view import Watcher

_Before = tuple[int, Any]
"""A position, and the value just before it."""


class _Step(NamedTuple):
    position: int
    before: Any
    after: Any


class _Run(NamedTuple):
    """A part of the log in which a value may be set."""

    after: int
    until: int
    leads: list[int] | None = None
    """The only entries in it that may change the value. None where the index has a gap."""


class _Value(NamedTuple):
    """A path to a value in the state, as one audience sees it."""

    path: str
    places: dict[Part, str]
    """Each part of the view that may hold the value, and the rest of the path from there."""
    is_gm: bool
    party: str | None = None
    """The party to look in. None for whichever has the value, as a game master follows a character between them."""

    def state_in(self, world: State) -> State:
        holders = (world.holding(RECORDS[name], id) for name, id in self.places if id)
        return world.of(self.party) if self.party else next(filter(None, holders), world)

    @property
    def setting(self) -> Condition:
        """The index condition for an entry that sets the value, or changes any part of it."""
        return Condition(CHANGES, [exactly(self.path), beginning(f"{self.path}.")])

    @property
    def removing(self) -> Condition:
        """The index condition for an entry that removes something that contains the value."""
        return Condition(CHANGES, [exactly(holder) for holder, rest in _splits(self.path) if rest])

    def seen_in(self, show: Callable[[Part], Any]) -> Any:
        found = (_dig(show(part), rest) for part, rest in self.places.items())
        return next((value for value in found if value is not None), None)


def value_history(past: Past, seat: Seat, query: WhyQuery) -> ValueHistory:
    places = _places_that_may_hold(query.path, _rules_of(past.log))
    value = _Value(query.path.replace("\n", " ").rstrip("."), places, seat.is_gm)
    latest = min(past.head, seat.standpoint.head, (query.before or past.head + 1) - 1)
    steps = list(islice(_along_its_path(past, value, seat, min(query.after, latest), latest), query.limit + 1))
    shown = steps[: query.limit]
    changes, cut_short = within_bytes(
        ValueChange(step.position, step.before, step.after, seen_by(entry, seat))
        for step, entry in zip(shown, past.log.entries_at([step.position for step in shown]), strict=True)
    )
    return ValueHistory(changes[::-1], more=cut_short or len(steps) > query.limit)


def _along_its_path(past: Past, value: _Value, seat: Seat, after: int, until: int) -> Iterator[_Step]:
    """Yield a value's changes, newest first, in each party that the seat was with. A move can be a change too."""
    if seat.is_gm and all(id and not RECORDS[name].worldwide for name, id in value.places):
        yield from _newest_first(past, value, after, until)
        return
    stays = list(seat.standpoint.path(after, until))
    for stay, former in reversed(list(zip(stays, [None, *stays], strict=False))):
        there = value._replace(party=stay.party)
        yield from _newest_first(past, there, stay.since, stay.until - 1)
        if stay.since > after:
            before = former and _value_at(past.log, value._replace(party=former.party), former.until - 1)
            if before != (now := _value_at(past.log, there, stay.since)):
                yield _Step(stay.since, before, now)


def _newest_first(past: Past, value: _Value, after: int, until: int) -> Iterator[_Step]:
    """Yield a value's changes in a range. Between runs it can only be removed, which is sought only if it has gone."""
    log, now = past.log, _value_at(past.log, value, until)
    for run in chain(_runs(log, value, after, until), [_Run(after, after, [])]):
        if now is None and run.until < until and (now := _value_at(log, value, run.until)) is not None:
            yield _Step(_removal(log, value, run.until, until), now, None)
        befores = (
            reversed(past.workers.over(run.until - run.after, log, _watched, value, run))
            if run.leads is None
            else _before_each(log, value, run.after, run.leads)
        )
        for position, before in befores:
            if before != now:
                yield _Step(position, before, now)
                now = before
        until = run.after


def _runs(log: Log, value: _Value, after: int, until: int) -> Iterator[_Run]:
    """Yield the runs in which a value may be set, newest first. Gaps in the index are joined into runs that grow."""
    setting, removing, longest = value.setting, value.removing, 1
    found = segments(log, [CHANGES], after, until, is_gm=value.is_gm, newest_first=True)
    for is_gap, some in groupby(found, lambda segment: segment.lookups is None):
        while is_gap and (gaps := list(islice(some, longest))):
            yield _Run(gaps[-1].after, gaps[0].until)
            longest *= 4
        for segment in some:
            if setters := segment.meeting(setting, segment.every):
                removers = segment.meeting(removing, segment.every)
                yield _Run(segment.after, segment.until, segment.positions(setters | removers))


def _removal(log: Log, value: _Value, after: int, until: int) -> int:
    found = candidates_for(log, [value.removing], after, until, is_gm=value.is_gm, newest_first=False)
    positions = (position for candidates in found for position in candidates.positions or ())
    return next(position for position in positions if _value_at(log, value, position) is None)


def _before_each(log: Log, value: _Value, after: int, positions: list[int]) -> Iterator[_Before]:
    """Yield the value just before each position, newest first.

    It holds from one position to the next, so a snapshot between them shows it with no replay.
    """
    left = list(pairwise([after, *positions]))
    while left:
        replay = _nearest(log, left[-1][1] - 1)
        reached = bisect(left, replay.position, key=itemgetter(1))
        left, within = left[:reached], left[reached:]
        yield from reversed([(position, _value_from(replay, log, value, since)) for since, position in within])


def _watched(log: Log, value: _Value, run: _Run) -> list[_Before]:
    """List a value's changes in a run with no index, oldest first.

    The run is replayed, and the value is computed again after each entry that touches what it depends on.
    """
    world = _nearest(log, run.after).advance(log, run.after).state
    watcher, befores = Watcher(state := value.state_in(world), is_gm=value.is_gm), []
    now = value.seen_in(watcher.show_part)
    with state.journaling():
        for position, events in log.facts(run.after, run.until):
            evolve(world, events)
            is_stale = state.journal and not watcher.stale_parts(state.journal).isdisjoint(value.places)
            if world.is_split and (holder := value.state_in(world)) is not state:
                state, watcher, is_stale = holder, Watcher(holder, is_gm=value.is_gm), True
            if is_stale and (new := value.seen_in(watcher.show_part)) != now:
                befores.append((position, now))
                now = new
            world.clear_journals()
    return befores


def _value_at(log: Log, value: _Value, position: int) -> Any:
    return _value_from(_nearest(log, position), log, value, position)


def _value_from(replay: Replay, log: Log, value: _Value, position: int) -> Any:
    """Return the value at a position, or at the replay's own position if that is later."""
    state = replay.advance(log, max(position, replay.position)).state
    return value.seen_in(partial(show_part, Sight(value.state_in(state), is_gm=value.is_gm)))


def _nearest(log: Log, position: int) -> Replay:
    """Start a replay at the nearest snapshot. An empty state is given the campaign's rules, so that it can be shown."""
    replay = Replay.nearest(log, position)
    if not replay.position:
        replay.state.change(Campaign).rules = _rules_of(log)
    return replay


def _rules_of(log: Log) -> str:
    return state_at(log, 1).campaign.rules


def _places_that_may_hold(path: str, rules: str) -> dict[Part, str]:
    """Map each part that may hold a path to the rest of the path. An id may hold dots, so any prefix may be the id."""
    name, _, rest = path.partition(".")
    if name in sections(rules):
        return {(name, ""): rest}
    if name not in collections(rules):
        raise Invalid(
            f"`path` must start with a part of the state. {suggestion(name, [*sections(rules), *collections(rules)])}"
        )
    if not rest:
        raise Invalid(f"`path` must name one of the {name}, as in {name}.ID.name.", field="path")
    return {(name, id): inside for id, inside in _splits(rest) if id}


def _dig(value: Any, path: str) -> Any:
    if not path or not isinstance(value, dict):
        return None if path else value
    found = (_dig(value[name], rest) for name, rest in _splits(path) if name in value)
    return next((part for part in found if part is not None), None)


@lru_cache(maxsize=64)
def _splits(path: str) -> Sequence[tuple[str, str]]:
    names = path.split(".")
    return [(".".join(names[:count]), ".".join(names[count:])) for count in range(1, len(names) + 1)]
