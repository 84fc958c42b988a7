"""A rule set in the patterns that the manual of the first kit showed, which must go on working."""

from campaign.rulesets import kit
from campaign.rulesets.kit import Extension, extends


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


GRIT = kit.RuleSet(name="grit", title="Grit", about="Toughness.", packages=[__name__])
