"""Regular expressions for the phrases that both editions' stat blocks are made of, and the parsing of damage."""

import re
from functools import lru_cache

from campaign.rosters.fifth_edition import ABILITY_NAMES, DAMAGE_TYPES
from campaign.rosters.monsters.moves import Damage, Unparsed

CONDITIONS = (
    "blinded", "charmed", "deafened", "frightened", "grappled", "incapacitated", "invisible", "paralyzed",
    "petrified", "poisoned", "prone", "restrained", "stunned", "unconscious",
)  # fmt: skip
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")

COUNT = rf"(?:[1-9]\d{{0,2}}|{'|'.join(_NUMBERS)}|an?)\b"
ABILITY = f"(?:{'|'.join(f'{each[:3]}(?:{each[3:]})?' for each in ABILITY_NAMES)})"
CONDITION = f"(?:{'|'.join(CONDITIONS)}|cursed|diseased|swallowed|engulfed)"
TYPE = f"(?:{'|'.join(DAMAGE_TYPES)})"
_DIE = r"[1-9]\d?d[1-9]\d{0,2}"
DICE = rf"{_DIE}(?: ?[+-] ?(?:{_DIE}|\d{{1,3}})){{0,3}}"
AMOUNT = rf"(?:\d{{1,3}} ?\( ?{DICE} ?\)|\({DICE}\)|{DICE}|\d{{1,3}}(?: \(\d\))?)"
PART = rf"{AMOUNT} (?:magical |nonmagical )?{TYPE} damage"
DAMAGE = rf"{PART}(?:,? (?:plus|and|\+) {PART}){{0,5}}"
MONSTER = r"(?:the|this) [\w-]+(?: (?!(?:and|or|if|until|for|can|is|has|in|to|on|at|while|with)\b)[\w-]+){0,3}"
TARGET = (
    rf"(?:(?:the|an?|that|each) (?:(?:{CONDITION}|affected) )?(?:target|creature|victim)\b(?!')"
    r"|target\b(?!')|it\b(?!')|they\b)"
)
ITS = r"(?:its|their|(?:the |that )?(?:target|creature)'?s)"
PRINTS_A_ROLL = re.compile(
    rf"[+-] ?\d+ to hit|attack(?: roll)?: ?[+-]|DC ?\d+ {ABILITY}(?: or {ABILITY})? (?:sav|half)|saving throw: DC", re.I
)

_PARTS = re.compile(rf"({AMOUNT}) (?:magical |nonmagical )?({TYPE})", re.I)


def pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.I)


def count_of(word: str) -> int:
    return int(word) if word.isdecimal() else _NUMBERS.index(word.lower()) + 1 if len(word) > 2 else 1


def ability_of(word: str) -> str:
    return next(each for each in ABILITY_NAMES if each.startswith(word.lower()))


def damage_in(words: str) -> Damage:
    return [(kind.lower(), formula_of(amount)) for amount, kind in _PARTS.findall(words)]


def formula_of(amount: str) -> str:
    """Return the dice of an amount such as "7 (2d6)".

    Raise Unparsed if the dice and their average disagree: one is a misprint, and nothing says which.
    """
    printed, _, dice = amount.lower().replace(" ", "").rstrip(")").rpartition("(")
    if printed and abs(int(printed) - max(_average(dice), min(1, int(printed)))) >= 1:
        raise Unparsed(f"It prints {printed} for {dice}, whose average is {int(_average(dice))}.")
    return dice


def _average(dice: str) -> float:
    terms = re.findall(r"([+-]?\d+)(?:d(\d+))?", dice)
    return sum(int(count) * ((int(faces) + 1) / 2 if faces else 1) for count, faces in terms)


_USUAL_SPELLINGS = tuple(
    (re.compile(other, flags), usual)
    for other, usual, flags in (
        (r"—(?=or |plus )", ", ", 0),
        # Open5e's reference of 2024 has the remains of 5etools' tags.
        (r"\b(?:Short Rest|\w{1,20})\|XPHB\|", "", 0),
        (r"\bHitom(?=[A-Z])", "Hit or Miss: ", 0),
        (r"\b((?:First|Second) Failure)(?= [A-Z])", r"\1:", 0),
        (r"\bD20 Test\b(?<!the D20 Test)", "D20 Tests", 0),
        (r" (?=[.,])|(?<=,)\.", "", 0),
        (r"(?:\b|(?<=\d))ft\b(?:\.(?! [A-Z]|$))?", "feet", 0),
        (r"\b(?:hp|HP)\b(?= max)", "hit point", 0),
        (r"\b(?:hp|HP)\b", "hit points", 0),
        (r"(?<=hit point max)\b", "imum", 0),
        (r"(?:for )?(\d) min\b", r"for \1 minute", 0),
        (rf"(\d\) {TYPE})\b(?! damage| or {TYPE}|,? (?:and )?{TYPE})", r"\1 damage", re.I),
        (r"\b(makes?) (?:a successful )?DC\b", r"\1 a DC", 0),
        (rf"(?<=target|. area|. cone|. line): (DC \d+ {ABILITY} save or)", r" must make a \1", re.I),
        (
            rf"(?<!hit): ({DAMAGE}) \((DC \d+ {ABILITY}) half\)",
            r" must make a \2 save, taking \1 on a failure, or half on a success",
            re.I,
        ),
        (rf"(saving throw),? (?:falling|becoming) ({CONDITION}[\w ]{{0,40}}?) on a failure", r"\1 or be \2", 0),
    )
)


@lru_cache(maxsize=256)
def in_one_line(words: str) -> str:
    """Normalize text to one line in the usual spellings, with no full stops but those that end sentences."""
    text = " ".join(words.split())
    for other, usual in _USUAL_SPELLINGS:
        text = other.sub(usual, text)
    return text


def sentences_in(text: str) -> list[str]:
    return [each for part in re.split(r"\.(?= |$|[A-Z])", text) if (each := part.strip(" ,"))]
