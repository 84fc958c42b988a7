"""A command in which a character tries something, and dice say whether it works."""

from typing import Annotated, Any, ClassVar, Literal, get_args, get_type_hints

import attrs
from attrs import frozen
from msgspec import Meta

from campaign.engine.command import Command, Telling
from campaign.engine.scene import Scene, living
from campaign.engine.throws import RealDice, Throws
from campaign.problems import Refused
from campaign.prose import sentences
from campaign.wire.fields import Name, Number
from events.catalog import part_holding, some_of
from events.entry import Entry
from events.roll import Contested, DiceRolled, ResultOverruled
from events.wording import called
from projections.state import Character, Item
from projections.views.audience import Audience

_NOT_REPEATED = {"dice", "force", "force_damage", "reason"}

Modifiers = Annotated[
    tuple[Number | Name, ...], Meta(max_length=50, description="Numbers, or values on the sheet, such as `@climb`.")
]
HANDFULS: dict[str, list[type]] = {}
"""The names of real dice, each with the contests that take it."""


@frozen(kw_only=True)
class Contest(Command):
    target_field: ClassVar[str] = "target"
    """What Wrong target changes. The fields that are `the_targets_own` then stay behind."""
    the_targets_own: ClassVar[tuple[str, ...]] = ()
    request_version: ClassVar[int] = 1
    """Its fields are stored. To change them, raise this, and declare the old part with an `upcast`."""
    _requested: ClassVar[Any]

    force: Annotated[Literal["success", "failure"] | None, called("Force the result")] = None
    reason: Name | None = None

    @classmethod
    def declared(cls) -> None:
        hints = get_type_hints(cls)
        request = some_of({name: hints[name] for name in attrs.fields_dict(cls) if name not in _NOT_REPEATED})
        for dice in filter(attrs.has, get_args(hints.get("dice"))):
            for handful in attrs.fields_dict(dice):
                HANDFULS.setdefault(handful, []).append(cls)
        name, version = f"{cls.type}_requested", cls.request_version
        cls._requested = part_holding(
            "request", request, name=name, version=version, of=Contested, module=cls.__module__
        )

    @property
    def dice(self) -> RealDice | None:
        """Each contest declares the real dice that it takes."""
        return None

    @property
    def force_damage(self) -> int | None:
        """An attack declares this too."""
        return None

    def decide(self, scene: Scene) -> Telling:
        self.require_say(scene)
        return self.resolve(scene, Throws.holding(scene, self.dice))

    def require_say(self, scene: Scene) -> None:
        if self.is_overruled or self.reason:
            scene.require_gm("overrule a result")

    def resolve(self, scene: Scene, throws: Throws) -> Telling:
        raise TypeError(f"{self.type} resolves nothing.")

    def resolve_again(self, scene: Scene, entry: Entry, dice: RealDice | None = None) -> Telling:
        """With the dice of the try in that entry, but for those that are given afresh."""
        kept = [event for event in entry.events() if isinstance(event, DiceRolled)]
        return self.resolve(scene, Throws.holding(scene, dice, kept))

    @property
    def is_overruled(self) -> bool:
        return self.force is not None or self.force_damage is not None

    def verdict(self, by_the_dice: bool, throws: Throws, *, is_in_view: bool) -> bool:
        """If the table sees all that decides it, a result that goes against the dice takes them out of view."""
        success = by_the_dice if self.force is None else self.force == "success"
        if success != by_the_dice and is_in_view:
            throws.conceal_all()
        return success

    def record(
        self, scene: Scene, character: Character, target: Character | None, success: bool, **gear: Item | None
    ) -> None:
        """`gear` is by field, so that trying again uses the same item even if the command left the choice open."""
        ids = {field: item.id for field, item in gear.items() if item}
        event = Contested(
            character=character.id,
            target=target.id if target else None,
            action=self.type,
            success=success,
            gear=tuple(ids.values()),
        )
        scene.record(event)
        request = {name: value for name, value in self.given().items() if name not in _NOT_REPEATED}
        scene.record(self._requested(request=request | ids))
        if self.is_overruled:
            forced = None if self.force is None else success
            scene.record(ResultOverruled(success=forced, damage=self.force_damage, reason=self.reason))

    def told(self, to: Audience, *parts: str | None) -> str:
        """Only the game master is told that a result was overruled."""
        overruled = f"Overruled{f': {self.reason}' if self.reason else ''}" if to.is_gm and self.is_overruled else None
        return sentences(*parts, overruled)


def opponent(scene: Scene, id: str, of: Character, doing: str) -> Character:
    target = living(scene.character(id), doing)
    if target is of:
        raise Refused(f"{of.name} can't be their own opponent. Name another.")
    return target
