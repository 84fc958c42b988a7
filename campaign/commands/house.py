"""Setting house rules, and defining kinds of rest."""

from collections.abc import Iterator, Mapping
from typing import Any, get_type_hints

from campaign.engine.command import Command, Telling, command
from campaign.engine.definitions import FormerName, Replace, name_to_define
from campaign.engine.extensions import Added, Changes, Hooked, not_in_these_rules
from campaign.engine.scene import Scene, require_room
from campaign.problems import Invalid
from campaign.prose import counted, listed
from campaign.wire.fields import Distinct, Name, Positive
from campaign.wire.names import one_of
from events.house import SETTINGS, HouseRulesChanged, RestClaimed, RestDefined, RestRemoved
from events.rulesets import is_kept, rule_set_of
from projections.house import House


@command("set_house_rules")
class SetHouseRules(Command):
    """Change the numbers that the published rules leave open. What has already happened stays as it was."""

    class Hooks(Hooked):
        __slots__ = ()

        def as_recorded(self, scene: Scene, changes: Mapping[str, Any]) -> Changes:
            """The values to store in place of what was typed, for any of the changed settings."""
            return {}

        def as_told(self, scene: Scene, changes: Mapping[str, Any]) -> Changes:
            """The values to tell in the log in place of what is stored, for any of the changed settings."""
            return {}

    @classmethod
    def added_fields(cls) -> Iterator[tuple[str, Added]]:
        for kind in SETTINGS:
            hints, owner = get_type_hints(kind, include_extras=True), rule_set_of(kind)
            for name in kind.__struct_fields__:
                yield name, Added(hints[name] | None, rule_set=owner.name if owner else None)

    @classmethod
    def suggested(cls, scene: Scene) -> Command:
        """Build the command that gives every setting of this campaign its suggested value, if it has one."""
        kept = (kind for kind in SETTINGS if is_kept(kind, scene.rules))
        return cls.with_fields(**{name: value for kind in kept for name, value in kind.suggested.items()})

    def decide(self, scene: Scene) -> Telling:
        if not (changes := self.given()):
            raise Invalid("Name at least one setting, such as `pain_threshold`.")
        scene.record(HouseRulesChanged())
        extensions = self.extensions(SetHouseRules.Hooks, scene.rules)
        for extension in extensions:
            changes |= extension.as_recorded(scene, changes)
        for kind in SETTINGS:
            if own := {name: value for name, value in changes.items() if name in kind.__struct_fields__}:
                if not is_kept(kind, scene.rules):
                    raise not_in_these_rules(min(own))
                scene.record(kind.changed(settings=own))
        if changes.get("initiative", "usual") != "usual":
            scene.parse(changes["initiative"])
        said = changes | {name: value for each in extensions for name, value in each.as_told(scene, changes).items()}
        return lambda to: f"House rules: {self.listed(said)}."


@command("define_rest", label="Define a kind of rest", offered=("rules",))
class DefineRest(Command):
    """Add or change a kind of rest, such as "long", that `heals` all hit points or refills `resources`."""

    name: Name
    hours: Positive
    heals: bool = False
    resources: Distinct[Name] = ()
    former_name: FormerName = None
    replace: Replace = True

    def decide(self, scene: Scene) -> Telling:
        rests = scene.state.get(House).rests
        name, former = name_to_define(self.name, rests, "a kind of rest", self.former_name, self.replace)
        if former:
            scene.record(RestRemoved(name=former))
        if self.former_name or not self.replace:
            scene.record(RestClaimed(name=name, is_new=name not in scene.state.get(House).rests))
        require_room(len(self.resources), "resources in a rest")
        resources = tuple(resource.strip() for resource in self.resources)
        scene.record(RestDefined(name=name, hours=self.hours, heals=self.heals, resources=resources))
        require_room(len(scene.state.get(House).rests), "kinds of rest")
        refilled = [*(["hit points"] if self.heals else []), *resources]
        refills = f", and refills {listed(refilled)}" if refilled else ""
        renamed = f" It was called {former}." if former else ""
        article = "An" if name[0].lower() in "aeio" else "A"
        return lambda to: f"{article} {name} rest takes {counted(self.hours, 'hour')}{refills}.{renamed}"


@command("remove_rest", label="Remove a kind of rest")
class RemoveRest(Command):
    """Remove a kind of rest. Rests that were taken stay as they were."""

    name: Name

    def decide(self, scene: Scene) -> Telling:
        name = one_of(self.name, scene.state.get(House).rests, "name")
        scene.record(RestRemoved(name=name))
        return lambda to: f"A kind of rest is removed: {name}."
