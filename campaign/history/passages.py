"""Whole passages of Markdown: a note inside a recap, and a recap as plain text."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from campaign.history.markdown import LINK, MENTION, UNRINGING
from campaign.markup import new_parser

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

_PAGE_LINK = re.compile(r"!?\[\[(?:[^\[\]|\n]*\|)?([^\[\]\n]*)\]\]")
_HEADING = re.compile(r"^( {0,3})#{1,3}(?= )", re.MULTILINE)
_FENCE = re.compile("```|~~~")
_OUT_OF_BOUNDS = re.compile(r"(?P<escaped>\\.)|<(?=[^\s=])|(?<=!)\[(?!\[)|(?<!\])\](?=:)")
"""What a note must have escaped: HTML, a remote picture, and a link definition, which would reach other entries."""
_PICTURE_SIGN = re.compile(r"!(?=\[[^\[\]\n]*\]\()")


@cache
def _parser() -> "MarkdownIt":
    return new_parser().disable("reference")


def contained(note: str, *, links_pages: bool) -> str:
    """Make a note safe inside a recap: it keeps its Markdown, but none reaches past its end or passes for a heading."""
    text = "\n".join(line.rstrip() for line in note.strip().splitlines())
    text = _HEADING.sub(r"\1####", text if links_pages else _PAGE_LINK.sub(r"\1", text))
    parts = LINK.split(_PICTURE_SIGN.sub("", text))
    text = "".join(MENTION.sub("%40", part) if index % 2 else _bounded(part) for index, part in enumerate(parts))
    if _FENCE.search(text) and (last := _parser().parse(f"{text}\n\nend")[-1]).type == "fence":
        return f"{text}\n{last.markup}"
    return text


def _bounded(text: str) -> str:
    escaped = _OUT_OF_BOUNDS.sub(lambda found: found["escaped"] or f"\\{found[0]}", text)
    return escaped.replace("@", UNRINGING)


def quoted(markdown: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in markdown.splitlines())


def as_text(markdown: str) -> str:
    """Convert Markdown to plain text, for wherever it isn't rendered."""
    from markdown_it.tree import SyntaxTreeNode

    return "\n\n".join(_blocks(SyntaxTreeNode(_parser().parse(markdown)))) + "\n"


def _blocks(parent: "SyntaxTreeNode") -> Iterator[str]:
    for node in parent.children:
        match node.type:
            case "heading":
                words, rule = _words(node), {"h1": "=", "h2": "-"}.get(node.tag)
                yield f"{words}\n{rule * len(words)}" if rule else words
            case "bullet_list" | "ordered_list":
                items = enumerate(node.children, int(node.attrs.get("start", 1)))
                marked = (("•" if node.tag == "ul" else f"{number}.", _blocks(item)) for number, item in items)
                yield "\n".join(f"{mark} " + "\n".join(blocks).replace("\n", "\n  ") for mark, blocks in marked)
            case "blockquote":
                yield "\n".join(f"    {line}".rstrip() for line in "\n\n".join(_blocks(node)).splitlines())
            case "table":
                rows = (row for part in node.children for row in part.children)
                yield "\n".join(" · ".join(map(_words, row.children)) for row in rows)
            case _:
                yield "* * *" if node.type == "hr" else _words(node).rstrip()


def _words(node: "SyntaxTreeNode") -> str:
    if node.type.endswith("break"):
        return "\n"
    words = "".join(map(_words, node.children)) if node.children or not node.token else node.content
    return f"{words} ({node.attrs['href']})" if node.type == "link" and node.markup != "autolink" else words
