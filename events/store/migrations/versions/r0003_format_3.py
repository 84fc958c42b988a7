"""Format 3"""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    """Seats sit with a party. The new number also keeps out older releases, which can't read the new events."""
    op.add_column("seats", sa.Column("in_party", sa.Text, nullable=False, server_default="main"))
    # Each party now has its own. One that was under way ended when the server stopped.
    op.execute("UPDATE campaigns SET playback = NULL")
    _key_webhooks_by_party()


def _key_webhooks_by_party() -> None:
    """SQLite can't change a table's key. The chats that there were are the first party's."""
    old = op.get_bind().execute(sa.text("SELECT * FROM webhooks")).mappings().all()
    op.drop_table("webhooks")
    webhooks = op.create_table(
        "webhooks",
        sa.Column("campaign", sa.Text(), nullable=False),
        sa.Column("party", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("rolls", sa.Boolean(), nullable=False),
        sa.Column("posted", sa.Text(), nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("problem", sa.Text(), nullable=True),
        sa.Column("node", sa.Text(), nullable=True),
        sa.Column("until", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(["campaign"], ["campaigns.id"], name=op.f("webhooks_campaign_fkey")),
        sa.PrimaryKeyConstraint("campaign", "party", name=op.f("webhooks_pkey")),
    )
    op.bulk_insert(webhooks, [{**row, "party": "main"} for row in old])
