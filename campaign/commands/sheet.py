"""Editing a character's sheet: name, maximums, named values and current values."""

from collections.abc import Iterator
from typing import Annotated

from attrs import Factory

from campaign.commands.roll import rule_sets_values
from campaign.engine.command import Command, Telling, command
from campaign.engine.extensions import Added, Changes, Hooked, choices, extensions_of
from campaign.engine.naming import in_the_way, make_room, renumbering
from campaign.engine.scene import Scene, require_room
from campaign.problems import Invalid, Refused
from campaign.prose import sentences
from campaign.wire.fields import Amount, ByName, CharacterId, Distinct, Name, Number, OwnSheet, Positive, Text
from campaign.wire.names import as_known, one_of
from events.character import CharacterAnnotated, CharacterRenamed, SideChanged
from events.sheet import SheetEdited, ValuesOverruled, ValuesSet
from events.wording import called
from projections.state import Character
from projections.views.audience import Audience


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

    class Hooks(Hooked):
        __slots__ = ()

        def before_edit(self, scene: Scene, character: Character) -> None:
            """Raise a refusal if the edit isn't allowed. Nothing has been recorded yet."""

        def on_edit(self, scene: Scene, character: Character) -> Changes:
            """Record a part of the `SheetEdited` that has just been recorded."""
            return {}

        def after_edit(self, scene: Scene, character: Character) -> None:
            """Called once all the edit's other events are recorded."""

    @classmethod
    def added_fields(cls) -> Iterator[tuple[str, Added]]:
        theirs = dict(super().added_fields())
        clearable = {name: theirs[name].rule_set for each in extensions_of(EditCharacter) for name in each.clearable}
        yield from theirs.items()
        names = choices({"gm_notes": None, "pain_threshold": None} | clearable)
        yield "clear", Added(Annotated[Distinct[names], called("Leave empty")], ())  # type: ignore[valid-type]

    def decide(self, scene: Scene) -> Telling:
        character, given = scene.character(self.character), self.given()
        id, old_name, extensions = character.id, character.name, self.extensions(EditCharacter.Hooks, scene.rules)
        sheet = {name: value for name, value in given.items() if name in ("hp", "stamina", "pain_threshold")}
        cleared = tuple(name for name in self.clear if name != "gm_notes" and name not in given)
        for extension in extensions:
            extension.before_edit(scene, character)
        renamed = self.name not in (None, old_name)
        moved = _rename(scene, character, self.name) if self.name and renamed else []
        if crossed := self.party not in (None, character.party):
            scene.record(SideChanged(character=id, party=not character.party))
        if sheet or cleared or any(each.given() for each in extensions):
            scene.record(SheetEdited(character=id, **sheet, cleared=cleared))
            for extension in extensions:
                sheet |= extension.on_edit(scene, character)
        if annotated := bool(self.gm_notes) or "gm_notes" in self.clear:
            scene.record(CharacterAnnotated(character=id, gm_notes=self.gm_notes))
        for extension in extensions:
            extension.after_edit(scene, character)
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
    """Record a character's new name, and return the hidden characters who were renumbered to make room."""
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

    class Hooks(Hooked):
        __slots__ = ()

        def before_set(self, scene: Scene, character: Character, removed: tuple[str, ...]) -> None:
            """Raise any refusal, before anything is recorded. The names in `removed` are spelled as on the sheet."""

        def on_set(self, scene: Scene, character: Character) -> Changes:
            """Record a part of the `ValuesSet` that has just been recorded."""
            return {}

        def after_set(self, scene: Scene, character: Character) -> Changes:
            """Record this extension's own events, and return the changes to tell."""
            return {}

        def in_words(self, scene: Scene, name: str, value: int) -> str | None:
            """How the log tells one of the `attributes`, if not by its name and number."""
            return None

        def left_in_words(self, scene: Scene, character: Character, name: str) -> str | None:
            """How the log tells what the character has in place of a removed value, if they have anything."""
            return None

    def decide(self, scene: Scene) -> Telling:
        character, extensions = scene.own_sheet(self.character), self.extensions(SetValues.Hooks, scene.rules)
        attributes = {as_known(name, character.attributes): value for name, value in self.attributes.items()}
        known = {**rule_sets_values(scene, character), **character.attributes}
        removed = tuple(one_of(name, known, "remove") for name in self.remove)
        for extension in extensions:
            extension.before_set(scene, character, removed)
        scene.record(ValuesSet(character=character.id, attributes=attributes, removed=removed))
        values: dict[str, object] = {**attributes}
        for extension in extensions:
            values |= extension.on_set(scene, character)
        if self.max_hp:
            scene.record(SheetEdited(character=character.id, hp=self.max_hp))
            values["maximum hit points"] = self.max_hp
        for extension in extensions:
            values |= extension.after_set(scene, character)
        if not (values or removed):
            raise Invalid("Say what changes, such as a value in `attributes`.", field="attributes")
        require_room(len(character.attributes), "attributes on a sheet")
        worded = {
            name: words
            for each in extensions
            for name, value in attributes.items()
            if (words := each.in_words(scene, name, value))
        }
        left = {
            name: words
            for each in extensions
            for name in removed
            if (words := each.left_in_words(scene, character, name))
        }
        changes = [left.get(name) or f"no {name.replace('_', ' ')}" for name in removed]
        changes += [worded.get(name) or f"{name} {value}" for name, value in values.items()]
        return lambda to: f"{to.who(character)} now has {', '.join(changes)}."


@command("overrule")
class Overrule(Command):
    """Set a character's current values outright. Only game masters see the `reason`."""

    character: CharacterId
    hp: Annotated[Amount | None, called("Hit points")] = None
    temp_hp: Annotated[Amount | None, called("Temporary hit points")] = None
    stamina: Amount | None = None
    reason: Name | None = None

    class Hooks(Hooked):
        __slots__ = ()

        def on_overrule(self, scene: Scene, character: Character) -> Changes:
            """Record a part of the `ValuesOverruled` that has just been recorded."""
            return {}

    def decide(self, scene: Scene) -> Telling:
        character, extensions = scene.character(self.character), self.extensions(Overrule.Hooks, scene.rules)
        values = {name: value for name, value in self.given().items() if name in ("hp", "temp_hp", "stamina")}
        require_at_most(character, "hp", self.hp, character.max_hp)
        require_at_most(character, "stamina", self.stamina, character.max_stamina)
        scene.record(ValuesOverruled(character=character.id, **values, reason=self.reason))
        for extension in extensions:
            values |= extension.on_overrule(scene, character)
        if not values:
            raise Invalid("Say which value to set, such as `hp`.", field="hp")
        return lambda to: sentences(
            f"The game master rules that {to.who(character)} has {self.listed(values)}", to.is_gm and self.reason
        )


def require_at_most(character: Character, field: str, value: int | None, most: int) -> None:
    if value is not None and value > most:
        raise Invalid(f"`{field}` can be {most} at most for {character.name}. Raise their maximum first.", field=field)
