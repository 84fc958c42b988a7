"""Where a page's subject is in the log.

A meeting is play that the table saw its character take part in, or a link to it in a note or a write-up that the table
read. Anything else that says its name is a mention.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from heapq import merge
from itertools import groupby, islice

from campaign.history.paging import matches
from campaign.history.recap import heading_of
from campaign.history.sessions import game_sessions, session_of
from campaign.wire.history import GameSession, LogQuery
from campaign.wire.world import Appearance, Appearances, SessionAppearances
from campaign.world.links import as_prose
from campaign.world.page_index import Source
from campaign.world.reader import Reader
from events.entry import searchable
from events.health import Healed, Wounded
from events.roll import Contested, DiceRolled
from events.seat import Seat, table_of
from events.store.log import END
from events.story import ComplicationSprung, GoalAdded, Noted, SessionStarted
from events.turns import ConditionBegan, EncounterJoined
from events.world import WRITE_UP
from projections.views.entry import SeenEntry
from projections.world import Page, includes

_AT_ONCE = 200
_LONGEST = 300
_PLAY = {kind.type for kind in (DiceRolled, Contested, Wounded, Healed, ConditionBegan, EncounterJoined)}
"""The events that count as play, besides all that a recap tells."""
_SPOKEN = {kind.type for kind in (Noted, GoalAdded, ComplicationSprung, SessionStarted)}

_Found = tuple[SeenEntry, bool]
"""An entry, and whether it is a meeting."""


def appearances(reader: Reader, id: str, before: int | None) -> Appearances:
    """List the meetings with a page's subject and the mentions of it, by game session, the latest first."""
    page, seat, sessions = reader.guide.page(id), reader.seat, game_sessions(reader.log, END, reader.seat)
    # A game master's own entries hold more than the table saw, so they give only the mentions.
    table = table_of(None) if seat.is_gm else seat
    streams = [
        _in_play(reader, table, page, before),
        *(
            _in_words(reader, each, page, name, before)
            for each in dict.fromkeys((table, seat))
            for name in _names(reader, page)
        ),
    ]
    newest_first = merge(*streams, key=lambda found: (-found[0].position, not found[1]))
    once_each = (next(same) for _, same in groupby(newest_first, lambda found: found[0].position))
    found = list(islice(once_each, _AT_ONCE + 1))
    groups = _by_session(found[:_AT_ONCE], sessions)
    if before is None:
        _add_write_ups(reader, page, groups, {session.number: session for session in sessions})
    # A past game session is entered long after it was played.
    groups.sort(key=lambda group: (group.date or group.at)[:10], reverse=True)
    return Appearances(groups, found[_AT_ONCE - 1][0].position if len(found) > _AT_ONCE else None)


def _by_session(found: list[_Found], sessions: list[GameSession]) -> list[SessionAppearances]:
    starts, groups = [session.first for session in sessions], dict[tuple[int, bool], SessionAppearances]()
    for entry, is_meeting in found:
        session = session_of(sessions, entry.party, entry.position)
        key = (session.number, True) if session else (bisect_right(starts, entry.position), False)
        group = groups.setdefault(key, _group(session, entry.at))
        (group.meetings if is_meeting else group.mentions).append(Appearance(entry.position, _shortened(entry.text)))
    return list(groups.values())


def _group(session: GameSession | None, at: str) -> SessionAppearances:
    if session is None:
        return SessionAppearances(session=None, title=None, at=at, meetings=[], mentions=[])
    number, title, date = session.number, session.title, session.date
    return SessionAppearances(session=number, title=title, at=session.started_at, date=date, meetings=[], mentions=[])


def _add_write_ups(reader: Reader, page: Page, groups: list[SessionAppearances], known: dict[int, GameSession]) -> None:
    for other in reader.backlinks(page):
        heading = other.writing.heading
        if heading.kind == WRITE_UP and (session := known.get(heading.session or 0)):
            if (group := next((each for each in groups if each.session == session.number), None)) is None:
                later = sum(each.at >= session.started_at for each in groups)
                groups.insert(later, group := _group(session, ""))
            is_told = other.readers != () and page in reader.guide.linked(
                reader.body(other).table.text, reader.source(other)
            )
            told = Appearance(other.revision_for(reader.seat), f"In the write-up “{other.name}”", other.id)
            (group.meetings if is_told else group.mentions).insert(0, told)


def _shortened(sentence: str) -> str:
    text = as_prose(sentence)
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"


def _in_play(reader: Reader, table: Seat, page: Page, before: int | None) -> Iterator[_Found]:
    """Yield the entries of play in which a page's character took part. A new portrait or a corrected sheet is none."""
    if (character := reader.subject(page)) is None:
        return
    for entry in matches(reader.log, table, LogQuery(before=before, character=character), backwards=True):
        if not entry.undone and (heading_of(entry) or any(event["type"] in _PLAY for event in entry.events)):
            yield entry, True


def _names(reader: Reader, page: Page) -> set[str]:
    former = (each.title for each in page.former_titles if includes(each.told, reader.seat))
    return {page.name, *former, *(page.writing.heading.aliases[:10] if reader.seat.is_gm else ())}


def _in_words(reader: Reader, seat: Seat, page: Page, name: str, before: int | None) -> Iterator[_Found]:
    """Entries that link to the page, or say its name in so many words."""
    said = re.compile(r"(?<!\w)" + r"\s+".join(map(re.escape, searchable(name).split())) + r"s?(?!\w)")
    for entry in matches(reader.log, seat, LogQuery(before=before, search=name), backwards=True):
        if entry.undone or not any(event["type"] in _SPOKEN for event in entry.events):
            continue
        is_linked = page in reader.guide.linked(entry.text, Source(entry.position, trusted_links=()))
        if is_linked or said.search(searchable(as_prose(entry.text))):
            yield entry, is_linked and entry.kind == "note" and not (seat.is_gm or entry.secret)
