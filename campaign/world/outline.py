"""The parts of a text that a link can name: `#Heading`, `#Heading#Subheading` and `#^block`."""

from bisect import bisect_right
from collections import defaultdict
from functools import cache
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, NamedTuple

from campaign.world import footnotes, links
from campaign.world.links import as_prose, key
from campaign.world.secrets import marks_unescaped

if TYPE_CHECKING:
    from markdown_it import MarkdownIt


class Part(NamedTuple):
    start: int
    end: int
    anchor: str
    """The suffix of its id, in HTML that has ids."""


class Outline(NamedTuple):
    headings: dict[str, list[Part]]
    """The sections under each heading, by `heading_key` and in order."""
    blocks: dict[str, Part]

    def find(self, path: str) -> Part | None:
        if path.startswith("^"):
            return self.blocks.get(path[1:].lower())
        part = None
        for name in filter(str.strip, path.split("#")):
            namesakes = self.headings.get(heading_key(name), [])
            at = bisect_right(namesakes, part.start, key=lambda each: each.start) if part else 0
            if at == len(namesakes) or (part and namesakes[at].start >= part.end):
                return None
            part = namesakes[at]
        return part


def heading_key(heading: str) -> str:
    """Reduce a heading to letters and digits: a link can't hold all punctuation, and some tools hyphenate spaces."""
    return "".join(filter(str.isalnum, name := key(heading))) or name


def outline_of(text: str) -> Outline:
    from campaign.world.obsidian_syntax import named_blocks

    tokens = _parser().parse(text)
    lines = list(accumulate((len(line) + 1 for line in text.split("\n")), initial=0))
    blocks: dict[str, Part] = {}
    for id, block in named_blocks(tokens):
        if block.map:
            blocks.setdefault(id, Part(lines[block.map[0]], lines[block.map[1]], f"block-{id}"))
    found = [
        (token.tag, lines[token.map[0]], words.content)
        for token, words in pairwise(tokens)
        if token.type == "heading_open" and token.level == 0 and token.map
    ]
    ends, unended = [len(text)] * len(found), list[int]()
    for number, (rank, start, _) in enumerate(found):
        while unended and found[unended[-1]][0] >= rank:
            ends[unended.pop()] = start
        unended.append(number)
    headings: defaultdict[str, list[Part]] = defaultdict(list)
    for number, (_, start, words) in enumerate(found):
        headings[heading_key(marks_unescaped(as_prose(words)))].append(Part(start, ends[number], str(number)))
    return Outline(dict(headings), blocks)


def cut_out(text: str, part: Part) -> str:
    """Return one part of a text, with the footnotes and link definitions that it needs from the rest."""
    lines = text[part.start : part.end].split("\n")
    margin = len(lines[0]) - len(lines[0].lstrip(" \t"))
    words = "\n".join(line[:margin].lstrip(" \t") + line[margin:] for line in lines)
    return "\n\n".join([*footnotes.definitions_for(words, text), *links.definitions_in(text), words])


@cache
def _parser() -> "MarkdownIt":
    from campaign.world.obsidian_syntax import page_parser

    parser = page_parser()
    parser.core.ruler.enableOnly(["block"])
    return parser
