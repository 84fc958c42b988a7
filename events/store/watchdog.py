"""Noticing that PostgreSQL has gone silent, which its driver would wait on for ever."""

import logging
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import psycopg
from sqlalchemy import Engine, QueuePool, event

logger = logging.getLogger("campaign.store")

_CHECK_SECONDS = 0.5


class Watchdog:
    """A timeout on each statement couldn't tell a long job from a hung database. Trying a new connection can.

    While none can be made, those in use are cut and no others are tried, so every caller fails at once.
    """

    def __init__(self, engine: Engine, connect: Callable[[], psycopg.Connection[Any]]) -> None:
        assert isinstance(engine.pool, QueuePool)
        self._pool, self._connect = engine.pool, connect
        self._sockets: dict[psycopg.Connection[Any], socket.socket] = {}
        self._has_moved = self._is_silent = False
        self._stop = threading.Event()
        event.listen(engine, "do_connect", self._refuse_if_silent)
        event.listen(engine, "connect", self._remember, insert=True)
        event.listen(engine, "close", self._forget)
        event.listen(engine, "checkin", self._note_progress)
        threading.Thread(target=self._keep_watch, name="watchdog", daemon=True).start()

    def _refuse_if_silent(self, *_: object) -> None:
        if self._is_silent:
            raise psycopg.errors.ConnectionTimeout("The database is not answering.")

    def _remember(self, connection: psycopg.Connection[Any], _record: object) -> None:
        # A copy, because the driver may close its own at any time, and the number then goes to another socket.
        self._sockets[connection] = socket.socket(fileno=socket.dup(connection.fileno()))

    def _forget(self, connection: psycopg.Connection[Any], _record: object) -> None:
        if copy := self._sockets.pop(connection, None):
            copy.close()

    def _note_progress(self, connection: psycopg.Connection[Any] | None, _record: object) -> None:
        self._has_moved = self._has_moved or connection is not None

    def _keep_watch(self) -> None:
        was_busy = False
        while not self._stop.wait(_CHECK_SECONDS):
            if self._is_silent or (was_busy and not self._has_moved):
                self._probe()
            was_busy, self._has_moved = self._pool.checkedout() > 0, False

    def _probe(self) -> None:
        was_silent = self._is_silent
        self._is_silent = not self._answers()
        if self._is_silent:
            for copy in list(self._sockets.values()):
                with suppress(OSError):
                    copy.shutdown(socket.SHUT_RDWR)
        if self._is_silent != was_silent:
            logger.warning("The database is not answering." if self._is_silent else "The database answers again.")

    def _answers(self) -> bool:
        """A refusal is an answer, and keeps nobody waiting."""
        try:
            self._connect().close()
        except psycopg.Error as error:
            return not isinstance(error, psycopg.errors.ConnectionTimeout)
        return True

    def close(self) -> None:
        self._stop.set()
