"""Drawing a roll's distribution as a histogram in the terminal."""

import math
from collections import defaultdict
from itertools import accumulate

from campaign.cli.output import say
from campaign.wire.odds import Distribution

_MOST_ROWS = 40
_WIDTH = 40
_UNSEEN = 0.0005


def print_histogram(odds: Distribution) -> None:
    low, high = _worth_drawing(odds)
    step = math.ceil((high - low + 1) / _MOST_ROWS)
    rows = defaultdict[int, float](float)
    for total, chance in odds.distribution.items():
        if low <= total <= high:
            rows[total - (total - low) % step] += chance
    at_least = math.fsum(chance for total, chance in odds.distribution.items() if total >= low)
    labels = {start: str(start) if step == 1 else f"{start} to {min(start + step - 1, high)}" for start in rows}
    width = max(5, *map(len, labels.values()))
    say(f"{'Total':>{width}}   Chance  At least")
    for start, chance in rows.items():
        bar = "█" * round(chance / max(rows.values()) * _WIDTH)
        say(f"{labels[start]:>{width}}  {chance:7.2%}  {max(0, at_least):8.2%}  {bar}".rstrip())
        at_least -= chance
    say(f"Mean {odds.mean:,.2f}, {_span(odds)}.")


def _span(odds: Distribution) -> str:
    if odds.open_below:
        return "with no lowest or highest total" if odds.open_above else f"from {odds.max} downward"
    return f"from {odds.min} upward" if odds.open_above else f"from {odds.min} to {odds.max}"


def _worth_drawing(odds: Distribution) -> tuple[int, int]:
    """The lowest and highest total to draw. The long thin tails of many dice would squeeze the rest into a few rows."""
    if odds.max - odds.min < _MOST_ROWS and not (odds.open_above or odds.open_below):
        return odds.min, odds.max
    so_far = list(zip(odds.distribution, accumulate(odds.distribution.values()), strict=True))
    low, high = (next(total for total, share in so_far if share >= bound) for bound in (_UNSEEN, 1 - _UNSEEN))
    return low, high
