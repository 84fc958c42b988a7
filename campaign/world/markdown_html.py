"""Markdown as HTML that runs no script and loads nothing from elsewhere."""

import re
from collections.abc import Callable, Iterator, Sequence
from html import escape
from itertools import count
from typing import Any

from linkify_it import LinkifyIt
from linkify_it.main import Match
from markdown_it.renderer import RendererHTML
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from campaign import limits
from campaign.world.links import ELSEWHERE
from campaign.world.obsidian_syntax import named_blocks, page_parser

# Links and secret passages go through the parser as slots, written in characters that Unicode keeps for such use.
_OPEN, _OPEN_BLOCK, _CLOSE = "\ufdd0", "\ufdd1", "\ufdd2"
_SLOT = re.compile(f"[{_OPEN}{_OPEN_BLOCK}]([0-9]+){_CLOSE}")
_BLOCK_SLOT = re.compile(f"{_OPEN_BLOCK}[0-9]+{_CLOSE}")
RESERVED = re.compile(f"[{_OPEN}-{_CLOSE}]")

_CALLOUT = re.compile(r"\[! ?(?P<type>[\w-]++)[^\]\n]*+\](?P<folds>[-+]?)[ \t]*(?P<title>.*)\n?")
_CALLOUTS = {
    "abstract": "abstract summary tldr",
    "info": "info todo",
    "tip": "tip hint important",
    "success": "success check done",
    "question": "question help faq",
    "warning": "warning warn caution attention",
    "failure": "failure fail missing",
    "danger": "danger error bug",
    "example": "example",
    "quote": "quote cite readaloud read-aloud",
}
_LOOK_OF = {type: look for look, types in _CALLOUTS.items() for type in types.split()}
"""The style of each type of callout. Any other type looks like a note, as in Obsidian."""
_TASK = re.compile(r"\[([ xX])\] ")
_PLAIN = r"(?!\d++[.)])\w[\w ,.:;!?'’“”()×+-]*+(?<! )"
_PLAIN_BLOCK = re.compile(rf"(?:(?P<level>##?#?) )?(?P<words>{_PLAIN})|(?P<item>- ){_PLAIN}(?:\n- {_PLAIN})*+")

_ROOM_FOR_A_CHARACTER, _SPARE_ROOM = 20, 2_000
"""A few characters can refer to a long address, so a text has only so much room for its links to other sites."""


def slot(number: int, *, is_block: bool) -> str:
    """Make a placeholder that passes through the parser, and is then replaced with the HTML of that number."""
    return f"\n\n{_OPEN_BLOCK}{number}{_CLOSE}\n\n" if is_block else f"{_OPEN}{number}{_CLOSE}"


def as_html(text: str, slots: list[str], is_inline: bool, unfolds: bool, anchor: str) -> str:
    """Render Markdown and fill its slots. With an `anchor`, each heading and named block has an id with that prefix."""
    render = _markdown.renderInline if is_inline else _markdown.render
    room = _ROOM_FOR_A_CHARACTER * len(text) + _SPARE_ROOM
    env = {"slots": slots, "room": room, "unfolds": unfolds, "anchor": anchor}
    html: str = render(text, env)
    return _SLOT.sub("", html) if _CLOSE in html else html


def plain_html(block: str) -> str | None:
    """What `as_html` makes of a line, a heading or a list, if it has only words and plain punctuation."""
    if "_" in block or "www." in block or not (found := _PLAIN_BLOCK.fullmatch(block)):
        return None
    if found["item"]:
        return "<ul>\n<li>" + block[2:].replace("\n- ", "</li>\n<li>") + "</li>\n</ul>\n"
    tag = f"h{len(found['level'])}" if found["level"] else "p"
    return f"<{tag}>{found['words']}</{tag}>\n"


def _name_parts(state: StateCore) -> None:
    anchor, numbers = state.env["anchor"], count()
    for id, block in () if state.inlineMode else named_blocks(state.tokens):
        block.attrs.setdefault(*(("id", f"{anchor}-block-{id}") if anchor else ("data-block", id)))
    for token in state.tokens if anchor else ():
        if token.type == "heading_open" and token.level == 0:
            token.attrSet("id", f"{anchor}-{next(numbers)}")


def _shape_blocks(state: StateCore) -> None:
    """Rewrite the tokens of callouts, tasks, and slots that hold blocks, before the words in them are parsed."""
    tokens, shaped, quotes = state.tokens, list[Token](), list[Token]()
    for index, token in enumerate(tokens):
        if token.type == "inline" and index > 0 and tokens[index - 1].type == "paragraph_open":
            holder = tokens[index - 2]
            if holder.type == "blockquote_open" and (callout := _CALLOUT.match(token.content)):
                shaped[-1:-1] = _open_a_callout(holder, callout, unfolds=state.env["unfolds"])
                token.content = token.content[callout.end() :]
            elif holder.type == "list_item_open" and (task := _TASK.match(token.content)):
                token.content = f"{'☐' if task[1] == ' ' else '☑'} {token.content[task.end() :]}"
            if not token.content or _BLOCK_SLOT.fullmatch(token.content):
                tokens[index - 1].hidden = tokens[index + 1].hidden = True
        elif token.type == "blockquote_open":
            quotes.append(token)
        elif token.type == "blockquote_close":
            token.tag = quotes.pop().tag
        elif style := token.attrs.pop("style", None):
            # The pages allow no inline style.
            token.attrSet("class", str(style).replace("text-align:", "align-"))
        if token.type != "block_id":
            shaped.append(token)
    state.tokens = shaped


def _open_a_callout(quote: Token, callout: re.Match[str], *, unfolds: bool) -> Iterator[Token]:
    """Turn a quote into a callout, and yield the tokens of its title."""
    quote.attrSet("class", f"callout callout-{_LOOK_OF.get(callout['type'].lower(), 'note')}")
    if folds := "" if unfolds else callout["folds"]:
        quote.tag = "details"
    if folds == "+":
        quote.attrSet("open", "")
    tag, title = "summary" if folds else "p", callout["title"].strip() or callout["type"].replace("-", " ").capitalize()
    yield Token("title_open", tag, 1, attrs={"class": "callout-title"})
    yield Token("inline", "", 0, content=title, children=[])
    yield Token("title_close", tag, -1, block=True)


def _keep_every_footnote(state: StateCore) -> None:
    """Keep footnotes that nothing refers to. Players have them in their text, so a game master must see them too."""
    footnotes = state.env.get("footnotes", {"refs": {}})
    for label, number in footnotes["refs"].items():
        if number < 0:
            footnotes["list"][len(footnotes["list"])] = {"label": label[1:]}


class _Addresses(LinkifyIt):
    def match(self, text: str) -> list[Match]:
        """Find URLs, ending each at a slot.

        `Crypt.md` could be a host, so one with no scheme must begin with `www.`.
        """
        found = super().match(RESERVED.sub("<", text)) or ()
        return [each for each in found if each.schema or each.raw.lower().startswith("www.")]

    def pretest(self, text: str) -> bool:
        return "://" in text or "@" in text or "www." in text

    test = pretest


def _filling(rule: str) -> Callable[..., str]:
    """Wrap a render rule so that it fills slots, which happens only where text goes, and never in an attribute."""

    def render(renderer: RendererHTML, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
        tokens[index].info = ""
        html = getattr(RendererHTML, rule)(renderer, tokens, index, options, env)
        return _SLOT.sub(lambda slot: "".join(env["slots"][(number := int(slot[1][:9])) : number + 1]), html)

    return render


def _link_out(renderer: RendererHTML, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    address = str(tokens[index].attrs["href"])
    env["room"] -= len(address)
    if env["room"] < 0:
        return "<a>"
    return f'<a href="{escape(address)}" target="_blank" rel="noopener noreferrer">'


def _picture_elsewhere(renderer: RendererHTML, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    """Render a picture from another site as a link, since loading it would tell its host who is reading."""
    token = tokens[index]
    token.attrs["href"] = token.attrs["src"]
    opening = _link_out(renderer, tokens, index, options, env)
    return f"{opening}{escape(token.content or str(token.attrs['src'])[: limits.NAME_CHARACTERS])}</a>"


def _drawing(html: Callable[[Token], str]) -> Callable[..., str]:
    return lambda renderer, tokens, index, options, env: html(tokens[index])


_DRAWN: dict[str, Callable[[Token], str]] = {
    "tag": lambda token: f'<span class="inline-tag">#{escape(token.content)}</span>',
    # The plug-in's own have ids, which would clash where several texts are on one screen, or in the book.
    "footnote_ref": lambda token: f'<sup class="footnote">{token.meta["id"] + 1}</sup>',
    "footnote_block_open": lambda token: '<ol class="footnotes">\n',
    "footnote_block_close": lambda token: "</ol>\n",
    "footnote_open": lambda token: "<li>",
    "footnote_anchor": lambda token: "",
}

_markdown = page_parser(breaks=True, linkify=True)
_markdown.linkify = _Addresses(options={"fuzzy_link": True})
_markdown.validateLink = lambda url: ELSEWHERE.match(url) is not None  # type: ignore[method-assign]
_markdown.core.ruler.after("block", "name_parts", _name_parts)
_markdown.core.ruler.after("name_parts", "shape_blocks", _shape_blocks)
_markdown.core.ruler.before("footnote_tail", "keep_every_footnote", _keep_every_footnote)
_markdown.add_render_rule("link_open", _link_out)
_markdown.add_render_rule("image", _picture_elsewhere)
for _rule in ("text", "code_inline", "code_block", "fence"):
    _markdown.add_render_rule(_rule, _filling(_rule))
for _rule, _html in _DRAWN.items():
    _markdown.add_render_rule(_rule, _drawing(_html))
