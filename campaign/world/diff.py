"""What two versions of a text have in common."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, compress, count
from operator import ne
from typing import NamedTuple

LINES, WORDS = re.compile(r".*\n|.+"), re.compile(r"\w+|\W")
_TOKENS_AT_MOST = 10_000
"""The limit on the tokens that are compared, since the time is quadratic in their number."""


class Run(NamedTuple):
    """A run that is the same in both versions: where it starts in each, and its length."""

    old: int
    new: int
    size: int


def shared(old: Sequence[str], new: Sequence[str]) -> list[Run]:
    """List the runs that two lists of lines or words share, in order.

    If they differ over too long a range, only their common start and end are found.
    """
    from rapidfuzz.distance import LCSseq

    head = _alike(old, new, min(len(old), len(new)))
    tail = _alike(reversed(old), reversed(new), min(len(old), len(new)) - head)
    runs = [Run(0, 0, head)]
    if (len(old) - head - tail) * (len(new) - head - tail) <= _TOKENS_AT_MOST**2:
        # Number the tokens, since the library would compare strings only by their hashes.
        numbers: dict[str, int] = {}
        was, now = (
            [numbers.setdefault(token, len(numbers)) for token in each[head : len(each) - tail]] for each in (old, new)
        )
        blocks = LCSseq.editops(was, now).as_matching_blocks()
        runs += [Run(head + block.a, head + block.b, block.size) for block in blocks]
    return [run for run in (*runs, Run(len(old) - tail, len(new) - tail, tail)) if run.size]


def _alike(old: Iterable[str], new: Iterable[str], most: int) -> int:
    return min(most, next(compress(count(), map(ne, old, new)), most))


def unchanged(old: str, new: str) -> list[Run]:
    """List the runs of whole words that two texts share, in order and by character offset.

    The first and last runs are at the texts' ends, even if they are empty.
    """
    runs = [Run(0, 0, 0)]
    for lines in (*_shared_characters(LINES, old, new), Run(len(old), len(new), 0)):
        start, new_start = runs[-1].old + runs[-1].size, runs[-1].new + runs[-1].size
        words = _shared_characters(WORDS, old[start : lines.old], new[new_start : lines.new])
        for run in (*(Run(start + each.old, new_start + each.new, each.size) for each in words), lines):
            last = runs[-1]
            if (last.old + last.size, last.new + last.size) == (run.old, run.new):
                runs[-1] = last._replace(size=last.size + run.size)
            else:
                runs.append(run)
    return runs


def _shared_characters(grain: re.Pattern[str], old: str, new: str) -> Iterator[Run]:
    if old and new:
        was, now = tokens_of(old, grain), tokens_of(new, grain)
        starts, new_starts = (list(accumulate(map(len, tokens), initial=0)) for tokens in (was, now))
        for first, new_first, size in shared(was, now):
            yield Run(starts[first], new_starts[new_first], starts[first + size] - starts[first])


def tokens_of(text: str, grain: re.Pattern[str]) -> list[str]:
    """Split a text into lines or words, a match at a time, since `findall` would block every other thread."""
    return [found[0] for found in grain.finditer(text)]
