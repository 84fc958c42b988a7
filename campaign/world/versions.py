"""A page's history, as differences."""

import re
from collections.abc import Iterator
from itertools import chain, islice, pairwise
from typing import NamedTuple

from campaign.history.paging import within_bytes
from campaign.wire.world import Difference, PageHistory, Version, VersionsQuery
from campaign.world.diff import unchanged
from campaign.world.page_index import Source
from campaign.world.reader import Reader
from campaign.world.texts import fetch_one
from events.codec import DamagedLog
from events.entry import Entry
from events.world import PageWritten, VaultImported, Writing
from projections.views.entry import renditions_of
from projections.world import Page, includes

_CONTEXT = 120


class _Written(NamedTuple):
    entry: Entry
    writing: Writing


def page_history(reader: Reader, query: VersionsQuery) -> PageHistory:
    page = reader.guide.page(query.id)
    older = (each for each in _readable(reader, page) if each.entry.position < (query.before or 2**31))
    versions = list(islice(older, query.limit + 1))
    texts = (
        reader.spelled(fetch_one(reader.log, entry.position, writing), Source.of(entry.position, writing))
        for entry, writing in versions
    )
    shown, _ = within_bytes(
        Version(
            revision=entry.position,
            at=entry.at,
            by=renditions_of(entry).by,
            title=writing.heading.title,
            differences=differences(old, new),
        )
        for (entry, writing), (new, old) in zip(versions[: query.limit], pairwise(chain(texts, [""])), strict=False)
    )
    return PageHistory(shown, has_more=len(versions) > len(shown))


def first_author(reader: Reader, page: Page) -> str:
    """Return the name of whoever wrote a page's first version."""
    written = _written(reader, page.id, page.revision)
    while written.writing.previous:
        written = _written(reader, page.id, written.writing.previous)
    return renditions_of(written.entry).by


def _readable(reader: Reader, page: Page) -> Iterator[_Written]:
    """Yield the versions that the seat may read, newest first.

    A player may read one if they could read the page when that version began, or when it ended.
    """
    seat, position, was_read = reader.seat, page.revision, True
    while True:
        written = _written(reader, page.id, position)
        writing = written.writing
        is_told = includes(writing.told, seat)
        if seat.is_gm or (not writing.is_quiet and (was_read or is_told)):
            yield written
        was_read = is_told or (was_read and writing.is_quiet)
        if writing.previous is None or (writing.seals and not seat.is_gm):
            return
        position = writing.previous


def _written(reader: Reader, id: str, position: int) -> _Written:
    if entry := reader.log.entry(position):
        for event in entry.events():
            writings = event.writings if isinstance(event, VaultImported) else ()
            for writing in (event.writing,) if isinstance(event, PageWritten) else writings:
                if writing.page == id:
                    return _Written(entry, writing)
    raise DamagedLog(position, "it lacks a page that a later entry rewrites")


def differences(old: str, new: str) -> list[Difference]:
    parts: list[Difference] = []
    at, new_at = 0, 0
    for start, new_start, size in unchanged(old, new):
        parts += [Difference("removed", old[at:start]), Difference("added", new[new_at:new_start])]
        at, new_at = start + size, new_start + size
        same = old[start:at]
        if size > 3 * _CONTEXT:
            after, before = re.sub(r"\S*\Z", "", same[:_CONTEXT]), re.sub(r"\A\S*", "", same[-_CONTEXT:])
            parts += [Difference("same", after * (start + new_start > 0)), Difference("skipped", "…")]
            same = before * (at < len(old) or new_at < len(new))
        parts.append(Difference("same", same))
    return [part for part in parts if part.text]
