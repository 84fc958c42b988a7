"""Reading and writing a game as a TOML file, and the games that ship with the server."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.resources import files

import tomli_w
from msgspec import Struct, json

from campaign.rulesets.games.lines import Lines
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
