"""What others have told one player in private."""

from collections.abc import Iterator

from campaign.history.paging import matches
from campaign.wire.history import LogQuery
from events.seat import Seat
from events.store.log import Log
from projections.views.entry import SeenEntry

_KINDS = "note,roll,show,reveal_page"
"""The commands whose sender chooses whom they are for."""


def whispers_to(log: Log, seat: Seat, after: int) -> Iterator[SeenEntry]:
    """Yield the entries in force that others whispered to a seat after a position, the latest first."""
    for seen in matches(log, seat, LogQuery(after=after, before=log.head() + 1, kind=_KINDS), backwards=True):
        if seat.id in seen.to and (entry := log.entry(seen.position)) and entry.seat != seat.id:
            yield seen
