"""Advice for a roll that doesn't parse: what to write instead."""

import re

from campaign.dice.labels import NO_FLAGS

# Each pattern is tried at the place where reading stopped. The first that fits gives the advice.
_FIXES = [
    (r"(?<=\d-)[hl]\b|(?<=-)l\b", "To drop the lowest die write 4d6dl1, and for the highest 4d6dh1."),
    (r"\?\{", "A roll can't ask a question. Write the answer in its place, as in 1d20+3."),
    (r"[&%$#][{\[]|\{\{", "Templates and macros aren't read. Write only the roll, as in 1d20+5."),
    (r"[!/](rrr|iterroll)", "To count hits in several rolls, write !rr 3 (1d20+5)>=15."),
    (r"[!/](rr|multiroll)", "Say how many times, and then the roll, as in !rr 3 1d20+5."),
    (r"(?<=\s-)-?[a-z]|(?<=\s-d)[a-z]|(?<=\s--)[a-z]", f"{NO_FLAGS}. A value from the sheet is written as @STR."),
    (r"^[!/]", "Start with the dice, or with /r, /gmroll, /blindroll or !rr 3."),
    (r"(?<=\[\[)\s*/", "Leave the square brackets out, as in /gmroll 1d20."),
    (r"(?<=\*)\*|\^|pow\b", "There are no powers. Multiply instead, as in 1d6*2*2."),
    (r"math\.", "Leave Math. out, as in floor(1d8/2)."),
    (r"clamp", "Use min and max, as in min(max(1d20,5),15)."),
    (r"(?<=d)c", "For a coin that shows 0 or 1, write 1d2-1."),
    (r"(?<=df)\.", "The only Fudge die is dF, which shows -1, 0 or 1. Write 4dF."),
    (r"(?<=r)a", "To throw one more die for each 6, write xo6, as in 1d6xo6."),
    (r"(?<=r[ro])[hl]|(?<=e)[hl]\d", "Name the faces to throw again, as in ro<=2 or e6."),
    (r"ie", "To explode, write !, as in 3d6! or 3d6!>=5."),
    (r"ea\b", "For the best of three dice, write 3d20kh1."),
    (r"(?<=e)ven|odd", "To count odd dice, add up their remainders, as in 1d6%2+1d6%2."),
    (r"ms", "For a margin of success, subtract the target, as in 3d6-10."),
    (r"sf", "Failed dice can't be subtracted. Leave them out, as in 3d6k>=3, or count them, as in 3d6>=5f<=2."),
    (r"mt?(?![a-z])", "Matching dice aren't counted. Sort them to see the matches, as in 5d6s."),
    (r"[bh]\d|w\d|l\d", "To keep the best dice write 4d6kh3, and for the worst 4d6kl3."),
    (r"t\d", "To count successes, write a comparison, as in 5d10>=8."),
    (r"u(?![a-z])|uo", "Dice can't be made to differ. Write rr and the faces to throw again, as in 1d6rr3."),
    (r"(?<=\d\s)\(\s*\d*d\d", "Write the average or the dice, but not both: 7, or 2d6."),
    (r"(?<=[\d)])\(|(?<=\))\d", "To multiply, write *, as in 2*(1d6+1)."),
    (r"x\s*[\d(]", "To multiply, write *, as in 3*1d6. To roll several times, write !rr 3 1d6."),
    (r"(k[hl]?|[dp][hl]|r[or]?|m(in?|ax?)|c[sf]|e)[\d<>=]|!", "Put this right after its dice, as in 4d6kh3+2."),
    (r",", "Put several rolls in braces, as in {1d6,1d8}, or roll each by itself."),
    (r"\[", "A tag follows its dice and closes its bracket, as in 2d6[fire]."),
    (r"(?<=\()\)|(?<=\{)\}", "The brackets are empty. Put dice or a number in them, as in (2d6)."),
]


def advice(expression: str, place: int, expected: set[str]) -> str:
    """The advice for a syntax error at `place`. `expected` holds the kinds of token that could have stood there."""
    if not expression:
        return "There is nothing to roll. Write dice such as 2d6+3."
    for pattern, fix in _FIXES:
        if re.compile(pattern, re.IGNORECASE).match(expression, place):
            return fix
    rest = expression[place:]
    if not place:
        return "Start with the dice and put the words after them, as in 1d20+5 to hit."
    if "FUNCTION" in expected:
        return "Dice, a number or a value from the sheet goes here, as in 2d6, 3 or @STR. A label may start with #."
    if "PLUS" not in expected and "PERCENT" in expected:
        return "The number of sides goes here, as in d6, d% or dF."
    if "PLUS" not in expected and "NUMBER" in expected:
        return "A whole number goes here, as in 2d6min2 or 5d10cs>=8."
    if not rest:
        return "The roll stops short. Close every bracket that it opens."
    if rest[0] in ")]}":
        return "This closes no bracket. Take it out, or open one before it."
    if rest[0].isdecimal():
        return "Put +, -, * or / before this, or # if it starts the label. To roll several times, write !rr 3 1d6."
    return "This isn't dice notation here. If it starts the label, put a space and # before it."
