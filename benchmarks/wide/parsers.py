"""Each parser on awkward input of one size, and of ten times that size."""

import io
import time
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from functools import partial
from random import Random
from typing import Any

import openpyxl
from attrs import frozen

from benchmarks.figures import rounded
from benchmarks.logs import Folders
from benchmarks.wide.awkward_pages import TEXTS, parse_in_every_way
from campaign import dice
from campaign.dice import notation
from campaign.dice.odds import of_roll
from campaign.problems import Problem
from campaign.rosters.monsters.draft import Rules
from campaign.rosters.monsters.files import creatures_from
from campaign.rosters.reading import read_roster
from campaign.rulesets.games import formulas
from campaign.rulesets.games.files import by_line, read_game
from campaign.rulesets.games.validation.checks import check_game
from campaign.rulesets.games.validation.warnings import undeclared_in

_MOST_GROWTH = 20
"""At ten times the size, a linear parser takes about 10 times as long, and a quadratic one 100."""
_ROUNDS, _ROUND_SECONDS = 5, 0.02
_CACHES = (notation.parse, notation._understand, formulas.parse_formula, formulas.number_in, formulas.dice_in)


@frozen
class Case:
    """`write` makes the input of a size, and `read` parses it or refuses it. Ten times `size` is within the limits."""

    name: str
    read: Callable[[Any], object]
    write: Callable[[int], Any]
    size: int


def _roll(text: str) -> None:
    dice.roll(dice.parse(text), rng=Random(0))


def _game(source: str) -> None:
    with by_line(source):
        check_game(game := read_game(source))
        undeclared_in(game, source)


def _derived(count: int) -> str:
    lines = (f'v{number + 1} = "@v{number} + {number}"' for number in range(count))
    return 'name = "Chain"\nvalues = { v0 = 1 }\n[derived]\n' + "\n".join(lines)


def _rows(count: int) -> list[list[str]]:
    return [["Name", "HP", "STR"], *([f"Guard {number}", "9 of 12", "14 (+2)"] for number in range(count))]


def _csv(rows: list[list[str]]) -> bytes:
    return "\n".join(map(",".join, rows)).encode()


def _ragged(size: int) -> bytes:
    headings = ["Name", "HP", *(f"Attribute: a{number}" for number in range(size))]
    return _csv([headings, *([f"Guard {number}", "9"] for number in range(size))])


def _workbook(rows: list[list[str]]) -> bytes:
    book, file = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(file)
    return file.getvalue()


def _monster(*actions: dict[str, Any]) -> dict[str, Any]:
    return {"name": "Troll", "hit_points": 9, "actions": [{"name": "Claw"} | action for action in actions]}


def creature_from(monster: dict[str, Any]) -> object:
    return creatures_from([monster], Rules())


def _many_wounds(count: int) -> dict[str, Any]:
    return _monster({"attack_bonus": 1, "desc": "+1 to hit. Hit: 1 fire damage" + " plus 1 fire damage" * count})


_SAVE = {"dc_type": {"index": "dex"}, "dc_value": 10}

CASES = [
    Case("Dice: a long sum", _roll, lambda size: "1d6+" * size + "1", 24),
    Case("Dice: many dice", _roll, lambda size: f"{size}d6ro1kh3", 80),
    Case("Dice: modifiers", _roll, lambda size: "900d6" + "d" * size, 99),
    Case("Dice: tags", _roll, lambda size: "1d6" + "[a]" * size, 33),
    Case("Dice: a label", _roll, lambda size: "1d6 a" + " (" * size + "a", 49),
    Case("Dice: a repeated sum", _roll, lambda size: "!rr 100 1d6" + "-{1}" * size, 24),
    Case("Odds: the sides of a die", lambda text: of_roll(dice.parse(text)), "1d{}+1".format, 5_000),
    Case("Games: derived values", _game, _derived, 20),
    Case("Games: a long formula", _game, lambda size: f'name = "a"\nderived.a = "{"1+" * size}1"', 49),
    Case("Games: a dotted key", _game, lambda size: "a." * size + "a = 1", 12_000),
    Case("Games: a mistake after blank lines", _game, lambda size: 'name = "a"' + " \n" * size + "a = 1", 12_000),
    Case("Rosters: rows of CSV", read_roster, lambda size: _csv(_rows(size)), 500),
    Case("Rosters: short rows under many headings", read_roster, _ragged, 99),
    Case("Rosters: a list in a cell", read_roster, lambda size: b"Name,HP,Stats\na,1," + b"STR 1;" * size, 150),
    Case("Rosters: rows of a workbook", read_roster, lambda size: _workbook(_rows(size)), 200),
    Case("Monsters: actions", creature_from, lambda size: _monster(*[{"attack_bonus": 1}] * size), 8),
    Case("Monsters: a long sentence", creature_from, lambda size: _monster({"dc": _SAVE, "desc": "a " * size}), 990),
    Case("Monsters: parts of a hit", creature_from, _many_wounds, 100),
    *(Case(f"Pages: {name}", parse_in_every_way, write, 2_000) for name, write in TEXTS.items()),
]


@frozen
class Growth:
    milliseconds: dict[str, tuple[float, float]]
    title: str = "Parsing, and then ten times as much"

    @property
    def is_missed(self) -> bool:
        return any(large > small * _MOST_GROWTH for small, large in self.milliseconds.values())

    def __str__(self) -> str:
        lines = [f"{self.title} (ms of processor time, target at most {_MOST_GROWTH} times as long)"]
        for name, (small, large) in self.milliseconds.items():
            verdict = "  MISSED" if large > small * _MOST_GROWTH else ""
            lines.append(f"  {name:<48}{rounded(small):>9}{rounded(large):>9}{large / small:>7.1f}x{verdict}")
        return "\n".join(lines)


async def parsers(folders: Folders) -> AsyncIterator[Growth]:
    yield Growth({case.name: (_fastest(case, case.size), _fastest(case, 10 * case.size)) for case in CASES})


def _fastest(case: Case, size: int) -> float:
    read = partial(case.read, case.write(size))
    return min(_milliseconds(read) for _ in range(_ROUNDS))


def _milliseconds(read: Callable[[], object]) -> float:
    """The mean of as many readings as fill a round, with nothing remembered from one to the next."""
    began, readings = time.process_time(), 0
    while (seconds := time.process_time() - began) < _ROUND_SECONDS or not readings:
        for cache in _CACHES:
            cache.cache_clear()
        with suppress(Problem):
            read()
        readings += 1
    return seconds * 1000 / readings
