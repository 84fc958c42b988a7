from attrs import frozen

from campaign.fields import Amount, CharacterId, Name, Positive
from campaign.play.command import Command, Telling, command
from campaign.play.scene import Scene, require_room
from campaign.problems import Invalid, NotFound, Refused
from campaign.spelling import as_known
from campaign.validation import suggestion
from events.resource import ResourceChanged, ResourceRemoved, ResourceSet
from projections.state import Resource
from projections.views.audience import Audience


@frozen(kw_only=True)
class AboutAResource(Command):
    character: CharacterId | None = None

    def held(self, scene: Scene) -> dict[str, Resource]:
        return (scene.own_sheet(self.character) if self.character else scene.state.party).resources

    def existing(self, scene: Scene, typed: str) -> str:
        held = self.held(scene)
        if (name := as_known(typed, held)) not in held:
            fix = f"{suggestion(name, held)} Or add" if held else "Add"
            raise NotFound(f"There is no resource called {name} there. {fix} it with `set_resource`.", field="resource")
        return name

    def holder(self, scene: Scene, to: Audience) -> str:
        return to.who(scene.character(self.character)) if self.character else "The party"


@command("set_resource", sent_by="player")
class SetResource(AboutAResource):
    """Count something, such as gold or spell slots, for a `character` or else for the party.

    It starts full if it has a `max`. Left out, `current` and `max` stay as they were.
    """

    resource: Name
    current: Amount | None = None
    max: Amount | None = None

    def decide(self, scene: Scene) -> Telling:
        held = self.held(scene)
        name = as_known(self.resource, held)
        was = held.get(name, Resource(self.max or 0))
        most = was.max if self.max is None else self.max
        current = was.current if self.current is None else self.current
        if most is not None and current > most:
            if self.current is not None:
                raise Invalid(f"`current` is above the maximum of {most}. Raise `max` too.", field="current")
            current = most
        scene.record(ResourceSet(character=self.character, resource=name, current=current, max=most))
        require_room(len(held), "resources in one place")
        return lambda to: f"{self.holder(scene, to)} has {name}: {current}{'' if most is None else f' of {most}'}."


@command("spend", sent_by="player")
class Spend(AboutAResource):
    """Use up some of a resource of a `character`, or else of the party."""

    resource: Name
    amount: Positive = 1

    def decide(self, scene: Scene) -> Telling:
        name = self.existing(scene, self.resource)
        if (left := self.held(scene)[name].current) < self.amount:
            raise Refused(f"Only {left} {name} is left, and this takes {self.amount}. Spend less.")
        scene.record(ResourceChanged(character=self.character, resource=name, by=-self.amount))
        return lambda to: f"{self.holder(scene, to)} spends {self.amount} {name}."


@command("gain", sent_by="player")
class Gain(AboutAResource):
    """Add to a resource of a `character`, or else of the party, up to its maximum."""

    resource: Name
    amount: Positive = 1

    def decide(self, scene: Scene) -> Telling:
        name = self.existing(scene, self.resource)
        scene.record(ResourceChanged(character=self.character, resource=name, by=self.amount))
        return lambda to: f"{self.holder(scene, to)} gains {self.amount} {name}."


@command("remove_resource", sent_by="player")
class RemoveResource(AboutAResource):
    """Stop counting a resource of a `character`, or else of the party."""

    resource: Name

    def decide(self, scene: Scene) -> Telling:
        name = self.existing(scene, self.resource)
        scene.record(ResourceRemoved(character=self.character, resource=name))
        return lambda to: f"{self.holder(scene, to)} no longer counts {name}."
