"""The hashes of revoked or replaced tokens. A restore reads the backup's and the current ones, so it revives none."""

from sqlalchemy import Connection

from events.store import settings

OWNER = "owner_token_hash"
"""The setting that holds the hash of the owner's token."""

_RETIRED = "retired:"


def add(connection: Connection, token_hash: str) -> None:
    settings.write(connection, _RETIRED + token_hash, "")


def every(connection: Connection) -> set[str]:
    return {name.removeprefix(_RETIRED) for name in settings.every(connection) if name.startswith(_RETIRED)}
