"""Splitting typed text into a roll and its label, without ever taking notation for words."""

import re
from functools import cache

from campaign.problems import Invalid

_PREFIX = re.compile(
    r"""\s*(?:[/!](?:
        (?P<secret>gmroll|gmr|gr|selfroll|sr|w\s+gm) | (?P<blind>blindroll|broll|br) | publicroll | pr | roll | r
    )(?![a-ce-z])\s*)?""",
    re.IGNORECASE | re.VERBOSE,
)
_LOOKALIKES = {
    "-": "−–—‐‑‒―﹣－➖⁻",
    "+": "＋﹢➕⁺",
    "*": "×✕✖∗·⋅∙＊",
    "/": "÷∕⁄／➗",
    "≥": "⩾≧",
    "≤": "⩽≦",
    ">": "＞",
    "<": "＜",
    "=": "＝",
    " ": "\u200b\u2060\ufeff\ufe0f",
}
_PASTED = {ord(pasted): sign for sign, lookalikes in _LOOKALIKES.items() for pasted in lookalikes}

_KEYWORD = r"(?:k[hl]?|d[hlf]?|p[hl]?|r[ora]?|xo?|i?e|min?|max?|c[sf]|s[adf]?|f|ms|mt)"
_LONE_KEYWORD = r"(?:k[hl]?|d[hlf]?|p[hl]?|r[ora]?|xo?|i?e|ea|c[sf]|s[adf]?|mt)(?![\w'’-]|\.\w)"
_ADVANTAGE = r"(?:(?:with|at|w)\s+|w/\s*)?(?:dis(?:adv(?:antage)?)?|adv(?:antage)?)\b"
_DIE = r"(?<![^\W\d])(?:\d{0,20}+d(?:\d|%)|\d{1,20}+df?\b)"

# The label starts at the first word that can't continue the roll. Tags and names may hold any words.
_ROLL = re.compile(
    rf"""(?:[!/](?:rr|multiroll)\s+\d+\s+ | \d+\s*\#\s*(?=[-(\[{{]*{_DIE}))?
    (?:
        \[[^\]]*\] | @\{{[^}}]*\}} | (?:,\s*|\b){_ADVANTAGE}
      | [^\s\#:;,\\] | ,(?!\s*(?!{_DIE})[^\W\d_]{{3,}}+(?!\())
      | \s++(?=
            \(*+\s*+(?:
                (?!\d+(?:st|nd|rd|th)\b | </?[a-z]) [-+*/^\d.%!<>=≤≥≠@\[\]{{}}),]
              | \?\{{ | {_ADVANTAGE} | (?:floor|ceil|round|trunc|abs|min|max)\(
              | (?:floor|ceil|round|abs)\s+\(
              | {_LONE_KEYWORD} | (?:even|odd)\s*$
              | {_KEYWORD}\s*[-+*/]?[\d<>=≤≥]
              | (?:{_KEYWORD}{{1,3}}|(?![ad]c)[a-z]{{1,2}})[\d%]
              | df{_KEYWORD}\b
            )
        )
    )*+""",
    re.IGNORECASE | re.VERBOSE,
)
_MOVE_IT = "Move it before the words, put words inside the roll in [brackets]"
_FIXES_IN_LABELS = [
    (rf"{_DIE} | \+\s*[\d@(] | (?<!\w)[-*/]\s*[\d@] | [<>]=?\s*\d | \?\{{ | \[\[", _MOVE_IT),
    (r"\b(?:k[hl]?|d[hl]|p[hl]|r[or]|min?|max?|x|i?e|c[sf])\d", _MOVE_IT),
    (
        r"\b(?!(?<=take\s)advantage\s+of\b)(?:dis|disad|(?:dis)?adv(?:ant[a-z]*)?)\b",
        "Put adv or dis right after the roll, as in 1d20+5 adv",
    ),
    (r"\b(?:plus|minus|times|divided\s+by)\s+\d | \b\d+\s+times\b", "Write +, -, * or /, or !rr 3 1d6 to repeat"),
    (
        r"\b(?:keep|drop|take)\s+(?:(?<!take\s)\d|(?:the\s+)?(?:high(?:est|er)?|low(?:est|er)?|best|worst)\s*(?:\d|$|di[ce]|one))"
        r" | \b(?:keep|drop)\s+(?:the\s+)?(?:high|low)est | \b(?:best|highest|lowest)\s+(?:of\s+)?\d",
        "Write 4d6kh3 to keep the highest three, or 4d6dl1 to drop the lowest",
    ),
    (r"\bre-?roll(?:ing)?\s+(?:\d|ones|(?:the\s+)?(?:high|low)est)", "Write 2d6ro1 to reroll ones once"),
    (r"\bexplod(?:e|es|ing)\s*(?:$|\d|on\b|dice)", "Write 3d6! to explode"),
]
NO_FLAGS = "Avrae's flags aren't read. Write what they add into the roll, as in 1d20+5+2 adv"
_NO_MACROS = "Roll20's templates, macros and tracker aren't read. Write only the roll, as in 1d20+5"
# Earlier releases accepted the slips below, so a roll that is already stored isn't checked for them.
_SLIPS_IN_LABELS = [
    (r"(?<!\S)--?[a-z]", NO_FLAGS),
    (r"[&%^$]\{ | \{\{ | \$\[ | &\#\d", _NO_MACROS),
    (r"(?<!\S)[/!](?:r{1,3}|roll|[gsb]r|gmr|(?:gm|self|blind)roll|w)\b", "Put this first, as in /gmroll 1d20"),
    (r"\b(?:[es]adv|sdis|(?:adv|dis)\d|ea\s*$)\b", "Write adv or dis right after the roll, or 3d20kh1 for three dice"),
    (r"(?<!\w)@[\w{] | (?<!\+)\+\s*\w | (?<=[^\W\d])(?:\*\s*|/)\d | [≥≤≠]\s*\d | \bdf\b", _MOVE_IT),
    (r"\b(?:k[hl]|d[hl]|r[or])\b | \bx\s+\d | \b(?:r|x|c[sf])=\d", _MOVE_IT),
]
_SLIP_AT_A_LABEL = re.compile(r"\s*+(?:[&|~$±]\s*\d|[½¼¾²³](?!\s*\w))")
_SLIPS_IN_ROLLS = [
    (r"[&^$]\{ | \[[?%]\{", f"{_NO_MACROS}."),
    (r"(?<![^\s\d])-d\s (?![^\[\]{}]*\])", f"{NO_FLAGS}. To take a die away, write -1d4."),
    (r"(?<=\s)\[\s*[-+*/]\s*\d+\s*\] | \[k[hl]\d*\]", "A tag changes nothing. Leave the brackets out, as in 1d20+5."),
]
_LETTER_BEFORE_WORDS = re.compile(r"(?<=\s)(?:[ekxs]|s[ad])$", re.IGNORECASE)
DIE = re.compile(_DIE, re.IGNORECASE)
ADVANTAGE = re.compile(_ADVANTAGE, re.IGNORECASE)


def plain_signs(text: str) -> str:
    """Replace pasted minus and times signs, leaving every character in its place."""
    return text if text.isascii() else text.translate(_PASTED)


def pointing_at(text: str, place: int, detail: str) -> Invalid:
    """A refusal that quotes the text around `place`, with a mark on the spot."""
    before, after = text[max(place - 20, 0) : place], text[place : place + 20]
    quoted = "".join(letter if letter.isprintable() else "?" for letter in f"{before}▸{after}")
    return Invalid(f"At character {place + 1} of the roll, “{quoted}”: {detail}", column=place + 1)


def split(text: str) -> tuple[int, int, str, str | None]:
    """Where the notation starts and ends, the label after it, and "secret" or "blind" if the prefix says so."""
    plain = plain_signs(text)
    prefix = _PREFIX.match(plain)
    assert prefix, "the pattern matches the empty string"
    notation = _ROLL.match(plain, prefix.end())
    assert notation, "the pattern matches the empty string"
    start, end = notation.span()
    label = text[end:].strip()
    if start < end and not label.startswith(("#", "\\")):
        _refuse_notation_in_label(text, end, _FIXES_IN_LABELS)
    if label.startswith(("#", "\\", ":", ";", ",")):
        label = label[1:].lstrip()
    return start, end, label, prefix.lastgroup


def refuse_slips(text: str, start: int, end: int) -> None:
    """Refuse text that parses, but probably not as it was meant. The notation runs from `start` to `end`."""
    plain = plain_signs(text)
    for pattern, fix in _SLIPS_IN_ROLLS:
        if slip := _compiled(pattern).search(plain, start, end):
            raise pointing_at(text, slip.start(), fix)
    label = plain[end:].strip()
    if start == end or not label or label.startswith(("#", "\\")):
        return
    if label[0].isalpha() and (letter := _LETTER_BEFORE_WORDS.search(plain, start, end)):
        fix = "This may be notation or a word. Join it to its dice, as in 3d6x, or start the label with #."
        raise pointing_at(text, letter.start(), fix)
    if _SLIP_AT_A_LABEL.match(plain, end):
        raise pointing_at(text, end, "This is no sign that a roll has. Write +, -, * or /, or start the label with #.")
    _refuse_notation_in_label(text, end, _SLIPS_IN_LABELS)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.VERBOSE)


def _refuse_notation_in_label(text: str, start: int, fixes: list[tuple[str, str]]) -> None:
    plain = plain_signs(text)
    for pattern, fix in fixes:
        if stray := _compiled(pattern).search(plain, start):
            detail = f"This looks like part of the roll, but it is in the label. {fix}, or start the label with #."
            raise pointing_at(text, stray.start(), detail)
