"""The store of the state's records. Every change goes through it, so that a journal can note what was there before."""

from collections import defaultdict
from functools import cache, lru_cache, partial
from operator import attrgetter
from typing import Any, Self

from msgspec import Raw, Struct, defstruct, msgpack, structs

from events.rulesets import load_rule_sets
from events.seat import MAIN
from projections.records import ATTACHED, RECORDS, R, Record, is_frozen

Journal = dict[tuple[Any, str], bytes | None]
"""Each touched record as it was at first, encoded, by its class and id. None stands for one that didn't exist."""

_id_of = attrgetter("id")


class _Collections(dict[type[Record], dict[str, Any]]):
    """The collections of any party but the first. Worldwide ones are the first party's, whose plain dict is quicker."""

    def __init__(self, first: dict[type[Record], dict[str, Any]]) -> None:
        self._first = first

    def __missing__(self, kind: type[Record]) -> dict[str, Any]:
        return self.setdefault(kind, self._first[kind] if kind.worldwide else {})


class Journaled:
    """The records of one party and of its world, which change in place. Another party's are reached through `of`.

    While a journal is open, it notes what each touched record held, for patches, rollback and a value's history.
    """

    def __init__(self, party: str = MAIN, beside: "Journaled | None" = None) -> None:
        self.party = party
        self._parties: dict[str, Any] = beside._parties if beside else {}
        """Every party's state. Empty while there is only one, since a cycle would wait for the garbage collector."""
        self._collections: dict[type[Record], dict[str, Any]] = defaultdict(dict)
        if beside:
            self._collections = _Collections(self._parties.setdefault(MAIN, beside)._collections)
            self._parties[party] = self
        self.journals: dict[str, Journal] = beside.journals if beside else {}
        """The open journals, by party. Each also holds every worldwide record that was touched."""
        self.journal: Journal | None = None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Journaled) and self.contents() == other.contents()

    def __reduce__(self) -> tuple[Any, ...]:
        """It travels to and from a worker as a snapshot does. Pickled records would spell out their defaults."""
        return _unpickled, (type(self), self.to_bytes(), self.party)

    def of(self, party: str) -> Self:
        """The state of another party in the same world. If a journal is open here, one is opened there too."""
        state: Self = self if party == self.party else self._parties.get(party) or type(self)(party, self)
        if self.journals and state.journal is None:
            state.journal = self.journals[party] = of_the_world(next(iter(self.journals.values())))
        return state

    def __getitem__(self, kind: type[R]) -> dict[str, R]:
        """All the records of one kind, by id."""
        return self._collections[kind]

    def find(self, kind: type[R], id: str = "") -> R | None:
        return self._collections[kind].get(id)

    def get(self, kind: type[R], id: str = "") -> R:
        """A record to read, with its defaults if it isn't there."""
        return self._collections[kind].get(id) or kind(id=id)

    def change(self, kind: type[R], id: str = "") -> R:
        """A record that the caller is about to change. One that is `always` there is made if need be."""
        collection = self._collections[kind]
        if kind.always and id not in collection:
            self.put(kind(id=id))
        record: R = collection[id]
        return record if self.journal is None else self.edit(record)

    def edit(self, record: R) -> R:
        """Note a record in the journal before the caller changes it, and return it."""
        if self.journal is not None and (key := (type(record), record.id)) not in self.journal:
            self.journal[key] = msgpack.encode(record)
            if record.worldwide:
                self._note_everywhere(key, self.journal[key])
        return record

    def put(self, record: Record) -> None:
        if held := self.find(type(record), record.id):
            self.edit(held)
        elif self.journal is not None:
            self.journal.setdefault(key := (type(record), record.id), None)
            if record.worldwide:
                self._note_everywhere(key, None)
        self._collections[type(record)][record.id] = record

    def _note_everywhere(self, key: tuple[Any, str], held: bytes | None) -> None:
        for journal in self.journals.values():
            journal.setdefault(key, held)

    def drop(self, record: Record) -> None:
        """Remove a record, and all that are attached to it."""
        for kind in ATTACHED[type(record)]:
            if attached := self.find(kind, record.id):
                self.drop(attached)
        record.dropped(self)
        del self._collections[type(self.edit(record))][record.id]

    def move(self, record: Record, to: "Journaled") -> None:
        """Move a record to another party, with all that are attached to it."""
        for each in (record, *filter(None, (self.find(kind, record.id) for kind in ATTACHED[type(record)]))):
            del self._collections[type(self.edit(each))][each.id]
            to.put(each)

    def own_records(self) -> list[Record]:
        """The party's own records, without those that are worldwide or attached to others."""
        own = (collection for kind, collection in self._collections.items() if not (kind.worldwide or kind.of))
        return [record for collection in own for record in collection.values()]

    def before(self, kind: type[R], id: str) -> R | None:
        """The record as it was when the journal was opened."""
        if self.journal is None or (kind, id) not in self.journal:
            return self.find(kind, id)
        held = self.journal[kind, id]
        if held is None:
            return None
        record: R = _shared(kind, held) if is_frozen(kind) else msgpack.decode(held, type=kind)
        return record

    def before_anywhere(self, kind: type[R], id: str) -> R | None:
        """The record as it was when the journal was opened, even if it was then in another party."""
        others = (self._parties[party].before(kind, id) for party in self.journals if party != self.party)
        return self.before(kind, id) or next(filter(None, others), None)

    def roll_back(self) -> None:
        """Put every touched record back as it was, and empty the journals."""
        for party, journal in self.journals.items():
            state = self._parties.get(party, self)
            for kind, id in journal:
                if record := state.before(kind, id):
                    state[kind][id] = record
                else:
                    state[kind].pop(id, None)
        self.clear_journals()

    def clear_journals(self) -> None:
        """Empty the open journals, and keep them open."""
        for journal in self.journals.values():
            journal.clear()

    def journaling(self) -> "_Journaling":
        """Open a journal for the block, and roll back its changes if the block raises."""
        return _Journaling(self)

    def contents(self) -> dict[tuple[str, str], dict[str, Record]]:
        """Each collection in the world that holds anything, by its party and its name and version."""
        return {
            (party, _stored_name(kind)): collection
            for party, state in (self._parties or {MAIN: self}).items()
            for kind, collection in state._collections.items()
            if collection and (party == MAIN or not kind.worldwide)
        }

    def changes_from(self, other: "Journaled") -> list[tuple[type[Record], str]] | None:
        """The party's and the world's records that differ in another history, or None if the ids aren't the same."""
        changed: list[tuple[type[Record], str]] = []
        for kind in RECORDS.values():
            ours, theirs = self[kind], other[kind]
            # Most collections are the same, which one encoding shows sooner. Frozen records are large, and shared.
            if not is_frozen(kind) and msgpack.encode(ours) == msgpack.encode(theirs):
                continue
            if list(ours) != list(theirs):
                return None
            changed += [(kind, id) for id, record in ours.items() if not _is_same(record, theirs[id])]
        return changed

    def is_same_as(self, other: "Journaled") -> bool:
        """Whether the whole world is equal, and holds everything in the same order too, which a fold can tell."""
        ours, theirs = self.contents(), other.contents()
        return ours == theirs and all(all(map(_is_same, ours[name].values(), theirs[name].values())) for name in ours)

    def to_bytes(self) -> bytes:
        """Encode every party's records, for a snapshot."""
        parties: dict[str, dict[str, list[Record]]] = {}
        for (party, name), collection in self.contents().items():
            parties.setdefault(party, {})[name] = list(collection.values())
        return msgpack.encode(parties)

    @classmethod
    def from_bytes(cls, packed: bytes) -> Self:
        """Decode a snapshot to the first party's state. Raises ValueError for an undeclared record or version."""
        state = cls()
        for party, collections in _decoder().decode(packed).items():
            own = state.of(party)._collections
            for kind, records in zip(RECORDS.values(), structs.astuple(collections), strict=False):
                if records:
                    records = list(map(partial(_shared, kind), map(bytes, records))) if is_frozen(kind) else records
                    own[kind].update(zip(map(_id_of, records), records, strict=True))
        return state


def _unpickled(kind: type[Journaled], packed: bytes, party: str) -> Journaled:
    return kind.from_bytes(packed).of(party)


def _is_same(one: object, other: object) -> bool:
    """Whether two values are equal, and ordered alike. Encoding is quick, but may spell out a default in only one."""
    return one is other or (one == other and (msgpack.encode(one) == msgpack.encode(other) or repr(one) == repr(other)))


def of_the_world(journal: Journal) -> Journal:
    """The part of a journal that is about worldwide records."""
    return {key: held for key, held in journal.items() if key[0].worldwide}


class _Journaling(Struct):
    """The context of `journaling`. Undo and import enter one for each entry, and a generator costs more than a fold."""

    state: Journaled

    def __enter__(self) -> Journal:
        state = self.state
        journal = state.journal = state.journals[state.party] = {}
        return journal

    def __exit__(self, raised: type[BaseException] | None, *details: object) -> None:
        state = self.state
        if raised:
            state.roll_back()
        for party in state.journals:
            state._parties.get(party, state).journal = None
        state.journals.clear()


def _stored_name(kind: type[Record]) -> str:
    return f"{kind.collection}_{kind.version}"


@lru_cache(maxsize=512)
def _shared(kind: type[Record], packed: bytes) -> Any:
    """Decode a frozen record once for all the states that hold it, so that what is cached about it stays valid."""
    return msgpack.decode(packed, type=kind)


@cache
def _decoder() -> "msgpack.Decoder[dict[str, Struct]]":
    load_rule_sets()
    fields: list[Any] = [
        (_stored_name(kind), list[Raw if is_frozen(kind) else kind], ())  # type: ignore[misc]
        for kind in RECORDS.values()
    ]
    collections: Any = defstruct("Collections", fields, forbid_unknown_fields=True)
    return msgpack.Decoder(dict[str, collections])
