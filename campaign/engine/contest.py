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
from campaign.wire.fields import Amount, Name, Number, gm_only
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
Forced = Annotated[Literal["success", "failure"] | None, called("Force the result"), gm_only("overrule a result")]
ForcedDamage = Annotated[Amount | None, called("Force the damage"), gm_only("overrule a result")]
HANDFULS: dict[str, list[type]] = {}
"""The name of each handful of real dice, with the contests that take it."""


@frozen(kw_only=True)
class Contest(Command):
    """The base of checks and attacks. It records the request, so that a correction or a reaction can try again."""

    target_field: ClassVar[str] = "target"
    """The field that the Wrong target correction changes. The fields in `the_targets_own` are then dropped."""
    the_targets_own: ClassVar[tuple[str, ...]] = ()
    request_version: ClassVar[int] = 1
    """The version of its stored fields. To change them, raise this, and declare the old part with an `upcast`."""
    _requested: ClassVar[Any]

    force: Forced = None
    reason: Annotated[Name | None, gm_only("overrule a result")] = None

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
        """The real dice that were given. Each contest overrides this with a field for those that it takes."""
        return None

    @property
    def force_damage(self) -> int | None:
        """The damage that the game master forces. An attack overrides this with a field."""
        return None

    def decide(self, scene: Scene) -> Telling:
        # A rule set from before `gm_only` has a `force_damage` without it.
        if self.is_overruled:
            scene.require_gm("overrule a result")
        return self.resolve(scene, Throws.holding(scene, self.dice))

    def resolve(self, scene: Scene, throws: Throws) -> Telling:
        """Throw the dice, record the events and return the telling. Each contest implements this."""
        raise TypeError(f"{self.type} resolves nothing.")

    def resolve_again(self, scene: Scene, entry: Entry, dice: RealDice | None = None) -> Telling:
        """Resolve with the dice of an earlier entry's try, except those that are given afresh in `dice`."""
        kept = [event for event in entry.events() if isinstance(event, DiceRolled)]
        return self.resolve(scene, Throws.holding(scene, dice, kept))

    @property
    def is_overruled(self) -> bool:
        return self.force is not None or self.force_damage is not None

    def verdict(self, by_the_dice: bool, throws: Throws, *, is_in_view: bool) -> bool:
        """Return whether the try succeeds: as it was forced, or else by the dice.

        If the table sees all that decides it (`is_in_view`), a result that goes against the dice conceals them.
        """
        success = by_the_dice if self.force is None else self.force == "success"
        if success != by_the_dice and is_in_view:
            throws.conceal_all()
        return success

    def record(
        self, scene: Scene, character: Character, target: Character | None, success: bool, **gear: Item | None
    ) -> None:
        """Record the result, the request and any overruling.

        `gear` is by field, so that trying again uses the same item even if the command left the choice open.
        """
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
        """Join the parts as sentences, and tell the game master alone if the result was overruled."""
        overruled = f"Overruled{f': {self.reason}' if self.reason else ''}" if to.is_gm and self.is_overruled else None
        return sentences(*parts, overruled)


def opponent(scene: Scene, id: str, of: Character, doing: str) -> Character:
    """Look up a living opponent for a character, and refuse the character themselves."""
    target = living(scene.character(id), doing)
    if target is of:
        raise Refused(f"{of.name} can't be their own opponent. Name another.")
    return target
