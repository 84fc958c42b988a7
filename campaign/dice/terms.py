"""Separating a roll's dice terms from its constants and sheet values."""

from collections.abc import Iterator, Mapping
from random import Random

from attrs import evolve

from campaign.dice.notation import Notation
from campaign.dice.rolling import roll
from campaign.dice.tree import Brackets, Call, Chain, Dice, Group, Node, Number, Tagged

_ZERO = Number(0, "0")
_NEVER_ASKED = Random()


def dice_alone(notation: Notation) -> Notation | None:
    """A roll without its added constants, or None if it has no dice. For 2*(1d6+3)+1 that is 2*(1d6)."""
    tree = _dice_of(notation.tree)
    return evolve(notation, tree=tree) if tree else None


def added_dice(notation: Notation) -> Notation | None:
    """The dice that a roll adds, which a critical hit throws again. For 2d6+3-1d8 that is 2d6."""
    tree = _without_what_is_taken(notation.tree)
    return dice_alone(evolve(notation, tree=tree))


def _without_what_is_taken(node: Node) -> Node:
    match node:
        case Brackets() | Tagged():
            return evolve(node, inner=_without_what_is_taken(node.inner))
        case Call():
            is_taken = node.function == "-" and _dice_of(node)
            return _ZERO if is_taken else Call(node.function, _without_what_is_taken(node.argument))
        case Chain():
            rest = ((sign, _ZERO if sign == "-" else _without_what_is_taken(each)) for sign, each in node.rest)
            return Chain(_without_what_is_taken(node.first), tuple(rest)) if _dice_of(node) else node
    return node


def _dice_of(node: Node) -> Node | None:
    match node:
        case Dice():
            return node
        case Brackets() | Tagged():
            inner = _dice_of(node.inner)
            return inner and evolve(node, inner=inner)
        case Call():
            argument = _dice_of(node.argument)
            return argument and Call(node.function, argument)
        case Group():
            return node if any(map(_dice_of, node.members)) else None
        case Chain():
            return _dice_of_chain(node)
    return None


def _dice_of_chain(chain: Chain) -> Node | None:
    terms = [(symbol, operand, _dice_of(operand)) for symbol, operand in (("+", chain.first), *chain.rest)]
    if not any(dice for _, _, dice in terms):
        return None
    is_sum = chain.rest[0][0] in "+-"
    (sign, first), *rest = [(symbol, dice or operand) for symbol, operand, dice in terms if dice or not is_sum]
    first = Call("-", first) if sign == "-" else first
    return Chain(first, tuple(rest)) if rest else first


def split_sum(notation: Notation) -> tuple[Notation, Notation] | None:
    """Split a sum into its plain dice and its numbers, or return None. 1d6+@STR-1d4+2 gives 1d6-1d4 and @STR+2."""
    chain = notation.tree
    if not (isinstance(chain, Chain) and all(symbol in ("+", "-") for symbol, _ in chain.rest)):
        return None
    terms = (("+", chain.first), *chain.rest)
    thrown, plain = (tuple(each for each in terms if bool(_count(each[1])) == has_dice) for has_dice in (True, False))
    if not (thrown and plain and all(isinstance(node, Dice) and node.plain for _, node in thrown)):
        return None
    return evolve(notation, tree=Chain(_ZERO, thrown), names=frozenset()), evolve(notation, tree=Chain(_ZERO, plain))


def dice_terms(notation: Notation) -> int:
    """How many dice terms a roll has. 2d6+1d4+3 has two."""
    return _count(notation.tree)


def _count(node: Node | None) -> int:
    match node:
        case Dice():
            return 1 + _count(node.number) + _count(node.sides)
        case Brackets() | Tagged():
            return _count(node.inner)
        case Call():
            return _count(node.argument)
        case Group():
            return sum(map(_count, node.members))
        case Chain():
            return _count(node.first) + sum(_count(operand) for _, operand in node.rest)
    return 0


def in_figures(notation: Notation, values: Mapping[str, int]) -> tuple[list[str], int] | None:
    """A roll's dice terms and the sum of the rest, with `values` filled in: (@level)d8+@STR+1 may give 3d8 and 4.

    It returns None unless the roll is a sum of dice terms and numbers.
    """

    def number(node: Node) -> int:
        return roll(evolve(notation, tree=node), values=values, rng=_NEVER_ASKED).total

    handfuls, rest = [], 0
    for sign, node in _summands(notation.tree, 1):
        if not _count(node):
            rest += sign * number(node)
        elif not isinstance(node, Dice) or _count(node) > 1:
            return None
        elif count := number(node.number):
            keeps = "".join(f"{each.verb[0]}{each.end[0]}{each.number}" for each in node.keeps)
            sides = number(node.sides) if node.sides else "F"
            handfuls.append(f"{'-' * (sign < 0)}{count}d{sides}{'!' * bool(node.explode)}{keeps}")
    return handfuls, rest


def _summands(node: Node, sign: int) -> Iterator[tuple[int, Node]]:
    if isinstance(node, Brackets | Tagged):
        yield from _summands(node.inner, sign)
    elif isinstance(node, Call) and node.function == "-":
        yield from _summands(node.argument, -sign)
    elif isinstance(node, Chain) and node.rest[0][0] in "+-" and _count(node):
        for symbol, operand in (("+", node.first), *node.rest):
            yield from _summands(operand, sign if symbol == "+" else -sign)
    else:
        yield sign, node
