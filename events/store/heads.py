"""Reading the heads of many campaigns' logs in one statement. It is for PostgreSQL, where other nodes write too."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import msgspec
from sqlalchemy import Connection, text

from events.store.prepared import Prepared
from events.store.rows import Row

_POSITION = "coalesce((SELECT max(position) FROM entries WHERE campaign = campaigns.id), 0)"
_DIGEST = "md5(concat(campaigns, (SELECT array_agg(seats ORDER BY id) FROM seats WHERE campaign = campaigns.id)))"
_HEADS = Prepared(text(f"SELECT id, {_POSITION}, {_DIGEST} FROM campaigns WHERE id = ANY(:ids)"))
# OFFSET keeps the planner from merging the inner query, so each head is worked out once, by way of its index.
_NEWS = Prepared(
    text(f"""
        SELECT known.key, head.*, later.*
        FROM json_each_text(CAST(:known AS json)) AS known
        CROSS JOIN LATERAL (SELECT {_POSITION}, {_DIGEST} FROM campaigns WHERE id = known.key OFFSET 0) AS head
        LEFT JOIN LATERAL (
            SELECT {", ".join(Row._fields)} FROM entries
            WHERE campaign = known.key AND position > CAST(known.value AS integer) ORDER BY position LIMIT 200
        ) AS later ON true
        ORDER BY later.position
    """)
)


class Head(NamedTuple):
    position: int
    digest: str
    """A hash of the campaign's listing and its seats."""


class News(NamedTuple):
    """A campaign's head, and the entries that a node has yet to read."""

    head: Head
    rows: list[Row]
    """The rows after the position that was known, unchecked. If there are many, only the first of them."""


def read(connection: Connection, ids: Collection[str]) -> dict[str, Head]:
    """The head of each campaign. A campaign that has been deleted is left out."""
    return {id: Head(position, digest) for id, position, digest in _HEADS.rows(connection, {"ids": list(ids)})}


def digest_of(connection: Connection, id: str) -> str | None:
    """A campaign's `Head.digest`. It is None on SQLite, where no other node changes anything."""
    head = read(connection, [id]).get(id) if connection.dialect.name == "postgresql" else None
    return head.digest if head else None


def news_since(connection: Connection, known: Mapping[str, int]) -> dict[str, News]:
    """The head and the new rows of each campaign, given the last position `known` of each."""
    news: dict[str, News] = {}
    for id, position, digest, *columns in _NEWS.rows(connection, {"known": msgspec.json.encode(known).decode()}):
        if id not in news:
            news[id] = News(Head(position, digest), [])
        if columns[0] is not None:
            news[id].rows.append(Row._make(columns))
    return news
