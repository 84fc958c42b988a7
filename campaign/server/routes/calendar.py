"""Importing another tool's calendar."""

from functools import partial

import msgspec

from campaign import limits
from campaign.calendars.draft import Draft
from campaign.calendars.files import read_calendar
from campaign.commands.calendar_import import ImportCalendar
from campaign.server.endpoint import Call, endpoint
from campaign.server.uploads import read_upload
from campaign.wire.calendar import CalendarFileQuery, CalendarReport
from campaign.wire.query import C
from projections.views.entry import SeenEntry


@endpoint("POST", C + "/calendar", "gm", accepts="application/octet-stream")
async def import_calendar(call: Call, query: CalendarFileQuery, key: str | None) -> SeenEntry | CalendarReport:
    """Import Simple Calendar's or Fantasy Calendar's JSON as one entry, whose outcome's `report` is the `preview`."""
    content = await call.content(limits.CALENDAR_FILE_BYTES, "A calendar")
    call.host.pace.spend(call.seat)
    draft, report = await read_upload(call, partial(_read, query), content, None)
    if query.preview:
        return report
    entry = await call.do(ImportCalendar(draft.calendar, draft.today, draft.hour, tuple(draft.events)), key)
    entry.outcome |= {"report": msgspec.to_builtins(report)}
    return entry


def _read(query: CalendarFileQuery, content: bytes, encoding: str | None, rules: str) -> tuple[Draft, CalendarReport]:
    draft = read_calendar(content, query.calendar, secret=query.secret)
    return draft, draft.report()
