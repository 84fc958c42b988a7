"""Which die each face of a past roll fell on. The log keeps the faces, and the roll as it was typed."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from random import Random
from typing import Any, get_args

import attrs

from campaign.dice.dialects import Dialect
from campaign.dice.notation import Notation, parse
from campaign.dice.rolling import roll
from campaign.dice.tree import Dice, Name
from campaign.problems import Invalid

_REPEATED_POOL = re.compile(r", \d+ times$")


class _Replay(Random):
    """A stand-in for `Random` that returns a past roll's faces in order, and notes which die each was asked for."""

    def __init__(self, faces: Sequence[int]) -> None:
        self.left, self.dice = list(reversed(faces)), list[range]()

    def choice(self, seq: Any) -> Any:
        if not self.left or self.left[-1] not in seq:
            raise Invalid("These faces are not this roll's.")
        self.dice.append(seq)
        return self.left.pop()


def dice_behind(expression: str, faces: Sequence[int]) -> list[range] | None:
    """The die that each of a past roll's faces fell on, or None if that depended on a sheet, as in `1d@size`."""
    for notation, only_die in _readings(expression):
        if only_die:
            return [only_die] * len(faces)
        with suppress(Invalid):
            roll(notation, values=dict.fromkeys(notation.names, 1), rng=(replay := _Replay(faces)))
            if not replay.left:
                return replay.dice
    return None


@lru_cache(maxsize=1024)
def _readings(expression: str) -> list[tuple[Notation, range | None]]:
    """Parse a stored roll in each dialect that may have applied. Each comes with its die, if all are alike."""
    readings: list[tuple[Notation, range | None]] = []
    for dialect in (None, *get_args(Dialect)):
        with suppress(Invalid):
            notation = parse(_REPEATED_POOL.sub("", expression), dialect, is_stored=True)
            dice = [node for node in _nodes(notation.tree) if isinstance(node, Dice)]
            if len(kinds := {each.known_faces for each in dice}) == 1 and None not in kinds:
                readings.append((notation, kinds.pop()))
            elif not any(isinstance(node, Name) for each in dice for node in _nodes((each.number, each.sides))):
                readings.append((notation, None))
            if dialect is None:
                break
    return readings


def _nodes(tree: Any) -> Iterator[object]:
    yield tree
    for part in attrs.astuple(tree, recurse=False) if attrs.has(type(tree)) else tree if type(tree) is tuple else ():
        yield from _nodes(part)
