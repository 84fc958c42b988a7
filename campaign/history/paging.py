"""The log as one seat may read it: paged, filtered and searched."""

from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from typing import TypeVar

import msgspec

from campaign import limits
from campaign.history.index import LABELS, WORDS, Candidates, Condition, Span, anywhere, candidates_for, exactly
from campaign.history.sessions import game_session
from campaign.history.terms import BY_PLAYER, EVERYONE, WHISPERED, Search, label, sentences
from campaign.wire.history import GameSession, LogPage, LogQuery
from events.entry import Entry, searchable, split_ids
from events.seat import MAIN, Seat, Stay
from events.store.log import END, EntryFilter, Log
from projections.views.entry import SeenEntry, rendition_for, renditions_of, seen_by

T = TypeVar("T")

_UNBOUNDED = (Stay(MAIN),), (Stay(None),)
_FIRST_FETCH = 100
"""Rows in the first fetch. They can be large, so a long page is fetched in steps, and a heavy one ends early."""


def read_page(log: Log, seat: Seat, query: LogQuery) -> LogPage:
    """Read a page of the log, oldest first.

    With `before` and no `after` it ends there, and else it starts at `after`.
    """
    backwards = query.before is not None and query.after is None
    page, cut_short = within_bytes(islice(matches(log, seat, query, backwards), query.limit))
    return LogPage(page[::-1] if backwards else page, cut_short)


def within_bytes(parts: Iterable[T]) -> tuple[list[T], bool]:
    """Return as many parts as fit in one answer, and always the first, with whether any were left out."""
    taken: list[T] = []
    size = 0
    for part in parts:
        size += len(msgspec.json.encode(part))
        if taken and size > limits.LOG_PAGE_BYTES:
            return taken, True
        taken.append(part)
    return taken, False


def matches(log: Log, seat: Seat, query: LogQuery, backwards: bool) -> Iterator[SeenEntry]:
    """Yield the entries that match a query, as the seat sees them."""
    after, until = query.after or 0, (query.before or END) - 1
    session = game_session(log, END, seat, query.session) if query.session else None
    if session:
        after, until = max(after, session.first - 1), min(until, session.last)
    search = Search.of(query.search)
    words = search.words
    if query.search and not words:
        return
    kinds = tuple(kind.strip() for kind in query.kind.split(",")) if query.kind else ()
    conditions = list(_conditions(words, kinds, query.character, query.by_players))
    is_narrowed = seat.standpoint.stays not in _UNBOUNDED and (query.here or not seat.is_gm)
    conditions += [_within_reach(seat)] if is_narrowed else []
    for entry in _candidates(log, seat, conditions, after, until, backwards, min(query.limit, _FIRST_FETCH)):
        if (query.by_players and not renditions_of(entry).by_player) or (kinds and entry.kind not in kinds):
            continue
        if (session and not _is_part_of(session, entry)) or (is_narrowed and seat.is_gm and not _is_near(entry, seat)):
            continue
        if query.character is not None and query.character not in _concerns(entry, seat):
            continue
        # The entry's sentences are only a quick filter. The match must be in what this seat is told today.
        if words and not all(map(sentences(entry)[not seat.is_gm].__contains__, words)):
            continue
        if (seen := seen_by(entry, seat)) and (not words or search.matches(searchable(seen.text))):
            yield seen


def _conditions(
    words: Iterable[str], kinds: Collection[str], character: str | None, by_players: bool
) -> Iterator[Condition]:
    """Yield a query's conditions for the index, starting with the likeliest to rule out a whole segment."""
    if character is not None:
        yield Condition(LABELS, [exactly(label("character", character))])
    for word in sorted(set(words), key=len, reverse=True):
        yield Condition(WORDS, [anywhere(word)])
    if kinds:
        yield Condition(LABELS, [exactly(label("kind", kind)) for kind in kinds])
    if by_players:
        yield Condition(LABELS, [exactly(BY_PLAYER)])


def _within_reach(seat: Seat) -> Condition:
    """Make the condition for entries that a seat may see: in its stays, to everyone, or whispered from anywhere.

    An older index names no parties, but is from before any split.
    """
    stays = seat.standpoint.stays
    spans = [Span(exactly(label("party", stay.party or "")), stay.since, stay.until) for stay in stays]
    spans.append(Span(None, 0, min((stay.until for stay in stays if stay.party == MAIN and not stay.since), default=0)))
    return Condition(LABELS, [exactly(EVERYONE), *([] if seat.is_gm else [exactly(WHISPERED)])], spans)


def _is_near(entry: Entry, gm: Seat) -> bool:
    renditions = renditions_of(entry)
    return bool(renditions.world) or any(
        gm.standpoint.was_at(each, entry.position) for each in (renditions.party, *renditions.others)
    )


def _is_part_of(session: GameSession, entry: Entry) -> bool:
    return session.party == (renditions := renditions_of(entry)).party or session.party in renditions.others


def _candidates(
    log: Log, seat: Seat, conditions: list[Condition], after: int, until: int, backwards: bool, page: int
) -> Iterator[Entry]:
    entry_filter = EntryFilter(shown_to_table=not seat.is_gm)
    found: Iterable[Candidates] = [Candidates(after, until)]
    if conditions:
        found = candidates_for(log, conditions, after, min(until, log.head()), is_gm=seat.is_gm, newest_first=backwards)
    for candidates in found:
        if candidates.positions is None:
            yield from log.entries(
                candidates.after, candidates.until, newest_first=backwards, entry_filter=entry_filter, page=page
            )
        else:
            yield from log.entries_at(candidates.positions[:: -1 if backwards else 1])


def _concerns(entry: Entry, seat: Seat) -> Collection[str | int]:
    if seat.is_gm:
        return split_ids(entry.about)
    if entry.undone_by is not None:
        return ()
    # In a move between parties, each side is told only of its own characters.
    told = (
        rendition_for(entry, renditions, seat)
        if (renditions := renditions_of(entry)).others or renditions.world
        else None
    )
    return told[0].knows.get("character", ()) if told else split_ids(entry.shown)
