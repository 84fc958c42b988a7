"""Events for a sheet's own effects, and for the rolls that are asked of a character."""

from typing import Literal

from events.catalog import Event, event
from events.games.game import Action, BaseEffect, Effect
from events.marks import Internal, Public, SheetOf, Subject
from events.turns import ConditionBegan

EffectKind = Literal["feature", "condition"]


@event("effect_defined", recap=None)
class EffectDefined(Event):
    """A feature counts from now on. A condition is for the sheet to take, or for its actions to give."""

    character: SheetOf[str]
    name: Public[str]
    kind: Public[EffectKind]
    effect: Public[Effect]
    by_player: Internal[bool] = False


@event("effect_removed", recap=None)
class EffectRemoved(Event):
    character: SheetOf[str]
    name: Public[str]
    kind: Public[EffectKind]


@event("condition_fixed", part_of=ConditionBegan)
class ConditionFixed(Event):
    """What a condition takes from its source as it begins."""

    character: Internal[str]
    id: Internal[str]
    numbers: Internal[dict[str, int]]
    effect: Internal[Effect | None] = None
    """The source's own definition, if the game has none."""
    more: Internal[BaseEffect | None] = None
    """What the action that gave the condition adds to its definition."""
    actions: Internal[dict[str, Action]] = {}
    """The source's own actions that the condition sets off or grants."""
    reads_a_foe: Internal[bool] = False
    """Whether the numbers are from a sheet that the table doesn't see."""


@event("condition_released", recap=None)
class ConditionReleased(Event):
    """It has ended with what sustained it, in an entry of which the table sees nothing else. It changes nothing."""

    character: Subject[str]


@event("hit_points_followed", recap=None)
class HitPointsFollowed(Event):
    """Their maximum follows their effects as those now stand. It holds no number, which an undo would make stale."""

    character: Internal[str]
    is_counted: Internal[bool] = False
    """Whether the maximum that the character was created with already includes their effects."""


@event("roll_asked", recap=None)
class RollAsked(Event):
    character: SheetOf[str]
    ask: Internal[str]
    action: Public[str]
    value: Public[str | None] = None
    is_set_off: Internal[bool] = False
    """Whether an effect asks, and not a game master."""
    condition: Internal[str | None] = None
    """The id of the condition that the request ends with."""
    numbers: Internal[dict[str, int]] = {}
    reads_a_foe: Internal[bool] = False
    is_foreign: Internal[bool] = False
    """Whether the effect is from another's sheet, and so means the game's action of that name."""
    is_unseen: Internal[bool] = False
    """Whether the effect is one that the table can't see."""


@event("ask_closed", recap=None)
class AskClosed(Event):
    """It is answered by the action that follows, or else dismissed."""

    character: SheetOf[str]
    ask: Internal[str]
