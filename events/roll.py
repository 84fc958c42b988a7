from events.catalog import Event, event
from events.marks import Named, Public


@event("dice_rolled")
class DiceRolled(Event):
    """Any throw of dice. Every command that rolls records one, which is how undo knows that dice fell."""

    character: Named[str | None] = None
    expression: Public[str]
    label: Public[str] = ""
    faces: Public[tuple[int, ...]]
    total: Public[int]
    by_hand: Public[bool]


@event("roll_revealed")
class RollRevealed(Event):
    """A public copy of the secret roll at `position`."""

    position: Public[int]
    character: Named[str | None]
    expression: Public[str]
    label: Public[str]
    faces: Public[tuple[int, ...]]
    total: Public[int]
    by_hand: Public[bool]
