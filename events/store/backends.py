"""Opening the database that a location names: SQLite for a path, PostgreSQL for a URL."""

from pathlib import Path

from events.store.database import Database, Location


def open_database(location: Location) -> Database:
    # Each is imported only when it is chosen: the PostgreSQL driver is an extra.
    if isinstance(location, Path):
        from events.store.sqlite import SQLite

        return SQLite(location)
    from events.store.postgres import PostgreSQL

    return PostgreSQL(location)
