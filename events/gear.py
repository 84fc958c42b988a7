"""Events for items: adding, moving, wearing, giving, hiding, identifying and destroying them."""

from typing import Any, Literal

from events.catalog import LOOT, STORY, Event, event
from events.marks import Gear, Internal, Named, Public

Place = Literal["carried", "loosed", "lost"]


@event("item_added", 2, recap=LOOT)
class ItemAdded(Event):
    """One without an `owner` is in the party's stash."""

    item: Gear[str]
    owner: Named[str | None]
    name: Public[str]
    kind: Public[str]
    traits: Public[dict[str, Any]]
    hidden: bool
    gm_notes: str | None


@event("item_moved", recap=None)
class ItemMoved(Event):
    item: Gear[str]
    place: Public[Place]


@event("item_worn", recap=None)
class ItemWorn(Event):
    """It is put on, or taken off."""

    item: Gear[str]
    owner: Internal[str]
    worn: Public[bool]


@event("item_given", 2, recap=LOOT)
class ItemGiven(Event):
    item: Gear[str]
    giver: Named[str | None]
    owner: Named[str | None]


@event("item_destroyed", 2, recap=STORY)
class ItemDestroyed(Event):
    item: Gear[str]
    used_by: Internal[str | None] = None
    """If the item was used up, the character who had to have it."""


@event("item_edited", recap=None)
class ItemEdited(Event):
    """A trait that is None goes."""

    item: Gear[str]
    name: Public[str | None]
    traits: Public[dict[str, Any]]


@event("item_annotated", recap=None)
class ItemAnnotated(Event):
    item: str
    gm_notes: str | None


@event("item_hidden", recap=None)
class ItemHidden(Event):
    item: str


@event("item_revealed", recap=LOOT)
class ItemRevealed(Event):
    item: Gear[str]


@event("item_veiled", recap=None)
class ItemVeiled(Event):
    """What an unidentified item really is. The table can't even tell that there is more to it."""

    item: str
    true_name: str
    traits: dict[str, Any]


@event("item_identified", recap=STORY)
class ItemIdentified(Event):
    item: Gear[str]
    name: Public[str]
