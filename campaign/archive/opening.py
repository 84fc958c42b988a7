"""Opening the database, beside running servers or with all of them stopped, with plain refusals when that fails."""

import logging
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from sqlalchemy import text
from sqlalchemy.exc import ArgumentError, DBAPIError

from campaign.archive import scratch_space
from campaign.archive.backups.writing import back_up
from campaign.archive.full_replay import FOLD_ERRORS
from campaign.archive.jobs import Progress
from campaign.files import DiskFull, naming_a_full_disk
from campaign.folder import claim
from campaign.history.indexing import fill_all
from campaign.problems import Invalid, NotFound, Refused, Unavailable
from campaign.settings import Settings
from events.codec import DamagedLog
from events.store import campaigns, migrate
from events.store.backends import open_database
from events.store.database import Database

logger = logging.getLogger("campaign.store")

_NOT_POSTGRESQL = "The database URL must look like postgresql://USER:PASSWORD@HOST/DATABASE."

_LINGERING_SECONDS = 2.0
_OTHER_SESSIONS = text("""
    SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND pid <> pg_backend_pid()
    AND application_name IN ('campaign-server', current_setting('application_name'))
""")


def connect(settings: Settings) -> Database:
    if settings.database_url and not settings.database_url.startswith("postgres"):
        raise Invalid(_NOT_POSTGRESQL)
    if isinstance(file := settings.location, Path) and not Path(f"{file}-shm").exists():
        scratch_space.draw_on_reserve(settings, scratch_space.TO_OPEN_BYTES)
    try:
        return open_database(settings.location)
    except ModuleNotFoundError:
        raise Unavailable("PostgreSQL needs its driver. Install campaign-server with its `postgres` extra.") from None
    except (ArgumentError, ValueError):
        raise Invalid(_NOT_POSTGRESQL) from None


@contextmanager
def existing(settings: Settings) -> Iterator[Database]:
    """Open the database for work beside a server, or without one. It creates nothing, and migrates nothing."""
    if isinstance(settings.location, Path) and not settings.location.exists():
        raise NotFound(f"There are no campaigns in {settings.data}. Check --data.")
    with closing(connect(settings)) as database, plain_refusals(settings):
        yield database


def open_migrated(settings: Settings) -> Database:
    database = connect(settings)
    try:
        prepare(database, settings)
        scratch_space.keep_reserve(settings)
    except BaseException:
        database.close()
        raise
    return database


def prepare(database: Database, settings: Settings) -> None:
    """Migrate an older database to this release, after a backup, and then index its campaigns."""
    progress = _logged_progress()
    with plain_refusals(settings):
        if _upgrade(database, settings, progress):
            with database.reading() as connection:
                listings = campaigns.every(connection)
            for listing in listings:
                # A damaged campaign says so when it is opened, and must keep no other from starting.
                with suppress(DamagedLog, *FOLD_ERRORS):
                    fill_all(database, listing, progress)


def _upgrade(database: Database, settings: Settings, progress: Progress) -> bool:
    try:
        with naming_a_full_disk(settings.data):
            return migrate.upgrade(
                database, lambda: back_up(database, settings, "migration", progress=progress), progress
            )
    except DiskFull as full:
        raise Unavailable(
            f"To bring the data up to this release takes room for a backup, and for a second copy of the log. {full}"
        ) from None


def _logged_progress() -> Progress:
    """Return a callback that logs progress once a second, as warnings, which a command with no server prints too."""
    last = time.monotonic()

    def report(doing: str, done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last >= 1:
            last = time.monotonic()
            logger.warning("Bringing the data up to this release. %s: %d%%", doing, 100 * done // max(total, 1))

    return report


@contextmanager
def plain_refusals(settings: Settings) -> Iterator[None]:
    """Turn the block's database errors into problems that say what to do."""
    try:
        with naming_a_full_disk(settings.data):
            yield
    except migrate.NewerDatabase as error:
        raise Refused(str(error)) from None
    except DBAPIError as error:
        if cause := damage_behind(error):
            raise Unavailable(f"The database is damaged ({cause}). Run `campaign restore` with a backup.") from None
        raise Unavailable(f"The database can't be opened: {error.orig}") from None


def damage_behind(error: DBAPIError) -> str | None:
    """Return the damage to a SQLite file that an error shows, or None for other trouble, such as a full disk."""
    if getattr(error.orig, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
        return str(error.orig)
    # The driver finds bad UTF-8 itself. Its error has no code, and quotes the text.
    return "some text in it is garbled" if str(error.orig).startswith("Could not decode to UTF-8") else None


@contextmanager
def exclusive_access(settings: Settings) -> Iterator[None]:
    """Refuse if a server is running. On SQLite, also keep any from starting until the block ends."""
    if settings.database_url:
        with closing(connect(settings)) as database, plain_refusals(settings):
            _require_no_nodes(database)
        yield
        return
    with claim(settings.data) as server:
        if server:
            raise Refused(f"A server at {server.url} is using {settings.data}. Stop it first.")
        yield


def _require_no_nodes(database: Database) -> None:
    """Refuse if a server is connected to the database, after a short wait for one that has just been stopped."""
    deadline = time.monotonic() + _LINGERING_SECONDS
    while True:
        with database.reading() as connection:
            if not connection.scalar(_OTHER_SESSIONS):
                return
        if time.monotonic() > deadline:
            raise Refused("A server is connected to this database. Stop every one first.")
        time.sleep(0.1)
