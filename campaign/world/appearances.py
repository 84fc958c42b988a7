"""Where a page's subject is in the log. A meeting is an entry that its character takes part in."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from heapq import merge
from itertools import groupby, islice

from campaign.history.pages import matches
from campaign.history.sessions import game_sessions, session_of
from campaign.wire.history import GameSession, LogQuery
from campaign.wire.world import Appearance, Appearances, SessionAppearances
from campaign.world.atlas import Source
from campaign.world.links import as_prose
from campaign.world.reader import Reader
from events.character import CharacterRenamed, CharacterRetired
from events.entry import searchable
from events.store.log import END
from events.story import ComplicationSprung, GoalAdded, Noted, SessionStarted
from events.timeline import Redone, Undone
from projections.views.entry import SeenEntry
from projections.world import Page, includes

_AT_ONCE = 200
_LONGEST = 300
_BOOKKEEPING = {kind.type for kind in (CharacterRenamed, CharacterRetired, Undone, Redone)}
_SPOKEN = {kind.type for kind in (Noted, GoalAdded, ComplicationSprung, SessionStarted)}


def appearances(reader: Reader, id: str, before: int | None) -> Appearances:
    page, before = reader.guide.page(id), before or END
    streams = [
        _meetings(reader, page, before),
        *(_mentions(reader, page, name, before) for name in _names(reader, page)),
    ]
    newest_first = merge(*streams, key=lambda found: -found[0].position)
    once_each = (next(same) for _, same in groupby(newest_first, lambda found: found[0].position))
    found = list(islice(once_each, _AT_ONCE + 1))
    sessions = game_sessions(reader.log, END, reader.seat)
    groups = []
    starts = [session.first for session in sessions]

    def stretch(found: tuple[SeenEntry, bool]) -> tuple[GameSession | None, int]:
        """Its game session, or else how many had begun."""
        session = session_of(sessions, found[0].party, found[0].position)
        return session, 0 if session else bisect_right(starts, found[0].position)

    for (session, _), inside in groupby(found[:_AT_ONCE], stretch):
        entries = list(inside)
        groups.append(
            SessionAppearances(
                session=session.number if session else None,
                title=session.title if session else None,
                at=session.started_at if session else entries[0][0].at,
                meetings=[_told(entry) for entry, is_meeting in entries if is_meeting],
                mentions=[_told(entry) for entry, is_meeting in entries if not is_meeting],
            )
        )
    return Appearances(groups, found[_AT_ONCE - 1][0].position if len(found) > _AT_ONCE else None)


def _told(entry: SeenEntry) -> Appearance:
    text = as_prose(entry.text)
    return Appearance(entry.position, text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…")


def _meetings(reader: Reader, page: Page, before: int) -> Iterator[tuple[SeenEntry, bool]]:
    """Bookkeeping is no meeting, and nor is anything behind the screen."""
    if (character := reader.subject(page)) is None:
        return
    for entry in matches(reader.log, reader.seat, LogQuery(before=before, character=character), backwards=True):
        is_story = any(event["type"] not in _BOOKKEEPING for event in entry.events)
        if is_story and not entry.undone and (entry.to or not entry.secret):
            yield entry, True


def _names(reader: Reader, page: Page) -> set[str]:
    former = (each.title for each in page.former_titles if includes(each.told, reader.seat))
    return {page.name, *former, *(page.writing.heading.aliases[:10] if reader.seat.is_gm else ())}


def _mentions(reader: Reader, page: Page, name: str, before: int) -> Iterator[tuple[SeenEntry, bool]]:
    """Entries that link to the page, or say its name in so many words."""
    said = re.compile(r"(?<!\w)" + r"\s+".join(map(re.escape, searchable(name).split())) + r"s?(?!\w)")
    for entry in matches(reader.log, reader.seat, LogQuery(before=before, search=name), backwards=True):
        if entry.undone or not any(event["type"] in _SPOKEN for event in entry.events):
            continue
        source, guide = Source(entry.position, vouched=()), reader.guide
        if said.search(searchable(as_prose(entry.text))) or page in guide.linked(entry.text, source):
            yield entry, False
