from events.catalog import Event, event
from events.marks import Public, Subject


@event("condition_began")
class ConditionBegan(Event):
    character: Subject[str]
    condition: Public[str]
    rounds: Public[int | None] = None


@event("conditions_ended")
class ConditionsEnded(Event):
    """Whichever of these the character has."""

    character: Subject[str]
    conditions: Public[tuple[str, ...]]
