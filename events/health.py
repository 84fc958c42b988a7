from events.catalog import Event, event
from events.marks import OnSheet, Public, Subject


@event("wounded")
class Wounded(Event):
    """Stamina takes up to `threshold` of the amount, which is 0 for a direct wound."""

    character: Subject[str]
    amount: Public[int]
    threshold: OnSheet[int]


@event("healed")
class Healed(Event):
    character: Subject[str]
    amount: Public[int]


@event("rested")
class Rested(Event):
    """`allowance` is the most spent Q'ort that this rest returns."""

    character: Subject[str]
    hours: Public[int]
    allowance: OnSheet[int]
