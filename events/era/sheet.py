"""What Era adds to a sheet, an archer's effort, and defining armor."""

from events.catalog import Event, event
from events.character import CharacterCreated
from events.marks import OnSheet, Public, SheetOf, Subject
from events.sheet import SheetEdited, ValuesOverruled


@event("era_sheet_begun", part_of=CharacterCreated)
class EraSheetBegun(Event):
    character: Subject[str]
    qort: OnSheet[int]
    qort_recovery: OnSheet[int | None]
    qort_progression: OnSheet[int]
    magic_user: OnSheet[bool]
    armor: OnSheet[str]


@event("era_sheet_edited", part_of=SheetEdited)
class EraSheetEdited(Event):
    character: SheetOf[str]
    qort: Public[int | None] = None
    qort_recovery: Public[int | None] = None
    qort_progression: Public[int | None] = None
    magic_user: Public[bool | None] = None
    armor: Public[str | None] = None


@event("era_values_overruled", part_of=ValuesOverruled)
class EraValuesOverruled(Event):
    character: SheetOf[str]
    fatigue: Public[int | None] = None
    spent_qort: Public[int | None] = None


@event("fatigued", recap=None)
class Fatigued(Event):
    character: SheetOf[str]
    dyne: Public[int]


@event("effort_spent", recap=None)
class EffortSpent(Event):
    """An arrow in a round of an encounter. `most` is what a round allowed then, or 0 if there was no limit."""

    character: str
    dyne: int
    round: int
    most: int


@event("armor_defined", recap=None, worldwide=True)
class ArmorDefined(Event):
    """A new armor is usually a foe's, so the table isn't told."""

    name: str
    soak: str
