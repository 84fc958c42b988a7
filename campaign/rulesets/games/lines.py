"""Finding the line number of each key of a TOML file, since tomllib keeps no positions."""

import re
import tomllib
from collections.abc import Iterator

from msgspec import Struct, field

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
