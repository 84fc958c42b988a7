"""Markdown as HTML that runs no script and loads nothing from elsewhere."""

import re
from collections.abc import Callable, Sequence
from html import escape
from typing import Any

from markdown_it.renderer import RendererHTML
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from campaign import limits
from campaign.markup import new_parser
from campaign.world.atlas import Guide, Source
from campaign.world.links import ELSEWHERE, Link, replaced, words_of
from campaign.world.parsing import parse_with
from campaign.world.secrets import Parted, Passage, marks_unescaped
from projections.world import Page

# Links and secret passages go through the parser as slots, written in characters that Unicode keeps for such use.
_OPEN, _OPEN_BLOCK, _CLOSE = "\ufdd0", "\ufdd1", "\ufdd2"
_SLOT = re.compile(f"[{_OPEN}{_OPEN_BLOCK}]([0-9]+){_CLOSE}")
_BLOCK_SLOT = re.compile(f"{_OPEN_BLOCK}[0-9]+{_CLOSE}")
_RESERVED = re.compile(f"[{_OPEN}-{_CLOSE}]")
_CALLOUT = re.compile(r"\[!([\w-]++)[^\]\n]*+\][-+]?[ \t]*(.*)\n?")
_TASK = re.compile(r"\[([ xX])\] ")
_BLOCK_ID = re.compile(r" \^[\w-]+$", re.MULTILINE)
_PICTURE_SIZE = re.compile(r"([0-9]{1,4})(?:x[0-9]+)?")

_EMBEDS_AT_MOST = 20
_HTML_FOR_LINKS = 16 * limits.PAGE_CHARACTERS
"""Room for a page of nothing but links. Past it, as with long ids and titles, a link is only its words."""
_ROOM_FOR_A_CHARACTER, _SPARE_ROOM = 20, 2_000
"""A few characters can refer to a long address, so a text has only so much room for its links to other sites."""

Embed = Callable[[Page], str]
"""The table's version of a page. A game master reads its secrets where they can be revealed: on the page itself."""


class Renderer:
    def __init__(self, guide: Guide, source: Source, embed: Embed | None = None) -> None:
        self._guide, self._source, self._embed = guide, source, embed
        self._slots: list[str] = []
        self._embeds = self._embedded_characters = self._slot_characters = 0

    def page(self, parts: Parted) -> str:
        """A game master's has each secret passage marked and numbered."""
        if not self._guide.seat.is_gm:
            return self.text(parts.table)
        pieces, at = [], 0
        for number, passage in enumerate(parts.passages):
            pieces += [_plain(parts.text[at : passage.start]), self._secret(parts, passage, number)]
            at = passage.end
        return self._render("".join([*pieces, _plain(parts.text[at:])]))

    def text(self, text: str) -> str:
        return self._render(_plain(text))

    def _render(self, text: str, *, is_inline: bool = False) -> str:
        if is_inline and text.replace(" ", "").isalnum():
            return text
        text = replaced(text, ((link, self._link(link, text)) for link in self._guide.links_in(text)))
        return parse_with(self._guide.workers, _as_html, text, self._slots, is_inline)

    def _slot(self, html: str, *, is_block: bool = False) -> str:
        self._slots.append(html)
        self._slot_characters += len(html)
        number = f"{len(self._slots) - 1}{_CLOSE}"
        return f"\n\n{_OPEN_BLOCK}{number}\n\n" if is_block else _OPEN + number

    def _secret(self, parts: Parted, passage: Passage, number: int) -> str:
        if passage.form == "front matter":
            inside = escape(parts.source(passage).strip().strip("-+.").strip())
            html = f'<details class="front-matter"><summary>Front matter</summary><pre>{inside}</pre></details>'
            return self._slot(html, is_block=True)
        words = _plain(parts.words(passage))
        is_block = passage.form == "callout" or "\n" in parts.source(passage)
        tag, inside = "aside" if is_block else "span", self._render(words, is_inline=not is_block)
        return self._slot(f'<{tag} class="secret" data-passage="{number}">{inside}</{tag}>', is_block=is_block)

    def _link(self, link: Link, text: str) -> str | None:
        guide = self._guide
        if not link.is_live:
            return None if guide.seat.is_gm else guide.respelled(link, self._source, text)
        if link.is_definition:
            return ""
        if self._slot_characters > _HTML_FOR_LINKS:
            return self._slot(escape(words_of(link)))
        if link.is_embed and link.is_file:
            return self._slot(self.picture(link))
        lead = guide.follow(link, self._source)
        if lead and link.is_embed and self._has_room_to_embed():
            return self._embedded(lead.page, link, text)
        if link.is_embed and not (lead or guide.seat.is_gm):
            return ""
        if not (lead or guide.seat.is_gm) and self._source.vouches_for(link) and link.words_without_its_file == "":
            return ""
        if link.words:
            words = self._render(link.words, is_inline=True)
        else:
            own = link.heading if guide.seat.is_gm else ""
            words = escape(
                lead.page.name if lead and lead.is_renamed else link.name or own or (lead.page.name if lead else "")
            )
        if lead:
            return self._slot(self.anchor(lead.page, words, link.heading if guide.seat.is_gm else ""))
        if not (guide.seat.is_gm or link.words is None):
            # As in the text that they are given, nothing shows that it was a link.
            return self._slot(words)
        return self._slot(
            f'<span class="unwritten" data-title="{escape(link.name[: limits.NAME_CHARACTERS])}">{words}</span>'
        )

    def anchor(self, page: Page, words: str, heading: str = "") -> str:
        look = ' class="hidden-page"' if self._guide.seat.is_gm and page.readers == () else ""
        at = f' data-heading="{escape(heading)}"' if heading else ""
        return f'<a{look} data-page="{escape(page.id)}"{at}>{words}</a>'

    def picture(self, link: Link) -> str:
        """Of a file that the campaign doesn't hold there is only the name, which is the game master's."""
        if file := self._guide.picture(link, self._source):
            id, words = file.partition(".")[0], self._guide.caption(link)
            size = _PICTURE_SIZE.fullmatch(words)
            return self.image(id, f'alt="" width="{size[1]}"' if size else f'alt="{escape(words)}"')
        return f'<span class="unwritten">{escape(link.name)}</span>' if self._guide.seat.is_gm else ""

    def image(self, id: str, attributes: str) -> str:
        src = f"/api/campaigns/{self._guide.seat.campaign}/pictures/{id}?size=small"
        return f'<img src="{src}" {attributes} data-picture="{id}">'

    def _has_room_to_embed(self) -> bool:
        has_room = self._embeds < _EMBEDS_AT_MOST and self._embedded_characters < limits.PAGE_CHARACTERS
        return has_room and self._embed is not None

    def _embedded(self, page: Page, link: Link, text: str) -> str:
        """Only a line of its own has room for another page, and that page's own embeds stay links."""
        assert self._embed
        title = self.anchor(page, escape(page.name))
        if text[link.start - 1 : link.start].strip("\n") or text[link.end : link.end + 1].strip("\n"):
            return self._slot(title)
        whole = self._embed(page)
        self._embeds += 1
        self._embedded_characters += len(whole)
        inner = type(self)(self._guide, Source.of(page.revision_for(self._guide.seat), page.writing))
        html = inner.text(_section(whole, link.heading))
        return self._slot(f'<section class="embed"><header>{title}</header>{html}</section>', is_block=True)


def _as_html(text: str, slots: list[str], is_inline: bool) -> str:
    render = _markdown.renderInline if is_inline else _markdown.render
    html: str = render(text, {"slots": slots, "room": _ROOM_FOR_A_CHARACTER * len(text) + _SPARE_ROOM})
    return _SLOT.sub("", html) if _CLOSE in html else html


def _plain(text: str) -> str:
    return _RESERVED.sub("\ufffd", marks_unescaped(text))


def _section(text: str, heading: str) -> str:
    """What stands under a heading, or all of the text if it has no such heading."""
    found = heading and re.search(rf"^(#+) +{re.escape(heading)} *$", text, re.MULTILINE | re.IGNORECASE)
    if not found:
        return text
    following = re.compile(rf"^#{{1,{len(found[1])}}} ", re.MULTILINE).search(text, found.end())
    return text[found.start() : following.start() if following else None]


def _shape_blocks(state: StateCore) -> None:
    """Callouts, tasks, and slots that hold blocks, before the words in them are parsed."""
    tokens = state.tokens
    for index, token in enumerate(tokens):
        if token.type == "inline" and index > 0 and tokens[index - 1].type == "paragraph_open":
            token.content = _BLOCK_ID.sub("", token.content)
            holder = tokens[index - 2]
            if _BLOCK_SLOT.fullmatch(token.content):
                tokens[index - 1].hidden = tokens[index + 1].hidden = True
            elif holder.type == "blockquote_open" and (callout := _CALLOUT.match(token.content)):
                holder.attrSet("class", "callout")
                title = callout[2].strip() or callout[1].capitalize()
                token.content = f"**{title}**\n{token.content[callout.end() :]}".strip()
            elif holder.type == "list_item_open" and (task := _TASK.match(token.content)):
                token.content = f"{'☐' if task[1] == ' ' else '☑'} {token.content[task.end() :]}"
        elif style := token.attrs.pop("style", None):
            # The pages allow no inline style.
            token.attrSet("class", str(style).replace("text-align:", "align-"))


def _filling(rule: str) -> Callable[..., str]:
    """Slots are filled where text goes, and never in an attribute."""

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
    """It becomes a link, since loading it would tell its host who is reading."""
    token = tokens[index]
    token.attrs["href"] = token.attrs["src"]
    opening = _link_out(renderer, tokens, index, options, env)
    return f"{opening}{escape(token.content or str(token.attrs['src'])[: limits.NAME_CHARACTERS])}</a>"


_markdown = new_parser(breaks=True)
_markdown.validateLink = lambda url: ELSEWHERE.match(url) is not None  # type: ignore[method-assign]
_markdown.core.ruler.after("block", "shape_blocks", _shape_blocks)
_markdown.add_render_rule("link_open", _link_out)
_markdown.add_render_rule("image", _picture_elsewhere)
for _rule in ("text", "code_inline", "code_block", "fence"):
    _markdown.add_render_rule(_rule, _filling(_rule))
