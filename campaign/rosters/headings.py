"""Working out what each column of a spreadsheet holds, from the heading that someone gave it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from campaign import limits
from campaign.engine.columns import Column, heading_key
from campaign.problems import Invalid
from campaign.rosters import cells
from campaign.rosters.columns import columns
from projections.views.state import Json

_PARTS = {
    "max": re.compile(r"^(?:maximum|max|total)|(?:max|maximum|total)$"),
    "left": re.compile(r"^(?:current|curr|cur|remaining)|(?:current|curr|cur|now|left|remaining)$"),
}
_MARK_FIRST = re.compile(r"(\w+) ?: ?(.+)")
_MARK_LAST = re.compile(r"(.+?) \(?(\w+)\)?")
_REMARK = re.compile(r" ?[(\[][^()\[\]]*[)\]]$")
_OTHER_NUMBER = re.compile(r"[(\[].*\b(mod|bonus|sav[ei]|temp|spent|used|bound|avail|recov|regen|dice|roll)", re.I)
_LONGEST = limits.NAME_CHARACTERS + 50


class Meaning(NamedTuple):
    """One way to understand a heading: as a column, or as a `member` of a column's family."""

    column: Column
    member: str = ""
    doubt: int = 0
    """0 if the heading can mean nothing else, or else its place among the guesses."""
    part: str = ""
    """Which of `_PARTS` the heading names, if any."""

    def read(self, text: str) -> Json:
        """Parse a cell into the fields of a row that it fills."""
        column, family = self.column, self.column.family
        if family:
            written = {self.member: text} if self.member else {} if cells.is_blank(text) else self._listed(text)
            values = {cells.label(name): family.readers.get(name, column.read)(each) for name, each in written.items()}
            return {column.field: {name: value for name, value in values.items() if value is not None}}
        value = column.read(text)
        if column.left and value:
            return {column.left.field: value[0], column.field: value[1]}
        return {column.field: value}

    def _listed(self, text: str) -> dict[str, str]:
        assert self.column.family
        return {self.column.family.named(name): value for name, value in cells.pairs(text).items()}

    def can_read(self, texts: list[str]) -> bool:
        try:
            return bool([self.read(text) for text in texts])
        except ValueError:
            return False


@cache
def _known(rules: str) -> dict[str, list[Meaning]]:
    known = defaultdict[str, list[Meaning]](list)
    for column in columns(rules):
        named = [("", column.headings, column.guesses)]
        if family := column.family:
            members = family.members.items()
            named += [(name, f"{name},{words}", family.guesses.get(name, "")) for name, words in members]
        for member, headings, guesses in named:
            doubts = dict.fromkeys(map(heading_key, headings.split(",")), 0)
            doubts |= {heading_key(guess): place for place, guess in enumerate(guesses.split(","), 1)}
            for key in filter(None, doubts):
                known[key].append(Meaning(column, member, doubts[key]))
    return dict(known)


def meanings_of(heading: str, rules: str) -> list[Meaning]:
    """Return all that a heading may mean, which is nothing if it is unknown."""
    if len(heading) > _LONGEST:
        return []
    if marked := list(_marked(heading, rules)):
        return marked
    if (key := heading_key(heading)) in _known(rules):
        return _known(rules)[key]
    for part, pattern in _PARTS.items():
        bare = _known(rules).get(pattern.sub("", key), [])
        if wholes := [each._replace(part=part) for each in bare if not each.column.family]:
            return wholes
    # A remark in brackets, such as "Party (y/n)". But "STR (mod)" is not STR.
    if _REMARK.search(heading) and not _OTHER_NUMBER.search(heading):
        return meanings_of(_REMARK.sub("", heading), rules)
    return []


def _marked(heading: str, rules: str) -> Iterator[Meaning]:
    """Yield the meanings of a heading that names its family: "Attribute: luck", "Luck (attr)" or "Luck attr".

    The last is only a guess, since two words may be a phrase.
    """
    first, last = _MARK_FIRST.fullmatch(heading), _MARK_LAST.fullmatch(heading)
    for column in columns(rules):
        if family := column.family:
            marks = [mark.lower() for mark in family.marks]
            if first and first[1].lower() in marks:
                yield Meaning(column, family.named(first[2]))
            elif last and not first and last[2].lower() in marks and heading_key(heading) not in _known(rules):
                yield Meaning(column, family.named(last[1]), doubt=0 if heading.endswith(")") else 1)


def columns_under(headings: list[str], texts_at: Callable[[int], list[str]], rules: str) -> dict[int, Meaning]:
    """The meaning of each column that is used, by its index. `texts_at` gives a column's cells that aren't blank."""
    options = [
        (index, meaning)
        for index, heading in enumerate(headings)
        for meaning in meanings_of(heading, rules) or _by_content(heading, texts_at(index), rules)
    ]
    with_maximum = {meaning.column for _, meaning in options if meaning.part == "max"}
    used: dict[int, Meaning] = {}
    taken: dict[tuple[Column, str], int] = {}
    for index, meaning in sorted(options, key=lambda option: option[1].doubt):
        column: Column | None = meaning.column
        if meaning.part == "left" or (not meaning.part and column in with_maximum):
            column = meaning.column.left
        if column is None or index in used:
            continue
        meaning, slot = meaning._replace(column=column), (column, meaning.member)
        if meaning.doubt and (slot in taken or not (column.is_needed or meaning.can_read(texts_at(index)))):
            continue
        if slot in taken:
            earlier = headings[taken[slot]]
            raise Invalid(f"The columns “{earlier}” and “{headings[index]}” mean the same. Remove or rename one.")
        used[index], taken[slot] = meaning, index
    return dict(sorted(used.items()))


def _by_content(heading: str, texts: list[str], rules: str) -> Iterator[Meaning]:
    for column in columns(rules):
        if heading and texts and (family := column.family) and all(map(family.is_member, texts)):
            yield Meaning(column, family.spell(heading), doubt=1)


def needed_among(headings: list[str], rules: str) -> set[Column]:
    """Return the required columns that these headings supply."""
    meanings = (meaning for heading in headings for meaning in meanings_of(heading, rules))
    return {meaning.column for meaning in meanings if meaning.column.is_needed and meaning.part != "left"}
