"""A handful of like dice that are read one by one, and not added up first."""

import re
from collections.abc import Sequence
from random import Random
from typing import Self

from attrs import frozen

from campaign.dice.limits import MOST_DICE, TOO_MANY_DICE
from campaign.dice.modifiers import FUDGE_FACES, die_name, faces_of
from campaign.dice.notation import parse
from campaign.dice.sources import Throws
from campaign.dice.tree import Chain, Dice, Number
from campaign.problems import Invalid

MODIFIER_CAP = 10

_AS_SHOWN = re.compile(r",(\s*\S\s*\d+) each(?: \(capped at \+\d+\))?\s*$", re.IGNORECASE)


@frozen
class Pool:
    """`count` dice with `sides` sides, and a modifier on `each`. No dice at all is `Pool(0, 1)`."""

    count: int
    sides: int
    each: int = 0
    is_fudge: bool = False

    def __attrs_post_init__(self) -> None:
        faces_of(self.sides)
        if not 0 <= self.count <= MOST_DICE:
            raise Invalid(TOO_MANY_DICE if self.count > 0 else "A number of dice can't be negative.")

    @classmethod
    def fudge(cls, count: int = 4) -> Self:
        return cls(count, len(FUDGE_FACES), is_fudge=True)

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read "2d8+1", or "2d8, +1 each" as it is shown."""
        notation = parse(_AS_SHOWN.sub(r"\1", text))
        tree = notation.tree
        dice, rest = (tree.first, tree.rest) if isinstance(tree, Chain) else (tree, ())
        modifiers = [
            int(term.value) * (1 if symbol == "+" else -1)
            for symbol, term in rest
            if symbol in {"+", "-"} and isinstance(term, Number)
        ]
        match dice:
            case Dice(Number(count), Number(sides), None, None, None, (), None):
                if len(modifiers) == len(rest) and not notation.label and notation.times == 1:
                    return cls(int(count), int(sides), sum(modifiers))
        raise Invalid(
            "These dice are read one by one, so they take one kind of plain dice and an optional modifier, "
            "such as 2d8 or 2d8+1, and nothing else. For a fixed 3, write 1d1+2."
        )

    @property
    def faces(self) -> range:
        return FUDGE_FACES if self.is_fudge else faces_of(self.sides)

    @property
    def notation(self) -> str:
        """The short form, "2d8+1", for storing. People are shown `str(pool)`."""
        return f"{self.count}{die_name(self.faces)}" + (f"{self.each:+}" if self.each else "")

    def __str__(self) -> str:
        if not self.count:
            return "no dice"
        modifier = f", {self.each:+} each" if self.each else ""
        cap = f" (capped at +{MODIFIER_CAP})" if self.each > MODIFIER_CAP else ""
        return f"{self.count}{die_name(self.faces)}{modifier}{cap}"

    def throw(self, rng: Random, faces: Sequence[int] | None = None) -> tuple[int, ...]:
        """The raw faces: the given real `faces` once they are checked, or else newly rolled ones."""
        throws = Throws(rng, faces)
        throws.take(self.count, self.faces)
        return throws.finish()

    def value(self, face: int) -> int:
        return face if self.is_fudge else max(face + min(self.each, MODIFIER_CAP), 0)

    def values(self, faces: Sequence[int]) -> tuple[int, ...]:
        return tuple(map(self.value, faces))
