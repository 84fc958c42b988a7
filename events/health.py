from events.catalog import Event, event
from events.marks import OnSheet, Public, SheetOf, Subject


@event("wounded")
class Wounded(Event):
    """Temporary hit points go first. Stamina then takes up to `threshold`, unless the wound is `direct`."""

    character: Subject[str]
    amount: Public[int]
    threshold: OnSheet[int]
    direct: Public[bool]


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
    heals: Public[bool]


@event("temp_hp_granted")
class TempHpGranted(Event):
    character: SheetOf[str]
    amount: Public[int]


@event("winded")
class Winded(Event):
    """A loss of stamina that never reaches hit points."""

    character: SheetOf[str]
    stamina: Public[int]


@event("fatigued")
class Fatigued(Event):
    character: SheetOf[str]
    dyne: Public[int]
