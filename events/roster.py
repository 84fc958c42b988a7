from events.catalog import Event, event


@event("roster_imported")
class RosterImported(Event):
    """What it added and changed are events of their own."""

    rows: int
