"""Which undos can still be taken back, so that a page offers no redo that is sure to be refused."""

from contextlib import suppress

from campaign.history.past import Past
from campaign.problems import Refused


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
    try:
        past.redoable(undo)
    except Refused:
        return False
    return True
