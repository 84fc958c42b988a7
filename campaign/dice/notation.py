"""Parsing typed text into a `Notation`: a roll that is understood in full."""

from functools import lru_cache

from attrs import frozen

from campaign.clock import check_deadline
from campaign.dice.dialects import Dialect
from campaign.dice.explanation import in_words
from campaign.dice.labels import plain_signs, pointing_at, refuse_slips, split
from campaign.dice.limits import MOST_CHARACTERS
from campaign.dice.tree import Node
from campaign.problems import Invalid


@frozen
class Notation:
    """A parsed roll. `reading` is the roll in words, `times` its repeats, and `names` the values that it reads."""

    expression: str
    label: str
    secret: bool
    blind: bool
    times: int
    reading: str
    names: frozenset[str]
    tree: Node


@lru_cache(maxsize=1024)
def parse(text: str, dialect: Dialect | None = None, *, is_stored: bool = False) -> Notation:
    """Understand all of `text`, or raise Invalid pointing at the place that is wrong.

    A roll that `is_stored` reads as it did when it was accepted, even if it would now be refused as a likely slip.
    """
    if len(text) > MOST_CHARACTERS:
        raise Invalid(f"A roll may be at most {MOST_CHARACTERS:,} characters long, and this has {len(text):,}.")
    start, end, label, audience = split(text)
    if not is_stored:
        refuse_slips(text, start, end)
    expression = text[start:end]
    try:
        tree, times, names = _understand(expression, dialect, is_stored)
    except Invalid as problem:
        raise pointing_at(text, start + problem.extra["place"], problem.detail) from None
    reading = in_words(tree) if times == 1 else f"{in_words(tree)}, {times} times over"
    return Notation(expression, label, audience == "secret", audience == "blind", times, reading, names, tree)


@lru_cache(maxsize=1024)
def _understand(expression: str, dialect: Dialect | None, is_stored: bool) -> tuple[Node, int, frozenset[str]]:
    # Importing lark and building its tables would slow every start of the command line.
    from campaign.dice.syntax import syntax_of
    from campaign.dice.tree_builder import TreeBuilder

    check_deadline()
    builder = TreeBuilder(syntax_of(plain_signs(expression), dialect), dialect, is_stored=is_stored)
    tree = builder.build()
    return tree, builder.times, frozenset(builder.names)
