"""The whole campaign, as the table knows it, as one HTML file that needs nothing else."""

import base64
import re
from collections import defaultdict
from datetime import datetime, tzinfo
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from campaign import pictures
from campaign.history.dates import Dates
from campaign.history.memorial import memorial
from campaign.history.recap import dates_in_the_world, day_played, in_words, write_up
from campaign.history.replay import state_at
from campaign.history.sessions import game_sessions
from campaign.problems import Invalid, TooLarge
from campaign.wire.campaigns import PICTURE_SIDES
from campaign.wire.history import MemorialQuery
from campaign.world.atlas import Guide, Source
from campaign.world.library import Library
from campaign.world.reader import Reader, cast_of
from campaign.world.rendering import Renderer
from events.seat import Seat
from events.store import audio
from events.store.log import END, Log
from projections.views.sight import Sight
from projections.views.state import show
from projections.world import Page

WRITE_UP = "write-up"
_SHELVES = {"person": "People", "place": "Places", "faction": "Factions", "quest": "Quests", "lore": "Lore"}
_SHELVES |= {WRITE_UP: "Other write-ups"}
# Text is escaped, so only a tag of ours holds this.
_PICTURE = re.compile(r'src="picture:(\w+):(thumbnail|small)"')

_templates = Environment(
    loader=PackageLoader(__name__, ""), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)


class Article(NamedTuple):
    anchor: str
    title: str
    html: Markup
    portrait: str | None = None


class Chapter(NamedTuple):
    number: int
    title: str | None
    dates: list[str]
    articles: list[Article]


def _anchor(page: Page) -> str:
    return f"page-{page.id.encode().hex()}"


class _InOneFile(Renderer):
    def anchor(self, page: Page, words: str, heading: str = "") -> str:
        return f'<a href="#{_anchor(page)}">{words}</a>'

    def image(self, id: str, attributes: str) -> str:
        return f'<img src="picture:{id}:small" {attributes}>'


def write_book(log: Log, table: Seat, file: Path, zone: tzinfo | None) -> None:
    """A job for a worker. Whoever asks, it is read as their `table`, so that it can be handed to anyone there."""
    picture = lru_cache(maxsize=32)(lambda found: _source(log, *found))
    with file.open("w", encoding="utf-8") as book:
        for piece in _templates.get_template("book.html").generate(_Book(log, table, zone).contents()):
            book.write(_PICTURE.sub(lambda found: picture(found.groups()), piece))


def _source(log: Log, id: str, size: str) -> str:
    side = PICTURE_SIDES["small" if size == "small" else "thumbnail"]
    try:
        content, media_type = pictures.reduced(audio.picture(log.connection, log.campaign, id) or b"", side)
    except (Invalid, TooLarge):
        return "hidden"
    return f'src="data:{media_type};base64,{base64.b64encode(content).decode()}"'


class _Book:
    def __init__(self, log: Log, table: Seat, zone: tzinfo | None) -> None:
        self._log, self._table, self._zone, self._head = log, table, zone, table.standpoint.head
        state, library = state_at(log, self._head).of(table.party), Library()
        guide = Guide(library.atlas(state), table)
        self._reader, self._state = Reader(log, library, guide, cast_of(state, table)), show(Sight(state, is_gm=False))

    def contents(self) -> dict[str, object]:
        reader, characters = self._reader, self._state["characters"]
        write_ups, shelves = defaultdict[int, list[Article]](list), defaultdict[str, list[Article]](list)
        shelves.update({name: [] for name in _SHELVES.values()})
        pages_of: dict[str | None, str] = {}
        for page in reader.pages:
            heading = page.writing.heading
            pages_of.setdefault(heading.character, _anchor(page))
            if heading.kind == WRITE_UP and heading.session:
                write_ups[heading.session].append(self._article(page))
            else:
                shelves[_SHELVES.get(heading.kind, heading.kind.capitalize())].append(self._article(page))
        fallen = memorial(self._log, reader.seat, MemorialQuery(limit=END))
        return {
            "name": self._state["name"],
            "made": in_words(datetime.now(self._zone)),
            "party": [characters[id] | {"anchor": pages_of.get(id)} for id in self._state["party"]["members"]],
            "goals": list(self._state["goals"].values()),
            "chapters": self._chapters(write_ups),
            "shelves": {name: articles for name, articles in shelves.items() if articles},
            "fallen": fallen,
        }

    def _article(self, page: Page) -> Article:
        reader = self._reader

        def text(each: Page) -> str:
            return reader.bodies[each.writing.digest].parts.table

        html = _InOneFile(reader.guide, Source.of(page.revision, page.writing), text).text(text(page))
        sitter = self._state["characters"].get(page.writing.heading.character, {})
        return Article(_anchor(page), page.name, Markup(html), sitter.get("portrait"))

    def _chapters(self, write_ups: dict[int, list[Article]]) -> list[Chapter]:
        """A game session that nobody has written up is told from the log."""
        days_of = Dates(self._log).of_session
        chapters = {number: Chapter(number, None, [], articles) for number, articles in write_ups.items()}
        for session in game_sessions(self._log, self._head, self._table):
            days = days_of(session)
            if not (articles := write_ups.get(session.number)):
                renderer = _InOneFile(self._reader.guide, Source(session.last, vouched=()))
                articles = [Article("", "", Markup(renderer.text(write_up(self._log, self._table, session, days))))]
            dates = [in_words(day_played(session, self._zone)), dates_in_the_world(session, days)]
            chapters[session.number] = Chapter(session.number, session.title, list(filter(None, dates)), articles)
        return [chapters[number] for number in sorted(chapters)]
