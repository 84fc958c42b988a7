"""The exact odds of a burst."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from operator import add
from typing import NamedTuple, TypeVar

from campaign.rulesets.combat.odds import of_damage
from campaign.rulesets.kit import Pool
from campaign.rulesets.kit.common import shares
from campaign.rulesets.kit.odds import Distribution, Odds, Plan
from campaign.rulesets.levels import rules as levels

T = TypeVar("T")
Chances = Mapping[int, float]
Health = tuple[int, int, int]
"""Temporary hit points, stamina and hit points."""

_ASSUMES = "A target whose numbers are unknown is taken to have an average dodge and no armor."


class Target(NamedTuple):
    faced: int
    dodge: int
    soak: Pool
    health: Health | None
    """None if the asker doesn't see its sheet."""
    pain_threshold: int


def of_burst(targets: Mapping[str, Target], volleys: int, damage: Pool | None) -> Odds:
    """Return a burst's odds. `chance` is that of at least one hit, and `distribution` is of the damage."""
    plan = Plan()
    alike = {target: _on(plan, target, volleys, damage) for target in set(targets.values())}
    each = {id: alike[target] for id, target in targets.items()}
    hits = Distribution.of(_total(plan, (odds.hits.distribution for odds in each.values() if odds.hits)))
    dealt = _total(plan, (odds.distribution.distribution for odds in each.values() if odds.distribution))
    return Odds(
        chance=hits.at_least(1),
        distribution=Distribution.of(dealt) if damage else None,
        drop=next(iter(each.values())).drop if len(each) == 1 else None,
        assumes=None if all(target.health for target in alike) else _ASSUMES,
        hits=hits,
        targets=each,
    )


def _on(plan: Plan, target: Target, volleys: int, damage: Pool | None) -> Odds:
    faces = levels.die_of(target.dodge).faces
    volley = _after(plan, {target.faced: 1.0}, dict.fromkeys(faces, 1 / len(faces)), levels.hits, price=1)
    hits = Distribution.of(_total(plan, [volley] * volleys))
    odds = Odds(chance=hits.at_least(1), hits=hits)
    if damage is None:
        return odds
    wound = of_damage(damage, target.soak).distribution
    odds.distribution = Distribution.of(_after_all(plan, hits, 0, wound, add, price=0.3))

    def wounded(health: Health, amount: int) -> Health:
        temp_hp, stamina, hp = health
        absorbed, shielded, bled = shares(amount, temp_hp, min(target.pain_threshold, stamina))
        return (temp_hp - absorbed, stamina - shielded, hp - bled) if hp > bled else (0, 0, 0)

    if target.health:
        ends = _after_all(plan, hits, target.health, wound, wounded, price=2)
        odds.drop = min(1.0, math.fsum(chance for (_, _, hp), chance in ends.items() if not hp))
    return odds


def _after(
    plan: Plan, now: Mapping[T, float], roll: Chances, then: Callable[[T, int], T], price: float
) -> dict[T, float]:
    plan.charge(len(now) * len(roll) + 10, price)
    after: defaultdict[T, float] = defaultdict(float)
    for before, chance in now.items():
        for rolled, its_chance in roll.items():
            after[then(before, rolled)] += chance * its_chance
    return after


def _after_all(
    plan: Plan, hits: Distribution, start: T, wound: Chances, then: Callable[[T, int], T], price: float
) -> dict[T, float]:
    """Return the distribution of `start` after all the hits, applying each as a wound of its own."""
    now = {start: 1.0}
    ends: defaultdict[T, float] = defaultdict(float)
    for count in range(hits.max + 1):
        now = _after(plan, now, wound, then, price) if count else now
        for end, chance in now.items() if count in hits.distribution else ():
            ends[end] += chance * hits.distribution[count]
    return ends


def _total(plan: Plan, rolls: Iterable[Chances]) -> Chances:
    total = {0: 1.0}
    for roll in rolls:
        total = _after(plan, total, roll, add, price=0.3)
    return total
