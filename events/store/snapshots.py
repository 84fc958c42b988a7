"""Snapshots of a campaign's state. They are a cache: the log alone can always make them again."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import bindparam, delete, func, select

from events.store.log import END, Log
from events.store.prepared import Prepared
from events.store.schema import snapshots, upsert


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
_in_campaign = snapshots.c.campaign == bindparam("id")
_NEXT_VERSION = Prepared(
    select(func.min(snapshots.c.version)).where(_in_campaign, snapshots.c.version > bindparam("of"))
)
_DROP = delete(snapshots).where(
    _in_campaign,
    snapshots.c.version == bindparam("of"),
    snapshots.c.position.between(bindparam("start"), bindparam("until")),
)


def latest(log: Log, version: int, until: int) -> Snapshot | None:
    rows = _LATEST.rows(log.connection, {"campaign": log.campaign, "version": version, "until": until})
    return Snapshot(*rows[0]) if rows else None


def replace_from(log: Log, start: int, taken: Iterable[Snapshot], until: int = END) -> None:
    """Drop the snapshots of every version from a position on, and save these in their place."""
    # A version at a time, which the key can seek. All at once would read every snapshot that the campaign has.
    version = -1
    while (version := _NEXT_VERSION.rows(log.connection, {"id": log.campaign, "of": version})[0][0]) is not None:
        log.connection.execute(_DROP, {"id": log.campaign, "of": version, "start": start, "until": until})
    add(log, taken)


def add(log: Log, taken: Iterable[Snapshot]) -> None:
    """Save snapshots, keeping any that is already stored for the same version and position."""
    if rows := [{"campaign": log.campaign, **snapshot._asdict()} for snapshot in taken]:
        log.connection.execute(upsert(log.connection, snapshots).on_conflict_do_nothing(), rows)
