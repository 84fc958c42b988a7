from collections.abc import Sequence
from typing import Any

from msgspec import structs
from sqlalchemy import Connection, bindparam, delete, insert, select

from events.entry import id_lines, split_ids
from events.seat import Seat
from events.store.prepared import Prepared
from events.store.tables import seats

_OF_CAMPAIGN = Prepared(
    select(seats).where(seats.c.campaign == bindparam("campaign")).order_by(seats.c.created_at, seats.c.id)
)
_BY_TOKEN = Prepared(select(seats).where(seats.c.token_hash == bindparam("token_hash")))


def of_campaign(connection: Connection, campaign: str) -> dict[str, Seat]:
    return {seat.id: seat for seat in map(_seat, _OF_CAMPAIGN.rows(connection, {"campaign": campaign}))}


def find(connection: Connection, token_hash: str) -> Seat | None:
    return next(map(_seat, _BY_TOKEN.rows(connection, {"token_hash": token_hash})), None)


def save(connection: Connection, seat: Seat) -> None:
    remove(connection, seat.id)
    connection.execute(insert(seats), structs.asdict(seat) | {"characters": id_lines(seat.characters)})


def remove(connection: Connection, id: str) -> None:
    connection.execute(delete(seats).where(seats.c.id == id))


def _seat(row: Sequence[Any]) -> Seat:
    id, campaign, name, role, characters, real_dice, *rest = row
    return Seat(id, campaign, name, role, tuple(split_ids(characters)), bool(real_dice), *rest)
