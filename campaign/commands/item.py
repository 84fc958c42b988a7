from campaign.fields import CharacterId, ItemId
from campaign.play.command import Command, Telling, command
from campaign.play.scene import Scene, living
from campaign.problems import Invalid, Refused
from events.item import ItemDestroyed, ItemGiven, ItemMoved, Place
from projections.views.audience import Audience

_ARRIVAL = {"carried": "is carried again", "loosed": "is loosed", "lost": "is lost"}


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
