"""Saved states. They are a cache: the log alone can always make them again."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import bindparam, delete, insert, select

from events.store.log import Log
from events.store.prepared import Prepared
from events.store.tables import snapshots


class Snapshot(NamedTuple):
    version: int
    position: int
    state: bytes


_LATEST = Prepared(
    select(snapshots.c.version, snapshots.c.position, snapshots.c.state)
    .where(
        snapshots.c.campaign == bindparam("campaign"),
        snapshots.c.version == bindparam("version"),
        snapshots.c.position <= bindparam("until"),
    )
    .order_by(snapshots.c.position.desc())
    .limit(1)
)
_DROP = delete(snapshots).where(snapshots.c.campaign == bindparam("id"), snapshots.c.position >= bindparam("start"))
_SAVE = insert(snapshots)


def latest(log: Log, version: int, until: int) -> Snapshot | None:
    rows = _LATEST.rows(log.connection, {"campaign": log.campaign, "version": version, "until": until})
    return Snapshot(*rows[0]) if rows else None


def replace_from(log: Log, start: int, taken: Iterable[Snapshot]) -> None:
    """Drop the snapshots of every version from a position on, and save these in their place."""
    log.connection.execute(_DROP, {"id": log.campaign, "start": start})
    if rows := [{"campaign": log.campaign, **snapshot._asdict()} for snapshot in taken]:
        log.connection.execute(_SAVE, rows)
