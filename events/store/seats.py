from collections.abc import Sequence
from typing import Any

from msgspec import structs
from sqlalchemy import Connection, bindparam, delete, insert, select

from events.entry import id_lines, split_ids
from events.seat import Seat
from events.store.tables import seats

_OF_CAMPAIGN = select(seats).where(seats.c.campaign == bindparam("campaign")).order_by(seats.c.created_at, seats.c.id)
_BY_TOKEN = select(seats).where(seats.c.token_hash == bindparam("token_hash"))


def of_campaign(connection: Connection, campaign: str) -> dict[str, Seat]:
    return {row.id: _seat(row) for row in connection.execute(_OF_CAMPAIGN, {"campaign": campaign})}


def find(connection: Connection, token_hash: str) -> Seat | None:
    row = connection.execute(_BY_TOKEN, {"token_hash": token_hash}).first()
    return None if row is None else _seat(row)


def save(connection: Connection, seat: Seat) -> None:
    remove(connection, seat.id)
    connection.execute(insert(seats), structs.asdict(seat) | {"characters": id_lines(seat.characters)})


def remove(connection: Connection, id: str) -> None:
    connection.execute(delete(seats).where(seats.c.id == id))


def _seat(row: Sequence[Any]) -> Seat:
    id, campaign, name, role, characters, *rest = row
    return Seat(id, campaign, name, role, tuple(split_ids(characters)), *rest)
