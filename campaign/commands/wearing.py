"""Putting gear on and taking it off."""

from campaign.commands.stacks import StackCommand
from campaign.engine.command import Telling, command
from campaign.engine.scene import Scene, living, require_room
from campaign.problems import Refused
from campaign.wire.fields import ItemId
from events.gear import ItemWorn
from projections.gear import held_by
from projections.state import Item


def wear(scene: Scene, item: Item) -> None:
    owner = scene.owner(item)
    if item.place != "carried":
        raise Refused(f"{item.name} is {item.place}. Have it carried again first.")
    scene.record(ItemWorn(item=item.id, owner=owner.id, worn=True))
    # Hidden items don't count for a player, or the refusal would give them away.
    worn = (id for id in held_by(scene.state, owner.id) if scene.state.items[id].worn and scene.sight.sees_item(id))
    require_room(sum(1 for _ in worn), "things worn by one character")


def _in_hand(scene: Scene, id: str) -> Item:
    item = scene.own_item(id)
    if not scene.actor.is_gm:
        living(scene.owner(item), "change their gear")
    return item


@command("wear", sent_by="player")
class Wear(StackCommand):
    """Put on or take up an item. Any effect that it has works for as long as it is worn."""

    item: ItemId

    def decide(self, scene: Scene) -> Telling:
        item = _in_hand(scene, self.meant(scene, self.item))
        if item.worn:
            raise Refused(f"{item.name} is worn already.")
        wear(scene, item)
        return lambda to: f"{to.who(scene.owner(item))} puts on {to.what(item)}."


@command("take_off", sent_by="player")
class TakeOff(StackCommand):
    """Take off an item that is worn. Handing it over or losing it does so too."""

    item: ItemId

    def decide(self, scene: Scene) -> Telling:
        item = _in_hand(scene, self.meant(scene, self.item))
        if not item.worn:
            raise Refused(f"{item.name} is not worn.")
        scene.record(ItemWorn(item=item.id, owner=scene.owner(item).id, worn=False))
        return lambda to: f"{to.who(scene.owner(item))} takes off {to.what(item)}."
