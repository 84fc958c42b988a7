"""Rosters and other spreadsheets."""

import secrets

from campaign.client.blocking import AsyncTopic, Topic, blocking
from campaign.problems import Invalid
from campaign.wire.rosters import CharacterFileQuery, RosterPreview, RosterQuery
from projections.views.entry import SeenEntry


def _query(party: bool | None, encoding: str | None, *, preview: bool) -> RosterQuery:
    if not isinstance(party, bool | None):
        # The text "no" is true, and would show a bestiary to the table.
        raise Invalid("`party` is True, False or None.", field="party")
    return RosterQuery(preview, None if party is None else "yes" if party else "no", encoding)


class AsyncRosters(AsyncTopic):
    async def import_roster(
        self, content: bytes, *, party: bool | None = None, encoding: str | None = None
    ) -> SeenEntry:
        """Import the bytes of a CSV or xlsx roster, or of one character's file.

        `party` says whether new characters join the party, if the file doesn't.
        """
        query, key = _query(party, encoding, preview=False), secrets.token_hex(16)
        return await self._http.call("POST", f"{self._base}/roster", SeenEntry, body=content, query=query, key=key)

    async def preview_roster(
        self, content: bytes, *, party: bool | None = None, encoding: str | None = None
    ) -> RosterPreview:
        """What importing a file would do. It changes nothing."""
        query = _query(party, encoding, preview=True)
        return await self._http.call("POST", f"{self._base}/roster", RosterPreview, body=content, query=query)

    async def export_character(self, character: str) -> bytes:
        """All that this seat sees of a sheet, as a file for `import_roster`."""
        return await self._http.read(f"{self._base}/character.json", query=CharacterFileQuery(character))

    async def roster_csv(self) -> bytes:
        return await self._http.read(f"{self._base}/roster.csv")

    async def rolls_csv(self) -> bytes:
        return await self._http.read(f"{self._base}/rolls.csv")


class Rosters(Topic):
    import_roster = blocking(AsyncRosters.import_roster)
    preview_roster = blocking(AsyncRosters.preview_roster)
    export_character = blocking(AsyncRosters.export_character)
    roster_csv = blocking(AsyncRosters.roster_csv)
    rolls_csv = blocking(AsyncRosters.rolls_csv)
