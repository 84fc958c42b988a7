"""The shop that the party is in."""

from msgspec.structs import replace

from events.marks import Internal, Public
from events.shop import ItemsSold, ShopClosed, ShopOpened, ShopStocked, Ware, WareBought
from projections.fold import fit, fold, rests_on_nothing
from projections.records import Record, record, shown
from projections.state import State
from projections.views.marked import Json
from projections.views.sight import Sight


@record(
    "shop",
    single=True,
    words={"pays": "share of its worth that it pays", "wares.*": "{}", "wares.*.price": "price of {}"}
    | {"wares.*.stock": "{} in stock", "wares.*.description": None},
)
class Shop(Record, kw_only=True):
    name: Public[str]
    pays: Public[float]
    currency: Public[str | None] = None
    """The resource that it takes, in a game without coins."""
    stocked: Internal[dict[str, Ware]] = {}


@shown(Shop)
def wares(sight: Sight, shop: Shop) -> Public[dict[str, Json]]:
    return {name: _show_ware(ware) for name, ware in shop.stocked.items()}


def _show_ware(ware: Ware) -> Json:
    facts = {"price": ware.price, "stock": ware.stock, "description": ware.traits.get("description")}
    return {name: value for name, value in facts.items() if value is not None}


rests_on_nothing(ShopOpened)


@fold(ShopOpened)
def open_up(state: State, event: ShopOpened) -> None:
    state.put(Shop(name=event.name, pays=event.pays, currency=event.currency))


@fit(ShopStocked, ShopClosed, ItemsSold)
def is_open(state: State, event: ShopStocked | ShopClosed | ItemsSold) -> bool:
    return state.find(Shop) is not None


@fold(ShopStocked)
def stock(state: State, event: ShopStocked) -> None:
    shop = state.change(Shop)
    shop.stocked = {name: ware for name, ware in shop.stocked.items() if name not in event.withdrawn} | event.wares


@fold(ShopClosed)
def close(state: State, event: ShopClosed) -> None:
    state.drop(state[Shop][""])


@fit(WareBought)
def is_on_offer(state: State, event: WareBought) -> bool:
    ware = shop.stocked.get(event.ware) if (shop := state.find(Shop)) else None
    return ware is not None and ware.price == event.price and (ware.stock is None or event.count <= ware.stock)


@fold(WareBought)
def sell_off(state: State, event: WareBought) -> None:
    if (ware := state[Shop][""].stocked[event.ware]).stock is not None:
        state.change(Shop).stocked[event.ware] = replace(ware, stock=ware.stock - event.count)
