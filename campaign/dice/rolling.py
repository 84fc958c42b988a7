"""Rolling a parsed roll, and showing the working."""

from collections.abc import Mapping, Sequence
from random import Random
from types import MappingProxyType

from attrs import define
from msgspec import Struct

from campaign.clock import check_deadline
from campaign.dice.limits import within_limit
from campaign.dice.modifiers import FUDGE_FACES, Explode, Reroll, Sift, faces_of, kept_ranks, look_up
from campaign.dice.notation import Notation
from campaign.dice.operators import FUNCTIONS, Value, calculate
from campaign.dice.sources import Throws
from campaign.dice.tree import Brackets, Call, Chain, Dice, Group, Name, Node, Number, Tagged

NO_VALUES: Mapping[str, int] = MappingProxyType({})
_SIGNS = {"//": "/", "mod": "%", "=": "is", "!=": "is not"}


class Roll(Struct, frozen=True):
    """The result of a roll. `faces` are all that were thrown, in order, and `working` shows how they gave the total."""

    total: int
    faces: tuple[int, ...]
    working: str
    totals: tuple[int, ...]  # One for each time that the roll is made. `total` is their sum.
    landed: tuple[int, ...] = ()  # What each die showed in the end.
    kept: tuple[int, ...] = ()  # The landed values that weren't dropped.


def roll(
    notation: Notation, *, values: Mapping[str, int] = NO_VALUES, faces: Sequence[int] | None = None, rng: Random
) -> Roll:
    """Roll `notation`, or read it off real `faces`. Giving a roll's own faces back reproduces it."""
    rolled = roll_from(notation, values, throws := Throws(rng, faces))
    throws.finish()
    return rolled


def roll_from(notation: Notation, values: Mapping[str, int], throws: Throws) -> Roll:
    """Roll `notation` with faces from `throws`. Unlike `roll`, it doesn't refuse real faces that are left over."""
    check_deadline()
    if notation.times == 1:
        value, working = _evaluate(notation.tree, throws, values)
        totals: tuple[int, ...] = (int(value),)
    else:
        rolls = [_evaluate(notation.tree, throws, values) for _ in range(notation.times)]
        totals = tuple(int(value) for value, _ in rolls)
        working = "".join(f"{shown} = {value}; " for value, shown in rolls) + "in all"
    total = int(within_limit(sum(totals)))
    return Roll(total, tuple(throws.thrown), working, totals, tuple(throws.landed), tuple(throws.kept))


def _evaluate(node: Node, throws: Throws, values: Mapping[str, int]) -> tuple[Value, str]:
    match node:
        case Number():
            return node.value, node.text
        case Dice():
            return _roll_dice(node, throws, values)
        case Chain():
            total, working = _evaluate(node.first, throws, values)
            for symbol, operand in node.rest:
                value, shown = _evaluate(operand, throws, values)
                total, working = calculate(total, symbol, value), f"{working} {_SIGNS.get(symbol, symbol)} {shown}"
            return total, working
        case Name():
            value = look_up(node.name, values)
            return value, f"{value} ({node.name})"
        case Brackets():
            value, shown = _evaluate(node.inner, throws, values)
            return value, f"({shown})"
        case Tagged():
            value, shown = _evaluate(node.inner, throws, values)
            return value, f"{shown} {node.tag}"
        case Call():
            value, shown = _evaluate(node.argument, throws, values)
            return FUNCTIONS[node.function](value), f"-{shown}" if node.function == "-" else f"{node.function}({shown})"
        case Group():
            return _roll_group(node, throws, values)


def _roll_group(group: Group, throws: Throws, values: Mapping[str, int]) -> tuple[Value, str]:
    outside, members, dice_of = throws.kept, [], []
    for member in group.members:
        throws.kept = []
        members.append(_evaluate(member, throws, values))
        dice_of.append(throws.kept)
    workings = [shown for _, shown in members]
    total, kept = _tally(group, [value for value, _ in members], workings, values)
    throws.kept = outside + [die for index in kept for die in dice_of[index]]
    return total, f"{{{', '.join(workings)}}}"


def _roll_dice(dice: Dice, throws: Throws, values: Mapping[str, int]) -> tuple[Value, str]:
    if dice.plain:
        results = throws.take(*dice.plain)
        throws.landed += results
        throws.kept += results
        return sum(results), str(results)
    number = int(_evaluate(dice.number, throws, values)[0])
    faces = faces_of(int(_evaluate(dice.sides, throws, values)[0])) if dice.sides else FUDGE_FACES
    dice.check(number, faces)
    results, shown = _throw(number, faces, dice.reroll, throws)
    if dice.explode:
        results, shown = _explode(results, shown, faces, dice.explode, dice.reroll, throws)
    if dice.clamp:
        for index, result in enumerate(results):
            results[index] = dice.clamp.apply(result)
            shown[index] += f" as {results[index]}" if results[index] != result else ""
    for index, result in enumerate(results if dice.marks else ()):
        shown[index] += "".join(dict.fromkeys(f" {mark.word}" for mark in dice.marks if mark.target.matches(result)))
    total, kept = _tally(dice, results, shown, values)
    throws.landed += results
    throws.kept += map(results.__getitem__, kept)
    if dice.order:
        shown = [text for _, text in sorted(zip(results, shown, strict=True), reverse=dice.order == "highest")]
    return total, f"[{', '.join(shown)}]"


def _throw(number: int, faces: range, reroll: Reroll | None, throws: Throws) -> tuple[list[int], list[str]]:
    """Throw a handful, then all of its rerolls together, as people do at a table."""
    results = throws.take(number, faces)
    shown = list(map(str, results))
    unsettled: Sequence[int] = range(number)
    while reroll and (unsettled := [index for index in unsettled if reroll.applies(results[index], faces)]):
        for index, face in zip(unsettled, throws.take(len(unsettled), faces), strict=True):
            results[index] = face
            shown[index] += f" rerolled {face}"
        if reroll.once:
            break
    return results, shown


@define
class _Die:
    value: int
    shown: str


def _explode(
    results: list[int], shown: list[str], faces: range, explode: Explode, reroll: Reroll | None, throws: Throws
) -> tuple[list[int], list[str]]:
    dice = [_Die(*thrown) for thrown in zip(results, shown, strict=True)]
    exploding = [die for die in dice if explode.applies(die.value, faces)]
    while exploding:
        parents, exploding = exploding, []
        for parent, face, text in zip(parents, *_throw(len(parents), faces, reroll, throws), strict=True):
            parent.shown += "!"
            if explode.style == "compound":
                die = parent
                die.value += face
                die.shown += f"+{text}"
            else:
                die = _Die(explode.extra_value(face), f"{text}-1" if explode.style == "penetrate" else text)
                dice.append(die)
            if explode.style != "once" and explode.applies(face, faces):
                exploding.append(die)
    return [die.value for die in dice], [die.shown for die in dice]


def _tally(
    node: Dice | Group, results: Sequence[Value], shown: list[str], values: Mapping[str, int]
) -> tuple[Value, Sequence[int]]:
    """Add up or count what is kept, and say which that is. It marks in `shown` what became of each result."""
    kept: Sequence[int] = range(len(results))
    if node.keeps:
        lined_up = sorted(kept, key=results.__getitem__)
        kept = [lined_up[rank] for rank in kept_ranks(node.keeps, len(results))]
        for index in set(lined_up).difference(kept):
            shown[index] += " dropped"
    if not node.count:
        return within_limit(sum(map(results.__getitem__, kept))), kept
    count = node.count.given(values)
    for index in kept:
        shown[index] += count.verdict(results[index])
    total = within_limit(sum(count.score(results[index]) for index in kept))
    return total, [index for index in kept if not isinstance(count, Sift) or count.stays(results[index])]
