"""The book: the whole campaign, as the table knows it, in one self-contained HTML file."""

import base64
import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, tzinfo
from functools import lru_cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from typing import Literal, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from campaign import pictures
from campaign.history.dates import Dates
from campaign.history.evening import trimmed
from campaign.history.memorial import memorial
from campaign.history.recap import Retelling, dates_in_the_world, day_played, in_words
from campaign.history.replay import Replay, state_at
from campaign.history.sessions import game_sessions
from campaign.problems import Invalid, TooLarge
from campaign.wire.campaigns import PICTURE_SIDES
from campaign.wire.history import GameSession, MemorialQuery
from campaign.world.cache import PageCache
from campaign.world.page_index import LinkResolver, Source
from campaign.world.reader import Reader, cast_of
from campaign.world.rendering import Renderer
from campaign.world.versions import first_author
from events.catalog import STORY
from events.seat import Seat, at_the_table
from events.store import media, seats
from events.store.log import END, Log
from events.world import WRITE_UP
from projections.parties import name_of
from projections.standpoints import chronicler
from projections.views.sight import Sight
from projections.views.state import show
from projections.world import Page

_SECTIONS = {"person": "People", "place": "Places", "faction": "Factions", "quest": "Quests", "lore": "Lore"}
_SECTIONS |= {WRITE_UP: "Other write-ups"}
# A placeholder for a picture. Users' text is escaped, so only our own `img` tags can match.
_PICTURE = re.compile(r'src="picture:(\w+):(thumbnail|small)"')
_PAGE_NUMBERS = files(__name__).joinpath("page-numbers.js").read_text("utf-8")

_templates = Environment(
    loader=PackageLoader(__name__, ""), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)


Scope = Literal["seat", "party", "world"]
"""A book's extent: what the table was there for, all that its party and those merged into it did, or everything."""


class Article(NamedTuple):
    anchor: str
    title: str
    html: Markup
    portrait: str | None = None
    by: str | None = None
    """The player who wrote it."""


class Chapter(NamedTuple):
    number: int
    title: str | None
    dates: list[str]
    articles: list[Article]
    """The game master's write-ups, or else the story from the log."""
    beside: list[Article]
    """The players' write-ups."""
    before: list[Markup]
    """What passed before the first game session. `after` is what passed between this one and the next."""
    after: list[Markup]


def _anchor(page: Page) -> str:
    return f"page-{page.id.encode().hex()}"


class _InOneFile(Renderer):
    unfolds = True

    def anchor(self, page: Page, words: str, heading: str = "") -> str:
        part = self._guide.part(page, heading) if heading else None
        place = f"{_anchor(page)}-{part.anchor}" if part else _anchor(page)
        return f'<a href="#{place}">{words}</a>'

    def image(self, id: str, attributes: str) -> str:
        return f'<img src="picture:{id}:small" {attributes}>'


def write_book(log: Log, table: Seat, file: Path, zone: tzinfo | None, scope: Scope) -> None:
    """Write the book to a file, as a worker's job. It is read as the asker's `table`, so anyone there may have it."""
    picture = lru_cache(maxsize=32)(lambda found: _source(log, *found))
    book = _Book(log, table, zone, scope)
    with file.open("w", encoding="utf-8") as target:
        # The cover is on its way to the reader while the chapters are told.
        print(_templates.get_template("cover.html").render(book.cover()), end="\n\n", file=target, flush=True)
        for piece in _templates.get_template("book.html").generate(book.contents()):
            target.write(_PICTURE.sub(lambda found: picture(found.groups()), piece))


def _source(log: Log, id: str, size: str) -> str:
    side = PICTURE_SIDES["small" if size == "small" else "thumbnail"]
    try:
        content, media_type = pictures.reduced(media.picture(log.connection, log.campaign, id) or b"", side)
    except (Invalid, TooLarge):
        return "hidden"
    return f'src="data:{media_type};base64,{base64.b64encode(content).decode()}"'


class _Book:
    def __init__(self, log: Log, table: Seat, zone: tzinfo | None, scope: Scope) -> None:
        self._log, self._zone, self._head = log, zone, table.standpoint.head
        state, page_cache = state_at(log, self._head).of(table.party), PageCache()
        self._table = table = table if scope == "seat" else chronicler(state, table, of_the_world=scope == "world")
        # A player may not know what a party has been called since they left it.
        self._names_parties = scope != "seat" and len({stay.party for stay in table.standpoint.stays}) > 1
        parties = list(state.everywhere()) if scope == "world" else [state]
        views = [show(Sight(each, is_gm=False)) for each in parties]
        self._characters = {id: each for view in views for id, each in view["characters"].items()}
        self._members = [id for view in views for id in view["party"]["members"]]
        self._goals = {id: each for view in views for id, each in view["goals"].items()}
        self._today, self._dates, guide = state, Dates(log), LinkResolver(page_cache.page_index(state), table)
        cast = {id: is_seen for each in parties for id, is_seen in cast_of(each, table).items()}
        self._reader = Reader(log, page_cache, guide, cast, self._goals if state.is_split else None)
        self._replay = Replay()

    def cover(self) -> dict[str, object]:
        return {
            "name": self._today.campaign.name,
            "script": Markup(_PAGE_NUMBERS),
            "script_hash": base64.b64encode(sha256(_PAGE_NUMBERS.encode()).digest()).decode(),
            "made": in_words(datetime.now(self._zone)),
        }

    def contents(self) -> dict[str, object]:
        reader, characters = self._reader, self._characters
        write_ups, sections = defaultdict[int, list[Article]](list), defaultdict[str, list[Article]](list)
        sections.update({name: [] for name in _SECTIONS.values()})
        pages_of: dict[str | None, str] = {}
        for page in reader.pages:
            heading = page.writing.heading
            pages_of.setdefault(heading.character, _anchor(page))
            if heading.kind == WRITE_UP and heading.session:
                write_ups[heading.session].append(self._article(page))
            else:
                sections[_SECTIONS.get(heading.kind, heading.kind.capitalize())].append(self._article(page))
        fallen = memorial(self._log, reader.seat, MemorialQuery(limit=END))
        return {
            "party": [characters[id] | {"anchor": pages_of.get(id)} for id in self._members],
            "goals": list(self._goals.values()),
            "chapters": self._chapters(write_ups),
            "sections": {name: articles for name, articles in sections.items() if articles},
            "fallen": fallen,
        }

    def _article(self, page: Page) -> Article:
        renderer = _InOneFile(self._reader.guide, Source.of(page.revision, page.writing), embeds=True)
        html = renderer.text(self._reader.bodies[page.writing.digest].parts.table, _anchor(page))
        sitter = self._characters.get(page.writing.heading.character, {})
        return Article(_anchor(page), page.name, Markup(html), sitter.get("portrait"), self._author(page))

    def _author(self, page: Page) -> str | None:
        """Return the name of a player who wrote a write-up.

        A fork or an import has none of the seats, but the entry that began the page has the name.
        """
        if page.author is None or page.writing.heading.kind != WRITE_UP:
            return None
        seat = seats.of_campaign(self._log.connection, self._log.campaign).get(page.author)
        return seat.name if seat else first_author(self._reader, page)

    def _chapters(self, write_ups: dict[int, list[Article]]) -> list[Chapter]:
        """Build a chapter for each game session, leaving out any that has nothing to tell."""
        sessions = game_sessions(self._log, self._head, self._table)
        known = {session.number: session for session in sessions}
        chapters = {
            number: self._chapter(number, known.get(number), write_ups[number])
            for number in sorted({*known, *write_ups})
        }
        played = [session for session in sessions if not session.date]
        for gap in sorted(_between(played, self._table, self._head), key=lambda gap: gap.first):
            begun = played[: bisect(played, gap.first, key=lambda session: session.first)]
            told = self._told(own) if (own := trimmed(self._log, gap)) else None
            if told and begun:
                last = next((each for each in reversed(begun) if each.party == gap.party), begun[-1])
                chapters[last.number].after.append(told)
            elif told and played:
                chapters[played[0].number].before.append(told)
        in_order = (chapters[number] for number in sorted(chapters))
        return [each for each in in_order if each.articles or each.beside or each.before or each.after]

    def _chapter(self, number: int, session: GameSession | None, write_ups: list[Article]) -> Chapter:
        articles, beside = ([each for each in write_ups if bool(each.by) == theirs] for theirs in (False, True))
        if session is None:
            return Chapter(number, None, [], articles, beside, [], [])
        if not articles and (told := self._told(session)):
            articles = [Article("", "", told)]
        days = self._dates.of_session(session)
        party = name_of(self._today, session.party) if self._names_parties else ""
        dates = [party, in_words(day_played(session, self._zone)), dates_in_the_world(session, days)]
        return Chapter(number, session.title, list(filter(None, dates)), articles, beside, [], [])

    def _told(self, part: GameSession) -> Markup:
        log, days = self._log, self._dates.of_session(part)
        # Parts are told in order, so the last one's end is often nearer than any snapshot.
        world = self._replay.moved_to(log, part.first - 1).state
        blocks = Retelling(log, self._table, part, days, self._today, links_pages=True, world=world).blocks()
        self._replay = Replay(world, part.last)
        renderer = _InOneFile(self._reader.guide, Source(part.last, trusted_links=()))
        return Markup(renderer.blocks(blocks[1:] if blocks[:1] == [f"## {STORY}"] else blocks))


def _between(sessions: list[GameSession], table: Seat, head: int) -> Iterator[GameSession]:
    """The parts of the log that the table was there for, and that no game session of its party covers."""
    # The table may have been with several parties at once.
    parties = dict.fromkeys(stay.party for stay in table.standpoint.stays)
    for stay in (stay for party in parties for stay in at_the_table(table, party).standpoint.path(1, head)):
        party, first = stay.party or table.party, stay.since + 1
        for session in (each for each in sessions if each.party == party and each.first < stay.until):
            if first < session.first:
                yield GameSession(0, first, session.first - 1, False, "", party=party)
            first = max(first, session.last + 1)
        if first < stay.until:
            yield GameSession(0, first, stay.until - 1, False, "", party=party)
