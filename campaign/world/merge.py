"""Three-way merging of two edits of a text. Both are as one seat reads them, so a player's merge meets no secret."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from merge3 import Merge3

from campaign.wire.world import Clash
from campaign.world.diff import LINES, WORDS, Run, shared, tokens_of
from campaign.world.secrets import split_secrets


class _Piece(NamedTuple):
    """One piece of the text in each version, and as it is merged. `merged` is None if the two edits clash there."""

    base: str
    mine: str
    theirs: str
    merged: str | None


class _Matcher:
    """A stand-in for `difflib.SequenceMatcher`, which can take cubic time, with only what `Merge3` needs."""

    def __init__(self, _junk: None, old: Sequence[str], new: Sequence[str]) -> None:
        self._runs = [*shared(old, new), Run(len(old), len(new), 0)]

    def get_matching_blocks(self) -> list[Run]:
        return self._runs


def merge(base: str, mine: str, theirs: str, has_secrets: bool = True) -> list[str | Clash]:
    """Merge two edits by lines, and by words within lines that both changed. A clash is always of whole lines.

    Without `has_secrets`, as in a player's text, the marks of a secret passage are words like any other.
    """
    # With its line end, the last line is like any other.
    base, mine, theirs = (re.sub(r"\r\n?", "\n", text) + "\n" for text in (base, mine, theirs))
    parts: list[str | Clash] = []
    for lines in _pieces(base, mine, theirs, LINES):
        parts += _by_line(_pieces(*lines[:3], WORDS)) if lines.merged is None else [lines.merged]
    if has_secrets and _exposes_a_secret(parts, mine, theirs):
        parts = list(_as_clashes(mine, theirs))
    return _tidied(parts)


def _pieces(base: str, mine: str, theirs: str, grain: re.Pattern[str]) -> Iterator[_Piece]:
    texts = [tokens_of(text, grain) for text in (base, mine, theirs)]
    matcher: Any = _Matcher
    ends: Sequence[int] = 0, 0, 0
    for region in Merge3(texts[0], texts[1], texts[2], sequence_matcher=matcher).find_sync_regions():
        was, one, other = ("".join(text[end:start]) for text, end, start in zip(texts, ends, region[::2], strict=True))
        yield _Piece(was, one, other, other if one in (was, other) else one if other == was else None)
        same, ends = "".join(texts[0][region[0] : region[1]]), region[1::2]
        yield from (_Piece(line, line, line, line) for line in tokens_of(same, LINES))


def _by_line(pieces: Iterator[_Piece]) -> Iterator[str | Clash]:
    line: list[_Piece] = []
    for piece in pieces:
        line.append(piece)
        if piece.mine.endswith("\n") and piece.theirs.endswith("\n"):
            yield _settled(line)
            line = []
    yield _settled(line)


def _settled(pieces: list[_Piece]) -> str | Clash:
    if any(piece.merged is None for piece in pieces):
        return Clash("".join(piece.mine for piece in pieces), "".join(piece.theirs for piece in pieces))
    return "".join(piece.merged or "" for piece in pieces)


def _exposes_a_secret(parts: list[str | Clash], mine: str, theirs: str) -> bool:
    """Whether a merge shows words that both edits kept secret, as when one adds to a passage that the other reveals."""

    def open_words(text: str) -> set[str]:
        return {word for word in tokens_of(split_secrets(text).table, WORDS) if word.isalnum()}

    known = open_words(mine) | open_words(theirs)
    sides = [(part.mine, part.theirs) if isinstance(part, Clash) else (part, part) for part in parts]
    outcomes = {"".join(each[side] for each in sides) for side in (0, 1)}
    return not all(open_words(outcome) <= known for outcome in outcomes)


def _as_clashes(mine: str, theirs: str) -> Iterator[str | Clash]:
    one, other = tokens_of(mine, LINES), tokens_of(theirs, LINES)
    at, other_at = 0, 0
    for start, other_start, size in (*shared(one, other), Run(len(one), len(other), 0)):
        if at < start or other_at < other_start:
            yield Clash("".join(one[at:start]), "".join(other[other_at:other_start]))
        at, other_at = start + size, other_start + size
        yield "".join(one[start:at])


def _tidied(parts: list[str | Clash]) -> list[str | Clash]:
    """Join neighbouring pieces of settled text, and remove the line end that `merge` added."""
    tidy: list[str | Clash] = []
    for is_settled, run in groupby(filter(None, parts), lambda part: isinstance(part, str)):
        alike = list(run)
        tidy += ["".join(map(str, alike))] if is_settled else alike
    if tidy and isinstance(last := tidy[-1], Clash):
        tidy[-1] = Clash(last.mine.removesuffix("\n"), last.theirs.removesuffix("\n"))
    elif tidy:
        tidy[-1] = str(last).removesuffix("\n")
    return tidy
