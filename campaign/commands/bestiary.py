"""Creatures: templates from which characters are spawned, under any rules."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from functools import cache
from typing import Annotated, Any, cast, get_type_hints

import attrs
import msgspec
from attrs import frozen
from msgspec import Meta

from campaign import dice, limits
from campaign.commands.character import CreateCharacter
from campaign.commands.gear import NewItem
from campaign.commands.roll import throw
from campaign.dice.odds import of_roll
from campaign.engine.command import Command, Telling, Told, command, parse_command
from campaign.engine.definitions import Replace, name_taken
from campaign.engine.extensions import Added, Extensible, composed, extensions_of
from campaign.engine.scene import Scene, require_room
from campaign.history.bestiary import templates
from campaign.problems import Invalid, NotFound, Problem, Refused
from campaign.prose import counted, listed, sentences
from campaign.rosters.columns import fields
from campaign.rosters.past_characters import name_key
from campaign.wire.fields import CharacterId, Count, CreatureId, Expression, Name, NewId, Positive
from campaign.wire.validation import about_field
from events.bestiary import CreatureRemoved, CreaturesDefined, Template
from events.wording import called
from projections.bestiary import Creature, fights_with
from projections.games.compendium import OwnEntry
from projections.gear import Belongings
from projections.namesakes import split_name
from projections.records import RECORDS
from projections.state import Character, Parties, State
from projections.views.state import Json, show_part

_ONE_CHARACTERS_OWN = {"id", "name", "hp", "party", "hidden", "count", "current_hp", "current_stamina"}
_NAMED_AT_MOST = 8


@cache
def _sheet_fields() -> dict[str, Added]:
    """The fields of `create_character`, under the installed rule sets, that many characters could share."""
    create = composed(CreateCharacter)
    hints = get_type_hints(create, include_extras=True)
    shared = (field for field in attrs.fields(create) if field.name not in _ONE_CHARACTERS_OWN)
    return {field.name: Added(hints[field.name], field.default) for field in shared}


@frozen(kw_only=True)
class NewCreature(Extensible):
    id: NewId | None = None
    name: Name
    hp: Annotated[Positive | Expression, Meta(description="A number, or a roll."), called("Hit points")]
    hp_roll: Annotated[
        Annotated[Expression, Meta(description="Rolled in place of the number, if a spawn asks.")] | None,
        called("Hit dice"),
    ] = None
    about: Annotated[Name, Meta(description="A few words to find it by, such as its type.")] | None = None

    @classmethod
    def added_fields(cls) -> Iterator[tuple[str, Added]]:
        return iter(_sheet_fields().items())

    def template(self, id: str, trial: Scene) -> Template:
        """Build the creature's stored template. A trial spawn finds any mistake now, and not in mid-fight."""
        typed = str(self.hp).strip()
        hp, roll = (int(typed), self.hp_roll) if typed.isdecimal() else (None, typed)
        if roll:
            with about_field("hp_roll" if hp else "hp"):
                dice.roll(dice.parse(roll), rng=trial.rng)
        usual = msgspec.to_builtins(composed(CreateCharacter)(name=self.name))
        given = {name: value for name, value in self.given().items() if name in _sheet_fields()}
        sheet = {name: _without_nulls(value) for name, value in given.items() if value != usual[name]}
        if any("id" in item for item in sheet.get("gear", ())):
            raise Invalid(
                "A creature's `gear` is made anew for each that is spawned. Leave its `id` out.", field="gear"
            )
        template = Template(id, self.name, hp, roll, msgspec.json.encode(sheet).decode(), self.about or "")
        with trial.state.journaling():
            _creation(template, hp=hp if hp is not None else 1).decide(attrs.evolve(trial, events=[], weight=0))
            trial.state.roll_back()
        return template


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _without_nulls(part) for name, part in value.items() if part is not None}
    return list(map(_without_nulls, value)) if isinstance(value, list | tuple) else value


def _creation(template: Template, **own: Any) -> CreateCharacter:
    creation = parse_command({"type": CreateCharacter.type, "name": template.name} | sheet_of(template) | own)
    assert isinstance(creation, CreateCharacter)
    return creation


def sheet_of(template: Template) -> Json:
    sheet: Json = msgspec.json.decode(template.sheet)
    return sheet


def _on_trial(scene: Scene) -> Scene:
    """A scratch scene for trial spawns, with this campaign's rules and compendium and no characters."""
    state = State()
    for kind in RECORDS.values():
        if kind.worldwide and kind is not Parties and (record := scene.state.find(kind)) is not None:
            state.put(deepcopy(record))
    for entry in scene.state[OwnEntry].values():
        state.put(deepcopy(entry))
    return Scene(state, scene.actor, {}, scene.rng, scene.now, scene.past, is_from_storage=scene.is_from_storage)


def _define(scene: Scene, creatures: Sequence[NewCreature]) -> Telling:
    """Record creatures in the bestiary. Each replaces the one with its id or, if it has no id, with its name."""
    known, trial, made = scene.state[Creature], _on_trial(scene), dict[str, Template]()
    ids = {name_key(each.name): each.id for each in known.values()}
    for number, creature in enumerate(creatures, 1):
        id = creature.id or ids.get(name_key(creature.name)) or scene.fresh_id(None)
        try:
            if id in made:
                raise Invalid(f"It is listed twice, as {made[id].name} too. Give each a name of its own.")
            made[id], ids[name_key(creature.name)] = creature.template(id, trial), id
        except Problem as problem:
            place = f"Creature {number}, {creature.name}: " if len(creatures) > 1 else ""
            raise type(problem)(place + problem.detail, **problem.extra) from None
    added, updated = ([each.name for id, each in made.items() if (id in known) is is_old] for is_old in (False, True))
    scene.record(CreaturesDefined(position=scene.past.head + 1, templates=tuple(made.values())))
    require_room(len(known), "creatures", limits.CREATURES)
    text = sentences(added and f"The bestiary gains {_named(added)}", updated and f"Updated: {_named(updated)}")
    outcome = {"added": len(added), "updated": len(updated)} | ({"id": next(iter(made))} if len(made) == 1 else {})
    return lambda to: Told(text, outcome)


def _named(names: list[str]) -> str:
    return listed(names) if len(names) <= _NAMED_AT_MOST else counted(len(names), "creature")


@command("define_creature", label="New creature", runs_alone=True)
class DefineCreature(NewCreature, Command):
    """Put a creature in the bestiary, or replace the one with this `id` or name. Only game masters see it."""

    replace: Replace = True

    def decide(self, scene: Scene) -> Telling:
        known = scene.state[Creature]
        is_renamed = self.id not in known or name_key(known[self.id].name) != name_key(self.name)
        for other in known.values() if is_renamed and not self.replace else ():
            if name_key(other.name) == name_key(self.name):
                if self.id in known:
                    raise Refused(f"There is already a creature called {other.name}. Choose another name.")
                raise name_taken("a creature", other.name)
        return _define(scene, [self])


@command("import_creatures", runs_alone=True)
class ImportCreatures(Command):
    """Define many creatures at once. This is the command that an uploaded bestiary becomes."""

    creatures: Annotated[tuple[NewCreature, ...], Meta(min_length=1, max_length=limits.CREATURES)]

    def decide(self, scene: Scene) -> Telling:
        return _define(scene, self.creatures)


def creature_in(row: Json) -> Json:
    """Convert a roster row to a creature's fields. Each resource becomes its maximum, or without one, its amount."""
    creature = {field: value for field, value in row.items() if field in ("name", "hp", "hp_roll", *_sheet_fields())}
    held = {name: each.get("max") or each["current"] for name, each in creature.get("resources", {}).items()}
    return creature | {"resources": held}


@command("save_as_creature", label="Save to the bestiary", runs_alone=True, offered=("character",))
class SaveAsCreature(Command):
    """Put a character in the bestiary as they are when unhurt, under their own name or another."""

    character: CharacterId
    name: Name | None = None
    replace: Replace = True

    def decide(self, scene: Scene) -> Telling:
        character = scene.character(self.character)
        shown = {"id": character.id} | show_part(scene.sight, (Character.collection, character.id))
        # Keep the sheet's mappings and its roster columns. Any other number is a result of play, and isn't copied.
        row = {field: value for field, value in shown.items() if isinstance(value, dict)}
        row |= {field: column.held(shown) for field, column in fields(scene.rules).items()}
        name = self.name or character.true_name or split_name(character.name)[0]
        sheet = creature_in(
            row | {"name": name, "attributes": character.attributes, "pain_threshold": character.pain_threshold}
        )
        sheet = {field: value for field, value in sheet.items() if field != "conditions"}
        for each in extensions_of(CreateCharacter):
            sheet |= cast(type[CreateCharacter.Hooks], each).to_copy(scene, character)
        copied = (
            attrs.fields_dict(composed(NewItem)).keys()
            - {"place"}
            - {name for each in extensions_of(NewItem) for name in attrs.fields_dict(each)}
        )
        gear = (show_part(scene.sight, ("items", id)) for id in scene.state.get(Belongings, character.id).items)
        sheet["gear"] = [{field: value for field, value in item.items() if field in copied} for item in gear]
        scene.is_from_storage = True
        return parse_command({"type": DefineCreature.type, "replace": self.replace} | _without_nulls(sheet)).decide(
            scene
        )


@command("remove_creature")
class RemoveCreature(Command):
    """Take a creature out of the bestiary. Those spawned from it stay."""

    creature: CreatureId

    def decide(self, scene: Scene) -> Telling:
        creature = find_creature(scene, self.creature)
        if fights := [each.name for each in fights_with(scene.state, creature.id)]:
            raise Refused(f"{creature.name} is prepared for {listed(fights)}. Take it out of that first.")
        scene.record(CreatureRemoved(creature=creature.id))
        return lambda to: f"The bestiary loses {creature.name}."


def find_creature(scene: Scene, id: str) -> Creature:
    if id not in scene.state[Creature]:
        raise NotFound("There is no such creature. Choose one from the bestiary.")
    return scene.state[Creature][id]


@command("spawn", runs_alone=True)
class Spawn(Command):
    """Add a `count` of a creature as foes, who start hidden unless `hidden` is false.

    Under another `name`, they keep the creature's as their true one. `roll_hp` says whether each rolls hit points.
    Left out, they do only if the creature has no number.
    """

    creature: CreatureId
    count: Annotated[Count, called("How many")] = 1
    id: NewId | None = None
    name: Name | None = None
    hidden: bool = True
    roll_hp: Annotated[bool | None, called("Roll hit points")] = None

    def decide(self, scene: Scene) -> Telling:
        return self.spawn(scene)[1]

    def spawn(self, scene: Scene) -> tuple[list[Character], Telling]:
        """Create the foes, and return them with the telling."""
        [template] = templates(scene.past.log, [find_creature(scene, self.creature)])
        own: Json = {"id": self.id, "count": self.count, "hidden": self.hidden}
        if self.name not in (None, template.name):
            own |= {"name": self.name, "true_name": sheet_of(template).get("true_name", template.name)}
        scene.is_from_storage = True
        return _creation(template, **own).create(scene, lambda: max(1, self._hit_points(scene, template)))

    def _hit_points(self, scene: Scene, template: Template) -> int:
        if template.hp_roll is None or (template.hp and not self.roll_hp):
            return template.hp or 1
        notation = dice.parse(template.hp_roll)
        if self.roll_hp is False:
            return int(of_roll(notation, {}).mean + 1e-9)
        return throw(scene, notation, None, None, "hit points", hidden=True).event.total
