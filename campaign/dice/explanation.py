"""A roll in words, so that whoever typed it can see how it was understood."""

from campaign.dice.modifiers import Clamp, Count, Explode, Keep, Reroll, Sift, Target
from campaign.dice.tree import Brackets, Call, Chain, Dice, Group, Name, Node, Number, Tagged

_OPERATORS = {
    "+": "plus {}",
    "-": "minus {}",
    "*": "times {}",
    "/": "divided by {}",
    "//": "divided by {} (rounded down)",
    "mod": "modulo {}",
    "%": "modulo {}",
}
_FUNCTIONS = {
    "-": "negative {}",
    "abs": "({}) without its sign",
    "floor": "({}) rounded down",
    "trunc": "({}) without its fraction",
    "ceil": "({}) rounded up",
    "round": "({}) rounded to the nearest",
}
_COMPARISONS = {
    "=": "{}",
    "!=": "not {}",
    ">=": "{} or more",
    "<=": "{} or less",
    ">": "more than {}",
    "<": "less than {}",
}
_EXPLOSIONS = {
    "repeat": "exploding on {}",
    "once": "exploding once on {}",
    "compound": "exploding into the same die on {}",
    "penetrate": "exploding on {} with 1 off each extra die",
}


def in_words(node: Node) -> str:
    match node:
        case Number():
            return node.text
        case Name():
            return node.name
        case Brackets():
            return f"({in_words(node.inner)})"
        case Tagged():
            return f"{in_words(node.inner)} [{node.tag}]"
        case Call():
            return _FUNCTIONS[node.function].format(in_words(node.argument))
        case Chain() if node.rest[0][0] in _COMPARISONS:
            words = in_words(node.first)
            for symbol, operand in node.rest:
                words = f"(1 if {words} is {_COMPARISONS[symbol].format(in_words(operand))}, or else 0)"
            return words
        case Chain():
            steps = (_OPERATORS[symbol].format(in_words(operand)) for symbol, operand in node.rest)
            return " ".join([in_words(node.first), *steps])
        case Group(_, (Keep("keep", end, 1),), None):
            return f"the {end} of ({'; '.join(map(in_words, node.members))})"
        case Group():
            members = "; ".join(map(in_words, node.members))
            return _with_clauses(f"the total{'s' * (len(node.members) > 1)} of ({members})", _selection(node))
        case Dice():
            throwing = _throwing(node.reroll, node.explode, node.clamp)
            return _with_clauses(_dice(node), [*throwing, *_selection(node), *_showing(node)])


def _with_clauses(subject: str, clauses: list[str]) -> str:
    return f"{subject} ({', '.join(clauses)})" if clauses else subject


def _dice(dice: Dice) -> str:
    number = in_words(dice.number)
    kind = f"{in_words(dice.sides)}-sided" if dice.sides else "Fudge"
    return f"one {kind} die" if number == "1" else f"{number} {kind} dice"


def _throwing(reroll: Reroll | None, explode: Explode | None, clamp: Clamp | None) -> list[str]:
    clauses = []
    if reroll:
        faces = " and ".join(map(_target, reroll.targets)) or "the lowest face"
        clauses.append(f"rerolling {faces} {'once' if reroll.once else 'every time'}")
    if explode:
        faces = _target(explode.target) if explode.target else "the highest face"
        clauses.append(_EXPLOSIONS[explode.style].format(faces))
    if clamp and clamp.least != Clamp().least:
        clauses.append(f"each at least {clamp.least}")
    if clamp and clamp.most != Clamp().most:
        clauses.append(f"each at most {clamp.most}")
    return clauses


def _selection(node: Dice | Group) -> list[str]:
    return [*map(_keep, node.keeps), *([_count(node.count)] if node.count else [])]


def _showing(dice: Dice) -> list[str]:
    marks = [f"marking {_target(mark.target)} as a {mark.word}" for mark in dice.marks]
    return [*marks, f"{dice.order} first"] if dice.order else marks


def _keep(keep: Keep) -> str:
    verb = "keeping" if keep.verb == "keep" else "dropping"
    return f"{verb} the {keep.end}" if keep.number == 1 else f"{verb} the {keep.end} {keep.number}"


def _count(count: Count | Sift) -> str:
    if isinstance(count, Sift):
        verb = "keeping" if count.verb == "keep" else "dropping"
        return f"{verb} each that is {' or '.join(map(_target, count.targets))}"
    failures = f", less one for each that is {_target(count.failure)}" if count.failure else ""
    return f"counting each that is {_target(count.success)}{failures}"


def _target(target: Target) -> str:
    bound = f"{'-' * (target.number < 0)}{target.name}" if target.name else target.number
    return _COMPARISONS[target.comparison].format(bound)
