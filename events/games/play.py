"""Events for setting a game, for what it adds to a sheet, and for taking actions."""

from typing import Annotated

from msgspec import Meta, Struct

from events.catalog import Event, event
from events.games.game import Action, Game
from events.house import Settings, settings
from events.marks import Internal, Named, OnSheet, Public, SheetOf
from events.wording import called


@event("game_set", 2, recap=None, worldwide=True)
class GameSet(Event):
    """`source` is the file as it was written, with its comments."""

    name: Public[str]
    game: Internal[Game]
    source: Internal[str | None]


@event("actions_defined", 2, recap=None)
class ActionsDefined(Event):
    character: SheetOf[str]
    actions: Public[dict[str, Action]]
    are_vetted: Internal[bool] = False
    """Whether a game master or a compendium wrote the actions. Only then may a condition carry them to a foe."""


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


class Handful(Struct, frozen=True, array_like=True, omit_defaults=True):
    faces: tuple[int, ...]
    by_hand: bool = False


@event("action_dice_kept", part_of=Acted)
class ActionDiceKept(Event):
    """All its dice by their places in the action, those that a miss left unused too, for settling it again."""

    dice: Internal[dict[str, Handful]]
    began: Internal[int | None] = None
    """The position of the action's first try, if this is a later one."""
    ignores_unseen: Internal[bool] = False
    """Whether a game master chose what to `ignore`, and so may have meant a secret."""


@settings("game_settings")
class GameSettings(Settings, frozen=True, kw_only=True):
    foes_answer: Annotated[
        bool,
        Meta(description="Whether a roll that is asked of a foe is made at once."),
        called("Foes roll by themselves"),
    ] = False
