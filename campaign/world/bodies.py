"""Pages' texts. Each is in the entry that wrote it, or in a bundle: a stored file of many, from a vault."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from hashlib import blake2b
from typing import Any

import msgspec
from msgspec import Struct

from campaign.problems import Unavailable
from campaign.world.links import Link, as_prose, links_in, title_key
from campaign.world.secrets import parted
from events.entry import searchable
from events.store import audio
from events.store.log import Log
from events.world import PageWritten, Writing

_LONGEST_FRONT_MATTER = 20_000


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

    @cached_property
    def targets(self) -> dict[str, tuple[str, ...]]:
        """Where its links lead, by the key of each name that they may mean."""
        by_name: dict[str, tuple[str, ...]] = {}
        for target in {link.target for link in links_in(self.text) if not link.in_code}:
            for name in {title_key(target), title_key(target.rpartition("/")[2])}:
                by_name[name] = (*by_name.get(name, ()), target)
        return by_name

    @cached_property
    def files(self) -> list[Link]:
        return [link for link in links_in(self.text) if link.is_embed and link.is_file] if "![" in self.text else []

    @cached_property
    def words(self) -> str:
        """What a search looks through: each word once, and nothing of where a link leads."""
        return " ".join(set(searchable(as_prose(self.text)).split()))


class Body:
    def __init__(self, note: Note) -> None:
        self.note, self.parts = note, parted(note.text)
        self.whole = Reading(self.parts.text)
        self.table = Reading(self.parts.table) if self.parts.passages else self.whole

    def read_by(self, *, is_gm: bool) -> Reading:
        return self.whole if is_gm else self.table

    @cached_property
    def properties(self) -> dict[str, list[str]]:
        """What its front matter says. Whatever isn't YAML says nothing, and is still kept."""
        inside = self.parts.front_matter.strip()[3:-3]
        # Nesting without end would overflow the stack of the parser.
        if not inside or len(inside) > _LONGEST_FRONT_MATTER or sum(map(inside.count, ("[", "{", "- "))) > 1000:
            return {}
        import yaml

        try:
            # This loader makes nothing but text, lists and mappings.
            fields: Any = yaml.load(inside, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        except (yaml.YAMLError, RecursionError):
            return {}
        return {name.lower(): _values(value) for name, value in fields.items()} if isinstance(fields, dict) else {}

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


def _values(value: object) -> list[str]:
    values = value.split(",") if isinstance(value, str) else value if isinstance(value, list) else []
    return [each.strip() for each in values if isinstance(each, str) and each.strip()]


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
