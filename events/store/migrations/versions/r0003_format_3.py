"""Format 3"""

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    """The tables stay. The new number keeps out an older release, which would take the new events for damage."""
