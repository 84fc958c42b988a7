"""The commands that make and advance a character from the compendium."""

from typing import Annotated, Literal

from attrs import Factory
from msgspec import Meta

from campaign.rulesets.games.compendium.builder import Builder, Innate, library_of, traits_of, usual_hit_points
from campaign.rulesets.games.compendium.library import ON_A_SHEET
from campaign.rulesets.games.values import follow_hit_points
from campaign.rulesets.kit import (
    ByName,
    Character,
    Command,
    CreateCharacter,
    Distinct,
    Invalid,
    Json,
    Name,
    NotFound,
    OwnSheet,
    Positive,
    Refused,
    Scene,
    SheetEdited,
    Telling,
    as_known,
    called,
    command,
    counted,
    extends,
    limits,
    listed,
    living,
    one_of,
    sentences,
    tallied,
)
from campaign.rulesets.kit.common import StockShop, Ware
from campaign.rulesets.kit.dice import values_on
from events.games.compendium import Entry, EntryDropped, SpellsPrepared
from events.games.effects import EffectRemoved
from events.games.play import ActionRemoved
from projections.games.compendium import build_of
from projections.games.effects import effects_record
from projections.games.sheet import game_in, sheet_of

Names = Annotated[tuple[Name, ...], Meta(max_length=limits.AT_ONCE)]
Choices = Annotated[ByName[Names], Meta(description="The picks for each choice, by its name or its id.")]
Levels = Annotated[int, Meta(ge=1, le=limits.LEVELS)]


@extends(CreateCharacter)
class FromTheCompendium(CreateCharacter.Hooks):
    ancestry: Name | None = None
    classes: Annotated[ByName[Levels] | None, Meta(description="The level in each, the first class first.")] = None
    choices: Choices | None = None
    spells: Names = ()
    innate: Annotated[ByName[Innate] | None, called("Spells that take no slot")] = None
    equipment: Annotated[Names, called("Gear from the compendium")] = ()

    @property
    def reads_the_past(self) -> bool:
        return bool(self.given())

    @classmethod
    def to_copy(cls, scene: Scene, character: Character) -> Json:
        """Copy a character's spells but not their classes, whose gifts are among the values, features and actions."""
        library, taken = library_of(scene), build_of(scene.state, character.id).taken.values()
        spells = [each.name for each in taken if each.kind == "spell" and library.get("spell", each.name)]
        return {"ancestry": None, "classes": None, "choices": None, "spells": spells[: limits.AT_ONCE]}

    def _levels(self, scene: Scene) -> list[Entry]:
        """Return a class's entry for each level, in the order in which the levels were gained."""
        library, classes = library_of(scene), self.classes or {}
        return [library.find(name, ("class",), "classes") for name, level in classes.items() for _ in range(level)]

    def usual_hp(self, scene: Scene) -> int | None:
        levels = self._levels(scene) if self.classes else ()
        return sum(usual_hit_points(entry, is_first=not at) for at, entry in enumerate(levels)) or None

    def before_outfitting(self, scene: Scene, character: Character, *, is_hp_given: bool) -> None:
        if not self.given():
            return
        builder = Builder(scene, character)
        if self.ancestry:
            builder.take(builder.library.find(self.ancestry, ("ancestry",), "ancestry"))
        for entry in self._levels(scene):
            builder.advance(entry)
        builder.choose_all(self.choices or {})
        for name in self.spells:
            builder.take(builder.library.find(name, ("spell",), "spells"))
        for name, how in (self.innate or {}).items():
            builder.take(spell := builder.library.find(name, ("spell",), "innate"), is_free=True)
            builder.make_innate(spell, how)
        for name in self.equipment:
            builder.take(builder.library.find(name, ("gear",), "equipment"))
        _put_away_the_rest(scene, character)
        follow_hit_points(scene, character, is_counted=is_hp_given)


def _gains(who: str, builder: Builder) -> str | None:
    return f"{who} gains {tallied(builder.gained)}" if builder.gained else None


def _still_to_choose(scene: Scene, character: Character) -> str | None:
    names = dict.fromkeys(each.choice.name for each in build_of(scene.state, character.id).choices.values())
    return f"Still to choose: {listed(names)}" if names else None


@extends(StockShop)
class StockFromCompendium(StockShop.Hooks):
    lists: Annotated[
        Names, Meta(description="All gear on these lists that has a value."), called("From the compendium")
    ] = ()

    def more_wares(self, scene: Scene) -> dict[str, Ware]:
        library, wares = library_of(scene), dict[str, Ware]()
        gear = library.listing(["gear"]).values() if self.lists else ()
        known = dict.fromkeys(name for each in gear for name in each.lists)
        for name in (one_of(typed, known, "lists") for typed in self.lists):
            listed = (self.ware_called(scene, each.name) for each in gear if name in each.lists)
            wares |= (each for each in listed if each and each[1].price > 0)
        return wares

    def ware_called(self, scene: Scene, name: str) -> tuple[str, Ware] | None:
        if (gear := library_of(scene).get("gear", name)) is None:
            return None
        return gear.name, Ware(-1 if gear.value is None else float(gear.value), traits=traits_of(gear))


@command("advance", sent_by="player", runs_alone=True)
class Advance(Command):
    """Gain one level, in a `class` that can be left out if the character has only one.

    `hp` is the face of the hit die, or else its fixed value counts. `choices` makes any that the level brings, and
    the rest stay open on the sheet.
    """

    character: OwnSheet
    class_: Name | None = None
    hp: Annotated[Positive | None, called("Face of the hit die")] = None
    choices: Choices = Factory(dict)

    def decide(self, scene: Scene) -> Telling:
        character = living(scene.own_sheet(self.character), "advance")
        builder, classes = Builder(scene, character), build_of(scene.state, character.id).classes
        typed = self.class_ or (next(iter(classes)) if len(classes) == 1 else None)
        if typed is None:
            raise Invalid("Say which `class` the level is in.", field="class")
        entry, is_first = builder.library.find(typed, ("class",), "class"), not classes
        if is_first and character.attributes.get("level", 1) > 1:
            raise Refused(f"{character.name} has a level but no class. Raise it with `set_values`.")
        if self.hp and self.hp > (entry.hit_die or 0):
            raise Invalid(f"`hp`: the hit die of a {entry.name} has {entry.hit_die or 'no'} faces.", field="hp")
        if self.hp:
            scene.require_real_dice()
        before = character.max_hp
        builder.advance(entry)
        builder.choose_all(self.choices)
        if not is_first:
            more = self.hp or usual_hit_points(entry, is_first=False)
            scene.record(SheetEdited(character=character.id, hp=min(character.max_hp + more, limits.NUMBER)))
        follow_hit_points(scene, character, is_counted=is_first)
        level, more, still = (
            build_of(scene.state, character.id).classes[entry.name],
            character.max_hp - before,
            _still_to_choose(scene, character),
        )
        unprepared = _put_away_the_rest(scene, character)
        hit_points = f", with {counted(more, 'more hit point')}" if more > 0 else ""
        return lambda to: sentences(
            f"{to.who(character)} reaches {entry.name} {level}{hit_points}",
            _gains(to.who(character), builder),
            unprepared,
            still,
        )


@command("choose", label="Make a choice", sent_by="player", runs_alone=True)
class Choose(Command):
    """Make some of the `choices` that are open on a sheet, in whole or in part. One with no picks is given up."""

    character: OwnSheet
    choices: Annotated[Choices, Meta(min_length=1)]

    def decide(self, scene: Scene) -> Telling:
        builder = Builder(scene, character := scene.own_sheet(self.character))
        builder.choose_all(self.choices)
        unprepared = _put_away_the_rest(scene, character)
        return lambda to: sentences(
            _gains(to.who(character), builder) or f"{to.who(character)} gives up {listed(self.choices)}", unprepared
        )


@command("add_to_sheet", label="Add from the compendium", sent_by="player", runs_alone=True)
class AddToSheet(Command):
    """Put `entries` of the compendium on a sheet. `kind` is needed where a name is of two kinds.

    Spells arrive prepared as far as there is room, and gear worn if nothing is in its way.
    """

    character: OwnSheet
    entries: Annotated[Names, Meta(min_length=1)]
    kind: Literal["spell", "gear", "feature"] | None = None

    def decide(self, scene: Scene) -> Telling:
        builder = Builder(scene, character := scene.own_sheet(self.character))
        for name in self.entries:
            builder.take(builder.library.find(name, (self.kind,) if self.kind else ON_A_SHEET, "entries"))
        if not builder.gained:
            raise Refused(f"{character.name} has that already.")
        unprepared = _put_away_the_rest(scene, character)
        return lambda to: sentences(_gains(to.who(character), builder), unprepared)


@command("remove_from_sheet", sent_by="player")
class RemoveFromSheet(Command):
    """Take a spell or a feature that came from the compendium off a sheet, with its actions."""

    character: OwnSheet
    entry: Name
    kind: Literal["spell", "feature"] | None = None

    def decide(self, scene: Scene) -> Telling:
        character = scene.own_sheet(self.character)
        kinds = (self.kind,) if self.kind else ("spell", "feature")
        held = {each.name: each for each in build_of(scene.state, character.id).taken.values() if each.kind in kinds}
        if (taken := held.get(as_known(self.entry, held))) is None:
            raise NotFound(f"{character.name} has no {listed(kinds, 'or')} called {self.entry}.", field="entry")
        scene.record(EntryDropped(character=character.id, kind=taken.kind, name=taken.name))
        for name in (name for name in taken.actions if name in sheet_of(scene.state, character.id).actions):
            scene.record(ActionRemoved(character=character.id, action=name))
        if taken.kind == "feature" and taken.name in effects_record(scene.state, character.id).features:
            scene.record(EffectRemoved(character=character.id, name=taken.name, kind="feature"))
        return lambda to: f"{to.who(character)} no longer has {taken.name}."


def _past_the_limit(scene: Scene, character: Character) -> tuple[int, list[str]]:
    """Return how many spells a character can prepare, and the latest prepared beyond that. 0 means no limit."""
    rule, taken = game_in(scene.state).spells, build_of(scene.state, character.id).taken.values()
    most = values_on(scene, character).get(rule.most_prepared.casefold(), 0) if rule and rule.most_prepared else 0
    prepared = [each.name for each in taken if each.to_prepare and each.is_prepared and not each.is_free]
    return most, prepared[most:] if most > 0 else []


def _put_away_the_rest(scene: Scene, character: Character) -> str | None:
    """Unprepare the spells beyond the limit, since new ones arrive prepared, and return a sentence that says so."""
    if not (rest := _past_the_limit(scene, character)[1]):
        return None
    scene.record(SpellsPrepared(character=character.id, spells=dict.fromkeys(rest, False)))
    return f"Not prepared: {listed(rest)}"


@command("prepare_spells", sent_by="player")
class PrepareSpells(Command):
    """Prepare some `spells` that are on a sheet, and `put_away` others. One of level 0 is always ready."""

    character: OwnSheet
    spells: Distinct[Name] = ()
    put_away: Distinct[Name] = ()

    def decide(self, scene: Scene) -> Telling:
        character = scene.own_sheet(self.character)
        known = [each.name for each in build_of(scene.state, character.id).taken.values() if each.to_prepare]
        prepared = [one_of(name, known, "spells") for name in self.spells]
        put_away = [one_of(name, known, "put_away") for name in self.put_away]
        if not (prepared or put_away) or {*prepared} & {*put_away}:
            raise Invalid("Name some `spells` to prepare, or others to `put_away`.", field="spells")
        spells = dict.fromkeys(prepared, True) | dict.fromkeys(put_away, False)
        scene.record(SpellsPrepared(character=character.id, spells=spells))
        most, rest = _past_the_limit(scene, character)
        if prepared and rest:
            raise Refused(f"{character.name} can prepare {counted(most, 'spell')}. Put {len(rest)} more away.")
        return lambda to: sentences(
            prepared and f"{to.who(character)} prepares {listed(prepared)}",
            put_away and f"{to.who(character)} puts away {listed(put_away)}",
        )
