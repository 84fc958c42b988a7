"""Values that belong to the installation and not to a campaign."""

from sqlalchemy import Connection, select
from sqlalchemy.dialects import postgresql, sqlite

from events.store.tables import settings


def read(connection: Connection, name: str) -> str | None:
    value: str | None = connection.scalar(select(settings.c.value).where(settings.c.name == name))
    return value


def write(connection: Connection, name: str, value: str) -> None:
    insert = (sqlite.insert if connection.dialect.name == "sqlite" else postgresql.insert)(settings)
    row = insert.values(name=name, value=value)
    connection.execute(row.on_conflict_do_update(index_elements=[settings.c.name], set_={"value": value}))
