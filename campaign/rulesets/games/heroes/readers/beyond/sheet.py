"""A D&D Beyond character's totals. The file has none, so they are worked out from its modifiers, as its sheet does."""

import re
from typing import Any, Literal

from campaign.rulesets.games.heroes.readers.lenient import (
    at,
    caster_level,
    each,
    line,
    number,
    pact_slots,
    whole,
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

STATS = dict(enumerate(ABILITIES, 1))
_SKILL_IDS = {skill: id for id, skill in enumerate(SKILLS, 2)}
_ARMOR: dict[int, Literal["light", "medium", "heavy", "shield"]] = {1: "light", 2: "medium", 3: "heavy", 4: "shield"}
_TAKEN = {"vulnerability": 2.0, "resistance": 0.5, "immunity": 0.0}
# The types of `characterValues`, which hold what a player has customized.
_AC, _AC_BONUSES, _BASE_AC, NAME, DAMAGE_BONUS, HIT_BONUS, TO_HIT, HEX_WEAPON = 1, (2, 3), 4, 8, 10, 12, 13, 29
_SKILL, _SKILL_BONUSES, _SKILL_TRAINING = 23, (24, 25), 26
_SAVE, _SAVE_BONUSES, _SAVE_TRAINING = 38, (39, 40), 41
_OFF_HAND = 18
_TRAINING = {1: 0, 2: 0, 3: 1, 4: 2}


def slug(name: Any) -> str:
    return re.sub("[^a-z]+", "-", line(name).lower())


def granted_by(item: Any) -> list[Any]:
    """Return the modifiers that an item always grants.

    A potion's are what drinking it does, and one with a restriction counts only sometimes, so both are left out.
    """
    modifiers = [] if at(item, "definition.isConsumable") else each(at(item, "definition.grantedModifiers"))
    return [it for it in modifiers if not it.get("restriction")]


def is_in_use(item: Any) -> bool:
    return bool(item.get("equipped") and (item.get("isAttuned") or not at(item, "definition.canAttune")))


def armor_of(item: Any) -> Literal["light", "medium", "heavy", "shield"] | None:
    named = next((kind for kind in _ARMOR.values() if slug(at(item, "definition.type")).startswith(kind)), None)
    return _ARMOR.get(at(item, "definition.armorTypeId"), named) if at(item, "definition.armorClass") else None


def of_type(modifiers: list[Any], kind: str, *subtypes: str) -> list[Any]:
    return [it for it in modifiers if it.get("type") == kind and it.get("subType") in subtypes]


def damage_taken_by(modifiers: list[Any]) -> dict[str, float]:
    return {it["subType"]: by for kind, by in _TAKEN.items() for it in of_type(modifiers, kind, *DAMAGE_TYPES)}


def dice_of(die: Any) -> str:
    count, faces = number(at(die, "diceCount")), number(at(die, "diceValue"))
    return f"{count}d{faces}" if count and faces else ""


class Sheet:
    """A character's modifiers, and the totals that they come to."""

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
        self.all = self.own + [it for item in self.items if is_in_use(item) for it in granted_by(item)]
        self.scores = {ability: self.score(id, self.all) for id, ability in STATS.items()}
        self.mods = {ability: modifier(score) for ability, score in self.scores.items()}
        self.worn = [it for it in self.items if it.get("equipped") and armor_of(it)]
        self.has_shield = any(armor_of(it) == "shield" for it in self.worn)
        self.suits = [it for it in self.worn if armor_of(it) != "shield"]

    def _counts(self, it: Any) -> bool:
        owner, feature = self.origins.get(it.get("componentId"), (None, None))
        if owner and number(feature.get("requiredLevel")) > number(owner["level"]):
            return False
        if owner and owner is not self.classes[0] and it.get("availableToMulticlass") is False:
            return False
        return not it.get("restriction") or it.get("type") in ("proficiency", "expertise")

    def score(self, id: int, modifiers: list[Any]) -> int:
        def given(table: str) -> int:
            return sum(number(it.get("value")) for it in each(self.data.get(table)) if number(it.get("id")) == id)

        name = f"{IN_FULL[STATS[id]]}-score"
        raised = (it for it in of_type(modifiers, "bonus", "ability-score-maximum") if it.get("statId") in (id, None))
        most = max(given("stats"), 20 + sum(number(it.get("value")) for it in raised))
        score = (given("stats") or 10) + sum(number(it.get("value")) for it in of_type(modifiers, "bonus", name))
        fixed = (number(it.get("value")) for it in of_type(modifiers, "set", name))
        return given("overrideStats") or max([min(score, most) + given("bonusStats"), *fixed])

    def worth(self, it: Any) -> int:
        if 1 in each(it.get("bonusTypes")):
            return self.proficiency
        is_of_a_score = str(it.get("subType")).endswith("-score")
        return number(it.get("value")) + (0 if is_of_a_score else self.mods.get(STATS.get(it.get("statId"), ""), 0))

    def bonus(self, *subtypes: str, among: list[Any] | None = None) -> int:
        return sum(map(self.worth, of_type(self.all if among is None else among, "bonus", *subtypes)))

    def customized(self, kind: int, id: Any = None) -> Any:
        found = (it for it in each(self.data.get("characterValues")) if it.get("typeId") == kind)
        return next((it.get("value") for it in found if id is None or str(it.get("valueId")) == str(id)), None)

    def half(self, *subtypes: str) -> int:
        if of_type(self.all, "half-proficiency-round-up", *subtypes):
            return (self.proficiency + 1) // 2
        return self.proficiency // 2 if of_type(self.all, "half-proficiency", *subtypes) else 0

    def roll(self, name: str) -> tuple[int, int]:
        """A save's or a skill's training, and its total."""
        if name in SAVES:
            ability, id = SAVES[name], ABILITIES.index(SAVES[name]) + 1
            subtypes = [f"{IN_FULL[ability]}-saving-throws", "saving-throws"]
            fixed, bonuses, trained = _SAVE, _SAVE_BONUSES, _SAVE_TRAINING
        else:
            ability, id = SKILLS[name], _SKILL_IDS[name]
            subtypes = [slug(name), "ability-checks", f"{IN_FULL[ability]}-ability-checks"]
            fixed, bonuses, trained = _SKILL, _SKILL_BONUSES, _SKILL_TRAINING
        training = (
            2 if of_type(self.all, "expertise", *subtypes) else int(bool(of_type(self.all, "proficiency", *subtypes)))
        )
        training = _TRAINING.get(self.customized(trained, id), training)
        total = self.mods[ability] + (training * self.proficiency or self.half(*subtypes)) + self.bonus(*subtypes)
        total += sum(number(self.customized(kind, id)) for kind in bonuses)
        return training, total if (given := whole(self.customized(fixed, id))) is None else given

    def hit_points(self) -> int:
        data = self.data
        total = int(data["baseHitPoints"]) + number(data.get("bonusHitPoints")) + self.mods["con"] * self.level
        for it in of_type(self.all, "bonus", "hit-points-per-level"):
            owner, _ = self.origins.get(it.get("componentId"), (None, None))
            total += self.worth(it) * (number(owner["level"]) if owner else self.level)
        return max(1, number(data.get("overrideHitPoints")) or total)

    def armor_class(self) -> int:
        dex = self.mods["dex"]
        limit = max([2, *(number(it.get("value")) for it in of_type(self.all, "set", "ac-max-dex-armored-modifier"))])
        allowed = {"light": dex, "medium": min(dex, limit)}
        if self.suits:
            base = max(number(it["definition"]["armorClass"]) + allowed.get(armor_of(it) or "", 0) for it in self.suits)
            base += self.bonus("armored-armor-class")
        else:
            # A monk's defense, which adds Wisdom, is lost behind a shield.
            ways = of_type(self.all, "set", "unarmored-armor-class")
            extra = max([0, *(self.worth(it) for it in ways if not (self.has_shield and it.get("statId") == 5))])
            caps = (number(it.get("value")) for it in of_type(self.all, "set", "ac-max-dex-modifier"))
            dex = 0 if of_type(self.all, "ignore", "unarmored-dex-ac-bonus") else min([dex, *caps])
            base = 10 + dex + extra + self.bonus("unarmored-armor-class")
        shields = (number(it["definition"]["armorClass"]) for it in self.worn if armor_of(it) == "shield")
        total = (number(self.customized(_BASE_AC)) or base) + max(shields, default=0) + self.bonus("armor-class")
        if any(self.customized(_OFF_HAND, it.get("id")) for it in self.items if it.get("equipped")):
            total += self.bonus("dual-wield-armor-class")
        return number(self.customized(_AC)) or total + sum(number(self.customized(kind)) for kind in _AC_BONUSES)

    def speed(self) -> int:
        innate = (number(it.get("value")) for it in of_type(self.all, "set", "innate-speed-walking"))
        speed = max([number(at(self.data, "race.weightSpeeds.normal.walk")) or 30, *innate])
        speed += self.bonus("speed", "speed-walking") + (0 if self.worn else self.bonus("unarmored-movement"))
        custom = (it.get("distance") for it in each(self.data.get("customSpeeds")) if it.get("movementId") == 1)
        return number(next(custom, None)) or speed

    def slots(self) -> dict[str, int]:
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


def actions_of(sheet: Sheet) -> list[Any]:
    return [it for group in ("race", "class", "feat") for it in each(at(sheet.data, f"actions.{group}"))]
