"""Letting a command use an identical item from the same holder, when the item that it names has changed or gone."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Annotated, Any, ClassVar, get_args

import msgspec
from attrs import frozen
from msgspec import Meta

from campaign import limits
from campaign.engine.command import Command
from campaign.engine.extensions import Added
from campaign.engine.scene import Scene
from campaign.problems import Refused
from campaign.wire.fields import ItemId, Several
from campaign.wire.validation import read_json
from events.gear import Place
from projections.gear import held_by
from projections.state import Item
from projections.views.state import show_part

_SOME_LOOKS = {"name": {"type": "string"}, "owner": {"type": "string"}, "place": {"enum": list(get_args(Place))}}


@frozen(kw_only=True)
class Likeness:
    """Items that a command names, and how each looked in its sender's state."""

    items: Several[ItemId]
    looks: Annotated[dict[str, Any], Meta(extra_json_schema={"properties": _SOME_LOOKS, "required": []})]

    @property
    def holder(self) -> str | None:
        return str(owner) if (owner := self.looks.get("owner")) else None


class StackCommand(Command):
    """The base of commands for which identical items are interchangeable.

    It adds the field `like`, and `meant` gives the item to act on.
    """

    __slots__ = ()

    stack_field: ClassVar[str] = "item"
    """The field that names the item, or the items."""

    @classmethod
    def added_fields(cls) -> Iterator[tuple[str, Added]]:
        yield from super().added_fields()
        about = (
            f"How `{cls.stack_field}` looked in your state, so that another like it can stand in for one that has gone."
        )
        meta = Meta(max_length=limits.AT_ONCE, description=about, extra_json_schema={"x-for": cls.stack_field})
        yield "like", Added(Annotated[tuple[Likeness, ...], meta], ())

    @property
    def like(self) -> tuple[Likeness, ...]:
        """How the named items looked to the sender. It is empty in a command that another command builds."""
        return ()

    def given(self) -> dict[str, Any]:
        """The given fields without `like`, which only helps to find the items and is neither stored nor a change."""
        return {name: value for name, value in super().given().items() if name != "like"}

    def meant(self, scene: Scene, id: str) -> str:
        """The id of the item to act on in place of `id`. See `all_meant`."""
        return self.all_meant(scene, [id])[0]

    def all_meant(self, scene: Scene, ids: Sequence[str]) -> list[str]:
        """The ids of the items to act on, one for each of `ids`.

        Each is the named item if it still looks as the sender saw it, or else another that does, or else the named
        item if its holder is the same. Only what the sender sees counts, so no choice or refusal reveals a secret.
        """
        named = set(ids)
        changed: dict[str, Likeness] = {}
        wanted = defaultdict[bytes, list[str]](list)
        for each in self.like:
            looks, own = _comparable(each.looks), [id for id in each.items if id in named]
            named.difference_update(own)
            for id in (id for id in own if _looks_of(scene, id) != looks):
                changed[id] = each
                wanted[looks].append(id)
        stand_ins: dict[str, str] = {}
        for other in _namesakes(scene, list(changed.values()), besides=set(ids)):
            if waiting := wanted.get(_looks_of(scene, other)):
                stand_ins[waiting.pop()] = other
                if len(stand_ins) == len(changed):
                    break
        for id in (id for id in changed if id not in stand_ins):
            _require_still_there(scene, id, changed[id])
        return [stand_ins.get(id, id) for id in ids]


def _comparable(looks: dict[str, Any]) -> bytes:
    """Encode an item's looks canonically. Clients differ in key order, false or empty values, and 12 or 12.0."""
    filled = {name: value for name, value in looks.items() if value or type(value) in (int, float)}
    return msgspec.json.encode(read_json(msgspec.json.encode(filled)), order="sorted")


def _looks_of(scene: Scene, id: str) -> bytes:
    looks = show_part(scene.sight, (Item.collection, id))
    return _comparable(looks) if looks else b""


def _namesakes(scene: Scene, likenesses: list[Likeness], besides: set[str]) -> Iterator[str]:
    """The items that may look like any of these, in the order that their holders got them."""
    names = {str(each.looks.get("name")) for each in likenesses}
    for holder in dict.fromkeys(each.holder for each in likenesses):
        held = held_by(scene.state, holder)
        yield from (id for id in held if id not in besides and scene.state.items[id].name in names)


def _require_still_there(scene: Scene, id: str, was: Likeness) -> None:
    item = scene.state.items.get(id)
    if item is None or not scene.sight.sees_item(id) or item.owner != was.holder:
        holder = scene.character(was.holder).name if was.holder else "The stash"
        raise Refused(f"{holder} has no more like that. See what is left, and choose again.")
