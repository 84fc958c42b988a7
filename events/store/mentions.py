"""Which chat user a webhook's messages mention for each seat."""

from msgspec import Struct, json
from sqlalchemy import Connection, literal, select

from events.store import settings
from events.store.schema import seats
from events.store.schema import settings as stored

_NAME = "mention:"


class Mention(Struct):
    user: str | None = None
    """The chat user. None is stored too, so that a restore doesn't bring back a mention that was turned off."""
    whispers_since: str | None = None
    """The time from which whispers to the seat cause a mention, or None if they don't."""


def of_campaign(connection: Connection, campaign: str) -> dict[str, Mention]:
    """A campaign's mentions that are turned on, by seat."""
    query = select(seats.c.id, stored.c.value).join_from(seats, stored, stored.c.name == literal(_NAME) + seats.c.id)
    rows = connection.execute(query.where(seats.c.campaign == campaign).order_by(seats.c.id))
    return {seat: mention for seat, value in rows if (mention := json.decode(value, type=Mention)).user}


def save(connection: Connection, seat: str, mention: Mention) -> None:
    settings.write(connection, _NAME + seat, json.encode(mention).decode())


def forget(connection: Connection, seat: str) -> None:
    settings.remove(connection, _NAME + seat)
