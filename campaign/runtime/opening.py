"""Opening the database at start, and saying plainly why not."""

from sqlalchemy.exc import ArgumentError, DBAPIError

from campaign.problems import Invalid, Refused, Unavailable
from campaign.settings import Settings
from events.store import schema
from events.store.database import Database, open_database

_NOT_POSTGRESQL = "The database URL must look like postgresql://USER:PASSWORD@HOST/DATABASE."


def connect(settings: Settings) -> Database:
    if settings.database_url and not settings.database_url.startswith("postgres"):
        raise Invalid(_NOT_POSTGRESQL)
    try:
        return open_database(settings.location)
    except ModuleNotFoundError:
        raise Unavailable("PostgreSQL needs its driver. Install campaign-server with its `postgres` extra.") from None
    except (ArgumentError, ValueError):
        raise Invalid(_NOT_POSTGRESQL) from None


def prepare(database: Database, settings: Settings) -> None:
    try:
        schema.upgrade(database)
    except schema.NewerDatabase as error:
        raise Refused(str(error)) from None
    except DBAPIError as error:
        raise Unavailable(f"The database can't be opened: {error.orig}") from None
