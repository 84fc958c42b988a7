"""Files in and out of a campaign: rosters, the bestiary, the compendium, games, calendars, audio and pictures."""

import secrets
from typing import Any

from campaign.client.http import File, fetch_file, send_file
from campaign.client.methods import Methods, asks, async_or_blocking
from campaign.problems import Invalid
from campaign.wire.bestiary import (
    BestiaryExportQuery,
    BestiaryFileQuery,
    BestiaryQuery,
    EncountersQuery,
    ListedCreature,
)
from campaign.wire.calendar import CalendarFileQuery, CalendarReport
from campaign.wire.campaigns import AudioQuery, ExportQuery, PictureQuery, StoredAudio, StoredPicture
from campaign.wire.games import CompendiumFileQuery, EntriesExportQuery, GameFileQuery, GameUpdateQuery, ImportReport
from campaign.wire.rosters import CharacterFileQuery, RollsCsvQuery, RosterCsvQuery, RosterPreview, RosterQuery
from projections.views.entry import SeenEntry

_ALL_CREATURES = 10_000


class FileMethods(Methods):
    export_character = asks(CharacterFileQuery)
    roster_csv = asks(RosterCsvQuery)
    rolls_csv = asks(RollsCsvQuery)
    export_creatures = asks(BestiaryExportQuery)
    prepared_encounters = asks(EncountersQuery, lambda answer: answer.encounters)
    game_file = asks(GameFileQuery)
    game_update = asks(GameUpdateQuery)
    audio = asks(AudioQuery)
    picture = asks(PictureQuery)

    @async_or_blocking
    async def creatures(self, search: str = "") -> list[ListedCreature]:
        """The creatures that match a `search`, by name."""
        return (await self._http.ask(BestiaryQuery(search, _ALL_CREATURES))).creatures

    @async_or_blocking
    async def import_roster(
        self, content: bytes, *, party: bool | None = None, encoding: str | None = None
    ) -> SeenEntry:
        """Import the bytes of a CSV or xlsx roster, or of one character's file.

        `party` says whether new characters join the party, if the file doesn't.
        """
        return await self._import("roster", content, _roster_query(party, encoding, preview=False))

    @async_or_blocking
    async def preview_roster(
        self, content: bytes, *, party: bool | None = None, encoding: str | None = None
    ) -> RosterPreview:
        """What importing a file would do. It changes nothing."""
        query = _roster_query(party, encoding, preview=True)
        return await self._http.call("POST", f"{self._base}/roster", RosterPreview, body=content, query=query)

    @async_or_blocking
    async def import_creatures(self, content: bytes, *, encoding: str | None = None) -> SeenEntry:
        """Import the bytes of a spreadsheet or of a JSON list, as one entry."""
        return await self._import("bestiary", content, BestiaryFileQuery(encoding))

    @async_or_blocking
    async def export_entries(self) -> list[dict[str, Any]]:
        """The entries that were added to the compendium, each as `define_entries` takes it."""
        return await self._http.ask(EntriesExportQuery())

    @async_or_blocking
    async def import_entries(self, content: bytes, *, encoding: str | None = None) -> SeenEntry:
        """Import the bytes of a JSON file of spells, items or our own entries, as one entry."""
        return await self._import("compendium", content, CompendiumFileQuery(encoding=encoding))

    @async_or_blocking
    async def preview_entries(self, content: bytes, *, encoding: str | None = None) -> ImportReport:
        """What `import_entries` would do."""
        query = CompendiumFileQuery(preview=True, encoding=encoding)
        return await self._http.call("POST", f"{self._base}/compendium", ImportReport, body=content, query=query)

    @async_or_blocking
    async def set_game(self, content: bytes) -> SeenEntry:
        """Set the campaign's game from the bytes of a TOML game file."""
        return await self._import("game", content)

    @async_or_blocking
    async def import_calendar(self, content: bytes, *, calendar: str | None = None, secret: bool = True) -> SeenEntry:
        """Import the bytes of Simple Calendar's or Fantasy Calendar's file. The entry's outcome has the `report`."""
        return await self._import("calendar", content, CalendarFileQuery(False, calendar, secret))

    @async_or_blocking
    async def preview_calendar(
        self, content: bytes, *, calendar: str | None = None, secret: bool = True
    ) -> CalendarReport:
        """What `import_calendar` would do."""
        query = CalendarFileQuery(True, calendar, secret)
        return await self._http.call("POST", f"{self._base}/calendar", CalendarReport, body=content, query=query)

    @async_or_blocking
    async def upload_audio(self, file: File) -> StoredAudio:
        """Store an audio file. Its id is what `add_track` takes."""
        return await send_file(self._http, f"{self._base}/audio", file, StoredAudio, is_repeatable=True)

    @async_or_blocking
    async def upload_picture(self, file: File) -> StoredPicture:
        """Store a PNG, JPEG, WebP, GIF, AVIF or HEIC, without its metadata."""
        return await send_file(self._http, f"{self._base}/pictures", file, StoredPicture)

    @async_or_blocking
    async def export(self, file: File) -> None:
        """Save the whole history and its audio as a zip file."""
        await fetch_file(self._http, ExportQuery(), file)

    async def _import(self, what: str, content: bytes, query: object = None) -> SeenEntry:
        path, key = f"{self._base}/{what}", secrets.token_hex(16)
        return await self._http.call("POST", path, SeenEntry, body=content, query=query, key=key)


def _roster_query(party: bool | None, encoding: str | None, *, preview: bool) -> RosterQuery:
    if not isinstance(party, bool | None):
        # The text "no" is true, and would show a bestiary to the table.
        raise Invalid("`party` is True, False or None.", field="party")
    return RosterQuery(preview, None if party is None else "yes" if party else "no", encoding)
