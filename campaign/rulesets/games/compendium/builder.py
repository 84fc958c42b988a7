"""Putting compendium entries on a sheet. Each is copied, so a later compendium never changes the past."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct, json, structs

from campaign.rulesets.games.compendium.library import Library
from campaign.rulesets.games.compendium.spells import castings, spell_actions
from campaign.rulesets.games.sheets.extensions import give_actions
from campaign.rulesets.games.values import worked_sheet
from campaign.rulesets.kit import (
    Character,
    Invalid,
    Refused,
    Scene,
    ValuesSet,
    as_known,
    counted,
    limits,
    one_of,
    require_room,
)
from campaign.rulesets.kit.common import ItemAdded, held_by, wear
from events.games.compendium import Choice, ChoiceMade, ChoiceOpened, ClassAdvanced, Entry, EntryKind, EntryTaken, Step
from events.games.effects import EffectDefined
from events.games.game import Action, Count, Effect, Few, Formula
from projections.games.compendium import OwnEntry, build_of, entry_id
from projections.games.effects import effects_on, effects_record
from projections.games.sheet import game_in


def library_of(scene: Scene) -> Library:
    return Library(game_in(scene.state).compendium, scene.state[OwnEntry], lambda: scene.past.log)


def level_value(class_name: str) -> str:
    """Return the name of the value that holds a sheet's level in one class, for formulas to read."""
    return f"{'_'.join(class_name.lower().split())}_level"


def usual_hit_points(entry: Entry, *, is_first: bool) -> int:
    """Return a class level's fixed hit points: the die's highest face at first level, and then half of it plus one."""
    die = entry.hit_die or 0
    return die if is_first else die and die // 2 + 1


class Innate(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """How a spell is cast with no slot: for a `cost` or for nothing, at a `level`, and with `values` of its own."""

    cost: Few[Count] = {}
    level: Count | None = None
    values: Few[Formula] = {}


class Builder:
    """Puts compendium entries on one sheet. `gained` names what was added, for the log's sentence."""

    def __init__(self, scene: Scene, character: Character) -> None:
        self._scene, self._character, self._game = scene, character, game_in(scene.state)
        self.library, self.gained = library_of(scene), list[str]()

    def has(self, entry: Entry) -> bool:
        return entry_id(entry.kind, entry.name) in build_of(self._scene.state, self._character.id).taken

    def take(
        self, entry: Entry, of_class: str | None = None, *, worn: bool | None = None, is_free: bool = False
    ) -> None:
        """Add an entry and all that it gives. Only gear can be taken twice.

        Gear is worn if its slot is free, unless `worn` says otherwise.
        """
        of_class = entry.name if entry.kind == "ancestry" and entry.spell_values else of_class
        if entry.kind == "gear":
            self._take_gear(entry, worn)
        elif not self.has(entry):
            self._put_on_the_sheet(entry, of_class, is_free=is_free)
        else:
            return
        self.gained += [entry.name] * (entry.kind != "class")
        self._step(entry.gives, entry.name, of_class)
        classes = build_of(self._scene.state, self._character.id).classes
        if entry.kind != "class":
            reached = classes.get(of_class or "", 0) if entry.kind == "subclass" else max(1, sum(classes.values()))
            for level in sorted(level for level in entry.levels if level <= reached):
                self._step(entry.levels[level], f"{entry.name} {level}", of_class)

    def _put_on_the_sheet(self, entry: Entry, of_class: str | None, *, is_free: bool) -> None:
        scene, id, is_a_spell = self._scene, self._character.id, entry.kind == "spell"
        actions = (
            spell_actions(entry, self._game, self._spell_values(entry, of_class)) if is_a_spell else _actions_of(entry)
        )
        names = give_actions(scene, self._character, actions, are_vetted=True) if actions else []
        if not is_a_spell:
            effect = entry.effect or Effect()
            effect = structs.replace(effect, text=effect.text or entry.text)
            scene.record(EffectDefined(character=id, name=entry.name, kind="feature", effect=effect))
            require_room(len(effects_record(scene.state, id).features), "features on a sheet")
        facts = entry.facts | {name: True for name in ("concentration", "ritual") if getattr(entry, name)}
        to_prepare = len(castings(entry)) if is_a_spell and entry.level else 0
        scene.record(
            EntryTaken(
                character=id,
                kind=entry.kind,
                name=entry.name,
                level=entry.level,
                facts=facts if is_a_spell else {},
                actions=tuple(names),
                to_prepare=to_prepare,
                of_class=of_class,
                is_free=is_free and bool(to_prepare),
            )
        )

    def _prepares(self, class_name: str | None) -> bool:
        """Whether a class adds to how many spells can be prepared. Any other class's spells are simply known."""
        entry, rule = self.library.get("class", class_name or ""), self._game.spells
        return bool(entry and entry.effect and rule and rule.most_prepared in entry.effect.add)

    def make_innate(self, spell: Entry, how: Innate) -> None:
        """Give each way to cast a spell the cost in `how`, in place of a slot."""
        actions, usual = spell_actions(spell, self._game, how.values), self._game.spells
        for name in castings(spell):
            own = actions[name]
            cost = {each: amount for each, amount in own.cost.items() if not (usual and each in usual.cost)} | how.cost
            actions[name] = structs.replace(own, cost=cost, level=own.level and max(own.level, how.level or 0))
        give_actions(self._scene, self._character, actions, are_vetted=True)

    def _spell_values(self, spell: Entry, of_class: str | None) -> dict[str, str | int]:
        """Return the casting values to copy into a spell's actions, from its ancestry or its class.

        A sheet with one class that casts needs none, since it has them as values of its own.
        """
        if of_class and (ancestry := self.library.get("ancestry", of_class)):
            return dict(ancestry.spell_values)
        classes = (self.library.get("class", name) for name in build_of(self._scene.state, self._character.id).classes)
        casters = [each for each in classes if each and each.spell_values]
        suiting = (each for each in casters if (each.name == of_class if of_class else each.name in spell.lists))
        return next((dict(each.spell_values) for each in suiting), {}) if len(casters) > 1 else {}

    def _take_gear(self, entry: Entry, worn: bool | None) -> None:
        scene, owner = self._scene, self._character
        scene.require_room_for_items(owner.id, 1)
        traits = traits_of(entry)
        # An item that the sender can't see takes no slot, or whether the new gear is worn would give it away.
        others = (scene.state.items[id] for id in held_by(scene.state, owner.id) if scene.sight.sees_item(id))
        is_in_the_way = entry.slot is not None and any(it.worn and it.traits.get("slot") == entry.slot for it in others)
        id = scene.fresh_id(None)
        scene.record(
            ItemAdded(item=id, owner=owner.id, name=entry.name, kind="gear", traits=traits, hidden=False, gm_notes=None)
        )
        if (entry.effect or "actions" in traits or entry.slot) and not is_in_the_way if worn is None else worn:
            wear(scene, scene.state.items[id])

    def _step(self, step: Step | None, origin: str, of_class: str | None) -> None:
        if step is None:
            return
        values = self._values()
        self._set({name: value for name, value in step.values.items() if values.get(name.casefold(), 0) < value})
        given: dict[EntryKind, Sequence[str]] = {"feature": step.features, "spell": step.spells, "gear": step.gear}
        for kind, names in given.items():
            for name in names:
                self.take(self.library.find(name, (kind,), "entries"), of_class, is_free=True)
        for choice in step.choose:
            id = f"{choice.name} ({origin})"
            self._scene.record(ChoiceOpened(character=self._character.id, id=id, choice=choice, of_class=of_class))

    def _values(self) -> Mapping[str, int]:
        """Return the sheet's values without effects, which come and go."""
        return worked_sheet(self._game, self._character, ()).values

    def _set(self, values: Mapping[str, int]) -> None:
        if values:
            known = {**self._game.values, **self._character.attributes}
            attributes = {as_known(name, self._character.attributes or known): value for name, value in values.items()}
            self._scene.record(ValuesSet(character=self._character.id, attributes=attributes, removed=()))
            require_room(len(self._character.attributes), "attributes on a sheet")

    def advance(self, entry: Entry) -> None:
        """Gain one level in a class, with all that the subclass, ancestry and features give at that level."""
        build = build_of(self._scene.state, self._character.id)
        level, total = build.classes.get(entry.name, 0) + 1, sum(build.classes.values()) + 1
        rule = self._game.advancement
        highest = len(rule.needs) + 1 if rule and isinstance(rule.needs, tuple) else limits.LEVELS
        if total > highest:
            raise Refused(f"{self._character.name} can't go past level {highest}.")
        self._scene.record(ClassAdvanced(character=self._character.id, name=entry.name, level=level, total=total))
        self._set({(rule and rule.level) or "level": total, level_value(entry.name): level})
        earlier = [each for each in build.taken.values() if each.kind in ("subclass", "ancestry", "feature")]
        if level == 1:
            self.take(entry, entry.name)
            self._step(entry.first if total == 1 else entry.later, entry.name, entry.name)
        self._step(entry.levels.get(level), f"{entry.name} {level}", entry.name)
        for taken in earlier:
            reached = total if taken.kind != "subclass" else level if taken.of_class == entry.name else 0
            if reached > 1 and (other := self.library.get(taken.kind, taken.name)):
                self._step(other.levels.get(reached), f"{other.name} {reached}", taken.of_class)

    def choose_all(self, choices: Mapping[str, Sequence[str]]) -> None:
        """Make open choices, each named by its id, or by its name for the oldest. A pick may open a later choice."""
        left = {name: list(picks) for name, picks in choices.items()}
        while found := next(((name, id) for name in left if (id := self._open(name))), None):
            name, id = found
            count = build_of(self._scene.state, self._character.id).choices[id].choice.count
            picks, left[name] = left[name][:count], left[name][count:]
            self._choose(id, picks)
            if not left[name]:
                del left[name]
        for name in left:
            raise Invalid(f"`choices`: {self._character.name} has no more of {name} to choose.", field="choices")

    def _open(self, typed: str) -> str | None:
        choices = build_of(self._scene.state, self._character.id).choices
        if (id := as_known(typed, choices)) in choices:
            return id
        return next(
            (id for id, each in choices.items() if as_known(typed, [each.choice.name]) == each.choice.name), None
        )

    def _choose(self, id: str, typed: Sequence[str]) -> None:
        held = build_of(self._scene.state, self._character.id).choices[id]
        choice = held.choice
        entries = [self.library.find(name, (choice.kind,), "choices") for name in typed] if choice.kind else []
        picks = (
            [each.name for each in entries]
            if choice.kind
            else [one_of(name, choice.values, "choices") for name in typed]
        )
        self._scene.record(ChoiceMade(character=self._character.id, id=id, picks=tuple(picks)))
        for entry in entries:
            if not is_an_option(choice, entry.lists, entry.level) or (entry.kind != "gear" and self.has(entry)):
                why = "is on the sheet already" if self.has(entry) else f"is no option for {choice.name}"
                raise Invalid(f"`choices`: {entry.name} {why}. Pick another.", field="choices")
            self.take(entry, held.of_class, is_free=not self._prepares(held.of_class))
        if not choice.kind:
            self._raise(choice, Counter(picks))

    def _raise(self, choice: Choice, picks: Mapping[str, int]) -> None:
        own, changed = self._values(), {}
        # A limit holds for the value with what is lastingly added to it, such as by an ancestry.
        lasting = [each for each in effects_on(self._scene.state, self._character) if each.kind == "feature"]
        counting = worked_sheet(self._game, self._character, lasting).values
        for name, times in picks.items():
            had, counts = own.get(name.casefold(), 0), counting.get(name.casefold(), 0)
            if choice.least is not None and counts < choice.least:
                raise Invalid(f"`choices`: {name} must be {choice.least} already for {choice.name}.", field="choices")
            if choice.to is not None and (times > 1 or counts >= choice.to):
                raise Invalid(f"`choices`: {name} is {choice.to} already. Pick another.", field="choices")
            if choice.distinct and times > 1:
                raise Invalid(f"`choices`: {choice.name} takes {name} only once. Pick another.", field="choices")
            if choice.most is not None and counts + times > choice.most:
                room = counted(max(0, choice.most - counts), "more pick")
                raise Invalid(f"`choices`: {name} can be {choice.most} at most, so it takes {room}.", field="choices")
            changed[name] = had + times if choice.to is None else choice.to
        self._set(changed)
        now = worked_sheet(self._game, self._character, lasting).values
        self.gained += [f"{name} {now[name.casefold()]}" for name in changed]


def is_an_option(choice: Choice, lists: Sequence[str], level: int | None) -> bool:
    is_listed = choice.among is None or choice.among.casefold() in map(str.casefold, lists)
    return is_listed and (choice.least_level or 0) <= (level or 0) <= (
        limits.LEVELS if choice.most_level is None else choice.most_level
    )


def traits_of(gear: Entry) -> dict[str, Any]:
    """Return the item traits of a gear entry as the log will give them back, with lists for tuples."""
    traits = {
        "description": gear.text,
        "value": _plainly(gear.value),
        "weight": _plainly(gear.weight),
        "slot": gear.slot,
    }
    given = traits | {"effect": gear.effect, "actions": _actions_of(gear) or None}
    return dict(json.decode(json.encode({name: value for name, value in given.items() if value is not None})))


def _actions_of(entry: Entry) -> dict[str, Action]:
    own = {entry.name: structs.replace(entry.action, text=entry.action.text or entry.text)} if entry.action else {}
    return own | entry.actions


def _plainly(number: float | None) -> float | None:
    return int(number) if number is not None and float(number).is_integer() else number
