"""Events for reactions, which answer an action that has already landed."""

from events.catalog import Event, event
from events.marks import Internal, OnSheet, Public, SheetOf, Subject


@event("reactions_offered", recap=None)
class ReactionsOffered(Event):
    """How a character could answer the action in the entry at `position`, which is this one."""

    character: SheetOf[str]
    position: Internal[int]
    began: Internal[int]
    """The position of the action's first try."""
    actor: Internal[str]
    actions: Public[tuple[str, ...]]
    targets: Internal[tuple[str, ...]] = ()
    conditions: Internal[tuple[str, ...]] = ()
    """The conditions that the action gave, with their bearers. An entry that ends one rests on the action."""
    resources: Internal[tuple[tuple[str | None, str, int], ...]] = ()
    """The holder, the id and the amount of each resource that the action spent or gave."""


@event("reactions_lapsed", recap=None)
class ReactionsLapsed(Event):
    """The offers to this character and on their actions go, or with None, all of them."""

    character: Internal[str | None] = None
    before: Internal[int | None] = None
    """If set, only offers on actions that began before this position lapse."""
    foes_only: Internal[bool] = False
    """Whether only foes' offers lapse, since what the table didn't see takes nothing from the party."""


@event("reactions_withdrawn", recap=None)
class ReactionsWithdrawn(Event):
    """These ways for a character to answer the action at `position` would now be refused."""

    character: Internal[str]
    position: Internal[int]
    actions: Internal[tuple[str, ...]]


@event("reacted", recap=None)
class Reacted(Event):
    """Each try of an action holds all the reactions to it so far, in order."""

    character: Subject[str]
    action: Public[str]
    level: OnSheet[int | None] = None


@event("health_carried_on", recap=None)
class HealthCarriedOn(Event):
    """A reaction lands after later wounds and healing. This leaves what it would have, had it come before them."""

    character: Internal[str]
    was: Internal[tuple[int, int, int]]
    now: Internal[tuple[int, int, int]]
    """Hit points, temporary ones and stamina."""
