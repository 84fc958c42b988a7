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
