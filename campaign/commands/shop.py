"""A shop, and buying and selling there."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Annotated

from attrs import frozen
from msgspec import Meta, structs

from campaign import limits
from campaign.commands.gear import Stack, called_together, require_a_hand_in_the_stash, stack_of
from campaign.commands.stacks import StackCommand
from campaign.engine.command import Command, Telling, Told, command
from campaign.engine.extensions import Hooked
from campaign.engine.money import Coin, Money, exact
from campaign.engine.rulesets import coins_in
from campaign.engine.scene import Scene, living, require_room
from campaign.problems import Invalid, NotFound, Refused
from campaign.prose import counted, listed, sentence
from campaign.wire.fields import Amount, CharacterId, Count, Distinct, ItemId, Name, Reach, Share, Text, among, gm_only
from campaign.wire.names import as_known, suggestion
from events.gear import ItemAdded, ItemDestroyed
from events.ids import is_secret
from events.sheet import ResourceAwarded, ResourceChanged
from events.shop import ItemsSold, ShopClosed, ShopOpened, ShopStocked, Ware, WareBought
from events.wording import called
from projections.resources import holder, resources_of
from projections.shop import Shop
from projections.state import Resource
from projections.views.sight import is_sheet_seen

_USUAL_CURRENCY = "gold"
_NAMED_AT_MOST = 8


@command("open_shop", label="Open a shop", offered=("party",))
class OpenShop(Command):
    """Let the party buy and sell, until you close it. For what it buys, it `pays` a share of the item's `value`.

    It takes the game's coins. In a game without any it takes a `currency`, which is gold unless you name another.
    """

    name: Name
    pays: Annotated[Share, called("Share of an item's worth that it pays")] = 0.5
    currency: Name | None = None

    def decide(self, scene: Scene) -> Telling:
        currency = self.currency or (None if coins_in(scene) else _USUAL_CURRENCY)
        scene.record(ShopOpened(name=self.name, pays=self.pays, currency=currency))
        return lambda to: sentence(f"A shop is open: {self.name}")


@frozen(kw_only=True)
class NewWare:
    """A copy of an `item`, or else the compendium's gear of that `name`, or else plain gear. Its price is its value."""

    name: Name | None = None
    price: Reach | None = None
    stock: Annotated[Amount, Meta(description="Without it, the shop never runs out.")] | None = None
    description: Text | None = None
    item: Annotated[ItemId | None, called("A copy of")] = None


@command("stock_shop", label="Add wares to the shop", runs_alone=True)
class StockShop(Command):
    """Put `wares` on offer, each in the place of any of its name, and `withdraw` others."""

    wares: Annotated[tuple[NewWare, ...], Meta(max_length=limits.WARES)] = ()
    withdraw: Distinct[Name] = ()

    class Hooks(Hooked):
        __slots__ = ()

        def more_wares(self, scene: Scene) -> Mapping[str, Ware]:
            """The wares that this extension's own fields ask for, by name."""
            return {}

        def ware_called(self, scene: Scene, name: str) -> tuple[str, Ware] | None:
            """Look up a ware, and return its proper name with it. A ware with no value has the price -1."""
            return None

    def decide(self, scene: Scene) -> Telling:
        shop, extensions = _open(scene), self.extensions(StockShop.Hooks, scene.rules)
        wares = {name: ware for each in extensions for name, ware in each.more_wares(scene).items()}
        wares |= (self._ware(scene, shop, each, extensions) for each in self.wares)
        withdrawn = tuple(_ware_called(shop, name)[0] for name in self.withdraw)
        if not (wares or withdrawn):
            raise Invalid("Give some `wares`, or names to `withdraw`.", field="wares")
        scene.record(ShopStocked(wares=wares, withdrawn=withdrawn))
        require_room(len(shop.stocked), "wares in a shop", limits.WARES)
        offers = f"offers {_some(wares)}" if wares else None
        news = listed(filter(None, (offers, withdrawn and f"no longer offers {_some(withdrawn)}")))
        return lambda to: sentence(f"{shop.name} {news}")

    def _ware(self, scene: Scene, shop: Shop, new: NewWare, extensions: Iterable[Hooks]) -> tuple[str, Ware]:
        if new.item:
            item = scene.item(new.item)
            if item.true_name:
                raise Refused(f"{item.name} is unidentified, and a copy would tell what it is. Identify it first.")
            name, ware = new.name or item.name, Ware(item.traits.get("value", -1), item.kind, dict(item.traits))
        elif new.name is None:
            raise Invalid("Each of `wares` needs a `name` or an `item`.", field="wares")
        elif (name := as_known(new.name, shop.stocked)) in shop.stocked:
            ware = shop.stocked[name]
        else:
            known = (each.ware_called(scene, name) for each in extensions)
            name, ware = next(filter(None, known), (name, Ware(-1)))
        if (price := ware.price if new.price is None else new.price) < 0:
            raise Invalid(f"{name} has no value to go by. Give it a price.", field="wares")
        traits = (
            {"value": _plainly(price)} | ware.traits | ({"description": new.description} if new.description else {})
        )
        return as_known(name, shop.stocked), structs.replace(ware, price=float(price), traits=traits, stock=new.stock)


def _plainly(number: float) -> float:
    return int(number) if float(number).is_integer() else number


def _some(names: Iterable[str]) -> str:
    every = list(names)
    return counted(len(every), "ware") if len(every) > _NAMED_AT_MOST else listed(every)


@command("close_shop", label="Close the shop")
class CloseShop(Command):
    """End the buying and selling."""

    def decide(self, scene: Scene) -> Telling:
        shop = _open(scene)
        scene.record(ShopClosed())
        return lambda to: sentence(f"{shop.name} closes")


@command("buy", sent_by="player")
class Buy(Command):
    """Buy a `ware` for a `character`, with their own coins or `from_purse`. Without one, it is for the stash.

    Give the `price` that you saw, and it is refused if that has changed.
    """

    ware: Name
    character: Annotated[CharacterId, among("own", "sheet", "living")] | None = None
    count: Annotated[Count, called("How many")] = 1
    from_purse: Annotated[bool, called("Pay from the party's purse")] = False
    price: Annotated[Reach | None, called("Price seen")] = None

    def decide(self, scene: Scene) -> Telling:
        shop = _open(scene)
        name, ware = _ware_called(shop, self.ware)
        buyer = living(scene.own_sheet(self.character), "buy anything") if self.character else None
        payer = None if self.from_purse else self.character
        if payer is None:
            require_a_hand_in_the_stash(scene)
        if self.price not in (None, ware.price):
            raise Refused(f"The price of {name} has changed. Look again.")
        if ware.stock is not None and ware.stock < self.count:
            raise Refused(f"{shop.name} has {f'only {ware.stock}' if ware.stock else 'none'} of {name} left.")
        scene.require_room_for_items(self.character, self.count)
        till = _Till(scene, shop, payer)
        scene.record(WareBought(ware=name, count=self.count, price=ware.price))
        cost = till.take(exact(ware.price) * self.count)
        ids = [scene.fresh_id(None) for _ in range(self.count)]
        for id in ids:
            scene.record(
                ItemAdded(
                    item=id,
                    owner=self.character,
                    name=name,
                    kind=ware.kind,
                    traits=ware.traits,
                    hidden=False,
                    gm_notes=None,
                )
            )
        if buyer and not is_sheet_seen(buyer):
            scene.whisper()
        bought, purse = [scene.state.items[id] for id in ids], " from the purse" * bool(buyer and self.from_purse)
        return lambda to: Told(
            f"{to.who(buyer) if buyer else 'The party'} buys {called_together(to, bought)} for {cost}{purse}.",
            {"id": ids[0], "ids": ids},
        )


@command("sell", sent_by="player")
class Sell(StackCommand):
    """Sell an item, or a `count` of them, to the shop. The coins go to its owner, or for the stash's to the purse.

    A game master can give the `price` of one, in place of the shop's share of its `value`.
    """

    item: ItemId
    count: Annotated[Stack, called("How many")] = 1
    price: Annotated[Reach | None, gm_only("name a price")] = None

    def decide(self, scene: Scene) -> Telling:
        shop = _open(scene)
        item, *_ = stack = stack_of(scene, self.meant(scene, self.item), self.count, "sell their gear")
        seller = scene.state.characters.get(item.owner or "")
        if item.place != "carried":
            raise Refused(f"{item.name} is {item.place}. Have it carried again first.")
        if self.price is None and not item.traits.get("value"):
            raise Refused(f"{item.name} has no value to go by. Ask the game master to name a price.")
        each = exact(item.traits["value"]) * exact(shop.pays) if self.price is None else exact(self.price)
        scene.record(ItemsSold(items=tuple(each.id for each in stack)))
        gain = _Till(scene, shop, item.owner).give(each * self.count)
        for sold in stack:
            scene.record(ItemDestroyed(item=sold.id, used_by=sold.owner))
        if item.hidden:
            scene.whisper()
        return lambda to: f"{to.who(seller) if seller else 'The party'} sells {called_together(to, stack)} for {gain}."


def _open(scene: Scene) -> Shop:
    if (shop := scene.state.find(Shop)) is None:
        raise Refused("No shop is open. The game master can open one.")
    return shop


def _ware_called(shop: Shop, typed: str) -> tuple[str, Ware]:
    if (name := as_known(typed, shop.stocked)) not in shop.stocked:
        raise NotFound(f"{shop.name} has no {typed}. {suggestion(typed, shop.stocked)}".strip(), field="ware")
    return name, shop.stocked[name]


class _Till:
    """Moves coins between the shop and a character, or with None the party. Each deal returns its sum in words."""

    def __init__(self, scene: Scene, shop: Shop, character: str | None) -> None:
        self._scene, self._character = scene, character
        coins = {shop.currency: Coin(Fraction(1))} if shop.currency else coins_in(scene)
        self._money = Money(coins or {_USUAL_CURRENCY: Coin(Fraction(1))})
        held = {
            id: each
            for id, each in resources_of(scene.state, holder(scene.state, character)).items()
            if not is_secret(id)
        }
        self._spelling = {coin: as_known(coin, held) for coin in self._money.coins}
        self._held: dict[str, Resource] = {coin: held[id] for coin, id in self._spelling.items() if id in held}

    def take(self, amount: Fraction) -> str:
        money, purse = self._money, {coin: max(0, each.current) for coin, each in self._held.items()}
        price = money.rounded_up(amount)
        if (moves := money.payment(price, purse)) is None:
            whose = self._scene.character(self._character).name if self._character else "The purse"
            has = money.in_words(money.worth(purse))
            raise Refused(f"That costs {money.in_words(price)}. {whose} has {has}.")
        self._move(moves)
        return money.in_words(price)

    def give(self, amount: Fraction) -> str:
        if not (moves := self._money.counted_out(amount, self._held)) and amount:
            raise Refused("That is worth less than the smallest coin. Sell more at once.")
        self._move(moves)
        return self._money.in_words(amount)

    def _move(self, moves: Mapping[str, int]) -> None:
        for coin, by in moves.items():
            name, held = self._spelling[coin], self._held.get(coin)
            if held and held.max is not None and held.current + by > held.max:
                raise Refused(f"There is no room for {by} more {name}. Raise its maximum first.")
            if by < 0:
                self._scene.record(ResourceChanged(character=self._character, resource=name, by=by))
            else:
                self._scene.record(ResourceAwarded(character=self._character, resource=name, by=by, may_begin=True))
