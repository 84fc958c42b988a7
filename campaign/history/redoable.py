"""Which undos can still be taken back, so that a page offers no redo that is sure to be refused."""

from contextlib import suppress

from campaign.history.past import Past
from campaign.problems import Refused


def redoable(past: Past, position: int | None) -> list[int]:
    """List which can be redone of the entry at a position and the undo that struck it out, or else the latest undo."""
    candidates: list[int | None] = []
    if position:
        candidates = [position, past.entry(position).undone_by]
    else:
        with suppress(Refused):
            candidates = [past.latest_undo()]
    return [undo for undo in candidates if undo and _can_be_redone(past, undo)]


def _can_be_redone(past: Past, undo: int) -> bool:
    """Whether a redo passes the quick checks. Only a replay, left to the preview, shows if its entries still fit."""
    try:
        past.redoable(undo)
    except Refused:
        return False
    return True
