"""Why is it so? The entries that changed one value, found by replaying where the index points."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence, Set
from functools import lru_cache, partial
from itertools import chain, groupby, islice
from typing import Any, NamedTuple

from campaign.history.index import CHANGES, Condition, beginning, exactly, leads, stretches
from campaign.history.pages import within_bytes
from campaign.history.past import Past
from campaign.history.replay import state_at
from campaign.problems import Invalid
from campaign.wire.history import ValueChange, ValueHistory, WhyQuery
from campaign.wire.validation import suggestion
from events.seat import Seat
from events.store.log import Fact, Log
from projections.evolve import evolve
from projections.state import Campaign, State
from projections.views.entry import seen_by
from projections.views.sight import Sight
from projections.views.state import Part, collections, sections, show_part
from projections.views.view import Watcher

_WORTH_A_JUMP = 150
"""Fewer entries are folded sooner than a snapshot is read."""


class _Step(NamedTuple):
    position: int
    before: Any
    after: Any


class _Run(NamedTuple):
    """A part of the log to replay."""

    after: int
    until: int
    leads: Container[int] | None = None
    """The only entries in it that may change the value. None where the index has a gap."""


class _Replayed(NamedTuple):
    first: Any
    steps: list[_Step]
    last: Any


class _Value(NamedTuple):
    """One path, as one audience sees it."""

    path: str
    places: dict[Part, str]
    """Each part that may hold it, and the rest of the path from there."""
    is_gm: bool

    @property
    def setting(self) -> Condition:
        """An entry that gives it a value, or changes any part of that."""
        return Condition(CHANGES, [exactly(self.path), beginning(f"{self.path}.")])

    @property
    def removing(self) -> Condition:
        """An entry that takes away something that holds it."""
        return Condition(CHANGES, [exactly(holder) for holder, rest in _splits(self.path) if rest])

    def seen_in(self, show: Callable[[Part], Any]) -> Any:
        found = (_dig(show(part), rest) for part, rest in self.places.items())
        return next((value for value in found if value is not None), None)


def value_history(past: Past, seat: Seat, query: WhyQuery) -> ValueHistory:
    places = _places_that_may_hold(query.path, _rules_of(past.log))
    value = _Value(query.path.replace("\n", " ").rstrip("."), places, seat.is_gm)
    latest, wanted = min(past.head, (query.before or past.head + 1) - 1), query.limit + 1
    steps = list(islice(_newest_first(past, value, min(query.after, latest), latest, wanted), wanted))
    shown = steps[: query.limit]
    changes, cut_short = within_bytes(
        ValueChange(step.position, step.before, step.after, seen_by(entry, seat))
        for step, entry in zip(shown, past.log.entries_at([step.position for step in shown]), strict=True)
    )
    return ValueHistory(changes[::-1], more=cut_short or len(steps) > query.limit)


def _newest_first(past: Past, value: _Value, after: int, until: int, wanted: int) -> Iterator[_Step]:
    """Between the runs that set a value it can only be removed, so that is looked for only where it has gone."""
    resumed_at, resumed_as = until, _replay(past.log, value, _Run(until, until, ())).first
    for run in chain(_runs(past.log, value, after, until, wanted), [_Run(after, after, ())]):
        first, steps, last = past.workers.over(run.until - run.after, past.log, _replay, value, run)
        if last != resumed_as:
            yield from islice(_removals(past.log, value, run.until, resumed_at), 1)
        yield from reversed(steps)
        resumed_at, resumed_as = run.after, first


def _removals(log: Log, value: _Value, after: int, until: int) -> Iterator[_Step]:
    for lead in leads(log, [value.removing], after, until, is_gm=value.is_gm, newest_first=False):
        for position in lead.positions or ():
            yield from _replay(log, value, _Run(position - 1, position, [position])).steps


def _runs(log: Log, value: _Value, after: int, until: int, wanted: int) -> Iterator[_Run]:
    """Those that may set it, newest first. Gaps in the index are joined into runs that grow."""
    setting, removing, longest = value.setting, value.removing, 1
    found = stretches(log, [CHANGES], after, until, is_gm=value.is_gm, newest_first=True)
    for is_gap, some in groupby(found, lambda stretch: stretch.lookups is None):
        while is_gap and (gaps := list(islice(some, longest))):
            yield _Run(gaps[-1].after, gaps[0].until)
            longest *= 4
        for stretch in some:
            if setters := set(stretch.positions(stretch.meeting(setting, stretch.every))):
                stops = setters.union(stretch.positions(stretch.meeting(removing, stretch.every)))
                groups = (near for near in _near_each_other(sorted(stops), wanted) if not setters.isdisjoint(near))
                yield from (_Run(near[0] - 1, near[-1], stops) for near in groups)
                wanted -= len(setters)


def _near_each_other(positions: list[int], wanted: int) -> Iterator[list[int]]:
    """The latest group first. One ends where enough are found, since the rest may never be asked for."""
    end = len(positions)
    for start in reversed(range(end)):
        if not start or positions[start] - positions[start - 1] >= _WORTH_A_JUMP or len(positions) - start == wanted:
            yield positions[start:end]
            end = start


def _rules_of(log: Log) -> str:
    return state_at(log, 1).campaign.rules


def _places_that_may_hold(path: str, rules: str) -> dict[Part, str]:
    """An id may hold dots, so any beginning of the rest of the path may be it."""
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


def _replay(log: Log, value: _Value, run: _Run) -> _Replayed:
    state = state_at(log, run.after)
    if not run.after:
        state.change(Campaign).rules = _rules_of(log)
    facts = log.facts(run.after, run.until)
    if run.leads is None:
        watcher = Watcher(state, is_gm=value.is_gm)
        show, stops = watcher.show_part, _where_stale(state, facts, watcher, value.places.keys())
    else:
        show, stops = partial(show_part, Sight(state, is_gm=value.is_gm)), _at_leads(state, facts, run.leads)
    first = now = value.seen_in(show)
    steps = []
    for position in stops:
        if (new := value.seen_in(show)) != now:
            steps.append(_Step(position, now, new))
            now = new
    return _Replayed(first, steps, now)


def _at_leads(state: State, facts: Iterable[Fact], positions: Container[int]) -> Iterator[int]:
    for position, events in facts:
        evolve(state, events)
        if position in positions:
            yield position


def _where_stale(state: State, facts: Iterable[Fact], watcher: Watcher, parts: Set[Part]) -> Iterator[int]:
    with state.journaling() as journal:
        for position, events in facts:
            evolve(state, events)
            if journal and not parts.isdisjoint(watcher.stale_parts(journal)):
                yield position
            journal.clear()


def _dig(value: Any, path: str) -> Any:
    if not path or not isinstance(value, dict):
        return None if path else value
    found = (_dig(value[name], rest) for name, rest in _splits(path) if name in value)
    return next((part for part in found if part is not None), None)


@lru_cache(maxsize=64)
def _splits(path: str) -> Sequence[tuple[str, str]]:
    names = path.split(".")
    return [(".".join(names[:count]), ".".join(names[count:])) for count in range(1, len(names) + 1)]
