"""Which undos can still be taken back, so that a page offers no redo that is sure to be refused."""

from contextlib import suppress

from campaign.history.past import Past
from campaign.problems import Refused
from events.store import search
from events.timeline import Undone
from projections.timeline import is_action


def redoable(past: Past, position: int | None) -> list[int]:
    """Of the entry at a position and the undo that struck it out, or else of the latest undo in force."""
    candidates: list[int | None] = []
    if position:
        candidates = [position, past.entry(position).undone_by]
    else:
        with suppress(Refused):
            candidates = [past.latest_undo()]
    return [undo for undo in candidates if undo and _can_be_redone(past, undo)]


def _can_be_redone(past: Past, undo: int) -> bool:
    """Only a replay can tell whether its entries would still fit, and that is left to the preview."""
    entry, struck = past.entry(undo), past.log.struck_by(undo)
    if not struck or (is_action(entry) and entry.undone_by is None):
        return False
    corrections = {*search.positions_holding(past.log, [Undone], struck[0] - 1, struck[-1])} & {*struck}
    return all(map(past.log.struck_by, corrections))
