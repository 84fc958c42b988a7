"""A game master's own entries in the compendium."""

import secrets
from typing import Any

from campaign.client.blocking import AsyncTopic, Topic, blocking
from campaign.wire.compendium import CompendiumFileQuery, ImportReport
from projections.views.entry import SeenEntry


class AsyncCompendium(AsyncTopic):
    async def export_entries(self) -> list[dict[str, Any]]:
        """The entries that were added to the compendium, each as `define_entries` takes it."""
        return await self._http.call("GET", f"{self._base}/compendium.json", list[dict[str, Any]])

    async def import_entries(self, content: bytes, *, encoding: str | None = None) -> SeenEntry:
        """Import the bytes of a JSON file of spells, items or our own entries, as one entry."""
        query, key = CompendiumFileQuery(encoding=encoding), secrets.token_hex(16)
        return await self._http.call("POST", f"{self._base}/compendium", SeenEntry, body=content, query=query, key=key)

    async def preview_entries(self, content: bytes, *, encoding: str | None = None) -> ImportReport:
        """What `import_entries` would do."""
        query = CompendiumFileQuery(preview=True, encoding=encoding)
        return await self._http.call("POST", f"{self._base}/compendium", ImportReport, body=content, query=query)


class Compendium(Topic):
    export_entries = blocking(AsyncCompendium.export_entries)
    import_entries = blocking(AsyncCompendium.import_entries)
    preview_entries = blocking(AsyncCompendium.preview_entries)
