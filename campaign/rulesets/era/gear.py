"""Era's bows, arrows and weapons, choosing among those that someone carries, and setting up a shot."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from msgspec import Meta

from campaign.rulesets.era import rules as era
from campaign.rulesets.era.sheet import house
from campaign.rulesets.kit import (
    Amount,
    ByName,
    Character,
    Item,
    ItemKind,
    Number,
    Positive,
    Refused,
    Scene,
    Traits,
    about_field,
    as_known,
    called,
    extends,
)
from campaign.rulesets.kit.common import Place, held_by, known_traits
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


def in_hand(scene: Scene, bearer: Character, id: str, kind: str) -> Item:
    """Return the item, or refuse unless it is of this kind and the bearer owns and carries it."""
    item = scene.item(id)
    if item.owner != bearer.id:
        raise Refused(f"{item.name} belongs to {scene.owner(item).name}. Hand it to {bearer.name} first.")
    if item.kind != kind:
        raise Refused(f"{item.name} is of the kind `{item.kind}`. Name {bearer.name}'s {kind}.")
    if item.place != "carried":
        raise Refused(f"{item.name} is {item.place}, and not at hand. Get it back, or use another.")
    return item


def wielded(scene: Scene, bearer: Character, id: str | None, kind: str) -> Item:
    """Return the item that is named, or else the only sort of this kind that the bearer carries."""
    return in_hand(scene, bearer, id, kind) if id else the_only(scene, bearer, carried(scene, bearer, kind), kind)


def gear_of(scene: Scene, owner: Character, kind: str, place: Place) -> list[Item]:
    items = (scene.state.items[id] for id in held_by(scene.state, owner.id) if scene.sight.sees_item(id))
    return [item for item in items if item.kind == kind and item.place == place]


def carried(scene: Scene, bearer: Character, kind: str) -> list[Item]:
    """Return the items that a command may choose from if it names none. A hidden item is used only by name."""
    return [item for item in gear_of(scene, bearer, kind, "carried") if not item.hidden]


def sorts_of(scene: Scene, items: Iterable[Item]) -> list[list[Item]]:
    """Group items into sorts, within which the sender can't tell them apart."""
    sorts: dict[str, list[Item]] = {}
    for item in items:
        enchantment = scene.state[Enchantment].get(item.id)
        spell = enchantment.spell if enchantment and scene.sight.knows("spell", item.id) else None
        true_name = item.true_name if scene.actor.is_gm else None
        sorts.setdefault(repr((item.name, true_name, known_traits(scene.sight, item), spell)), []).append(item)
    return list(sorts.values())


def the_only(scene: Scene, bearer: Character, items: Iterable[Item], kind: str) -> Item:
    """Return the first of the items, or refuse unless they are of exactly one sort."""
    sorts = sorts_of(scene, items)
    if not sorts:
        raise Refused(f"{bearer.name} carries no such {kind}. Add one, or get one back.")
    if len(sorts) > 1:
        choices = ", ".join(f"{sort[0].name} ({sort[0].id})" for sort in sorts[:10])
        raise Refused(f"{bearer.name} carries more than one sort of {kind}. Name one in `{kind}`: {choices}.")
    return sorts[0][0]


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
