from datetime import UTC, datetime


def now() -> str:
    """The time as it is stored and sent: ISO 8601 in UTC, which sorts as text in any database."""
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
