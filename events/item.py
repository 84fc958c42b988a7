from typing import Any, Literal

from events.catalog import Event, event
from events.marks import Gear, Named, Public

Place = Literal["carried", "loosed", "lost"]


@event("item_added")
class ItemAdded(Event):
    item: Gear[str]
    owner: Named[str]
    name: Public[str]
    kind: Public[str]
    traits: Public[dict[str, Any]]
    gm_notes: str | None


@event("item_moved")
class ItemMoved(Event):
    item: Gear[str]
    place: Public[Place]


@event("item_given")
class ItemGiven(Event):
    item: Gear[str]
    giver: Named[str]
    owner: Named[str]


@event("item_destroyed")
class ItemDestroyed(Event):
    item: Gear[str]
