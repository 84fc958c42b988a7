"""Importing a character from another tool."""

from functools import partial
from typing import Any

import msgspec

from benchmarks.ours import Campaign
from benchmarks.wide.timings import Timings
from campaign.rulesets.games.compendium.library import shipped_entries
from campaign.rulesets.games.files import shipped_file

_WORDS = "<p>Its maker wrote at length of the road, the salt and the weather, and little of what it does.</p>" * 40


def wizard(id: int, level: int) -> bytes:
    """Made up, in D&D Beyond's shape and of its usual size, with 100 things and 60 spells, 10 of them homebrew."""
    known = [it for it in shipped_entries("d20").values() if it.kind == "spell" and "Wizard" in it.lists][:50]
    burn = {"type": "damage", "subType": "fire", "die": {"diceCount": 3, "diceValue": 6}}
    spells: list[dict[str, Any]] = [{"name": it.name, "level": it.level} for it in known]
    spells += [{"name": f"Salt {at}", "level": 2, "requiresAttackRoll": True, "modifiers": [burn]} for at in range(10)]
    things = [{"name": name} for name in ("Dagger", "Cloak of Protection", *(f"Keepsake {at}" for at in range(98)))]
    data = {
        "id": id,
        "name": f"Orsolya {id}",
        "baseHitPoints": 2 + 4 * level,
        "stats": [{"id": at, "value": 14} for at in range(1, 7)],
        "race": {"fullName": "High Elf"},
        "classes": [{"id": 1, "level": level, "definition": {"name": "Wizard", "spellCastingAbilityId": 4}}],
        "classSpells": [{"spells": [{"definition": it | {"description": _WORDS}} for it in spells]}],
        "inventory": [
            {"equipped": True, "definition": it | {"description": _WORDS, "grantedModifiers": []}} for it in things
        ],
    }
    return msgspec.json.encode({"data": data})


def time_importing(timings: Timings, column: str, campaign: Campaign) -> None:
    campaign.fetch("POST", "/commands", {"type": "set_game", "source": shipped_file("d20")})
    for id in range(1, 4):
        timings.time("A level 16 wizard", column, partial(campaign.fetch, "POST", "/roster", wizard(id, 16)))
        timings.time("Again, a level later", column, partial(campaign.fetch, "POST", "/roster", wizard(id, 17)))
