"""The PostgreSQL store, which many nodes can share."""

import logging
import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

import psycopg
from sqlalchemy import Connection, Engine, any_, bindparam, create_engine, event, func, select, text
from sqlalchemy.exc import InvalidatePoolError

from events.store.database import Database, PendingWrites
from events.store.postgres_connections import (
    SETTINGS_OF_A_TRANSACTION,
    Session,
    has_been_closed,
    open_session,
    read_url,
)
from events.store.prepared import Prepared
from events.store.schema import campaigns as campaign_table
from events.store.schema import describe_for_postgresql, presence
from events.store.watchdog import Watchdog

logger = logging.getLogger("campaign.store")

_CHANNEL = "campaign_held"
_MIGRATION_LOCK = 0x63616D70
# A node that freezes while it holds a campaign loses its session, and so lets the others in.
_HOLDER_TIMEOUT = func.set_config("idle_in_transaction_session_timeout", "120s", True)
_NAMED = select(campaign_table.c.id).where(campaign_table.c.id == any_(bindparam("ids")))
# No notice is sent for a campaign whose sockets are all on this node, so routed nodes cost each other nothing.
_IS_WATCHED = select(presence).where(presence.c.campaign == campaign_table.c.id, presence.c.node != bindparam("node"))
_IN_ORDER = _NAMED.add_columns(_IS_WATCHED.exists(), _HOLDER_TIMEOUT).order_by(campaign_table.c.id)
_EXISTING = Prepared(_NAMED)
_LOCK = Prepared(_IN_ORDER.with_for_update(key_share=True))
_LOCK_THE_FREE = Prepared(_IN_ORDER.with_for_update(key_share=True, skip_locked=True))
_NOTIFY = Prepared(select(func.pg_notify(_CHANNEL, bindparam("message"))))
_SET_UP_TRANSACTION = Prepared(text(SETTINGS_OF_A_TRANSACTION))
# A notice holds less than 8,000 bytes.
_IDS_IN_A_NOTICE = 200

# The main pool's size. Shared commits, `quick_read`, the listener, the watchdog and each worker have one more.
# All fit PgBouncer's pool of 20.
_POOL = 8


class PostgreSQL(Database):
    is_shared = True

    def __init__(self, url: str) -> None:
        describe_for_postgresql()
        self.location, self._url = url, read_url(url)
        self._has_sessions = self._url.query.get("pool_mode") != "transaction"
        self._engine = self._create_engine(_POOL)
        # These have connections of their own, so that no number of readers keeps play waiting.
        self._sharing, self._glancing = self._create_engine(1), self._create_engine(1, "AUTOCOMMIT")
        self._engines = [self._engine, self._sharing, self._glancing]
        self._readers = self._engine.execution_options(isolation_level="REPEATABLE READ", postgresql_readonly=True)
        _, self._options = self._engine.dialect.create_connect_args(self._url)
        self._watchdog = Watchdog(self._engines, self._connect_outside_the_pool)

    def _create_engine(self, connections: int, isolation_level: str = "READ COMMITTED") -> Engine:
        engine = create_engine(
            self._url,
            isolation_level=isolation_level,
            # No overflow: a connection past the pool's size is closed at once, and opening costs several commands.
            pool_size=connections,
            max_overflow=0,
            pool_timeout=10,
            pool_use_lifo=True,
            hide_parameters=True,
        )
        event.listen(engine, "do_connect", self._connect_for_the_pool)
        event.listen(engine, "checkout", _refuse_if_closed)
        if not self._has_sessions:
            event.listen(engine, "begin", _set_up_transaction)
        return engine

    def _connect_for_the_pool(self, *_: object) -> Session:
        session = self._connect_outside_the_pool()
        session.autocommit = False
        return session

    def _connect_outside_the_pool(self, **address: Any) -> Session:
        return open_session(**{**self._options, **address})

    def reading(self) -> AbstractContextManager[Connection]:
        return self._readers.begin()

    def quick_read(self) -> AbstractContextManager[Connection]:
        return self._glancing.begin()

    def writing(self) -> AbstractContextManager[Connection]:
        return self._engine.begin()

    @contextmanager
    def locking(self, campaigns: Collection[str]) -> Iterator[PendingWrites]:
        with self.writing() as connection:
            locked = self._lock(connection, _LOCK, campaigns)
            writes = PendingWrites(lambda: connection, nullcontext(connection))
            yield writes
            self._write(connection, writes, locked)

    @contextmanager
    def try_locking(self, campaigns: Collection[str]) -> Iterator[tuple[PendingWrites, Collection[str]]]:
        with self._sharing.begin() as connection:
            locked = self._lock(connection, _LOCK_THE_FREE, campaigns)
            if others := list(set(campaigns).difference(locked)):
                others = [id for (id,) in _EXISTING.rows(connection, {"ids": others})]
            writes = PendingWrites(lambda: connection, nullcontext(connection))
            yield writes, others
            self._write(connection, writes, locked)

    def _lock(self, connection: Connection, lock: Prepared, campaigns: Collection[str]) -> dict[str, bool]:
        """Lock campaigns' rows. For each that was locked, return whether another node has sockets of it."""
        return {id: is_watched for id, is_watched, _ in lock.rows(connection, {"ids": [*campaigns], "node": self.node})}

    def _write(self, connection: Connection, writes: PendingWrites, locked: dict[str, bool]) -> None:
        if writes.has_writes:
            writes.write(connection)
            watched = [id for id, is_watched in locked.items() if is_watched]
            for start in range(0, len(watched), _IDS_IN_A_NOTICE):
                words = [self.node, *watched[start : start + _IDS_IN_A_NOTICE]]
                _NOTIFY.rows(connection, {"message": " ".join(words)})

    @contextmanager
    def migrating(self) -> Iterator[Connection]:
        with self.writing() as connection:
            connection.exec_driver_sql("SET LOCAL lock_timeout = 0")
            connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            yield connection

    @contextmanager
    def listen(self, wake: Callable[[Sequence[str]], None]) -> Iterator[None]:
        stop = threading.Event()
        listener = threading.Thread(target=self._keep_listening, args=(wake, stop), daemon=True)
        listener.start()
        try:
            yield
        finally:
            stop.set()
            listener.join(timeout=1)

    def _keep_listening(self, wake: Callable[[Sequence[str]], None], stop: threading.Event) -> None:
        has_warned = False
        while self._has_sessions and not stop.is_set():
            try:
                with self._connect_outside_the_pool() as connection:
                    connection.execute(f"LISTEN {_CHANNEL}")
                    has_warned = False
                    while not stop.is_set():
                        for notice in connection.notifies(timeout=0.25):
                            sender, *campaigns = notice.payload.split(" ")
                            if sender != self.node and not stop.is_set():
                                wake(campaigns)
            except psycopg.Error as error:
                if not has_warned:
                    cause = str(error).partition("\n")[0]
                    logger.warning(
                        "The listener has no connection, so this node relies on polling.", extra={"cause": cause}
                    )
                has_warned = True
                stop.wait(1)

    def close(self) -> None:
        self._watchdog.close()
        for engine in self._engines:
            engine.dispose()


def _refuse_if_closed(session: Session, *_: object) -> None:
    """Reject a pooled connection that the server closed. The pool then replaces it, and each that is as old."""
    if has_been_closed(session):
        raise InvalidatePoolError


def _set_up_transaction(connection: Connection) -> None:
    _SET_UP_TRANSACTION.rows(connection, {})
