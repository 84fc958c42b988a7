"""Converting Fantasy Calendar's lists of intervals, such as "400,!100,4", to leap rules."""

import re
from math import gcd, lcm
from typing import NamedTuple

from msgspec.structs import replace

from campaign.calendars.draft import unsupported
from campaign.problems import Invalid
from events.calendar import Leap

_MOST_INTERVALS = 50


class _Years(NamedTuple):
    every: int
    offset: int

    def covers(self, other: "_Years") -> bool:
        return other.every % self.every == 0 and (other.offset - self.offset) % self.every == 0

    def shared_with(self, other: "_Years") -> "_Years | None":
        """Return the years that are in both series, if any, by the Chinese remainder theorem."""
        common = gcd(self.every, other.every)
        apart, rest = divmod(other.offset - self.offset, common)
        if rest:
            return None
        steps = apart * pow(self.every // common, -1, other.every // common)
        every = lcm(self.every, other.every)
        return _Years(every, (self.offset + steps * self.every) % every)


def rules_for(name: str, intervals: str, offset: int, *, is_cyclic: bool) -> list[Leap]:
    """Convert a list of intervals to leap rules, no two of which hold in the same year.

    The first interval that a year is in decides: ! makes it no leap year, and + ignores the offset.
    """
    terms = intervals.replace(" ", "").split(",")
    if len(terms) > _MOST_INTERVALS or not all(re.fullmatch(r"[!+]{0,2}[0-9]{1,9}", term) for term in terms):
        raise Invalid(f"The interval of {name} can't be read. Mend it there, and export it again.")
    rules: list[Leap] = []
    earlier: list[_Years] = []
    for term in terms:
        number = int(term.lstrip("!+"))
        # A cycle lists its leap years, and keeps its length in the offset.
        every, start = (max(offset, 1), number) if is_cyclic else (max(number, 1), 0 if "+" in term else offset)
        years = _Years(every, start % every)
        taken = set(filter(None, map(years.shared_with, earlier)))
        earlier.append(years)
        if "!" in term or years in taken:
            continue
        widest = [each for each in taken if not any(other != each and other.covers(each) for other in taken)]
        if len(widest) > 1:
            raise unsupported(f"{name} comes by intervals that overlap in several ways ({intervals})")
        rule = (
            Leap(1, every, widest[0].every, offset=widest[0].offset) if widest else Leap(1, every, offset=years.offset)
        )
        rules.append(_joined(rule, rules))
    return rules


def _joined(rule: Leap, rules: list[Leap]) -> Leap:
    """Return `rule`, merged with the last of `rules` (which is popped) if that is an exception to its exception."""
    if not (rules and rule.except_every) or (last := rules[-1]).except_every:
        return rule
    if _Years(rule.except_every, rule.offset).covers(_Years(last.every, last.offset)):
        return replace(rule, unless_every=rules.pop().every, offset=last.offset)
    return rule
