"""Listing and searching pages, and the notes beside them."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice

from campaign.history.paging import read_page
from campaign.history.terms import Search
from campaign.wire.history import LogQuery
from campaign.wire.world import NoteFound, Pages, PagesQuery
from campaign.world.links import as_prose, key
from campaign.world.reader import Reader
from campaign.world.search_index import Gist
from campaign.world.texts import Reading
from events.entry import searchable
from events.seat import Seat
from events.store.log import END, Log
from projections.state import State
from projections.world import Page

_EXCERPTS = 30
_NOTES = 30
_WORDS_BEFORE, _WORDS_AFTER = 8, 16
_MARKUP = re.compile(r"%%|==|\[![\w-]+\][-+]?|\[\^\w+\]:?|[*_`~]+|^[ \t]*(?:[>#-]+[ \t]*)+", re.MULTILINE)


def list_pages(reader: Reader, query: PagesQuery) -> Pages:
    """List the pages that match a query, by title. In a search, those whose titles match come first."""
    search = Search.of(query.search)
    words = search.words
    if query.search and query.search.strip() and not words:
        return Pages([], 0)
    pages = _narrowed(reader, _found(reader, search) if words else reader.pages, query)
    shown = pages[query.offset : query.offset + query.limit]
    titles = list(map(reader.title, shown))
    for reading, title in zip(_readings(reader, shown[:_EXCERPTS] if words else []), titles, strict=False):
        title.excerpt = excerpt(reading.prose, search)
    return Pages(titles, len(pages))


def _found(reader: Reader, search: Search) -> list[Page]:
    is_gm = reader.seat.is_gm
    found = [(page, _labels(page, gist, is_gm), gist) for page, gist in zip(reader.pages, _gists(reader), strict=True)]
    for word in sorted(search.words, key=len, reverse=True):
        found = [each for each in found if word in each[1] or each[2].has(word, is_gm=is_gm)]
    if search.phrases:
        read = zip(found, _readings(reader, [page for page, _, _ in found]), strict=True)
        found = [each for each, reading in read if search.has_its_phrases_in(each[1], searchable(reading.prose))]
    labelled, title = [each for each in found if search.matches(each[1])], " ".join(search.words)
    first = sorted(labelled, key=lambda each: (not each[1].startswith(f"{title}\n"), not each[1].startswith(title)))
    return list({page.id: page for page, _, _ in (*first, *found)}.values())


def _gists(reader: Reader) -> list[Gist]:
    """Return each page's gist, made afresh if it links to a renamed page, since it then shows the new title."""
    gists, pages = reader.gists(), reader.pages
    if formers := reader.guide.page_index.former_names:
        numbers = [number for number, gist in enumerate(gists) if not formers.isdisjoint(gist.targets.split("\n"))]
        for number, reading in zip(numbers, _readings(reader, [pages[each] for each in numbers]), strict=True):
            gists[number] = Gist(reading.words, open_tags=gists[number].open_tags)
    return gists


def _readings(reader: Reader, pages: list[Page]) -> list[Reading]:
    bodies, is_gm = reader.page_cache.bodies(reader.log, pages), reader.seat.is_gm
    return [reader.retitled(page, bodies[page.writing.digest].read_by(is_gm=is_gm)) for page in pages]


def _labels(page: Page, gist: Gist, is_gm: bool) -> str:
    heading = page.writing.heading
    return _searchable_labels(heading.title, heading.tags + gist.open_tags, heading.aliases if is_gm else ())


@lru_cache(maxsize=2**16)
def _searchable_labels(title: str, tags: tuple[str, ...], aliases: tuple[str, ...]) -> str:
    return searchable(f"{title}\n{' '.join((*tags, *aliases))}")


def _narrowed(reader: Reader, pages: list[Page], query: PagesQuery) -> list[Page]:
    if kind := query.kind:
        pages = [page for page in pages if key(page.writing.heading.kind) == key(kind)]
    if tag := query.tag:
        pages = [page for page in pages if key(tag) in map(key, reader.tags(page))]
    if query.folder:
        folder = key(query.folder.strip("/") + "/")
        pages = [
            page for page in pages if reader.seat.is_gm and key(page.writing.heading.folder + "/").startswith(folder)
        ]
    if query.character:
        pages = [page for page in pages if page.writing.heading.character == query.character and reader.subject(page)]
    if query.goal:
        pages = [page for page in pages if reader.goal(page) == query.goal]
    if query.session:
        pages = [page for page in pages if page.writing.heading.session == query.session]
    if query.own:
        pages = [page for page in pages if page.author == (None if reader.seat.is_gm else reader.seat.id)]
    return pages


def excerpt(prose: str, search: Search) -> str:
    """The words around the first hit, or the opening if only the title matched."""
    lines = _MARKUP.sub("", prose.replace("<br>", " ")).splitlines()
    start = _first_hit(lines, search, 1)
    tokens = " ".join(lines[start : start + 4]).split()
    hit = _first_hit(tokens, search, _WORDS_BEFORE)
    first, last = max(0, hit - _WORDS_BEFORE), hit + _WORDS_AFTER
    return f"{'… ' * (first > 0)}{' '.join(tokens[first:last])[:300]}{' …' * (last < len(tokens))}"


def _first_hit(pieces: Sequence[str], search: Search, span: int) -> int:
    """Return the index of the first piece with a word of the search. With the next few, it must hold any phrases."""
    hits = (number for number, piece in enumerate(pieces) if any(map(searchable(piece).__contains__, search.words)))
    spans = ((number, searchable(" ".join(pieces[number : number + span]))) for number in hits)
    return next((number for number, text in spans if search.has_its_phrases_in(text)), 0)


def in_the_log(log: Log, seat: Seat, search: str, at: int | None) -> list[NoteFound]:
    """Search the notes in the log, the latest first."""
    notes = read_page(
        log, seat, LogQuery(before=END if at is None else at + 1, limit=_NOTES, kind="note", search=search)
    ).entries
    return [
        NoteFound(excerpt(as_prose(note.text), Search.of(search)), note.by, position=note.position)
        for note in reversed(notes)
        if not note.undone
    ]


def in_gm_notes(state: State, typed: str) -> list[NoteFound]:
    """Search the game master's notes on characters and items."""
    search = Search.of(typed)

    def found() -> Iterator[NoteFound]:
        items = {id: item for party in state.everywhere() for id, item in party.items.items()}
        for field, records in (("character", state.everyone()), ("item", items)):
            for id, each in records.items():
                if each.gm_notes and search.matches(searchable(each.gm_notes)):
                    yield NoteFound(excerpt(each.gm_notes, search), each.name, None, **{field: id})

    return list(islice(found(), _NOTES)) if search.words else []
