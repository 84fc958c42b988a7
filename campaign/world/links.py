"""How a link to another page is written, in both styles: `[[Title|words]]` and `[words](Title.md)`.

This is more lenient than CommonMark, since a link that is slightly wrong must still keep from players where it leads.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from urllib.parse import unquote

from msgspec import Struct
from msgspec.structs import replace

from campaign import limits
from campaign.markup import closers_in

_SCHEMES = r"(?i:https?://|mailto:)"
ELSEWHERE = re.compile(_SCHEMES)

_LONGEST_TARGET = 1300
"""Room for the longest folder and title."""

# Each pattern stops at the next sign that could begin it again, so no part of a text is read over and over.
_TITLE = r"""(?:\s++(?:"[^"]*+"|'[^']*+'|\([^()]*+\)))?"""
_WIKI = re.compile(r"\[\[((?:[^\[\]\n]++|\[[^\[\]\n]*+\]|\n(?!\n))++)\]\]")
_PLAIN_DESTINATION = re.compile(rf"\(\s*+(?:<[^<>\n]*+>|[^\s()<\\]++){_TITLE}\s*+\)")
_DEFINITION = re.compile(
    rf"^[ \t>]*+\[(?P<label>[^\[\]^\n][^\[\]\n]*+)\]:\s*+(?P<means><[^<>\n]*+>|\S++|.*?\.md){_TITLE}[ \t]*+$",
    re.MULTILINE,
)
_REFERENCE = re.compile(r"\[(?P<text>[^\[\]\n]++)\](?:\[(?P<of>[^\[\]\n]*+)\])?")
_LEADS_ELSEWHERE = re.compile(rf"\s*+<*+{_SCHEMES}")
_TRAILING_TITLE = re.compile(r"""\s("[^"]*+"|'[^']*+')\Z""")
_UNFIT_FOR_A_LINK = re.compile(r'[\[\]|#\\/:*?"<>]')
_FILE = re.compile(
    r"\.(png|jpe?g|webp|gif|svg|bmp|avif|hei[cf]|tiff?|psd|pdf|epub|docx?|xlsx?|pptx?|od[tsp]|rtf|txt|csv|json|html?"
    r"|zip|mp[34]|og[gv]|opus|wav|m4a|flac|3gp|webm|mov|mkv|canvas|base|excalidraw)\Z",
    re.IGNORECASE,
)


class Link(Struct, gc=False):
    start: int
    end: int
    target: str
    """A title, an alias or a path. It is empty in a link to a heading of the same page."""
    heading: str = ""
    words: str | None = None
    is_embed: bool = False
    is_wiki: bool = False
    is_definition: bool = False
    """Whether it is the line that says where `[words][label]` leads."""
    is_live: bool = True
    """Whether the parser takes it for a link. One that is escaped or in code leads nowhere."""
    in_code: bool = False
    """Whether it is plainly code, where `a[0](b)` gives nothing away."""

    @property
    def name(self) -> str:
        return self.target.rpartition("/")[2]

    @property
    def is_file(self) -> bool:
        return "." in self.target and _FILE.search(self.target) is not None

    @property
    def words_without_its_file(self) -> str | None:
        """The link's words, unless an editor filled them in with a file's name, which is the game master's."""
        if not self.is_file:
            return self.words
        return self.words if self.words and self.name.casefold() not in self.words.casefold() else ""


def key(name: str) -> str:
    """Normalize a name, so that names match whatever their case and spacing, and however their accents are composed."""
    # The name is cut short, since composing is quadratic in the length of a run of accents.
    return _key(name[:_LONGEST_TARGET])


@lru_cache(maxsize=2**16)
def _key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().replace("’", "'").split())


@lru_cache(maxsize=2**16)
def title_key(title: str) -> str:
    return key(linkable(title))


def linkable(title: str) -> str:
    """A title as a link spells it, and as a file is named on any system."""
    return " ".join(_UNFIT_FOR_A_LINK.sub(" ", title).split())


def replaced(text: str, replacements: Iterable[tuple[Link, str | None]]) -> str:
    """Put something else in place of each link, or with None leave it."""
    pieces, at = [], 0
    for link, new in replacements:
        if new is not None:
            pieces += [text[at : link.start], new]
            at = link.end
    return "".join([*pieces, text[at:]])


def as_prose(text: str) -> str:
    """Replace each link in a text with the words that it shows, which say nothing of where it leads."""
    return replaced(text, ((link, words_of(link)) for link in candidates_in(text)))


def words_of(link: Link) -> str:
    if link.is_embed or link.is_definition:
        return ""
    words = link.words_without_its_file
    return link.name if words is None else as_prose(words)


def candidates_in(text: str) -> list[Link]:
    """List all that is written like a link, in order. `parsing.links_in` tells which of these the parser accepts."""
    return list(_Scanner(text).links()) if "[" in text else []


def definitions_in(text: str) -> list[str]:
    """The lines that say where `[words][label]` leads, without their margins."""
    return (
        [text[found.start("label") - 1 : found.end()] for found in _DEFINITION.finditer(text)] if "]:" in text else []
    )


class _Scanner:
    def __init__(self, text: str) -> None:
        self._text = text
        self._closers = closers_in(text) if "](" in text else {}
        self._definitions: dict[int, Link | None] = {}
        self._defined: dict[str, Link | None] = {}
        for found in _DEFINITION.finditer(text) if "]:" in text else ():
            link = _leading_to(found["means"], *found.span())
            self._defined[key(found["label"])] = link
            self._definitions[found.start("label") - 1] = link and replace(link, words="", is_definition=True)

    def links(self) -> Iterator[Link]:
        text, at, floor = self._text, 0, 0
        while (at := text.find("[", at)) >= 0:
            link = self._link_at(at)
            if link is None or link.start < floor:
                # The words of a link that leads elsewhere may hold a picture from here.
                at += 1
                continue
            if at > floor and text[at - 1] == "!":
                link.start, link.is_embed = at - 1, True
            yield link
            at = floor = link.end

    def _link_at(self, at: int) -> Link | None:
        if definition := self._definitions.get(at):
            return definition
        if found := _WIKI.match(self._text, at):
            # In a table, the bar is written `\|`.
            place, bar, words = found[1].replace("\\|", "|").partition("|")
            target, _, heading = place.partition("#")
            return Link(at, found.end(), _path(target), _heading(heading), words.strip() if bar else None, is_wiki=True)
        closer = self._closers.get(at)
        if closer and (end := self._end_of_destination(closer + 1)):
            if _LEADS_ELSEWHERE.match(self._text, closer + 2):
                return None
            return _leading_to(self._text[closer + 2 : end - 1], at, end, self._text[at + 1 : closer])
        found = _REFERENCE.match(self._text, at) if self._defined else None
        if found and (meant := self._defined.get(key(found["of"] or found["text"]))):
            return replace(meant, start=at, end=found.end(), words=found["text"])
        return None

    def _end_of_destination(self, at: int) -> int | None:
        if not self._text.startswith("(", at):
            return None
        if found := _PLAIN_DESTINATION.match(self._text, at):
            return found.end()
        return self._closers[at] + 1 if at in self._closers else None


def _leading_to(destination: str, start: int, end: int, words: str | None = None) -> Link | None:
    if _LEADS_ELSEWHERE.match(destination):
        return None
    target, _, heading = _TRAILING_TITLE.sub("", destination.strip()).strip().strip("<>").partition("#")
    return Link(start, end, _path(unquote(re.sub(r"\\(\W)", r"\1", target))), _heading(unquote(heading)), words)


def _path(target: str) -> str:
    # The end is kept, since the folders are the game master's.
    target = target.strip()[-_LONGEST_TARGET:]
    return target[:-3] if target[-3:].lower() == ".md" else target


def _heading(heading: str) -> str:
    return heading.strip().strip("#")[: limits.NAME_CHARACTERS]
