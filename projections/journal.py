"""The one door through which state changes."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, TypeVar

from msgspec import Struct, msgpack


class Record(Struct, kw_only=True, omit_defaults=True):
    """A part of the state that changes as one. It sits under its id on a shelf, or is the shelf if it has no id."""

    shelf: ClassVar[str]
    id: str = ""


R = TypeVar("R", bound=Record)

Journal = dict[tuple[Any, str], bytes | None]
"""What each touched record held at first, by its class and id. None stands for one that didn't exist."""


class Journaled(Struct, kw_only=True, omit_defaults=True):
    """State that changes in place, and can note what it touched, for patches, rollback and a value's history."""

    journal: Journal | None = None

    def edit(self, record: R) -> R:
        """Hand back a record that the caller is about to change."""
        if self.journal is not None and (type(record), record.id) not in self.journal:
            self.journal[type(record), record.id] = msgpack.encode(record)
        return record

    def put(self, record: Record) -> None:
        if held := self.find(type(record), record.id):
            self.edit(held)
        elif self.journal is not None:
            self.journal.setdefault((type(record), record.id), None)
        self._shelve(type(record), record.id, record)

    def drop(self, record: Record) -> None:
        self.edit(record)
        self._shelve(type(record), record.id, None)

    def find(self, kind: type[R], id: str) -> R | None:
        shelf = getattr(self, kind.shelf)
        record: R | None = shelf.get(id) if id else shelf
        return record

    def before(self, kind: type[R], id: str) -> R | None:
        """The record as it was when the journal was opened."""
        if self.journal is None or (kind, id) not in self.journal:
            return self.find(kind, id)
        held = self.journal[kind, id]
        return None if held is None else msgpack.decode(held, type=kind)

    def roll_back(self) -> None:
        if self.journal:
            for kind, id in self.journal:
                self._shelve(kind, id, self.before(kind, id))
            self.journal.clear()

    @contextmanager
    def journaling(self) -> Iterator[Journal]:
        """Note what changes inside the block, and take it all back if the block raises."""
        self.journal = {}
        try:
            yield self.journal
        except BaseException:
            self.roll_back()
            raise
        finally:
            self.journal = None

    def _shelve(self, kind: type[Record], id: str, record: Record | None) -> None:
        if not id:
            setattr(self, kind.shelf, record)
        elif record is None:
            getattr(self, kind.shelf).pop(id, None)
        else:
            getattr(self, kind.shelf)[id] = record
