"""The Markdown parser, with guards that keep its time and memory in proportion to the text's length."""

import re
from collections import Counter
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock
    from markdown_it.rules_inline import StateInline

_MARKS = "\n|*_~`\\&[<>#+-.)=:"
_SIGN = re.compile(r"\\.|[\[\]()]|\n\n")
_DEEPEST, _DEEPEST_WORDS = 24, 3
_BRACKETS_IN_A_CROWD = 20
_LINES_OF_A_DEFINITION = 20
_TRIES_AT_A_LINE = 8
_TOKENS_FOR_A_MARK, _SPARE_TOKENS = 5, 500


def new_parser(**options: Any) -> "MarkdownIt":
    """Build a parser of CommonMark with tables and strikethrough, and without HTML."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("js-default", {"maxNesting": _DEEPEST, **options})
    parser.block.ruler.before("table", "too_deep", _flatten_if_too_deep)
    parser.block.ruler.push("runaway", _ends_a_runaway, {"alt": ["blockquote", "reference"]})
    parser.inline.ruler.before("link", "stray_bracket", _passes_a_stray_bracket)
    return parser


def count_marks(text: str) -> int:
    """Count the characters that could be markup. The parser makes a few tokens for each at most."""
    return sum(map(text.count, _MARKS))


def closers_in(text: str) -> dict[int, int]:
    """Map the offset of each opening bracket or parenthesis to the offset of its closer, in one pass."""
    closers: dict[int, int] = {}
    brackets, parentheses, escaped = list[int](), list[int](), list[int]()
    depths: dict[int, int] = {}
    for found in _SIGN.finditer(text):
        match found[0]:
            case "[":
                brackets.append(found.start())
            case "\\[":
                escaped = [found.start() + 1]
            case "]" if brackets or escaped:
                opener = (brackets or escaped).pop()
                # A link's words are read again for links of their own, so they may not nest without end.
                if (depth := depths.pop(opener, 0)) <= _DEEPEST_WORDS:
                    closers[opener] = found.start()
                for outer in brackets[-1:] or escaped:
                    depths[outer] = max(depth + 1, depths.get(outer, 0))
            case "(":
                parentheses.append(found.start())
            case ")" if parentheses:
                closers[parentheses.pop()] = found.start()
            case "\n\n":
                brackets, escaped = [], []
    return closers


def _passes_a_stray_bracket(state: "StateInline", silent: bool) -> bool:
    """In a text with many brackets, skip a `[` that can't open a link, since the parser looks far ahead from each."""
    text, at = state.src, state.pos + (state.src[state.pos] == "!")
    if not text.startswith("[", at):
        return False
    known = state.env.setdefault("closers", {})
    if text not in known:
        known[text] = closers_in(text) if text.count("[") > _BRACKETS_IN_A_CROWD else None
    if (closers := known[text]) is None:
        return False
    if closer := closers.get(at):
        has_destination = text.startswith("(", closer + 1)
        if closer + 1 in closers if has_destination else "references" in state.env:
            return False
    if not silent:
        state.append_pending(text[state.pos])
    state.pos += 1
    return True


def _flatten_if_too_deep(state: "StateBlock", line: int, end: int, silent: bool) -> bool:
    """Parse a block as a paragraph near the nesting limit, where the parser would drop the rest of the text."""
    if state.level < _DEEPEST - 2:
        return False
    from markdown_it.rules_block import paragraph

    return paragraph(state, line, end, silent)


def _ends_a_runaway(state: "StateBlock", line: int, end: int, silent: bool) -> bool:
    """End a block at this line if going on with it would take time quadratic in the text's length."""
    env = state.env
    match state.parentType if silent else None:
        case "blockquote":
            # Each quote looks ahead through all the lines without a `>` that might belong to it.
            tries = env.get("tries") or env.setdefault("tries", Counter())
            tries[line] += 1
            return bool(tries[line] > _TRIES_AT_A_LINE)
        case "table":
            # A short row is filled up with empty cells.
            marks = env.get("marks") or env.setdefault("marks", count_marks(state.src))
            return bool(len(state.tokens) > _TOKENS_FOR_A_MARK * marks + _SPARE_TOKENS)
        case "reference":
            # A definition's title is copied for each line that is added to it.
            return line - state.line > _LINES_OF_A_DEFINITION
    return False
