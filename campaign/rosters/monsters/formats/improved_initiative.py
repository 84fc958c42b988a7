"""Improved Initiative's stat blocks, alone or in an export of its library."""

import json
from typing import Any

from campaign.rosters.fifth_edition import modifier
from campaign.rosters.monsters.stat_block import (
    DEFENSES,
    Feature,
    Section,
    StatBlock,
    bracketed,
    dice_in,
    joined,
    number_in,
    rating_in,
)
from projections.views.state import Json

_SECTIONS: dict[str, Section] = {
    "Traits": "",
    "Actions": "Action",
    "BonusActions": "Bonus action",
    "Reactions": "Reaction",
    "LegendaryActions": "Legendary",
    "MythicActions": "Mythic",
}


def in_export(export: Json) -> list[Any]:
    """Return the creatures in an export of the library. Older exports hold each as JSON in a string."""
    kept = (each for key, each in export.items() if key.removeprefix("ImprovedInitiative.").startswith("Creatures."))
    return [json.loads(each) if isinstance(each, str) else each for each in kept]


def fits(monster: Json) -> bool:
    return isinstance(monster.get("HP"), dict)


def block_of(monster: Json) -> StatBlock:
    hp, armor = monster["HP"], monster.get("AC") or {}
    # The editor's own JSON has no name, and some converters put that in the description.
    name = monster.get("Name") or (monster.get("Description") or "").partition("\n")[0]
    block = StatBlock(name, number_in(hp.get("Value")), dice_in(hp.get("Notes")))
    block.challenge = rating_in(monster.get("Challenge"))
    block.put("AC", armor.get("Value"))
    for ability, score in (monster.get("Abilities") or {}).items():
        block.put(ability[:3].upper(), score)
    for each in (*(monster.get("Saves") or ()), *(monster.get("Skills") or ())):
        block.put_bonus(each["Name"], each["Modifier"])
    if extra := number_in(monster.get("InitiativeModifier")):
        block.put("initiative", extra + modifier(block.values.get("DEX", 10)))
    block.say("Type", monster.get("Type"))
    block.say("Armor", (armor.get("Notes") or "").strip("() "))
    for label in ("Speed", "Senses", "Languages", *DEFENSES):
        listed = monster.get(label.title().replace(" ", "")) or []
        block.say(label, listed if isinstance(listed, str) else joined(listed, _between(label, listed)))
    block.say("Description", monster.get("Description"))
    for field, section in _SECTIONS.items():
        for each in monster.get(field) or ():
            name = joined((each["Name"], bracketed((each.get("Usage") or "").strip("()"))))
            block.features.append(Feature(section, name, each.get("Content") or ""))
    return block


def _between(label: str, listed: list[str]) -> str:
    """Choose the separator for a list. Some files cut "bludgeoning, piercing, and slashing from…" at its commas."""
    is_cut = any(each.strip().lower().startswith(("and ", "slashing from")) for each in listed)
    return "; " if label in DEFENSES[:3] and not is_cut else ", "
