"""Building a weapon's attacks and an armor's effect from a database record, in the style of the d20 game's own."""

import re

import msgspec

from campaign.rulesets.games.compendium.importing.records import Json, named

_DICE = re.compile(r"\d{1,2}(?:d\d{1,3})?")


def _category(record: Json) -> str:
    listed = record.get("equipment_categories", ())
    keys = ("category", "category_range", "armor_category")
    return " ".join(map(named, (*map(record.get, keys), *listed))).lower()


def weapon_from(record: Json, name: str) -> Json:
    """Return a weapon's entry fields, or nothing if its record doesn't give its category and damage.

    A record that doesn't hold the weapon's properties is meant to get nothing, since any could change the ability or
    the dice.
    """
    damage = record.get("damage") or record
    dice, harm = named(damage.get("damage_dice")), named(damage.get("damage_type")).lower()
    listed = msgspec.json.decode(record["properties_json"] or "[]") if "properties_json" in record else None
    sort = re.search(r"(simple|martial) (melee|ranged)", _category(record))
    if not (sort and harm.isalpha() and _DICE.fullmatch(dice)):
        return {}
    properties = [named(each).lower() for each in listed or record.get("properties") or ()]
    has = {each.partition(" ")[0] for each in properties}
    training, usual = sort.groups()

    def attack(reach: str, dice: str, *more: str, ability: str = "@ability") -> Json:
        own = (each for each in ("finesse", "light", "heavy", "two-handed") if each in has)
        return {
            "like": "finesse attack" if "finesse" in has else f"{usual} attack",
            "tags": ["action", "attack", reach, "weapon", training, *own, *more],
            "values": {"trained": f"@{training}_weapons"},
            "damage": {harm: f"{dice}+{ability}+@bonus"},
        }

    versatile = [each for each in properties if each.startswith("versatile")]
    larger = _DICE.search(named(record.get("two_handed_damage", {}).get("damage_dice")) or "".join(versatile))
    actions = {f"{name} (two hands)": attack(usual, larger[0], "two-handed")} if larger else {}
    if usual == "melee" and "thrown" in has:
        actions[f"{name} (thrown)"] = attack("ranged", dice, "thrown")
    if usual == "melee" and "light" in has:
        actions[f"{name} (off hand)"] = attack(usual, dice, "off-hand", ability="min(0,@ability)")
    return {
        "lists": ["Weapon", f"{training} weapon".title(), f"{sort[0]} weapon".title()],
        "text": f"{sort[0].capitalize()} weapon, {dice} {harm}. {', '.join(properties).capitalize()}".strip(),
        "action": attack(usual, dice, *["thrown"] * (usual == "ranged" and "thrown" in has)),
        "actions": actions,
    }


def armor_from(record: Json) -> Json:
    """Return an armor's entry fields, or nothing if the record doesn't say whether it is light, medium or heavy."""
    figures = record["armor_class"] if isinstance(record.get("armor_class"), dict) else record
    base, sort = figures.get("base", figures.get("base_ac")), re.search("light|medium|heavy", _category(record))
    if not (base and sort) or any(map(record.get, ("plus_con_mod", "plus_wis_mod", "plus_flat_mod"))):
        return {}
    formula = str(int(base))
    if figures.get("dex_bonus") or figures.get("plus_dex_mod"):
        most = figures.get("max_bonus") or figures.get("plus_max")
        formula += f"+min({int(most)},@dex_mod)" if most else "+@dex_mod"
    effect: Json = {"set": {"AC": formula, "armored": 1} | ({} if sort[0] == "light" else {f"{sort[0]}_armor": 1})}
    if strength := record.get("str_minimum") or record.get("strength_requirement"):
        effect["add"] = {"speed_bonus": f"-10*(@STR<={int(strength) - 1})*@armor_slows"}
    if record.get("stealth_disadvantage"):
        effect["rolls"] = [{"tags": ["@stealth"], "disadvantage": True}]
    return {"lists": ["Armor", f"{sort[0].title()} Armor"], "slot": "armor", "effect": effect}
