"""D&D Beyond's JSON. It holds no totals, so they are worked out from its modifiers, as its sheet does."""

import re
from collections.abc import Iterator
from typing import Any, Literal

from campaign.rulesets.games.heroes.entries import key_of
from campaign.rulesets.games.heroes.hero import COINS, Attack, Casting, Class, Damage, Feature, Gear, Hero, Spell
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
from campaign.rulesets.kit.fifth_edition import (
    ABILITIES,
    DAMAGE_TYPES,
    IN_FULL,
    SAVES,
    SKILLS,
    modifier,
    proficiency_at,
)

_STATS = dict(enumerate(ABILITIES, 1))
_SKILL_IDS = {skill: id for id, skill in enumerate(SKILLS, 2)}
_ARMOR: dict[int, Literal["light", "medium", "heavy", "shield"]] = {1: "light", 2: "medium", 3: "heavy", 4: "shield"}
_TAKEN = {"vulnerability": 2.0, "resistance": 0.5, "immunity": 0.0}
_ALIGNMENTS = [
    f"{order} {morals}".replace("Neutral Neutral", "Neutral")
    for morals in ("Good", "Neutral", "Evil")
    for order in ("Lawful", "Neutral", "Chaotic")
]
# The types of `characterValues`, which hold what a player has customized.
_AC, _AC_BONUSES, _BASE_AC, _NAME, _DAMAGE_BONUS, _HIT_BONUS, _TO_HIT, _HEX_WEAPON = 1, (2, 3), 4, 8, 10, 12, 13, 29
_SKILL, _SKILL_BONUSES, _SKILL_TRAINING = 23, (24, 25), 26
_SAVE, _SAVE_BONUSES, _SAVE_TRAINING = 38, (39, 40), 41
_OFF_HAND = 18
_BOOKS_OF_2024 = (145, 148)
_TRAINING = {1: 0, 2: 0, 3: 1, 4: 2}


def is_beyond(data: Any) -> bool:
    return at(data, "baseHitPoints") is not None and at(data, "stats") is not None


def read_beyond(data: Any) -> Hero:
    return _Sheet(data).hero()


def _slug(name: Any) -> str:
    return re.sub("[^a-z]+", "-", line(name).lower())


def _granted(item: Any) -> list[Any]:
    """Return the modifiers that an item always grants.

    A potion's are what drinking it does, and one with a restriction counts only sometimes, so both are left out.
    """
    modifiers = [] if at(item, "definition.isConsumable") else each(at(item, "definition.grantedModifiers"))
    return [it for it in modifiers if not it.get("restriction")]


def _is_in_use(item: Any) -> bool:
    return bool(item.get("equipped") and (item.get("isAttuned") or not at(item, "definition.canAttune")))


def _armor_of(item: Any) -> Literal["light", "medium", "heavy", "shield"] | None:
    named = next((kind for kind in _ARMOR.values() if _slug(at(item, "definition.type")).startswith(kind)), None)
    return _ARMOR.get(at(item, "definition.armorTypeId"), named) if at(item, "definition.armorClass") else None


def _of(modifiers: list[Any], kind: str, *subtypes: str) -> list[Any]:
    return [it for it in modifiers if it.get("type") == kind and it.get("subType") in subtypes]


def _damage_taken(modifiers: list[Any]) -> dict[str, float]:
    return {it["subType"]: by for kind, by in _TAKEN.items() for it in _of(modifiers, kind, *DAMAGE_TYPES)}


def _dice(die: Any) -> str:
    count, faces = number(at(die, "diceCount")), number(at(die, "diceValue"))
    return f"{count}d{faces}" if count and faces else ""


class _Sheet:
    def __init__(self, data: Any) -> None:
        self.data, self.items = data, [it for it in each(data.get("inventory")) if at(it, "definition.name")]
        self.classes = sorted(each(data.get("classes")), key=lambda it: not it.get("isStartingClass"))
        self.level = sum(number(it["level"]) for it in self.classes)
        self.proficiency = proficiency_at(self.level)
        self.origins = {
            at(feature, "definition.id"): (it, feature["definition"])
            for it in self.classes
            for feature in each(it.get("classFeatures"))
        }
        groups = (each(at(data, f"modifiers.{group}")) for group in ("race", "class", "background", "feat"))
        self.own = [it for group in groups for it in group if self._counts(it)]
        self.all = self.own + [it for item in self.items if _is_in_use(item) for it in _granted(item)]
        self.scores = {ability: self._score(id, self.all) for id, ability in _STATS.items()}
        self.mods = {ability: modifier(score) for ability, score in self.scores.items()}
        self.worn = [it for it in self.items if it.get("equipped") and _armor_of(it)]
        self.has_shield = any(_armor_of(it) == "shield" for it in self.worn)
        self.suits = [it for it in self.worn if _armor_of(it) != "shield"]

    def _counts(self, it: Any) -> bool:
        owner, feature = self.origins.get(it.get("componentId"), (None, None))
        if owner and number(feature.get("requiredLevel")) > number(owner["level"]):
            return False
        if owner and owner is not self.classes[0] and it.get("availableToMulticlass") is False:
            return False
        return not it.get("restriction") or it.get("type") in ("proficiency", "expertise")

    def _score(self, id: int, modifiers: list[Any]) -> int:
        def given(table: str) -> int:
            return sum(number(it.get("value")) for it in each(self.data.get(table)) if number(it.get("id")) == id)

        name = f"{IN_FULL[_STATS[id]]}-score"
        raised = (it for it in _of(modifiers, "bonus", "ability-score-maximum") if it.get("statId") in (id, None))
        most = max(given("stats"), 20 + sum(number(it.get("value")) for it in raised))
        score = (given("stats") or 10) + sum(number(it.get("value")) for it in _of(modifiers, "bonus", name))
        fixed = (number(it.get("value")) for it in _of(modifiers, "set", name))
        return given("overrideStats") or max([min(score, most) + given("bonusStats"), *fixed])

    def _worth(self, it: Any) -> int:
        if 1 in each(it.get("bonusTypes")):
            return self.proficiency
        is_of_a_score = str(it.get("subType")).endswith("-score")
        return number(it.get("value")) + (0 if is_of_a_score else self.mods.get(_STATS.get(it.get("statId"), ""), 0))

    def _bonus(self, *subtypes: str, among: list[Any] | None = None) -> int:
        return sum(map(self._worth, _of(self.all if among is None else among, "bonus", *subtypes)))

    def _customized(self, kind: int, id: Any = None) -> Any:
        found = (it for it in each(self.data.get("characterValues")) if it.get("typeId") == kind)
        return next((it.get("value") for it in found if id is None or str(it.get("valueId")) == str(id)), None)

    def hero(self) -> Hero:
        data, training, shown = self.data, dict[str, int](), dict[str, int]()
        for name in (*SAVES, *SKILLS):
            training[name], shown[name] = self._roll(name)
        casting = (
            at(it, f"{part}.spellCastingAbilityId")
            for it in self.classes
            for part in ("definition", "subclassDefinition")
        )
        ability = _STATS.get(number(next(filter(None, casting), 0)))
        shown |= {name.upper(): score for name, score in self.scores.items()} | self._slots()
        shown |= {
            "AC": self._armor_class(),
            "speed": self._speed(),
            "initiative": self.mods["dex"] + self._bonus("initiative") + self._half("initiative"),
            "passive_perception": 10 + shown["perception"] + self._bonus("passive-perception"),
        }
        if ability:
            shown["spell_dc"] = 8 + self.proficiency + self.mods[ability] + self._bonus("spell-save-dc")
            shown["spell_attack_bonus"] = self._bonus("spell-attacks")
        if is_gear_bare := bool(self.items) and not any("grantedModifiers" in it["definition"] for it in self.items):
            # Some programs save the file without what gear does. Totals without it would cancel the compendium's.
            shown = {}
        spent = {f"level {it.get('level')} slots": number(it.get("used")) for it in each(data.get("spellSlots"))}
        spent["pact slots"] = sum(number(it.get("used")) for it in each(data.get("pactMagic")))
        spent["hit dice"] = sum(number(it.get("hitDiceUsed")) for it in self.classes)
        return Hero(
            name=line(data.get("name")),
            id=f"beyond-{id}" if (id := whole(data.get("id"))) else None,
            hp=self._hit_points(),
            is_hp_without_gear=is_gear_bare and not number(data.get("overrideHitPoints")),
            wounds=number(data.get("removedHitPoints")),
            temp_hp=number(data.get("temporaryHitPoints")),
            ancestry=line(at(data, "race.fullName")) or None,
            is_ancestry_revised=at(data, "race.isLegacy") is False,
            classes=[
                Class(
                    name=line(it["definition"]["name"]),
                    level=number(it["level"]),
                    hit_die=number(at(it, "definition.hitDice")) or 8,
                    subclass=line(at(it, "subclassDefinition.name")) or None,
                    is_revised=any(
                        book.get("sourceId") in _BOOKS_OF_2024 for book in each(at(it, "definition.sources"))
                    ),
                )
                for it in self.classes
            ],
            scores={name.upper(): self._score(id, self.own) for id, name in _STATS.items()},
            training=training,
            shown=shown,
            spell_ability=ability,
            spent=spent,
            counts={coin: number(at(data, f"currencies.{coin}")) for coin in COINS}
            | {"xp": number(data.get("currentXp"))},
            damage_taken=_damage_taken(self.own),
            text=self._text(),
            features=list(self._features()),
            spells=self._with_those_always_prepared(list(self._spells())),
            gear=[*map(self._gear, self.items), *self._custom_items()],
            attacks=list(self._attacks()),
        )

    def _half(self, *subtypes: str) -> int:
        if _of(self.all, "half-proficiency-round-up", *subtypes):
            return (self.proficiency + 1) // 2
        return self.proficiency // 2 if _of(self.all, "half-proficiency", *subtypes) else 0

    def _roll(self, name: str) -> tuple[int, int]:
        """A save's or a skill's training, and its total."""
        if name in SAVES:
            ability, id = SAVES[name], ABILITIES.index(SAVES[name]) + 1
            subtypes = [f"{IN_FULL[ability]}-saving-throws", "saving-throws"]
            fixed, bonuses, trained = _SAVE, _SAVE_BONUSES, _SAVE_TRAINING
        else:
            ability, id = SKILLS[name], _SKILL_IDS[name]
            subtypes = [_slug(name), "ability-checks", f"{IN_FULL[ability]}-ability-checks"]
            fixed, bonuses, trained = _SKILL, _SKILL_BONUSES, _SKILL_TRAINING
        training = 2 if _of(self.all, "expertise", *subtypes) else int(bool(_of(self.all, "proficiency", *subtypes)))
        training = _TRAINING.get(self._customized(trained, id), training)
        total = self.mods[ability] + (training * self.proficiency or self._half(*subtypes)) + self._bonus(*subtypes)
        total += sum(number(self._customized(kind, id)) for kind in bonuses)
        return training, total if (given := whole(self._customized(fixed, id))) is None else given

    def _hit_points(self) -> int:
        data = self.data
        total = int(data["baseHitPoints"]) + number(data.get("bonusHitPoints")) + self.mods["con"] * self.level
        for it in _of(self.all, "bonus", "hit-points-per-level"):
            owner, _ = self.origins.get(it.get("componentId"), (None, None))
            total += self._worth(it) * (number(owner["level"]) if owner else self.level)
        return max(1, number(data.get("overrideHitPoints")) or total)

    def _armor_class(self) -> int:
        dex = self.mods["dex"]
        limit = max([2, *(number(it.get("value")) for it in _of(self.all, "set", "ac-max-dex-armored-modifier"))])
        allowed = {"light": dex, "medium": min(dex, limit)}
        if self.suits:
            base = max(
                number(it["definition"]["armorClass"]) + allowed.get(_armor_of(it) or "", 0) for it in self.suits
            )
            base += self._bonus("armored-armor-class")
        else:
            # A monk's defense, which adds Wisdom, is lost behind a shield.
            ways = _of(self.all, "set", "unarmored-armor-class")
            extra = max([0, *(self._worth(it) for it in ways if not (self.has_shield and it.get("statId") == 5))])
            caps = (number(it.get("value")) for it in _of(self.all, "set", "ac-max-dex-modifier"))
            dex = 0 if _of(self.all, "ignore", "unarmored-dex-ac-bonus") else min([dex, *caps])
            base = 10 + dex + extra + self._bonus("unarmored-armor-class")
        shields = (number(it["definition"]["armorClass"]) for it in self.worn if _armor_of(it) == "shield")
        total = (number(self._customized(_BASE_AC)) or base) + max(shields, default=0) + self._bonus("armor-class")
        if any(self._customized(_OFF_HAND, it.get("id")) for it in self.items if it.get("equipped")):
            total += self._bonus("dual-wield-armor-class")
        return number(self._customized(_AC)) or total + sum(number(self._customized(kind)) for kind in _AC_BONUSES)

    def _speed(self) -> int:
        innate = (number(it.get("value")) for it in _of(self.all, "set", "innate-speed-walking"))
        speed = max([number(at(self.data, "race.weightSpeeds.normal.walk")) or 30, *innate])
        speed += self._bonus("speed", "speed-walking") + (0 if self.worn else self._bonus("unarmored-movement"))
        custom = (it.get("distance") for it in each(self.data.get("customSpeeds")) if it.get("movementId") == 1)
        return number(next(custom, None)) or speed

    def _slots(self) -> dict[str, int]:
        """Return the caster level and pact slots, or nothing for a file saved without its classes' rules."""
        if not any(at(it, "definition.spellRules") for it in self.classes):
            return {}
        shares, pact = [], 0
        for it in self.classes:
            rules, level = at(it, "definition.spellRules"), number(it["level"])
            if it["definition"]["name"] == "Warlock":
                pact = pact_slots(level)
            elif at(it, "subclassDefinition.name") == "Order of the Profane Soul":
                pact = 1 + (level >= 6)
            elif at(it, "definition.canCastSpells") or at(it, "subclassDefinition.canCastSpells"):
                by = number(at(rules, "multiClassSpellSlotDivisor")) or 1
                shares.append((level, by, at(rules, "multiClassSpellSlotRounding") == 2))
        return {"caster_level": caster_level(shares), "pact_magic": pact}

    def _text(self) -> dict[str, str]:
        def named(kind: str) -> str:
            names = (line(it.get("friendlySubtypeName")) for it in self.own if it.get("type") == kind)
            return ", ".join(dict.fromkeys(name for name in names if name and not name.startswith("Choose")))

        data = self.data
        background = at(data, "background.definition.name") or at(data, "background.customBackground.name")
        return written(
            {
                "Background": line(background),
                "Alignment": dict(enumerate(_ALIGNMENTS, 1)).get(number(data.get("alignmentId"))),
                "Languages": prose(named("language")),
                "Proficiencies": prose(named("proficiency")),
                "Possessions": prose(at(data, "notes.personalPossessions")),
            }
        )

    def _actions(self) -> list[Any]:
        return [it for group in ("race", "class", "feat") for it in each(at(self.data, f"actions.{group}"))]

    def _features(self) -> Iterator[Feature]:
        for action in self._actions():
            use = action.get("limitedUse") or {}
            uses = number(use.get("maxUses")) + self.mods.get(_STATS.get(use.get("statModifierUsesId", 0), ""), 0)
            if (uses := uses + self.proficiency * bool(use.get("useProficiencyBonus"))) > 0:
                yield Feature(
                    name=line(action["name"]),
                    text=from_html(action.get("description") or action.get("snippet")),
                    uses=uses,
                    spent=number(use.get("numberUsed")),
                    rest="short" if use.get("resetType") in (1, "Short Rest") else "long",
                )
        gained = [it for owner, it in self.origins.values() if number(it.get("requiredLevel")) <= owner["level"]]
        for path in ("race.racialTraits", "feats", "options.race", "options.class", "options.feat"):
            gained += [at(it, "definition") for it in each(at(self.data, path))]
        for it in gained:
            if line(at(it, "name")) and not it.get("hideInSheet"):
                yield Feature(name=line(it["name"]), text=from_html(it.get("description")))

    def _spells(self) -> Iterator[Spell]:
        for group in each(self.data.get("classSpells")):
            owner = next((it for it in self.classes if it.get("id") == group.get("characterClassId")), None)
            prepares = at(owner, "definition.spellPrepareType")
            for it in each(group.get("spells")):
                is_free = not prepares or bool(it.get("alwaysPrepared"))
                yield from _spell(it, line(at(owner, "definition.name")) or None, is_free=is_free)
        for group in ("race", "class", "background", "feat"):
            for it in each(at(self.data, f"spells.{group}")):
                yield from _spell(it, None, is_free=True)

    def _with_those_always_prepared(self, spells: list[Spell]) -> list[Spell]:
        """Add a subclass's always prepared spells, of which the file lists few.

        They are read from a table in the description of the feature that gives them.
        """
        options = ((it.get("componentId"), at(it, "definition")) for it in each(at(self.data, "options.class")))
        chosen = [(self.origins[id][0], it) for id, it in options if id in self.origins]
        listed = {key_of(it.name): it for it in spells}
        for owner, feature in (*self.origins.values(), *chosen):
            of_class, level = line(at(owner, "definition.name")), number(owner["level"])
            is_gained = number(at(feature, "requiredLevel")) <= level
            for name in _in_a_table_of_spells(at(feature, "description"), of_class, level) if is_gained else ():
                if key_of(name) not in listed:
                    listed[key_of(name)] = Spell(name=name, of_class=of_class, is_only_named=True)
                    spells.append(listed[key_of(name)])
                listed[key_of(name)].is_prepared = listed[key_of(name)].is_free = True
        return spells

    def _castings(self, item: Any) -> Iterator[Casting]:
        for held in each(at(self.data, "spells.item")):
            if held.get("componentId") and held["componentId"] == at(item, "definition.id"):
                use = held.get("limitedUse") or {}
                for spell in _spell(held, None, is_free=True):
                    yield Casting(
                        spell=spell,
                        level=min(9, max(0, number(held.get("castAtLevel")))),
                        cost=max(0, number(use.get("minNumberConsumed") or use.get("maxNumberConsumed"))),
                        uses=max(0, number(use.get("maxUses"))),
                        dc=whole(held.get("overrideSaveDc")),
                    )

    def _gear(self, item: Any) -> Gear:
        kind, granted = item["definition"], _granted(item)
        name, bundle = line(self._customized(_NAME, item.get("id")) or kind["name"]), number(kind.get("bundleSize"))
        add = dict.fromkeys(SAVES, self._bonus("saving-throws", among=granted))
        add["AC"] = self._bonus("armor-class", among=granted)
        add["spell_dc"] = self._bonus("spell-save-dc", among=granted)
        add["spell_attack_bonus"] = self._bonus("spell-attacks", among=granted)
        at_least: dict[str, int] = {}
        for short, full in IN_FULL.items():
            add[short.upper()] = self._bonus(f"{full}-score", among=granted)
            at_least |= {short.upper(): number(it.get("value")) for it in _of(granted, "set", f"{full}-score")}
        armor, attack = _armor_of(item), self._weapon(item, name) if kind.get("damageType") else None
        if armor and kind.get("canAttune") and not item.get("isAttuned"):
            add, at_least = {}, {}
        base = kind["name"] if name != line(kind["name"]) and not kind.get("magic") else None
        is_a_scroll = "scroll" in _slug(kind.get("filterType") or name)
        is_a_potion = not is_a_scroll and (kind.get("isConsumable") or at(item, "limitedUse.resetType") == "Consumable")
        return Gear(
            name=name,
            base=line(kind.get("baseArmorName") or (kind.get("type") if attack else None) or base) or None,
            count=max(1, number(item.get("quantity"))),
            worn=bool(item.get("equipped")) if armor else _is_in_use(item),
            text=from_html(kind.get("description")),
            value=amount(kind.get("cost"), 1 / (bundle or 1)),
            weight=amount(kind.get("weight"), 1 / (bundle or 1)),
            armor=armor,
            armor_class=number(kind.get("armorClass")) + add.pop("AC", 0) if armor else 0,
            add={name: by for name, by in add.items() if by},
            at_least=at_least,
            damage_taken=_damage_taken(granted),
            attack=attack,
            casts=[] if is_a_potion else list(self._castings(item))[:100],
            charges=max(0, number(at(item, "limitedUse.maxUses"))),
            spent=max(0, number(at(item, "limitedUse.numberUsed"))),
            is_refilled=bool(re.search(r"(?i)\ball\b", line(at(item, "limitedUse.resetTypeDescription")))),
            is_used_up=is_a_scroll,
        )

    def _custom_items(self) -> Iterator[Gear]:
        """Yield the custom items that aren't in the inventory, where newer files have them too."""
        held = {line(it["definition"]["name"]) for it in self.items}
        for it in each(self.data.get("customItems")):
            if (name := line(it.get("name"))) and name not in held:
                yield Gear(name=name, count=max(1, number(it.get("quantity"))), text=prose(it.get("description")))

    def _martial_die(self) -> str:
        arts = (it for owner in self.classes for it in each(owner.get("classFeatures")))
        found = next((it for it in arts if at(it, "definition.name") == "Martial Arts"), None)
        return _dice(at(found, "levelScale.dice"))

    def _weapon(self, item: Any, name: str) -> Attack:
        kind, id = item["definition"], item.get("id")
        tags = [_slug(it.get("name")) for it in each(kind.get("properties"))]
        category, is_ranged = "simple" if kind.get("categoryId") == 1 else "martial", kind.get("attackType") == 2
        dice, abilities = _dice(kind.get("damage")), ["dex" if is_ranged else "str"]
        abilities += ["str", "dex"] * ("finesse" in tags) + ["cha"] * bool(self._customized(_HEX_WEAPON, id))
        if kind.get("isMonkWeapon") and (die := self._martial_die()):
            abilities.append("dex")
            dice = max(dice, die, key=lambda it: number(it) * number(it.partition("d")[2]))
        ability, reach = max(abilities, key=self.mods.__getitem__), "ranged" if is_ranged else "melee"
        is_trained = bool(_of(self.all, "proficiency", f"{category}-weapons", _slug(kind.get("type"))))
        granted = _granted(item) if item.get("isAttuned") or not kind.get("canAttune") else []
        magic = self._bonus("magic", among=granted)
        to_hit = self.mods[ability] + self.proficiency * is_trained + magic + number(self._customized(_HIT_BONUS, id))
        to_hit += self._bonus("weapon-attacks", f"{reach}-attacks", f"{reach}-weapon-attacks")
        plus = (self.mods[ability] if dice else number(kind.get("fixedDamage"))) + magic
        if not is_ranged and "two-handed" not in tags:
            plus += sum(map(self._worth, _of(self.all, "damage", "one-handed-melee-attacks")))
        plus += number(self._customized(_DAMAGE_BONUS, id))
        extra = (
            Damage(kind=it["subType"], dice=_dice(it.get("dice") or it.get("die")), plus=number(it.get("value")))
            for it in _of(granted, "damage", *DAMAGE_TYPES)
        )
        return Attack(
            name=name,
            ability=ability,
            is_ranged=is_ranged,
            is_trained=is_trained,
            magic=magic,
            to_hit=number(self._customized(_TO_HIT, id)) or to_hit,
            damage=[Damage(kind=_slug(kind["damageType"]), dice=dice, plus=plus), *extra],
            tags=[category, *filter(None, tags), *["magical"] * bool(kind.get("magic"))],
        )

    def _attacks(self) -> Iterator[Attack]:
        """Yield the attacks that need no item: natural weapons and their like."""
        for it in self._actions():
            die = self._martial_die() if it.get("isMartialArts") else ""
            dice, ability = die or _dice(it.get("dice")), _STATS.get(it.get("abilityModifierStatId"), "str")
            if dice and it.get("actionType") == 1 and not it.get("saveStatId") and it.get("displayAsAttack"):
                ability = max("str", "dex", key=self.mods.__getitem__) if die else ability
                harm = {1: "bludgeoning", 2: "piercing", 3: "slashing"}.get(it.get("damageTypeId"), "untyped")
                yield Attack(
                    name=line(it["name"]),
                    ability=ability,
                    is_ranged=it.get("attackTypeRange") == 2,
                    damage=[Damage(kind=harm, dice=dice, plus=self.mods[ability])],
                )


def _in_a_table_of_spells(html: Any, of_class: str, level: int) -> Iterator[str]:
    """Yield the spells that a feature's table grants up to this class level.

    Several tables are a choice, and a table by spell level only adds to what can be learned, so those yield none.
    """
    if not isinstance(html, str) or html.count("<table") != 1:
        return
    rows = (re.split("</t[dh]>", row)[:-1] for row in html.partition("<table")[2][:10_000].split("<tr")[1:])
    head, *body = [[line(from_html(cell.partition(">")[2])) for cell in row] for row in rows] or [[]]
    if len(head) == 2 and head[0].lower() == f"{of_class} level".lower() and head[1].lower().endswith("spells"):
        for row in (it for it in body if len(it) == 2 and 0 < number(it[0]) <= level):
            yield from (name[0].upper() + name[1:] for part in row[1].split(",") if (name := part.strip(" *")))


def _spell(held: Any, of_class: str | None, *, is_free: bool) -> Iterator[Spell]:
    if not (name := line(at(spell := held.get("definition"), "name"))):
        return
    rolled = [it for it in each(spell.get("modifiers")) if _dice(it.get("die"))]
    harms, heals = _of(rolled, "damage", *DAMAGE_TYPES), _of(rolled, "bonus", "hit-points")
    first, text = next(iter(harms + heals), None), from_html(spell.get("description"))
    higher = each(at(first, "atHigherLevels.higherLevelDefinitions"))
    is_by_slot = spell.get("scaleType") == "spellscale" and higher and higher[0].get("level") == 1
    reach: Literal["melee", "ranged"] = "melee" if spell.get("attackType") == 1 else "ranged"
    yield Spell(
        name=name,
        level=number(spell.get("level")),
        of_class=of_class,
        is_prepared=is_free or bool(held.get("prepared")),
        is_free=is_free,
        concentration=bool(spell.get("concentration")),
        ritual=bool(spell.get("ritual")),
        text=text,
        attack=reach if spell.get("requiresAttackRoll") else None,
        save=_STATS.get(spell.get("saveDcAbilityId")) if spell.get("requiresSavingThrow") else None,
        is_halved="half as much" in (text or ""),
        # A spell that rides on a weapon's hit has dice but no roll of its own, and the table settles it.
        dice=Damage(kind=first["subType"], dice=_dice(first["die"]), plus=number(first["die"].get("fixedValue")))
        if first and not spell.get("asPartOfWeaponAttack")
        else None,
        heals=bool(heals and not harms),
        adds_ability=bool(at(first, "usePrimaryStat")),
        more=number(at(higher[0], "dice.diceCount")) if is_by_slot else 0,
    )
