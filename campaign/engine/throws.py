"""The dice of one action, each handful under its name."""

from collections.abc import Mapping, Sequence
from random import Random

from msgspec import Struct, to_builtins

from campaign.dice import Notation, Pool, Roll
from campaign.dice.modifiers import die_name
from campaign.dice.rolling import roll_from
from campaign.dice.sources import Again
from campaign.dice.sources import Throws as Source
from campaign.dice.terms import dice_alone
from campaign.engine.scene import Scene
from campaign.problems import Invalid
from campaign.prose import counted
from campaign.wire.validation import about_field
from events.roll import DiceRolled
from projections.state import Character
from projections.views.audience import Audience
from projections.views.sight import is_sheet_seen


class RealDice:
    """The base of attrs classes that hold faces thrown by hand, with a field for each handful of an action."""

    __slots__ = ()


class _Named(Source):
    """A source of real faces whose refusals name the field at fault."""

    def __init__(self, rng: Random, real: Sequence[int], field: str) -> None:
        super().__init__(rng, real)
        self.field = field

    def take(self, number: int, faces: range) -> list[int]:
        with about_field(self.field):
            return super().take(number, faces)


class Rolled(Struct, frozen=True, eq=False):
    """A roll that has been made, and is yet to be recorded."""

    name: str
    notation: Notation
    roll: Roll
    by_hand: bool

    @property
    def total(self) -> int:
        return self.roll.total

    @property
    def working(self) -> str:
        if self.roll.working == str(self.total):
            return self.roll.working
        return f"{self.roll.working}{' by hand' if self.by_hand else ''} = {self.total}"


class Throws(Struct, frozen=True):
    """Throws and records one action's dice, from real faces, an earlier try's faces, or the random generator."""

    scene: Scene
    real: Mapping[str, Sequence[int]]
    kept: list[DiceRolled] = []
    """The throws of an earlier try of this action. Each is reused if the same dice are called for."""
    is_secret: bool = False
    _thrown: dict[str, DiceRolled] = {}
    _concealed: set[str] = set()
    _read: dict[str, int] = {}
    """How many of each handful's real faces the rolls so far have used."""

    @classmethod
    def holding(
        cls, scene: Scene, dice: RealDice | None, kept: Sequence[DiceRolled] = (), *, is_secret: bool = False
    ) -> "Throws":
        """Make the throws for a command's real `dice`, refusing any that the sender may not give."""
        real = {name: faces for name, faces in to_builtins(dice).items() if faces is not None} if dice else {}
        if real:
            scene.require_real_dice()
        return cls(scene, real, list(kept), is_secret)

    def throw(self, name: str, pool: Pool, thrower: Character | None) -> tuple[int, ...]:
        return self.throw_several(name, pool, thrower, 1)[0]

    def throw_several(self, name: str, pool: Pool, thrower: Character | None, times: int) -> list[tuple[int, ...]]:
        """Throw and record a pool `times` times, and return the raw faces of each throw.

        Only the party's dice are shown, since a foe's would betray its numbers.
        """
        if not pool.count or not times:
            return [()] * times
        given, by_hand = self.real.get(name), name in self.real
        if not by_hand and (former := self._former(name)) and former.expression == pool.notation:
            given, by_hand = former.faces, former.by_hand
        handfuls = self._handfuls(name, pool, times, given)
        faces = tuple(face for handful in handfuls for face in handful)
        event = DiceRolled(
            character=thrower.id if thrower else None,
            expression=pool.notation if times == 1 else f"{pool.notation}, {times} times",
            label=name,
            faces=faces,
            total=sum(pool.values(faces)),
            by_hand=by_hand,
        )
        self._record(event, is_shown=is_sheet_seen(thrower))
        self._thrown[name] = event
        return handfuls

    def roll(self, name: str, notation: Notation, values: Mapping[str, int], source: str | None = None) -> Rolled:
        """Roll any notation, without recording it. Rolls of one name or `source` take its real faces in turn."""
        rng, source = self.scene.rng, source or name
        if source not in self.real:
            former = self._former(name) if self.kept and dice_alone(notation) else None
            rolled = roll_from(notation, values, Again(rng, former.faces) if former else Source(rng, None))
            return Rolled(name, notation, rolled, bool(former and former.by_hand and former.faces == rolled.faces))
        used = self._read.get(source, 0)
        rolled = roll_from(notation, values, _Named(rng, self.real[source][used:], f"dice.{source}"))
        self._read[source] = used + len(rolled.faces)
        return Rolled(name, notation, rolled, by_hand=bool(rolled.faces))

    def has_more(self, name: str) -> bool:
        """Whether a handful has real faces that no roll has used yet."""
        return len(self.real.get(name, ())) > self._read.get(name, 0)

    def finish(self, *names: str) -> None:
        """Refuse real faces that no `roll` used."""
        for name in filter(self.has_more, names):
            field, used = f"dice.{name}", self._read.get(name, 0)
            raise Invalid(f"`{field}` has {counted(len(self.real[name]), 'face')}, and this takes {used}.", field=field)

    def record(self, rolled: Rolled, thrower: Character, *, is_shown: bool) -> None:
        """Record a roll as an event, unless it was a plain number with no dice."""
        if rolled.roll.faces:
            event = DiceRolled(
                character=thrower.id,
                expression=rolled.notation.expression,
                label=rolled.name,
                faces=rolled.roll.faces,
                total=rolled.total,
                by_hand=rolled.by_hand,
            )
            self._record(event, is_shown=is_shown)

    def _record(self, event: DiceRolled, *, is_shown: bool) -> None:
        self.scene.record(event)
        if self.is_secret or not is_shown:
            self.scene.conceal(event)

    def _former(self, name: str) -> DiceRolled | None:
        index = next((index for index, throw in enumerate(self.kept) if throw.label == name), None)
        return None if index is None else self.kept.pop(index)

    def _handfuls(self, name: str, pool: Pool, times: int, given: Sequence[int] | None) -> list[tuple[int, ...]]:
        if given is None:
            return [pool.throw(self.scene.rng) for _ in range(times)]
        field, needed = f"dice.{name}", pool.count * times
        if len(given) != needed:
            raise Invalid(
                f"`{field}`: this takes {needed}{die_name(pool.faces)}, so give {counted(needed, 'face')}.", field=field
            )
        with about_field(field):
            return [pool.throw(self.scene.rng, given[at : at + pool.count]) for at in range(0, needed, pool.count)]

    def shown(self, name: str, faces: Sequence[int]) -> str:
        return f"{list(faces)}{' by hand' if name in self._thrown and self._thrown[name].by_hand else ''}"

    def conceal(self, *names: str) -> None:
        self._concealed.update(names)
        self.scene.conceal(*(self._thrown[name] for name in names if name in self._thrown))

    def conceal_all(self) -> None:
        self.conceal(*self._thrown)

    def is_shown(self, name: str, to: Audience) -> bool:
        return to.is_gm or name not in self._concealed
