"""The distribution of any roll. It walks the tree that rolling walks, and asks the same modifiers."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import partial
from itertools import count as counting

from campaign.dice.modifiers import FUDGE_FACES, Count, Explode, Keep, Reroll, Sift, faces_of, kept_ranks, look_up
from campaign.dice.notation import Notation
from campaign.dice.odds.plan import Plan, Step
from campaign.dice.odds.weights import Weights, mapped
from campaign.dice.operators import FUNCTIONS, ROUNDING
from campaign.dice.rolling import NO_VALUES
from campaign.dice.tree import Brackets, Call, Chain, Dice, Group, Name, Node, Number, Tagged
from campaign.wire.odds import Distribution

_LONGEST_TAIL = 1e-10
_SHORT_TAIL = 0.1
_THIN_END = 1e-6
_MEAN_TOLERANCE = 1e-7


def of_roll(notation: Notation, values: Mapping[str, int] = NO_VALUES) -> Distribution:
    """The exact distribution of a roll's total. It raises `TooExpensive` if that would take too long."""
    tail = _LONGEST_TAIL
    while True:
        planner = _Planner(values, tail)
        step = planner.sum_of(notation.times, planner.node(notation.tree))
        # A tail that is multiplied by a large number must be followed further for the mean to be right.
        error = step.left_out * float(step.high - step.low)
        if error <= _MEAN_TOLERANCE:
            planner.plan.charge(step.size, 0.8 + step.bits / 1000)
            break
        tail *= _MEAN_TOLERANCE / error / 10
    odds = Distribution.of(planner.plan.run(step), step.left_out)
    if step.left_out:
        # An end is open if it moves as more explosions are followed, and nothing piles up against it as at a cap.
        planner = _Planner(values, _SHORT_TAIL)
        short = planner.sum_of(notation.times, planner.node(notation.tree))
        odds.open_above = step.high > short.high and odds.distribution[odds.max] < _THIN_END
        odds.open_below = step.low < short.low and odds.distribution[odds.min] < _THIN_END
    return odds


class _Planner:
    def __init__(self, values: Mapping[str, int], tail: float) -> None:
        self.plan = Plan()
        self.values = values
        self.tail = tail

    def node(self, node: Node) -> Step:
        match node:
            case Number():
                return self.plan.known({node.value: 1})
            case Name():
                return self.plan.known({look_up(node.name, self.values): 1})
            case Brackets() | Tagged():
                return self.node(node.inner)
            case Chain():
                total = self.node(node.first)
                for symbol, operand in node.rest:
                    total = self.plan.combined(total, symbol, self.node(operand))
                return total
            case Call():
                inner, function = self.node(node.argument), FUNCTIONS[node.function]
                ends = [function(value) for value in (inner.low, inner.high, min(max(inner.low, 0), inner.high))]
                return self.plan.mapped(
                    inner, function, min(ends), max(ends), inner.is_whole or node.function in ROUNDING
                )
            case Group():
                members = {self.node(member): times for member, times in Counter(node.members).items()}
                return self.tally(members, node.keeps, node.count)
            case Dice():
                return self.any_dice(node)

    def any_dice(self, dice: Dice) -> Step:
        """Plan a dice term, whose number of dice and sides may themselves be rolled."""
        number = self.plan.peek(lambda: self.node(dice.number))
        sides = self.plan.peek(lambda: self.node(dice.sides or Number(len(FUDGE_FACES), "F")))
        cases = [
            (chance * sides_chance, self.dice(dice, thrown, faces_of(size) if dice.sides else FUDGE_FACES))
            for thrown, chance in _chances(number.weights)
            for size, sides_chance in _chances(sides.weights)
        ]
        return cases[0][1] if len(cases) == 1 else self.plan.mixed(cases, number.left_out + sides.left_out)

    def dice(self, dice: Dice, number: int, faces: range) -> Step:
        dice.check(number, faces)
        if not dice.explode or not number:
            return self.tally({self.clamped(dice, self.die(faces, dice.reroll)): number}, dice.keeps, dice.count)
        die = self.plan.peek(lambda: self.die(faces, dice.reroll))
        explosion = _Explosion(dice.explode, die.weights, faces)
        if not explosion.going:
            return self.tally({self.clamped(dice, die): number}, dice.keeps, dice.count)
        if dice.explode.style == "compound":
            run = self.run_of(explosion, lambda step: step, number)
            return self.tally({self.clamped(dice, run): number}, dice.keeps, dice.count)
        if dice.keeps:
            return self.kept_explosions(dice, explosion, number)
        run = self.run_of(explosion, lambda step: self.scored(self.clamped(dice, step), dice.count), number)
        return self.plan.summed(number, run)

    def die(self, faces: range, reroll: Reroll | None) -> Step:
        step = Step(faces[0], faces[-1], len(faces), math.log2(len(faces)) * (2 if reroll else 1))
        price = 0.6 * (2 + len(reroll.targets)) if reroll else 0.15
        return self.plan.add(step, partial(_throw, faces, reroll), len(faces), price)

    def clamped(self, dice: Dice, die: Step) -> Step:
        if not dice.clamp:
            return die
        return self.plan.mapped(die, dice.clamp.apply, dice.clamp.apply(int(die.low)), dice.clamp.apply(int(die.high)))

    def scored(self, step: Step, count: Count | Sift | None) -> Step:
        if not count:
            return step
        score = count.given(self.values).score
        if isinstance(count, Sift):
            return self.plan.mapped(step, score, min(step.low, 0), max(step.high, 0), step.is_whole)
        return self.plan.mapped(step, score, -bool(count.failure), 1)

    def tally(self, dice: Mapping[Step, int], keeps: tuple[Keep, ...], count: Count | Sift | None) -> Step:
        thrown = sum(dice.values())
        ranks = kept_ranks(keeps, thrown)
        if not ranks:
            return self.plan.known({0: 1})
        if len(ranks) == thrown:
            total, *others = (self.sum_of(number, self.scored(die, count)) for die, number in dice.items())
            for other in others:
                total = self.plan.combined(total, "+", other)
            return total
        if len(ranks) == 1 and ranks[0] in {0, thrown - 1}:
            return self.scored(self.plan.extreme(dice, highest=ranks[0] > 0), count)
        return self.plan.ranked(dice, ranks, count.given(self.values).score if count else None)

    def sum_of(self, number: int, step: Step) -> Step:
        if step.is_whole:
            return self.plan.summed(number, step)
        total = step
        for _ in range(number - 1):
            total = self.plan.combined(total, "+", step)
        return total

    def run_of(self, explosion: "_Explosion", worth: Callable[[Step], Step], number: int) -> Step:
        """The worth of one die together with all the dice that its explosions add."""
        chance = explosion.chance
        run = worth(self.plan.known(explosion.as_extra(explosion.throw)))
        run.left_out = 0.0 if explosion.rule.style == "once" else float(chance)
        for further in reversed(range(explosion.depth(self.tail / number))):
            going, resting = (explosion.as_extra(part) if further else part for part in explosion.parts)
            cases = [(chance, self.plan.combined(worth(self.plan.known(going)), "+", run))]
            if resting:
                cases.append((1 - chance, worth(self.plan.known(resting))))
            run = self.plan.mixed(cases)
        return run

    def kept_explosions(self, dice: Dice, explosion: "_Explosion", number: int) -> Step:
        """Plan exploding dice with a keep or drop. Extra dice compete too, so each number of explosions is a pool."""
        last = explosion.throw if explosion.rule.style == "once" else explosion.resting
        parts = (explosion.resting, explosion.going, explosion.as_extra(explosion.going), explosion.as_extra(last))
        keys = [frozenset(part.items()) for part in parts]
        steps = {key: self.clamped(dice, self.plan.known(dict(key))) for key in set(keys) if key}
        kinds = [steps.get(key) for key in keys]
        # The chances are exact fractions, which grow longer with each explosion that has to be allowed for.
        longest = explosion.depth(self.tail) + float(number * explosion.chance / (1 - explosion.chance or 1))
        bits = (longest + number) * explosion.chance.denominator.bit_length()
        self.plan.charge(longest * min(number, longest), 100 + bits**2 / 5_000)
        pools: defaultdict[frozenset[tuple[Step, int]], Fraction] = defaultdict(Fraction)
        left_out = Fraction(1)
        for explosions in counting():
            for first, chance in explosion.ways(number, explosions):
                self.plan.charge(1, 200)
                pool: Counter[Step] = Counter()
                for kind, times in zip(kinds, (number - first, first, explosions - first, first), strict=True):
                    pool.update({kind: times} if kind and times else {})
                pools[frozenset(pool.items())] += chance
                left_out -= chance
            if left_out <= (0 if explosion.rule.style == "once" else self.tail):
                break
        cases = [(chance, self.tally(dict(pool), dice.keeps, dice.count)) for pool, chance in pools.items()]
        return self.plan.mixed(cases, float(left_out))


class _Explosion:
    """One throw of an exploding die, parted into the faces that keep it going and those on which it rests."""

    def __init__(self, rule: Explode, throw: Weights, faces: range) -> None:
        self.rule = rule
        self.throw = throw
        self.going = {face: weight for face, weight in throw.items() if rule.applies(face, faces)}
        self.resting = {face: weight for face, weight in throw.items() if face not in self.going}
        self.parts = self.going, self.resting
        self.chance = Fraction(sum(self.going.values()), sum(throw.values()))

    def depth(self, tail: float) -> int:
        """How many explosions in a row to follow, so that a longer run is no likelier than `tail`."""
        return 1 if self.rule.style == "once" else math.ceil(math.log(tail) / math.log(self.chance))

    def as_extra(self, part: Weights) -> Weights:
        return mapped(part, self.rule.extra_value)

    def ways(self, number: int, explosions: int) -> Iterator[tuple[int, Fraction]]:
        """The chance of so many explosions in all, for each number of them that came in the first throw."""
        going, resting = self.chance**explosions, 1 - self.chance
        if self.rule.style == "once" or not explosions:
            if chance := math.comb(number, explosions) * going * resting ** (number - explosions):
                yield explosions, chance
            return
        for first in range(1, min(number, explosions) + 1):
            yield first, math.comb(number, first) * math.comb(explosions - 1, first - 1) * going * resting**number


def _throw(faces: range, reroll: Reroll | None) -> Weights:
    if not reroll:
        return dict.fromkeys(faces, 1)
    standing = [face for face in faces if not reroll.applies(face, faces)]
    if not reroll.once or len(standing) == len(faces):
        return dict.fromkeys(standing, 1)
    rerolled = len(faces) - len(standing)
    return dict.fromkeys(faces, rerolled) | dict.fromkeys(standing, rerolled + len(faces))


def _chances(weights: Weights) -> Iterator[tuple[int, Fraction]]:
    whole = sum(weights.values())
    return ((outcome, Fraction(weight, whole)) for outcome, weight in weights.items())
