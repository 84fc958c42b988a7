from events.catalog import Event, event
from events.marks import Named, OnSheet, Public, Subject


@event("encounter_started")
class EncounterStarted(Event):
    order: Named[tuple[str, ...]]
    initiative: dict[str, int]
    purpose: Public[str | None]


@event("turn_passed", public=True)
class TurnPassed(Event):
    """It names nobody, so that after an undo the turn still goes to whoever is next."""


@event("encounter_joined")
class EncounterJoined(Event):
    character: Subject[str]
    initiative: OnSheet[int]


@event("encounter_left")
class EncounterLeft(Event):
    character: Subject[str]


@event("moved_in_order")
class MovedInOrder(Event):
    """To just `before` another, or else to the end."""

    character: Subject[str]
    before: Named[str | None]


@event("encounter_ended")
class EncounterEnded(Event):
    led_to: Public[str | None]
