"""Precompiled SQL statements and bulk inserts, for what runs on every command or over every entry of a replay."""

from collections.abc import Mapping, Sequence
from copy import copy
from functools import lru_cache
from itertools import chain
from typing import Any

from sqlalchemy import ClauseElement, Connection, Table
from sqlalchemy.exc import DBAPIError, StatementError

Parameters = Mapping[str, Any]

_BY_NAME = {"sqlite": "named", "postgresql": "pyformat"}
_MOST_PARAMETERS = 999
"""The most parameters that every build of SQLite takes in one statement."""


class Prepared:
    """A statement that SQLAlchemy compiles once for each database and the driver runs, several times as quickly.

    Values pass unconverted, so SQLite gives a boolean as a number.
    """

    def __init__(self, statement: ClauseElement) -> None:
        self._statement = statement
        self._compiled: dict[str, tuple[str, dict[str, Any]]] = {}

    def rows(self, connection: Connection, parameters: Parameters) -> list[Any]:
        sql, constants = self._compile(connection)
        try:
            cursor = connection.connection.cursor()
            cursor.execute(sql, {**constants, **parameters})
            return list(cursor.fetchall())
        except connection.dialect.loaded_dbapi.Error as error:
            raise _wrapped(connection, sql, error) from error

    def _compile(self, connection: Connection) -> tuple[str, dict[str, Any]]:
        style = _BY_NAME[connection.dialect.name]
        if style not in self._compiled:
            dialect = copy(connection.dialect)
            dialect.paramstyle, dialect.positional = style, False
            compiled = self._statement.compile(dialect=dialect)
            self._compiled[style] = str(compiled), compiled.params or {}
        return self._compiled[style]


def insert_rows(connection: Connection, table: Table, rows: Sequence[Sequence[Any]]) -> None:
    """Insert rows in bulk. Each row has all of the table's columns, in order."""
    is_sqlite = connection.dialect.name == "sqlite"
    try:
        cursor = connection.connection.cursor()
        if is_sqlite or len(rows) <= 1:
            # Many rows to a statement, since the driver releases the GIL for each and then waits to have it back.
            for start in range(0, len(rows), size := _MOST_PARAMETERS // len(table.c)):
                some = rows[start : start + size]
                cursor.execute(_insert(table, "?" if is_sqlite else "%s", len(some)), [*chain(*some)])
        else:
            with cursor.copy(f"COPY {_target(table)} FROM STDIN") as stream:
                for row in rows:
                    stream.write_row(row)
    except connection.dialect.loaded_dbapi.Error as error:
        raise _wrapped(connection, f"INSERT INTO {_target(table)}", error) from error


@lru_cache
def _insert(table: Table, mark: str, rows: int) -> str:
    marks = f"({', '.join([mark] * len(table.c))})"
    return f"INSERT INTO {_target(table)} VALUES {', '.join([marks] * rows)}"


@lru_cache
def _target(table: Table) -> str:
    columns = (f'"{column.name}"' for column in table.c)
    return f'"{table.name}" ({", ".join(columns)})'


def _wrapped(connection: Connection, sql: str, error: Exception) -> StatementError:
    """Wrap a driver's error as SQLAlchemy would have, without the parameters' values."""
    return DBAPIError.instance(sql, None, error, connection.dialect.loaded_dbapi.Error, dialect=connection.dialect)
