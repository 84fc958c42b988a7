"""The pages at one moment, and where a link leads for one seat. To a player, a hidden page is no page."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from campaign.problems import NotFound
from campaign.worker_pool import Workers
from campaign.world.link_parser import links_in
from campaign.world.links import Link, as_prose, key, linkable, replaced, title_key
from campaign.world.namesakes import Claim, FilesOfAName, PagesOfAName
from campaign.world.outline import Part
from campaign.world.texts import LOST, Body
from events.seat import Seat
from events.store.log import END
from events.world import PICTURE_FILE, Writing
from projections.pictures import Attachment
from projections.state import State
from projections.world import Page, includes

_SPARE_ROOM = 50_000


def no_such_page() -> NotFound:
    return NotFound("There is no such page. It may have been removed or undone. Look in the list of pages.")


class PageIndex:
    """The pages and attachments at one moment, indexed by name."""

    def __init__(self, pages: Mapping[str, Page], attachments: Mapping[str, Attachment]) -> None:
        self.pages, self.attachments = pages, attachments

    @classmethod
    def of(cls, state: State) -> "PageIndex":
        return cls(state[Page], state[Attachment])

    @cached_property
    def attached(self) -> Mapping[str, list[Attachment]]:
        """The attachments, by the key of each one's file name without its folder."""
        named: defaultdict[str, list[Attachment]] = defaultdict(list)
        for attachment in self.attachments.values():
            named[key(posixpath.basename(attachment.id))].append(attachment)
        return named

    @cached_property
    def in_order(self) -> list[Page]:
        return in_order(self.pages.values())

    @cached_property
    def former_names(self) -> set[str]:
        return {title_key(former.title) for page in self.pages.values() for former in page.former_titles}

    @cached_property
    def by_name(self) -> Mapping[str, list[Page]]:
        named: defaultdict[str, list[Page]] = defaultdict(list)
        for page in self.pages.values():
            for name in names_of(page):
                named[name].append(page)
        return named


def in_order(pages: Iterable[Page]) -> list[Page]:
    return sorted(pages, key=lambda page: (key(page.writing.heading.title), page.id))


def names_of(page: Page) -> set[str]:
    """Return the keys of every name that may mean a page: its title, aliases and former titles."""
    heading = page.writing.heading
    names = {title_key(heading.title)}
    if heading.aliases or page.former_titles:
        names.update(map(title_key, (*heading.aliases, *(former.title for former in page.former_titles))))
    return names


class Source(NamedTuple):
    """Where a link was written, which its meaning depends on besides its own words."""

    revision: int
    page: str | None = None
    folder: str = ""
    trusted_links: Collection[str] | None = None

    @classmethod
    def of(cls, revision: int, writing: Writing) -> "Source":
        trusted_links = None if writing.vouched is None else frozenset(writing.vouched)
        return cls(revision, writing.page, writing.heading.folder, trusted_links)

    def trusts(self, link: Link) -> bool:
        """Whether a game master wrote a link. One that a player typed holds no secret, and may not discover one."""
        return self.trusted_links is None or link.target in self.trusted_links


class Destination(NamedTuple):
    page: Page
    is_renamed: bool = False


class LinkResolver:
    """Resolves links in a page index for one seat, among only the pages that it may read."""

    def __init__(
        self,
        page_index: PageIndex,
        seat: Seat,
        workers: Workers | None = None,
        body_of: Callable[[Page], Body] = lambda _: LOST,
    ) -> None:
        """A server passes `workers`, to parse the texts that are thick with markup.

        Without `body_of`, no page is known to have a heading.
        """
        self.page_index, self.seat, self.workers, self.body_of = page_index, seat, workers, body_of
        self._pages_named: dict[tuple[str, bool], PagesOfAName] = {}
        self._files_named: dict[str, FilesOfAName] = {}
        self._destinations: dict[tuple[str, str, int, bool], Destination | None] = {}
        self._parsed: tuple[str, list[Link]] = "", []

    def pages(self) -> list[Page]:
        """List the pages that the seat may read, by title."""
        every, seat = self.page_index.in_order, self.seat
        return list(every) if seat.is_gm else [it for it in every if it.readers is None or seat.is_among(it.readers)]

    def page(self, id: str) -> Page:
        if (page := self.page_index.pages.get(id)) is None or not page.is_read_by(self.seat):
            raise no_such_page()
        return page

    def links_in(self, text: str) -> list[Link]:
        """Parse a text's links. The longest text's are cached, since one read asks about it several times."""
        if "[" not in text:
            return []
        if len(text) < len(self._parsed[0]):
            return links_in(text, self.workers)
        if text != self._parsed[0]:
            self._parsed = text, links_in(text, self.workers)
        return self._parsed[1]

    def leads_to(self, page: Page, target: str, source: Source) -> bool:
        named = self.page_index.by_name.get(name := title_key(target), ())
        if len(named) == 1 and named[0] is page and title_key(page.name) == name:
            return True
        destination = self.follow(Link(0, 0, target), source)
        return destination is not None and destination.page is page

    def table_of(self, page: Page) -> str:
        """Return the table's version of a page's text."""
        return self.body_of(page).table.text

    def part(self, page: Page, heading: str) -> Part | None:
        """Find a heading or a block in the table's version of a page, where a secret one is simply missing."""
        return self.body_of(page).table.outline(self.workers).find(heading)

    def heading(self, link: Link, destination: Destination | None, source: Source) -> str:
        """Return the heading that a link names, or an empty string if this seat may not know of it."""
        if self.seat.is_gm or not link.heading:
            return link.heading
        return (
            link.heading
            if destination and (not source.trusts(link) or self.part(destination.page, link.heading))
            else ""
        )

    def follow(self, link: Link, source: Source) -> Destination | None:
        """Return where a link leads for this seat.

        For a player, an embed of a part that they can't read leads nowhere.
        """
        destination = self._follow(link, source)
        is_of_a_part = link.is_embed and link.heading and not self.seat.is_gm
        return None if destination and is_of_a_part and not self.part(destination.page, link.heading) else destination

    def _follow(self, link: Link, source: Source) -> Destination | None:
        if not link.target:
            own = self.page_index.pages.get(source.page or "")
            return Destination(own) if own and own.is_read_by(self.seat) else None
        # A player who could try aliases, folders and old titles would learn which are right.
        is_trusted = self.seat.is_gm or source.trusts(link)
        if (asked := (link.target, source.folder, source.revision, is_trusted)) not in self._destinations:
            self._destinations[asked] = self._destination(link, source, is_trusted)
        return self._destinations[asked]

    def _destination(self, link: Link, source: Source, is_trusted: bool) -> Destination | None:
        for name in filter(self.page_index.by_name.__contains__, map(title_key, (link.target, link.name))):
            if (name, is_trusted) not in self._pages_named:
                self._pages_named[name, is_trusted] = PagesOfAName(self._claims(name, is_trusted), by_folder=is_trusted)
            if claim := self._pages_named[name, is_trusted].meant(link.target, source.folder, source.revision):
                return Destination(claim.page, claim.by == "former title")
        return None

    def _claims(self, name: str, is_trusted: bool) -> Iterator[Claim]:
        for page in self.page_index.by_name[name]:
            if not page.is_read_by(self.seat):
                continue
            if title_key(page.name) == name:
                yield Claim(page, "title", max((former.until for former in page.former_titles), default=0))
                continue
            formers = [former for former in page.former_titles if title_key(former.title) == name]
            for former in formers:
                if is_trusted or includes(former.told, self.seat):
                    yield Claim(page, "former title", former.until)
            if is_trusted and (not formers or name in map(title_key, page.writing.heading.aliases)):
                yield Claim(page, "alias")

    def picture(self, link: Link, source: Source) -> str | None:
        """The file that an embed shows. Nobody can guess an id, but a player could guess the name in a vault."""
        if not (link.is_embed and link.is_file and link.is_live and (source.page or source.revision == END)):
            return None
        if source.trusts(link) and (name := key(link.name)) in self.page_index.attached:
            if name not in self._files_named:
                self._files_named[name] = FilesOfAName(self.page_index.attached[name])
            return self._files_named[name].meant(link.target, source.folder).file
        return link.name if PICTURE_FILE.fullmatch(link.name) else None

    def caption(self, link: Link) -> str:
        """Return a picture's caption, unless an editor filled in the file's name, which is the game master's."""
        words = as_prose(link.words or "")
        return (
            "" if any(key(link.name.rpartition(".")[0]) in each for each in (key(words), words.casefold())) else words
        )

    def linked(self, text: str, source: Source) -> list[Page]:
        destinations = (self.follow(link, source) for link in self.links_in(text) if link.target and link.is_live)
        return list({destination.page.id: destination.page for destination in destinations if destination}.values())

    def spell(self, text: str, source: Source) -> str:
        """The text with its links as this seat may read them."""
        return replaced(text, self.respellings(text, source))

    def respellings(self, text: str, source: Source) -> Iterator[tuple[Link, str | None]]:
        """Yield each link with its text for this seat, or with None if that is unchanged.

        Short links to a long title could make a text many times as long, so past a budget they lead nowhere.
        """
        room = len(text) + _SPARE_ROOM
        for link in self.links_in(text):
            spelling = self.respelled(link, source, text, follows=room > 0)
            room -= len(spelling) - (link.end - link.start) if spelling else 0
            yield link, spelling

    def respelled(self, link: Link, source: Source, text: str, *, follows: bool = True) -> str | None:
        """Return a link's text as this seat may read it, or None if it stands as it was written."""
        destination = self.follow(link, source) if follows and link.is_live and not link.is_definition else None
        bar = "\\|" if "\\|" in text[link.start : link.end] else "|"
        if self.seat.is_gm:
            if not (destination and destination.is_renamed and self._may_spell_out(destination.page, source)):
                return None
            place = linkable(destination.page.name) + (f"#{link.heading}" if link.heading else "")
            return _wiki(place, link.words, bar, is_embed=link.is_embed)
        if link.in_code and not _names_a_page(text[link.start : link.end]):
            return None
        if file := self.picture(link, source):
            embed = _wiki(file, " ".join(re.sub(r"[\[\]]", "", self.caption(link)).split()), bar, is_embed=True)
            return None if embed == text[link.start : link.end] else embed
        words = self.spell(link.words, source) if link.words and "[" in link.words else link.words
        if destination is None:
            if not source.trusts(link) and words == link.words:
                return None
            if link.is_embed or link.is_definition:
                return ""
            if link.is_file and not link.words_without_its_file:
                return ""
            return f"[[{link.name}]]" if words is None and link.name else words or ""
        # A heading may be in a secret passage, and an alias is in the front matter.
        heading = self.heading(link, destination, source)
        is_plain = key(link.target) == key(destination.page.name) or (heading and not link.target)
        if link.is_wiki and is_plain and heading == link.heading and words == link.words:
            return None
        is_by_title = title_key(destination.page.name) in (title_key(link.name), title_key(link.target))
        if words is None and link.target and not (is_by_title or destination.is_renamed):
            words = link.name
        names = [destination.page.name, *filter(None, heading.split("#"))]
        return _wiki("#".join(map(linkable, names)), words, bar, is_embed=link.is_embed)

    def _may_spell_out(self, renamed: Page, source: Source) -> bool:
        """Whether a page's new title may go into a text that could be saved again: it must be unique and no secret."""
        own = self.page_index.pages.get(source.page or "")
        is_safe = renamed.readers is None or (own is not None and own.readers == ())
        return is_safe and len(self.page_index.by_name[title_key(renamed.name)]) == 1


def _names_a_page(code: str) -> bool:
    """Whether something in code that is written like a link is more than `a[0](b)`."""
    return "[[" in code or ".md" in code or code.count("](") > 1


def _wiki(place: str, words: str | None, bar: str, *, is_embed: bool) -> str:
    return f"{'!' * is_embed}[[{place}{bar + words if words else ''}]]"
