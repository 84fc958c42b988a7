"""An archer's questions: which arrow, and what does it do at each range?"""

from collections.abc import Callable
from functools import partial
from typing import Annotated

from msgspec import Meta

from campaign.rulesets.combat.armor import armor_of, armors, soak_of
from campaign.rulesets.combat.odds import mean_damage, of_damage
from campaign.rulesets.combat.opposition import Opposition, on_their_footing, opposed
from campaign.rulesets.combat.weapons import carried, wielded
from campaign.rulesets.era import rules as era
from campaign.rulesets.era.gear import plan_shot, sorts_of_arrows, traits_known
from campaign.rulesets.era.odds import of_check
from campaign.rulesets.era.wire import ArrowOdds, BestArrowQuery, BestArrows, DamageByRange, RangeQuery
from campaign.rulesets.kit import Expression, Invalid, Name, Pool, Refused, Scene, extends, one_of
from campaign.rulesets.kit.common import Party
from campaign.rulesets.kit.odds import Distribution, OddsQuery
from projections.combat.sheet import EraSheet


def known_armors(scene: Scene) -> dict[str, Pool]:
    """Return the armors that the sender knows. The table knows the rule book's as printed, and any the party wears."""
    every = armors(scene)
    if scene.actor.is_gm:
        return every
    worn = {scene.state.get(EraSheet, id).armor for id in scene.state.get(Party).members if scene.sight.sees(id)}
    return era.ARMORS | {name: soak for name, soak in every.items() if name in worn}


def best_arrow(scene: Scene, query: BestArrowQuery) -> Callable[[], BestArrows]:
    archer = scene.own_character(query.character)
    bow = wielded(scene, archer, query.bow, "bow")
    target = scene.character(query.target) if query.target else None
    if target and scene.sight.sees_sheet(target.id):
        armor, soak = armor_of(scene, target), soak_of(scene, target)
    else:
        known = known_armors(scene)
        soak = known[armor := one_of(query.armor or "none", known, "armor")]
    mine, theirs = on_their_footing(scene, archer, target)
    shots: list[tuple[ArrowOdds, Pool | None]] = []
    for sort in sorts_of_arrows(scene, carried(scene, archer, "arrow")):
        row, traits = ArrowOdds(sort[0].id, sort[0].name, len(sort)), traits_known(scene, bow, sort[0])
        try:
            shot, to_hit = plan_shot(scene, archer, traits, query.yards, query.ceiling_feet)
        except Refused as refusal:
            row.refusal = refusal.detail
            shots.append((row, None))
        else:
            row.weight = shot.weight
            check = Opposition(archer, target, opposed(scene, [*to_hit, *mine], theirs), {})
            row.chance = of_check(check.as_known(scene.sight))
            shots.append((row, shot.damage))
    return partial(_ranked, shots, armor, soak)


def _ranked(shots: list[tuple[ArrowOdds, Pool | None]], armor: str, soak: Pool) -> BestArrows:
    for row, damage in shots:
        if damage and row.chance is not None:
            row.mean = row.chance * of_damage(damage, soak).mean
    rows = sorted((row for row, _ in shots), key=lambda row: (row.mean is None, -(row.mean or 0)))
    return BestArrows(rows, armor)


def damage_by_range(scene: Scene, query: RangeQuery) -> Callable[[], DamageByRange]:
    if (query.arrow is None) == (query.grains is None):
        raise Invalid("Give either an `arrow` or its `grains`.", field="arrow")
    traits = traits_known(scene, scene.item(query.arrow)) if query.arrow else {"grains": query.grains or 0}
    if "grains" not in traits:
        raise Refused("That item is not an arrow. Name one that is.")
    return partial(_by_range, era.arrow_of(traits.get("acts_as_grains", traits["grains"])), known_armors(scene))


def _by_range(arrow: era.Arrow, soaks: dict[str, Pool]) -> DamageByRange:
    pools = [era.damage_at(arrow, yards) if column < arrow.columns else None for column, yards in enumerate(era.YARDS)]
    means = {name: [mean_damage(pool, soak) if pool else None for pool in pools] for name, soak in soaks.items()}
    return DamageByRange(list(era.YARDS), means)


@extends(OddsQuery)
class DamageQuestion(OddsQuery.Hooks):
    damage: Expression | None = None
    armor: Annotated[Name | None, Meta(description="Read the dice as Era's damage, against this armor.")] = None
    soak: Annotated[Expression | None, Meta(description="Read them as Era's damage, against these soak dice.")] = None

    def question(self) -> Callable[[], Distribution]:
        if self.damage is None or (self.armor and self.soak):
            raise Invalid("Give `damage`, with an optional `armor` or `soak`.", field="damage")
        soak = Pool.parse(self.soak) if self.soak else era.ARMORS[one_of(self.armor or "none", era.ARMORS, "armor")]
        return partial(of_damage, Pool.parse(self.damage), soak)
