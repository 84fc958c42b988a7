"""Rendering a Foundry item's description as text, with the figures that Foundry would fill in."""

import re
from typing import Any

from campaign.rosters.fifth_edition import ABILITY_NAMES, DAMAGE_TYPES, modifier, proficiency_at
from campaign.rosters.monsters.formats.figures import attack_in_words, damage_in_words, save_in_words
from campaign.rosters.monsters.phrases import ability_of
from campaign.rosters.monsters.stat_block import number_in, rating_in, without_markup
from projections.views.state import Json

_COMMAND = re.compile(r"\[\[(/?\w+) ?([^\[\]]{0,300})\]\](?:\{([^{}]{0,200})\})?")
_LINK = re.compile(r"(?:@\w+|&(?:amp;)?[Rr]eference)\[([^\[\]]{0,300})\](?:\{([^{}]{0,200})\})?")
_SECRET = re.compile(r'<section[^<>]{0,80}class="secret"[^<>]{0,80}>(.*?)(?:</section>|$)', re.S)
_UNKNOWN = "?"
"""Stands for a figure that can't be worked out, so that no parser takes the words around it as complete."""


def system_of(document: Json) -> Json:
    system: Json = document.get("system", document.get("data")) or {}
    return system


class Actor:
    def __init__(self, document: Json) -> None:
        self.name, self.system, self.items = document["name"], system_of(document), document.get("items") or []
        self.proficiency = proficiency_at(int(rating_in(self.system.get("details", {}).get("cr")) or 0))
        self.casts_with = self.system["attributes"].get("spellcasting") or "int"
        self.is_from_a_book = isinstance(source := self.system.get("source"), dict) and bool(source.get("license"))
        self.names = {each.get("_id"): each["name"] for each in self.items}

    def modifier(self, ability: str) -> int:
        key = self.casts_with if ability in ("spell", "spellcasting") else ability
        return modifier(int(self.system["abilities"].get(key, {}).get("value", 10)))

    def filled(self, formula: object, ability: str = "") -> str:
        """Return a formula with the actor's modifiers and proficiency in place of its @ references."""
        text = re.sub(r"@abilities\.(\w+)\.mod", lambda found: str(self.modifier(found[1])), str(formula or ""))
        modifier = _UNKNOWN if ability == _UNKNOWN else str(self.modifier(ability))
        text = text.replace("@mod", modifier).replace("@prof", str(self.proficiency))
        return text.replace(" ", "").replace("+-", "-")

    def number(self, formula: object, ability: str = "") -> int | None:
        """Evaluate a sum of products, which is all that monsters use. Any other formula gives None."""
        text = self.filled(formula, ability)
        if not re.fullmatch(r"[+-]?\d{1,3}(?:\*\d)?(?:[+-]\d{1,3}(?:\*\d)?){0,9}", text):
            return None
        return sum(int(value) * int(times or 1) for value, times in re.findall(r"([+-]?\d+)(?:\*(\d))?", text))


class Item:
    """A Foundry weapon or feat. An older item, which has no activities, is read as if it were its only activity."""

    def __init__(self, document: Json, actor: Actor) -> None:
        self.name, self.is_a_weapon = document["name"], document["type"] == "weapon"
        self._own, self._actor = system_of(document), actor
        self._activities: dict[str, Json] = self._own.get("activities") or {"": self._as_an_activity()}
        kinds = [each.get("activation") or {} for each in self._activities.values()]
        self.activation: Json = next((each for each in kinds if each.get("type")), {})

    def _as_an_activity(self) -> Json:
        own, sort = self._own, self._own.get("actionType") or ""
        parts = (own.get("damage") or {}).get("parts") or ()
        damage = [{"custom": {"enabled": True, "formula": each[0]}, "types": [each[1]]} for each in parts]
        activity: Json = {"activation": own.get("activation"), "damage": {"parts": damage, "includeBase": False}}
        if sort in ("mwak", "rwak", "msak", "rsak"):
            reach, kind = "melee" if sort[0] == "m" else "ranged", "spell" if sort[1] == "s" else "weapon"
            attack = {"ability": own.get("ability"), "bonus": own.get("attackBonus")} | (own.get("attack") or {})
            return activity | {"type": "attack", "attack": attack | {"type": {"value": reach, "classification": kind}}}
        if (save := own.get("save") or {}).get("ability"):
            dc = {"calculation": "" if (by := save.get("scaling")) == "flat" else by, "formula": save.get("dc")}
            return activity | {"type": "save", "save": {"ability": save["ability"], "dc": dc}}
        return activity

    @property
    def limit(self) -> str:
        if least := (self._own.get("recharge") or {}).get("value"):
            return f"Recharge {least}"
        is_one = len(self._activities) == 1
        for holder in (self._own, *(self._activities.values() if is_one else ())):
            uses = holder.get("uses") or {}
            recovery = uses.get("recovery")
            first = recovery[0] if recovery and isinstance(recovery, list) else {"period": uses.get("per")}
            if first.get("period") == "recharge":
                return f"Recharge {first.get('formula') or 6}"
            period = {"day": "Day", "lr": "Day", "dawn": "Day", "sr": "Short Rest"}.get(first.get("period") or "")
            if period and (times := number_in(uses.get("max"))):
                return f"{times}/{period}"
        return ""

    def words(self) -> str:
        """Return the description as plain text. If it has a secret section, the books' own words are there."""
        text = (self._own.get("description") or {}).get("value") or ""
        text = "\n".join(dict.fromkeys(_SECRET.findall(text))) or text
        text = _COMMAND.sub(lambda found: self._command(found[1], found[2], found[3]), text)
        text = _LINK.sub(lambda found: found[2] or re.sub(r"^\w+=| \w+=.*", "", found[1]), text)
        return without_markup(text.replace("</em><strong>", "</em> <strong>")).replace(",,", ",")

    def whole_words(self) -> str:
        """Return the description, with the attack put first if a weapon's tells only of the save after its hit."""
        words = self.words()
        is_partial = self.is_a_weapon and self._activity("attack") and not re.search("to hit|Attack(?: Roll)?:", words)
        return f"{self.stand_in()} {words}" if is_partial and "saving throw" in words.lower() else words

    def stand_in(self) -> str:
        """Word an attack from its figures, or a save that has no description: figures don't say all a save does."""
        if attack := self._activity("attack"):
            return f"{self._attack(attack)} Hit: {self._damage(attack)}."
        if (save := self._activity("save")) and not self.words() and (dc := self._dc(save)):
            is_halved = save["damage"].get("onSave", "half") == "half"
            return save_in_words(_first(save["save"]["ability"]), dc, self._damage(save), is_halved=is_halved)
        return ""

    def _activity(self, *kinds: str, given: str = "") -> Json | None:
        if named := re.search(r"activity=(\w+)", given):
            return self._activities.get(named[1])
        return next((each for each in self._activities.values() if each.get("type") in kinds), None)

    def _command(self, name: str, given: str, label: str | None) -> str:
        words = [each.rpartition("=")[2] for each in given.split()]
        if name == "lookup":
            return self._looked_up(given) or label or _UNKNOWN
        if label:
            return label
        if name == "/item":
            return str(self._actor.names.get(given.rpartition(".")[2], given.partition(" activity=")[0]))
        if name == "/attack" and (attack := self._activity("attack", given=given)):
            return self._attack(attack).rstrip(".")
        if name == "/damage":
            return self._damage_command(given, words)
        if name in ("/save", "/check", "/skill"):
            return self._test(name, given, words)
        return given.partition("#")[0].strip() if name in ("/r", "/roll") else _UNKNOWN

    def _damage_command(self, given: str, words: list[str]) -> str:
        kinds = [each for each in words if each in DAMAGE_TYPES]
        formula = "".join(each for each in words if re.fullmatch(r"[\dd+-]+|@[\w.]+", each))
        if formula:
            said = f"{self._actor.filled(formula)} {' or '.join(kinds)}".strip()
        elif activity := self._activity("attack", "save", "damage", given=given):
            said = self._damage(activity, is_two_handed="twoHanded" in given).removesuffix(" damage")
        else:
            said = _UNKNOWN
        return f"Hit: {said} damage" if "extended" in words else said

    def _test(self, name: str, given: str, words: list[str]) -> str:
        ability = next((each for each in ABILITY_NAMES if {each, each[:3]} & set(words)), None)
        dc = next((int(each) for each in words if each.isdecimal()), None)
        if name == "/save" and not ability and (save := self._activity("save", given=given)):
            ability, dc = ability_of(_first(save["save"]["ability"])), self._dc(save)
        noun = (" saving throw" if name == "/save" else " check") * ("long" in words)
        return f"{f'DC {dc} ' if dc else ''}{(ability or _UNKNOWN).title()}{noun}"

    def _looked_up(self, given: str) -> str | None:
        path, actor = given.partition(" ")[0].removeprefix("@"), self._actor
        if path == "name":
            return str(actor.name.lower() if "lowercase" in given else actor.name)
        if path in ("attributes.spell.dc", "attributes.spelldc"):
            return str(8 + actor.proficiency + actor.modifier("spell"))
        if found := re.fullmatch(r"abilities\.(\w+)\.dc", path):
            return str(8 + actor.proficiency + actor.modifier(found[1]))
        if found := re.fullmatch(r"skills\.(ath|acr)\.passive", path):
            skill = actor.system["skills"][found[1]]
            return str(10 + actor.modifier(skill["ability"]) + int(skill["value"] * actor.proficiency))
        value: Any = self._activity(given=given) or actor.system
        if path == "damage.onSave":
            return "Half" if value.get("damage", {}).get("onSave") == "half" else None
        if path == "save.dc.value" and "save" in value:
            return str(self._dc(value) or "")
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        return str(value) if value and isinstance(value, str | int) else None

    def _dc(self, activity: Json) -> int | None:
        dc = activity["save"]["dc"]
        if by := dc.get("calculation"):
            return 8 + self._actor.proficiency + self._actor.modifier(by)
        return self._actor.number(dc.get("formula"), self._actor.casts_with)

    def _sort(self, activity: Json) -> tuple[str, bool]:
        sort, weapon = activity["attack"].get("type") or {}, self._own.get("type") or {}
        reach = sort.get("value") or ("ranged" if (weapon.get("value") or "").endswith("R") else "melee")
        return reach, sort.get("classification") == "spell"

    def _has(self, property: str) -> bool:
        held = self._own.get("properties") or ()
        return bool(held.get(property)) if isinstance(held, dict) else property in held

    def _ability(self, activity: Json) -> str:
        if "attack" not in activity:
            save = activity.get("save") or {}
            by = (save.get("dc") or {}).get("calculation") or (save.get("ability") and _first(save["ability"]))
            return str(self._own.get("ability") or by or _UNKNOWN)
        (reach, is_spell), is_natural = self._sort(activity), (self._own.get("type") or {}).get("value") == "natural"
        # Foundry gives a natural weapon the better ability. The books use Strength, and their exceptions have finesse.
        is_natural = is_natural and not (self._actor.is_from_a_book and reach == "melee")
        best = max(("str", "dex"), key=self._actor.modifier)
        usual = (
            best if self._has("fin") or is_natural else "dex" if reach == "ranged" and not self._has("thr") else "str"
        )
        return str(activity["attack"].get("ability") or ("spell" if is_spell else usual))

    def _attack(self, activity: Json) -> str:
        attack, actor, (reach, is_spell) = activity["attack"], self._actor, self._sort(activity)
        bonus = actor.number(attack.get("bonus") or "0", self._ability(activity))
        if bonus is None:
            return _UNKNOWN
        if not attack.get("flat"):
            bonus += actor.modifier(self._ability(activity)) + (number_in(self._own.get("magicalBonus")) or 0)
            bonus += actor.proficiency * (self._own.get("proficient") not in (0, False))
        reach = "melee or Ranged" if self._has("thr") and reach == "melee" else reach
        return attack_in_words(bonus, "", f"{reach[0].upper()}{reach[1:]} {'Spell' if is_spell else 'Weapon'}")

    def _damage(self, activity: Json, *, is_two_handed: bool = False) -> str:
        damage, ability = activity.get("damage") or {}, self._ability(activity)
        parts = [(each, "") for each in damage.get("parts") or ()]
        base, versatile = ((self._own.get("damage") or {}).get(key) for key in ("base", "versatile"))
        if is_two_handed:
            if not (base and versatile and _formula(versatile)):
                return _UNKNOWN
            base = versatile | {"types": base.get("types")}
        if base and "attack" in activity and damage.get("includeBase", True) and _formula(base):
            # A weapon's own dice get its ability's modifier, unless they name that already.
            is_added = "@mod" not in _formula(base) and "d" in _formula(base).replace("@mod", "")
            magic = number_in(self._own.get("magicalBonus"))
            parts.insert(0, (base, "+@mod" * is_added + (f"+{magic}" if magic else "")))
        return damage_in_words(
            (
                " or ".join(each.get("types") or [_UNKNOWN]),
                self._actor.filled(_formula(each) + more, ability).removesuffix("+0"),
            )
            for each, more in parts
        )


def _formula(part: Json) -> str:
    if (custom := part.get("custom") or {}).get("enabled"):
        return re.sub(r"\[\w+\]", "", str(custom.get("formula") or ""))
    dice = f"{part['number']}d{part['denomination']}" if part.get("number") and part.get("denomination") else ""
    return "+".join(filter(None, (dice, str(part.get("bonus") or "").lstrip("+"))))


def _first(abilities: str | list[str]) -> str:
    return abilities if isinstance(abilities, str) else abilities[0]
