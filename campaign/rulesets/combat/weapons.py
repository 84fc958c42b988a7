"""Choosing a weapon among those that a character carries."""

from collections.abc import Callable, Iterable

from campaign.rulesets.kit import (
    Character,
    Item,
    Refused,
    Scene,
)
from campaign.rulesets.kit.common import Place, held_by, known_traits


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
    if id:
        return in_hand(scene, bearer, id, kind)
    return the_only(bearer, sorts_of(scene, carried(scene, bearer, kind)), kind)


def gear_of(scene: Scene, owner: Character, kind: str, place: Place) -> list[Item]:
    items = (scene.state.items[id] for id in held_by(scene.state, owner.id) if scene.sight.sees_item(id))
    return [item for item in items if item.kind == kind and item.place == place]


def carried(scene: Scene, bearer: Character, kind: str) -> list[Item]:
    """Return the items that a command may choose from if it names none. A hidden item is used only by name."""
    return [item for item in gear_of(scene, bearer, kind, "carried") if not item.hidden]


def sorts_of(
    scene: Scene, items: Iterable[Item], mark: Callable[[Item], object] = lambda item: None
) -> list[list[Item]]:
    """Group items into sorts, within which the sender can't tell them apart, by their `mark` or otherwise."""
    sorts: dict[str, list[Item]] = {}
    for item in items:
        true_name = item.true_name if scene.actor.is_gm else None
        sorts.setdefault(repr((item.name, true_name, known_traits(scene.sight, item), mark(item))), []).append(item)
    return list(sorts.values())


def the_only(bearer: Character, sorts: list[list[Item]], kind: str) -> Item:
    """Return the first item, or refuse unless there is exactly one sort."""
    if not sorts:
        raise Refused(f"{bearer.name} carries no such {kind}. Add one, or get one back.")
    if len(sorts) > 1:
        choices = ", ".join(f"{sort[0].name} ({sort[0].id})" for sort in sorts[:10])
        raise Refused(f"{bearer.name} carries more than one sort of {kind}. Name one in `{kind}`: {choices}.")
    return sorts[0][0]
