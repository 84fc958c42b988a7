"""The printed stat block that every format is converted to, and parsers for the text and figures in it."""

import html
import re
from collections.abc import Iterable
from fractions import Fraction
from typing import Any, Literal

from attrs import Factory, define, evolve, field, frozen

from campaign import limits
from campaign.rosters.fifth_edition import ABILITY_NAMES, SKILL_NAMES

DEFENSES = ("Damage vulnerabilities", "Damage resistances", "Damage immunities", "Condition immunities")
MISSHAPEN = (LookupError, TypeError, AttributeError, ValueError, ArithmeticError, RecursionError)
"""The exceptions that a format's reader raises for data that isn't in its shape."""

Section = Literal["", "Action", "Bonus action", "Reaction", "Legendary", "Mythic", "Lair"]
"""The heading that a feature is under. For a trait it is empty."""

_LOOKALIKES = str.maketrans(dict.fromkeys("−–‑‒", "-") | dict.fromkeys("\xa0\u2009\u202f\t", " ") | {"’": "'"})
COLOR_CODES = re.compile(r"\x1b\[[0-9;]{0,40}[mK]")
"""The ANSI escapes that come along with text that is copied from a terminal."""
_MARKUP = (
    (COLOR_CODES, ""),
    (re.compile(r"\r\n?|<br ?/?>|</(?:p|li|div|h\d|tr)>"), "\n"),
    (re.compile(r"</?[a-zA-Z][^<>]{0,300}>|[*\xad\u200b]|(?<!\w)_+|(?<!_)_{1,3}(?!\w)"), ""),
    (re.compile(r"\[\[(?:[^\[\]|]{0,200}\|)?([^\[\]]{1,200})\]\]"), r"\1"),
    (re.compile(r"\[([^\[\]]{1,200})\]\([^()]{0,300}\)"), r"\1"),
    (re.compile(r"  +"), " "),
    (re.compile(r" ?\n\s*"), "\n"),
)


class Unusable(Exception):
    """Raised to leave one monster out of an import. Its argument says why."""


def without_markup(text: str) -> str:
    text = html.unescape(text).translate(_LOOKALIKES)
    for pattern, plain in _MARKUP:
        text = pattern.sub(plain, text)
    return text.strip()


def plain(text: str) -> str:
    """Return text without its markup, or raise ValueError if it is too long."""
    if len(text) > limits.TEXT_CHARACTERS:
        raise ValueError
    return without_markup(text)


def _title(text: str) -> str:
    return " ".join(plain(text).split()).rstrip(".:")[: limits.NAME_CHARACTERS // 2].strip()


@frozen
class Feature:
    """A trait or an action. Its `name` ends in any limit, such as "(Recharge 5-6)"."""

    section: Section
    name: str = field(converter=_title)
    words: str = field(converter=plain)
    stand_in: str = ""
    """Wording generated from a file's figures, for when `words` prints no roll."""


@define
class StatBlock:
    name: str = field(converter=_title)
    hp: int | None
    hp_roll: str | None = None
    id: str | None = None
    values: dict[str, int] = Factory(dict)
    """Numbers, by the d20 game's names: AC, STR, str_save, stealth, initiative."""
    lines: dict[str, str] = Factory(dict)
    """Text, by its label: Type, Armor, Speed, Senses, the `DEFENSES` and the like."""
    challenge: Fraction | None = None
    features: list[Feature] = Factory(list)
    legendary_actions: int = 3

    def say(self, label: str, words: object) -> None:
        """Set one of the `lines`, unless its text is blank."""
        if words and (said := plain(str(words))) not in ("", "-", "—", "None", "none"):
            self.lines[label] = said

    def put(self, name: str, value: object) -> None:
        """Set one of the `values`, if `value` holds a number."""
        if (found := number_in(value)) is not None:
            self.values[name] = found

    def put_bonus(self, name: str, value: object) -> None:
        """Set the bonus of a skill, or of a save if `name` is an ability."""
        key = re.sub(r"[ -]", "_", name.strip().lower())
        if key in SKILL_NAMES:
            self.put(key, value)
        elif any(key in (each, each[:3]) for each in ABILITY_NAMES):
            self.put(f"{key[:3]}_save", value)

    def put_bonuses(self, words: str) -> None:
        for name, value in re.findall(r"([A-Za-z][A-Za-z ]{1,20}?):? ?([+-] ?\d+)", plain(words)):
            self.put_bonus(name, value)

    def under(self, own: "StatBlock") -> "StatBlock":
        """Return a copy with the figures and lines of `own` laid over it. The caller changes its features."""
        has_hp = own.hp or own.hp_roll
        lines = {label: said for label, said in self.lines.items() if not ("AC" in own.values and label == "Armor")}
        return evolve(
            self,
            name=own.name,
            hp=own.hp if has_hp else self.hp,
            hp_roll=own.hp_roll if has_hp else self.hp_roll,
            values=self.values | own.values,
            lines=lines | own.lines,
            challenge=self.challenge if own.challenge is None else own.challenge,
            features=list(self.features),
        )

    def remove(self, section: Section, name: str) -> bool:
        """Remove the named feature, whatever its usage limit, and return whether there was one.

        Traits and actions are both searched, since the bestiary keeps them as text alike.
        """
        sections = (section,) if section not in ("", "Action") else (section, "", "Action")
        sought = _title(name.partition("(")[0]).casefold()
        for each in sections:
            for feature in self.features:
                if feature.section == each and feature.name.partition("(")[0].strip().casefold() == sought:
                    self.features.remove(feature)
                    return True
        return False

    def count_legendary_actions(self, words: str) -> None:
        if found := re.search(r"(?:take|Uses:) (\d)(?: legendary action|\.| \()", words, re.I):
            self.legendary_actions = int(found[1])


def number_in(value: object) -> int | None:
    """Return the first whole number in a value such as "15 (natural armor)"."""
    found = re.search(r"(?:(?<!\w)- ?)?\d{1,6}", str(value).translate(_LOOKALIKES)) if value is not None else None
    return int(found[0].replace(" ", "")) if found else None


def dice_in(value: object) -> str | None:
    found = re.search(r"\b[1-9]\d{0,2}d[1-9]\d{0,2}(?: ?[+-] ?\d{1,4}(?![\dd]))?", plain(str(value)))
    return found[0].replace(" ", "") if found else None


def rating_in(value: object) -> Fraction | None:
    """Parse a challenge rating: 0.25 or "1/4 (50 XP)". An exponent is refused, as it could ask for a huge number."""
    text = str(value).replace("½", "1/2").replace("¼", "1/4").replace("⅛", "1/8")
    if re.search(r"\de\d", text):
        raise ValueError
    found = re.match(r"\s*(\d{1,2}(?:\.\d{1,9}|/[1-9]\d?)?)", text)
    return Fraction(found[1]).limit_denominator(8) if found else None


def bracketed(words: object) -> str:
    return f"({words})" if words else ""


def joined(parts: Iterable[Any], by: str = " ") -> str:
    return by.join(str(each) for each in parts if each)


def in_pairs(values: dict[str, Any], unit: str = "") -> str:
    """Format speeds or senses as "name value" pairs, between commas."""
    said = ((name.replace("_", " "), value) for name, value in values.items() if value)
    return ", ".join(
        name if value is True else f"{name} {value}{unit if isinstance(value, int | float) else ''}"
        for name, value in said
    )
