"""Where a campaign's news is posted, how far that has come, and which node is at it."""

import time
from typing import Any

from msgspec import Struct, json
from sqlalchemy import Connection, Double, Row, cast, delete, extract, func, select

from events.store.schema import campaigns, entries, upsert, webhooks


class Posted(Struct):
    """Positions only. What is still owed is worked out from the log, so that an undo takes it back."""

    since: int
    """Game sessions that had ended by here are not owed."""
    rolls_until: int
    recaps: list[int] = []
    """The entries that ended a game session, whose recaps have gone."""
    lines: list[str] = []
    """The digests of what has gone of a text that takes several messages."""


class Webhook(Struct):
    url: str
    rolls: bool
    posted: Posted
    failures: int = 0
    problem: str | None = None
    node: str | None = None
    """The one that is sending a message."""
    until: float | None = 0.0
    """Nobody else sends before this time. With None, nobody sends at all."""

    def __repr__(self) -> str:
        return "Webhook(...)"


def now(connection: Connection) -> float:
    """By a shared database's clock, so that the nodes' own needn't agree."""
    if connection.dialect.name == "sqlite":
        return time.time()
    seconds: float = connection.execute(select(cast(extract("epoch", func.clock_timestamp()), Double))).scalar_one()
    return seconds


def find(connection: Connection, campaign: str, *, to_change: bool = False) -> Webhook | None:
    query = select(webhooks).where(webhooks.c.campaign == campaign)
    row = connection.execute(query.with_for_update() if to_change else query).first()
    return _webhook(row) if row else None


def every(connection: Connection) -> dict[str, Webhook]:
    return {row.campaign: _webhook(row) for row in connection.execute(select(webhooks))}


def _webhook(row: Row[Any]) -> Webhook:
    return Webhook(row.url, row.rolls, json.decode(row.posted, type=Posted), *row[4:])


def heads(connection: Connection) -> dict[str, tuple[str, int]]:
    """The epoch and last position of each campaign that has one."""
    head = select(func.max(entries.c.position)).where(entries.c.campaign == campaigns.c.id).scalar_subquery()
    query = select(campaigns.c.id, campaigns.c.epoch, head).join_from(webhooks, campaigns).where(campaigns.c.ready)
    return {id: (epoch, position) for id, epoch, position in connection.execute(query)}


def save(connection: Connection, campaign: str, webhook: Webhook) -> None:
    columns: dict[str, Any] = {name: getattr(webhook, name) for name in webhook.__struct_fields__}
    columns["posted"] = json.encode(webhook.posted).decode()
    row = upsert(connection, webhooks).values(campaign=campaign, **columns)
    connection.execute(row.on_conflict_do_update(index_elements=[webhooks.c.campaign], set_=columns))


def start(connection: Connection, campaign: str, url: str, rolls: bool, head: int) -> None:
    """Nothing up to the head is owed."""
    save(connection, campaign, Webhook(url, rolls, Posted(head, head)))


def remove(connection: Connection, campaign: str) -> None:
    connection.execute(delete(webhooks).where(webhooks.c.campaign == campaign))
