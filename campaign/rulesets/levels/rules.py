"""The arithmetic of Levels: the ladder, level checks and burst fire."""

import math
from fractions import Fraction
from itertools import product
from typing import Literal

from campaign.rulesets.kit import Invalid, Pool, Refused

NAMES = ("Inept", "Novice", "Trained", "Skilled", "Expert", "Master")
OTHER_NAMES = {"Unskilled": "Inept"}
FEET_PER_UNIT = 2

Moving = Literal["toward", "away"]


def level_of(written: int | str, *, ladder: int = 6) -> int:
    """Convert a name, or a number on the ladder of five or six, to a level on the ladder of six.

    The other functions here take levels on the ladder of six.
    """
    names, typed = NAMES[-ladder:], str(written).strip().capitalize()
    for number, name in enumerate(names, start=1):
        if OTHER_NAMES.get(typed, typed) in (str(number), name):
            return NAMES.index(name) + 1
    raise Invalid(f"There is no level {written!r}. Use 1 to {ladder}, or one of {', '.join(names)}.")


def name_of(level: int) -> str:
    return NAMES[level - 1]


def die_of(level: int) -> Pool:
    return Pool(1, 2 * level)


def raised(level: int, steps: int = 1) -> int:
    if level + steps > len(NAMES):
        raise Refused(f"{NAMES[-1]} is the highest level, so {name_of(level)} can't be raised by {steps}.")
    return level + steps


def level_check(face: int, against: int, *, wins_ties: bool = False) -> bool:
    """Whether the die beats a number, or the face of another's die."""
    return face >= against if wins_ties else face > against


def chance_of_check(level: int, against: int | Pool, *, modifier: int = 0, wins_ties: bool = False) -> float:
    """Return the chance that a level's die beats `against`, which is a number or another character's die."""
    theirs = against.faces if isinstance(against, Pool) else [against]
    throws = list(product(die_of(level).faces, theirs))
    return sum(level_check(mine + modifier, other, wins_ties=wins_ties) for mine, other in throws) / len(throws)


def area(width_feet: float, height_feet: float = 0) -> int:
    """The sweep in units of 2 feet. Width and height are each rounded up, then added."""
    if not all(0 <= feet < math.inf for feet in (width_feet, height_feet)):
        raise Invalid("A burst's width and height are 0 feet or more.")
    return math.ceil(width_feet / FEET_PER_UNIT) + math.ceil(height_feet / FEET_PER_UNIT)


def concentration(rate: int, width_feet: float, height_feet: float = 0, fraction: float = 1) -> int:
    """Return how dense a burst is: its rate less its area, times the `fraction` of the round that it lasts."""
    return _share_of(max(rate - area(width_feet, height_feet), 0), fraction, "fraction of the round")


def concentration_on(
    concentration: int, *, exposure: float = 1, moving: Moving | None = None, frozen: bool = False, movement: int = 1
) -> int:
    """The fire that one target faces. `movement` is what moving toward the gun adds, and away from it takes."""
    exposed = _share_of(concentration, exposure, "exposure")
    if frozen:
        return concentration
    if not exposed or moving is None:
        return exposed
    return max(exposed + (movement if moving == "toward" else -movement), 0)


def lost_over(yards: float, yards_per_concentration: int) -> int:
    """Return the concentration that a burst loses over a distance."""
    return int(yards // yards_per_concentration) if yards_per_concentration else 0


def hits(concentration: int, defense: int) -> int:
    """Count the hits that one dodge roll takes. A roll above the concentration escapes, and an equal roll takes one."""
    return concentration // defense


def _share_of(whole: int, share: float, what: str) -> int:
    if not 0 <= share <= 1:
        raise Invalid(f"The {what} is from 0 to 1, not {share:g}.")
    # As floats, 0.29 of 100 is just under 29. The nearest simple fraction is what was meant, a third included.
    return math.floor(whole * Fraction(share).limit_denominator(1_000_000))
