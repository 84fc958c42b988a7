"""Finding a text's links to other pages, in both styles: `[[Title|words]]` and `[words](Title.md)`."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from campaign.world.secrets import CODE

ELSEWHERE = re.compile(r"https?://|mailto:", re.IGNORECASE)

_WORDS = r"(?:[^\[\]\\\n]|\\.|\n(?!\n)|\[[^\[\]\n]*+\])*+"
_TITLE = r"""(?:\s++(?:"[^"]*+"|'[^']*+'|\([^()]*+\)))?"""
_WIKI = r"(?P<bang>!?)\[\[(?P<wiki>(?:[^\[\]\n]|\[[^\[\]\n]*+\]|\n(?!\n))++)\]\]"
_INLINE = rf"(?P<mark>!?)\[(?P<words>{_WORDS})\]\((?P<to>\s*<[^<>\n]*+>{_TITLE}\s*|(?:[^()\\]|\\.|\([^()]*+\))*+)\)"
_DEFINITION = rf"^[ \t>]*+\[(?P<label>[^\[\]^\n][^\[\]\n]*+)\]:\s*+(?P<means><[^<>\n]*+>|\S++|.*?\.md){_TITLE}[ \t]*$"
_REFERENCE = r"(?P<sign>!?)\[(?P<text>[^\[\]\n]++)\](?:\[(?P<of>[^\[\]\n]*+)\])?"
_LINKS = re.compile(rf"(?=[!\[])(?:{_WIKI}|{_INLINE})")
_LINKS_AND_REFERENCES = re.compile(rf"{_WIKI}|{_INLINE}|{_DEFINITION}|{_REFERENCE}", re.MULTILINE)
_DEFINITIONS = re.compile(_DEFINITION, re.MULTILINE)
_CODE = re.compile(CODE, re.MULTILINE)
_TRAILING_TITLE = re.compile(r"""\s("[^"]*"|'[^']*')\Z""")
_UNFIT_FOR_A_LINK = re.compile(r'[\[\]|#\\/:*?"<>]')
_FILE = re.compile(r"\.(png|jpe?g|webp|gif|svg|bmp|avif|hei[cf]|pdf|mp[34]|ogg|wav|m4a|flac|webm|mov|canvas)\Z", re.I)


class Link(NamedTuple):
    start: int
    end: int
    target: str
    """A title, an alias or a path. It is empty in a link to a heading of the same page."""
    heading: str = ""
    words: str | None = None
    is_embed: bool = False
    is_wiki: bool = False
    in_code: bool = False
    is_definition: bool = False
    """The line that says where `[words][label]` leads."""

    @property
    def name(self) -> str:
        return self.target.rpartition("/")[2]

    @property
    def is_file(self) -> bool:
        return _FILE.search(self.target) is not None


@lru_cache(maxsize=2**16)
def key(name: str) -> str:
    """Names match whatever their case and spacing, and however a system composes their accents."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().replace("’", "'").split())


def links_in(text: str) -> list[Link]:
    if "[" not in text:
        return []
    links = list(_scan(text))
    if links and ("`" in text or "~~~" in text):
        spans = (found.span() for found in _CODE.finditer(text))
        start, end = -1, -1
        for index, link in enumerate(links):
            while end <= link.start:
                start, end = next(spans, (len(text), len(text)))
            if start <= link.start:
                links[index] = link._replace(in_code=True)
    return links


def rewritten(text: str, links: list[Link], rewrite: Callable[[Link], str | None]) -> str:
    """Put something else in place of each link, or with None leave it."""
    pieces, at = [], 0
    for link in links:
        if (new := rewrite(link)) is not None:
            pieces += [text[at : link.start], new]
            at = link.end
    return "".join([*pieces, text[at:]])


def as_prose(text: str) -> str:
    """Each link as the words that it shows, which say nothing of where it leads."""

    def words(link: Link) -> str:
        if link.is_embed or link.is_definition:
            return ""
        return link.name if link.words is None else as_prose(link.words)

    return rewritten(text, links_in(text), words)


@lru_cache(maxsize=2**16)
def title_key(title: str) -> str:
    return key(linkable(title))


def linkable(title: str) -> str:
    """A title as a link spells it, and as a file is named on any system."""
    return " ".join(_UNFIT_FOR_A_LINK.sub(" ", title).split())


def _scan(text: str) -> Iterator[Link]:
    definitions = _DEFINITIONS.finditer(text) if "]:" in text else ()
    defined = {key(found["label"]): found["means"] for found in definitions}
    pattern, at = _LINKS_AND_REFERENCES if defined else _LINKS, 0
    while found := pattern.search(text, at):
        link = _link(found, defined)
        # The words of a link that leads elsewhere may hold a picture from here.
        at = found.end() if link else found.start() + 1
        if link:
            yield link


def _link(found: re.Match[str], defined: dict[str, str]) -> Link | None:
    if inside := found["wiki"]:
        # In a table, the bar is written `\|`.
        place, bar, words = inside.replace("\\|", "|").partition("|")
        target, _, heading = place.partition("#")
        said = words.strip() if bar else None
        return Link(*found.span(), _path(target), heading.strip(), said, bool(found["bang"]), is_wiki=True)
    if found["to"] is not None:
        return _to(found, found["to"], found["words"], is_embed=bool(found["mark"]))
    if found["label"]:
        link = _to(found, found["means"], "", is_embed=False)
        return link and link._replace(is_definition=True)
    means = defined.get(key(found["of"] or found["text"]))
    return _to(found, means, found["text"], is_embed=bool(found["sign"])) if means else None


def _to(found: re.Match[str], destination: str, words: str, *, is_embed: bool) -> Link | None:
    destination = _TRAILING_TITLE.sub("", destination.strip()).strip().strip("<>")
    if ELSEWHERE.match(destination):
        return None
    target, _, heading = destination.partition("#")
    return Link(*found.span(), _path(unquote(re.sub(r"\\(\W)", r"\1", target))), unquote(heading), words, is_embed)


def _path(target: str) -> str:
    target = target.strip()
    return target[:-3] if target[-3:].lower() == ".md" else target
