"""Making a `Hero` of a Foundry actor."""

from typing import Any

from campaign.rulesets.games.heroes.hero import COINS, Class, Hero
from campaign.rulesets.games.heroes.readers.foundry.actor import GEAR, Actor, cast_by, is_revised, kind_of, slug
from campaign.rulesets.games.heroes.readers.foundry.effects import (
    system_of,
)
from campaign.rulesets.games.heroes.readers.foundry.items import attack_from, feature_from, gear_from, spell_from
from campaign.rulesets.games.heroes.readers.lenient import (
    at,
    caster_level,
    each,
    line,
    number,
    pact_slots,
    prose,
    whole,
    written,
)
from campaign.rulesets.kit.fifth_edition import ABILITIES

_SHARES = {"full": (1, False), "half": (2, False), "third": (3, False), "artificer": (2, True)}


def is_foundry(data: Any) -> bool:
    return isinstance(data, dict) and "name" in data and bool(at(system_of(data), "abilities.str"))


def read_foundry(data: Any) -> Hero:
    actor = Actor(data)
    system, (training, shown), hp = actor.system, actor.rolls(), actor.hit_points()
    casting = [actor.casting(it) for it in actor.classes]
    abilities = [ability for progression, ability in casting if progression not in (None, "none")]
    ability = next((it for it in (*abilities, at(system, "attributes.spellcasting")) if it in ABILITIES), None)
    shown |= actor.scores_now() | {"AC": actor.armor_class()}
    shown["speed"] = actor.total("attributes.movement.walk") or number(at(system, "attributes.speed.value")) or 30
    if ability and actor.of("spell"):
        shown["spell_dc"] = 8 + actor.proficiency + actor.mods[ability] + actor.total("bonuses.spell.dc")
        shown["spell_attack_bonus"] = actor.total("bonuses.rsak.attack")
    if any(progression for progression, _ in casting):
        kinds = [(level, kind) for level, (kind, _) in zip(actor.levels, casting, strict=True)]
        shown["caster_level"] = caster_level((level, *_SHARES[kind]) for level, kind in kinds if kind in _SHARES)
        shown["pact_magic"] = pact_slots(sum(level for level, kind in kinds if kind == "pact"))
    slots = {f"level {level} slots": whole(at(system, f"spells.spell{level}.override")) for level in range(1, 10)}
    left = {f"level {level} slots": whole(at(system, f"spells.spell{level}.value")) for level in range(1, 10)}
    left["pact slots"] = whole(at(system, "spells.pact.value"))
    dice = (at(system_of(it), "hd.spent") or system_of(it).get("hitDiceUsed") for it in actor.classes)
    current, gear = whole(at(system, "attributes.hp.value")), actor.of(*GEAR)
    things = {it.get("_id") for it in gear} - {None}
    natural = [it for it in gear if kind_of(system_of(it)) == "natural" or slug(it["name"]) == "unarmed-strike"]
    return Hero(
        name=line(actor.data["name"]),
        hp=hp,
        wounds=0 if current is None else max(0, hp - current),
        temp_hp=number(at(system, "attributes.hp.temp")),
        ancestry=_named(actor, "race") or None,
        is_ancestry_revised=any(map(is_revised, actor.of("race"))),
        classes=[_class(actor, it, level) for it, level in zip(actor.classes, actor.levels, strict=True)],
        scores=actor.scores,
        training=training,
        shown=shown if actor.classes else shown | {"level": actor.level},
        spell_ability=ability if actor.of("spell") else None,
        slots={name: most for name, most in slots.items() if most},
        spent={"hit dice": sum(map(number, dice))},
        left={name: max(0, count) for name, count in left.items() if count is not None},
        counts={coin: number(at(system, f"currency.{coin}")) for coin in COINS}
        | {"xp": number(at(system, "details.xp.value"))},
        damage_taken=actor.damage_taken,
        text=written(
            {
                "Background": _named(actor, "background"),
                "Alignment": line(at(system, "details.alignment")),
                "Languages": prose(", ".join(map(str, each(at(system, "traits.languages.value")))).title()),
            }
        ),
        features=[feature_from(actor, it) for it in actor.of("feat")],
        spells=[spell_from(actor, it) for it in actor.of("spell") if cast_by(it)[0] not in things],
        gear=[gear_from(actor, it) for it in gear if it not in natural and system_of(it).get("quantity") != 0],
        attacks=[attack for it in natural if (attack := attack_from(actor, it))],
    )


def _named(actor: Actor, kind: str) -> str:
    """Return the name of the race or background: an item in newer files, and a line of text in older ones."""
    return line(next((it["name"] for it in actor.of(kind)), at(actor.system, f"details.{kind}")))


def _class(actor: Actor, item: Any, level: int) -> Class:
    subclass = line(actor.subclass(item).get("name") or system_of(item).get("subclass"))
    return Class(
        name=line(item["name"]),
        level=level,
        hit_die=actor.hit_die(item),
        subclass=subclass or None,
        is_revised=is_revised(item),
    )
