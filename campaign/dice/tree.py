"""A parsed roll. Rolling, odds and the reading in words each walk this one tree."""

from functools import cached_property
from typing import Literal

from attrs import frozen

from campaign.dice.limits import MOST_DICE, TOO_MANY_DICE
from campaign.dice.modifiers import (
    FUDGE_FACES,
    Clamp,
    Count,
    Explode,
    Keep,
    Mark,
    Reroll,
    Sift,
    faces_of,
    kept_ranks,
    refuse_endless,
)
from campaign.dice.operators import Value
from campaign.problems import Invalid


@frozen
class Number:
    value: Value
    text: str


@frozen
class Name:
    name: str


@frozen
class Dice:
    """A dice term, such as 4d6kh3. Modifiers act in field order, and a reroll applies to an explosion's dice too."""

    number: "Node"
    sides: "Node | None"  # None is a Fudge die.
    reroll: Reroll | None = None
    explode: Explode | None = None
    clamp: Clamp | None = None
    keeps: tuple[Keep, ...] = ()
    count: Count | Sift | None = None
    marks: tuple[Mark, ...] = ()
    order: Literal["lowest", "highest"] | None = None  # Which end the working shows first.

    @property
    def known_faces(self) -> range | None:
        """The faces, unless the sides are computed."""
        if self.sides is None:
            return FUDGE_FACES
        return faces_of(int(self.sides.value)) if isinstance(self.sides, Number) else None

    @cached_property
    def plain(self) -> tuple[int, range] | None:
        """The number of dice and their faces, if both are constant and there is no modifier, as is usual."""
        if isinstance(self.number, Number) and (faces := self.known_faces) and self == Dice(self.number, self.sides):
            self.check(number := int(self.number.value), faces)
            return number, faces
        return None

    @property
    def is_one_die(self) -> bool:
        """Whether one die is thrown, or only one is kept."""
        return self.number == Number(1, "1") or any(keep.verb == "keep" and keep.number == 1 for keep in self.keeps)

    def check(self, number: int, faces: range) -> None:
        """Refuse what can't be rolled, once the number of dice and their faces are known."""
        if number < 0:
            raise Invalid(f"You can't roll {number:,} dice. The number before the d must be 0 or more.")
        if number > MOST_DICE:
            raise Invalid(TOO_MANY_DICE)
        if self.reroll or self.explode:
            refuse_endless(faces, self.reroll, self.explode)
        if self.keeps:
            kept_ranks(self.keeps, number)


@frozen
class Group:
    """Several rolls in braces, such as {1d6,1d8}kh1, whose totals are kept, dropped or counted like dice."""

    members: "tuple[Node, ...]"
    keeps: tuple[Keep, ...] = ()
    count: Count | Sift | None = None


@frozen
class Chain:
    """Operators of one precedence, from left to right. It is flat so that a long sum isn't a deep tree."""

    first: "Node"
    rest: "tuple[tuple[str, Node], ...]"


@frozen
class Call:
    function: str
    argument: "Node"


@frozen
class Brackets:
    inner: "Node"


@frozen
class Tagged:
    inner: "Node"
    tag: str


Node = Number | Name | Dice | Group | Chain | Call | Brackets | Tagged
