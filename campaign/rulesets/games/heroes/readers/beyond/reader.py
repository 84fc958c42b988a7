"""Making a `Hero` of a D&D Beyond file."""

from collections.abc import Iterator
from typing import Any

from campaign.rulesets.games.heroes.hero import COINS, Class, Feature, Hero
from campaign.rulesets.games.heroes.readers.beyond.gear import custom_items, gear_from, natural_attacks
from campaign.rulesets.games.heroes.readers.beyond.sheet import STATS, Sheet, actions_of, damage_taken_by
from campaign.rulesets.games.heroes.readers.beyond.spells import spells_of, with_those_always_prepared
from campaign.rulesets.games.heroes.readers.lenient import (
    at,
    each,
    from_html,
    line,
    number,
    prose,
    whole,
    written,
)
from campaign.rulesets.kit.fifth_edition import (
    SAVES,
    SKILLS,
)

_ALIGNMENTS = [
    f"{order} {morals}".replace("Neutral Neutral", "Neutral")
    for morals in ("Good", "Neutral", "Evil")
    for order in ("Lawful", "Neutral", "Chaotic")
]
_BOOKS_OF_2024 = (145, 148)


def is_beyond(data: Any) -> bool:
    return at(data, "baseHitPoints") is not None and at(data, "stats") is not None


def read_beyond(data: Any) -> Hero:
    sheet, training, shown = Sheet(data), dict[str, int](), dict[str, int]()
    for name in (*SAVES, *SKILLS):
        training[name], shown[name] = sheet.roll(name)
    casting = (
        at(it, f"{part}.spellCastingAbilityId") for it in sheet.classes for part in ("definition", "subclassDefinition")
    )
    ability = STATS.get(number(next(filter(None, casting), 0)))
    shown |= {name.upper(): score for name, score in sheet.scores.items()} | sheet.slots()
    shown |= {
        "AC": sheet.armor_class(),
        "speed": sheet.speed(),
        "initiative": sheet.mods["dex"] + sheet.bonus("initiative") + sheet.half("initiative"),
        "passive_perception": 10 + shown["perception"] + sheet.bonus("passive-perception"),
    }
    if ability:
        shown["spell_dc"] = 8 + sheet.proficiency + sheet.mods[ability] + sheet.bonus("spell-save-dc")
        shown["spell_attack_bonus"] = sheet.bonus("spell-attacks")
    if is_gear_bare := bool(sheet.items) and not any("grantedModifiers" in it["definition"] for it in sheet.items):
        # Some programs save the file without what gear does. Totals without it would cancel the compendium's.
        shown = {}
    spent = {f"level {it.get('level')} slots": number(it.get("used")) for it in each(data.get("spellSlots"))}
    spent["pact slots"] = sum(number(it.get("used")) for it in each(data.get("pactMagic")))
    spent["hit dice"] = sum(number(it.get("hitDiceUsed")) for it in sheet.classes)
    return Hero(
        name=line(data.get("name")),
        id=f"beyond-{id}" if (id := whole(data.get("id"))) else None,
        hp=sheet.hit_points(),
        is_hp_without_gear=is_gear_bare and not number(data.get("overrideHitPoints")),
        wounds=number(data.get("removedHitPoints")),
        temp_hp=number(data.get("temporaryHitPoints")),
        ancestry=line(at(data, "race.fullName")) or None,
        is_ancestry_revised=at(data, "race.isLegacy") is False,
        classes=[
            Class(
                name=line(it["definition"]["name"]),
                level=number(it["level"]),
                hit_die=number(at(it, "definition.hitDice")) or 8,
                subclass=line(at(it, "subclassDefinition.name")) or None,
                is_revised=any(book.get("sourceId") in _BOOKS_OF_2024 for book in each(at(it, "definition.sources"))),
            )
            for it in sheet.classes
        ],
        scores={name.upper(): sheet.score(id, sheet.own) for id, name in STATS.items()},
        training=training,
        shown=shown,
        spell_ability=ability,
        spent=spent,
        counts={coin: number(at(data, f"currencies.{coin}")) for coin in COINS} | {"xp": number(data.get("currentXp"))},
        damage_taken=damage_taken_by(sheet.own),
        text=_text(sheet),
        features=list(_features(sheet)),
        spells=with_those_always_prepared(sheet, list(spells_of(sheet))),
        gear=[*(gear_from(sheet, it) for it in sheet.items), *custom_items(sheet)],
        attacks=list(natural_attacks(sheet)),
    )


def _text(sheet: Sheet) -> dict[str, str]:
    def named(kind: str) -> str:
        names = (line(it.get("friendlySubtypeName")) for it in sheet.own if it.get("type") == kind)
        return ", ".join(dict.fromkeys(name for name in names if name and not name.startswith("Choose")))

    data = sheet.data
    background = at(data, "background.definition.name") or at(data, "background.customBackground.name")
    return written(
        {
            "Background": line(background),
            "Alignment": dict(enumerate(_ALIGNMENTS, 1)).get(number(data.get("alignmentId"))),
            "Languages": prose(named("language")),
            "Proficiencies": prose(named("proficiency")),
            "Possessions": prose(at(data, "notes.personalPossessions")),
        }
    )


def _features(sheet: Sheet) -> Iterator[Feature]:
    for action in actions_of(sheet):
        use = action.get("limitedUse") or {}
        uses = number(use.get("maxUses")) + sheet.mods.get(STATS.get(use.get("statModifierUsesId", 0), ""), 0)
        if (uses := uses + sheet.proficiency * bool(use.get("useProficiencyBonus"))) > 0:
            yield Feature(
                name=line(action["name"]),
                text=from_html(action.get("description") or action.get("snippet")),
                uses=uses,
                spent=number(use.get("numberUsed")),
                rest="short" if use.get("resetType") in (1, "Short Rest") else "long",
            )
    gained = [it for owner, it in sheet.origins.values() if number(it.get("requiredLevel")) <= owner["level"]]
    for path in ("race.racialTraits", "feats", "options.race", "options.class", "options.feat"):
        gained += [at(it, "definition") for it in each(at(sheet.data, path))]
    for it in gained:
        if line(at(it, "name")) and not it.get("hideInSheet"):
            yield Feature(name=line(it["name"]), text=from_html(it.get("description")))
