"""What long jobs share: progress reports, a scratch database, and writing in short transactions."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from sqlalchemy import URL, Connection, NullPool, create_engine
from sqlalchemy.exc import SQLAlchemyError

from campaign import clock
from campaign.runtime.founding import FIRST_SEAT, new_seat
from campaign.wire.tokens import new_id
from campaign.worker_pool import Progress as Progress
from events.seat import Seat
from events.store import bulk, campaigns, migrate, seats
from events.store.bulk import Step
from events.store.campaigns import Listing
from events.store.database import Database, in_turns
from projections.state import Campaign

T = TypeVar("T")


def unwatched(doing: str, done: int, total: int) -> None:
    """Ignore a progress report."""
    pass


def counting(parts: Iterable[T], progress: Progress, doing: str, total: int) -> Iterator[T]:
    """Yield the parts, and report progress at each hundredth of them."""
    stride = max(1, total // 100)
    for done, part in enumerate(parts):
        if done % stride == 0:
            progress(doing, min(done, total), total)
        yield part


@contextmanager
def scratch_database(file: Path, revision: str = migrate.REVISION) -> Iterator[Connection]:
    """Create a SQLite file and yield a connection. It never syncs, so it doesn't compete with commits for the disk."""
    engine = create_engine(URL.create("sqlite", database=str(file)), poolclass=NullPool, hide_parameters=True)
    with engine.begin() as connection:
        connection.exec_driver_sql("PRAGMA journal_mode = OFF")
        connection.exec_driver_sql("PRAGMA synchronous = OFF")
        migrate.create(connection, revision)
        yield connection


def add_campaign(database: Database, id: str, campaign: Campaign, steps: Iterable[Step]) -> tuple[Seat, str]:
    """Write a campaign whole or not at all, and return its game master's seat and token. It is hidden until whole."""
    with database.writing() as connection:
        campaigns.add(connection, Listing(id, campaign.name, campaign.rules, new_id(), clock.now(), ready=False))
    try:
        in_turns(database, steps)
    except Exception:
        # If the store is what failed, a later sweep does this.
        with suppress(SQLAlchemyError):
            erase(database, id)
        raise
    seat, token = new_seat(id, FIRST_SEAT)
    with database.writing() as connection:
        seats.save(connection, seat)
        campaigns.change(connection, id, ready=True)
    return seat, token


def erase(database: Database, id: str, progress: Progress = unwatched) -> None:
    with database.reading() as connection:
        steps = bulk.erase(connection, id)
    for done, step in enumerate(steps):
        progress("Erasing", done, len(steps))
        in_turns(database, [step])
        database.checkpoint()
