"""Parting a page's text into what the table may read and what is the game master's.

Where Markdown can be read in two ways, whatever either reading makes secret is secret. So this asks no parser, whose
one reading may change with its next release, and goes through a text a fixed number of times.
"""

import re
from collections.abc import Iterable, Iterator
from heapq import merge
from itertools import product
from typing import Literal, NamedTuple

_FENCE = r"(?P<fence>`{3,}+(?=[^`\n]*+$)|~{3,}+)"
_CLOSING_FENCE = r"^[ \t>]*+(?P=fence)[`~]*+[ \t]*+$"
_TICKS = r"(?<!`)(?P<ticks>`{1,3})(?!`)(?:[^\n]|\n(?!\n)){1,1000}?(?<!`)(?P=ticks)(?!`)"
_CODE = rf"^[ \t>]*+{_FENCE}(?s:.*?)(?:{_CLOSING_FENCE}|\Z)|{_TICKS}"
_CONTAINED_CODE = (
    rf"^(?=(?P<margin>[ \t>]?))[ \t>]*+{_FENCE}(?s:.*?)(?:{_CLOSING_FENCE}|^(?!(?P=margin)|\n(?!>))|\Z)|{_TICKS}"
)
"""A fence that is left open ends with the quote or the list item that it is in."""

_FRONT_MATTER = re.compile(
    r"\s*+(?:---[ \t]*\n(?s:.*?)^(?:---|\.\.\.)[ \t]*$|\+\+\+[ \t]*\n(?s:.*?)^\+\+\+[ \t]*$"
    # Never closed.
    r"|---[ \t]*\n(?=[^\n]*:)(?s:.*))",
    re.MULTILINE,
)
_MARKED = r"(?P<secret>%%(?s:.*?)(?:%%|\Z)"
_EVERY_MARK = re.compile(rf"(?=[`%])(?:`%%`|{_MARKED}))")
_MARKS_IN_PROSE = [
    re.compile(rf"\\.|{code}|{_MARKED}|<!--(?s:.*?)(?:-->|\Z))", re.MULTILINE) for code in (_CODE, _CONTAINED_CODE)
]
_QUOTED = r"(?:[^\S\n]|>|[-+*](?=\s)|\d{1,9}[.)](?=\s))*+"
_CALLOUT = re.compile(rf"^(?P<quoted>{_QUOTED})\[![^\S\n]*secret[^\]\n]*\]?[-+]?", re.MULTILINE | re.IGNORECASE)
_NEXT_LINE = re.compile(r"\n([ \t>]*)(.*)")
_SPACE = re.compile(r"\s*")
_WIDEST_MARGIN = 100

_BEFORE_A_MARK = (
    r"(?:(?<=%)(?=\\*+%)|(?<=<)(?=\\*+!--)|(?<=\[)(?=\\*+![^\S\n]*+(?i:secret))"
    r"|\A\ufeff?\s*+(?=\\*+(?:---|\+\+\+)[ \t]*+[\r\n]))"
)
_MARK_TO_ESCAPE, _ESCAPED_MARK = re.compile(_BEFORE_A_MARK), re.compile(rf"({_BEFORE_A_MARK})\\")

Form = Literal["front matter", "marks", "callout"]


class Passage(NamedTuple):
    start: int
    end: int
    form: Form


class Parted(NamedTuple):
    text: str
    """All of it, with plain line ends."""
    table: str
    passages: list[Passage]
    cuts: list[tuple[int, int]]
    """What `table` lacks: the passages, and the space that would show where they were."""

    def source(self, passage: Passage) -> str:
        return self.text[passage.start : passage.end]

    def words(self, passage: Passage) -> str:
        """A passage without what makes it secret."""
        source = self.source(passage)
        if passage.form == "callout" and (opening := _CALLOUT.match(source)):
            quotes = re.compile(rf"^(?:[ \t]*>){{0,{opening['quoted'].count('>')}}} ?", re.MULTILINE)
            return quotes.sub("", source[opening.end() :]).strip()
        return re.sub(r"\A<!--|-->\Z|%%", "", source).strip()

    @property
    def front_matter(self) -> str:
        return next((self.source(each) for each in self.passages[:1] if each.form == "front matter"), "")


def parted(text: str, *, has_front_matter: bool = True) -> Parted:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    front = _FRONT_MATTER.match(text) if has_front_matter else None
    found = [Passage(0, front.end(), "front matter")] if front else []
    parts = _without(text, [*found, *_passages(text, front.end() if front else 0)])
    # Taking one passage out can join the marks of another.
    if parts.passages and (more := min(_passages(parts.table, 0), default=None)):
        start = more.start
        for first, last in parts.cuts:
            start += last - first if first <= start else 0
        return _without(text, [*parts.passages, Passage(start, len(text), "marks")])
    return parts


def with_revealed(parts: Parted, passage: Passage) -> str:
    """The text, with one passage no longer secret."""
    opening = _CALLOUT.match(parts.source(passage)) if passage.form == "callout" else None
    within = opening["quoted"].rpartition(">")[0] if opening else ""
    words = parts.words(passage).replace("\n", "\n" + re.sub(r"[^>\s]", " ", within[:_WIDEST_MARGIN]))
    return parts.text[: passage.start] + within + words + parts.text[passage.end :]


def marks_escaped(text: str) -> str:
    """A player's text as it is stored. It has no secret passages, so a backslash breaks up whatever would open one."""
    return _MARK_TO_ESCAPE.sub(r"\g<0>\\", text)


def marks_unescaped(text: str) -> str:
    """A text as it was typed. Call this only once it has been parted."""
    return _ESCAPED_MARK.sub(r"\1", text) if "\\" in text else text


def code_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each fenced block and span of code begins and ends."""
    yield from (found.span() for found in re.finditer(_CODE, text, re.MULTILINE))


def _passages(text: str, start: int) -> Iterator[Passage]:
    has_callouts = "[!" in text
    callouts = list(_callouts(text, start)) if has_callouts else []
    yield from callouts
    if "%%" in text or "<!--" in text:
        readings = [(_EVERY_MARK, text), (_EVERY_MARK, unquoted := _masked(text, callouts))]
        if any(sign in text for sign in ("`", "~~~", "\\", "<!--")):
            readings[1:] = product(_MARKS_IN_PROSE[: 1 + ("<!--" in text)], (text, unquoted))
        marked = _merged(*(_marked(marks, reading, start) for marks, reading in dict.fromkeys(readings)))
        yield from marked
        # A blank line between marks doesn't end the callout that they are in.
        yield from _callouts(_masked(text, marked), start) if callouts else ()


def _marked(marks: re.Pattern[str], text: str, start: int) -> Iterator[Passage]:
    return (Passage(*found.span(), "marks") for found in marks.finditer(text, start) if found["secret"])


def _callouts(text: str, start: int) -> Iterator[Passage]:
    """One runs to a blank line, since Markdown lets a quote go on without its `>`."""
    while opening := _CALLOUT.search(text, start):
        depth = max(1, opening["quoted"].count(">"))
        if (start := text.find("\n", opening.end())) < 0:
            start = len(text)
        while (line := _NEXT_LINE.match(text, start)) and (line[2] or line[1].count(">") >= depth):
            start = line.end()
        yield Passage(opening.start(), start, "callout")


def _masked(text: str, passages: Iterable[Passage]) -> str:
    pieces, at = [], 0
    for start, end, _ in passages:
        pieces += [text[at:start], "x" * (end - start)]
        at = end
    return "".join([*pieces, text[at:]])


def _merged(*readings: Iterable[Passage]) -> list[Passage]:
    """Each reading is in order."""
    merged: list[Passage] = []
    for passage in merge(*readings, key=_outer_first):
        if merged and passage.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(passage.end, merged[-1].end))
        else:
            merged.append(passage)
    return merged


def _outer_first(passage: Passage) -> tuple[int, int]:
    return passage.start, -passage.end


def _without(text: str, found: Iterable[Passage]) -> Parted:
    passages = _merged(sorted(found, key=_outer_first))
    runs: list[tuple[int, int]] = []
    for start, end, _ in passages:
        if runs and not text[runs[-1][1] : start].strip():
            start = runs.pop()[0]
        runs.append((start, end))
    cuts, kept, at = [], [], 0
    for start, end in runs:
        start, end = _with_its_space(text, at, start, end)
        cuts.append((start, end))
        kept.append(text[at:start])
        at = end
    return Parted(text, "".join([*kept, text[at:]]), passages, cuts)


def _with_its_space(text: str, floor: int, start: int, end: int) -> tuple[int, int]:
    """Of the space before it and the space after, the lesser goes with it."""
    first = floor + len(text[floor:start].rstrip())
    last = space.end() if (space := _SPACE.match(text, end)) else end
    before, after = text[first:start], text[end:last]
    if first == 0:
        return 0, last
    if last < len(text) and before.count("\n") > after.count("\n"):
        return start, last
    return (start if not after and text[end : end + 1].isalnum() else first), end
