"""A D&D Beyond character's spells, and those that their gear casts."""

import re
from collections.abc import Iterator
from typing import Any, Literal

from campaign.rulesets.games.heroes.entries import key_of
from campaign.rulesets.games.heroes.hero import Casting, Damage, Spell
from campaign.rulesets.games.heroes.readers.beyond.sheet import STATS, Sheet, dice_of, of_type
from campaign.rulesets.games.heroes.readers.lenient import (
    at,
    each,
    from_html,
    line,
    number,
    whole,
)
from campaign.rulesets.kit.fifth_edition import (
    DAMAGE_TYPES,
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
    rolled = [it for it in each(spell.get("modifiers")) if dice_of(it.get("die"))]
    harms, heals = of_type(rolled, "damage", *DAMAGE_TYPES), of_type(rolled, "bonus", "hit-points")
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
        save=STATS.get(spell.get("saveDcAbilityId")) if spell.get("requiresSavingThrow") else None,
        is_halved="half as much" in (text or ""),
        # A spell that rides on a weapon's hit has dice but no roll of its own, and the table settles it.
        dice=Damage(kind=first["subType"], dice=dice_of(first["die"]), plus=number(first["die"].get("fixedValue")))
        if first and not spell.get("asPartOfWeaponAttack")
        else None,
        heals=bool(heals and not harms),
        adds_ability=bool(at(first, "usePrimaryStat")),
        more=number(at(higher[0], "dice.diceCount")) if is_by_slot else 0,
    )


def spells_of(sheet: Sheet) -> Iterator[Spell]:
    for group in each(sheet.data.get("classSpells")):
        owner = next((it for it in sheet.classes if it.get("id") == group.get("characterClassId")), None)
        prepares = at(owner, "definition.spellPrepareType")
        for it in each(group.get("spells")):
            is_free = not prepares or bool(it.get("alwaysPrepared"))
            yield from _spell(it, line(at(owner, "definition.name")) or None, is_free=is_free)
    for group in ("race", "class", "background", "feat"):
        for it in each(at(sheet.data, f"spells.{group}")):
            yield from _spell(it, None, is_free=True)


def with_those_always_prepared(sheet: Sheet, spells: list[Spell]) -> list[Spell]:
    """Add a subclass's always prepared spells, of which the file lists few.

    They are read from a table in the description of the feature that gives them.
    """
    options = ((it.get("componentId"), at(it, "definition")) for it in each(at(sheet.data, "options.class")))
    chosen = [(sheet.origins[id][0], it) for id, it in options if id in sheet.origins]
    listed = {key_of(it.name): it for it in spells}
    for owner, feature in (*sheet.origins.values(), *chosen):
        of_class, level = line(at(owner, "definition.name")), number(owner["level"])
        is_gained = number(at(feature, "requiredLevel")) <= level
        for name in _in_a_table_of_spells(at(feature, "description"), of_class, level) if is_gained else ():
            if key_of(name) not in listed:
                listed[key_of(name)] = Spell(name=name, of_class=of_class, is_only_named=True)
                spells.append(listed[key_of(name)])
            listed[key_of(name)].is_prepared = listed[key_of(name)].is_free = True
    return spells


def castings_of(sheet: Sheet, item: Any) -> Iterator[Casting]:
    for held in each(at(sheet.data, "spells.item")):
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
