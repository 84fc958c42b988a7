"""An actor of Foundry's dnd5e system, in any of its layouts. Newer ones hold few totals, so those are worked out."""

import re
from collections.abc import Iterator
from typing import Any, Literal

from campaign.rulesets.games.heroes.hero import COINS, Attack, Casting, Class, Damage, Feature, Gear, Hero, Spell
from campaign.rulesets.games.heroes.readers.foundry_effects import (
    apply,
    changes_in,
    mode_of,
    path_of,
    rolled,
    system_of,
)
from campaign.rulesets.games.heroes.readers.lenient import (
    amount,
    at,
    caster_level,
    each,
    from_html,
    line,
    number,
    pact_slots,
    prose,
    whole,
    written,
)
from campaign.rulesets.kit.fifth_edition import ABILITIES, DAMAGE_TYPES, SAVES, SKILLS, modifier, proficiency_at

_SKILL_KEYS = {skill: skill[:3] for skill in SKILLS} | {
    "intimidation": "itm",
    "perception": "prc",
    "performance": "prf",
    "sleight_of_hand": "slt",
}
_GEAR = ("weapon", "equipment", "consumable", "tool", "loot", "container", "backpack")
_ARMOR: tuple[Literal["light", "medium", "heavy", "shield"], ...] = ("light", "medium", "heavy", "shield")
_TAGS = {"fin": "finesse", "hvy": "heavy", "lgt": "light", "two": "two-handed", "thr": "thrown"}
_TAGS |= {"mgc": "magical", "sil": "silvered", "ada": "adamantine"}
_SHARES = {"full": (1, False), "half": (2, False), "third": (3, False), "artificer": (2, True)}
_ALWAYS = 2
"""The value of a spell's `prepared` that means always prepared."""
_IN_GOLD = {"pp": 10, "ep": 0.5, "sp": 0.1, "cp": 0.01}
_TAKEN = {"dv": 2.0, "dr": 0.5, "di": 0.0}
_UNARMORED = {
    "mage": "13+@abilities.dex.mod",
    "draconic": "13+@abilities.dex.mod",
    "unarmoredMonk": "10+@abilities.dex.mod+@abilities.wis.mod",
    "unarmoredBarb": "10+@abilities.dex.mod+@abilities.con.mod",
    "unarmoredBard": "10+@abilities.dex.mod+@abilities.cha.mod",
}
_ADDED_BY_GEAR = {
    "attributes.ac.bonus": ["AC"],
    "bonuses.abilities.save": list(SAVES),
    "bonuses.spell.dc": ["spell_dc"],
    "bonuses.rsak.attack": ["spell_attack_bonus"],
} | {f"abilities.{ability}.value": [ability.upper()] for ability in ABILITIES}


def is_foundry(data: Any) -> bool:
    return isinstance(data, dict) and "name" in data and bool(at(system_of(data), "abilities.str"))


def read_foundry(data: Any) -> Hero:
    return _Actor(data).hero()


def _slug(name: Any) -> str:
    return re.sub("[^a-z0-9]+", "-", line(name).lower()).strip("-")


def _kind_of(system: Any) -> Any:
    return at(system, "type.value") or system.get("weaponType") or at(system, "armor.type")


def _properties(system: Any) -> list[str]:
    """Return the names of an item's properties. Newer files list them, and older ones have a table of ticks."""
    held = [system.get("properties") or [], system.get("components") or []]
    return [name for it in held for name in it if isinstance(it, list) or it[name] is True]


def _is_in_use(system: Any) -> bool:
    return bool(system.get("equipped") and (system.get("attuned") or system.get("attunement") not in (1, "required")))


def _is_revised(item: Any) -> bool:
    return bool(at(system_of(item), "source.rules") == "2024")


def _cast_by(spell: Any) -> tuple[str | None, str | None]:
    """Return the ids of the item and the activity that cast a spell, if it is their cached copy on the actor."""
    found = re.search(r"Item\.(\w+)\.Activity\.(\w+)$", str(at(spell, "flags.dnd5e.cachedFor")))
    return (found[1], found[2]) if found else (None, None)


def _passed_on(item: Any) -> list[Any]:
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


def _activity(system: Any, *kinds: str) -> Any:
    return next((it for it in each(system.get("activities")) if it.get("type") in kinds), None)


def _formula(part: Any) -> str:
    if at(part, "custom.enabled"):
        return str(at(part, "custom.formula") or "")
    dice = f"{part.get('number') or 1}d{part['denomination']}" if at(part, "denomination") else ""
    return "+".join(filter(None, (dice, str(at(part, "bonus") or ""))))


def _parts(system: Any, activity: Any) -> list[tuple[str, str]]:
    """Each formula of damage, with its type."""
    if old := [it for it in each(at(system, "damage.parts")) if isinstance(it, list) and it[0]]:
        return [(str(it[0]), line(it[1]) or "untyped") for it in old]
    parts = [at(system, "damage.base"), at(activity, "healing"), *each(at(activity, "damage.parts"))]
    return [(_formula(it), line(next(iter(each(it.get("types"))), "untyped"))) for it in parts if _formula(it)]


class _Actor:
    def __init__(self, data: Any) -> None:
        self.data, self.system = data, system_of(data)
        self.items = [it for it in each(data.get("items")) if line(it.get("name"))]
        first = at(self.system, "details.originalClass")
        self.classes = sorted(self._of("class"), key=lambda it: it.get("_id") != first)
        self.levels = [max(1, number(system_of(it).get("levels"))) for it in self.classes]
        self.level = sum(self.levels) or number(at(self.system, "details.level")) or 1
        self.proficiency = proficiency_at(self.level)
        self.names: dict[str, object] = dict(self._scales())
        self.system["flags"] = data.get("flags") or {}
        if isinstance(movement := at(self.system, "attributes.movement"), dict) and not movement.get("walk"):
            movement["walk"] = next((at(system_of(it), "movement.walk") for it in self._of("race")), None) or 30
        for item in self._of(*_GEAR):
            _enchant(item)
        self.cached: dict[str, list[tuple[Any, str | None]]] = {}
        for spell in self._of("spell"):
            caster, activity = _cast_by(spell)
            self.cached.setdefault(caster or "", []).append((spell, activity))
        own, by_gear = self._changes()
        apply(self.system, own)
        self.scores, self.damage_taken = self._scores(), self._damage_taken()
        apply(self.system, by_gear)
        self.mods = {name.lower(): modifier(score) for name, score in self._scores().items()}
        self.names |= {f"abilities.{name}.mod": mod for name, mod in self.mods.items()}

    def _of(self, *types: str) -> list[Any]:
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
            changes = changes_in(copied) if copied else _passed_on(item)
            if item.get("type") not in _GEAR:
                own += changes
            elif _is_in_use(system_of(item)):
                by_gear += changes
        return own, by_gear

    def _scales(self) -> Iterator[tuple[str, object]]:
        yield from dict.fromkeys(("prof", "attributes.prof"), self.proficiency).items()
        yield "details.level", self.level
        levels = {self._identifier(it): level for it, level in zip(self.classes, self.levels, strict=True)}
        yield from ((f"classes.{name}.levels", level) for name, level in levels.items())
        for item in self._of("class", "subclass", "race", "feat"):
            system, name = system_of(item), self._identifier(item)
            level = levels.get(system.get("classIdentifier") or name, self.level)
            for step in each(system.get("advancement")):
                scale = at(step, "configuration.scale") or {}
                if reached := [key for key in scale if number(key) <= level]:
                    now = scale[max(reached, key=number)]
                    faces = now.get("faces") or now.get("die")
                    key = f"scale.{name}.{at(step, 'configuration.identifier') or _slug(step.get('title'))}"
                    yield key, f"{now.get('number') or now.get('n') or 1}d{faces}" if faces else now.get("value")
                    yield f"{key}.die", f"d{faces}"

    def _identifier(self, item: Any) -> str:
        return str(system_of(item).get("identifier") or _slug(item["name"]))

    def _sum(self, *paths: str) -> int:
        return sum(rolled(at(self.system, path), self.names)[1] for path in paths)

    def _flag(self, name: str) -> bool:
        return bool(at(self.system, f"flags.dnd5e.{name}"))

    def _scores(self) -> dict[str, int]:
        return {name.upper(): self._sum(f"abilities.{name}.value") or 10 for name in ABILITIES}

    def _damage_taken(self) -> dict[str, float]:
        lists = ((each(at(self.system, f"traits.{key}.value")), by) for key, by in _TAKEN.items())
        return {harm: by for harms, by in lists for harm in harms if harm in DAMAGE_TYPES}

    def hero(self) -> Hero:
        system, (training, shown), hp = self.system, self._rolls(), self._hit_points()
        casting = [self._casting(it) for it in self.classes]
        abilities = [ability for progression, ability in casting if progression not in (None, "none")]
        ability = next((it for it in (*abilities, at(system, "attributes.spellcasting")) if it in ABILITIES), None)
        shown |= self._scores() | {"AC": self._armor_class()}
        shown["speed"] = self._sum("attributes.movement.walk") or number(at(system, "attributes.speed.value")) or 30
        if ability and self._of("spell"):
            shown["spell_dc"] = 8 + self.proficiency + self.mods[ability] + self._sum("bonuses.spell.dc")
            shown["spell_attack_bonus"] = self._sum("bonuses.rsak.attack")
        if any(progression for progression, _ in casting):
            kinds = [(level, kind) for level, (kind, _) in zip(self.levels, casting, strict=True)]
            shown["caster_level"] = caster_level((level, *_SHARES[kind]) for level, kind in kinds if kind in _SHARES)
            shown["pact_magic"] = pact_slots(sum(level for level, kind in kinds if kind == "pact"))
        slots = {f"level {level} slots": whole(at(system, f"spells.spell{level}.override")) for level in range(1, 10)}
        left = {f"level {level} slots": whole(at(system, f"spells.spell{level}.value")) for level in range(1, 10)}
        left["pact slots"] = whole(at(system, "spells.pact.value"))
        dice = (at(system_of(it), "hd.spent") or system_of(it).get("hitDiceUsed") for it in self.classes)
        current, gear = whole(at(system, "attributes.hp.value")), self._of(*_GEAR)
        things = {it.get("_id") for it in gear} - {None}
        natural = [it for it in gear if _kind_of(system_of(it)) == "natural" or _slug(it["name"]) == "unarmed-strike"]
        return Hero(
            name=line(self.data["name"]),
            hp=hp,
            wounds=0 if current is None else max(0, hp - current),
            temp_hp=number(at(system, "attributes.hp.temp")),
            ancestry=self._named("race") or None,
            is_ancestry_revised=any(map(_is_revised, self._of("race"))),
            classes=[self._class(it, level) for it, level in zip(self.classes, self.levels, strict=True)],
            scores=self.scores,
            training=training,
            shown=shown if self.classes else shown | {"level": self.level},
            spell_ability=ability if self._of("spell") else None,
            slots={name: most for name, most in slots.items() if most},
            spent={"hit dice": sum(map(number, dice))},
            left={name: max(0, count) for name, count in left.items() if count is not None},
            counts={coin: number(at(system, f"currency.{coin}")) for coin in COINS}
            | {"xp": number(at(system, "details.xp.value"))},
            damage_taken=self.damage_taken,
            text=written(
                {
                    "Background": self._named("background"),
                    "Alignment": line(at(system, "details.alignment")),
                    "Languages": prose(", ".join(map(str, each(at(system, "traits.languages.value")))).title()),
                }
            ),
            features=[self._feature(it) for it in self._of("feat")],
            spells=[self._spell(it) for it in self._of("spell") if _cast_by(it)[0] not in things],
            gear=[self._gear(it) for it in gear if it not in natural and system_of(it).get("quantity") != 0],
            attacks=[attack for it in natural if (attack := self._attack(it))],
        )

    def _named(self, kind: str) -> str:
        """Return the name of the race or background: an item in newer files, and a line of text in older ones."""
        return line(next((it["name"] for it in self._of(kind)), at(self.system, f"details.{kind}")))

    def _subclass(self, item: Any) -> Any:
        found = (it for it in self._of("subclass") if system_of(it).get("classIdentifier") == self._identifier(item))
        return next(found, {})

    def _class(self, item: Any, level: int) -> Class:
        subclass = line(self._subclass(item).get("name") or system_of(item).get("subclass"))
        return Class(
            name=line(item["name"]),
            level=level,
            hit_die=self._hit_die(item),
            subclass=subclass or None,
            is_revised=_is_revised(item),
        )

    def _hit_die(self, item: Any) -> int:
        die = at(system_of(item), "hd.denomination") or system_of(item).get("hitDice")
        return number(str(die).rpartition("d")[2]) or 8

    def _casting(self, item: Any) -> tuple[Any, Any]:
        """Return a class's spell progression and its spellcasting ability."""
        rule = system_of(self._subclass(item)).get("spellcasting")
        rule = rule if at(rule, "progression") not in (None, "none") else system_of(item).get("spellcasting")
        return (rule, None) if isinstance(rule, str) else (at(rule, "progression"), at(rule, "ability"))

    def _rolls(self) -> tuple[dict[str, int], dict[str, int]]:
        training, shown = {}, {}
        is_new = any(map(_is_revised, self.classes))
        half = self.proficiency // 2 * self._flag("jackOfAllTrades")
        athletic = (self.proficiency + 1) // 2 * (self._flag("remarkableAthlete") and not is_new)
        for name, ability in SAVES.items():
            training[name] = int(bool(self._sum(f"abilities.{ability}.proficient")) or self._flag("diamondSoul"))
            bonus = self._sum(f"abilities.{ability}.bonuses.save", "bonuses.abilities.save")
            shown[name] = self.mods[ability] + training[name] * self.proficiency + bonus
        for name, usual in SKILLS.items():
            skill = f"skills.{_SKILL_KEYS[name]}"
            ability = given if (given := at(self.system, f"{skill}.ability")) in ABILITIES else usual
            is_half = at(self.system, f"{skill}.value") == 0.5
            training[name] = 0 if is_half else self._sum(f"{skill}.value")
            bonus = self._sum(f"{skill}.bonuses.check", f"abilities.{ability}.bonuses.check")
            bonus += self._sum("bonuses.abilities.check", "bonuses.abilities.skill")
            trained = self.proficiency // 2 if is_half else training[name] * self.proficiency
            trained = trained or max(half, athletic * (ability in ABILITIES[:3]))
            shown[name] = self.mods[ability] + trained + bonus
        # The newer rules give Alert the proficiency bonus, and their bards nothing to initiative.
        alert = self._flag("initiativeAlert") * (self.proficiency if is_new else 5)
        bonus = self._sum(
            "attributes.init.bonus" if at(self.system, "attributes.init.bonus") else "attributes.init.value"
        )
        shown["initiative"] = self.mods["dex"] + bonus + alert + max(half * (not is_new), athletic)
        return training, shown

    def _hit_points(self) -> int:
        if at(self.system, "attributes.hp.max"):
            return max(1, self._sum("attributes.hp.max"))
        total = self._sum("attributes.hp.bonuses.overall") + self._sum("attributes.hp.bonuses.level") * self.level
        for item, levels in zip(self.classes, self.levels, strict=True):
            steps, die = each(system_of(item).get("advancement")), self._hit_die(item)
            faces = next((it.get("value") for it in steps if it.get("type") == "HitPoints"), None) or {}
            for level in range(1, min(levels, 100) + 1):
                face = faces.get(str(level), "max" if level == 1 and item is self.classes[0] else "avg")
                total += max(1, ({"max": die, "avg": die // 2 + 1}.get(face) or number(face)) + self.mods["con"])
        return max(1, total)

    def _armor_value(self, system: Any) -> int:
        magic = at(system, "armor.magicalBonus") if _is_in_use(system) or not system.get("equipped") else 0
        return rolled(at(system, "armor.value"), self.names)[1] + rolled(magic, self.names)[1]

    def _armor_class(self) -> int:
        way = at(self.system, "attributes.ac.calc")
        if way in (None, "flat"):
            return self._sum("attributes.ac.flat") or self._sum("attributes.ac.value") or 10 + self.mods["dex"]
        worn = [system for it in self._of("equipment") if (system := system_of(it)).get("equipped")]
        armor, dex = 10, self.mods["dex"]
        if suit := next((it for it in worn if _kind_of(it) in ("light", "medium", "heavy", "natural")), None):
            most, armor = whole(at(suit, "armor.dex")), self._armor_value(suit)
            dex = 0 if _kind_of(suit) == "heavy" else dex if most is None else min(dex, most)
        shield = next((self._armor_value(it) for it in worn if _kind_of(it) == "shield"), 0)
        names = self.names | {"attributes.ac.armor": armor, "attributes.ac.base": armor, "attributes.ac.dex": dex}
        own = {"natural": "attributes.ac.flat", "custom": "attributes.ac.formula"}
        formula = at(self.system, own[way]) if way in own else _UNARMORED.get(way)
        return (rolled(formula, names)[1] or armor + dex) + shield + self._sum("attributes.ac.bonus")

    def _feature(self, item: Any) -> Feature:
        uses = system_of(item).get("uses") or {}
        most = max(0, rolled(uses.get("max"), self.names)[1])
        periods = [uses.get("per"), *(it.get("period") for it in each(uses.get("recovery")))]
        left = whole(uses.get("value"))
        return Feature(
            name=line(item["name"]),
            text=from_html(at(system_of(item), "description.value")),
            uses=most if any(periods) else 0,
            spent=max(0, number(uses["spent"]) if "spent" in uses else most - (most if left is None else left)),
            rest="short" if "sr" in periods else "long",
        )

    def _gear(self, item: Any) -> Gear:
        system = system_of(item)
        price, weight = system.get("price"), system.get("weight")
        armor = next((it for it in _ARMOR if it == _kind_of(system) and at(system, "armor.value")), None)
        gear = Gear(
            name=line(item["name"]),
            base=line(at(system, "type.baseItem") or system.get("baseItem")) or None,
            count=max(1, number(system.get("quantity"))),
            worn=bool(system.get("equipped")) if armor else _is_in_use(system),
            text=from_html(at(system, "description.value")),
            value=amount(at(price, "value") or price, _IN_GOLD.get(at(price, "denomination"), 1)),
            weight=amount(at(weight, "value") or weight),
            armor=armor,
            armor_class=self._armor_value(system) if armor else 0,
            attack=self._attack(item) if item.get("type") == "weapon" else None,
        )
        if _kind_of(system) != "potion":
            gear.casts, uses = list(self._castings(item))[:100], self._feature(item)
            gear.charges, gear.spent = max(0, rolled(at(system, "uses.max"), self.names)[1]), uses.spent
            gear.is_refilled = any(it.get("type") == "recoverAll" for it in each(at(system, "uses.recovery")))
            gear.is_used_up = _kind_of(system) == "scroll"
        for change in _passed_on(item):
            path, worth = path_of(change), rolled(change.get("value"), self.names)[1]
            if mode_of(change) == "add":
                gear.add |= dict.fromkeys(_ADDED_BY_GEAR.get(path, ()), worth)
            elif mode_of(change) in ("upgrade", "override") and path.startswith("abilities."):
                gear.at_least |= dict.fromkeys(_ADDED_BY_GEAR.get(path, ()), worth)
            if change.get("value") in DAMAGE_TYPES and (key := path.removeprefix("traits.")[:2]) in _TAKEN:
                gear.damage_taken[change["value"]] = _TAKEN[key]
        return gear

    def _castings(self, item: Any) -> Iterator[Casting]:
        for spell, activity in self.cached.get(item.get("_id"), ()):
            how = at(system_of(item), f"activities.{activity}")
            given = at(how, "spell.challenge") if at(how, "spell.challenge.override") else None
            costs = (it.get("value") for it in each(at(how, "consumption.targets")) if it.get("type") == "itemUses")
            yield Casting(
                spell=self._spell(spell),
                level=min(9, max(0, number(at(how, "spell.level")))),
                cost=max(0, number(next(costs, 0))),
                uses=max(0, number(at(how, "uses.max"))),
                dc=whole(at(given, "save")),
                to_hit=whole(at(given, "attack")),
            )

    def _attack(self, item: Any) -> Attack | None:
        system = system_of(item)
        activity, kind = _activity(system, "attack"), str(_kind_of(system))
        if not (activity or system.get("actionType") in ("mwak", "rwak")):
            return None
        tags = [_TAGS[it] for it in _properties(system) if it in _TAGS]
        is_ranged = system.get("actionType") == "rwak" or kind.endswith("R")
        usual = max("str", "dex", key=self.mods.__getitem__) if "finesse" in tags else "dex" if is_ranged else "str"
        ability = given if (given := at(activity, "attack.ability") or system.get("ability")) in ABILITIES else usual
        known = each(at(self.system, "traits.weaponProf.value"))
        base = at(system, "type.baseItem") or system.get("baseItem")
        is_known = kind == "natural" or kind[:3] in known or base in known
        is_trained = is_known if system.get("proficient") is None else bool(system["proficient"])
        names, bonuses = self.names | {"mod": self.mods[ability]}, f"bonuses.{'rwak' if is_ranged else 'mwak'}"
        is_awake = system.get("attuned") or system.get("attunement") not in (1, "required")
        magic = rolled(system.get("magicalBonus"), names)[1] if is_awake else 0
        bonus = rolled(at(activity or system, "attack.bonus") or system.get("attackBonus"), names)[1]
        to_hit = self.mods[ability] + self.proficiency * is_trained + magic + bonus + self._sum(f"{bonuses}.attack")
        damage: list[Damage] = []
        for formula, harm in _parts(system, activity)[:20]:
            dice, plus = rolled(formula, names)
            # Since activities came, the first part adds the ability without saying so.
            if not damage:
                plus += self.mods[ability] * bool(activity and dice and "@mod" not in formula)
                plus += magic + self._sum(f"{bonuses}.damage")
            damage.append(Damage(kind=harm, dice=dice, plus=plus))
        return Attack(
            name=line(item["name"]),
            ability=ability,
            is_ranged=is_ranged,
            is_trained=is_trained,
            magic=magic,
            to_hit=bonus if at(activity or system, "attack.flat") else to_hit,
            damage=damage,
            tags=tags + [it for it in ("simple", "martial") if kind.startswith(it)],
        )

    def _spell(self, item: Any) -> Spell:
        system = system_of(item)
        activity, properties = _activity(system, "attack", "save", "heal", "damage"), _properties(system)
        formula, harm = next(iter(_parts(system, activity)), ("", "untyped"))
        dice, plus = rolled(formula, self.names | {"item.level": number(system.get("level"))})
        save = at(activity or system, "save.ability")
        save = next(iter(save), None) if isinstance(save, list) else save
        reach = at(activity, "attack.type.value") or "ranged" if at(activity, "type") == "attack" else None
        reach = reach or {"msak": "melee", "rsak": "ranged"}.get(system.get("actionType"))
        scaling = at(at(activity, "healing") or next(iter(each(at(activity, "damage.parts"))), None), "scaling")
        more = at(scaling, "number") if at(scaling, "mode") == "whole" else None
        more = more or (at(system, "scaling.formula") if at(system, "scaling.mode") == "level" else None)
        text, owner = from_html(at(system, "description.value")), system.get("sourceClass")
        method = system.get("method") or at(system, "preparation.mode")
        is_free = method not in ("spell", "prepared") or system.get("prepared") == _ALWAYS or bool(_cast_by(item)[0])
        return Spell(
            name=line(item["name"]),
            level=number(system.get("level")),
            of_class=next((line(it["name"]) for it in self.classes if self._identifier(it) == owner), None),
            is_prepared=bool(is_free or system.get("prepared") or at(system, "preparation.prepared")),
            is_free=is_free,
            concentration="concentration" in properties,
            ritual="ritual" in properties,
            text=text,
            attack=None if reach is None else "melee" if reach == "melee" else "ranged",
            save=save if save in ABILITIES else None,
            is_halved=at(activity, "damage.onSave") == "half" if activity else "half as much" in (text or ""),
            dice=Damage(kind=harm, dice=dice, plus=plus) if dice and harm in (*DAMAGE_TYPES, "healing") else None,
            heals=harm == "healing",
            adds_ability="@mod" in formula,
            more=max(0, number(more)),
        )
