"""How large a roll may be."""

from fractions import Fraction

from campaign.problems import Invalid

MOST_DICE = 1_000
MOST_SIDES = 1_000_000
MOST_CHARACTERS = 1_000
MOST_NESTING = 20
MOST_MODIFIERS = 20
MOST_REPEATS = 100
LARGEST_NUMBER = 2**53  # Past this, a browser reads a different number than the server wrote.

TOO_MANY_DICE = f"A roll may throw at most {MOST_DICE:,} dice, counting explosions and rerolls. Use fewer dice."


def within_limit(value: int | Fraction) -> int | Fraction:
    if not -LARGEST_NUMBER <= value <= LARGEST_NUMBER:
        raise Invalid(f"The numbers in a roll must stay within ±{LARGEST_NUMBER:,}. Use smaller ones.")
    return value
