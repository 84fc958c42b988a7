"""The one door through which state changes."""

from collections import defaultdict
from functools import cache
from operator import attrgetter
from typing import Any, Self

from msgspec import Struct, defstruct, msgpack, structs

from events.rulesets import load_rule_sets
from projections.records import ATTACHED, RECORDS, R, Record

Journal = dict[tuple[Any, str], bytes | None]
"""What each touched record held at first, by its class and id. None stands for one that didn't exist."""

_id_of = attrgetter("id")


class Journaled:
    """Records that change in place. It can note what it touched, for patches, rollback and a value's history."""

    def __init__(self) -> None:
        self._shelves: defaultdict[type[Record], dict[str, Any]] = defaultdict(dict)
        self.journal: Journal | None = None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Journaled) and self.contents() == other.contents()

    def __getitem__(self, kind: type[R]) -> dict[str, R]:
        """All the records of one kind, by id."""
        return self._shelves[kind]

    def find(self, kind: type[R], id: str = "") -> R | None:
        return self._shelves[kind].get(id)

    def get(self, kind: type[R], id: str = "") -> R:
        """A record that is `always` there, to read."""
        return self._shelves[kind].get(id) or kind(id=id)

    def change(self, kind: type[R], id: str = "") -> R:
        """A record that the caller is about to change. One that is `always` there is made if need be."""
        shelf = self._shelves[kind]
        if kind.always and id not in shelf:
            self.put(kind(id=id))
        record: R = shelf[id]
        return record if self.journal is None else self.edit(record)

    def edit(self, record: R) -> R:
        """Hand back a record that the caller is about to change."""
        if self.journal is not None and (key := (type(record), record.id)) not in self.journal:
            self.journal[key] = msgpack.encode(record)
        return record

    def put(self, record: Record) -> None:
        if held := self.find(type(record), record.id):
            self.edit(held)
        elif self.journal is not None:
            self.journal.setdefault((type(record), record.id), None)
        self._shelves[type(record)][record.id] = record

    def drop(self, record: Record) -> None:
        for kind in ATTACHED[type(record)]:
            if attached := self.find(kind, record.id):
                self.drop(attached)
        record.dropped(self)
        del self._shelves[type(self.edit(record))][record.id]

    def before(self, kind: type[R], id: str) -> R | None:
        """The record as it was when the journal was opened."""
        if self.journal is None or (kind, id) not in self.journal:
            return self.find(kind, id)
        held = self.journal[kind, id]
        return None if held is None else msgpack.decode(held, type=kind)

    def roll_back(self) -> None:
        for kind, id in self.journal or ():
            if record := self.before(kind, id):
                self._shelves[kind][id] = record
            else:
                self._shelves[kind].pop(id, None)
        if self.journal:
            self.journal.clear()

    def journaling(self) -> "_Journaling":
        """Note what changes inside the block, and take it all back if the block raises."""
        return _Journaling(self)

    def contents(self) -> dict[str, dict[str, Record]]:
        """Each shelf that holds anything, by its name and version."""
        return {_stored_name(kind): shelf for kind, shelf in self._shelves.items() if shelf}

    def to_bytes(self) -> bytes:
        return msgpack.encode({name: list(shelf.values()) for name, shelf in self.contents().items()})

    @classmethod
    def from_bytes(cls, packed: bytes) -> Self:
        """It raises ValueError for records that no installed rule set declares in that version."""
        state, shelves = cls(), _decoder().decode(packed)
        for records in filter(None, structs.astuple(shelves)):
            state._shelves[type(records[0])].update(zip(map(_id_of, records), records, strict=True))
        return state


class _Journaling(Struct):
    """An undo or an import enters one for each entry, and a generator would cost more than most folds do."""

    state: Journaled

    def __enter__(self) -> Journal:
        self.state.journal = {}
        return self.state.journal

    def __exit__(self, raised: type[BaseException] | None, *details: object) -> None:
        if raised:
            self.state.roll_back()
        self.state.journal = None


def _stored_name(kind: type[Record]) -> str:
    return f"{kind.shelf}_{kind.version}"


@cache
def _decoder() -> "msgpack.Decoder[Struct]":
    load_rule_sets()
    fields: list[Any] = [(_stored_name(kind), list[kind], ()) for kind in RECORDS.values()]  # type: ignore[valid-type]
    return msgpack.Decoder(defstruct("Shelves", fields, forbid_unknown_fields=True))
