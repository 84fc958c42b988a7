"""Events for dice, and for what they decide."""

from events.catalog import Event, event
from events.marks import Named, OfAnyone, Public


@event("dice_rolled", recap=None)
class DiceRolled(Event):
    """Any throw of dice. Every command that rolls records one, which is how undo knows that dice fell."""

    character: Named[str | None] = None
    expression: Public[str]
    label: Public[str] = ""
    faces: Public[tuple[int, ...]]
    total: Public[int]
    by_hand: Public[bool]


@event("roll_revealed", recap=None)
class RollRevealed(Event):
    """A public copy of the secret roll at `position`."""

    position: Public[int]
    character: Named[str | None]
    expression: Public[str]
    label: Public[str]
    faces: Public[tuple[int, ...]]
    total: Public[int]
    by_hand: Public[bool]


@event("result_revealed", recap=None)
class ResultRevealed(Event):
    """How the secret check or action at `position` turned out. Its dice are events of their own."""

    position: Public[int]
    character: Named[str]
    success: Public[bool]


@event("contested", 2, recap=None)
class Contested(Event):
    """A check, a maneuver or an attack. Its dice and what it led to are events of their own.

    A part holds the `request`: the command without its dice, from which it can be tried again.
    """

    character: Named[str]
    target: Named[str | None]
    action: Public[str]
    success: Public[bool]
    gear: tuple[str, ...]
    """The items that the character had to be carrying."""

    @property
    def contestants(self) -> OfAnyone[list[str]]:
        return [self.character, self.target] if self.target else [self.character]


@event("result_overruled", recap=None)
class ResultOverruled(Event):
    success: bool | None
    damage: int | None
    reason: str | None
