"""A page as HTML for one seat, with its links, pictures, embeds and secret passages."""

import re
from collections.abc import Iterable
from html import escape
from itertools import groupby

from campaign import limits
from campaign.world.footnotes import MARK
from campaign.world.link_parser import parse_with
from campaign.world.links import Link, replaced, words_of
from campaign.world.markdown_html import RESERVED, as_html, plain_html, slot
from campaign.world.outline import cut_out
from campaign.world.page_index import LinkResolver, Source
from campaign.world.secrets import Parted, Passage, marks_unescaped
from projections.world import Page

_PICTURE_SIZE = re.compile(r"([0-9]{1,4})(?:x[0-9]+)?")
_MARGIN = re.compile(r"^(?:[ \t>]|[-+*] |\d{1,9}[.)] )*+\Z", re.MULTILINE)
_END_OF_A_LINE = re.compile(r"[ \t]*+$", re.MULTILINE)

_WIDEST_MARGIN = 100
_EMBEDS_AT_MOST = 20
_HTML_FOR_LINKS = 16 * limits.PAGE_CHARACTERS
"""The budget for links' HTML: enough for a page of only links. Past it, as with long titles, a link is plain words."""


class Renderer:
    unfolds = False
    """Whether callouts that fold are always open, as on paper."""

    def __init__(self, guide: LinkResolver, source: Source, *, embeds: bool = False) -> None:
        self._guide, self._source, self._may_embed = guide, source, embeds
        self._slots: list[str] = []
        self._embeds = self._embedded_characters = self._slot_characters = 0

    def page(self, parts: Parted) -> str:
        """Render a page. For a game master, each secret passage is marked and numbered."""
        if not self._guide.seat.is_gm:
            return self.text(parts.table)
        pieces, at = [], 0
        for number, passage in enumerate(parts.passages):
            pieces += [_plain(parts.text[at : passage.start]), self._secret(parts, passage, number)]
            at = passage.end
        return self._render("".join([*pieces, _plain(parts.text[at:])]))

    def text(self, text: str, anchor: str = "") -> str:
        return self._render(_plain(text), anchor=anchor)

    def blocks(self, blocks: Iterable[str]) -> str:
        """Render blocks of Markdown, none of which reaches into the next. Those with no markup skip the parser."""
        runs = groupby(((block, plain_html(block)) for block in blocks), lambda each: each[1] is None)
        return "".join(
            self.text("\n\n".join(block for block, _ in run)) if is_marked else "".join(html or "" for _, html in run)
            for is_marked, run in runs
        )

    def _render(self, text: str, *, is_inline: bool = False, anchor: str = "") -> str:
        if is_inline and text.replace(" ", "").isalnum():
            return text
        text = replaced(text, ((link, self._link(link, text)) for link in self._guide.links_in(text)))
        return parse_with(self._guide.workers, as_html, text, self._slots, is_inline, self.unfolds, anchor)

    def _slot(self, html: str, *, is_block: bool = False) -> str:
        self._slots.append(html)
        self._slot_characters += len(html)
        return slot(len(self._slots) - 1, is_block=is_block)

    def _secret(self, parts: Parted, passage: Passage, number: int) -> str:
        if passage.form == "front matter":
            inside = escape(parts.source(passage).strip().strip("-+.").strip())
            html = f'<details class="front-matter"><summary>Front matter</summary><pre>{inside}</pre></details>'
            return self._slot(html, is_block=True)
        if passage.form == "bookkeeping":
            return ""
        words = _plain(parts.words(passage))
        # A secret footnote goes by its label, so that the others have the numbers that the table sees.
        words = MARK.sub(lambda mark: self._slot(f"<sup>{escape(mark['label'])}</sup>"), words)
        source = parts.source(passage)
        is_block = passage.form == "callout" or "\n" in source or (passage.form == "footnote" and "]: " in source)
        tag, inside = "aside" if is_block else "span", self._render(words, is_inline=not is_block)
        which = f' data-passage="{number}"' if passage.may_be_revealed else ""
        return self._slot(f'<{tag} class="secret"{which}>{inside}</{tag}>', is_block=is_block)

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
        destination = guide.follow(link, self._source)
        if destination and link.is_embed and self._has_room_to_embed():
            return self._embedded(destination.page, link, text)
        heading = guide.heading(link, destination, self._source)
        if link.is_embed and not (destination or guide.seat.is_gm):
            return ""
        if not (destination or guide.seat.is_gm) and self._source.trusts(link) and link.words_without_its_file == "":
            return ""
        if link.words:
            words = self._render(link.words, is_inline=True)
        else:
            name = destination.page.name if destination and destination.is_renamed else link.name
            words = escape(_with_its_heading(name, heading) or (destination.page.name if destination else heading))
        if destination:
            return self._slot(self.anchor(destination.page, words, heading))
        if not (guide.seat.is_gm or link.words is None):
            # As in the Markdown that a player is given, nothing shows that this was a link.
            return self._slot(words)
        return self._slot(
            f'<span class="unwritten" data-title="{escape(link.name[: limits.NAME_CHARACTERS])}">{words}</span>'
        )

    def anchor(self, page: Page, words: str, heading: str = "") -> str:
        look = ' class="hidden-page"' if self._guide.seat.is_gm and page.readers == () else ""
        at = f' data-heading="{escape(heading)}"' if heading else ""
        return f'<a{look} data-page="{escape(page.id)}"{at}>{words}</a>'

    def picture(self, link: Link) -> str:
        """Render an embedded picture. For a file that the campaign lacks, only the game master sees the name."""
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
        return has_room and self._may_embed

    def _embedded(self, page: Page, link: Link, text: str) -> str:
        """Render an embedded page, or only a link if it has no line to itself. That page's own embeds stay links."""
        title = self.anchor(page, escape(_with_its_heading(page.name, link.heading)), link.heading)
        margin = _MARGIN.search(text, max(0, link.start - _WIDEST_MARGIN), link.start)
        if not (margin and _END_OF_A_LINE.match(text, link.end)):
            return self._slot(title)
        # A game master reads its secrets where they can be revealed: on the page itself.
        words = self._guide.table_of(page)
        if link.heading:
            if (part := self._guide.part(page, link.heading)) is None:
                return self._slot(title)
            words = cut_out(words, part)
        self._embeds += 1
        self._embedded_characters += len(words)
        inner = type(self)(self._guide, Source.of(page.revision_for(self._guide.seat), page.writing))
        html = inner.text(words)
        embed = self._slot(f'<section class="embed"><header>{title}</header>{html}</section>', is_block=True)
        # Keep the embed inside the quote or the list item that it is in.
        return embed.replace("\n\n", "\n" + re.sub(r"[^>\t]", " ", margin[0]))


def _plain(text: str) -> str:
    return RESERVED.sub("\ufffd", marks_unescaped(text))


def _with_its_heading(name: str, heading: str) -> str:
    """Join a page's name and a heading for display, leaving out any block's id."""
    names = (name, *map(str.strip, heading.split("#")))
    return " › ".join(each for each in names if each and not each.startswith("^"))
