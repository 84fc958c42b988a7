"""Format 2"""

from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

from events.store import format_1
from events.store.prepared import insert_rows
from events.store.rows import ORIGIN, Row

revision = "0002"
down_revision = "0001"

_AT_ONCE = 1000
_OLD = "entries_of_format_1"


def upgrade() -> None:
    op.drop_index("entries_by_key")
    op.drop_index("entries_by_landmark")
    op.rename_table("entries", _OLD)
    if op.get_bind().dialect.name == "postgresql":
        op.execute(f"ALTER INDEX entries_pkey RENAME TO {_OLD}_pkey")
    entries = _create(
        "entries",
        sa.Column("position", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("types", sa.LargeBinary(), nullable=False),
        sa.Column("payloads", sa.LargeBinary(), nullable=False),
        sa.Column("events_checksum", sa.BigInteger(), nullable=False),
        sa.Column("details", sa.LargeBinary(), nullable=False),
        sa.Column("landmark", sa.LargeBinary(), nullable=True),
        sa.Column("previous", sa.LargeBinary(), nullable=False),
        sa.Column("checksum", sa.LargeBinary(), nullable=False),
        sa.Column("key", sa.LargeBinary(), nullable=True),
        sa.Column("receipt", sa.LargeBinary(), nullable=True),
        key=["position"],
    )
    _convert(op.get_bind(), entries)
    op.drop_table(_OLD)
    _create_sparse_index("entries_by_key", ["key"], of="key", unique=True)
    _create_sparse_index("entries_by_landmark", ["campaign", "landmark", "position"], of="landmark", unique=False)
    _create(
        "renamed",
        sa.Column("position", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("names", sa.LargeBinary(), nullable=False),
        key=["position"],
    )
    _create(
        "postings",
        sa.Column("facet", sa.Text(), nullable=False),
        sa.Column("stretch", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("terms", sa.LargeBinary(), nullable=False),
        sa.Column("places", sa.LargeBinary(), nullable=False),
        key=["facet", "stretch"],
    )
    _create(
        "webhooks",
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("rolls", sa.Boolean(), nullable=False),
        sa.Column("posted", sa.Text(), nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("problem", sa.Text(), nullable=True),
        sa.Column("node", sa.Text(), nullable=True),
        sa.Column("until", sa.Double(), nullable=True),
        key=[],
    )
    # They hold format 1's records, which nothing reads any more.
    op.execute("DELETE FROM snapshots")


def _create(name: str, *columns: sa.Column[Any], key: list[str]) -> sa.Table:
    return op.create_table(
        name,
        sa.Column("campaign", sa.Text(), nullable=False),
        *columns,
        sa.ForeignKeyConstraint(["campaign"], ["campaigns.id"], name=op.f(f"{name}_campaign_fkey")),
        sa.PrimaryKeyConstraint("campaign", *key, name=op.f(f"{name}_pkey")),
    )


def _create_sparse_index(name: str, columns: list[str], *, of: str, unique: bool) -> None:
    given = sa.text(f"{of} IS NOT NULL")
    op.create_index(name, "entries", columns, unique=unique, sqlite_where=given, postgresql_where=given)


def _convert(connection: sa.Connection, entries: sa.Table) -> None:
    config = op.get_context().config
    progress = config.attributes.get("progress") if config else None
    done, total = 0, connection.scalar(sa.select(sa.func.count()).select_from(sa.table(_OLD)))
    for campaign in connection.scalars(sa.text("SELECT id FROM campaigns")).all():
        for rows in _converted(connection, campaign):
            insert_rows(connection, entries, rows)
            if progress:
                progress("Upgrading the log", done := done + len(rows), total)


def _converted(connection: sa.Connection, campaign: str) -> Iterator[list[Row]]:
    # As bytes, or one garbled letter would stop SQLite's driver, and with it the upgrade of every campaign.
    as_bytes = "CAST({} AS BLOB)" if connection.dialect.name == "sqlite" else "convert_to({}, 'UTF8')"
    texts = ", ".join(map(as_bytes.format, ("at", "seat", "kind", "types", "about", "shown", "landmark")))
    # One query for all. Without statistics, PostgreSQL would sort the rest of the log again for each page.
    query = sa.text(
        f"SELECT position, {texts}, payloads, forms, key, digest FROM {_OLD} "
        "WHERE campaign = :campaign AND position > 0 ORDER BY position"
    ).execution_options(yield_per=_AT_ONCE)
    # Of every campaign, since a fork's entries name its original's seats.
    game_masters = set(connection.scalars(sa.text("SELECT id FROM seats WHERE role = 'gm'")))
    previous = ORIGIN
    with connection.execute(query, {"campaign": campaign}) as result:
        for page in result.partitions(_AT_ONCE):
            rows = []
            for old in page:
                rows.append(row := format_1.convert_row(campaign, format_1.OldRow(*old), previous, game_masters))
                previous = row.checksum
            yield rows
