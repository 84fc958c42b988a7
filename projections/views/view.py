"""A view of the state that is updated incrementally and yields patches, so that a command costs what it touches."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from projections.records import ATTACHED, R, Record
from projections.state import Campaign, State
from projections.views.patch import diff, merge
from projections.views.sight import Sight, Test
from projections.views.state import AT_THE_TOP, Json, Part, collections, layout, show, show_part, show_record

_Node = tuple[Any, str]
"""A record's class or a test, with an id."""


class Watcher(Sight):
    """A sight that tracks what was read to show each record, and so knows which to show again after a change."""

    def __init__(self, state: State, *, is_gm: bool) -> None:
        super().__init__(state, is_gm=is_gm)
        self._reader: _Node = (Campaign, "")
        self._readers: defaultdict[_Node, set[_Node]] = defaultdict(set)
        self._answers: dict[_Node, bool] = {}
        self._kinds = layout(self.rules, is_gm)

    def move_to(self, state: State) -> Sequence[_Node] | None:
        """Switch to the state that an undo left, and return the records that differ. None, and no switch, if ids do."""
        changed = None if state is self._state else state.changes_from(self._state)
        if changed is not None:
            self._state = state
        return changed

    def show_record(self, kind: type[Record], id: str) -> Json | None:
        self._reader = kind, id
        return show_record(self, kind, id)

    def show_part(self, part: Part) -> Any:
        return show_part(self, part, lambda _, kind, id: self.show_record(kind, id))

    def find(self, kind: type[R], id: str = "") -> R | None:
        if self._reader != (kind, id):
            self._readers[kind, id].add(self._reader)
        return self._state.find(kind, id)

    def ask(self, test: Test, id: str) -> bool:
        self._readers[test, id].add(self._reader)
        answer = self._answers.get((test, id))
        return self._work_out(test, id) if answer is None else answer

    def _work_out(self, test: Test, id: str) -> bool:
        asker, self._reader = self._reader, (test, id)
        answer = self._answers[test, id] = test(self, id)
        self._reader = asker
        return answer

    def stale_records(self, touched: Iterable[_Node]) -> dict[_Node, None]:
        """The records that must be shown again after these changed. Any that isn't shown again is no longer watched."""
        stale: dict[_Node, None] = {}
        for node in touched:
            if node[0] in self._kinds or node[0] is Campaign:
                stale[node] = None
            if node in self._readers:
                self._spread(node, stale)
        return stale

    def stale_parts(self, touched: Iterable[_Node]) -> set[Part]:
        return {part for kind, id in self.stale_records(touched) for part in _parts_of(kind, id)}

    def _spread(self, changed: _Node, stale: dict[_Node, None]) -> None:
        for reader in self._readers.pop(changed, ()):
            if reader not in self._answers:
                stale[reader] = None
            elif self._answers[reader] != self._work_out(*reader):
                self._spread(reader, stale)


def _parts_of(kind: type[Record], id: str) -> list[Part]:
    return [(name, "") for name in AT_THE_TOP] if kind is Campaign else [((kind.of or kind).collection, id)]


class View:
    """One audience's view of the state. It filters first and compares afterwards, so a secret change is an empty patch.

    `shown` changes only as its patches say, so a client that joins gets things in the order that the others have them.
    """

    def __init__(self, state: State, *, is_gm: bool) -> None:
        self._watch(state, is_gm)
        self._collections = collections(state.campaign.rules).keys()

    def _watch(self, state: State, is_gm: bool) -> None:
        self._watcher = Watcher(state, is_gm=is_gm)
        self._pieces: dict[_Node, Json] = {}
        """The fields that each record has given its part."""
        self.shown = show(self._watcher, self._show_record)

    def _show_record(self, watcher: Sight, kind: type[Record], id: str) -> Json | None:
        if piece := self._watcher.show_record(kind, id):
            self._pieces[kind, id] = piece
        else:
            self._pieces.pop((kind, id), None)
        return piece

    def update(self, touched: Iterable[_Node]) -> Json:
        """Bring the view up to date after these records changed, and return the patch."""
        patch: Json = {}
        for kind, id in self._watcher.stale_records(touched):
            for name, _ in _parts_of(kind, id):
                holder, key = (self.shown[name], id) if id else (self.shown, name)
                if (change := self._update(holder, key, kind, (name, id))) != {}:
                    patches = patch.setdefault(name, {}) if id else patch
                    is_more = isinstance(change, dict) and patches.get(key)
                    patches[key] = patches[key] | change if is_more else change
        for name in patch.keys() & self._collections:
            if len(patch[name]) >= len(self.shown[name]):
                # The patch may name every record, and would then be taken to give their order.
                patch[name] = {id: patch[name][id] for id in self.shown[name] if id in patch[name]} | patch[name]
        return patch

    def _update(self, holder: Json, key: str, kind: type[Record], part: Part) -> Any:
        """Bring one record's share of a part up to date, and return the patch to the part."""
        old = holder.get(key)
        if old is not None and kind is not Campaign:
            was, piece = self._pieces.get((kind, part[1]), {}), self._show_record(self._watcher, kind, part[1])
            if piece or kind.of:
                change = diff(was, piece or {})
                # Most items are one record with the same plain fields, and then their part needn't be a copy.
                is_the_part = (
                    old is was and piece and list(piece) == list(was) and dict not in map(type, change.values())
                )
                holder[key] = piece if is_the_part else merge(old, change)
                return change
        # The part comes or goes as a whole.
        if (new := show_part(self._watcher, part, self._show_record)) is None:
            holder.pop(key, None)
            for attached in ATTACHED[kind]:
                self._pieces.pop((attached, part[1]), None)
        else:
            holder[key] = new
        return {} if new == old else new

    def replace(self, state: State) -> Json:
        """Bring the view up to date with another state, as after an undo, and return the patch."""
        if (changed := self._watcher.move_to(state)) is not None:
            return self.update(changed)
        old = self.shown
        self._watch(state, self._watcher.is_gm)
        patch: Json = diff(old, self.shown)
        self.shown = merge(old, patch)
        return patch
