"""From what someone typed to a roll that is understood in full."""

from functools import lru_cache

from attrs import frozen

from campaign.problems import Invalid
from campaign.rules.dice.dialects import Dialect
from campaign.rules.dice.labels import plain_signs, pointing_at, split
from campaign.rules.dice.limits import MOST_CHARACTERS
from campaign.rules.dice.reading import in_words
from campaign.rules.dice.tree import Node


@frozen
class Notation:
    expression: str
    label: str
    secret: bool
    reading: str
    names: frozenset[str]
    tree: Node


@lru_cache(maxsize=1024)
def parse(text: str, dialect: Dialect | None = None) -> Notation:
    """Understand all of `text`, or raise Invalid pointing at the place that is wrong."""
    if len(text) > MOST_CHARACTERS:
        raise Invalid(f"A roll may be at most {MOST_CHARACTERS:,} characters long, and this has {len(text):,}.")
    start, end, label, secret = split(text)
    expression = text[start:end]
    try:
        tree, names, reading = _understand(expression, dialect)
    except Invalid as problem:
        raise pointing_at(text, start + problem.extra["place"], problem.detail) from None
    return Notation(expression, label, secret, reading, names, tree)


@lru_cache(maxsize=1024)
def _understand(expression: str, dialect: Dialect | None) -> tuple[Node, frozenset[str], str]:
    # Importing lark and building its tables would slow every start of the command line.
    from campaign.rules.dice.building import TreeBuilder
    from campaign.rules.dice.syntax import syntax_of

    builder = TreeBuilder(syntax_of(plain_signs(expression)), dialect)
    tree = builder.build()
    return tree, frozenset(builder.names), in_words(tree)
