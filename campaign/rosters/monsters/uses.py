"""Parsing how often a trait or an action can be used, from the limit in its name."""

import re

from attrs import frozen

from campaign.rosters.monsters.draft import Draft
from campaign.rosters.monsters.phrases import MONSTER, pattern
from campaign.rosters.monsters.stat_block import Feature
from projections.views.state import Json

LEGENDARY = "legendary actions"

_BRACKETS = re.compile(r" ?\(([^()]*)\)")
_RECHARGE = pattern(r"recharges?:? (?:on (?:a )?)?([1-6])(?: ?(?:-|—|or) ?6)?")
_AFTER_A_REST = pattern(r"(?:recharges? (?:after|on) (?:a )?|([1-9]\d?) ?/ ?)(short(?: or(?: a)? long)? |long )?rest")
_A_DAY = pattern(r"([1-9]\d?) ?(?:/|per) ?(day|turn|round)(?: each)?")
_COSTS = pattern(r"(?:costs )?([1-9]) (?:legendary )?actions?")
_ONCE_A_ROUND = pattern(
    rf"\s*(?:failure or success: )?{MONSTER} can't take this action again until the start of its next turn\.?"
)


@frozen
class Use:
    """A feature with its usage limit parsed: the `supply` that counts its uses, and the limit `said` in words."""

    name: str
    """The feature's name, without its limit."""
    words: str
    supply: Json | None
    said: str
    legendary_cost: int

    def cost(self, draft: Draft) -> Json:
        """Return an action's `cost` key, and add the resources that pay for it to the draft."""
        cost = {}
        if self.supply:
            draft.supplies[self.name], cost[self.name] = self.supply, 1
        if self.legendary_cost:
            draft.supplies[LEGENDARY] = {"max": draft.block.legendary_actions, "refills": "turn"}
            cost[LEGENDARY] = self.legendary_cost
        return {"cost": cost} if cost else {}


def a_day(times: int) -> Json:
    return {"max": times, "rests": ["long"]}


def use_of(feature: Feature) -> Use:
    supply, said, cost = None, "", int(feature.section in ("Legendary", "Mythic"))
    kept = []
    for part in (each.strip() for inside in _BRACKETS.findall(feature.name) for each in re.split("[;,]", inside)):
        if found := _RECHARGE.fullmatch(part):
            supply = {"max": 1, "refills": "turn", "refill_roll": f"1d6>={found[1]}", "rests": ["short", "long"]}
            said = f"Recharges on {found[1]} or more."
        elif found := _AFTER_A_REST.fullmatch(part):
            rests = ["long"] if (found[2] or "").lower() == "long " else ["short", "long"]
            supply, said = {"max": int(found[1] or 1), "rests": rests}, f"Recharges after a {' or '.join(rests)} rest."
        elif found := _A_DAY.fullmatch(part):
            if found[2].lower() == "day":
                supply = a_day(int(found[1]))
            elif found[2].lower() == "round":
                supply = {"max": int(found[1]), "refills": "turn"}
            said = f"{found[1]} a {found[2].lower()}."
        elif cost and (found := _COSTS.fullmatch(part)):
            cost = int(found[1])
        else:
            kept.append(part)
    words, is_once_a_round = _ONCE_A_ROUND.subn("", feature.words)
    if is_once_a_round and not supply:
        supply = {"max": 1, "refills": "turn"}
    name = _BRACKETS.sub("", feature.name).strip() or feature.name
    kept = [each for each in kept if each and "lair" not in each.lower()]
    return Use(f"{name} ({', '.join(kept)})" if kept else name, words, supply, said, cost)
