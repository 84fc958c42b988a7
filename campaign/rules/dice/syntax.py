"""The grammar's parser, and its errors in the words of the table. Each refusal carries a `place` in the text."""

from collections.abc import Iterator
from contextlib import contextmanager

from lark import Lark, ParseTree, Token, UnexpectedCharacters, UnexpectedToken

from campaign.problems import Invalid
from campaign.rules.dice.limits import MOST_NESTING

_PARSER = Lark.open_from_package(__package__, "notation.lark", parser="lalr")


def syntax_of(expression: str) -> ParseTree:
    try:
        syntax = _PARSER.parse(expression)
    except UnexpectedCharacters as error:
        place = error.pos_in_stream or 0
        raise Invalid(_advice(expression, place, error.allowed), place=place) from None
    except UnexpectedToken as error:
        place = len(expression) if error.token.type == "$END" else error.token.start_pos or 0
        raise Invalid(_advice(expression, place, error.accepts), place=place) from None
    _refuse_deep_nesting(expression)
    return syntax


@contextmanager
def blaming(token: Token) -> Iterator[None]:
    """Give a refusal from inside the block the place of `token`, unless it has a closer one."""
    try:
        yield
    except Invalid as problem:
        problem.extra.setdefault("place", token.start_pos)
        raise


def _refuse_deep_nesting(expression: str) -> None:
    depth = 0
    for token in _PARSER.lex(expression):
        depth += (token in {"(", "{"}) - (token in {")", "}"})
        if depth > MOST_NESTING:
            raise Invalid(f"Brackets may nest at most {MOST_NESTING} deep.", place=token.start_pos)


def _advice(expression: str, place: int, expected: set[str]) -> str:
    rest = expression[place:]
    if not expression:
        return "There is nothing to roll. Write dice such as 2d6+3."
    if "PERCENT" in expected:
        return "The number of sides goes here, as in d6, d% or dF."
    if "FUNCTION" in expected:
        return "Dice, a number or a value from the sheet goes here, as in 2d6, 3 or @STR."
    if "PLUS" not in expected and "NUMBER" in expected:
        return "A number goes here."
    if not rest:
        return "The roll stops short. Close every bracket that it opens."
    if rest[0] in "<>=≤≥":
        return "A comparison counts dice, as in 5d10>=8. To compare a total, put it in braces: {1d20+5}>=15."
    if rest[0].isdecimal():
        return "Put +, -, * or / before this, or # if it starts the label."
    return "This isn't dice notation here. If it starts the label, put a space and # before it."
