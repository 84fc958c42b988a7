"""A throw's working, without the parts of a game's formula that made no difference to it."""

import re

from campaign.rulesets.games.calculating import Throw

_NO_DICE = re.compile(r"^\[\] \+ | \+ \[\](?= [+=b-]|$)|, \[\](?: \w+)? dropped(?=[,}])")
"""A roll that picks between handfuls leaves the others empty."""
_NOTHING_ADDED = re.compile(r" [+-] 0 \((?!value\))[^()]+\)(?= [+-] | by hand| = |[,)}]|$)")
"""The value that was chosen for a roll is named even if it is 0."""
_LIMIT_UNREACHED = re.compile(r"(?<=\{)-?\d+ dropped, ")
_NOTHING_OF_A_BONUS = re.compile(r" \+ \{0, \d+ \([^()]+\) dropped\}")
"""Of a modifier that counts only against them."""
_GROUP_OF_ONE = re.compile(r"^\{((?:\[[^][]*\]|[^][{},])*)\}(?= [+-] |$)")


def pared(working: str) -> str:
    for idle in (_NO_DICE, _NOTHING_ADDED, _NOTHING_OF_A_BONUS, _LIMIT_UNREACHED):
        working = idle.sub("", working)
    return _GROUP_OF_ONE.sub(r"\1", working)


def steps_of(throw: Throw) -> str:
    """Its named dice, and then what the roll makes of them, unless it only adds them up."""
    named = {name: pared(each.roll.working) for name, each in throw.named.items()}
    handfuls = [f"{name} {shown}" for name, shown in named.items() if shown != "[]"]
    is_their_sum = throw.roll.roll.working == " + ".join(f"{it.total} ({name})" for name, it in throw.named.items())
    if handfuls and is_their_sum:
        return " + ".join(handfuls)
    return ", ".join([*handfuls, pared(throw.roll.roll.working)])
