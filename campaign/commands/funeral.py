from campaign.fields import CharacterId, Distinct, ItemId, Name, Several, Text
from campaign.play.command import Command, Telling, command
from campaign.play.scene import Scene, living
from campaign.problems import Refused
from campaign.prose import agreeing, listed, sentence, sentences, tallied
from events.funeral import CharacterDied, CharacterResurrected, FuneralHeld
from events.item import ItemDestroyed
from projections.state import Character, Item
from projections.views.audience import Audience


@command("declare_death")
class DeclareDeath(Command):
    """Declare a character dead. Until then, one with no hit points is only down."""

    character: CharacterId
    cause: Text | None = None

    def decide(self, scene: Scene) -> Telling:
        fallen = scene.character(self.character)
        if fallen.fate:
            raise Refused(f"{fallen.name} is already dead.")
        scene.record(CharacterDied(character=fallen.id, name=fallen.name, party=fallen.party, cause=self.cause))
        return lambda to: sentence(f"{to.who(fallen)} dies" + (f": {self.cause}" if self.cause else ""))


@command("resurrect")
class Resurrect(Command):
    """Bring one of the dead back to life. After their funeral it is too late."""

    character: CharacterId

    def decide(self, scene: Scene) -> Telling:
        risen = _awaiting_funeral(scene.character(self.character))
        scene.record(CharacterResurrected(character=risen.id, hp=scene.house.resurrection_hp))
        return lambda to: f"{to.who(risen)} returns from the dead."


@command("hold_funeral")
class HoldFuneral(Command):
    """Lay one or more of the dead to rest. `grave_goods` are belongings of theirs, destroyed with the body."""

    characters: Several[CharacterId]
    rites: Name = "a pyre"
    officiant: CharacterId | None = None
    mourners: Distinct[CharacterId] = ()
    offerings: Text | None = None
    eulogy: Text | None = None
    grave_goods: Distinct[ItemId] = ()

    def decide(self, scene: Scene) -> Telling:
        honored = [_awaiting_funeral(scene.character(id)) for id in self.characters]
        officiant = living(scene.character(self.officiant), "officiate") if self.officiant else None
        mourners = [living(scene.character(id), "mourn") for id in self.mourners]
        goods = [self._grave_good(scene, id) for id in self.grave_goods]
        scene.record(
            FuneralHeld(
                characters=self.characters,
                rites=self.rites,
                officiant=self.officiant,
                mourners=self.mourners,
                offerings=self.offerings,
                eulogy=self.eulogy,
                grave_goods=self.grave_goods,
            )
        )
        for item in goods:
            scene.record(ItemDestroyed(item=item.id))

        def tell(to: Audience) -> str:
            seen_mourners, seen_goods = to.who_all(mourners), to.what_all(goods)
            parts = [
                f"{agreeing(to.who_all(honored), 'is', 'are')} laid to rest with {self.rites}",
                officiant and to.sees(officiant.id) and f"{to.who(officiant)} officiates",
                seen_mourners and f"Mourners: {listed(seen_mourners)}",
                self.offerings and f"Offerings: {self.offerings}",
                seen_goods and f"Grave goods: {tallied(seen_goods)}",
                self.eulogy and f"“{self.eulogy}”",
            ]
            return sentences(*parts)

        return tell

    def _grave_good(self, scene: Scene, id: str) -> Item:
        item = scene.item(id)
        if item.owner not in self.characters:
            raise Refused(f"{item.name} belongs to {scene.owner(item).name}. Hand it to one of the dead first.")
        return item


def _awaiting_funeral(character: Character) -> Character:
    if character.fate == "at_rest":
        raise Refused(f"{character.name} has had their funeral. Only undoing it can change that.")
    if character.fate is None:
        raise Refused(f"{character.name} is not dead. Use `declare_death` if they should be.")
    return character
