"""Merging a file into a character's sheet. Only what differs is recorded, and what play has added or done stays."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import TypeVar

from msgspec import json, structs

from campaign.rulesets.games.heroes.sheet_file import Affliction, Count, SheetFile, Thing, file_of
from campaign.rulesets.games.validation.checks import check_actions, check_effect
from campaign.rulesets.games.values import follow_hit_points
from campaign.rulesets.kit import (
    Character,
    Item,
    Refused,
    Scene,
    SheetEdited,
    ValuesSet,
    afflict,
    limits,
    parse_command,
    require_room,
)
from campaign.rulesets.kit.common import CharacterVeiled, ItemDestroyed, ItemEdited, ItemWorn, held_by, resources_of
from campaign.rulesets.kit.effects import ConditionBegan, Duration
from events.games.compendium import ChoiceMade, ChoiceOpened, ClassAdvanced, EntryDropped, EntryTaken, SpellsPrepared
from events.games.effects import ConditionFixed, EffectDefined, EffectKind, EffectRemoved
from events.games.game import Effect, Game
from events.games.imports import Brought
from events.games.play import ActionRemoved, ActionsDefined, TextSet
from projections.games.compendium import entry_id
from projections.games.sheet import game_in

T = TypeVar("T")

_TABLES = ("values", "text", "damage_taken", "actions", "features", "own_conditions", "choices")


def brought_by(file: SheetFile) -> Brought:
    """Summarize what a file puts on a sheet, as the base for the next import's merge."""
    return Brought(
        names={part: list(getattr(file, part)) for part in _TABLES}
        | {"taken": [entry_id(it.kind, it.name) for it in file.taken]}
        | {"maximums": [it.name for it in file.resources if it.max is not None]},
        gear=dict(Counter(it.name for it in file.gear)),
        worn=dict(Counter(it.name for it in file.gear if it.worn)),
        counts={it.name: it.current for it in file.resources},
    )


def _as_if_brought(made_here: SheetFile, game: Game) -> Brought:
    """Return the merge base for a sheet that was never imported: its typed totals and its own build.

    A first file replaces those, or else its totals would be off.
    """
    derived = {name.casefold() for name in game.derived}
    built = [it for it in made_here.taken if it.kind != "spell"]
    names = {
        "values": [name for name in made_here.values if name.casefold() in derived],
        "taken": [entry_id(it.kind, it.name) for it in built],
        "features": [it.name for it in built],
        "actions": [name for it in built for name in it.actions],
    }
    return Brought(names=names)


def _differing(new: Mapping[str, T], old: Mapping[str, T]) -> dict[str, T]:
    return {name: value for name, value in new.items() if old.get(name) != value}


class Merger:
    """A three-way merge of a file into a sheet. `before` is what the last file brought, if there was one."""

    def __init__(self, scene: Scene, character: Character, file: SheetFile, before: Brought | None) -> None:
        self._scene, self._character, self._id, self._file = scene, character, character.id, file
        self._old = file_of(scene.state, character, is_gm=True)
        self._before = before or _as_if_brought(self._old, game_in(scene.state))

    def merge(self, *, is_new: bool) -> None:
        scene, character, file = self._scene, self._character, self._file
        self._classes()
        self._writing()
        self._actions()
        self._effects("condition", "own_conditions")
        self._effects("feature", "features")
        self._taken()
        self._gear()
        for affliction in sorted(file.conditions, key=lambda it: bool(it.sustained_by)) if is_new else ():
            self._afflict(affliction)
        follow_hit_points(scene, character)
        if (most := min(max(1, file.hp + character.max_hp_from_effects), limits.NUMBER)) != character.max_hp:
            scene.record(SheetEdited(character=self._id, hp=most))
        if is_new:
            self._as_they_were_left()
        for count in file.resources:
            self._count(count, is_new=is_new)
        if is_new and file.fate:
            self._send("declare_death")
        if is_new and file.fate == "at_rest":
            parse_command({"type": "hold_funeral", "characters": [self._id], "rites": "rites held earlier"}).decide(
                scene
            )

    def _send(self, type: str, **fields: object) -> None:
        parse_command(fields | {"type": type, "character": self._id}).decide(self._scene)

    def _afflict(self, it: Affliction) -> None:
        game, fixed = game_in(self._scene.state), it.fixed
        if fixed:
            require_room(len(fixed.numbers) + len(fixed.actions), "numbers and actions of a condition")
            check_actions(fixed.actions, game, self._file.actions, f"conditions.{it.name}.actions.")
            for effect in filter(None, (fixed.effect, fixed.more)):
                check_effect(effect, game, f"conditions.{it.name}.", None)

        def part(began: ConditionBegan) -> ConditionFixed | None:
            return ConditionFixed(character=self._id, id=began.id, **structs.asdict(fixed)) if fixed else None

        afflict(
            self._scene,
            self._character,
            it.name,
            Duration(it.rounds, it.until, it.minutes),
            level=it.level,
            source=self._id if it.is_their_own or it.sustained_by else None,
            sustained_by=it.sustained_by,
            secret=it.secret,
            part=part,
        )

    def _gone(self, part: str) -> list[str]:
        held, new = getattr(self._old, part), getattr(self._file, part)
        return [name for name in self._before.names.get(part, ()) if name in held and name not in new]

    def _classes(self) -> None:
        had, total = self._old.classes, sum(self._old.classes.values())
        for name, level in had.items():
            if level > (there := self._file.classes.get(name, 0)):
                theirs = f"{name} {there}" if there else f"no {name}"
                raise Refused(
                    f"{self._character.name} is {name} {level} here, and {theirs} in this file. An import takes no "
                    "level away. Gain the levels there and export again, or undo the entries that gave them here."
                )
        for name, reached in self._file.classes.items():
            for level in range(had.get(name, 0) + 1, reached + 1):
                require_room(total := total + 1, "levels on a sheet", limits.LEVELS)
                self._scene.record(ClassAdvanced(character=self._id, name=name, level=level, total=total))

    def _writing(self) -> None:
        file, old = self._file, self._old
        values, removed = _differing(file.values, old.values), tuple(self._gone("values"))
        if values or removed:
            self._scene.record(ValuesSet(character=self._id, attributes=values, removed=removed))
            require_room(len(self._character.attributes), "attributes on a sheet")
        if gone := self._gone("text"):
            self._scene.record(TextSet(character=self._id, text={}, removed=tuple(gone)))
        if text := _differing(file.text, old.text):
            self._send("set_values", text=text)
        if taken := _differing(file.damage_taken, old.damage_taken) | dict.fromkeys(self._gone("damage_taken"), 1):
            self._send("set_values", damage_taken=taken)
        if rolls := [it for it in dict.fromkeys(file.saved_rolls) if it not in old.saved_rolls]:
            self._send("save_rolls", rolls=rolls)

    def _actions(self) -> None:
        scene, file, gone = self._scene, self._file, self._gone("actions")
        for name in gone:
            scene.record(ActionRemoved(character=self._id, action=name))
        staying = {name: it for name, it in self._old.actions.items() if name not in gone}
        changed = _differing(file.actions, staying)
        require_room(len(staying | changed), "entries of `actions` on a sheet")
        check_actions(changed, game_in(scene.state), staying, "actions.")
        for are_vetted in True, False:
            if actions := {name: it for name, it in changed.items() if (name not in file.by_player) == are_vetted}:
                scene.record(ActionsDefined(character=self._id, actions=actions, are_vetted=are_vetted))

    def _effects(self, kind: EffectKind, part: str) -> None:
        scene, old, gone = self._scene, getattr(self._old, part), self._gone(part)
        new: dict[str, Effect] = getattr(self._file, part)
        require_room(len(old | new) - len(gone), f"{kind}s defined on a sheet")
        for name in gone:
            scene.record(EffectRemoved(character=self._id, name=name, kind=kind))
        for name, effect in _differing(new, old).items():
            actions = self._old.actions | self._file.actions if effect.on or effect.grants or effect.levels else None
            check_effect(effect, game_in(scene.state), f"{part}.{name}.", actions)
            by_player = kind == "condition" and name in self._file.by_player
            scene.record(EffectDefined(character=self._id, name=name, kind=kind, effect=effect, by_player=by_player))

    def _taken(self) -> None:
        scene, file = self._scene, self._file
        new, old = ({entry_id(it.kind, it.name): it for it in sheet.taken} for sheet in (file, self._old))
        for id in (id for id in self._before.names.get("taken", ()) if id in old and id not in new):
            scene.record(EntryDropped(character=self._id, kind=old[id].kind, name=old[id].name))
        changed = _differing(new, old).values()
        for it in changed:
            fields = {name: value for name, value in structs.asdict(it).items() if name != "is_prepared"}
            scene.record(EntryTaken(character=self._id, **fields))
        if unready := {it.name: False for it in changed if it.kind == "spell" and not it.is_prepared}:
            scene.record(SpellsPrepared(character=self._id, spells=unready))
        for id in (id for id in self._old.choices if id not in file.choices):
            scene.record(ChoiceMade(character=self._id, id=id, picks=()))
        # Don't reopen a choice that the last file left open too: it has since been made here.
        for id, held in file.choices.items():
            if id not in self._old.choices and id not in self._before.names.get("choices", ()):
                scene.record(ChoiceOpened(character=self._id, id=id, choice=held.choice, of_class=held.of_class))

    def _gear(self) -> None:
        """Merge gear by name. A potion drunk here doesn't come back, and loot that both sides noted isn't doubled."""
        scene, listed, held = self._scene, defaultdict[str, list[Thing]](list), defaultdict[str, list[Item]](list)
        for thing in self._file.gear:
            listed[thing.name].append(thing)
        for id in held_by(scene.state, self._id):
            held[scene.state.items[id].name].append(scene.state.items[id])
        arriving = list[Thing]()
        for name in dict.fromkeys((*listed, *self._before.gear)):
            things, items, was = listed[name], held[name], self._before.gear.get(name, 0)
            arriving += things[len(items) :][: max(0, len(things) - was)]
            keeps = len(things) + max(0, len(items) - was) if len(things) < was else len(items)
            for item in items[keeps:]:
                scene.record(ItemDestroyed(item=item.id, used_by=self._id))
            is_changed = sum(it.worn for it in things) != self._before.worn.get(name, 0) or not was
            for item, thing in zip(items[:keeps], things, strict=False):
                self._refit(item, thing, follows_wearing=is_changed)
        for thing in arriving:
            self._make_way_for(thing)
            fields = {name: value for name, value in structs.asdict(thing).items() if value and name != "traits"}
            parse_command(thing.traits | fields | {"type": "add_item", "owner": self._id, "count": 1}).decide(scene)

    def _refit(self, item: Item, thing: Thing, *, follows_wearing: bool) -> None:
        """Update an item from the file, unless the game master has made a secret of it."""
        if item.hidden or item.true_name or thing.hidden or thing.true_name or item.kind != thing.kind:
            return
        if traits := _differing(thing.traits, json.decode(json.encode(item.traits))):
            parse_command(traits | {"type": "edit_item", "item": item.id, "count": 1}).decide(self._scene)
        if gone := [name for name in ("effect", "actions") if name in item.traits and name not in thing.traits]:
            self._scene.record(ItemEdited(item=item.id, name=None, traits=dict.fromkeys(gone)))
        if follows_wearing and item.place == "carried" and bool(item.worn) != thing.worn:
            self._make_way_for(thing)
            self._scene.record(ItemWorn(item=item.id, owner=self._id, worn=thing.worn))

    def _make_way_for(self, thing: Thing) -> None:
        slot, items = thing.traits.get("slot"), self._scene.state.items
        worn_too = {it.name for it in self._file.gear if it.worn} if slot and thing.worn else None
        for id in list(held_by(self._scene.state, self._id)) if worn_too else ():
            if items[id].worn and items[id].traits.get("slot") == slot and items[id].name not in (worn_too or ()):
                self._scene.record(ItemWorn(item=id, owner=self._id, worn=False))

    def _as_they_were_left(self) -> None:
        file, character = self._file, self._character
        if (hp := max(0, character.max_hp - file.wounds)) != character.hp or file.temp_hp:
            self._send("overrule", hp=hp, temp_hp=file.temp_hp)
        if file.true_name:
            self._scene.record(CharacterVeiled(character=self._id, true_name=file.true_name))
        for name in file.removed_resources:
            if name in resources_of(self._scene.state, character):
                self._send("remove_resource", resource=name)

    def _count(self, count: Count, *, is_new: bool) -> None:
        """Merge one resource.

        One with a maximum keeps the campaign's count. One without, such as a purse, follows the file when that changes.
        """
        held = resources_of(self._scene.state, self._character).get(count.name)
        was = self._before.counts.get(count.name)
        if held is None and (was is not None and was == count.current):
            return
        fields: dict[str, object] = {"max": count.max} if count.max not in (None, held and held.max) else {}
        if held and held.basis == "own" and count.max is None and count.name in self._before.names.get("maximums", ()):
            fields["clear"] = ["max"]
        follows = is_new or held is None or (held.max is None and was != count.current)
        if follows and (held is None or fields or held.current != count.current):
            fields |= {"current": count.current} | ({"track": True} if count.track and held is None else {})
        elif held and held.max is not None and count.max is not None and "max" in fields and not held.track:
            fields["current"] = max(held.min, held.current + count.max - held.max)
        if fields:
            self._send("set_resource", resource=count.name, **fields)
