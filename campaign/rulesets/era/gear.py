"""Era's bows, arrows and weapons, and setting up a shot."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from msgspec import Meta

from campaign.rulesets.combat.house import house
from campaign.rulesets.combat.weapons import sorts_of
from campaign.rulesets.era import rules as era
from campaign.rulesets.kit import (
    Amount,
    ByName,
    Character,
    Item,
    ItemKind,
    Number,
    Positive,
    Scene,
    Traits,
    about_field,
    as_known,
    called,
    extends,
)
from campaign.rulesets.kit.common import known_traits
from projections.era.qort import Enchantment

Grains = Annotated[Positive, Meta(examples=list(era.ARROWS))]

ITEM_KINDS = (
    ItemKind("bow", ("draw", "str_bonus", "aim_bonus", "range_bonus", "acts_as_draw", "thresholds"), needs="draw"),
    ItemKind("arrow", ("grains", "acts_as_grains"), needs="grains"),
    ItemKind("weapon", ("impact", "finds_gaps", "thresholds")),
)
_OF_A_SHOT = {trait for kind in ITEM_KINDS if kind.name in ("bow", "arrow") for trait in kind.traits}
_CHECKS = {
    "draw": era.check_draw,
    "acts_as_draw": era.check_draw,
    "grains": era.arrow_of,
    "acts_as_grains": era.arrow_of,
}


@extends(Traits)
class EraTraits(Traits.Hooks):
    draw: Annotated[Positive | None, called("Draw (lb)")] = None
    str_bonus: Annotated[Number | None, called("STR bonus")] = None
    aim_bonus: Number | None = None
    range_bonus: Amount | None = None
    acts_as_draw: Positive | None = None
    grains: Grains | None = None
    acts_as_grains: Grains | None = None
    impact: Amount | None = None
    finds_gaps: bool | None = None
    thresholds: ByName[Number] | None = None

    def check_traits(self, scene: Scene, kind: str) -> None:
        for name, value in self.given().items():
            if name in _CHECKS:
                with about_field(name):
                    _CHECKS[name](value)


def strength_of(scene: Scene, character: Character) -> int:
    return character.attributes.get(as_known("STR", character.attributes), house(scene).average_strength)


def thresholds_met(scene: Scene, wielder: Character, thresholds: Mapping[str, int]) -> list[era.Modifier]:
    attributes = wielder.attributes | {"STR": strength_of(scene, wielder)}
    return era.thresholds_met(thresholds, attributes, bonus=house(scene).threshold_bonus)


def sorts_of_arrows(scene: Scene, arrows: Iterable[Item]) -> list[list[Item]]:
    """Group arrows into sorts, which also differ by any spell that the sender knows of."""

    def spell_on(arrow: Item) -> object:
        enchantment = scene.state[Enchantment].get(arrow.id)
        return enchantment.spell if enchantment and scene.sight.knows("spell", arrow.id) else None

    return sorts_of(scene, arrows, spell_on)


def traits_known(scene: Scene, *items: Item) -> dict[str, Any]:
    """Merge the items' traits as the sender knows them, so that odds don't give away an unidentified item's magic."""
    return {name: value for item in items for name, value in known_traits(scene.sight, item).items()}


def plan_shot(
    scene: Scene, archer: Character, traits: dict[str, Any], yards: float, ceiling_feet: float | None
) -> tuple[era.Shot, list[era.Modifier]]:
    """Return the shot and all its modifiers to hit, from the traits of a bow and of an arrow together."""
    traits = {name: value for name, value in traits.items() if name in _OF_A_SHOT}
    leaning, strength = thresholds_met(scene, archer, traits.pop("thresholds", {})), strength_of(scene, archer)
    shot = era.plan_shot(
        **traits, yards=yards, strength=strength, ceiling_feet=ceiling_feet, open_sky_feet=house(scene).open_sky_feet
    )
    return shot, [*shot.to_hit, *leaning]
