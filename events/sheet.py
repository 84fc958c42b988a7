"""Events for a sheet's numbers, and for resources: whatever a table counts. The party's have no `character`."""

from typing import Literal

from events.catalog import LOOT, Event, event
from events.ids import id_for
from events.marks import Internal, OfClock, Public, SheetOf


@event("sheet_edited", 2, recap=None)
class SheetEdited(Event):
    """`hp` and `stamina` are maximums. What is left out stays, and what is `cleared` goes back to the house rule."""

    character: SheetOf[str]
    hp: Public[int | None] = None
    stamina: Public[int | None] = None
    pain_threshold: Public[int | None] = None
    cleared: Public[tuple[str, ...]] = ()
    forgets: Internal[bool] = False
    """Whether wounds that a lower maximum can't show are gone for good, as they were in format 1."""


@event("values_set", 2, recap=None)
class ValuesSet(Event):
    character: SheetOf[str]
    attributes: Public[dict[str, int]]
    removed: Public[tuple[str, ...]]


@event("values_overruled", 2, recap=None)
class ValuesOverruled(Event):
    """Current values, set outright."""

    character: SheetOf[str]
    hp: Public[int | None] = None
    temp_hp: Public[int | None] = None
    stamina: Public[int | None] = None
    reason: str | None = None


Basis = Literal["own", "kept", "unsaid"]
"""Where a maximum comes from. The sheet's `own` wins over the game's formula, and one that is `kept` gives way to it.

Format 2 left that `unsaid`, so there a maximum is the sheet's own unless it equals what the formula gave.
"""


class AboutAResource(Event):
    character: SheetOf[str | None]
    resource: Public[str]
    in_secret: Internal[bool | None] = False
    """Whether the secret resource of that name is meant. None is from format 2, which had only one of a name."""

    @property
    def id(self) -> str:
        return id_for(self.resource, secret=bool(self.in_secret))

    @property
    def clock(self) -> OfClock[str | None]:
        return None if self.character else self.id


@event("resource_set", 2, recap=None)
class ResourceSet(AboutAResource):
    current: Public[int]
    max: Public[int | None]
    basis: Internal[Basis | None] = None
    """None if the event leaves the maximum as it is."""
    begins: Internal[bool] = False


@event("resource_marked", 2, recap=None)
class ResourceMarked(AboutAResource):
    """A `track` is filled where another resource is used up. A `secret` one is the game master's."""

    track: Public[bool | None] = None
    secret: bool | None = None
    formerly: Internal[str | None] = None
    """The resource's previous id, if this event reveals or hides it."""
    by_player: Internal[bool] = False


@event("resource_capped", 2, recap=None)
class ResourceCapped(AboutAResource):
    """A new maximum. What it cuts off comes back if it is raised again before the resource is used."""

    max: Public[int]
    basis: Internal[Basis | None] = "own"
    """None if the event only repeats the current maximum."""


@event("resource_uncapped", 2, recap=None)
class ResourceUncapped(AboutAResource):
    """The sheet's own maximum goes. What is left is none at all, or else the game's."""

    to_the_games: Internal[bool] = False


@event("resource_awarded", 2, recap=LOOT)
class ResourceAwarded(AboutAResource):
    by: Public[int]
    may_begin: Internal[bool] = False
    """Whether the award creates the resource if need be, so that no award of gold rests on an earlier one."""


@event("coins_changed", recap=None)
class CoinsChanged(Event):
    """Before a split, some coins became smaller ones. `by` is how many more there are of each."""

    by: Public[dict[str, int]]


@event("resource_changed", 2, recap=None)
class ResourceChanged(AboutAResource):
    """`by` is what was really gained or spent, so the log adds up."""

    by: Public[int]
    is_counted: Internal[bool] = False
    """Whether the fold skips this change. Format 2 recorded what a rise in the game's maximum gave, now computed."""


@event("resources_refilled", recap=None)
class ResourcesRefilled(Event):
    """Whichever of these the holder has, in any letter case."""

    character: SheetOf[str | None]
    resources: Public[tuple[str, ...]]


@event("resource_removed", 2, recap=None)
class ResourceRemoved(AboutAResource):
    pass
