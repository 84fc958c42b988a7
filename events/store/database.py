"""The interface that the SQLite and PostgreSQL stores share."""

import secrets
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from events.entry import Entry
from events.store import log
from events.store.log import Log
from events.store.rows import Row

if TYPE_CHECKING:
    from events.store.write_lock import WriteLock

PATIENCE_SECONDS = 5
"""How long a write waits for a campaign that another node holds."""

_PAUSE_SECONDS = 0.002


class PendingWrites:
    """The writes of one commit, gathered while its commands are decided."""

    def __init__(self, connect: Callable[[], Connection], writer: AbstractContextManager[Connection]) -> None:
        self._connect, self._writer = connect, writer
        self._connection: Connection | None = None
        self._rows: list[Row] = []
        self._steps: list[Callable[[Connection], object]] = []
        self.clearing: list[Callable[[Connection], object]] = []
        """Steps of this commit that are harmless alone. On SQLite they run first, each in its own transaction."""

    @property
    def connection(self) -> Connection:
        """A connection for reading. It doesn't see the writes that are pending."""
        if self._connection is None:
            self._connection = self._connect()
        return self._connection

    def log(self, campaign: str) -> Log:
        return Log(self.connection, campaign)

    def find_keys(self, keys: Sequence[bytes]) -> dict[bytes, Entry]:
        """The entries already stored under these idempotency keys.

        It reads on the writer's connection, which has their index cached. Every commit empties a SQLite reader's cache.
        """
        if not keys:
            return {}
        with self._writer as connection:
            return log.find_keys(connection, keys)

    def append(self, row: Row) -> None:
        self._rows.append(row)

    def also(self, step: Callable[[Connection], object]) -> None:
        """Run another write in the same transaction, before the entries are appended."""
        self._steps.append(step)

    @property
    def has_writes(self) -> bool:
        return bool(self._rows or self._steps)

    @property
    def is_one_statement(self) -> bool:
        return len(self._rows) == 1 and not self._steps

    def write(self, connection: Connection) -> None:
        for step in self._steps:
            step(connection)
        log.append(connection, self._rows)

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()


Location = Path | str
"""A SQLite file, or a PostgreSQL URL."""


class Database(ABC):
    location: Location
    is_shared: bool
    """Whether other nodes write to it too. If none does, what this process holds in memory is never stale."""
    write_lock: "WriteLock | None" = None
    """SQLite's write lock, or None. The writes of a thread that holds it wait for nothing but the local disk."""

    @cached_property
    def node(self) -> str:
        """The name by which the other nodes know this one."""
        return secrets.token_hex(6)

    @abstractmethod
    def reading(self) -> AbstractContextManager[Connection]:
        """A read transaction, which sees one consistent moment."""

    def quick_read(self) -> AbstractContextManager[Connection]:
        """A connection for one quick read, which needs no transaction around it."""
        return self.reading()

    @abstractmethod
    def writing(self) -> AbstractContextManager[Connection]:
        """A transaction that is on disk when the block ends. Keep it short: SQLite has one for all campaigns."""

    @abstractmethod
    def locking(self, campaigns: Collection[str]) -> AbstractContextManager[PendingWrites]:
        """Lock campaigns against other writers while the block reads and decides, then commit its pending writes."""

    @contextmanager
    def try_locking(self, campaigns: Collection[str]) -> Iterator[tuple[PendingWrites, Collection[str]]]:
        """Like `locking`, without waiting. It also yields the campaigns that it skipped because others hold them."""
        with self.locking(campaigns) as writes:
            yield writes, ()

    @abstractmethod
    def migrating(self) -> AbstractContextManager[Connection]:
        """A transaction that only one node at a time can be in."""

    def checkpoint(self) -> None:  # noqa: B027  (A database server does this itself.)
        """Empty the journal, so that it stays small on a full disk and no command's commit is left to do so."""

    @abstractmethod
    def listen(self, wake: Callable[[Sequence[str]], None]) -> AbstractContextManager[None]:
        """Call `wake`, from any thread, with campaigns that another node has written to.

        Calls are sent only for campaigns whose presence on this node has been reported, and even those may be lost.
        """

    @abstractmethod
    def close(self) -> None: ...


def in_turns(database: Database, steps: Iterable[Callable[[Connection], object]]) -> None:
    """Run each step in a transaction of its own, and let other writers in between them."""
    for step in steps:
        with database.writing() as connection:
            step(connection)
        make_way()


def make_way() -> None:
    """Pause briefly, or this thread would have SQLite's one writer back before a waiting commit woke."""
    time.sleep(_PAUSE_SECONDS)
