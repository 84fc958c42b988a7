"""Each party's chat webhook: its address, its checkpoint in the log, and which node is sending to it."""

import time
from typing import Any, NamedTuple

from msgspec import Struct, json
from sqlalchemy import ColumnElement, Connection, Double, Row, and_, cast, delete, extract, func, select

from events.seat import MAIN
from events.store.schema import campaigns, entries, struck, upsert, webhooks


class Chat(NamedTuple):
    """The key of a webhook: one party of one campaign."""

    campaign: str
    party: str


class Checkpoint(Struct):
    """A webhook's checkpoint. It holds no message: what is owed is worked out from the log, so an undo cancels it."""

    since: int
    """Game sessions that had ended by this position are owed no recap."""
    rolls_until: int
    recaps: list[int] = []
    """The positions of the entries that ended a game session whose recap has been posted."""
    lines: list[str] = []
    """The digests of the parts already posted, of a text that takes several messages."""
    formed: int = 0
    """The position that formed the party. Once that is undone, another party may take the id, but not the chat."""
    awaited: dict[str, list[str]] = {}
    """By seat, the turns and rolls that it has been mentioned for, while they last."""
    whispered: dict[str, int] = {}
    """By seat, the latest whisper that it has been mentioned for."""


class Webhook(Struct):
    url: str
    rolls: bool
    posted: Checkpoint
    failures: int = 0
    problem: str | None = None
    node: str | None = None
    """The node that is sending a message."""
    until: float | None = 0.0
    """No other node sends before this time. With None, no node sends at all."""

    def __repr__(self) -> str:
        return "Webhook(...)"


def now(connection: Connection) -> float:
    """The time in seconds, by the database's clock if that is shared, so that the nodes' clocks needn't agree."""
    if connection.dialect.name == "sqlite":
        return time.time()
    seconds: float = connection.execute(select(cast(extract("epoch", func.clock_timestamp()), Double))).scalar_one()
    return seconds


def _of(chat: Chat) -> ColumnElement[bool]:
    return and_(webhooks.c.campaign == chat.campaign, webhooks.c.party == chat.party)


def find(connection: Connection, chat: Chat, *, to_change: bool = False) -> Webhook | None:
    query = select(webhooks).where(_of(chat))
    row = connection.execute(query.with_for_update() if to_change else query).first()
    return _webhook(row) if row else None


def every(connection: Connection, campaign: str | None = None) -> dict[Chat, Webhook]:
    query = select(webhooks).order_by(*webhooks.primary_key)
    rows = connection.execute(query.where(webhooks.c.campaign == campaign) if campaign else query)
    return {Chat(row.campaign, row.party): _webhook(row) for row in rows}


def _webhook(row: Row[Any]) -> Webhook:
    return Webhook(row.url, row.rolls, json.decode(row.posted, type=Checkpoint), *row[5:])


def is_of_undone_party(connection: Connection, chat: Chat, webhook: Webhook) -> bool:
    forming = struck.c.campaign == chat.campaign, struck.c.position == webhook.posted.formed
    return chat.party != MAIN and connection.scalar(select(struck.c.position).where(*forming)) is not None


def heads(connection: Connection) -> dict[Chat, tuple[str, int]]:
    """For each webhook, the epoch and last position of its campaign."""
    head = select(func.max(entries.c.position)).where(entries.c.campaign == campaigns.c.id).scalar_subquery()
    query = select(campaigns.c.id, webhooks.c.party, campaigns.c.epoch, head).join_from(webhooks, campaigns)
    rows = connection.execute(query.where(campaigns.c.ready))
    return {Chat(id, party): (epoch, position) for id, party, epoch, position in rows}


def save(connection: Connection, chat: Chat, webhook: Webhook) -> None:
    columns: dict[str, Any] = {name: getattr(webhook, name) for name in webhook.__struct_fields__}
    columns["posted"] = json.encode(webhook.posted).decode()
    row = upsert(connection, webhooks).values(**chat._asdict(), **columns)
    connection.execute(row.on_conflict_do_update(index_elements=list(webhooks.primary_key), set_=columns))


def start(connection: Connection, chat: Chat, url: str, rolls: bool, head: int, formed: int) -> None:
    """Save a new webhook, which is owed nothing up to the position `head`."""
    save(connection, chat, Webhook(url, rolls, Checkpoint(head, head, formed=formed)))


def remove(connection: Connection, chat: Chat) -> bool:
    """Delete a webhook, and return whether there was one."""
    return connection.execute(delete(webhooks).where(_of(chat))).rowcount > 0
