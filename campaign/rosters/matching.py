"""Which character of the campaign each row of a roster is about."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Mapping

from campaign.problems import Invalid, Problem
from projections.state import Character
from projections.views.state import Json


def match(rows: list[Json], characters: Mapping[str, Character]) -> dict[int, Character | Problem]:
    """By a row's index: whom it updates, or why that can't be told. Any other row is someone new."""
    free = dict(characters)
    found: dict[int, Character | Problem] = {}
    # An id counts only beside its name, since people copy a row to make someone new. Numbering may have changed it.
    for same in (name_key, _stem):
        for index, row in enumerate(rows):
            if index not in found and (had := free.get(row.get("id", ""))) and same(had.name) == same(row["name"]):
                found[index] = free.pop(had.id)
    waiting = defaultdict[str, list[int]](list)
    for index, row in enumerate(rows):
        if index not in found:
            waiting[name_key(row["name"])].append(index)
    named = _grouped(free, name_key)
    numbered = _grouped({id: each for id, each in free.items() if name_key(each.name) not in waiting}, _stem)
    for key, indexes in waiting.items():
        try:
            found |= zip(indexes, _meant([rows[index] for index in indexes], named[key], numbered[key]), strict=False)
        except Invalid as problem:
            found |= dict.fromkeys(indexes, problem)
    return found


def _meant(rows: list[Json], namesakes: list[Character], numbered: list[Character]) -> list[Character]:
    """Whom rows of one name mean, in their order."""
    alive = [each for each in namesakes if not each.fate] or namesakes
    if len(rows) == 1:
        if len(alive) > 1:
            raise Invalid(
                f"`name`: the campaign has {len(alive)} characters called {alive[0].name}. Rename all but one."
            )
        return alive
    if len({row.get("id") for row in rows} - {None}) == len(rows):
        return []
    if not any(row.get("party") for row in rows):
        # Foes of one kind were numbered when this list was first imported.
        for kin in (namesakes, sorted(namesakes + numbered, key=lambda each: each.order)):
            if len(kin) == len(rows):
                return kin
        if not namesakes:
            return []
    places = ", ".join(str(row["row"]) for row in rows[:10])
    raise Invalid(f"`name`: {rows[0]['name']} is in rows {places}. Give each a name of their own.")


def _grouped(characters: Mapping[str, Character], by: Callable[[str], str]) -> dict[str, list[Character]]:
    groups = defaultdict[str, list[Character]](list)
    for character in characters.values():
        groups[by(character.name)].append(character)
    return groups


def name_key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("’", "'").split())


def _stem(name: str) -> str:
    return re.sub(r"(?: \d+)+$", "", name_key(name))
