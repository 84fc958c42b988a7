"""The play that a seat has missed, told as its recaps tell it."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from campaign.history.dates import Dates
from campaign.history.markdown import escape
from campaign.history.recap import Retelling
from campaign.history.replay import state_at
from campaign.history.sessions import session_bounds
from campaign.wire.history import GameSession
from events.seat import MAIN, Seat, Stay
from events.store.log import Log
from projections.parties import name_of

_SESSIONS_TOLD = 3
"""How many of the latest game sessions are told. Any earlier ones are left to their recaps."""
_HEADING = re.compile("^#(?=#{1,4} )", re.MULTILINE)


def missed_play(log: Log, seat: Seat, after: int, head: int) -> str:
    """Tell the play after a position as Markdown, with a heading for each game session and each time between them."""
    sessions = [each for each in session_bounds(log, head, seat) if each.last > after]
    if len(sessions) > _SESSIONS_TOLD:
        after = max(after, sessions[-_SESSIONS_TOLD].first - 1)
    today, dates, chapters = state_at(log, head), Dates(log, after, head), list[str]()
    spans = [span for stay in _stays(seat, after, head) for span in _spans(sessions, stay)]
    has_moved = len({span.party for span in spans}) > 1
    # Of the two sides of a move, the party that is left comes first.
    for span in sorted(spans, key=lambda span: (span.first, span.last)):
        retelling = Retelling(log, seat, span, dates.of_session(span), today, with_numbers=True, links_pages=True)
        if told := "\n\n".join(retelling.blocks()):
            title = f"Game session {span.number}" if span.number else "Between game sessions"
            title += f": {span.title}" if span.title else ""
            if has_moved:
                # A party that the seat has left may have been renamed since.
                known = today if span.party in seat.standpoint.present else state_at(log, span.last)
                title += f" ({name_of(known, span.party)})"
            chapters.append(f"## {escape(title)}\n\n{_HEADING.sub('##', told)}")
    return "\n\n".join(chapters)


def _stays(seat: Seat, after: int, head: int) -> list[Stay]:
    """List a seat's stays with each party in a range, merging those of its characters who were together."""
    joined: list[Stay] = []
    for stay in sorted(seat.standpoint.stays, key=lambda stay: (stay.party or "", stay.since)):
        since, until = max(stay.since, after + 1), min(stay.until, head)
        if joined and joined[-1].party == stay.party and since <= joined[-1].until + 1:
            joined[-1] = replace(joined[-1], until=max(until, joined[-1].until))
        elif since <= until:
            joined.append(Stay(stay.party, since, until))
    return joined


def _spans(sessions: list[GameSession], stay: Stay) -> Iterator[GameSession]:
    """Cut a stay where game sessions begin and end. The spans between game sessions have the number 0."""
    party, first = stay.party or MAIN, stay.since
    for session in sessions:
        if session.party == party and first <= session.last and session.first <= stay.until:
            if first < session.first:
                yield GameSession(0, first, session.first - 1, False, "", party=party)
            yield replace(session, first=max(session.first, first), last=min(session.last, stay.until))
            first = session.last + 1
    if first <= stay.until:
        yield GameSession(0, first, stay.until, False, "", party=party)
