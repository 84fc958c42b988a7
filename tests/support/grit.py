"""A rule set in the patterns that the manual of the first kit showed, which must go on working."""

from typing import Annotated

from attrs import frozen

from campaign.rulesets import kit
from campaign.rulesets.kit import CharacterId, Command, Extension, among, command, extends


@kit.event("grit_begun", part_of=kit.CharacterCreated)
class GritBegun(kit.Event):
    character: kit.Subject[str]
    grit: kit.OnSheet[int]


@kit.event("grit_gained", recap=None)
class GritGained(kit.Event):
    character: kit.SheetOf[str]
    grit: kit.Public[int]


@kit.record("grit", of=kit.Character, always=True)
class Grit(kit.Record, kw_only=True):
    grit: kit.OnSheet[int] = 0


kit.fit(GritGained)(kit.character_lives)


@kit.fold(GritBegun, GritGained)
def toughen(state, event):
    state.change(Grit, event.character).grit += event.grit


@extends(kit.CreateCharacter)
class NewGrit(Extension):
    grit: kit.Amount = 0

    def decide(self, scene, subject):
        scene.record(GritBegun(character=subject.id, grit=self.grit))


@extends(kit.EditCharacter)
class MoreGrit(Extension):
    grit: kit.Amount | None = None

    def check(self, scene, subject):
        if self.grit == 13:
            raise kit.Refused("That is unlucky.")

    def decide(self, scene, subject):
        if self.grit:
            scene.record(GritGained(character=subject.id, grit=self.grit))
            return {"grit": scene.state.get(Grit, subject.id).grit}
        return None


@command("steel", sent_by="player")
class Steel(Command):
    """Gain grit."""

    character: CharacterId

    def decide(self, scene):
        character = kit.living(scene.character(self.character), "steel themselves")
        scene.record(GritGained(character=character.id, grit=1))
        return lambda to: f"{to.who(character)} gains grit."


@frozen(kw_only=True)
class Recruit:
    character: Annotated[CharacterId, among("living")]
    extra_laps: Annotated[int | None, kit.gm_only("add laps")] = None


@command("drill", sent_by="player")
class Drill(Command):
    """Characters in every shape of field."""

    recruits: tuple[Recruit, ...] = ()
    laps: dict[CharacterId, int] | None = None
    partners: dict[str, CharacterId] | None = None
    pair: tuple[int, CharacterId] | None = None
    friend: Annotated[CharacterId, among("ally")] | None = None
    onlooker: Annotated[CharacterId | None, among("any")] = None
    in_the_rain: Annotated[bool, kit.gm_only("choose the weather")] = False

    def decide(self, scene):
        scene.record(GritGained(character="mira", grit=1))
        return lambda to: "They drill."


GRIT = kit.RuleSet(name="grit", title="Grit", about="Toughness.", packages=[__name__])
