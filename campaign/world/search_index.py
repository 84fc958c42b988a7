"""What a search needs of each page's text. It is saved in the index, so that no search has to parse them all."""

import threading
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from importlib.metadata import version

from msgspec import Struct, msgpack
from sqlalchemy import Connection

from campaign.worker_pool import Workers
from campaign.world.texts import LOST, Body, fetch
from events.store import campaigns, postings
from events.store.database import Database
from events.store.log import END, Log
from events.store.postings import Postings, segment_of
from events.world import Writing
from projections.world import Page

_SUBJECT = "gists"
_WORTH_SAVING = 100
_ENTRIES_TO_A_PAGE = 20
"""Parsing a page takes about as long as reading so many entries."""


class Gist(Struct, array_like=True, gc=False):
    """One page's text, reduced for searching. Each word is in one of the first three fields, between spaces."""

    shared: str = ""
    gm: str = ""
    table: str = ""
    """The words that only the table reads, since a secret passage splits them in the whole text."""
    open_tags: tuple[str, ...] = ()
    targets: str = ""
    """The keys of the names that it may link to, a line each."""

    @classmethod
    def of(cls, body: Body) -> "Gist":
        gm, table = set(body.whole.words.split()), set(body.table.words.split())
        targets = "\n".join(body.whole.targets | body.table.targets)
        return cls(" ".join(gm & table), " ".join(gm - table), " ".join(table - gm), body.open_tags, targets)

    def has(self, part_of_a_word: str, *, is_gm: bool) -> bool:
        return part_of_a_word in self.shared or part_of_a_word in (self.gm if is_gm else self.table)


BLANK = Gist()
"""The stand-in for the gist of a text that is lost."""

_gists = msgpack.Decoder(list[Gist])


@cache
def _facet() -> str:
    """Return the gists' key in the index. It is per release, since another may find a secret where this one doesn't."""
    return f"{_SUBJECT} {version('campaign-server')}"


class Gists:
    """A cache of one campaign's gists. They are keyed by the digests of their texts, so none can go stale."""

    def __init__(self) -> None:
        self._held: dict[str, Gist] | None = None
        self._unsaved = 0
        self._changing = threading.Lock()

    def of(self, log: Log, pages: Iterable[Page], workers: Workers | None) -> Mapping[str, Gist]:
        """Return gists by digest, including those of all these pages whose text isn't lost."""
        with self._changing:
            held = self._held = _saved(log) if self._held is None else self._held
            if missing := [(page.revision, page.writing) for page in pages if page.writing.digest not in held]:
                distance = len(missing) * _ENTRIES_TO_A_PAGE
                found = workers.over(distance, log, _work_out, missing) if workers else _work_out(log, missing)
                held.update(found)
                self._unsaved += len(found)
            return held

    @property
    def are_worth_saving(self) -> bool:
        return self._unsaved >= _WORTH_SAVING

    def save(self, database: Database, campaign: str, pages: Collection[Page]) -> None:
        """Save the gists of today's `pages` in the index, and forget the others."""
        with self._changing:
            held, digests = self._held or {}, (page.writing.digest for page in pages)
            self._held, self._unsaved = {digest: held[digest] for digest in digests if digest in held}, 0
            parts = " ".join(self._held).encode(), msgpack.encode(list(self._held.values()))
        with database.reading() as connection:
            # A fork from before now doesn't copy this segment.
            row = Postings.packing(_facet(), segment_of(Log(connection, campaign).head() + 1), *parts, level=3)

        def replace(connection: Connection) -> None:
            if campaigns.find(connection, campaign):
                postings.forget(log := Log(connection, campaign), _SUBJECT)
                postings.save(log, [row])

        with database.locking([campaign]) as writes:
            writes.also(replace)


def _saved(log: Log) -> dict[str, Gist]:
    for row in postings.read(log, _facet(), 0, END).values():
        digests, gists = row.unpacked()
        return dict(zip(digests.decode().split(), _gists.decode(gists), strict=True))
    return {}


def _work_out(log: Log, versions: list[tuple[int, Writing]]) -> dict[str, Gist]:
    return {digest: Gist.of(body) for digest, body in fetch(log, versions) if body is not LOST}
