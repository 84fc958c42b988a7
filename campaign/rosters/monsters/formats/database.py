"""The public fifth-edition database (5e-bits/5e-database), of 2014 and of 2024."""

from typing import Any

from campaign.rosters.fifth_edition import ABILITY_NAMES
from campaign.rosters.monsters.formats.figures import attack_in_words, damage_in_words, save_in_words
from campaign.rosters.monsters.stat_block import (
    DEFENSES,
    Feature,
    Section,
    StatBlock,
    bracketed,
    dice_in,
    in_pairs,
    joined,
    rating_in,
)
from projections.views.state import Json

SECTIONS: dict[str, Section] = {
    "special_abilities": "",
    "actions": "Action",
    "bonus_actions": "Bonus action",
    "reactions": "Reaction",
    "legendary_actions": "Legendary",
}
_MOST_CHOICES = 20
"""The limit on damage choices, or on ways to use one action. The database has a handful at most."""


def fits(monster: Json) -> bool:
    return "hit_points" in monster


def block_of(monster: Json) -> StatBlock:
    block = StatBlock(monster["name"], None, dice_in(monster.get("hit_points_roll")), monster.get("index"))
    block.hp, block.challenge = int(monster["hit_points"]), rating_in(monster.get("challenge_rating"))
    for ability in ABILITY_NAMES:
        block.put(ability[:3].upper(), monster.get(ability))
    armor = monster.get("armor_class")
    worn = armor if isinstance(armor, list) else [{"value": armor}]
    for each in monster.get("proficiencies", ()):
        block.put_bonus(each["proficiency"]["name"].partition(": ")[2], each["value"])
    block.put("AC", worn[0]["value"] if worn else None)
    block.put("proficiency", monster.get("proficiency_bonus"))
    block.say("Type", joined((monster.get("size"), monster.get("type"), bracketed(monster.get("subtype")))))
    block.say("Alignment", monster.get("alignment"))
    block.say("Experience", monster.get("xp") and f"{monster['xp']:,}")
    block.say("Armor", worn and _source_of(worn[0]))
    block.say("Other armor classes", ", ".join(f"{each['value']} {bracketed(_source_of(each))}" for each in worn[1:]))
    block.say("Speed", in_pairs(monster.get("speed", {})))
    block.say("Senses", in_pairs(monster.get("senses", {})))
    block.say("Languages", monster.get("languages"))
    for label in DEFENSES:
        listed = monster.get(label.lower().replace(" ", "_"), ())
        names = (each if isinstance(each, str) else each["name"] for each in listed)
        block.say(label, joined(names, ", " if label == DEFENSES[-1] else "; "))
    block.say("Description", monster.get("desc"))
    for field, section in SECTIONS.items():
        block.features += [_feature(section, each) for each in monster.get(field) or ()]
    return block


def _source_of(armor: Json) -> str:
    named = [each["name"] for each in (*armor.get("armor", ()), armor.get("condition"), armor.get("spell")) if each]
    return ", ".join(named) or armor.get("desc") or ("natural armor" if armor.get("type") == "natural" else "")


def _feature(section: Section, feature: Json) -> Feature:
    match feature.get("usage"):
        case {"type": "recharge on roll", "min_value": least}:
            limit = f"Recharge {least}"
        case {"type": "per day", "times": times}:
            limit = f"{times}/Day"
        case {"rest_types": rests}:
            limit = f"Recharges after a {'short or long' if 'short' in rests else 'long'} rest"
        case _:
            limit = ""
    words = feature.get("desc", "")
    options = [each for each in _options(feature.get("options", {})) if "dc" in each]
    stand_in = _from_figures(feature, words) if section else ""
    if options and not words:
        stand_in = "\n".join(f"{each['name']}. {_from_figures(each, '')}" for each in options)
        words = f"It uses one of the following.\n{stand_in}"
    return Feature(section, joined((feature["name"].rstrip("."), bracketed(limit))), words, stand_in)


def _from_figures(feature: Json, words: str) -> str:
    """Word an attack or a save from a feature's figures, if its own words lack the roll.

    Its list of damage also holds what isn't dealt at once, such as a disease's.
    """
    damage = _listed(feature.get("damage"))
    if "attack_bonus" in feature and not words:
        return attack_in_words(feature["attack_bonus"], damage_in_words(damage[: 1 if "dc" in feature else None]))
    if "dc" not in feature or "attack_bonus" in feature or "DC" in words:
        return ""
    dc, failing = feature["dc"], "".join(each for each in words.split(".") if "fail" in each or "or take" in each)
    dealt = damage_in_words(each for each in damage if not words or f"({each[1]})" in failing.replace(" ", ""))
    is_halved = "half" in words if words else dc.get("success_type") == "half"
    return save_in_words(dc["dc_type"]["index"], dc["dc_value"], dealt, is_halved=is_halved)


def _options(choice: Json) -> list[Json]:
    return _few(choice.get("from", {}).get("options", []))


def _few(choices: list[Json]) -> list[Json]:
    if len(choices) > _MOST_CHOICES:
        raise ValueError
    return choices


def _listed(damage: Any) -> list[tuple[str, str]]:
    chosen = (next(iter(_options(each)), each) for each in _few(damage or []))
    return [(each["damage_type"]["index"], each["damage_dice"]) for each in chosen if "damage_dice" in each]
