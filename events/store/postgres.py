"""The shared database, for many nodes."""

import logging
import secrets
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, contextmanager

import psycopg
from sqlalchemy import Connection, bindparam, create_engine, func, make_url, select

from events.store.database import Database
from events.store.hold import Hold
from events.store.tables import campaigns as campaign_table

logger = logging.getLogger("campaign.store")

_CHANNEL = "campaign_held"
_MIGRATION_LOCK = 0x63616D70
_LOCK_ROWS = (
    select(campaign_table.c.id)
    .where(campaign_table.c.id.in_(bindparam("ids", expanding=True)))
    .order_by(campaign_table.c.id)
    .with_for_update(key_share=True)
)
_NOTIFY = select(func.pg_notify(_CHANNEL, bindparam("message")))


class PostgreSQL(Database):
    is_shared = True

    def __init__(self, url: str) -> None:
        self.location = url
        self._url = make_url(url).set(drivername="postgresql")
        self._sender = secrets.token_hex(8)
        self._engine = create_engine(
            self._url,
            connect_args={"connect_timeout": 5},
            pool_size=10,
            max_overflow=10,
            pool_pre_ping=True,
            hide_parameters=True,
        )
        self._readers = self._engine.execution_options(isolation_level="REPEATABLE READ")

    def reading(self) -> AbstractContextManager[Connection]:
        return self._readers.begin()

    def writing(self) -> AbstractContextManager[Connection]:
        return self._engine.begin()

    @contextmanager
    def holding(self, campaigns: Collection[str]) -> Iterator[Hold]:
        with self.writing() as connection:
            connection.execute(_LOCK_ROWS, {"ids": list(campaigns)})
            hold = Hold(lambda: connection)
            yield hold
            if hold.has_writes:
                hold.write(connection)
                for campaign in campaigns:
                    connection.execute(_NOTIFY, {"message": f"{self._sender} {campaign}"})

    @contextmanager
    def migrating(self) -> Iterator[Connection]:
        with self.writing() as connection:
            connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            yield connection

    @contextmanager
    def listen(self, wake: Callable[[str], None]) -> Iterator[None]:
        stop = threading.Event()
        listener = threading.Thread(target=self._keep_listening, args=(wake, stop), daemon=True)
        listener.start()
        try:
            yield
        finally:
            stop.set()
            listener.join(timeout=1)

    def _keep_listening(self, wake: Callable[[str], None], stop: threading.Event) -> None:
        address = self._url.render_as_string(hide_password=False)
        while not stop.is_set():
            try:
                with psycopg.connect(address, autocommit=True, connect_timeout=5) as connection:
                    connection.execute(f"LISTEN {_CHANNEL}")
                    while not stop.is_set():
                        for notice in connection.notifies(timeout=0.25):
                            sender, _, campaign = notice.payload.partition(" ")
                            if sender != self._sender:
                                wake(campaign)
            except psycopg.Error:
                logger.warning("The listener has no connection. Polling keeps the tables current.")
                stop.wait(1)

    def close(self) -> None:
        self._engine.dispose()
