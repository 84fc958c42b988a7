"""The numbers on a sheet, and the resources that a character or the party counts."""

from collections.abc import Iterator
from itertools import count
from typing import Annotated, Literal

from attrs import Factory, frozen

from campaign.commands.roll import rule_sets_values
from campaign.engine.command import Command, Telling, command
from campaign.engine.extensions import Added, Extension, choices, extensions_of
from campaign.engine.naming import in_the_way, make_room, renumbering
from campaign.engine.scene import Scene, require_room
from campaign.problems import Invalid, NotFound, Refused
from campaign.prose import sentences
from campaign.wire.fields import Amount, ByName, CharacterId, Distinct, Name, Number, OwnSheet, Positive, Text
from campaign.wire.validation import as_known, one_of, suggestion
from events.character import CharacterAnnotated, CharacterRenamed, SideChanged
from events.sheet import (
    ResourceCapped,
    ResourceChanged,
    ResourceMarked,
    ResourceRemoved,
    ResourceSet,
    ResourceUncapped,
    SheetEdited,
    ValuesOverruled,
    ValuesSet,
)
from events.wording import called
from projections.character import Party
from projections.state import Character, Resource
from projections.views.audience import Audience


def _parts(extensions: list[Extension], scene: Scene, character: Character) -> dict[str, object]:
    """Record the rule sets' parts of the event that was just recorded, and return the values that they set."""
    return {name: value for each in extensions for name, value in (each.decide(scene, character) or {}).items()}


@command("edit_character")
class EditCharacter(Command):
    """Rename a character, move them in or out of the party, or change their sheet.

    `hp` and `stamina` are maximums, and wounds stay. `clear` empties the notes, or hands a number back to the house
    rule.
    """

    character: CharacterId
    name: Name | None = None
    party: Annotated[bool | None, called("In the party")] = None
    hp: Annotated[Positive | None, called("Hit points")] = None
    stamina: Amount | None = None
    pain_threshold: Amount | None = None
    gm_notes: Annotated[Text | None, called("Game master's notes")] = None
    clear: Annotated[Distinct[str], called("Leave empty")] = ()

    @classmethod
    def added_fields(cls) -> Iterator[tuple[str, Added]]:
        theirs = dict(super().added_fields())
        clearable = {name: theirs[name].rule_set for each in extensions_of(EditCharacter) for name in each.clearable}
        yield from theirs.items()
        names = choices({"gm_notes": None, "pain_threshold": None} | clearable)
        yield "clear", Added(Annotated[Distinct[names], called("Leave empty")], ())  # type: ignore[valid-type]

    def decide(self, scene: Scene) -> Telling:
        character, given = scene.character(self.character), self.given()
        id, old_name, extensions = character.id, character.name, self.extensions(EditCharacter, scene.rules)
        sheet = {name: value for name, value in given.items() if name in ("hp", "stamina", "pain_threshold")}
        cleared = tuple(name for name in self.clear if name != "gm_notes" and name not in given)
        for extension in extensions:
            extension.check(scene, character)
        renamed = self.name not in (None, old_name)
        moved = _rename(scene, character, self.name) if self.name and renamed else []
        if crossed := self.party not in (None, character.party):
            scene.record(SideChanged(character=id, party=not character.party))
        if sheet or cleared or any(each.given() for each in extensions):
            scene.record(SheetEdited(character=id, **sheet, cleared=cleared))
            sheet |= _parts(extensions, scene, character)
        if annotated := bool(self.gm_notes) or "gm_notes" in self.clear:
            scene.record(CharacterAnnotated(character=id, gm_notes=self.gm_notes))
        for extension in extensions:
            extension.finish(scene, character)
        if not scene.events:
            raise Invalid(f"This changes nothing about {old_name}. Give a new value, such as `name` or `hp`.")

        def tell(to: Audience) -> str:
            who, changes = to.who(character), sheet | dict.fromkeys(cleared, "by the house rule")
            return sentences(
                renamed and f"{to.formerly(character)} is now called {who}",
                renumbering(to, moved),
                crossed and f"{who} {'joins' if character.party else 'leaves'} the party",
                bool(changes) and to.sees_sheet(id) and f"{who} now has {self.listed(changes)}",
                annotated and to.is_gm and f"The notes on {who} are changed",
            )

        return tell


def _rename(scene: Scene, character: Character, name: str) -> list[Character]:
    """Return the hidden who were renumbered to make room."""
    if any(other is not character for other in in_the_way(scene, name, hidden=character.hidden)):
        raise Refused(f"Another character is called {name}. Choose a name of their own.")
    moved = [] if character.hidden else make_room(scene, [name])
    scene.record(CharacterRenamed(character=character.id, name=name))
    return moved


@command("set_values", sent_by="player")
class SetValues(Command):
    """Write named values on a sheet, such as STR or AC, which a roll reads as `@STR`. Or `remove` some by name.

    With `max_hp`, a player can raise their own maximum.
    """

    character: OwnSheet
    attributes: ByName[Number] = Factory(dict)
    remove: Distinct[Name] = ()
    max_hp: Annotated[Positive | None, called("Maximum hit points")] = None

    def decide(self, scene: Scene) -> Telling:
        character, extensions = scene.own_sheet(self.character), self.extensions(SetValues, scene.rules)
        attributes = {as_known(name, character.attributes): value for name, value in self.attributes.items()}
        known = {**rule_sets_values(scene, character), **character.attributes}
        removed = tuple(one_of(name, known, "remove") for name in self.remove)
        for extension in extensions:
            extension.check(scene, (character, removed))
        scene.record(ValuesSet(character=character.id, attributes=attributes, removed=removed))
        values = {**attributes, **_parts(extensions, scene, character)}
        if self.max_hp:
            scene.record(SheetEdited(character=character.id, hp=self.max_hp))
            values["maximum hit points"] = self.max_hp
        for extension in extensions:
            values |= extension.finish(scene, character) or {}
        if not (values or removed):
            raise Invalid("Say what changes, such as a value in `attributes`.", field="attributes")
        require_room(len(character.attributes), "attributes on a sheet")
        changes = [*(f"no {name}" for name in removed), *(f"{name} {value}" for name, value in values.items())]
        return lambda to: f"{to.who(character)} now has {', '.join(changes)}."


@command("overrule")
class Overrule(Command):
    """Set a character's current values outright. Only game masters see the `reason`."""

    character: CharacterId
    hp: Annotated[Amount | None, called("Hit points")] = None
    temp_hp: Annotated[Amount | None, called("Temporary hit points")] = None
    stamina: Amount | None = None
    reason: Name | None = None

    def decide(self, scene: Scene) -> Telling:
        character, extensions = scene.character(self.character), self.extensions(Overrule, scene.rules)
        values = {name: value for name, value in self.given().items() if name in ("hp", "temp_hp", "stamina")}
        require_at_most(character, "hp", self.hp, character.max_hp)
        require_at_most(character, "stamina", self.stamina, character.max_stamina)
        scene.record(ValuesOverruled(character=character.id, **values, reason=self.reason))
        if not (values := values | _parts(extensions, scene, character)):
            raise Invalid("Say which value to set, such as `hp`.", field="hp")
        return lambda to: sentences(
            f"The game master rules that {to.who(character)} has {self.listed(values)}", to.is_gm and self.reason
        )


def require_at_most(character: Character, field: str, value: int | None, most: int) -> None:
    if value is not None and value > most:
        raise Invalid(f"`{field}` can be {most} at most for {character.name}. Raise their maximum first.", field=field)


@frozen(kw_only=True)
class AboutAResource(Command):
    character: OwnSheet | None = None

    def held(self, scene: Scene) -> dict[str, Resource]:
        """Those that the sender knows of."""
        held = (scene.own_sheet(self.character) if self.character else scene.state.get(Party)).resources
        return {name: each for name, each in held.items() if scene.actor.is_gm or not each.secret}

    def existing(self, scene: Scene, typed: str) -> str:
        held = self.held(scene)
        if (name := as_known(typed, held)) not in held:
            fix = f"{suggestion(name, held)} Or add" if held else "Add"
            raise NotFound(f"There is no resource called {name} there. {fix} it with `set_resource`.", field="resource")
        return name

    def record(
        self, scene: Scene, event: ResourceCapped | ResourceChanged | ResourceRemoved | ResourceUncapped
    ) -> None:
        scene.record(event, behind_screen=self.held(scene)[event.resource].secret)

    def holder(self, scene: Scene, to: Audience) -> str:
        return to.who(scene.character(self.character)) if self.character else "The party"


@command("set_resource", sent_by="player")
class SetResource(AboutAResource):
    """Count something, such as gold or spell slots, for a `character` or else for the party.

    It starts full if it has a `max`. Left out, `current` and `max` stay as they were. `clear` takes the maximum away.
    A `track`, or clock, starts empty and says when it is full. The table knows nothing of a `secret` one.
    """

    resource: Name
    current: Amount | None = None
    max: Annotated[Amount | None, called("Maximum")] = None
    clear: Annotated[Distinct[Literal["max"]], called("Leave empty")] = ()
    track: bool | None = None
    secret: bool | None = None

    def decide(self, scene: Scene) -> Telling:
        if self.secret is not None:
            scene.require_gm("keep a resource secret")
        if self.secret and self.character:
            raise Invalid("Only the party's resources can be `secret`. Leave `character` out.", field="secret")
        held = self.held(scene)
        if self.clear and self.max is None:
            name = self.existing(scene, self.resource)
            self.record(scene, ResourceUncapped(character=self.character, resource=name))
            if self.current is None:
                return lambda to: f"{self.holder(scene, to)} can hold any amount of {name}."
        name = as_known(self.resource, held)
        was = held.get(name)
        most = was.max if was and self.max is None else self.max
        secret = bool(was and was.secret) if self.secret is None else self.secret
        is_marked = self.track is not None or self.secret is not None
        if was and self.current is None and most is not None and not is_marked:
            self.record(scene, ResourceCapped(character=self.character, resource=name, max=most))
            return lambda to: f"{self.holder(scene, to)} can hold {most} {name} at most."
        start = min(was.current, was.current if most is None else most) if was else 0 if self.track else most or 0
        current = start if self.current is None else self.current
        if most is not None and current > most:
            raise Invalid(f"`current` is above the maximum of {most}. Raise `max` too.", field="current")
        if not (was or self.character):
            _move_secret_aside(scene, name)
        mark = ResourceMarked(character=self.character, resource=name, track=self.track, secret=self.secret)
        if was and is_marked:
            scene.record(mark, behind_screen=secret)
        scene.record(
            ResourceSet(character=self.character, resource=name, current=current, max=most), behind_screen=secret
        )
        if is_marked and not was:
            scene.record(mark, behind_screen=secret)
        require_room(len(self.held(scene)), "resources in one place")
        return lambda to: f"{self.holder(scene, to)} has {name}: {current}{'' if most is None else f' of {most}'}."


def _move_secret_aside(scene: Scene, name: str) -> None:
    """A player who chances on a secret's name gets a resource of their own, and learns nothing."""
    held = scene.state.get(Party).resources
    if secret := held.get(name):
        aside = next(each for number in count(2) if (each := f"{name} {number}") not in held)
        scene.record(
            ResourceSet(character=None, resource=aside, current=secret.current, max=secret.max), behind_screen=True
        )
        scene.record(
            ResourceMarked(character=None, resource=aside, track=secret.track, secret=True), behind_screen=True
        )
        scene.record(ResourceRemoved(character=None, resource=name), behind_screen=True)


@command("spend", sent_by="player")
class Spend(AboutAResource):
    """Use up some of a resource of a `character`, or else of the party."""

    resource: Name
    amount: Positive = 1

    def decide(self, scene: Scene) -> Telling:
        name = self.existing(scene, self.resource)
        if (left := self.held(scene)[name].current) < self.amount:
            raise Refused(f"Only {left} {name} is left, and this takes {self.amount}. Spend less.")
        self.record(scene, ResourceChanged(character=self.character, resource=name, by=-self.amount))
        return lambda to: f"{self.holder(scene, to)} spends {self.amount} {name}."


@command("gain", sent_by="player")
class Gain(AboutAResource):
    """Add to a resource of a `character`, or else of the party, up to its maximum."""

    resource: Name
    amount: Positive = 1

    def decide(self, scene: Scene) -> Telling:
        name = self.existing(scene, self.resource)
        had = self.held(scene)[name]
        gained = self.amount if had.max is None else min(self.amount, had.max - had.current)
        self.record(scene, ResourceChanged(character=self.character, resource=name, by=gained))
        no_more = ", with no room for more" if gained < self.amount else ""
        told = (each.decide(scene, name) or {} for each in self.extensions(Gain, scene.rules))
        full = gained and filled(name, had, next((each["when_full"] for each in told if each), None))
        return lambda to: sentences(f"{self.holder(scene, to)} gains {gained} {name}{no_more}", full)


def filled(name: str, resource: Resource, meaning: object) -> str | None:
    """What is said of a track that has just become full."""
    if not (resource.track and resource.current == resource.max):
        return None
    bare = name[len("the ") :] if name.casefold().startswith("the ") else name
    return f"The {bare} track is full" + (f": {meaning}" if meaning else "")


@command("remove_resource", sent_by="player")
class RemoveResource(AboutAResource):
    """Stop counting a resource of a `character`, or else of the party."""

    resource: Name

    def decide(self, scene: Scene) -> Telling:
        name = self.existing(scene, self.resource)
        self.record(scene, ResourceRemoved(character=self.character, resource=name))
        return lambda to: f"{self.holder(scene, to)} no longer counts {name}."
