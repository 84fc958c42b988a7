"""Events for a shop that the party buys from and sells to. The coins and gear that change hands have their own."""

from typing import Any

from msgspec import Struct

from events.catalog import LOOT, STORY, Event, event
from events.marks import Gear, Internal, Public


class Ware(Struct, frozen=True, omit_defaults=True):
    """`price` is in the unit of an item's `value`. Without a `stock`, it never runs out."""

    price: float
    kind: str = "gear"
    traits: dict[str, Any] = {}
    stock: int | None = None


@event("shop_opened", recap=STORY)
class ShopOpened(Event):
    """It takes the place of any that was open."""

    name: Public[str]
    pays: Public[float]
    currency: Public[str | None]


@event("shop_stocked", recap=None, public=True)
class ShopStocked(Event):
    wares: Internal[dict[str, Ware]]
    withdrawn: Internal[tuple[str, ...]]


@event("shop_closed", recap=None, public=True)
class ShopClosed(Event):
    pass


@event("ware_bought", recap=LOOT)
class WareBought(Event):
    ware: Public[str]
    count: Public[int]
    price: Public[float]
    """The price of one unit."""


@event("items_sold", recap=LOOT)
class ItemsSold(Event):
    items: Gear[tuple[str, ...]]
