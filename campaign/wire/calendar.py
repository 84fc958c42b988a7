"""The query and the report for importing a calendar."""

from typing import Annotated

from msgspec import Meta, Struct

from campaign.wire.fields import Name


class CalendarFileQuery(Struct, omit_defaults=True):
    preview: bool = False
    calendar: Annotated[Name, Meta(description="Which one, if the file has several. Without it, the first.")] | None = (
        None
    )
    secret: Annotated[bool, Meta(description="If not, only the events that the file hides are secret.")] = True


class ImportedEvent(Struct):
    title: str
    date: str
    yearly: bool
    secret: bool


class NotCarried(Struct):
    what: str
    reason: str


class CalendarReport(Struct):
    """`calendars` names all that the file has, and `sky` has each `moon` with its `phase` today."""

    source: str
    name: str
    calendars: list[str]
    today: str
    hour: int
    months: list[str]
    weekdays: list[str]
    sky: list[dict[str, str]]
    events: list[ImportedEvent]
    left_out: list[NotCarried]
