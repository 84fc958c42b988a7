"""5etools' homebrew format."""

import re
from collections.abc import Iterator
from typing import Any

from campaign.rosters.fifth_edition import ABILITY_NAMES
from campaign.rosters.monsters.phrases import ability_of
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

SECTIONS: dict[str, Section] = {
    "trait": "",
    "action": "Action",
    "bonus": "Bonus action",
    "reaction": "Reaction",
    "legendary": "Legendary",
    "mythic": "Mythic",
}
_SIZES = {"T": "Tiny", "S": "Small", "M": "Medium", "L": "Large", "H": "Huge", "G": "Gargantuan"}
_TAG = re.compile(r"\{@(\w+) ?([^{}]*)\}")
_FIXED = {
    "h": "Hit: ",
    "m": "Miss: ",
    "hom": "Hit or Miss: ",
    "actSaveSuccess": "Success:",
    "actSaveSuccessOrFail": "Failure or Success:",
    "actTrigger": "Trigger:",
    "actResponse": "Response:",
}


def fits(monster: Json) -> bool:
    return isinstance(monster.get("hp"), dict) or {"str", "source"} <= monster.keys()


def block_of(monster: Json) -> StatBlock:
    hp = monster.get("hp") or {}
    special = str(hp.get("special", ""))
    block = StatBlock(_said(monster["name"]), number_in(hp.get("average", special if special.isdecimal() else None)))
    block.hp_roll, block.challenge = dice_in(hp.get("formula")), rating_in(_inner(monster.get("cr"), "cr"))
    for ability in ABILITY_NAMES:
        block.put(ability[:3].upper(), monster.get(ability[:3]))
    for name, value in (monster.get("save", {}) | monster.get("skill", {})).items():
        if re.fullmatch(r"[+-]?\d+", str(value)):
            block.put_bonus(name, value)
    block.put("passive_perception", monster.get("passive"))
    _describe(block, monster)
    block.legendary_actions = number_in(monster.get("legendaryActions")) or 3
    for field, section in SECTIONS.items():
        listed = monster.get(field) or ()
        block.features += [Feature(section, _said(it.get("name", field)), _said(it.get("entries"))) for it in listed]
    for each in monster.get("spellcasting") or ():
        section = SECTIONS.get(each.get("displayAs"), "")
        block.features.append(Feature(section, _said(each["name"]), "\n".join(map(_said, _spell_lines(each)))))
    return block


def _inner(value: Any, key: str) -> Any:
    return value.get(key) if isinstance(value, dict) else value


def as_a_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def _describe(block: StatBlock, monster: Json) -> None:
    sizes, kind = (
        [_SIZES.get(each, each) for each in as_a_list(monster.get("size"))],
        _inner(monster.get("type"), "type"),
    )
    block.say("Type", joined((" or ".join(sizes), joined(as_a_list(_inner(kind, "choose")), " or "))))
    first, *others = [each if isinstance(each, dict) else {"ac": each} for each in as_a_list(monster.get("ac"))] or [{}]
    block.put("AC", first.get("ac", first.get("special")))
    block.say("Armor", _said(joined(first.get("from", ()), ", ")))
    block.say(
        "Other armor classes", _said(joined((joined((it.get("ac"), it.get("condition"))) for it in others), ", "))
    )
    speed = monster.get("speed")
    if isinstance(speed, dict):
        moves = sorted(speed.items(), key=lambda each: each[0] != "walk")
        speed = in_pairs({name: _inner(each, "number") for name, each in moves}, " ft.")
    block.say("Speed", speed)
    for label in ("Senses", "Languages"):
        block.say(label, _said(joined(as_a_list(monster.get(label.lower())), ", ")))
    for label, field in zip(DEFENSES, ("vulnerable", "resist", "immune", "conditionImmune"), strict=True):
        block.say(label, _said(joined((_defense(each, field) for each in as_a_list(monster.get(field))), "; ")))


def _defense(listed: Any, field: str) -> str:
    if not isinstance(listed, dict):
        return str(listed)
    kinds = ", ".join(_defense(each, field) for each in listed.get(field, ()))
    return joined((listed.get("special"), listed.get("preNote"), kinds, listed.get("note")))


def _spell_lines(casting: Json) -> Iterator[Any]:
    def names(spells: list[Any]) -> str:
        return ", ".join(_inner(each, "entry") for each in spells)

    yield casting.get("headerEntries")
    if "will" in casting:
        yield f"At will: {names(casting['will'])}"
    for field, period in (("daily", "day"), ("rest", "rest"), ("weekly", "week")):
        for times, spells in casting.get(field, {}).items():
            yield f"{times.rstrip('e')}/{period}{' each' * times.endswith('e')}: {names(spells)}"
    for level, each in casting.get("spells", {}).items():
        ordinal = {"1": "1st", "2": "2nd", "3": "3rd"}.get(level, f"{level}th")
        head = "Cantrips (at will)" if level == "0" else f"{ordinal} level ({each.get('slots', 0)} slots)"
        yield f"{head}: {names(each['spells'])}"
    yield casting.get("footerEntries")


def _said(entry: Any) -> str:
    """Flatten a 5etools entry to plain text. Entries nest, and so do the tags in them."""
    if isinstance(entry, list):
        return "\n".join(map(_said, entry))
    if isinstance(entry, dict):
        name = _said(entry.get("name")).rstrip(".:")
        return joined((name and f"{name}.", *(_said(entry.get(key)) for key in ("entry", "entries", "items", "rows"))))
    text = str(entry or "")
    for _ in range(4):
        text = _TAG.sub(lambda found: _tag(found[1], found[2].split("|")), text)
    return text


def _tag(name: str, parts: list[str]) -> str:
    first = parts[0].strip()
    match name:
        case "atk" | "atkr":
            reach = " or ".join(word for word in ("Melee", "Ranged") if word[0].lower() in first)
            return (
                f"{reach} Attack Roll:"
                if name == "atkr"
                else f"{reach} {'Spell' if 's' in first else 'Weapon'} Attack:"
            )
        case "hit":
            return first if first.startswith(("+", "-")) else f"+{first}"
        case "dc":
            return f"DC {first}"
        case "recharge":
            return bracketed(f"Recharge {first or 6}")
        case "actSave" if first[:3] in (each[:3] for each in ABILITY_NAMES):
            return f"{ability_of(first[:3]).title()} Saving Throw:"
        case "actSaveFail":
            return {"1": "First ", "2": "Second "}.get(first, "") + "Failure:"
        case "actSaveFailBy":
            return f"Failure by {first} or More:"
        case "damage" | "dice" | "filter" | "link" | "book" | "quickref" | "chance":
            return first
    return _FIXED.get(name) or (parts[2] if len(parts) > 2 and parts[2] else first)
