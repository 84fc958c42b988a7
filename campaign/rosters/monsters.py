"""Monsters as the public fifth-edition database lists them, read as creatures.

Its structured fields also hold damage that a hit doesn't deal, such as a disease's. So an attack's damage is taken
from the sentence that describes the hit, and whatever a roll can't settle stays as text.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from campaign import limits
from projections.views.state import Json

MISSHAPEN = (LookupError, TypeError, AttributeError, ValueError)

_ABILITIES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
_DEFENSES = {"damage_vulnerabilities": 2, "damage_resistances": 0.5, "damage_immunities": 0}
_SECTIONS = {"special_abilities": "", "actions": "", "reactions": "Reaction: ", "legendary_actions": "Legendary: "}

_DAMAGE = r"(\d+)(?: \(([\dd +−-]+)\))? (\w+) damage"
_ON_A_HIT = re.compile(rf"Hit:\s*({_DAMAGE}(?:,? plus {_DAMAGE}(?! if| when))*)")
_SENTENCE_END = re.compile(r"[.\n]")
_MOST_CHOICES = 20
"""Of damage, or of ways to use one action. The database has a handful at most."""


def is_monster(listed: object) -> bool:
    return isinstance(listed, dict) and "hit_points" in listed


def creature_from(monster: Json) -> Json:
    """It raises one of `MISSHAPEN` for what isn't in the database's shape."""
    creature: Json = {"name": monster["name"], "hp": monster["hit_points"], "attributes": _values(monster)}
    actions: Json = {}
    text = dict(_description(monster))
    for section, prefix in _SECTIONS.items():
        for feature in monster.get(section) or ():
            playable = dict(_actions(feature)) if section != "special_abilities" else {}
            actions |= {name if name not in actions else prefix + name: each for name, each in playable.items()}
            if not playable:
                text[prefix + feature["name"]] = _words(feature) or feature["name"]
    simple = {kind: by for field, by in _DEFENSES.items() for kind in monster.get(field, ()) if kind.isalpha()}
    about = ", ".join(text[name] for name in ("Type", "Challenge") if name in text)
    optional = {"id": monster.get("index"), "hp_roll": monster.get("hit_points_roll"), "about": about}
    optional |= {"actions": actions, "text": text, "damage_taken": simple, "features": _features(monster)}
    return creature | {field: value for field, value in optional.items() if value}


def fault_in(monster: Json) -> str:
    """Why one can't be read: the first field that can't be by itself."""
    if "name" not in monster:
        return "`name` is missing"
    for field, value in monster.items():
        try:
            creature_from({"name": "", "hit_points": 1, field: value})
        except MISSHAPEN:
            return f"`{field:.60}` isn't in the shape that the database gives it"
    return "it isn't in the shape that the database gives them"


def _values(monster: Json) -> dict[str, int]:
    values = {ability[:3].upper(): monster[ability] for ability in _ABILITIES if ability in monster}
    armor = monster.get("armor_class")
    if armor:
        values["AC"] = armor[0]["value"] if isinstance(armor, list) else armor
    if walk := re.match(r"\d+", str(monster.get("speed", {}).get("walk", ""))):
        values["speed"] = int(walk[0])
    for each in monster.get("proficiencies", ()):
        kind, _, name = each["proficiency"]["name"].lower().partition(": ")
        values[f"{name}_save" if kind == "saving throw" else name.replace(" ", "_")] = each["value"]
    known = {"proficiency": monster.get("proficiency_bonus"), **monster.get("senses", {})}
    return values | {name: value for name, value in known.items() if isinstance(value, int)}


def _features(monster: Json) -> Json:
    names = (each["name"].lower() for each in monster.get("condition_immunities", ()))
    immune = ["exhausted" if name == "exhaustion" else name for name in names]
    return {"Condition immunities": {"immune": immune}} if immune else {}


def _description(monster: Json) -> Iterator[tuple[str, str]]:
    kind = " ".join(filter(None, (monster.get("size"), monster.get("type"), _bracketed(monster.get("subtype")))))
    rating, armor = monster.get("challenge_rating"), monster.get("armor_class")
    lines = {
        "Type": kind,
        "Alignment": monster.get("alignment"),
        "Challenge": rating is not None and f"CR {_rating(rating)}",
        "Experience": monster.get("xp") and f"{monster['xp']:,}",
        "Other armor classes": isinstance(armor, list) and ", ".join(map(_armor, armor[1:])),
        "Speed": _pairs(monster.get("speed", {})),
        "Senses": _pairs(monster.get("senses", {})),
        "Languages": monster.get("languages"),
        "Condition immunities": ", ".join(each["name"] for each in monster.get("condition_immunities", ())),
        "Description": monster.get("desc"),
    }
    for field in _DEFENSES:
        # Whether a weapon is magical or silvered is for the game master to say.
        conditional = "; ".join(kind for kind in monster.get(field, ()) if not kind.isalpha())
        lines[field.replace("_", " ").capitalize()] = conditional
    return ((name, words) for name, words in lines.items() if words and words.strip())


def _rating(rating: float | str) -> Fraction:
    """0.25 or "1/4". Text with an exponent could ask for a number of any length."""
    if isinstance(rating, str) and not re.fullmatch(r"\s*[\d.]{1,9}(/[1-9]\d{0,3})?\s*", rating):
        raise ValueError
    return Fraction(rating).limit_denominator(8)


def _armor(armor: Json) -> str:
    when = armor.get("condition") or armor.get("spell") or {"name": armor.get("desc") or armor.get("type")}
    return f"{armor['value']} {_bracketed(when['name'])}"


def _bracketed(words: str | None) -> str:
    return f"({words})" if words else ""


def _pairs(values: Json) -> str:
    return ", ".join(name if value is True else f"{name.replace('_', ' ')} {value}" for name, value in values.items())


def _words(feature: Json) -> str:
    match feature.get("usage"):
        case {"type": "recharge on roll", "min_value": least}:
            usage = f"Recharges on {least} or more."
        case {"type": "per day", "times": times}:
            usage = f"{times} a day."
        case {"rest_types": rests}:
            usage = f"Recharges after a {' or '.join(rests)} rest."
        case _:
            usage = ""
    return f"{usage} {feature.get('desc', '')}".strip()


def _actions(feature: Json) -> Iterator[tuple[str, Json]]:
    name, said = feature["name"], feature.get("desc", "")
    if len(said) > limits.TEXT_CHARACTERS:
        raise ValueError
    text: Json = {"text": words} if (words := _words(feature)) else {}
    if "attack_bonus" in feature and (not said or "to hit" in said):
        dealt, about = _dealt_by_a_hit(feature), text | {"tags": _tags_of_an_attack(said)}
        yield name, _attack(feature["attack_bonus"], dealt) | about
        for option in (option for each in feature.get("damage", ())[:1] for option in _options(each)[1:]):
            if "notes" in option:
                damage = _summed([*_listed([option]), *dealt[1:]])
                yield f"{name} ({option['notes'].lower()})", _attack(feature["attack_bonus"], [*damage.items()]) | about
    elif "dc" in feature:
        yield name, _save(feature, said) | text
    else:
        options = _options(feature.get("options", {}))
        yield from ((option["name"], _save(option, said) | text) for option in options if "dc" in option)


def _options(choice: Json) -> list[Json]:
    return _few(choice.get("from", {}).get("options", []))


def _few(choices: list[Json]) -> list[Json]:
    if len(choices) > _MOST_CHOICES:
        raise ValueError
    return choices


def _listed(damage: Any) -> list[tuple[str, str]]:
    chosen = (next(iter(_options(each)), each) for each in _few(damage or []))
    return [(each["damage_type"]["index"], each["damage_dice"]) for each in chosen if "damage_dice" in each]


def _dealt_by_a_hit(feature: Json) -> list[tuple[str, str]]:
    if "Hit:" not in feature.get("desc", ""):
        return _listed(feature.get("damage"))[: 1 if "dc" in feature else None]
    found = _ON_A_HIT.search(feature["desc"])
    parts = re.findall(_DAMAGE, found[1]) if found else []
    return [(kind.lower(), _compact(dice or flat)) for flat, dice, kind in parts]


def _compact(dice: str) -> str:
    return dice.replace(" ", "").replace("−", "-")


def _summed(parts: list[tuple[str, str]]) -> dict[str, str]:
    by_kind = defaultdict[str, list[str]](list)
    for kind, dice in parts:
        by_kind[kind].append(dice)
    return {kind: "+".join(dice) for kind, dice in by_kind.items()}


def _tags_of_an_attack(said: str) -> list[str]:
    """As the d20 game has them. What can be swung or thrown counts as melee."""
    sort = said.partition(":")[0].lower()
    is_ranged = "ranged" in sort and "melee" not in sort
    return ["action", "attack", "ranged" if is_ranged else "melee", "spell" if "spell" in sort else "weapon"]


def _attack(bonus: int, damage: list[tuple[str, str]]) -> Json:
    results = [
        {"name": "critical", "natural": ">=20", "deals": "double"},
        {"name": "miss", "natural": "<=1"},
        {"name": "hit", "total": ">=@target.AC", "deals": "full"},
        {"name": "miss"},
    ]
    return {"roll": f"1d20{bonus:+}", "damage": _summed(damage), "results": results}


def _save(feature: Json, said: str) -> Json:
    """A target with no listed save rolls its ability's modifier."""
    ability, is_halved = feature["dc"]["dc_type"]["index"], feature["dc"].get("success_type") == "half"
    of_failing = _compact(" ".join(each for each in _SENTENCE_END.split(said) if "fail" in each or "or take" in each))
    damage = [(kind, dice) for kind, dice in _listed(feature.get("damage")) if not said or f"({dice})" in of_failing]
    saved = {"name": "saved", "total": f">={feature['dc']['dc_value']}", "deals": "half" if is_halved else "none"}
    return {
        "tags": ["action", "save"],
        "rolled_by": "target",
        "assumes": {ability: 10, f"{ability}_mod": f"floor((@{ability}-10)/2)", f"{ability}_save": f"@{ability}_mod"},
        "roll": f"1d20+@{ability}_save",
        "damage": _summed(damage),
        "results": [saved, {"name": "failed", "deals": "full"}],
    }
