from events.catalog import Event, event
from events.marks import Public


@event("session_started", landmark="session")
class SessionStarted(Event):
    number: Public[int]
    title: Public[str | None] = None


@event("session_ended", landmark="session")
class SessionEnded(Event):
    number: Public[int]
