"""The tokens that identify the server's owner."""

from sqlalchemy import Connection

from campaign.runtime.storage import Storage
from campaign.wire.tokens import hash_token, new_token
from events.store import revoked_tokens, settings


class OwnerTokens:
    def __init__(self, storage: Storage, configured: str | None) -> None:
        self._storage, self._is_configured = storage, bool(configured)
        self.local = new_token()
        """An owner's token that lasts until this process ends, for the command line on this machine."""
        self.fixed_hashes = {hash_token(token) for token in (self.local, configured) if token}
        """The hashes of the owner's tokens that are known without asking the database."""

    def hashes(self, connection: Connection) -> set[str]:
        stored = None if self._is_configured else settings.read(connection, revoked_tokens.OWNER)
        return self.fixed_hashes | {stored} if stored else self.fixed_hashes

    async def issue_first(self) -> str | None:
        """Create and return the owner's token, if there is none. Of nodes that start together, only one gets it."""
        stored = await self._storage.read(settings.read, revoked_tokens.OWNER)
        if stored or self._is_configured:
            return None
        token = new_token()
        return token if await self._storage.write(settings.add, revoked_tokens.OWNER, hash_token(token)) else None

    async def reissue(self) -> str:
        """Revoke the owner's stored token, and return its replacement."""
        token = new_token()

        def replace(connection: Connection) -> None:
            if former := settings.read(connection, revoked_tokens.OWNER):
                revoked_tokens.add(connection, former)
            settings.write(connection, revoked_tokens.OWNER, hash_token(token))

        await self._storage.write(replace)
        return token
