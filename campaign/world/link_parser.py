"""A text's links, as the Markdown parser reads them. A rule of ours makes a token of each link that it comes upon."""

from collections.abc import Callable
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar

from campaign import limits
from campaign.markup import count_marks
from campaign.worker_pool import Workers
from campaign.world.links import Link, candidates_in
from campaign.world.secrets import code_spans

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

P = ParamSpec("P")
T = TypeVar("T")

_MARKS_IN_A_THREAD = 5_000
"""The most markup to parse in a thread. More makes so many tokens that garbage collection stalls every campaign."""


def parse_with(
    workers: Workers | None, job: Callable[Concatenate[str, P], T], text: str, *args: P.args, **kwargs: P.kwargs
) -> T:
    """Run a job that parses a text: here, or in a worker process if the text is very long or thick with markup."""
    if workers and (len(text) > 2 * limits.PAGE_CHARACTERS or count_marks(text) > _MARKS_IN_A_THREAD):
        return workers.run(job, text, *args, **kwargs)
    return job(text, *args, **kwargs)


def links_in(text: str, workers: Workers | None = None) -> list[Link]:
    """All that is written like a link, in order. Those that the parser takes for links are `is_live`."""
    links = candidates_in(text)
    ends = {text.index("[", link.start): link.end for link in links}
    live = parse_with(workers, _token_starts, text, ends) if links else set()
    spans, start, end = code_spans(text), -1, -1
    for bracket, link in zip(ends, links, strict=True):
        if bracket not in live:
            while end <= link.start:
                start, end = next(spans, (len(text), len(text)))
            link.is_live, link.in_code = False, start <= link.start
    return links


def _token_starts(text: str, ends: dict[int, int]) -> set[int]:
    """Return the offsets of the links that the parser accepts.

    Inline tokens have no offsets, so each block's words are parsed as they stand in the text, margins and all.
    """
    parser, blocks = _parser(), list["Token"]()
    parser.block.parse(text, parser, {}, blocks)
    lines = list(accumulate((len(line) + 1 for line in text.split("\n")), initial=0))
    starts: set[int] = set()
    # The cells of a table's row share their line.
    for first, last in {tuple(block.map) for block in blocks if block.type == "inline" and block.map}:
        if "[" in (words := text[lines[first] : lines[last] - 1]):
            tokens = parser.inline.parse(words, parser, {"offset": lines[first], "ends": ends}, [])
            starts.update(token.meta["start"] for token in tokens if token.type == "page_link")
    return starts


def _page_link(state: "StateInline", silent: bool) -> bool:
    offset = state.env["offset"]
    end = state.env["ends"].get(start := offset + state.pos)
    if end is None or end - offset > state.posMax:
        return False
    state.push("page_link", "a", 0).meta["start"] = start
    state.pos = end - offset
    return True


@cache
def _parser() -> "MarkdownIt":
    from campaign.world.obsidian_syntax import page_parser

    parser = page_parser().disable("reference")
    parser.inline.ruler.after("text", "page_link", _page_link)
    # Only an escape or a span of code can keep a link from being one.
    parser.inline.ruler.enableOnly(["text", "page_link", "escape", "backticks"])
    parser.inline.ruler2.enableOnly([])
    return parser
