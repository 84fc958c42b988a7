"""Telling a roll from the words around it, without ever taking notation for words."""

import re

from campaign.problems import Invalid

_PREFIX = re.compile(r"\s*(?:[/!](?:(?P<secret>gmroll|gmr|gr)|roll|r)(?![a-ce-z])\s*)?", re.IGNORECASE)
_PASTED = str.maketrans("−–—‐‑×✕∗·÷＋－", "-----****/+-")

_KEYWORD = r"(?:k[hl]?|d[hlf]?|p[hl]|r[or]?|xo?|e|min?|max?|cs|f)"
_ADVANTAGE = r"(?:with\s+(?:dis)?adv(?:antage)?|adv|disadv|dis)\b"
_DIE = r"(?<![^\W\d])(?:\d*d(?:\d|%)|\d+df?\b)"

# The label starts at the first word that can't continue the roll. Tags and names may hold any words.
_ROLL = re.compile(
    rf"""(?:
        \[[^\]]*\] | @\{{[^}}]*\}}
      | [^\s\#:;,] | ,(?!\s*[^\W\d_]{{3,}}+(?!\())
      | \s++(?=
            \(*+\s*+(?:
                (?!\d+(?:st|nd|rd|th)\b | </?[a-z]) [-+*/^\d.%!<>=≤≥@\[\]{{}}),]
              | (?:{_ADVANTAGE} | (?:dis)?advantage\b | (?:floor|ceil|round|abs)\s*\()
              | (?:k[hl]?|d[hlf]?|p[hl]|r[or]?|xo?)(?![\w'’-])
              | {_KEYWORD}\s*[-+*/]?[\d<>=≤≥]
              | (?:{_KEYWORD}{{1,3}}|(?![ad]c)[a-z]{{1,2}})[\d%]
              | df{_KEYWORD}\b
            )
        )
    )*+""",
    re.IGNORECASE | re.VERBOSE,
)
_NOTATION_IN_LABEL = re.compile(
    rf"{_DIE} | \+\s*[\d@(] | (?<!\w)[-*/]\s*[\d@] | [<>]=?\s*\d | \b{_ADVANTAGE}"
    r" | \b(?:k[hl]?|d[hl]|p[hl]|r[or]|min?|max?|x)\d"
    r" | \b(?:plus|minus|keep|drop|reroll)\s+(?:\d|(?:the\s+)?(?:high|low)est)",
    re.IGNORECASE | re.VERBOSE,
)
DIE = re.compile(_DIE, re.IGNORECASE)


def plain_signs(text: str) -> str:
    """Replace pasted minus and times signs, leaving every character in its place."""
    return text if text.isascii() else text.translate(_PASTED)


def pointing_at(text: str, place: int, detail: str) -> Invalid:
    """A refusal that quotes the text around `place`, with a mark on the spot."""
    before, after = text[max(place - 20, 0) : place], text[place : place + 20]
    quoted = "".join(letter if letter.isprintable() else "?" for letter in f"{before}▸{after}")
    return Invalid(f"At character {place + 1} of the roll, “{quoted}”: {detail}", column=place + 1)


def split(text: str) -> tuple[int, int, str, bool]:
    """Where the notation starts and ends, the label after it, and whether the prefix makes it secret."""
    plain = plain_signs(text)
    prefix = _PREFIX.match(plain)
    assert prefix, "the pattern matches the empty string"
    notation = _ROLL.match(plain, prefix.end())
    assert notation, "the pattern matches the empty string"
    start, end = notation.span()
    label = text[end:].strip()
    if start < end and not label.startswith("#") and (stray := _NOTATION_IN_LABEL.search(plain, end)):
        advice = "Move it before the words, put words inside the roll in [brackets], or start the label with #."
        raise pointing_at(text, stray.start(), f"This looks like part of the roll, but it is in the label. {advice}")
    if label.startswith(("#", ":", ";", ",")):
        label = label[1:].lstrip()
    return start, end, label, prefix["secret"] is not None
