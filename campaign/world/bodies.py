"""Pages' texts. Each is in the entry that wrote it, or in a bundle: a stored file of many, from a vault."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from hashlib import blake2b

import msgspec
from msgspec import Struct

from campaign.history.workers import Workers
from campaign.problems import Unavailable
from campaign.world.front_matter import properties_of
from campaign.world.links import Link, as_prose, candidates_in, title_key
from campaign.world.parsing import links_in
from campaign.world.secrets import marks_unescaped, parted
from events.entry import searchable
from events.store import audio
from events.store.log import Log
from events.world import PageWritten, Writing


class Note(Struct, omit_defaults=True):
    text: str
    original: bytes | None = None
    """Its file, if that wasn't plain UTF-8."""

    @property
    def content(self) -> bytes:
        return self.original or self.text.encode()


Bundle = dict[str, Note]
"""By digest."""

_bundles = msgspec.json.Decoder(Bundle)


def digest_of(content: bytes) -> str:
    return blake2b(content, digest_size=12).hexdigest()


class Reading:
    """A text as one audience has it, and what is worked out from that."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._live: frozenset[tuple[str, bool]] | None = None

    @cached_property
    def targets(self) -> dict[str, tuple[str, ...]]:
        """Where it may link to, by the key of each name that they may mean. `has_live` has the last word."""
        by_name: defaultdict[str, list[str]] = defaultdict(list)
        for target in {link.target for link in candidates_in(self.text)}:
            for name in {title_key(target), title_key(target.rpartition("/")[2])}:
                by_name[name].append(target)
        return {name: tuple(targets) for name, targets in by_name.items()}

    @cached_property
    def files(self) -> list[Link]:
        """One embed for each file that it may show. `has_live` has the last word."""
        embeds = (link for link in candidates_in(self.text) if link.is_embed) if "![" in self.text else ()
        return list({link.target: link for link in embeds if link.is_file}.values())

    def has_live(self, target: str, workers: Workers | None, *, as_embed: bool = False) -> bool:
        """Whether the parser finds a link to it. Parsing is slow, so ask only about one that matters."""
        if self._live is None:
            links = links_in(self.text, workers)
            self._live = frozenset((link.target, link.is_embed) for link in links if link.is_live)
        return (target, True) in self._live or (not as_embed and (target, False) in self._live)

    @property
    def prose(self) -> str:
        return marks_unescaped(as_prose(self.text))

    @cached_property
    def words(self) -> str:
        """What a search looks through: each word once, and nothing of where a link leads."""
        return " ".join(set(searchable(self.prose).split()))


class Body:
    def __init__(self, note: Note) -> None:
        self.note, self.parts = note, parted(note.text)
        self.whole = Reading(self.parts.text)
        self.table = Reading(self.parts.table) if self.parts.passages else self.whole

    def read_by(self, *, is_gm: bool) -> Reading:
        return self.whole if is_gm else self.table

    @cached_property
    def properties(self) -> dict[str, list[str]]:
        return properties_of(self.parts.front_matter)

    def listed(self, *names: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(value for name in names for value in self.properties.get(name, ())))

    @property
    def aliases(self) -> tuple[str, ...]:
        return self.listed("aliases", "alias")

    @cached_property
    def tags(self) -> tuple[str, ...]:
        return tuple(tag.lstrip("#") for tag in self.listed("tags", "tag"))


LOST = Body(Note(""))
"""It stands in for a text whose bundle is missing or damaged, so that the other pages can still be read."""


def require_text(body: Body) -> Body:
    if body is LOST:
        raise Unavailable("A page's stored text is missing or damaged. Import its vault again, which mends it.")
    return body


def fetch(log: Log, versions: Iterable[tuple[int, Writing]]) -> Iterator[tuple[str, Body]]:
    """The digest and body of each version, given with the position that wrote it."""
    held, bundle = None, Bundle()
    for position, writing in sorted(versions, key=lambda version: version[1].bundle or ""):
        if writing.bundle and writing.bundle != held:
            held, bundle = writing.bundle, _bundle(log, writing.bundle)
        note = bundle.get(writing.digest) if writing.bundle else _written(log, position, writing)
        yield writing.digest, Body(note) if note and digest_of(note.content) == writing.digest else LOST


def fetch_one(log: Log, position: int, writing: Writing) -> Body:
    return require_text(next(fetch(log, [(position, writing)]))[1])


def _written(log: Log, position: int, writing: Writing) -> Note | None:
    events = entry.events() if (entry := log.entry(position)) else ()
    return next((Note(each.text) for each in events if isinstance(each, PageWritten) and each.writing == writing), None)


def _bundle(log: Log, id: str) -> Bundle:
    file = audio.find(log.connection, log.campaign, id)
    parts = (
        audio.read_part(log.connection, log.campaign, id, number) or b"" for number in (file.parts if file else ())
    )
    try:
        return _bundles.decode(b"".join(parts))
    except ValueError:
        return {}
