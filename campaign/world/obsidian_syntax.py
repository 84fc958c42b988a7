"""What Obsidian adds to Markdown, as rules of the parser. Each takes time in proportion to its text."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, fence
from markdown_it.rules_inline import StateInline
from markdown_it.rules_inline.state_inline import Delimiter
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.footnote.index import footnote_def, footnote_inline, footnote_ref

from campaign.markup import new_parser
from campaign.world.footnotes import MARK
from campaign.world.secrets import ADMONITION_OPTION
from campaign.world.tags import TAG

_ADMONITION = re.compile(r"(?:`{3,}+|~{3,}+)[ \t]*+ad-([\w-]++)", re.IGNORECASE)
_FOLDS = {"open": "+", "none": "", "false": ""}
_ID_LINE = re.compile(r"\^([A-Za-z0-9-]++)[ \t]*+")
_TRAILING_ID = re.compile(r" \^([\w-]++)$", re.MULTILINE)
_BREAK = re.compile(r"</?br *+/?>", re.IGNORECASE)
_REST_OF_AN_ADDRESS = re.compile(r":/[^\s<>\[\]*`\\]*(?:[^\W_]|/)")
_INLINE_FOOTNOTE = re.compile(r"\^\[(?!\])(?:[^\[\]]++|\[[^\[\]]*+\])++\]")


def page_parser(**options: Any) -> MarkdownIt:
    parser = new_parser(**options).use(footnote_plugin)
    block, inline = parser.block.ruler, parser.inline.ruler
    block.at("footnote_def", _footnote_definition, {"alt": ["paragraph", "reference"]})
    block.before("fence", "admonition", _admonition)
    block.after("code", "block_id", _block_id, {"alt": ["paragraph", "blockquote"]})
    inline.at("footnote_inline", _inline_footnote)
    # A reference's bracket opens no link, so it must be seen before it is passed over as a stray.
    inline.disable("footnote_ref")
    inline.before("stray_bracket", "footnote_reference", _footnote_reference)
    inline.at("linkify", _rest_of_an_address)
    for name, rule in (("highlight", _highlight), ("break", _break), ("tag", _tag)):
        inline.push(name, rule)
    parser.inline.ruler2.after("emphasis", "highlight", _pair_highlights)
    return parser


def named_blocks(tokens: Sequence[Token]) -> Iterator[tuple[str, Token]]:
    """Yield each `^id` with the list item or outermost block that it names, and remove it from the words."""
    blocks: list[Token] = []
    for token in tokens:
        if token.type == "inline":
            if " ^" in token.content:
                yield from ((id.lower(), blocks[-1]) for id in _TRAILING_ID.findall(token.content))
                token.content = _TRAILING_ID.sub("", token.content)
        elif token.type == "block_id":
            yield token.info.lower(), blocks[-1]
        elif token.type == "list_item_open":
            blocks.append(token)
        elif token.type == "list_item_close":
            blocks.pop()
        elif token.level == 0 and token.nesting >= 0:
            blocks = [token]


def _start(state: StateBlock, line: int) -> int:
    return state.bMarks[line] + state.tShift[line]


def _block_id(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Parse a `^id` on a line of its own, which names the block before it and is no row of a table."""
    if not (state.tokens or silent) or not (
        found := _ID_LINE.fullmatch(state.src, _start(state, line), state.eMarks[line])
    ):
        return False
    if not silent:
        state.push("block_id", "", 0).info = found[1]
        state.line = line + 1
    return True


def _admonition(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A fence such as `ad-tip` is a callout, as they were written before Obsidian had its own."""
    found = _ADMONITION.match(state.src, _start(state, line), state.eMarks[line])
    if not (found and fence(state, line, end, silent)):
        return False
    code, after = state.tokens.pop(), state.line
    first, last, options = line + 1, line + 1 + len(re.findall(r".*\n|.+", code.content)), dict[str, str]()
    while first < last and (option := ADMONITION_OPTION.match(state.src, _start(state, first), state.eMarks[first])):
        first, options[option["name"]] = first + 1, option["value"].strip()
    folds = _FOLDS.get(options.get("collapse", "none"), "-")
    state.push("blockquote_open", "blockquote", 1).map = [line, after]
    state.push("paragraph_open", "p", 1)
    title = state.push("inline", "", 0)
    title.content, title.map, title.children = f"[!{found[1]}]{folds} {options.get('title', '')}", [line + 1, first], []
    state.push("paragraph_close", "p", -1)
    line_max, state.lineMax = state.lineMax, last
    state.md.block.tokenize(state, first, last)
    state.lineMax, state.line = line_max, after
    state.push("blockquote_close", "blockquote", -1)
    return True


def _footnote_definition(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Parse a footnote's definition, unless it is nested or repeats a label, where the plug-in would lose words."""
    found = MARK.match(state.src, _start(state, line))
    if not found or f":{found['label']}" in state.env.get("footnotes", {}).get("refs", ()):
        return False
    if silent:
        return footnote_def(state, line, end, silent)
    if state.env.get("in_a_footnote"):
        return False
    state.env["in_a_footnote"] = True
    is_one = footnote_def(state, line, end, silent)
    state.env["in_a_footnote"] = False
    return is_one


def _footnote_reference(state: StateInline, silent: bool) -> bool:
    """Parse a footnote's reference, checked first since the plug-in would scan from each `[^` to the next space."""
    return not silent and MARK.match(state.src, state.pos, state.posMax) is not None and footnote_ref(state, silent)


def _inline_footnote(state: StateInline, silent: bool) -> bool:
    """Parse an inline footnote, checked first since the plug-in scans far from each `^[` and rereads nested ones."""
    return _INLINE_FOOTNOTE.match(state.src, state.pos, state.posMax) is not None and footnote_inline(state, silent)


def _rest_of_an_address(state: StateInline, silent: bool) -> bool:
    """Keep the rest of a URL in one text token, to be linked later.

    The library's rule copies the paragraph for each.
    """
    if not state.src.startswith("://", state.pos):
        return False
    if not (found := _REST_OF_AN_ADDRESS.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.append_pending(found[0])
    state.pos = found.end()
    return True


def _break(state: StateInline, silent: bool) -> bool:
    if not (found := _BREAK.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("hardbreak", "br", 0)
    state.pos = found.end()
    return True


def _tag(state: StateInline, silent: bool) -> bool:
    if silent or state.linkLevel or not (found := TAG.match(state.src, state.pos, state.posMax)):
        return False
    state.push("tag", "span", 0).content = found[1]
    state.pos = found.end()
    return True


def _highlight(state: StateInline, silent: bool) -> bool:
    if silent or not state.src.startswith("==", state.pos, state.posMax):
        return False
    run = state.scanDelims(state.pos, True)
    state.push("text", "", 0).content = "=" * run.length
    if run.length == 2:
        state.delimiters.append(Delimiter(ord("="), 0, len(state.tokens) - 1, -1, run.can_open, run.can_close))
    state.pos += run.length
    return True


def _pair_highlights(state: StateInline) -> None:
    for delimiters in (state.delimiters, *(meta["delimiters"] for meta in state.tokens_meta if meta)):
        for opener in delimiters:
            if opener.marker == ord("=") and opener.end >= 0:
                state.tokens[opener.token] = Token("mark_open", "mark", 1)
                state.tokens[delimiters[opener.end].token] = Token("mark_close", "mark", -1)
