from events.catalog import Event, event
from events.marks import Public


@event("noted")
class Noted(Event):
    text: Public[str]
