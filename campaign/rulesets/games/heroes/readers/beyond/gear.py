"""A D&D Beyond character's gear and attacks."""

import re
from collections.abc import Iterator
from typing import Any

from campaign.rulesets.games.heroes.hero import Attack, Damage, Gear
from campaign.rulesets.games.heroes.readers.beyond.sheet import (
    DAMAGE_BONUS,
    HEX_WEAPON,
    HIT_BONUS,
    NAME,
    STATS,
    TO_HIT,
    Sheet,
    actions_of,
    armor_of,
    damage_taken_by,
    dice_of,
    granted_by,
    is_in_use,
    of_type,
    slug,
)
from campaign.rulesets.games.heroes.readers.beyond.spells import castings_of
from campaign.rulesets.games.heroes.readers.lenient import (
    amount,
    at,
    each,
    from_html,
    line,
    number,
    prose,
)
from campaign.rulesets.kit.fifth_edition import (
    DAMAGE_TYPES,
    IN_FULL,
    SAVES,
)


def gear_from(sheet: Sheet, item: Any) -> Gear:
    kind, granted = item["definition"], granted_by(item)
    name, bundle = line(sheet.customized(NAME, item.get("id")) or kind["name"]), number(kind.get("bundleSize"))
    add = dict.fromkeys(SAVES, sheet.bonus("saving-throws", among=granted))
    add["AC"] = sheet.bonus("armor-class", among=granted)
    add["spell_dc"] = sheet.bonus("spell-save-dc", among=granted)
    add["spell_attack_bonus"] = sheet.bonus("spell-attacks", among=granted)
    at_least: dict[str, int] = {}
    for short, full in IN_FULL.items():
        add[short.upper()] = sheet.bonus(f"{full}-score", among=granted)
        at_least |= {short.upper(): number(it.get("value")) for it in of_type(granted, "set", f"{full}-score")}
    armor, attack = armor_of(item), _weapon(sheet, item, name) if kind.get("damageType") else None
    if armor and kind.get("canAttune") and not item.get("isAttuned"):
        add, at_least = {}, {}
    base = kind["name"] if name != line(kind["name"]) and not kind.get("magic") else None
    is_a_scroll = "scroll" in slug(kind.get("filterType") or name)
    is_a_potion = not is_a_scroll and (kind.get("isConsumable") or at(item, "limitedUse.resetType") == "Consumable")
    return Gear(
        name=name,
        base=line(kind.get("baseArmorName") or (kind.get("type") if attack else None) or base) or None,
        count=max(1, number(item.get("quantity"))),
        worn=bool(item.get("equipped")) if armor else is_in_use(item),
        text=from_html(kind.get("description")),
        value=amount(kind.get("cost"), 1 / (bundle or 1)),
        weight=amount(kind.get("weight"), 1 / (bundle or 1)),
        armor=armor,
        armor_class=number(kind.get("armorClass")) + add.pop("AC", 0) if armor else 0,
        add={name: by for name, by in add.items() if by},
        at_least=at_least,
        damage_taken=damage_taken_by(granted),
        attack=attack,
        casts=[] if is_a_potion else list(castings_of(sheet, item))[:100],
        charges=max(0, number(at(item, "limitedUse.maxUses"))),
        spent=max(0, number(at(item, "limitedUse.numberUsed"))),
        is_refilled=bool(re.search(r"(?i)\ball\b", line(at(item, "limitedUse.resetTypeDescription")))),
        is_used_up=is_a_scroll,
    )


def custom_items(sheet: Sheet) -> Iterator[Gear]:
    """Yield the custom items that aren't in the inventory, where newer files have them too."""
    held = {line(it["definition"]["name"]) for it in sheet.items}
    for it in each(sheet.data.get("customItems")):
        if (name := line(it.get("name"))) and name not in held:
            yield Gear(name=name, count=max(1, number(it.get("quantity"))), text=prose(it.get("description")))


def _martial_die(sheet: Sheet) -> str:
    arts = (it for owner in sheet.classes for it in each(owner.get("classFeatures")))
    found = next((it for it in arts if at(it, "definition.name") == "Martial Arts"), None)
    return dice_of(at(found, "levelScale.dice"))


def _weapon(sheet: Sheet, item: Any, name: str) -> Attack:
    kind, id = item["definition"], item.get("id")
    tags = [slug(it.get("name")) for it in each(kind.get("properties"))]
    category, is_ranged = "simple" if kind.get("categoryId") == 1 else "martial", kind.get("attackType") == 2
    dice, abilities = dice_of(kind.get("damage")), ["dex" if is_ranged else "str"]
    abilities += ["str", "dex"] * ("finesse" in tags) + ["cha"] * bool(sheet.customized(HEX_WEAPON, id))
    if kind.get("isMonkWeapon") and (die := _martial_die(sheet)):
        abilities.append("dex")
        dice = max(dice, die, key=lambda it: number(it) * number(it.partition("d")[2]))
    ability, reach = max(abilities, key=sheet.mods.__getitem__), "ranged" if is_ranged else "melee"
    is_trained = bool(of_type(sheet.all, "proficiency", f"{category}-weapons", slug(kind.get("type"))))
    granted = granted_by(item) if item.get("isAttuned") or not kind.get("canAttune") else []
    magic = sheet.bonus("magic", among=granted)
    to_hit = sheet.mods[ability] + sheet.proficiency * is_trained + magic + number(sheet.customized(HIT_BONUS, id))
    to_hit += sheet.bonus("weapon-attacks", f"{reach}-attacks", f"{reach}-weapon-attacks")
    plus = (sheet.mods[ability] if dice else number(kind.get("fixedDamage"))) + magic
    if not is_ranged and "two-handed" not in tags:
        plus += sum(map(sheet.worth, of_type(sheet.all, "damage", "one-handed-melee-attacks")))
    plus += number(sheet.customized(DAMAGE_BONUS, id))
    extra = (
        Damage(kind=it["subType"], dice=dice_of(it.get("dice") or it.get("die")), plus=number(it.get("value")))
        for it in of_type(granted, "damage", *DAMAGE_TYPES)
    )
    return Attack(
        name=name,
        ability=ability,
        is_ranged=is_ranged,
        is_trained=is_trained,
        magic=magic,
        to_hit=number(sheet.customized(TO_HIT, id)) or to_hit,
        damage=[Damage(kind=slug(kind["damageType"]), dice=dice, plus=plus), *extra],
        tags=[category, *filter(None, tags), *["magical"] * bool(kind.get("magic"))],
    )


def natural_attacks(sheet: Sheet) -> Iterator[Attack]:
    """Yield the attacks that need no item: natural weapons and their like."""
    for it in actions_of(sheet):
        die = _martial_die(sheet) if it.get("isMartialArts") else ""
        dice, ability = die or dice_of(it.get("dice")), STATS.get(it.get("abilityModifierStatId"), "str")
        if dice and it.get("actionType") == 1 and not it.get("saveStatId") and it.get("displayAsAttack"):
            ability = max("str", "dex", key=sheet.mods.__getitem__) if die else ability
            harm = {1: "bludgeoning", 2: "piercing", 3: "slashing"}.get(it.get("damageTypeId"), "untyped")
            yield Attack(
                name=line(it["name"]),
                ability=ability,
                is_ranged=it.get("attackTypeRange") == 2,
                damage=[Damage(kind=harm, dice=dice, plus=sheet.mods[ability])],
            )
