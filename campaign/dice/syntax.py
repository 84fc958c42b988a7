"""The grammar's parser. Each refusal carries a `place` in the text."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import cache_from_source, source_hash
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import lark
from lark import Lark, Token, UnexpectedCharacters, UnexpectedToken

from campaign.dice.advice import advice
from campaign.dice.dialects import Dialect
from campaign.dice.limits import MOST_NESTING
from campaign.problems import Invalid

Syntax = Any  # A lark tree. The grammar, not its type, says which children are tokens.


def _parser(grammar: Path) -> Lark:
    """Load the parser from its cache beside the bytecode, or build and cache it.

    Building its tables takes longer than all the rest of a roll at the terminal.
    """
    source = grammar.read_bytes()
    kept = Path(cache_from_source(grammar)).with_suffix(f".{source_hash(source + lark.__version__.encode()).hex()}")
    with suppress(OSError, EOFError, UnpicklingError), kept.open("rb") as file:
        return Lark.load(file)
    parser = Lark(source.decode(), parser="lalr")
    # Lark's own cache is written in place, where two processes could mix theirs.
    with suppress(OSError):
        draft = kept.with_name(f"{kept.name}.{os.getpid()}")
        with draft.open("wb") as target:
            parser.save(target)
        draft.replace(kept)
    return parser


_PARSER = _parser(Path(__file__).with_name("notation.lark"))
_NAMING_FACES = {"REROLL", "EXPLODE", "PICK", "CS", "CF"}


def syntax_of(expression: str, dialect: Dialect | None) -> Syntax:
    """Parse an expression into a lark tree, or raise `Invalid` with advice and the `place` of the error."""
    parser: Any = _PARSER.parse_interactive(expression.replace("!=", "≠ ") if dialect == "avrae" else expression)
    try:
        _feed(parser.iter_parse(), dialect)
        return parser.feed_eof()
    except UnexpectedCharacters as error:
        place = error.pos_in_stream or 0
    except UnexpectedToken as error:
        place = len(expression) if error.token.type == "$END" else error.token.start_pos or 0
    raise Invalid(advice(expression, place, parser.accepts()), place=place)


def _feed(tokens: Iterator[Token], dialect: Dialect | None) -> None:
    """Feed tokens to the parser, limiting their nesting and retyping Avrae's comparisons on the way."""
    depth, previous = 0, ""
    for token in tokens:
        depth += (token in {"(", "{"} or token.type == "_INLINE") - (token in {")", "}", "]]"})
        if depth > MOST_NESTING:
            raise Invalid(f"Brackets may nest at most {MOST_NESTING} deep.", place=token.start_pos)
        # Avrae never counts dice: a comparison that doesn't name faces is between totals.
        if dialect == "avrae" and token.type == "COMPARE" and previous not in _NAMING_FACES:
            token.type = "VERSUS"
        previous = token.type


def tokens_of(syntax: Syntax) -> list[Token]:
    return list(syntax.scan_values(lambda value: isinstance(value, Token)))


@contextmanager
def blaming(token: Token) -> Iterator[None]:
    """Give a refusal from inside the block the place of `token`, unless it has a closer one."""
    try:
        yield
    except Invalid as problem:
        problem.extra.setdefault("place", token.start_pos)
        raise
