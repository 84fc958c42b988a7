"""Creatures and prepared encounters, which are the game master's."""

import secrets
from typing import Any

from campaign.client.blocking import AsyncTopic, Topic, blocking
from campaign.wire.bestiary import BestiaryFileQuery, BestiaryQuery, Creatures, ListedCreature, PreparedEncounters
from projections.views.entry import SeenEntry

_ALL = 10_000


class AsyncBestiary(AsyncTopic):
    async def creatures(self, search: str = "") -> list[ListedCreature]:
        query = BestiaryQuery(search, _ALL)
        return (await self._http.call("GET", f"{self._base}/bestiary", Creatures, query=query)).creatures

    async def export_creatures(self, search: str = "") -> list[dict[str, Any]]:
        """The creatures that match `search`, each as the fields of `define_creature`."""
        path = f"{self._base}/bestiary.json"
        return await self._http.call("GET", path, list[dict[str, Any]], query=BestiaryQuery(search))

    async def import_creatures(self, content: bytes, *, encoding: str | None = None) -> SeenEntry:
        """Import the bytes of a spreadsheet or of a JSON list, as one entry."""
        query, key = BestiaryFileQuery(encoding), secrets.token_hex(16)
        return await self._http.call("POST", f"{self._base}/bestiary", SeenEntry, body=content, query=query, key=key)

    async def prepared_encounters(self) -> list[dict[str, Any]]:
        return (await self._http.call("GET", f"{self._base}/encounters", PreparedEncounters)).encounters


class Bestiary(Topic):
    creatures = blocking(AsyncBestiary.creatures)
    export_creatures = blocking(AsyncBestiary.export_creatures)
    import_creatures = blocking(AsyncBestiary.import_creatures)
    prepared_encounters = blocking(AsyncBestiary.prepared_encounters)
