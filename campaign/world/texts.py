"""Pages' texts. Each is in the entry that wrote it, or in a bundle: a stored file of many, from a vault."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache, partial
from hashlib import blake2b

import msgspec
from msgspec import Struct

from campaign.problems import Unavailable
from campaign.worker_pool import Workers
from campaign.world.front_matter import properties_of
from campaign.world.link_parser import links_in, parse_with
from campaign.world.links import Link, as_prose, candidates_in, linkable, replaced, title_key
from campaign.world.outline import Outline, outline_of
from campaign.world.secrets import marks_unescaped, split_secrets
from campaign.world.tags import tags_in
from events.entry import searchable
from events.store import media
from events.store.log import Log
from events.world import PageWritten, Writing
from projections.world import Page

_BUNDLES_AT_HAND = 4


class Note(Struct, omit_defaults=True):
    """A page's text as it is stored."""

    text: str
    original: bytes | None = None
    """The bytes of its file, if that wasn't plain UTF-8."""

    @property
    def content(self) -> bytes:
        return self.original or self.text.encode()


Bundle = dict[str, Note]
"""A vault's notes, by digest."""

_bundles = msgspec.json.Decoder(Bundle)


def digest_of(content: bytes) -> str:
    return blake2b(content, digest_size=12).hexdigest()


class Reading:
    """One audience's version of a text, with its links, outline and words cached."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._live: dict[str, list[Link]] | None = None
        self._outline: Outline | None = None
        self._retitled: tuple[dict[str, str], Reading] | None = None

    @cached_property
    def targets(self) -> dict[str, tuple[str, ...]]:
        """The targets that the text may link to, by the key of each name that they may mean. `live` confirms them."""
        by_name: defaultdict[str, list[str]] = defaultdict(list)
        for target in {link.target for link in candidates_in(self.text)}:
            for name in {title_key(target), title_key(target.rpartition("/")[2])}:
                by_name[name].append(target)
        return {name: tuple(targets) for name, targets in by_name.items()}

    @cached_property
    def files(self) -> list[Link]:
        """One embed for each file that the text may show. `live` confirms them."""
        embeds = (link for link in candidates_in(self.text) if link.is_embed) if "![" in self.text else ()
        return list({link.target: link for link in embeds if link.is_file}.values())

    def live(self, target: str, workers: Workers | None) -> list[Link]:
        """List the parser's links to a target, one of each sort. Parsing is slow, so ask only if the target matters."""
        if self._live is None:
            links, live = links_in(self.text, workers), defaultdict[str, list[Link]](list)
            sorts = {
                (link.target, link.is_embed, link.is_embed and link.heading): link for link in links if link.is_live
            }
            for link in sorts.values():
                live[link.target].append(link)
            self._live = live
        return self._live.get(target, [])

    def outline(self, workers: Workers | None) -> Outline:
        if self._outline is None:
            self._outline = parse_with(workers, outline_of, self.text)
        return self._outline

    def retitled(self, titles: dict[str, str]) -> "Reading":
        """Return this text with new titles, given by target, in the links that have no words of their own."""
        if not titles:
            return self
        if (last := self._retitled) is None or last[0] != titles:
            links = (link for link in candidates_in(self.text) if link.words is None and link.target in titles)
            spellings = ((link, f"{'!' * link.is_embed}[[{linkable(titles[link.target])}]]") for link in links)
            last = self._retitled = titles, Reading(replaced(self.text, spellings))
        return last[1]

    @property
    def prose(self) -> str:
        return marks_unescaped(as_prose(self.text))

    @cached_property
    def words(self) -> str:
        """What a search looks through: each word once, and nothing of where a link leads."""
        return " ".join(set(searchable(self.prose).split()))


class Body:
    """A page's parsed text: the `whole` of it, the `table`'s version, and its front matter."""

    def __init__(self, note: Note) -> None:
        self.note, self.parts = note, split_secrets(note.text)
        self.whole = Reading(self.parts.text)
        self.table = Reading(self.parts.table) if self.parts.passages else self.whole

    def read_by(self, *, is_gm: bool) -> Reading:
        return self.whole if is_gm else self.table

    @cached_property
    def properties(self) -> dict[str, list[str]]:
        return properties_of(self.parts.front_matter)

    def listed(self, *names: str) -> tuple[str, ...]:
        """Return the distinct values of these fields of the front matter."""
        return tuple(dict.fromkeys(value for name in names for value in self.properties.get(name, ())))

    @property
    def aliases(self) -> tuple[str, ...]:
        return self.listed("aliases", "alias")

    @cached_property
    def tags(self) -> tuple[str, ...]:
        return tuple(tag.lstrip("#") for tag in self.listed("tags", "tag"))

    @cached_property
    def open_tags(self) -> tuple[str, ...]:
        """The tags in the table's version of the text."""
        return tuple(dict.fromkeys(tags_in(self.parts.table)))

    @cached_property
    def secret_tags(self) -> tuple[str, ...]:
        """The tags in secret passages."""
        passages = (each for each in self.parts.passages if each.form not in ("front matter", "bookkeeping"))
        return tuple(dict.fromkeys(tag for each in passages for tag in tags_in(self.parts.words(each))))


LOST = Body(Note(""))
"""The stand-in for a text whose bundle is missing or damaged, so that the other pages can still be read."""


def require_text(body: Body) -> Body:
    if body is LOST:
        raise Unavailable("A page's stored text is missing or damaged. Import its vault again, which mends it.")
    return body


def fetch(log: Log, versions: Iterable[tuple[int, Writing]]) -> Iterator[tuple[str, Body]]:
    """Read the digest and body of each version, which is given with the position that wrote it."""
    bundle = lru_cache(1)(partial(_bundle, log))
    for position, writing in sorted(versions, key=lambda version: version[1].bundle or ""):
        yield writing.digest, _body(log, position, writing, bundle)


def fetch_one(log: Log, position: int, writing: Writing) -> Body:
    return require_text(next(fetch(log, [(position, writing)]))[1])


def fetcher(log: Log) -> Callable[[Page], Body]:
    """Make a caching loader of pages' bodies, for a command that may need a few of the pages that a text links to."""
    bundle, bodies = lru_cache(_BUNDLES_AT_HAND)(partial(_bundle, log)), dict[str, Body]()

    def body_of(page: Page) -> Body:
        if page.id not in bodies:
            bodies[page.id] = _body(log, page.revision, page.writing, bundle)
        return bodies[page.id]

    return body_of


def _body(log: Log, position: int, writing: Writing, bundle: Callable[[str], Bundle]) -> Body:
    note = bundle(writing.bundle).get(writing.digest) if writing.bundle else _written(log, position, writing)
    return Body(note) if note and digest_of(note.content) == writing.digest else LOST


def _written(log: Log, position: int, writing: Writing) -> Note | None:
    events = entry.events() if (entry := log.entry(position)) else ()
    return next((Note(each.text) for each in events if isinstance(each, PageWritten) and each.writing == writing), None)


def _bundle(log: Log, id: str) -> Bundle:
    file = media.find(log.connection, log.campaign, id)
    parts = (
        media.read_part(log.connection, log.campaign, id, number) or b"" for number in (file.parts if file else ())
    )
    try:
        return _bundles.decode(b"".join(parts))
    except ValueError:
        return {}
