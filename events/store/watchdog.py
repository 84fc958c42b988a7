"""Noticing that PostgreSQL has gone silent, which its driver would wait on for ever."""

import logging
import socket
import threading
from collections.abc import Callable, Sequence
from typing import NamedTuple

import psycopg
from sqlalchemy import Engine, QueuePool, event

from events.store.postgres_connections import Session, cut, socket_of

logger = logging.getLogger("campaign.store")

_CHECK_SECONDS = 0.5


class _Address(NamedTuple):
    host: str
    hostaddr: str
    port: int


class Watchdog:
    """A thread that detects a hung database by trying a new connection.

    A timeout on each statement couldn't tell that from a long job. Connections to a host that doesn't answer are cut.
    While no host answers, no new connections are tried for callers, so they all fail at once.
    """

    def __init__(self, engines: Sequence[Engine], connect: Callable[..., Session]) -> None:
        self._engines, self._connect = engines, connect
        self._lines: dict[Session, tuple[_Address, socket.socket]] = {}
        self._moved: set[_Address] = set()
        self._is_silent = False
        self._stop = threading.Event()
        for engine in engines:
            event.listen(engine, "do_connect", self._refuse_if_silent, insert=True)
            event.listen(engine, "connect", self._remember, insert=True)
            event.listen(engine, "close", self._forget)
            event.listen(engine, "checkin", self._note_progress)
        threading.Thread(target=self._keep_watch, name="watchdog", daemon=True).start()

    def _refuse_if_silent(self, *_: object) -> None:
        if self._is_silent:
            raise psycopg.errors.ConnectionTimeout("The database is not answering.")

    def _remember(self, session: Session, _record: object) -> None:
        self._lines[session] = _Address(session.info.host, session.info.hostaddr, session.info.port), socket_of(session)

    def _forget(self, session: Session, _record: object) -> None:
        if known := self._lines.pop(session, None):
            known[1].close()

    def _note_progress(self, session: Session | None, _record: object) -> None:
        if session is not None and (known := self._lines.get(session)):
            self._moved.add(known[0])

    def _keep_watch(self) -> None:
        was_busy = False
        while not self._stop.wait(_CHECK_SECONDS):
            if self._is_silent or (was_busy and not self._lines):
                self._report(is_silent=not self._answers())
            elif was_busy:
                self._cut_the_silent()
            was_busy = any(isinstance(each.pool, QueuePool) and each.pool.checkedout() for each in self._engines)
            self._moved = set()

    def _cut_the_silent(self) -> None:
        for suspect in {address for address, _ in list(self._lines.values())} - self._moved:
            # A pooler that is full keeps the probe waiting too, but the connections that it has given go on working.
            if not self._answers(**suspect._asdict()) and suspect not in self._moved:
                self._report(is_silent=True)
                for address, line in list(self._lines.values()):
                    if address == suspect:
                        cut(line)

    def _report(self, *, is_silent: bool) -> None:
        if is_silent != self._is_silent:
            logger.warning("The database is not answering." if is_silent else "The database answers again.")
        self._is_silent = is_silent

    def _answers(self, **address: object) -> bool:
        """Whether a new connection gets any answer in time. A refusal counts, since it keeps nobody waiting."""
        try:
            self._connect(**address).close()
        except psycopg.Error as error:
            return not isinstance(error, psycopg.errors.ConnectionTimeout)
        return True

    def close(self) -> None:
        self._stop.set()
