"""Phrases that both editions' stat blocks are made of, and the reading of damage."""

import re

from campaign.rosters.monsters.block import ABILITIES
from campaign.rosters.monsters.moves import Damage, Unread

DAMAGE_TYPES = (
    "acid", "bludgeoning", "cold", "fire", "force", "lightning", "necrotic", "piercing", "poison", "psychic",
    "radiant", "slashing", "thunder",
)  # fmt: skip
CONDITIONS = (
    "blinded", "charmed", "deafened", "frightened", "grappled", "incapacitated", "invisible", "paralyzed",
    "petrified", "poisoned", "prone", "restrained", "stunned", "unconscious",
)  # fmt: skip
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")

COUNT = rf"(?:[1-9]\d{{0,2}}|{'|'.join(_NUMBERS)}|an?)\b"
ABILITY = f"(?:{'|'.join(f'{each[:3]}(?:{each[3:]})?' for each in ABILITIES)})"
CONDITION = f"(?:{'|'.join(CONDITIONS)}|cursed|diseased|swallowed|engulfed)"
TYPE = f"(?:{'|'.join(DAMAGE_TYPES)})"
_DIE = r"[1-9]\d?d[1-9]\d{0,2}"
DICE = rf"{_DIE}(?: ?[+-] ?(?:{_DIE}|\d{{1,3}})){{0,3}}"
AMOUNT = rf"(?:\d{{1,3}} ?\( ?{DICE} ?\)|\({DICE}\)|{DICE}|\d{{1,3}}(?: \(\d\))?)"
PART = rf"{AMOUNT} (?:magical |nonmagical )?{TYPE} damage"
DAMAGE = rf"{PART}(?:,? (?:plus|and|\+) {PART}){{0,5}}"
MONSTER = r"(?:the|this) [\w-]+(?: (?!(?:and|or|if|until|for|can|is|has|in|to|on|at|while|with)\b)[\w-]+){0,3}"
TARGET = rf"(?:(?:the|an?|that|each) (?:(?:{CONDITION}|affected) )?(?:target|creature|victim)\b(?!')|it\b(?!')|they\b)"
ITS = r"(?:its|their|(?:the|that) (?:target|creature)'s)"
PRINTS_A_ROLL = re.compile(
    rf"[+-] ?\d+ to hit|attack(?: roll)?: ?[+-]|DC ?\d+ {ABILITY}(?: or {ABILITY})? sav|saving throw: DC", re.I
)

_PARTS = re.compile(rf"({AMOUNT}) (?:magical |nonmagical )?({TYPE})", re.I)


def pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.I)


def count_of(word: str) -> int:
    return int(word) if word.isdecimal() else _NUMBERS.index(word.lower()) + 1 if len(word) > 2 else 1


def ability_of(word: str) -> str:
    return next(each for each in ABILITIES if each.startswith(word.lower()))


def damage_in(words: str) -> Damage:
    return [(kind.lower(), formula_of(amount)) for amount, kind in _PARTS.findall(words)]


def formula_of(amount: str) -> str:
    """Where the dice and their printed average disagree, one is a misprint, and nothing says which."""
    printed, _, dice = amount.lower().replace(" ", "").rstrip(")").rpartition("(")
    if printed and abs(int(printed) - max(_average(dice), min(1, int(printed)))) >= 1:
        raise Unread(f"It prints {printed} for {dice}, whose average is {int(_average(dice))}.")
    return dice


def _average(dice: str) -> float:
    terms = re.findall(r"([+-]?\d+)(?:d(\d+))?", dice)
    return sum(int(count) * ((int(faces) + 1) / 2 if faces else 1) for count, faces in terms)


def in_one_line(words: str) -> str:
    """With no full stop but those that end sentences."""
    text = re.sub(r" (?=[.,])", "", " ".join(re.sub(r"—(?=or |plus )", ", ", words).split()))
    return re.sub(r"\bft\b(?:\.(?! [A-Z]|$))?", "feet", text)


def sentences_in(text: str) -> list[str]:
    return [each for part in re.split(r"\.(?= |$|[A-Z])", text) if (each := part.strip(" ,"))]
