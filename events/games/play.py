"""Setting a game, what it adds to a sheet, and acting."""

from events.catalog import Event, event
from events.games.game import Action, Game
from events.marks import Internal, Named, OnSheet, Public, SheetOf


@event("game_set", recap=None)
class GameSet(Event):
    """`source` is the file as it was written, with its comments."""

    name: Public[str]
    game: Internal[Game]
    source: Internal[str | None]


@event("actions_defined", recap=None)
class ActionsDefined(Event):
    character: SheetOf[str]
    actions: Public[dict[str, Action]]


@event("action_claimed", recap=None)
class ActionClaimed(Event):
    """The definition that follows was meant as a change to one of this name, or as a new one, and rests on that."""

    character: str
    action: str
    is_new: bool


@event("action_removed", recap=None)
class ActionRemoved(Event):
    character: SheetOf[str]
    action: Public[str]


@event("text_set", recap=None)
class TextSet(Event):
    character: SheetOf[str]
    text: Public[dict[str, str]]
    removed: Public[tuple[str, ...]] = ()


@event("damage_taken_set", recap=None)
class DamageTakenSet(Event):
    """A multiplier of 1 takes a type of damage off the sheet."""

    character: SheetOf[str]
    damage_taken: Public[dict[str, float]]


@event("rolls_saved", recap=None)
class RollsSaved(Event):
    character: SheetOf[str]
    rolls: Public[tuple[str, ...]]
    removed: Public[tuple[str, ...]] = ()


@event("acted", recap=None)
class Acted(Event):
    """`results` are by target. The dice, the cost and the wounds are events of their own."""

    character: SheetOf[str]
    action: OnSheet[str]
    results: Named[dict[str, str | None]]
