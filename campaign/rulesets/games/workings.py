"""Shortening a roll's working, by dropping the parts of a game's formula that made no difference."""

import re

from campaign.rulesets.games.calculating import Throw

_NO_DICE = re.compile(r"^\[\] \+ | \+ \[\](?= [+=b-]|$)|, \[\](?: \w+)? dropped(?=[,}])")
"""Matches empty handfuls, which a roll leaves when it picks between several."""
_NOTHING_ADDED = re.compile(r" [+-] 0 \((?!value\))[^()]+\)(?= [+-] | by hand| = |[,)}]|$)")
"""Matches a named term of 0, except the value that was chosen for the roll, which is always named."""
_LIMIT_UNREACHED = re.compile(r"(?<=\{)-?\d+ dropped, ")
_NOTHING_OF_A_BONUS = re.compile(r" \+ \{0, \d+ \([^()]+\) dropped\}")
"""Matches a modifier that counts only when it is negative, and wasn't."""
_GROUP_OF_ONE = re.compile(r"^\{((?:\[[^][]*\]|[^][{},])*)\}(?= [+-] |$)")


def pared(working: str) -> str:
    """Return a roll's working without the terms that made no difference."""
    for idle in (_NO_DICE, _NOTHING_ADDED, _NOTHING_OF_A_BONUS, _LIMIT_UNREACHED):
        working = idle.sub("", working)
    return _GROUP_OF_ONE.sub(r"\1", working)


def steps_of(throw: Throw) -> str:
    """Write out a throw: its named dice, and then what the roll makes of them, unless it only adds them up."""
    named = {name: pared(each.roll.working) for name, each in throw.named.items()}
    handfuls = [f"{name} {shown}" for name, shown in named.items() if shown != "[]"]
    is_their_sum = throw.roll.roll.working == " + ".join(f"{it.total} ({name})" for name, it in throw.named.items())
    if handfuls and is_their_sum:
        return " + ".join(handfuls)
    return ", ".join([*handfuls, pared(throw.roll.roll.working)])
