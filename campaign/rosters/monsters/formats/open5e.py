"""Open5e's monsters and creatures: as its two APIs give them, and as its data files hold them."""

import json
from collections import defaultdict
from typing import Any

from campaign.rosters.fifth_edition import ABILITY_NAMES, SKILL_NAMES
from campaign.rosters.monsters.formats.database import SECTIONS
from campaign.rosters.monsters.stat_block import (
    DEFENSES,
    Feature,
    Section,
    StatBlock,
    bracketed,
    dice_in,
    in_pairs,
    joined,
    number_in,
    rating_in,
)
from projections.views.state import Json

_KINDS: dict[str, Section] = {
    "BONUS_ACTION": "Bonus action",
    "REACTION": "Reaction",
    "LEGENDARY_ACTION": "Legendary",
    "MYTHIC_ACTION": "Mythic",
    "LAIR_ACTION": "Lair",
}
_PARTS = {"api_v2.creatureaction": "actions", "api_v2.creaturetrait": "traits", "api_v2.creatureactionattack": ""}
_SECTIONS: dict[str, Section] = {"traits": "", **SECTIONS}
_MOVES = ("walk", "burrow", "climb", "fly", "swim", "hover")
_SENSES = ("blindsight", "darkvision", "tremorsense", "truesight")
_SIGNS = {"slug", "armor_desc", "strength_save", "actions_json", "ability_scores", "ability_score_strength"}


def gathered(rows: list[Any]) -> list[Any]:
    """Assemble a data file's rows into monsters. In version 2, actions and traits are rows of their own."""
    parts, monsters = defaultdict[str, Json](dict), []
    for row in rows:
        match row:
            case {"model": str(model), "fields": {"parent": str(parent)} as fields} if model in _PARTS:
                parts[parent].setdefault(_PARTS[model], []).append(fields)
            case {"model": str(), "pk": key, "fields": dict(fields)}:
                monsters.append(fields | {"row": str(key)})
            case _:
                monsters.append(row)
    return [
        each | parts[each["row"]] if parts and isinstance(each, dict) and "row" in each else each for each in monsters
    ]


def fits(monster: Json) -> bool:
    is_in_words = isinstance(monster.get("senses"), str)
    return "hit_points" in monster and (is_in_words or not _SIGNS.isdisjoint(monster))


def block_of(monster: Json) -> StatBlock:
    monster = monster | {
        name.removesuffix("_json"): json.loads(each or "null")
        for name, each in monster.items()
        if name.endswith("_json")
    }
    monster |= monster.get("resistances_and_immunities") or {}
    block = StatBlock(monster["name"], number_in(monster["hit_points"]), id=monster.get("slug") or monster.get("key"))
    block.hp_roll = dice_in(monster.get("hit_dice"))
    block.challenge = rating_in(monster.get("challenge_rating", monster.get("challenge_rating_decimal")))
    for ability in ABILITY_NAMES:
        score = monster.get(ability, monster.get(f"ability_score_{ability}"))
        block.put(ability[:3].upper(), (monster.get("ability_scores") or {}).get(ability, score))
        block.put_bonus(ability, monster.get(f"{ability}_save", monster.get(f"saving_throw_{ability}")))
    for skill in SKILL_NAMES:
        block.put(skill, monster.get(f"skill_bonus_{skill}"))
    for field in ("saving_throws", "skills", "skill_bonuses"):
        for name, value in (monster.get(field) or {}).items():
            block.put_bonus(name, value)
    for name, field in (
        ("AC", "armor_class"),
        ("initiative", "initiative_bonus"),
        ("proficiency", "proficiency_bonus"),
    ):
        block.put(name, monster.get(field))
    block.put("passive_perception", monster.get("passive_perception"))
    _describe(block, monster)
    block.count_legendary_actions(monster.get("legendary_desc") or "")
    for field, section in _SECTIONS.items():
        listed = sorted(monster.get(field) or (), key=lambda each: each.get("order_in_statblock") or 0)
        block.features += [_feature(section, each) for each in listed]
    return block


def _name(named: Any) -> Any:
    return named.get("name", named.get("as_string")) if isinstance(named, dict) else named


def _describe(block: StatBlock, monster: Json) -> None:
    size, kind = (_name(monster.get(field)) or "" for field in ("size", "type"))
    block.say("Type", joined((size.title(), kind.lower(), bracketed(monster.get("subtype")))))
    block.say("Alignment", monster.get("alignment"))
    block.say("Armor", monster.get("armor_desc") or monster.get("armor_detail"))
    speed = monster.get("speed") or monster
    block.say("Speed", speed if isinstance(speed, str) else in_pairs({it: speed.get(it) for it in _MOVES}, " ft."))
    block.say("Senses", monster.get("senses") or in_pairs({it: monster.get(f"{it}_range") for it in _SENSES}, " ft."))
    block.say("Languages", monster.get("languages_desc", _name(monster.get("languages"))))
    for label in DEFENSES:
        field = label.lower().replace(" ", "_")
        listed = monster.get(f"{field}_display") or monster.get(field) or ""
        if not isinstance(listed, str):
            is_mundane = monster.get({DEFENSES[1]: "nonmagical_attack_resistance"}.get(label, "")) or (
                label == DEFENSES[2] and monster.get("nonmagical_attack_immunity")
            )
            names = [_name(each).lower() for each in listed]
            physical = [each for each in names if is_mundane and each in ("bludgeoning", "piercing", "slashing")]
            others = ", ".join(each for each in names if each not in physical)
            listed = joined((others, physical and f"{', '.join(physical)} from nonmagical attacks"), "; ")
        block.say(label, listed)
    block.say("Description", (monster.get("desc") or "")[:10_000])


def _feature(section: Section, feature: Json) -> Feature:
    usage = feature.get("usage_limits") or {"type": feature.get("uses_type"), "param": feature.get("uses_param")}
    kind, number, cost = usage.get("type") or "", usage.get("param"), feature.get("legendary_action_cost")
    limit: str | None
    if kind == "RECHARGE_AFTER_REST":
        limit = "Recharges after a short or long rest"
    else:
        limit = number and (f"{number}/Day" if kind == "PER_DAY" else f"Recharge {number}")
    section = _KINDS.get(feature.get("action_type", ""), section)
    costs = cost and cost > 1 and section == "Legendary" and f"Costs {cost} Actions"
    return Feature(section, joined((feature["name"], bracketed(limit), bracketed(costs))), feature.get("desc") or "")
