"""Detecting which tool exported a calendar file, and reading it."""

from campaign.calendars import fantasy_calendar, simple_calendar
from campaign.calendars.draft import Draft
from campaign.files import decode_text
from campaign.problems import Invalid
from campaign.wire.names import one_of
from campaign.wire.validation import read_json_file, without_remarks


def read_calendar(content: bytes, name: str | None = None, *, secret: bool = True) -> Draft:
    """Read either tool's export. With `secret` all events are secret, and otherwise those that the file hides."""
    raw = read_json_file(without_remarks(decode_text(content, None)))
    keys = raw.keys() if isinstance(raw, dict) else set()
    if "static_data" in keys:
        draft = fantasy_calendar.read(raw)
        one_of(name or draft.name, draft.calendars, "calendar")
    elif keys & {"exportVersion", "calendar", "monthSettings"}:
        draft = simple_calendar.read(raw, name)
    else:
        raise Invalid("This is not a calendar. Choose the JSON that Simple Calendar or Fantasy Calendar exports.")
    if secret:
        draft.events = [each._replace(secret=True) for each in draft.events]
    return draft
