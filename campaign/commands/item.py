from typing import Any, Literal

from campaign import limits
from campaign.fields import Amount, ByName, CharacterId, Expression, ItemId, Name, NewId, Number, Positive, Text
from campaign.play.command import Command, Telling, Told, command
from campaign.play.scene import Scene, living
from campaign.problems import Invalid, Refused
from events.item import ItemAdded, ItemDestroyed, ItemGiven, ItemMoved, Place
from projections.views.audience import Audience

# The first trait of each kind is required.
_TRAITS = {
    "bow": ("draw", "str_bonus", "aim_bonus", "range_bonus", "acts_as_draw", "thresholds"),
    "arrow": ("grains", "acts_as_grains"),
    "weapon": ("damage", "impact", "finds_gaps", "thresholds"),
    "gear": (),
}
_MAGIC = {"str_bonus", "aim_bonus", "range_bonus", "acts_as_draw", "acts_as_grains"}
_ARRIVAL = {"carried": "is carried again", "loosed": "is loosed", "lost": "is lost"}


@command("add_item", sent_by="player")
class AddItem(Command):
    """Give a character something new: a `bow`, an `arrow`, a `weapon` or plain `gear`."""

    id: NewId | None = None
    owner: CharacterId
    name: Name
    kind: Literal["gear", "bow", "arrow", "weapon"]
    gm_notes: Text | None = None
    draw: Positive | None = None
    str_bonus: Number | None = None
    aim_bonus: Number | None = None
    range_bonus: Amount | None = None
    acts_as_draw: Positive | None = None
    grains: Positive | None = None
    acts_as_grains: Positive | None = None
    damage: Expression | None = None
    impact: Amount | None = None
    finds_gaps: bool | None = None
    thresholds: ByName[Number] | None = None

    def decide(self, scene: Scene) -> Telling:
        traits = self._traits()
        owner = scene.own_character(self.owner)
        if traits.keys() & _MAGIC:
            scene.require_gm("add magic gear")
        if self.gm_notes:
            scene.require_gm("write `gm_notes`")
        if len(scene.state.items) >= limits.ITEMS:
            raise Refused(f"A campaign holds {limits.ITEMS:,} items at most. Destroy some first.")
        id = scene.fresh_id(self.id, scene.state.items)
        scene.record(
            ItemAdded(item=id, owner=owner.id, name=self.name, kind=self.kind, traits=traits, gm_notes=self.gm_notes)
        )
        item = scene.state.items[id]
        return lambda to: Told(f"{to.who(owner)} gains {to.what(item)}.", {"id": id})

    def _traits(self) -> dict[str, Any]:
        own = _TRAITS[self.kind]
        given = {name: getattr(self, name) for names in _TRAITS.values() for name in names}
        for name, value in given.items():
            if value is not None and name not in own:
                raise Invalid(f"`{name}` doesn't apply to the kind `{self.kind}`. Leave it out.", field=name)
        if own and given[own[0]] is None:
            raise Invalid(f"The kind `{self.kind}` needs `{own[0]}`. Add it.", field=own[0])
        return {name: given[name] for name in own if given[name] is not None}


@command("move_item", sent_by="player")
class MoveItem(Command):
    """Put an item in another `place`, or hand it to another `owner`."""

    item: ItemId
    place: Place | None = None
    owner: CharacterId | None = None

    def decide(self, scene: Scene) -> Telling:
        if self.place is None and self.owner is None:
            raise Invalid("Say where the item goes, with `place` or `owner`.", field="place")
        item = scene.own_item(self.item)
        giver = scene.owner(item)
        if item.place == "lost":
            scene.require_gm("find a lost item")
        if not scene.actor.is_gm:
            living(giver, "move their gear")
        receiver = scene.character(self.owner) if self.owner else giver
        if receiver is giver and self.place is None:
            raise Refused(f"{giver.name} already has {item.name}. Name another owner.")
        if receiver is not giver:
            scene.record(ItemGiven(item=item.id, giver=giver.id, owner=receiver.id))
        if self.place:
            scene.record(ItemMoved(item=item.id, place=self.place))

        def tell(to: Audience) -> str:
            arrival = _ARRIVAL[item.place]
            if receiver is giver:
                return f"{to.who(giver)}'s {to.what(item)} {arrival}."
            then = f", and it {arrival}" if self.place not in (None, "carried") else ""
            return f"{to.what(item)} passes from {to.who(giver)} to {to.who(receiver)}{then}."

        return tell


@command("destroy_item", sent_by="player")
class DestroyItem(Command):
    """Destroy an item for good. Any Q'ort bound in it returns to its source."""

    item: ItemId

    def decide(self, scene: Scene) -> Telling:
        item = scene.own_item(self.item)
        owner = scene.owner(item)
        if item.place == "lost":
            scene.require_gm("destroy a lost item")
        if not scene.actor.is_gm:
            living(owner, "destroy their gear")
        scene.record(ItemDestroyed(item=item.id))
        return lambda to: f"{to.who(owner)}'s {to.what(item)} is destroyed."
