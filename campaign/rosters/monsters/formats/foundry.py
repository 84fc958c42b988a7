"""Foundry VTT's fifth-edition actors: with `data` or `system`, and with or without activities."""

import re

from campaign.rosters.fifth_edition import ABILITY_NAMES, SKILL_NAMES
from campaign.rosters.monsters.formats.foundry_items import Actor, Item, system_of
from campaign.rosters.monsters.stat_block import (
    DEFENSES,
    Feature,
    Section,
    StatBlock,
    Unusable,
    bracketed,
    dice_in,
    in_pairs,
    joined,
    number_in,
    rating_in,
)
from projections.views.state import Json

_SKILLS = dict(
    zip(
        [
            "acr",
            "ani",
            "arc",
            "ath",
            "dec",
            "his",
            "ins",
            "itm",
            "inv",
            "med",
            "nat",
            "prc",
            "prf",
            "per",
            "rel",
            "slt",
            "ste",
            "sur",
        ],
        SKILL_NAMES,
        strict=True,
    )
)
_SIZES = {"sm": "Small", "med": "Medium", "lg": "Large", "grg": "Gargantuan"}
_SECTIONS: dict[str, Section] = {
    "action": "Action",
    "bonus": "Bonus action",
    "reaction": "Reaction",
    "legendary": "Legendary",
    "mythic": "Mythic",
    "lair": "Lair",
}
_PHYSICAL = ("bludgeoning", "piercing", "slashing")


def fits(monster: Json) -> bool:
    system = monster.get("system", monster.get("data"))
    return isinstance(system, dict) and "abilities" in system


def block_of(monster: Json) -> StatBlock:
    if monster.get("type", "npc") != "npc":
        raise Unusable("It is no monster. Import a character into the roster.")
    actor = Actor(monster)
    system, attributes = actor.system, actor.system["attributes"]
    hp = attributes["hp"]
    block = StatBlock(monster["name"], number_in(hp.get("max") or hp.get("value")), dice_in(hp.get("formula")))
    block.challenge = rating_in(system.get("details", {}).get("cr"))
    for ability in (each[:3] for each in ABILITY_NAMES):
        block.put(ability.upper(), system["abilities"][ability]["value"])
        if system["abilities"][ability].get("proficient") not in (None, 0, "0", ""):
            block.put_bonus(ability, actor.modifier(ability) + actor.proficiency)
    for key, skill in system.get("skills", {}).items():
        if key in _SKILLS and (training := float(skill.get("value") or 0)):
            extra = actor.number((skill.get("bonuses") or {}).get("check")) or 0
            block.put(_SKILLS[key], actor.modifier(skill["ability"]) + int(training * actor.proficiency) + extra)
    if extra := actor.number((attributes.get("init") or {}).get("bonus")) or 0:
        block.put("initiative", actor.modifier("dex") + extra)
    _put_armor(block, actor)
    _describe(block, system)
    resources = system.get("resources", {})
    block.legendary_actions = number_in(resources.get("legact", {}).get("max")) or 3
    has_breaths = any(name.endswith(" Breath") for name in actor.names.values())
    for item in (Item(each, actor) for each in actor.items if each.get("type") in ("weapon", "feat")):
        limit = item.limit
        if item.name.startswith("Legendary Resistance") and (times := resources.get("legres", {}).get("max")):
            limit = f"{times}/Day"
        section = _SECTIONS.get(item.activation.get("type") or "", "Action" if item.is_a_weapon else "")
        cost = section == "Legendary" and (item.activation.get("cost") or item.activation.get("value") or 1)
        name = joined((item.name, bracketed(limit), bracketed(cost and int(cost) > 1 and f"Costs {cost} Actions")))
        # Some have each breath as an item, beside one that lists them all.
        if item.name != "Legendary Actions" and not (item.name.startswith("Breath Weapons") and has_breaths):
            block.features.append(Feature(section, name, item.whole_words(), item.stand_in() if section else ""))
    return block


def _put_armor(block: StatBlock, actor: Actor) -> None:
    """Set the armor class and the armor's name. Newer files hold no total, so it is worked out."""
    ac, dexterity = actor.system["attributes"]["ac"], actor.modifier("dex")
    calc, base, shield, names = ac.get("calc"), 10 + dexterity, 0, []
    for item in actor.items:
        held = system_of(item)
        armor = held.get("armor") or {}
        if item.get("type") == "equipment" and held.get("equipped") and armor.get("value"):
            kind = (held.get("type") or {}).get("value") or armor.get("type")
            value = int(armor["value"]) + (number_in(armor.get("magicalBonus")) or 0)
            if kind == "shield":
                shield = value
            elif kind in ("light", "medium", "heavy"):
                most = armor.get("dex")
                base = value + (0 if kind == "heavy" else dexterity if most is None else min(dexterity, most))
            names += [item["name"]] * (kind in ("shield", "light", "medium", "heavy"))
    by_calc = {
        "natural": number_in(ac.get("flat")),
        "default": base,
        "mage": 13 + dexterity,
        "draconic": 13 + dexterity,
    }
    by_calc |= {
        "unarmoredMonk": 10 + dexterity + actor.modifier("wis"),
        "unarmoredBarb": 10 + dexterity + actor.modifier("con"),
    }
    by_calc |= {"custom": actor.number(ac.get("formula"))}
    evaluate = by_calc.get(calc)
    block.put("AC", evaluate + shield if evaluate else ac.get("flat") or ac.get("value"))
    block.say("Armor", ", ".join(names) or (calc == "natural" and "natural armor"))


def _describe(block: StatBlock, system: Json) -> None:
    details, traits, attributes = system.get("details", {}), system.get("traits", {}), system["attributes"]
    size, kind = traits.get("size") or "", details.get("type")
    block.say("Type", joined((_SIZES.get(size, size.title()), kind.get("value") if isinstance(kind, dict) else kind)))
    block.say("Alignment", details.get("alignment"))
    moves, senses = attributes.get("movement") or {}, attributes.get("senses") or {}
    speeds = {name: number_in(moves.get(name)) for name in ("walk", "burrow", "climb", "fly", "swim")}
    block.say("Speed", in_pairs(speeds, " ft.") or (attributes.get("speed") or {}).get("value"))
    ranges = {name: each for name, each in (senses.get("ranges") or senses).items() if isinstance(each, int)}
    block.say("Senses", in_pairs(ranges, " ft.") or traits.get("senses"))
    for label, key in zip(("Languages", *DEFENSES), ("languages", "dv", "dr", "di", "ci"), strict=True):
        trait = traits.get(key) or {}
        listed, bypasses = list(trait.get("value") or ()), trait.get("bypasses") or ()
        mundane = [each for each in listed if each in _PHYSICAL and "mgc" in bypasses]
        mundane = list(_PHYSICAL) if "physical" in listed else mundane
        metal = next((f" that aren't {name}" for name in ("silvered", "adamantine") if name[:3] in bypasses), "")
        always = ", ".join(each for each in listed if each not in (*mundane, "physical", "custom"))
        custom = re.sub(r"\s+", " ", trait.get("custom") or "")
        block.say(
            label, joined((always, mundane and f"{', '.join(mundane)} from nonmagical attacks{metal}", custom), "; ")
        )
