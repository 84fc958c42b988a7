"""Values that belong to the installation and not to a campaign."""

from sqlalchemy import Connection, delete, select

from events.store.schema import settings, upsert


def read(connection: Connection, name: str) -> str | None:
    value: str | None = connection.scalar(select(settings.c.value).where(settings.c.name == name))
    return value


def every(connection: Connection) -> dict[str, str]:
    return dict(connection.execute(select(settings.c.name, settings.c.value)).all())


def write(connection: Connection, name: str, value: str) -> None:
    row = upsert(connection, settings).values(name=name, value=value)
    connection.execute(row.on_conflict_do_update(index_elements=[settings.c.name], set_={"value": value}))


def remove(connection: Connection, name: str) -> None:
    connection.execute(delete(settings).where(settings.c.name == name))


def add(connection: Connection, name: str, value: str) -> bool:
    """Write a setting unless it has a value, and return whether it now has this one."""
    connection.execute(upsert(connection, settings).values(name=name, value=value).on_conflict_do_nothing())
    return read(connection, name) == value
