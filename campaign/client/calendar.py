"""Bringing in another tool's calendar."""

import secrets

from campaign.client.blocking import AsyncTopic, Topic, blocking
from campaign.wire.calendar import CalendarFileQuery, CalendarReport
from projections.views.entry import SeenEntry


class AsyncCalendars(AsyncTopic):
    async def import_calendar(self, content: bytes, *, calendar: str | None = None, secret: bool = True) -> SeenEntry:
        """Import the bytes of Simple Calendar's or Fantasy Calendar's file. The entry's outcome has the `report`."""
        query, key = CalendarFileQuery(False, calendar, secret), secrets.token_hex(16)
        return await self._http.call("POST", f"{self._base}/calendar", SeenEntry, body=content, query=query, key=key)

    async def preview_calendar(
        self, content: bytes, *, calendar: str | None = None, secret: bool = True
    ) -> CalendarReport:
        """What `import_calendar` would do."""
        query = CalendarFileQuery(True, calendar, secret)
        return await self._http.call("POST", f"{self._base}/calendar", CalendarReport, body=content, query=query)


class Calendars(Topic):
    import_calendar = blocking(AsyncCalendars.import_calendar)
    preview_calendar = blocking(AsyncCalendars.preview_calendar)
