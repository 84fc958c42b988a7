"""A Foundry actor's totals. Newer layouts hold few, so those are worked out."""

import re
from collections.abc import Iterator
from typing import Any

from campaign.rulesets.games.heroes.readers.foundry.effects import (
    apply,
    changes_in,
    mode_of,
    path_of,
    rolled,
    system_of,
)
from campaign.rulesets.games.heroes.readers.lenient import (
    at,
    each,
    line,
    number,
    whole,
)
from campaign.rulesets.kit.fifth_edition import ABILITIES, DAMAGE_TYPES, SAVES, SKILLS, modifier, proficiency_at

_SKILL_KEYS = {skill: skill[:3] for skill in SKILLS} | {
    "intimidation": "itm",
    "perception": "prc",
    "performance": "prf",
    "sleight_of_hand": "slt",
}
GEAR = ("weapon", "equipment", "consumable", "tool", "loot", "container", "backpack")
TAKEN = {"dv": 2.0, "dr": 0.5, "di": 0.0}
_UNARMORED = {
    "mage": "13+@abilities.dex.mod",
    "draconic": "13+@abilities.dex.mod",
    "unarmoredMonk": "10+@abilities.dex.mod+@abilities.wis.mod",
    "unarmoredBarb": "10+@abilities.dex.mod+@abilities.con.mod",
    "unarmoredBard": "10+@abilities.dex.mod+@abilities.cha.mod",
}


def slug(name: Any) -> str:
    return re.sub("[^a-z0-9]+", "-", line(name).lower()).strip("-")


def kind_of(system: Any) -> Any:
    return at(system, "type.value") or system.get("weaponType") or at(system, "armor.type")


def is_in_use(system: Any) -> bool:
    return bool(system.get("equipped") and (system.get("attuned") or system.get("attunement") not in (1, "required")))


def is_revised(item: Any) -> bool:
    return bool(at(system_of(item), "source.rules") == "2024")


def cast_by(spell: Any) -> tuple[str | None, str | None]:
    """Return the ids of the item and the activity that cast a spell, if it is their cached copy on the actor."""
    found = re.search(r"Item\.(\w+)\.Activity\.(\w+)$", str(at(spell, "flags.dnd5e.cachedFor")))
    return (found[1], found[2]) if found else (None, None)


def passed_on(item: Any) -> list[Any]:
    return changes_in(it for it in each(item.get("effects")) if it.get("transfer") and it.get("type") != "enchantment")


def _enchant(item: Any) -> None:
    """Apply an item's enchantments to it, in place. One that is in force has its origin in another item."""
    applied = (
        it
        for it in each(item.get("effects"))
        if it.get("type") == "enchantment"
        and (it.get("transfer") or at(it, "flags.dnd5e.enchantmentProfile"))
        and it.get("origin")
        and not str(it["origin"]).endswith(str(item.get("_id")))
    )
    changes = changes_in(applied)
    for change in (it for it in changes if it.get("key") == "name" and mode_of(it) == "override"):
        item["name"] = line(str(change.get("value")).replace("{}", line(item["name"])))
    apply(system_of(item), (it for it in changes if not path_of(it).startswith(("description", "price"))))


class Actor:
    """An actor with its effects applied, and the totals that it comes to."""

    def __init__(self, data: Any) -> None:
        self.data, self.system = data, system_of(data)
        self.items = [it for it in each(data.get("items")) if line(it.get("name"))]
        first = at(self.system, "details.originalClass")
        self.classes = sorted(self.of("class"), key=lambda it: it.get("_id") != first)
        self.levels = [max(1, number(system_of(it).get("levels"))) for it in self.classes]
        self.level = sum(self.levels) or number(at(self.system, "details.level")) or 1
        self.proficiency = proficiency_at(self.level)
        self.names: dict[str, object] = dict(self._scales())
        self.system["flags"] = data.get("flags") or {}
        if isinstance(movement := at(self.system, "attributes.movement"), dict) and not movement.get("walk"):
            movement["walk"] = next((at(system_of(it), "movement.walk") for it in self.of("race")), None) or 30
        for item in self.of(*GEAR):
            _enchant(item)
        self.cached: dict[str, list[tuple[Any, str | None]]] = {}
        for spell in self.of("spell"):
            caster, activity = cast_by(spell)
            self.cached.setdefault(caster or "", []).append((spell, activity))
        own, by_gear = self._changes()
        apply(self.system, own)
        self.scores, self.damage_taken = self.scores_now(), self._damage_taken()
        apply(self.system, by_gear)
        self.mods = {name.lower(): modifier(score) for name, score in self.scores_now().items()}
        self.names |= {f"abilities.{name}.mod": mod for name, mod in self.mods.items()}

    def of(self, *types: str) -> list[Any]:
        return [it for it in self.items if it.get("type") in types]

    def _changes(self) -> tuple[list[Any], list[Any]]:
        """Return the changes made by the actor's own effects, and those made by gear in use.

        Older versions copied an item's effects to the actor, where they were edited.
        """
        lasting = [it for it in each(self.data.get("effects")) if not it.get("statuses")]
        copies = [(str(it.get("origin")).rpartition(".")[2], it) for it in lasting]
        ids = {it.get("_id") for it in self.items}
        own, by_gear = changes_in(it for origin, it in copies if origin not in ids), []
        for item in self.items:
            copied = [it for origin, it in copies if origin == item.get("_id")]
            changes = changes_in(copied) if copied else passed_on(item)
            if item.get("type") not in GEAR:
                own += changes
            elif is_in_use(system_of(item)):
                by_gear += changes
        return own, by_gear

    def _scales(self) -> Iterator[tuple[str, object]]:
        yield from dict.fromkeys(("prof", "attributes.prof"), self.proficiency).items()
        yield "details.level", self.level
        levels = {self.identifier(it): level for it, level in zip(self.classes, self.levels, strict=True)}
        yield from ((f"classes.{name}.levels", level) for name, level in levels.items())
        for item in self.of("class", "subclass", "race", "feat"):
            system, name = system_of(item), self.identifier(item)
            level = levels.get(system.get("classIdentifier") or name, self.level)
            for step in each(system.get("advancement")):
                scale = at(step, "configuration.scale") or {}
                if reached := [key for key in scale if number(key) <= level]:
                    now = scale[max(reached, key=number)]
                    faces = now.get("faces") or now.get("die")
                    key = f"scale.{name}.{at(step, 'configuration.identifier') or slug(step.get('title'))}"
                    yield key, f"{now.get('number') or now.get('n') or 1}d{faces}" if faces else now.get("value")
                    yield f"{key}.die", f"d{faces}"

    def identifier(self, item: Any) -> str:
        return str(system_of(item).get("identifier") or slug(item["name"]))

    def total(self, *paths: str) -> int:
        return sum(rolled(at(self.system, path), self.names)[1] for path in paths)

    def _flag(self, name: str) -> bool:
        return bool(at(self.system, f"flags.dnd5e.{name}"))

    def scores_now(self) -> dict[str, int]:
        return {name.upper(): self.total(f"abilities.{name}.value") or 10 for name in ABILITIES}

    def _damage_taken(self) -> dict[str, float]:
        lists = ((each(at(self.system, f"traits.{key}.value")), by) for key, by in TAKEN.items())
        return {harm: by for harms, by in lists for harm in harms if harm in DAMAGE_TYPES}

    def subclass(self, item: Any) -> Any:
        found = (it for it in self.of("subclass") if system_of(it).get("classIdentifier") == self.identifier(item))
        return next(found, {})

    def hit_die(self, item: Any) -> int:
        die = at(system_of(item), "hd.denomination") or system_of(item).get("hitDice")
        return number(str(die).rpartition("d")[2]) or 8

    def casting(self, item: Any) -> tuple[Any, Any]:
        """Return a class's spell progression and its spellcasting ability."""
        rule = system_of(self.subclass(item)).get("spellcasting")
        rule = rule if at(rule, "progression") not in (None, "none") else system_of(item).get("spellcasting")
        return (rule, None) if isinstance(rule, str) else (at(rule, "progression"), at(rule, "ability"))

    def rolls(self) -> tuple[dict[str, int], dict[str, int]]:
        training, shown = {}, {}
        is_new = any(map(is_revised, self.classes))
        half = self.proficiency // 2 * self._flag("jackOfAllTrades")
        athletic = (self.proficiency + 1) // 2 * (self._flag("remarkableAthlete") and not is_new)
        for name, ability in SAVES.items():
            training[name] = int(bool(self.total(f"abilities.{ability}.proficient")) or self._flag("diamondSoul"))
            bonus = self.total(f"abilities.{ability}.bonuses.save", "bonuses.abilities.save")
            shown[name] = self.mods[ability] + training[name] * self.proficiency + bonus
        for name, usual in SKILLS.items():
            skill = f"skills.{_SKILL_KEYS[name]}"
            ability = given if (given := at(self.system, f"{skill}.ability")) in ABILITIES else usual
            is_half = at(self.system, f"{skill}.value") == 0.5
            training[name] = 0 if is_half else self.total(f"{skill}.value")
            bonus = self.total(f"{skill}.bonuses.check", f"abilities.{ability}.bonuses.check")
            bonus += self.total("bonuses.abilities.check", "bonuses.abilities.skill")
            trained = self.proficiency // 2 if is_half else training[name] * self.proficiency
            trained = trained or max(half, athletic * (ability in ABILITIES[:3]))
            shown[name] = self.mods[ability] + trained + bonus
        # The newer rules give Alert the proficiency bonus, and their bards nothing to initiative.
        alert = self._flag("initiativeAlert") * (self.proficiency if is_new else 5)
        bonus = self.total(
            "attributes.init.bonus" if at(self.system, "attributes.init.bonus") else "attributes.init.value"
        )
        shown["initiative"] = self.mods["dex"] + bonus + alert + max(half * (not is_new), athletic)
        return training, shown

    def hit_points(self) -> int:
        if at(self.system, "attributes.hp.max"):
            return max(1, self.total("attributes.hp.max"))
        total = self.total("attributes.hp.bonuses.overall") + self.total("attributes.hp.bonuses.level") * self.level
        for item, levels in zip(self.classes, self.levels, strict=True):
            steps, die = each(system_of(item).get("advancement")), self.hit_die(item)
            faces = next((it.get("value") for it in steps if it.get("type") == "HitPoints"), None) or {}
            for level in range(1, min(levels, 100) + 1):
                face = faces.get(str(level), "max" if level == 1 and item is self.classes[0] else "avg")
                total += max(1, ({"max": die, "avg": die // 2 + 1}.get(face) or number(face)) + self.mods["con"])
        return max(1, total)

    def armor_value(self, system: Any) -> int:
        magic = at(system, "armor.magicalBonus") if is_in_use(system) or not system.get("equipped") else 0
        return rolled(at(system, "armor.value"), self.names)[1] + rolled(magic, self.names)[1]

    def armor_class(self) -> int:
        way = at(self.system, "attributes.ac.calc")
        if way in (None, "flat"):
            return self.total("attributes.ac.flat") or self.total("attributes.ac.value") or 10 + self.mods["dex"]
        worn = [system for it in self.of("equipment") if (system := system_of(it)).get("equipped")]
        armor, dex = 10, self.mods["dex"]
        if suit := next((it for it in worn if kind_of(it) in ("light", "medium", "heavy", "natural")), None):
            most, armor = whole(at(suit, "armor.dex")), self.armor_value(suit)
            dex = 0 if kind_of(suit) == "heavy" else dex if most is None else min(dex, most)
        shield = next((self.armor_value(it) for it in worn if kind_of(it) == "shield"), 0)
        names = self.names | {"attributes.ac.armor": armor, "attributes.ac.base": armor, "attributes.ac.dex": dex}
        own = {"natural": "attributes.ac.flat", "custom": "attributes.ac.formula"}
        formula = at(self.system, own[way]) if way in own else _UNARMORED.get(way)
        return (rolled(formula, names)[1] or armor + dex) + shield + self.total("attributes.ac.bonus")
