"""Storing a campaign's seats, and finding a seat by the hash of its token."""

from collections.abc import Sequence
from typing import Any

from msgspec import json
from sqlalchemy import Connection, bindparam, delete, insert, select

from events.entry import id_lines, split_ids
from events.seat import Seat
from events.store import campaigns, mentions, revoked_tokens, settings
from events.store.prepared import Prepared
from events.store.schema import seats

_OF_CAMPAIGN = Prepared(
    select(seats).where(seats.c.campaign == bindparam("campaign")).order_by(seats.c.created_at, seats.c.id)
)
_BY_TOKEN = Prepared(select(seats).where(seats.c.token_hash == bindparam("token_hash")))
_SET_ASIDE = "seats_of_deleted:{}"


def of_campaign(connection: Connection, campaign: str) -> dict[str, Seat]:
    return {seat.id: seat for seat in map(_seat, _OF_CAMPAIGN.rows(connection, {"campaign": campaign}))}


def find(connection: Connection, token_hash: str) -> Seat | None:
    return next(map(_seat, _BY_TOKEN.rows(connection, {"token_hash": token_hash})), None)


def save(connection: Connection, seat: Seat) -> None:
    remove(connection, seat.id, keeping=seat.token_hash)
    stored = {column.name: getattr(seat, column.name) for column in seats.columns}
    connection.execute(insert(seats), stored | {"characters": id_lines(seat.characters)})


def remove(connection: Connection, id: str, *, keeping: str | None = None) -> None:
    """Delete a seat, and revoke its token unless that is the one in `keeping`."""
    if (token_hash := connection.scalar(select(seats.c.token_hash).where(seats.c.id == id))) not in (None, keeping):
        revoked_tokens.add(connection, str(token_hash))
    if keeping is None:
        mentions.forget(connection, id)
    connection.execute(delete(seats).where(seats.c.id == id))


def set_aside(connection: Connection, campaign: str) -> None:
    """Remove a deleted campaign's seats, and note which were still valid, so that a restore revives no others."""
    last = of_campaign(connection, campaign)
    settings.write(connection, _SET_ASIDE.format(campaign), json.encode(last).decode())
    for id in last:
        mentions.forget(connection, id)
    connection.execute(delete(seats).where(seats.c.campaign == campaign))


def forget_set_aside(connection: Connection, campaign: str) -> None:
    settings.remove(connection, _SET_ASIDE.format(campaign))


def last_known(connection: Connection, campaign: str) -> dict[str, Seat] | None:
    """A campaign's seats now, or when it was deleted. None means an unknown campaign, not that all were revoked."""
    if (now := of_campaign(connection, campaign)) or campaigns.find(connection, campaign):
        return now
    noted = settings.read(connection, _SET_ASIDE.format(campaign))
    return None if noted is None else json.decode(noted, type=dict[str, Seat])


def _seat(row: Sequence[Any]) -> Seat:
    id, campaign, name, role, characters, real_dice, *rest = row
    return Seat(id, campaign, name, role, tuple(split_ids(characters)), bool(real_dice), *rest)
