"""The database's tables as they are today. A test checks that the migrations arrive at them."""

from typing import TYPE_CHECKING

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Connection,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    text,
)
from sqlalchemy.dialects import sqlite

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql

metadata = MetaData(naming_convention={"pk": "%(table_name)s_pkey", "fk": "%(table_name)s_%(column_0_name)s_fkey"})


def upsert(connection: Connection, table: Table) -> "sqlite.Insert | postgresql.Insert":
    """An insert that can be told what to do on a conflict."""
    if connection.dialect.name == "sqlite":
        return sqlite.insert(table)
    from sqlalchemy.dialects import postgresql

    return postgresql.insert(table)


def _campaign(*, primary_key: bool = True) -> Column[str]:
    return Column("campaign", Text, ForeignKey("campaigns.id"), primary_key=primary_key, nullable=False)


def _sparse_index(name: str, *columns: str, of: str, unique: bool = False) -> Index:
    return Index(name, *columns, unique=unique, sqlite_where=text(f"{of} IS NOT NULL"))


def describe_for_postgresql() -> None:
    """Make the indexes partial on PostgreSQL too. That imports its dialect, which a start on SQLite shouldn't await."""
    for index in (index for table in metadata.tables.values() for index in table.indexes):
        index.dialect_options["postgresql"]["where"] = index.dialect_options["sqlite"]["where"]


settings = Table(
    "settings",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

campaigns = Table(
    "campaigns",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("rules", Text, nullable=False),
    Column("epoch", Text, nullable=False),
    Column("created_at", Text, nullable=False),
    Column("archived", Boolean, nullable=False),
    Column("ready", Boolean, nullable=False),
    Column("playback", LargeBinary),
)

# The log itself. `rows.Row` says what each column holds.
entries = Table(
    "entries",
    metadata,
    _campaign(),
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("at", BigInteger, nullable=False),
    Column("types", LargeBinary, nullable=False),
    Column("payloads", LargeBinary, nullable=False),
    Column("events_checksum", BigInteger, nullable=False),
    Column("details", LargeBinary, nullable=False),
    Column("landmark", LargeBinary),
    Column("previous", LargeBinary, nullable=False),
    Column("checksum", LargeBinary, nullable=False),
    Column("key", LargeBinary),
    Column("receipt", LargeBinary),
    _sparse_index("entries_by_landmark", "campaign", "landmark", "position", of="landmark"),
    _sparse_index("entries_by_key", "key", of="key", unique=True),
)

# The fold of the log's undo and redo events, kept apart so that no entry is ever rewritten.
struck = Table(
    "struck",
    metadata,
    _campaign(),
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("undone_by", Integer, nullable=False),
    Index("struck_by_undo", "campaign", "undone_by"),
)

# The current names of each entry whose sentence an undo or a redo has changed. A replay can rebuild these too.
renamed = Table(
    "renamed",
    metadata,
    _campaign(),
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("names", LargeBinary, nullable=False),
)

# Which entries of a segment of the log hold each term. It is derived, and may have gaps.
postings = Table(
    "postings",
    metadata,
    _campaign(),
    Column("facet", Text, primary_key=True),
    Column("stretch", Integer, key="segment", primary_key=True, autoincrement=False),
    Column("terms", LargeBinary, nullable=False),
    Column("places", LargeBinary, nullable=False),
)

snapshots = Table(
    "snapshots",
    metadata,
    _campaign(),
    Column("version", Integer, primary_key=True, autoincrement=False),
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("state", LargeBinary, nullable=False),
)

seats = Table(
    "seats",
    metadata,
    Column("id", Text, primary_key=True),
    _campaign(primary_key=False),
    Column("name", Text, nullable=False),
    Column("role", Text, nullable=False),
    Column("characters", Text, nullable=False),
    Column("real_dice", Boolean, nullable=False),
    Column("token_hash", Text, nullable=False),
    Column("created_at", Text, nullable=False),
    Column("in_party", Text, nullable=False, server_default="main"),
    Index("seats_by_campaign", "campaign"),
    Index("seats_by_token", "token_hash", unique=True),
)

# Which seats have a socket open on which node. Only nodes that share a database need it.
presence = Table(
    "presence",
    metadata,
    _campaign(),
    Column("node", Text, primary_key=True),
    Column("seats", Text, nullable=False),
    Column("seen_at", Double, nullable=False),
)

# A webhook's address is a secret that can't be hashed, so no backup holds these rows.
webhooks = Table(
    "webhooks",
    metadata,
    _campaign(),
    Column("party", Text, primary_key=True),
    Column("url", Text, nullable=False),
    Column("rolls", Boolean, nullable=False),
    Column("posted", Text, nullable=False),
    Column("failures", Integer, nullable=False),
    Column("problem", Text),
    Column("node", Text),
    Column("until", Double),
)

# Audio, pictures and bundles of pages live in the database, in parts, so that every node can serve them and every
# backup holds them.
audio = Table(
    "audio",
    metadata,
    _campaign(),
    Column("id", Text, primary_key=True),
    Column("media_type", Text, nullable=False),
    Column("size", Integer, nullable=False),
    Column("created_at", Text, nullable=False),
    Column("ready", Boolean, nullable=False),
)

audio_parts = Table(
    "audio_parts",
    metadata,
    _campaign(),
    Column("audio", Text, primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("content", LargeBinary, nullable=False),
)
