"""Bringing a database to the schema of this release."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from sqlalchemy import Connection, column, inspect, select, table

from events.store.database import Database
from events.store.schema import metadata

if TYPE_CHECKING:
    from alembic.config import Config

REVISION = "0003"
"""The newest migration. Knowing it here spares each start from importing Alembic."""

_VERSION = table("alembic_version", column("version_num"))


class NewerDatabase(Exception):
    def __str__(self) -> str:
        return "This data was written by a newer release, and was left untouched. Upgrade campaign-server to open it."


def revision_of(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(select(_VERSION))
    return revision


def upgrade(
    database: Database,
    back_up: Callable[[], object] = lambda: None,
    progress: Callable[[str, int, int], None] | None = None,
) -> bool:
    """Create the tables or migrate them, and say whether it did. `back_up` is called before data is changed.

    It is one transaction, so a kill at any point leaves the old data as it was.
    """
    with database.reading() as connection:
        if is_current(revision_of(connection)):
            return False
    from alembic import command

    with database.migrating() as connection:
        # Another node may have migrated while this one waited.
        revision = revision_of(connection)
        if not is_current(revision):
            if revision is not None:
                back_up()
            config = alembic_config(connection)
            config.attributes["progress"] = progress
            command.upgrade(config, "head")
    return not is_current(revision)


def create(connection: Connection, revision: str = REVISION) -> None:
    """Create the tables of one revision in an empty database."""
    if revision != REVISION:
        from alembic import command

        command.upgrade(alembic_config(connection), revision)
        return
    metadata.create_all(connection)
    connection.exec_driver_sql("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL PRIMARY KEY)")
    connection.execute(_VERSION.insert().values(version_num=revision))


def is_current(revision: str | None) -> bool:
    if revision is not None and revision > REVISION:
        raise NewerDatabase
    return revision == REVISION


def alembic_config(connection: Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "events.store:migrations")
    return config
