"""The SQLite store, for one machine. One connection writes and checkpoints, and the others only read."""

import sqlite3
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, event, text
from sqlalchemy.exc import DBAPIError

from events.store.database import Database, PendingWrites, in_turns
from events.store.prepared import Prepared
from events.store.write_lock import WriteLock

_PATIENCE_SECONDS = 30
_PRAGMAS = ("synchronous = FULL", "fullfsync = ON", "foreign_keys = ON", "journal_size_limit = 67108864")
_FOR_READERS = ("query_only = ON", *_PRAGMAS)
# Idempotency keys are random, so each command changes another page of their index. The cache is in KiB.
_FOR_THE_WRITER = ("journal_mode = WAL", "cache_size = -16384", *_PRAGMAS)
_BEGIN, _BEGIN_WRITING = Prepared(text("BEGIN")), Prepared(text("BEGIN IMMEDIATE"))
_CHECKPOINT = Prepared(text("PRAGMA wal_checkpoint(PASSIVE)"))

# The driver looks for an adapter for each such value, and finding none takes a third of an insert's time.
sqlite3.register_adapter(bytes, bytes)
sqlite3.register_adapter(type(None), lambda nothing: nothing)


class _Writer:
    """The one connection that writes, lent to a thread at a time.

    It is kept out of its pool, since going in and out twice would be a fifth of a lone command's time.
    """

    def __init__(self, file: Path) -> None:
        self._engine = _engine(file, _FOR_THE_WRITER, pool_size=1, max_overflow=0)
        self._connection: Connection | None = None
        self.write_lock = WriteLock(file.with_suffix(".turn"))

    def __enter__(self) -> Connection:
        if not self.write_lock.acquire(_PATIENCE_SECONDS):
            raise TimeoutError("The writer stayed busy.")
        try:
            self._connection = self._connection or self._engine.connect()
        except BaseException:
            self.write_lock.release()
            raise
        return self._connection

    def __exit__(self, raised: type[BaseException] | None, *details: object) -> None:
        try:
            if raised:
                self._give_back()
        finally:
            self.write_lock.release()

    def _give_back(self) -> None:
        """Return the connection to its pool, which rolls back whatever was left open."""
        connection, self._connection = self._connection, None
        if connection:
            connection.close()

    def close(self) -> None:
        self.write_lock.close(self._give_back)
        self._engine.dispose()


class SQLite(Database):
    is_shared = False

    def __init__(self, file: Path) -> None:
        self.location = file
        # SQLite gives its journal the mode of the file, so this keeps both private.
        if not file.exists():
            file.touch(mode=0o600)
        self._readers = _engine(file, _FOR_READERS, pool_size=4, max_overflow=-1)
        self._writer = _Writer(file)
        self.write_lock = self._writer.write_lock

    def reading(self) -> AbstractContextManager[Connection]:
        return _transaction(self._readers.connect(), _BEGIN)

    def writing(self) -> AbstractContextManager[Connection]:
        return _transaction(self._writer, _BEGIN_WRITING)

    @contextmanager
    def locking(self, campaigns: Collection[str]) -> Iterator[PendingWrites]:
        # Deciding happens outside the write transaction, so a slow undo keeps no other campaign waiting.
        writes = PendingWrites(self._readers.connect, self._writer)
        try:
            yield writes
        finally:
            writes.close()
        if writes.clearing:
            in_turns(self, writes.clearing)
        if writes.has_writes:
            # One statement is a transaction by itself.
            with self._writer if writes.is_one_statement else self.writing() as connection:
                writes.write(connection)

    @contextmanager
    def migrating(self) -> Iterator[Connection]:
        with self.writing() as connection:
            yield connection
        # This gives back the room of tables that were rewritten. Without room to do so, the file only stays larger.
        with suppress(DBAPIError), self._writer as connection:
            for statement in ("VACUUM", "PRAGMA wal_checkpoint(TRUNCATE)"):
                Prepared(text(statement)).rows(connection, {})

    def checkpoint(self) -> None:
        with self._writer as connection:
            _CHECKPOINT.rows(connection, {})

    def listen(self, wake: Callable[[Sequence[str]], None]) -> AbstractContextManager[None]:
        return nullcontext()

    def close(self) -> None:
        self._readers.dispose()
        self._writer.close()


def _engine(file: Path, pragmas: tuple[str, ...], *, pool_size: int, max_overflow: int) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(file)),
        connect_args={"isolation_level": None, "timeout": _PATIENCE_SECONDS},
        pool_size=pool_size,
        max_overflow=max_overflow,
        pool_use_lifo=True,
        hide_parameters=True,
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _record: object) -> None:
        for setting in pragmas:
            connection.execute(f"PRAGMA {setting}")

    return engine


@contextmanager
def _transaction(borrowing: AbstractContextManager[Connection], begin: Prepared) -> Iterator[Connection]:
    """Run a transaction with an explicit BEGIN. The driver's own comes too late for reads, and can't be IMMEDIATE."""
    with borrowing as connection:
        connection.begin()
        begin.rows(connection, {})
        yield connection
        connection.commit()
