"""Importing an export as a new campaign.

One worker reads and packs it, another replays it, and the server writes it.
"""

import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from functools import partial
from itertools import count
from pathlib import Path
from typing import Generic, TypeVar

from msgspec import msgpack

from campaign.archive.jobs import Progress, add_campaign, unwatched
from campaign.archive.media import file_name, parts_of, storing
from campaign.archive.transfer import validation
from campaign.archive.transfer.validation import ValidExport
from campaign.wire.tokens import new_id
from campaign.worker_pool import Workers
from campaign.zips import unpacking
from events.entry import Entry
from events.seat import Seat
from events.store import bulk, campaigns
from events.store.bulk import Step
from events.store.database import Database
from events.store.prepared import insert_rows
from events.store.rows import ORIGIN, Row
from events.store.schema import entries
from projections.state import Campaign

T = TypeVar("T")

_SMALL_BYTES = 256 * 1024
"""Below this size, an export is imported before a second worker would have started."""

_GLANCE_SECONDS = 0.01


class _Spool(Generic[T]):
    """A queue of pages from one process to another. The pages wait as files, so the sender never blocks."""

    def __init__(self, folder: Path, kind: type[T]) -> None:
        self._folder, self._kind, self._is_open = folder, kind, folder / "open"
        folder.mkdir()
        self._is_open.touch()

    def put(self, number: int, page: object) -> None:
        (draft := self._folder / "draft").write_bytes(msgpack.encode(page))
        draft.rename(self._folder / str(number))

    def close(self) -> None:
        """Signal the end by removing a file, which works on a full disk too."""
        self._is_open.unlink()

    def __iter__(self) -> Iterator[T]:
        for file in (self._folder / str(number) for number in count()):
            while self._is_open.exists() and not file.exists():
                time.sleep(_GLANCE_SECONDS)
            if not file.exists():
                return
            yield msgpack.decode(file.read_bytes(), type=self._kind)
            file.unlink()


_Blob = bytearray
"""The type of a binary column. SQLite's driver takes a bytearray much faster than it takes bytes."""

_Page = list[tuple[str, int, int, _Blob, _Blob, int, _Blob, _Blob | None, _Blob, _Blob, None, None]]
"""A page of the log's rows, which have no idempotency keys."""


def import_export(
    database: Database, workers: Workers, export: Path, scratch: Path, progress: Progress = unwatched
) -> tuple[Seat, str]:
    """Create a campaign from an export, and return its game master's seat and token.

    Rows are written as they come. The campaign stays hidden until all have passed, and is erased if one doesn't.
    """
    id = new_id()
    to_replay, to_write = _Spool(scratch / "entries", list[Entry]), _Spool(scratch / "rows", _Page)

    def read() -> None:
        with closing(to_replay), closing(to_write):
            workers.run(_read_and_pack, export, id, to_replay, to_write)

    at_once = 1 if export.stat().st_size < _SMALL_BYTES else 2
    with workers.relaying(progress) as relay, ThreadPoolExecutor(at_once) as threads:
        reading = threads.submit(read)
        replaying = threads.submit(workers.run, validation.replay, export, to_replay, relay)
        steps = _steps(export, id, to_write, reading, replaying, progress)
        # Only the replay can tell the campaign's name, so the last step sets it.
        return add_campaign(database, id, Campaign(id=""), steps)


def _read_and_pack(export: Path, id: str, to_replay: _Spool[list[Entry]], to_write: _Spool[_Page]) -> None:
    previous = ORIGIN
    for number, page in enumerate(validation.read(export)):
        to_replay.put(number, page)
        rows = []
        for entry in page:
            rows.append(row := Row.of(id, entry, previous, hastily=True))
            previous = row.checksum
        to_write.put(number, rows)


def _steps(
    export: Path,
    id: str,
    pages: _Spool[_Page],
    reading: Future[None],
    replaying: Future[ValidExport],
    progress: Progress,
) -> Iterator[Step]:
    written = 0
    for rows in pages:
        if any(half.done() and half.exception() for half in (reading, replaying)):
            break
        yield partial(insert_rows, table=entries, rows=rows)
        written += len(rows)
        if replaying.done() and not replaying.exception():
            progress("Writing the campaign", written, replaying.result().entries)
    # The reader's refusal comes first: a later undo that is damaged or missing would explain the replay's.
    reading.result()
    sound = replaying.result()
    yield from bulk.add_struck(id, sound.struck)
    yield from bulk.add_derived(id, sound.taken, sound.renamed)
    with unpacking(export, "export") as files:
        for each in sound.audio:
            with files.open(file_name(each)) as content:
                yield from storing(id, each, parts_of(content))
    yield partial(campaigns.change, id=id, name=sound.campaign.name, rules=sound.campaign.rules)
