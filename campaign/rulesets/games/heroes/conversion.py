"""Converting a `Hero` to a `SheetFile`, by building it in a scratch state, where play can't affect the totals."""

import re
from collections import Counter
from itertools import product

from attrs import Factory, define
from msgspec import convert, json
from msgspec.structs import replace

from campaign.rulesets.games.compendium.builder import is_an_option
from campaign.rulesets.games.formulas import evaluate
from campaign.rulesets.games.heroes import entries
from campaign.rulesets.games.heroes.edition_2024 import RETOLD, EditionBuilder
from campaign.rulesets.games.heroes.entries import Finder, key_of, without_remarks
from campaign.rulesets.games.heroes.hero import Attack, Class, Gear, Hero, Spell
from campaign.rulesets.games.heroes.item_spells import charges_of, with_spells
from campaign.rulesets.games.heroes.sheet_file import SheetFile, file_of
from campaign.rulesets.games.heroes.totals import Reconciler
from campaign.rulesets.games.sheets.extensions import give_actions
from campaign.rulesets.games.values import follow_hit_points
from campaign.rulesets.kit import CharacterCreated, Refused, Scene, State, ValuesSet, as_known, limits, listed
from campaign.rulesets.kit.common import begin, resources_of
from campaign.rulesets.kit.fifth_edition import ABILITIES
from events.games.compendium import Choice, Entry, SpellsPrepared
from events.games.game import Action, Effect
from projections.games.compendium import OpenChoice, OwnEntry, build_of
from projections.games.effects import effects_record
from projections.games.sheet import GameInPlay, game_in, sheet_of

_ID = "hero"
_MOST_ALIKE, _MOST_THINGS, _MOST_WORN = 50, 600, 100
_MOST_MORE_USES = 5
_ROOM_FOR_ACTIONS = limits.NAMED_VALUES - 20
_SCORES = {ability.upper() for ability in ABILITIES}
_ARMOR = re.compile(r"(?i)\b(armou?r|\w*mail|\w*plate)\b")


@define
class Report:
    """What the compendium lacked, and which totals had to be adjusted to match the file."""

    built: list[str] = Factory(list)
    kept_as_text: list[str] = Factory(list)
    adjusted: list[str] = Factory(list)


def sheet_for(scene: Scene, hero: Hero) -> tuple[SheetFile, Report]:
    if game_in(scene.state).compendium != "d20":
        raise Refused("This is a fifth-edition character. Give the campaign the d20 game, or its update, first.")
    blank = State()
    for record in scene.state.campaign, scene.state.get(GameInPlay), *scene.state[OwnEntry].values():
        blank.put(record)
    outfitter = _Outfitter(Scene(blank, scene.actor, scene.seats, scene.rng, scene.now, scene.past), hero)
    return outfitter.sheet(), outfitter.report


def _fitted(lines: list[str]) -> str:
    """Join lines into one text, cutting the longest so that all fit within the limit."""
    room, most = limits.TEXT_CHARACTERS, limits.TEXT_CHARACTERS
    for at, length in enumerate(sorted(map(len, lines))):
        if length >= (most := room // (len(lines) - at)):
            break
        room -= length + 1
    return "\n".join(it if len(it) < most else f"{it[: most - 2]}…" for it in lines)


class _Outfitter:
    def __init__(self, scene: Scene, hero: Hero) -> None:
        scene.record(
            CharacterCreated(
                character=_ID,
                name=hero.name,
                party=True,
                hidden=False,
                hp=hero.hp,
                stamina=0,
                pain_threshold=None,
                attributes=dict(hero.scores),
                gm_notes=None,
            )
        )
        self.scene, self.hero, self.character = scene, hero, scene.character(_ID)
        self.builder = EditionBuilder(scene, self.character, self._is_named)
        self.totals = Reconciler(scene, self.character)
        self.finder, self.report = Finder(self.builder.library), Report()
        self.text, self.spent = dict(hero.text), dict(hero.spent)
        self.named = {key_of(part) for it in hero.features for part in (it.name, *re.split("[:(]| - ", it.name))}
        self.named.add(key_of(hero.ancestry or ""))

    def sheet(self) -> SheetFile:
        hero = self.hero
        self._origins()
        self._own_values()
        self._features()
        if hero.spell_ability in ABILITIES:
            self.totals.cast_with(hero.spell_ability)
        follow_hit_points(self.scene, self.character, is_counted=True)
        attacks = self._gear_and_attacks()
        self._spells([*hero.spells, *(Spell(name=it.name) for it in hero.attacks if self._is_a_spell(it))])
        self.totals.match(hero.shown)
        self._counts()
        follow_hit_points(self.scene, self.character, is_counted=not hero.is_hp_without_gear)
        file = file_of(self.scene.state, self.character, is_gm=True)
        self._match_attacks(file, attacks)
        self.report.adjusted = self.totals.adjusted
        effects = file.features.values()
        taken = {
            kind: by for kind, by in hero.damage_taken.items() if all(kind not in it.damage_taken for it in effects)
        }
        for count in file.resources:
            count.current = max(0, count.current - self.spent.get(count.name, 0))
            count.current = min(count.current, hero.left.get(count.name, count.current))
        return replace(
            file, id=hero.id, wounds=hero.wounds, temp_hp=hero.temp_hp, text=self.text, damage_taken=taken, columns={}
        )

    def _built(self, entry: Entry) -> Entry:
        self.report.built += [entry.name] * (entry.name not in self.report.built)
        return entry

    def _origins(self) -> None:
        if name := self.hero.ancestry:
            # A "Wood Elf" is at least an elf. The file's scores hold what an ancestry adds to them.
            found = self.finder.find("ancestry", name)
            kin = (self.finder.find("ancestry", word) for word in reversed(name.split()) if "half" not in key_of(name))
            entry = found or next(filter(None, kin), None) or Entry(name=name, kind="ancestry")
            self.report.kept_as_text += [name] * (found is None)
            effect = entry.effect or Effect()
            effect = replace(effect, add={value: by for value, by in effect.add.items() if value not in _SCORES})
            entry = replace(entry, name=found.name if found else name, effect=effect)
            if self.hero.is_ancestry_revised:
                self.builder.revised |= {None, entry.name}
                entry = replace(entry, action=None, actions={}, effect=replace(effect, resources={}))
            self.builder.take(entry)
        for given in self.hero.classes:
            entry, subclass = self._class_of(given)
            self.builder.revised |= {entry.name} if given.is_revised else set()
            for _ in range(given.level):
                self.builder.advance(entry)
            if subclass:
                if (found := self.finder.find("subclass", subclass)) is None or entry.name not in found.lists:
                    found = Entry(name=subclass, kind="subclass")
                    self.report.kept_as_text.append(subclass)
                self.builder.take(found, entry.name)
        self._settle_choices()
        self.builder.revised.clear()

    def _class_of(self, given: Class) -> tuple[Entry, str | None]:
        """Return a class's entry and its subclass's name. On paper they may stand together, as in "Life Cleric"."""
        if entry := self.finder.find("class", given.name):
            return entry, given.subclass
        for word in given.name.split():
            if entry := self.finder.find("class", word):
                return entry, given.subclass or " ".join(given.name.replace(word, "").split())
        return self._built(entries.built_class(given)), given.subclass

    def _settle_choices(self) -> None:
        """Close the build's open choices, since the file has the skills, scores, spells and gear.

        A choice of a feature that the file doesn't name stays open.
        """
        left = set[str]()
        while ids := [id for id in build_of(self.scene.state, _ID).choices if id not in left]:
            for id in ids:
                held = build_of(self.scene.state, _ID).choices[id]
                picks = self._picks(held.choice)
                if picks or not self._stays_open(held):
                    self.builder.choose_all({id: picks})
                else:
                    left.add(id)

    def _picks(self, choice: Choice) -> list[str]:
        held = effects_record(self.scene.state, _ID).features
        options = (it for it in self.finder.listed["feature"] if is_an_option(choice, it.lists, it.level))
        named = (it.name for it in options if it.name not in held and self._is_named(it.name))
        return list(named)[: choice.count] if choice.kind == "feature" else []

    def _is_named(self, option: str) -> bool:
        kind = option.partition("(")[2].rstrip(")")
        wordings = option, option.rpartition(":")[2], *([f"{kind} Dragon", f"{kind} Dragonborn"] if kind else ())
        return not self.named.isdisjoint(map(key_of, wordings))

    def _stays_open(self, held: OpenChoice) -> bool:
        taken = build_of(self.scene.state, _ID).taken.values()
        if held.choice.kind == "subclass":
            return not any(it.kind == "subclass" and it.of_class == held.of_class for it in taken)
        # A file that describes a class's features has them all, so its pick is one that the compendium lacks.
        is_complete = held.of_class is not None and any(it.text for it in self.hero.features)
        return held.choice.kind == "feature" and not is_complete

    def _own_values(self) -> None:
        values, own = self.totals.values(), self.character.attributes
        changed = {
            name: own[name] + score - values.get(name.lower(), score) for name, score in self.hero.scores.items()
        }
        for name, training in self.hero.training.items():
            value = f"{name}_training"
            if gap := training - values.get(value, training):
                changed[value] = max(0, own.get(value, 0) + gap)
        changed |= {"level": self.hero.shown["level"]} if "level" in self.hero.shown else {}
        # Feats and subclasses that we lack give training in armor, so they are taken to have it for what they wear.
        changed |= {name: most for name, most in (("armor_training", 3), ("shield_training", 1)) if name in values}
        self.scene.record(ValuesSet(character=_ID, attributes=changed, removed=()))

    def _has_room(self) -> bool:
        return len(sheet_of(self.scene.state, _ID).actions) < _ROOM_FOR_ACTIONS

    def _features(self) -> None:
        state, lines = self.scene.state, dict[str, str]()
        held = (*effects_record(state, _ID).features, *sheet_of(state, _ID).actions)
        known = {key_of(part) for name in held for part in (name, without_remarks(name), *name.split(":"))}
        counted = {key_of(name): name for name in resources_of(state, self.character)}
        retold = RETOLD if any(it.is_revised for it in self.hero.classes) else frozenset()
        for feature in self.hero.features:
            key = key_of(without_remarks(feature.name))
            is_told = bool(feature.text) and key in retold & known
            wordings = key, key - {"point", "pool"}, key_of(feature.name.rpartition(":")[2])
            name = next(filter(None, map(counted.get, wordings)), None)
            if feature.uses and name:
                # A count far from ours, or under it, is of something else: a difficulty, or uses where we have levels.
                ours = resources_of(state, self.character)[name].max or 0
                self.spent[name] = feature.spent if ours <= feature.uses <= ours + _MOST_MORE_USES else 0
                if ours < feature.uses <= ours + _MOST_MORE_USES:
                    begin(self.scene, self.character, name, most=feature.uses)
                    self.totals.adjusted.append(f"{name} {feature.uses}")
            elif feature.uses and key not in known and len(counted) < _MOST_WORN and self._has_room():
                self.builder.take(self._built(entries.built_feature(feature)))
                counted[key], self.spent[feature.name] = feature.name, feature.spent
                known.add(key)
            else:
                is_told |= bool(feature.text) and key not in known
            if is_told:
                lines[feature.name] = f"{feature.name}: {' '.join((feature.text or '').split())}"
        if lines:
            self.text["Features"] = _fitted(list(lines.values()))
            self.report.kept_as_text += lines

    def _is_a_spell(self, attack: Attack) -> bool:
        """Whether an attack is really a spell. On paper, spells are listed among the weapons."""
        is_listed = any(key_of(it.name) == key_of(attack.name) for it in self.hero.spells)
        return attack.ability is None and (is_listed or self.finder.find("spell", attack.name) is not None)

    def _spells(self, spells: list[Spell]) -> None:
        classes, prepared, left_over = build_of(self.scene.state, _ID).classes, dict[str, bool](), list[str]()
        for spell in sorted(spells, key=lambda it: (not it.is_prepared, not it.is_free)):
            found = self.finder.find("spell", spell.name)
            entry = entries.with_the_files_dice(found, spell) if found else entries.built_spell(spell)
            if entry.name in prepared:
                continue
            if not self._has_room() or (spell.is_only_named and not found):
                left_over.append(spell.name)
                continue
            is_given = self.builder.has(entry)
            if entry is not found and not is_given:
                self._built(entry)
            of_class = as_known(spell.of_class or "", classes)
            self.builder.take(entry, of_class if of_class in classes else None, is_free=spell.is_free)
            prepared[entry.name] = spell.is_prepared or is_given or not entry.level
        # Many players tick no spell as prepared, and then all count as prepared.
        unready = {name: False for name, is_ready in prepared.items() if not is_ready}
        if unready and any(it.is_prepared for it in spells if it.level):
            self.scene.record(SpellsPrepared(character=_ID, spells=unready))
        self._keep_as_text("More spells", left_over)

    def _keep_as_text(self, title: str, names: list[str]) -> None:
        if names:
            self.text[title] = listed(names)[: limits.TEXT_CHARACTERS]
            self.report.kept_as_text += names

    def _spell_entry(self, spell: Spell) -> Entry:
        found = self.finder.find("spell", spell.name)
        return entries.with_the_files_dice(found, spell) if found else entries.built_spell(spell)

    def _gear_entry(self, gear: Gear) -> Entry:
        found = self.finder.find("gear", gear.name)
        base = None if found else self.finder.find("gear", gear.base or "")
        entry = found or entries.built_gear(gear, base)
        if gear.casts and not (found and (found.actions or (found.action and not gear.attack))):
            spells = [(it, self._spell_entry(it.spell)) for it in gear.casts]
            entry = self._built(with_spells(entry, gear, spells, game_in(self.scene.state)))
            self.spent[charges_of(gear)] = gear.spent
        elif not found and (entry.effect or gear.attack or gear.armor):
            self._built(entry)
        elif not found and gear.name not in self.report.kept_as_text:
            self.report.kept_as_text.append(gear.name)
        entry = entries.with_the_files_armor(entry, gear)
        return entries.wielded(entry, gear.attack) if gear.attack else entry

    def _gear_and_attacks(self) -> dict[str, Attack]:
        """Return the attacks that the tool shows, by the name of the item or the action that makes each."""
        things, attacks = [(it, self._gear_entry(it)) for it in self.hero.gear], dict[str, Attack]()
        for attack in (it for it in self.hero.attacks if not self._is_a_spell(it)):
            weapon = self.finder.find("gear", attack.name) if attack.ability is None else None
            name = weapon.name if weapon else attack.name
            at = next((at for at, (_, it) in enumerate(things) if key_of(it.name) == key_of(name)), None)
            if name in attacks:
                continue
            if at is not None:
                gear, entry = things[at]
                things[at] = replace(gear, attack=attack), entries.wielded(entry, attack)
            elif weapon:
                things.append((Gear(name=name, attack=attack), entries.wielded(weapon, attack)))
            elif self._has_room():
                name = as_known(name, game_in(self.scene.state).actions) if "unarmed" in key_of(name) else name
                entry = entries.wielded(Entry(name=name, kind="gear"), attack)
                [name] = give_actions(self.scene, self.character, {name: entry.action} if entry.action else {})
            attacks[name] = attack
        self._carry(self._dressed(things))
        return attacks | {entry.name: gear.attack for gear, entry in reversed(things) if gear.attack}

    def _dressed(self, things: list[tuple[Gear, Entry]]) -> list[tuple[Gear, Entry]]:
        """Decide what is worn where a paper sheet doesn't say: the armor and shield nearest to its armor class."""
        shown, values = self.hero.shown.get("AC"), self.totals.values()
        unsaid = [at for at, (gear, _) in enumerate(things) if gear.worn is None]
        suits, shields = ([at for at in unsaid if things[at][1].slot == slot][:10] for slot in ("armor", "shield"))
        if shown is None:
            return things

        def worth(at: int | None, table: str) -> int:
            effect = None if at is None else things[at][1].effect
            return evaluate(getattr(effect, table).get("AC", 0), values) if effect else 0

        def mismatch(outfit: tuple[int | None, int | None]) -> tuple[bool, int]:
            suit, shield = outfit
            total = (worth(suit, "set") or values["ac"]) + worth(suit, "add") + worth(shield, "add")
            return total > shown, abs(total - shown)

        if not suits and (odd := next((at for at in unsaid if _ARMOR.search(things[at][0].name)), None)) is not None:
            gear, entry = things[odd]
            figure = shown - max((worth(at, "add") for at in shields), default=0) - values["dex_mod"]
            things[odd] = gear, entries.with_the_files_armor(entry, replace(gear, armor="light", armor_class=figure))
            suits = [odd]
        outfit = min(product([*suits, None], [*shields, None]), key=mismatch)
        return [
            (replace(gear, worn=at in outfit) if at in (*suits, *shields) else gear, entry)
            for at, (gear, entry) in enumerate(things)
        ]

    def _carry(self, things: list[tuple[Gear, Entry]]) -> None:
        """Put the gear on the sheet. A weapon is at hand even if unequipped, unless equipping it has an effect."""
        worn, room, left_over = Counter[str](), _MOST_THINGS, list[str]()
        for gear, entry in sorted(things, key=lambda it: not it[0].worn):
            # A pack's contents are in the file already, or else were left out on purpose.
            entry, count = replace(entry, gives=None), gear.count
            if count > min(_MOST_ALIKE, room):
                entry, count = replace(entry, name=f"{entry.name[:150]} ×{count}", value=None, weight=None), 1
            if (room := room - count) < 0:
                left_over.append(gear.name)
                continue
            wanted = gear.worn is not False if entry.effect else bool(entry.action or entry.actions)
            for _ in range(count):
                is_taken = worn[entry.slot or entry.name] and not (
                    gear.is_used_up or (entry.action and entry.action.uses_up)
                )
                is_worn = wanted and not is_taken and worn.total() < _MOST_WORN
                self.builder.take(entry, worn=is_worn)
                worn[entry.slot or entry.name] += is_worn
        self._keep_as_text("More gear", left_over)

    def _counts(self) -> None:
        held = resources_of(self.scene.state, self.character)
        for name, most in self.hero.slots.items():
            # Paper has one place for all slots, a warlock's too.
            if (name not in held or held[name].max != most) and (name in held or "pact slots" not in held):
                begin(self.scene, self.character, name, most=most)
                self.totals.adjusted.append(f"{name} {most}")
        for name, count in self.hero.counts.items():
            if count or name == "gp":
                begin(self.scene, self.character, name, most=None, current=count)

    def _match_attacks(self, file: SheetFile, attacks: dict[str, Attack]) -> None:
        for name, attack in attacks.items():
            things = [it for it in file.gear if it.name == name and "actions" in it.traits]
            if things:
                actions = self.totals.matched(convert(things[0].traits["actions"], dict[str, Action]), attack)
                for thing in things:
                    thing.traits = thing.traits | {"actions": json.decode(json.encode(actions))}
            elif name in file.actions:
                file.actions |= self.totals.matched({name: file.actions[name]}, attack)
