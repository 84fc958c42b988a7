"""A Foundry actor's items: features, gear, attacks and spells."""

from collections.abc import Iterator
from typing import Any, Literal

from campaign.rulesets.games.heroes.hero import Attack, Casting, Damage, Feature, Gear, Spell
from campaign.rulesets.games.heroes.readers.foundry.actor import TAKEN, Actor, cast_by, is_in_use, kind_of, passed_on
from campaign.rulesets.games.heroes.readers.foundry.effects import (
    mode_of,
    path_of,
    rolled,
    system_of,
)
from campaign.rulesets.games.heroes.readers.lenient import (
    amount,
    at,
    each,
    from_html,
    line,
    number,
    whole,
)
from campaign.rulesets.kit.fifth_edition import ABILITIES, DAMAGE_TYPES, SAVES

_ARMOR: tuple[Literal["light", "medium", "heavy", "shield"], ...] = ("light", "medium", "heavy", "shield")
_TAGS = {"fin": "finesse", "hvy": "heavy", "lgt": "light", "two": "two-handed", "thr": "thrown"}
_TAGS |= {"mgc": "magical", "sil": "silvered", "ada": "adamantine"}
_ALWAYS = 2
"""The value of a spell's `prepared` that means always prepared."""
_IN_GOLD = {"pp": 10, "ep": 0.5, "sp": 0.1, "cp": 0.01}
_ADDED_BY_GEAR = {
    "attributes.ac.bonus": ["AC"],
    "bonuses.abilities.save": list(SAVES),
    "bonuses.spell.dc": ["spell_dc"],
    "bonuses.rsak.attack": ["spell_attack_bonus"],
} | {f"abilities.{ability}.value": [ability.upper()] for ability in ABILITIES}


def properties_of(system: Any) -> list[str]:
    """Return the names of an item's properties. Newer files list them, and older ones have a table of ticks."""
    held = [system.get("properties") or [], system.get("components") or []]
    return [name for it in held for name in it if isinstance(it, list) or it[name] is True]


def activity_of(system: Any, *kinds: str) -> Any:
    return next((it for it in each(system.get("activities")) if it.get("type") in kinds), None)


def _formula(part: Any) -> str:
    if at(part, "custom.enabled"):
        return str(at(part, "custom.formula") or "")
    dice = f"{part.get('number') or 1}d{part['denomination']}" if at(part, "denomination") else ""
    return "+".join(filter(None, (dice, str(at(part, "bonus") or ""))))


def damage_parts(system: Any, activity: Any) -> list[tuple[str, str]]:
    """Each formula of damage, with its type."""
    if old := [it for it in each(at(system, "damage.parts")) if isinstance(it, list) and it[0]]:
        return [(str(it[0]), line(it[1]) or "untyped") for it in old]
    parts = [at(system, "damage.base"), at(activity, "healing"), *each(at(activity, "damage.parts"))]
    return [(_formula(it), line(next(iter(each(it.get("types"))), "untyped"))) for it in parts if _formula(it)]


def feature_from(actor: Actor, item: Any) -> Feature:
    uses = system_of(item).get("uses") or {}
    most = max(0, rolled(uses.get("max"), actor.names)[1])
    periods = [uses.get("per"), *(it.get("period") for it in each(uses.get("recovery")))]
    left = whole(uses.get("value"))
    return Feature(
        name=line(item["name"]),
        text=from_html(at(system_of(item), "description.value")),
        uses=most if any(periods) else 0,
        spent=max(0, number(uses["spent"]) if "spent" in uses else most - (most if left is None else left)),
        rest="short" if "sr" in periods else "long",
    )


def gear_from(actor: Actor, item: Any) -> Gear:
    system = system_of(item)
    price, weight = system.get("price"), system.get("weight")
    armor = next((it for it in _ARMOR if it == kind_of(system) and at(system, "armor.value")), None)
    gear = Gear(
        name=line(item["name"]),
        base=line(at(system, "type.baseItem") or system.get("baseItem")) or None,
        count=max(1, number(system.get("quantity"))),
        worn=bool(system.get("equipped")) if armor else is_in_use(system),
        text=from_html(at(system, "description.value")),
        value=amount(at(price, "value") or price, _IN_GOLD.get(at(price, "denomination"), 1)),
        weight=amount(at(weight, "value") or weight),
        armor=armor,
        armor_class=actor.armor_value(system) if armor else 0,
        attack=attack_from(actor, item) if item.get("type") == "weapon" else None,
    )
    if kind_of(system) != "potion":
        gear.casts, uses = list(castings_of(actor, item))[:100], feature_from(actor, item)
        gear.charges, gear.spent = max(0, rolled(at(system, "uses.max"), actor.names)[1]), uses.spent
        gear.is_refilled = any(it.get("type") == "recoverAll" for it in each(at(system, "uses.recovery")))
        gear.is_used_up = kind_of(system) == "scroll"
    for change in passed_on(item):
        path, worth = path_of(change), rolled(change.get("value"), actor.names)[1]
        if mode_of(change) == "add":
            gear.add |= dict.fromkeys(_ADDED_BY_GEAR.get(path, ()), worth)
        elif mode_of(change) in ("upgrade", "override") and path.startswith("abilities."):
            gear.at_least |= dict.fromkeys(_ADDED_BY_GEAR.get(path, ()), worth)
        if change.get("value") in DAMAGE_TYPES and (key := path.removeprefix("traits.")[:2]) in TAKEN:
            gear.damage_taken[change["value"]] = TAKEN[key]
    return gear


def castings_of(actor: Actor, item: Any) -> Iterator[Casting]:
    for spell, activity in actor.cached.get(item.get("_id"), ()):
        how = at(system_of(item), f"activities.{activity}")
        given = at(how, "spell.challenge") if at(how, "spell.challenge.override") else None
        costs = (it.get("value") for it in each(at(how, "consumption.targets")) if it.get("type") == "itemUses")
        yield Casting(
            spell=spell_from(actor, spell),
            level=min(9, max(0, number(at(how, "spell.level")))),
            cost=max(0, number(next(costs, 0))),
            uses=max(0, number(at(how, "uses.max"))),
            dc=whole(at(given, "save")),
            to_hit=whole(at(given, "attack")),
        )


def attack_from(actor: Actor, item: Any) -> Attack | None:
    system = system_of(item)
    activity, kind = activity_of(system, "attack"), str(kind_of(system))
    if not (activity or system.get("actionType") in ("mwak", "rwak")):
        return None
    tags = [_TAGS[it] for it in properties_of(system) if it in _TAGS]
    is_ranged = system.get("actionType") == "rwak" or kind.endswith("R")
    usual = max("str", "dex", key=actor.mods.__getitem__) if "finesse" in tags else "dex" if is_ranged else "str"
    ability = given if (given := at(activity, "attack.ability") or system.get("ability")) in ABILITIES else usual
    known = each(at(actor.system, "traits.weaponProf.value"))
    base = at(system, "type.baseItem") or system.get("baseItem")
    is_known = kind == "natural" or kind[:3] in known or base in known
    is_trained = is_known if system.get("proficient") is None else bool(system["proficient"])
    names, bonuses = actor.names | {"mod": actor.mods[ability]}, f"bonuses.{'rwak' if is_ranged else 'mwak'}"
    is_awake = system.get("attuned") or system.get("attunement") not in (1, "required")
    magic = rolled(system.get("magicalBonus"), names)[1] if is_awake else 0
    bonus = rolled(at(activity or system, "attack.bonus") or system.get("attackBonus"), names)[1]
    to_hit = actor.mods[ability] + actor.proficiency * is_trained + magic + bonus + actor.total(f"{bonuses}.attack")
    damage: list[Damage] = []
    for formula, harm in damage_parts(system, activity)[:20]:
        dice, plus = rolled(formula, names)
        # Since activities came, the first part adds the ability without saying so.
        if not damage:
            plus += actor.mods[ability] * bool(activity and dice and "@mod" not in formula)
            plus += magic + actor.total(f"{bonuses}.damage")
        damage.append(Damage(kind=harm, dice=dice, plus=plus))
    return Attack(
        name=line(item["name"]),
        ability=ability,
        is_ranged=is_ranged,
        is_trained=is_trained,
        magic=magic,
        to_hit=bonus if at(activity or system, "attack.flat") else to_hit,
        damage=damage,
        tags=tags + [it for it in ("simple", "martial") if kind.startswith(it)],
    )


def spell_from(actor: Actor, item: Any) -> Spell:
    system = system_of(item)
    activity, properties = activity_of(system, "attack", "save", "heal", "damage"), properties_of(system)
    formula, harm = next(iter(damage_parts(system, activity)), ("", "untyped"))
    dice, plus = rolled(formula, actor.names | {"item.level": number(system.get("level"))})
    save = at(activity or system, "save.ability")
    save = next(iter(save), None) if isinstance(save, list) else save
    reach = at(activity, "attack.type.value") or "ranged" if at(activity, "type") == "attack" else None
    reach = reach or {"msak": "melee", "rsak": "ranged"}.get(system.get("actionType"))
    scaling = at(at(activity, "healing") or next(iter(each(at(activity, "damage.parts"))), None), "scaling")
    more = at(scaling, "number") if at(scaling, "mode") == "whole" else None
    more = more or (at(system, "scaling.formula") if at(system, "scaling.mode") == "level" else None)
    text, owner = from_html(at(system, "description.value")), system.get("sourceClass")
    method = system.get("method") or at(system, "preparation.mode")
    is_free = method not in ("spell", "prepared") or system.get("prepared") == _ALWAYS or bool(cast_by(item)[0])
    return Spell(
        name=line(item["name"]),
        level=number(system.get("level")),
        of_class=next((line(it["name"]) for it in actor.classes if actor.identifier(it) == owner), None),
        is_prepared=bool(is_free or system.get("prepared") or at(system, "preparation.prepared")),
        is_free=is_free,
        concentration="concentration" in properties,
        ritual="ritual" in properties,
        text=text,
        attack=None if reach is None else "melee" if reach == "melee" else "ranged",
        save=save if save in ABILITIES else None,
        is_halved=at(activity, "damage.onSave") == "half" if activity else "half as much" in (text or ""),
        dice=Damage(kind=harm, dice=dice, plus=plus) if dice and harm in (*DAMAGE_TYPES, "healing") else None,
        heals=harm == "healing",
        adds_ability="@mod" in formula,
        more=max(0, number(more)),
    )
