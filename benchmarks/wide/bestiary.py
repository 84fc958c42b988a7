"""Importing monsters, and what a full bestiary costs those who never see it."""

from functools import partial
from typing import Any

import msgspec

from benchmarks.ours import Campaign
from benchmarks.wide.timings import Timings
from campaign import limits

IMPORTING = "Importing 334 monsters"
_WORDS = "It lurks under the bridge until a traveller comes, and then asks a toll that nobody can pay. " * 3


def monster(number: int) -> dict[str, Any]:
    """Made up, in the fifth-edition database's shape, with three traits, two attacks and a save."""
    damage = [{"damage_type": {"index": "slashing"}, "damage_dice": f"{1 + number % 4}d6+3"}]
    hit = f"+5 to hit. Hit: 9 ({damage[0]['damage_dice']}) slashing damage. {_WORDS}"
    attack = {"desc": hit, "attack_bonus": number % 12, "damage": damage}
    save = {"dc_type": {"index": "dex"}, "dc_value": 13, "success_type": "half"}
    abilities = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
    return dict.fromkeys(abilities, 8 + number % 10) | {
        "name": f"Troll of ford {number:05}",
        "type": "giant",
        "hit_points": 20 + number % 90,
        "hit_points_roll": "8d10+8",
        "armor_class": [{"value": 15}],
        "special_abilities": [{"name": name, "desc": _WORDS} for name in ("Patience", "Greed", "Keen nose")],
        "actions": [attack | {"name": "Claw"}, attack | {"name": "Bite"}, {"name": "Roar", "dc": save}],
    }


def fill_bestiary(campaign: Campaign, first: int = 0) -> None:
    for start in range(first, limits.CREATURES, 2000):
        more = range(start, min(start + 2000, limits.CREATURES))
        campaign.fetch("POST", "/bestiary", msgspec.json.encode(list(map(monster, more))))


def time_bestiary(timings: Timings, column: str, campaign: Campaign) -> None:
    monsters = msgspec.json.encode(list(map(monster, range(334))))
    timings.time(IMPORTING, column, partial(campaign.fetch, "POST", "/bestiary", monsters), 3)
    fill_bestiary(campaign, 334)
    timings.time("Searching 10,000", column, partial(campaign.fetch, "GET", "/bestiary?search=ford+0042"), 5)
    [found] = campaign.json("GET", "/bestiary?search=05000")["creatures"]
    spawn = {"type": "spawn", "creature": found["id"], "count": 4}
    timings.time("Spawning four", column, partial(campaign.fetch, "POST", "/commands", spawn), 5)
