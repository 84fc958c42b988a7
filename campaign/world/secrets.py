"""Parting a page's text into what the table may read and what is the game master's.

Where Markdown can be read in two ways, whatever either reading makes secret is secret. So this asks no parser, whose
one reading may change with its next release, and goes through a text a fixed number of times.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from heapq import merge
from itertools import product, zip_longest
from textwrap import dedent
from typing import Literal, NamedTuple

from campaign.world.footnotes import MASK, secret_mentions

_FENCE = r"(?P<fence>`{3,}+(?=[^`\n]*+$)|~{3,}+)"
_CLOSING_FENCE = r"^[ \t>]*+(?P=fence)[`~]*+[ \t]*+$"
_TICKS = r"(?<!`)(?P<ticks>`{1,3})(?!`)(?:[^\n]|\n(?!\n)){1,1000}?(?<!`)(?P=ticks)(?!`)"
_CODE = rf"^[ \t>]*+{_FENCE}(?s:.*?)(?:{_CLOSING_FENCE}|\Z)|{_TICKS}"
_CONTAINED_CODE = (
    rf"^(?=(?P<margin>[ \t>]?))[ \t>]*+{_FENCE}(?s:.*?)(?:{_CLOSING_FENCE}|^(?!(?P=margin)|\n(?!>))|\Z)|{_TICKS}"
)
"""Like `_CODE`, but a fence that is left open ends with the quote or the list item that it is in."""

_FRONT_MATTER = re.compile(
    r"\s*+(?:---[ \t]*\n(?s:.*?)^(?:---|\.\.\.)[ \t]*$|\+\+\+[ \t]*\n(?s:.*?)^\+\+\+[ \t]*$"
    # Front matter that is never closed runs to the end.
    r"|---[ \t]*\n(?=[^\n]*:)(?s:.*))",
    re.MULTILINE,
)
_MARKED = r"(?P<secret>%%(?s:.*?)(?:%%|\Z)"
_EVERY_MARK = re.compile(rf"(?=[`%])(?:`%%`|{_MARKED}))")
_MARKS_IN_PROSE = [
    re.compile(rf"\\.|{code}|{_MARKED}|<!--(?s:.*?)(?:-->|\Z))", re.MULTILINE) for code in (_CODE, _CONTAINED_CODE)
]
_QUOTED = r"(?:[^\S\n]|>|[-+*](?=\s)|\d{1,9}[.)](?=\s))*+"
_SECRET_TYPE = (
    r"[^\S\n]*+(?i:secret|gm|dm(?!g)|(?:game|dungeon)[-_ ]?master|keeper|referee|private|hidden|spoiler"
    r"|[\w |-]{0,40}?[-_| ](?:secrets?|gm|dm)(?![a-z]))"
)
_CALLOUT = re.compile(rf"^(?P<quoted>{_QUOTED})\[!{_SECRET_TYPE}[^\]\n]*\]?[-+]?", re.MULTILINE)
_ADMONITION = rf"^(?P<quoted>{_QUOTED})(?P<fence>`{{3,}}+|~{{3,}}+)[ \t]*+(?i:ad-)"
_ANY_ADMONITION, _SECRET_ADMONITION = (
    re.compile(f"{_ADMONITION}{type}.*", re.MULTILINE) for type in ("", _SECRET_TYPE)
)
_BANGS = rf"^(?P<quoted>{_QUOTED})(?:!!!|\?\?\?\+?)[ \t]*+(?i:ad-)"
"""The Admonition plug-in's other syntax. Its words are indented, or else end at `--- admonition`."""
_SECRET_BANGS = re.compile(rf"{_BANGS}{_SECRET_TYPE}[\w-]*+(?P<title>.*)", re.MULTILINE)
_END_OF_BANGS = re.compile(r"^[ \t>]*+--- *+admonition[ \t]*+$", re.MULTILINE)
_BANGS_OR_END = re.compile(f"{_BANGS}|{_END_OF_BANGS.pattern}", re.MULTILINE)
_TO_A_BLANK_LINE = re.compile(r"\[![^\S\n]*+secret", re.IGNORECASE)
_HEADING = re.compile(r"#{1,6}[ \t]")
_ITEM = re.compile(r"(?:[-+*]|\d{1,9}[.)])[ \t]")
_MARGIN_OF_AN_ITEM = re.compile(rf"^([ \t>]*+){_ITEM.pattern}", re.MULTILINE)
ADMONITION_OPTION = re.compile(r"(?P<name>title|collapse|icon|color):[ \t]*+(?P<value>.*)\n?")
_FENCE_LINE = re.compile(r"(?P<fence>`{3,}+|~{3,}+)[ \t]*+(?P<info>.*)")
_COMMENT = re.compile(r"<!--(?s:.*?)(?:-->|\Z)")
_BLOCK_ID = r"\^[A-Za-z0-9-]++[ \t]*+(?![^\r\n])"
_ID_AFTER = re.compile(rf"\s*+({_BLOCK_ID})")
_BOOKKEEPING = re.compile(
    r"(?:%%|<!--)\s*+(?:DATAVIEW_PUBLISHER:|(?:Query|DataviewJS)ToSerialize|Serialized(?:Query|DataviewJS)"
    r"|/?dataview-serializer-|IQ\w*+: *+=|kanban:settings|TBLFM:|Zoottelkeeper:|SR:!?\d{4}-|Import Date: \d"
    r"|#++ (?:Excalidraw Data|Drawing\n```)|markdownlint-|prettier-ignore"
    r"|(?:/IQ|(?:Begin|End) (?:Waypoint|Landmark)|ID: \d{13}|toc|tocstop)\s*+(?=%%|-->))"
    r"(?:(?!%%|-->)(?s:.))*+(?:%%|-->)"
)
"""One whole comment, in which a plug-in keeps its place or its settings."""
_NEXT_LINE = re.compile(r"\n([ \t>]*)(.*)")
_SPACE = re.compile(r"\s*")
_WIDEST_MARGIN = 100

_BEFORE_A_MARK = (
    rf"(?:(?<=%)(?=\\*+%)|(?<=<)(?=\\*+!--)|(?<=\[)(?=\\*+!{_SECRET_TYPE})"
    rf"|(?<=```|~~~)(?=\\*+[ \t]*+(?i:ad-){_SECRET_TYPE})"
    rf"|(?<=!!!|\?\?\?)(?=\\*+\+?[ \t]*+(?i:ad-){_SECRET_TYPE})"
    rf"|\A\ufeff?\s*+(?=\\*+(?:(?:---|\+\+\+)[ \t]*+[\r\n]|{_BLOCK_ID})))"
)
_MARK_TO_ESCAPE, _ESCAPED_MARK = re.compile(_BEFORE_A_MARK), re.compile(rf"({_BEFORE_A_MARK})\\")

Form = Literal["front matter", "marks", "callout", "fence", "bookkeeping", "footnote"]


class Passage(NamedTuple):
    """One secret range of a text, and the syntax that makes it secret."""

    start: int
    end: int
    form: Form
    within: int | None = None
    """For a footnote, the start of the passage that it is revealed with."""

    @property
    def may_be_revealed(self) -> bool:
        return self.form in ("marks", "callout", "fence")


class Parted(NamedTuple):
    """A text split into the table's version and the secret passages."""

    text: str
    """The whole text, with plain line ends."""
    table: str
    passages: list[Passage]
    cuts: list[tuple[int, int]]
    """What `table` lacks: the passages, and the space that would show where they were."""

    def source(self, passage: Passage) -> str:
        return self.text[passage.start : passage.end]

    def words(self, passage: Passage) -> str:
        """Return a passage's text without the markup that makes it secret."""
        source = self.source(passage)
        if passage.form == "callout" and (opening := _CALLOUT.match(source)):
            quotes = re.compile(rf"^(?:[ \t]*>){{0,{opening['quoted'].count('>')}}} ?", re.MULTILINE)
            return quotes.sub("", source[opening.end() :]).strip()
        if passage.form == "fence" and (opening := _SECRET_ADMONITION.match(source)):
            return _inside_a_fence(source, opening)
        if passage.form == "fence" and (opening := _SECRET_BANGS.match(source)):
            return _under_bangs(source, opening)
        return re.sub(r"\A<!--|-->\Z|%%", "", source).strip()

    def revealed_by(self, offset: int) -> int | None:
        """The number of the passage that keeps a place in the text secret."""
        number = bisect_right(self.passages, offset, key=lambda passage: passage.start) - 1
        if number < 0 or offset >= (passage := self.passages[number]).end:
            return None
        if passage.within is None:
            return number
        return bisect_right(self.passages, passage.within, key=lambda passage: passage.start) - 1

    @property
    def front_matter(self) -> str:
        return next((self.source(each) for each in self.passages[:1] if each.form == "front matter"), "")


def split_secrets(text: str, *, has_front_matter: bool = True) -> Parted:
    """Split a text into what the table may read and its secret passages."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    front = _FRONT_MATTER.match(text) if has_front_matter else None
    found = [Passage(0, front.end(), "front matter")] if front else []
    found += _passages(text, front.end() if front else 0)
    parts = _without(text, found)
    # Taking one passage out can join the marks of another.
    if parts.passages and (more := min(_passages(parts.table, 0), key=_outer_first, default=None)):
        start = more.start
        for first, last in parts.cuts:
            start += last - first if first <= start else 0
        return _without(text, [*found, Passage(start, len(text), "marks")])
    return parts


def with_revealed(parts: Parted, passage: Passage) -> str:
    """The text, with one passage no longer secret."""
    source, within = parts.source(passage), ""
    if passage.form == "callout" and (opening := _CALLOUT.match(source)):
        within = opening["quoted"].rpartition(">")[0]
    elif passage.form == "fence" and (opening := _SECRET_ADMONITION.match(source) or _SECRET_BANGS.match(source)):
        within = opening["quoted"]
    words = parts.words(passage).replace("\n", "\n" + re.sub(r"[^>\s]", " ", within[:_WIDEST_MARGIN]))
    return parts.text[: passage.start] + within + words + parts.text[passage.end :]


def has_a_secret_block(text: str) -> bool:
    return bool(_blocks(text, 0))


def marks_escaped(text: str) -> str:
    """Escape a player's text for storing.

    It has no secret passages, so a backslash breaks up whatever would open one.
    """
    return _MARK_TO_ESCAPE.sub(r"\g<0>\\", text)


def marks_unescaped(text: str) -> str:
    """Undo `marks_escaped`, giving the text as it was typed. Call this only once the text has been parted."""
    return _ESCAPED_MARK.sub(r"\1", text) if "\\" in text else text


def code_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each fenced block and span of code begins and ends."""
    yield from (found.span() for found in re.finditer(_CONTAINED_CODE, text, re.MULTILINE))


def _passages(text: str, start: int) -> Iterator[Passage]:
    yield from (blocks := _blocks(text, start))
    if "%%" in text or "<!--" in text:
        readings = [(_EVERY_MARK, text), (_EVERY_MARK, unquoted := _masked(text, blocks))]
        if any(sign in text for sign in ("`", "~~~", "\\", "<!--")):
            readings[1:] = product(_MARKS_IN_PROSE[: 1 + ("<!--" in text)], (text, unquoted))
        marked = _merged(*(_marked(marks, reading, start) for marks, reading in dict.fromkeys(readings)))
        yield from marked
        # A blank line between marks doesn't end the callout that they are in.
        yield from _blocks(_masked(text, marked), start) if blocks else ()
    if "<!--" in text:
        # An admonition looks like code, but is read as prose.
        for first, last, *_ in _fences(text, start, _ANY_ADMONITION):
            yield from (Passage(*found.span(), "marks") for found in _COMMENT.finditer(text, first, last))


def _blocks(text: str, start: int) -> list[Passage]:
    callouts = _callouts(text, start) if "[!" in text else ()
    bangs = _bangs(text, start) if "!!!" in text or "???" in text else ()
    return _merged(callouts, _fences(text, start, _SECRET_ADMONITION), bangs)


def _marked(marks: re.Pattern[str], text: str, start: int) -> Iterator[Passage]:
    return (Passage(*found.span(), "marks") for found in marks.finditer(text, start) if found["secret"])


def _callouts(text: str, start: int) -> Iterator[Passage]:
    """Yield the secret callouts.

    Each runs to a blank line, since Markdown lets a quote go on without its `>`, or to what is plainly no part of it.
    Pages rely on `[!secret]` going all the way to the blank line, so ending it sooner would give their secrets away.
    """
    margins, read = set[str](), start
    while opening := _CALLOUT.search(text, start):
        margins.update(_MARGIN_OF_AN_ITEM.findall(text, read, read := opening.end()))
        may_end_sooner = not _TO_A_BLANK_LINE.match(text, opening.end("quoted"))
        depth = max(1, opening["quoted"].count(">"))
        if (start := text.find("\n", opening.end())) < 0:
            start = len(text)
        while (line := _NEXT_LINE.match(text, start)) and (line[2] or line[1].count(">") >= depth):
            if may_end_sooner and line[1].count(">") < depth and _is_outside(line, opening["quoted"], margins):
                break
            start = line.end()
        yield Passage(opening.start(), start, "callout")


def _is_outside(line: re.Match[str], quoted: str, margins_of_items: set[str]) -> bool:
    """Whether a line ends a callout, as a heading or a further item of the list that the callout is in."""
    if _HEADING.match(line[2]):
        return len(line[1].rpartition(">")[2].expandtabs(4)) < 4
    is_further_out = len(line[1].expandtabs(4)) + 1 < len(quoted[:_WIDEST_MARGIN].rpartition(">")[0].expandtabs(4))
    return is_further_out and line[1] in margins_of_items and bool(_ITEM.match(line[2]))


def _bangs(text: str, start: int) -> Iterator[Passage]:
    """Yield the secret admonitions that open with `!!!` or `???`. One neither indented nor closed runs to the end."""
    if not _SECRET_BANGS.search(text, start):
        return
    ends, unclosed = dict[int, int](), list[int]()
    for mark in _BANGS_OR_END.finditer(text, start):
        if mark["quoted"] is not None:
            unclosed.append(mark.start())
        elif unclosed:
            ends[unclosed.pop()] = mark.end()
    while opening := _SECRET_BANGS.search(text, start):
        start = ends.get(opening.start()) or _end_of_indented(text, opening) or len(text)
        yield Passage(opening.start(), start, "fence")


def _end_of_indented(text: str, opening: re.Match[str]) -> int | None:
    """Find where an admonition's indented lines end. An unindented line right after one continues its paragraph."""
    indent, at, end = len(opening["quoted"].expandtabs(4)), opening.end(), None
    while line := _NEXT_LINE.match(text, at):
        if line[2]:
            if len(line[1].expandtabs(4)) <= indent and end != at:
                break
            end = line.end()
        at = line.end()
    return end


def _under_bangs(source: str, opening: re.Match[str]) -> str:
    words = source[opening.end() :]
    if _END_OF_BANGS.match(words, last := words.rfind("\n") + 1):
        words = words[:last]
    quotes = re.compile(rf"^(?:[ \t]*>){{0,{opening['quoted'].count('>')}}}", re.MULTILINE)
    title = opening["title"].strip(' \t"')
    return f"{title}{dedent(quotes.sub('', words))}".strip()


def _fences(text: str, start: int, opener: re.Pattern[str]) -> Iterator[Passage]:
    has_fences = "```" in text or "~~~" in text
    while has_fences and (opening := opener.search(text, start)):
        _, start = _end_of_fence(text, opening)
        yield Passage(opening.start(), start, "fence")


def _end_of_fence(text: str, opening: re.Match[str]) -> tuple[int, int]:
    """Return where a fence's words end, and where the fence does. People nest fences of one length, so those count."""
    depth, indent = opening["quoted"].count(">"), max(3, len(opening["quoted"].expandtabs(4)))
    at, unclosed = opening.end(), 1
    while (line := _NEXT_LINE.match(text, at)) and (line[2] or line[1].count(">") >= depth):
        is_in_line = line[1].count(">") == depth and len(line[1].expandtabs(4)) <= indent
        if is_in_line and line[2].startswith(opening["fence"]) and (fence := _FENCE_LINE.match(line[2])):
            unclosed += 1 if fence["info"] else -1
            if not unclosed:
                return at, line.end()
        at = line.end()
    return at, at


def _inside_a_fence(source: str, opening: re.Match[str]) -> str:
    last, end = _end_of_fence(source, opening)
    margin = re.compile(rf"^[ \t>]{{0,{min(len(opening['quoted']), _WIDEST_MARGIN)}}}", re.MULTILINE)
    words, at, title = margin.sub("", source[opening.end() : last] + source[end:]), 1, ""
    while option := ADMONITION_OPTION.match(words, at):
        at, title = option.end(), option["value"] if option["name"] == "title" else title
    return f"{title}\n{words[at:]}".strip()


def _with_what_follows(text: str, passages: list[Passage]) -> list[Passage]:
    """Add the block ids and footnotes of secret passages as secrets, since each would show that there is one."""
    ids = [
        Passage(*found.span(1), "bookkeeping")
        for start, end, form, _ in (passages if "^" in text else ())
        if form != "front matter" and text[start - 1 : start] in ("", "\n") and (found := _ID_AFTER.match(text, end))
    ]
    passages = _merged(passages, ids)
    if passages and "[^" in text:
        masked = _masked(text.replace(MASK, "x"), passages, MASK)
        mentions = secret_mentions(text, masked, (passage[:2] for passage in passages))
        footnotes = (Passage(start, end, "footnote", within) for start, end, within in mentions)
        passages = _merged(passages, sorted(footnotes, key=_outer_first))
    return [each._replace(form="bookkeeping") if _BOOKKEEPING.fullmatch(text, *each[:2]) else each for each in passages]


def _masked(text: str, passages: Iterable[Passage], mask: str = "x") -> str:
    pieces, at = [], 0
    for start, end, *_ in passages:
        pieces += [text[at:start], mask * (end - start)]
        at = end
    return "".join([*pieces, text[at:]])


def _merged(*readings: Iterable[Passage]) -> list[Passage]:
    """Merge lists of passages, each in order, joining the passages that overlap."""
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
    passages = _with_what_follows(text, _merged(sorted(found, key=_outer_first)))
    cuts, kept, at = [], [], 0
    for start, end in _runs(text, passages):
        start, end = _with_its_space(text, at, start, end)
        cuts.append((start, end))
        kept.append(text[at:start])
        at = end
    return Parted(text, "".join([*kept, text[at:]]), passages, cuts)


def _runs(text: str, passages: list[Passage]) -> Iterator[tuple[int, int]]:
    """Yield the ranges to cut.

    Passages with only space between go as one, but for a blank line that alone parts the words around them.
    """
    first, blank, floor = 0, None, 0
    for number, (passage, following) in enumerate(zip_longest(passages, passages[1:])):
        gap = text[passage.end : following.start if following else None]
        if following and not gap.strip():
            blank = (passage.end, following.start) if gap.count("\n") > 1 else blank
            continue
        start, before = passages[first].start, text[floor : passages[first].start]
        spaces = before[len(before.rstrip()) :], gap[: len(gap) - len(gap.lstrip())]
        if blank and before.strip() and gap.strip() and all(space.count("\n") < 2 for space in spaces):
            yield start, blank[0]
            start = blank[1]
        yield start, passage.end
        first, blank, floor = number + 1, None, passage.end


def _with_its_space(text: str, floor: int, start: int, end: int) -> tuple[int, int]:
    """Widen a cut by the space before it or the space after it, whichever is less."""
    first = floor + len(text[floor:start].rstrip())
    last = space.end() if (space := _SPACE.match(text, end)) else end
    before, after = text[first:start], text[end:last]
    if first == 0:
        return 0, last
    if last < len(text) and before.count("\n") > after.count("\n"):
        return start, last
    return (start if not after and text[end : end + 1].isalnum() else first), end
