"""The world as one seat reads it. Every way out of a page passes through here."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping
from functools import cached_property, partial
from itertools import chain
from typing import TYPE_CHECKING

from attrs import define, evolve

from campaign.history.paging import matches
from campaign.wire.history import LogQuery
from campaign.wire.world import Contents, HiddenName, PageRead, PageTitle
from campaign.world.cache import PageCache
from campaign.world.links import Link, as_prose, key, title_key
from campaign.world.page_index import LinkResolver, PageIndex, Source, names_of
from campaign.world.search_index import BLANK, Gist
from campaign.world.secrets import marks_escaped, marks_unescaped, split_secrets
from campaign.world.texts import Body, Reading, require_text
from events.seat import Seat, Standpoint, seats_among, table_of, viewer
from events.store.log import END, Log
from projections.pictures import Attachment
from projections.state import State
from projections.story import Goal
from projections.world import Page

if TYPE_CHECKING:
    from campaign.world.rendering import Renderer


@define(slots=False)
class Reader:
    """Reads pages for one seat, leaving out all that it may not know."""

    log: Log
    page_cache: PageCache
    guide: LinkResolver
    cast: Mapping[str, bool]
    """Whether the table can see each character."""
    goals: Container[str] | None
    """The goals that the seat may know a page to belong to, or None for any."""
    table: Seat | None = None
    """For a game master: a seat that knows all that is known to the current party, and to those merged into it."""

    def __attrs_post_init__(self) -> None:
        self.guide.body_of = partial(self.page_cache.body, self.log)

    @property
    def seat(self) -> Seat:
        return self.guide.seat

    @cached_property
    def pages(self) -> list[Page]:
        return self.guide.pages()

    @cached_property
    def bodies(self) -> Mapping[str, Body]:
        return self.page_cache.bodies(self.log, self.pages)

    def gists(self) -> list[Gist]:
        """Return the gist of each of `pages`, in the same order."""
        gists = self.page_cache.gists.of(self.log, self.pages, self.guide.workers)
        return [gists.get(page.writing.digest, BLANK) for page in self.pages]

    def body(self, page: Page) -> Body:
        return self.page_cache.body(self.log, page)

    def readings(self) -> Iterable[tuple[Page, Reading]]:
        bodies = self.bodies
        if self.seat.is_gm:
            return zip(self.pages, [bodies[page.writing.digest].whole for page in self.pages], strict=True)
        return zip(self.pages, [bodies[page.writing.digest].table for page in self.pages], strict=True)

    def text(self, page: Page) -> str:
        return self.spelled(self.body(page), self.source(page))

    def retitled(self, page: Page, reading: Reading) -> Reading:
        """Return a reading with today's titles in its links, as the page shows them.

        A save puts those into the text, and that change must not give away a secret edit.
        """
        formers = self.guide.page_index.former_names
        if not formers or reading.targets.keys().isdisjoint(formers):
            return reading
        targets, source = (
            (to for name in reading.targets.keys() & formers for to in reading.targets[name]),
            self.source(page),
        )
        destinations = ((target, self.guide.follow(Link(0, 0, target), source)) for target in targets)
        return reading.retitled(
            {
                target: destination.page.name
                for target, destination in destinations
                if destination and destination.is_renamed
            }
        )

    def spelled(self, body: Body, source: Source) -> str:
        """Return a body's text as this seat may read it. It keeps its own line ends, unless something is rewritten."""
        plain = body.read_by(is_gm=self.seat.is_gm).text
        spelled = self.guide.spell(plain, source)
        if not self.seat.is_gm:
            return marks_unescaped(spelled)
        return body.note.text if spelled == body.parts.text else spelled

    def renderer(self, source: Source, *, embeds: bool = True) -> "Renderer":
        from campaign.world.rendering import Renderer

        return Renderer(self.guide, source, embeds=embeds)

    def preview(self, text: str) -> str:
        if self.seat.is_gm:
            return self.renderer(Source(END)).page(split_secrets(text))
        return self.renderer(Source(END, trusted_links=())).page(split_secrets(marks_escaped(text)))

    def looking_back(self, state: State, at: int) -> "Reader":
        """Return a reader of the pages in an earlier state.

        A page that is hidden now, or has taken back what it said then, is closed to players in the past too.
        """
        pages = state[Page]
        if not self.seat.is_gm:
            still = {page.id for page in self.pages if page.sealed_at <= at}
            pages = {id: page for id, page in pages.items() if id in still}
        return evolve(
            self,
            guide=LinkResolver(PageIndex(pages, state[Attachment]), self.seat, self.guide.workers),
            cast=cast_of(state, self.seat),
            goals=goals_of(state, self.seat),
        )

    def read(self, id: str) -> PageRead:
        page, seat = self.guide.page(id), self.seat
        heading, body, source = (
            page.writing.heading,
            require_text(self.body(page)),
            self.source(page),
        )
        links, backlinks = self.guide.linked(body.read_by(is_gm=seat.is_gm).text, source), self.backlinks(page)
        read = PageRead(
            id=id,
            title=heading.title,
            kind=heading.kind,
            text=self.spelled(body, source),
            html=self.renderer(source).page(body.parts),
            revision=page.revision_for(seat),
            links=[each.id for each in links],
            backlinks=[each.id for each in backlinks],
            titles={each.id: self.title(each) for each in (*links, *backlinks)},
            tags=heading.tags,
            may_write=page.is_written_by(seat),
            is_own=seat.is_gm or page.author == seat.id,
            open=page.open,
            hidden=page.readers == (),
            to=self._named_readers(page),
            character=self.subject(page),
            goal=self.goal(page),
            session=heading.session,
        )
        if seat.is_gm:
            read.folder, read.aliases, read.front_matter_tags = heading.folder, heading.aliases, body.tags
            read.author, read.names_hidden = page.author, tuple(self._hidden_names(body, source))
        return read

    def _named_readers(self, page: Page) -> tuple[str, ...]:
        """List the seats that a page was revealed to by name.

        A player isn't told of the others, and is told of themselves only if no table of theirs has the page.
        """
        if self.seat.is_gm:
            return seats_among(page.readers)
        return () if page.is_read_by(viewer(self.seat.standpoint)) else (self.seat.id,)

    def _hidden_names(self, body: Body, source: Source) -> Iterator[HiddenName]:
        """Yield the links whose words give away the title of a page that not all may read.

        Whoever can't follow a link still reads its words, which are the title unless others are given.
        """
        found = set[tuple[str, int | None]]()
        for link in self.guide.links_in(body.parts.text):
            destination = (
                self.guide.follow(link, source) if link.is_live and not (link.is_embed or link.is_definition) else None
            )
            if destination is None or destination.page.readers is None or destination.page.id == source.page:
                continue
            if link.words is None or title_key(destination.page.name) in title_key(as_prose(link.words)[:1000]):
                named = destination.page.id, body.parts.revealed_by(link.start)
                if named not in found:
                    found.add(named)
                    yield HiddenName(*named)

    def subject(self, page: Page) -> str | None:
        """Return the id of the character whom a page is about, if the seat may know of them."""
        character = page.writing.heading.character
        return character if character and is_subject_seen(self.log, self.seat, self.cast, character) else None

    def goal(self, page: Page) -> str | None:
        goal = page.writing.heading.goal
        return goal if self.goals is None or goal in self.goals else None

    def title(self, page: Page) -> PageTitle:
        heading = page.writing.heading
        if not self.seat.is_gm:
            return PageTitle(page.id, heading.title, heading.kind, to=self._named_readers(page))
        to = self._named_readers(page)
        is_elsewhere = len(to) < len(page.readers or ()) and not page.is_read_by(
            self.table or table_of(self.seat.party)
        )
        return PageTitle(
            page.id, heading.title, heading.kind, heading.folder, page.readers == (), to, elsewhere=is_elsewhere
        )

    def backlinks(self, page: Page) -> list[Page]:
        names, guide = names_of(page), self.guide

        def links_here(other: Page, reading: Reading) -> bool:
            source = self.source(other)
            targets = (target for name in reading.targets.keys() & names for target in reading.targets[name])
            links = (reading.live(to, guide.workers) for to in targets if guide.leads_to(page, to, source))
            return any(not link.heading or guide.follow(link, source) for link in chain.from_iterable(links))

        return [
            other
            for other, reading in self.readings()
            if not reading.targets.keys().isdisjoint(names) and other is not page and links_here(other, reading)
        ]

    def source(self, page: Page) -> Source:
        return Source.of(page.revision_for(self.seat), page.writing)

    def tags(self, page: Page) -> tuple[str, ...]:
        """Return a page's tags. Those in front matter and in secret passages are only for the game master."""
        tags, body = page.writing.heading.tags, self.bodies[page.writing.digest]
        return (*tags, *body.open_tags, *body.tags, *body.secret_tags) if self.seat.is_gm else (*tags, *body.open_tags)

    def contents(self) -> Contents:
        headings = [page.writing.heading for page in self.pages]
        return Contents(
            len(headings),
            kinds=_counted(heading.kind for heading in headings),
            tags=_counted(tag for page in self.pages for tag in set(self.tags(page))),
            folders=_counted(heading.folder for heading in headings if heading.folder and self.seat.is_gm),
        )


def cast_of(state: State, seat: Seat) -> dict[str, bool]:
    """Map each character to whether the table sees them: the party's, or for a game master the whole world's."""
    return {id: not each.hidden for id, each in (state.everyone() if seat.is_gm else state.characters).items()}


def goals_of(state: State, seat: Seat) -> set[str] | None:
    """Return the goals that a seat may know a page to belong to, or None for any.

    A page can be known beyond the party whose goal it belongs to.
    """
    return set(state[Goal]) if state.is_split and not seat.is_gm else None


def is_subject_seen(log: Log, seat: Seat, cast: Mapping[str, bool], character: str) -> bool:
    """Whether a seat knows of a character. A player knows of one who is retired or elsewhere only if their log does."""
    if seat.is_gm or character in cast:
        return seat.is_gm or cast[character]
    has_moved = seat.standpoint.stays != Standpoint().stays
    partings = matches(log, seat, LogQuery(character=character, kind=None if has_moved else "retire"), backwards=True)
    return next(partings, None) is not None


def _counted(names: Iterable[str]) -> dict[str, int]:
    return dict(sorted(Counter(names).items(), key=lambda count: key(count[0])))
