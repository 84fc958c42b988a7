"""Reading and writing a game as a TOML file, finding the line of each key, and the games that ship with the server."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.resources import files

import tomli_w
from msgspec import Struct, field, json

from campaign.rulesets.kit import Invalid, Shipped
from campaign.rulesets.kit.files import validate
from events.games.game import Game
from projections.games.sheet import GameInPlay


class _File(Struct):
    """Wraps a file's game, so that a refusal names a key as it would in `set_game`."""

    game: Game


_SHIPPED = ("d20", "percentile", "2d6", "pool", "degrees", "wild-die", "push", "momentum", "hope-and-fear")

# tomllib's time and memory grow with the square of the parts of a dotted key.
_MOST_KEY_PARTS = 20
_KEY_PART = r"""[A-Za-z0-9_-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'"""
_DEEP_KEY = re.compile(rf"(?:\.[ \t]*+(?:{_KEY_PART})[ \t]*+){{{_MOST_KEY_PARTS}}}")


def shipped_file(name: str) -> str:
    return files(__package__).joinpath("shipped", f"{name}.toml").read_text("utf-8")


@cache
def shipped() -> dict[str, Shipped]:
    games = {name: (source := shipped_file(name), read_game(source)) for name in _SHIPPED}
    return {
        name: Shipped(game.name, game.about or "", {"type": "set_game", "source": source})
        for name, (source, game) in games.items()
    }


def read_game(source: str) -> Game:
    if deep := _DEEP_KEY.search(source):
        line = source.count("\n", 0, deep.start()) + 1
        raise Invalid(f"Line {line} has a key of more than {_MOST_KEY_PARTS} parts. No game's is so deep.", line=line)
    try:
        table = tomllib.loads(source)
    except tomllib.TOMLDecodeError as error:
        line = int(found[1]) if (found := re.search(r"at line (\d+)", str(error))) else source.count("\n") + 1
        fix = "Text goes in straight double quotes, and so does a key with a space in it."
        if odd := re.search(r"[^\S \t]", source.split("\n")[line - 1].removesuffix("\r")):
            fix = f"It holds U+{ord(odd[0]):04X}, which looks like a space or a line break but isn't one. Retype it."
        raise Invalid(f"Line {line} is not TOML: {error}. {fix}", line=line) from None
    except (RecursionError, ValueError):
        raise Invalid("This file holds brackets or a number too long to read. Shorten them.") from None
    return validate({"game": table}, _File).game


def file_of(held: GameInPlay) -> str:
    """Return the game's source file, or generate TOML for a game that was given field by field."""
    return held.source or tomli_w.dumps(json.decode(json.encode(held.game)))


@contextmanager
def by_line(source: str) -> Iterator[None]:
    """Add the line number in `source` to a refusal that names a key."""
    try:
        yield
    except Invalid as problem:
        if "line" in problem.extra or not (field := problem.extra.get("field")):
            raise
        key, detail = field.removeprefix("game."), problem.detail.replace("`game.", "`")
        if line := Lines(source).of(key):
            raise Invalid(f"Line {line}: {detail}", field=key, line=line) from None
        raise Invalid(detail, field=key) from None


_TOKEN = re.compile(
    r'''"""(?:[^"\\]|\\.|"{1,2}(?!"))*+"{3,5}|"(?:[^"\\]|\\.)*+"'''
    r"""|'''(?:[^']|'{1,2}(?!'))*+'{3,5}|'[^']*+'"""
    r"""|#[^\n]*+|[\n\[\]{},=.]|[^\s\[\]{},=.#"']++""",
    re.DOTALL,
)
_STEP = re.compile(r"[.\[]|$")


class _Place(Struct):
    line: int
    within: dict[str, "_Place"] = field(default_factory=dict)
    """The places inside this one, by `.name` or `[index]`."""
    latest: "_Place | None" = None
    """For an array of tables, the table that later headings go into."""

    def part(self, name: str, line: int) -> "_Place":
        return (self.latest or self).within.setdefault(f".{name}", _Place(line))

    def item(self, line: int) -> "_Place":
        return self.within.setdefault(f"[{len(self.within)}]", _Place(line))

    def nearest(self, key: str) -> tuple[int, int]:
        """Return the length of the key's unmatched end, and the line of the matched part. A name may hold a dot."""
        ends = (found.start() for found in _STEP.finditer(key, 1))
        inner = (self.within[key[:end]].nearest(key[end:]) for end in ends if key[:end] in self.within)
        return min(inner, default=(len(key), self.line))


class Lines:
    """The line numbers of the keys in a file that tomllib has already parsed without error."""

    def __init__(self, source: str) -> None:
        self._root = table = _Place(0)
        tokens = _tokens(source)
        for token, line in tokens:
            if token == "[":
                token, line = next(tokens)
                is_an_array = token == "["
                table = _key(self._root, next(tokens)[0] if is_an_array else token, line, tokens)
                if is_an_array:
                    table.latest = table = table.item(line)
            elif token not in "]\n":
                _value(_key(table, token, line, tokens), tokens)

    def of(self, key: str) -> int | None:
        """Return the line of a key such as `actions.jab.results[1].total`, or else of its nearest written parent."""
        return self._root.nearest(f".{key}")[1] or None


def _tokens(source: str) -> Iterator[tuple[str, int]]:
    line = 1
    for token in _TOKEN.findall(source):
        if token[0] != "#":
            yield token, line
        line += token.count("\n")


def _key(place: _Place, token: str, line: int, tokens: Iterator[tuple[str, int]]) -> _Place:
    """Read up to the end of a key, and the `=` or `]` after it."""
    while token not in "=]":
        if token != ".":
            name = tomllib.loads(f"name = {token}")["name"] if token[0] in "\"'" else token
            place = place.part(name, line)
        token = next(tokens)[0]
    return place


def _value(place: _Place, tokens: Iterator[tuple[str, int]]) -> None:
    """Read up to the end of the line on which a value ends."""
    inside: list[tuple[str, _Place]] = []
    is_between = False
    for token, line in tokens:
        if token == "\n":
            if not inside:
                return
        elif token in "]}":
            inside.pop()
            is_between = False
        elif token == ",":
            is_between = True
        elif is_between and inside[-1][0] == "{":
            place, is_between = _key(inside[-1][1], token, line, tokens), False
        else:
            place = inside[-1][1].item(line) if is_between else place
            if is_between := token in "[{":
                inside.append((token, place))
