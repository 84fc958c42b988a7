"""Reading the modifiers after dice or a group, each as the dialect means it."""

from collections.abc import Callable
from typing import Literal, TypeVar

from attrs import evolve
from lark import Token

from campaign.dice import dialects
from campaign.dice.dialects import OR_CHOOSE
from campaign.dice.limits import MOST_MODIFIERS, within_limit
from campaign.dice.modifiers import Clamp, Count, Explode, Keep, Mark, Reroll, Sift, Target, die_name, kept_ranks
from campaign.dice.syntax import Syntax, blaming, tokens_of
from campaign.dice.tree import Dice, Group, Number
from campaign.problems import Invalid

Selected = TypeVar("Selected", Dice, Group)

_EXPLOSIONS: dict[str, Literal["once", "compound", "penetrate"]] = {"xo": "once", "!!": "compound", "!p": "penetrate"}


class Modifying:
    """Applies parsed modifiers to a `Dice` or `Group` node, refusing those that are ambiguous."""

    def __init__(
        self, syntax: Syntax, dialect: dialects.Dialect | None, name: Callable[[Token], str], *, is_stored: bool
    ) -> None:
        self.is_stored = is_stored
        self.dialect = dialect
        self.name = name
        self.token_ends = {token.end_pos for token in tokens_of(syntax)}

    def dice(self, dice: Dice, modifiers: list[Syntax]) -> Dice:
        self.refuse_other_meanings(modifiers)
        for modifier in modifiers:
            with blaming(tokens_of(modifier)[0]):
                dice = self.modified(dice, modifier)
        return dice

    def group(self, group: Group, modifiers: list[Syntax]) -> Group:
        self.refuse_other_meanings(modifiers)
        for modifier in modifiers:
            with blaming(tokens_of(modifier)[0]):
                group = self.selected(group, modifier)
        return group

    def refuse_other_meanings(self, modifiers: list[Syntax]) -> None:
        """Refuse two modifiers that the dialect's tool reads differently together than apart."""
        if len(modifiers) > MOST_MODIFIERS and not self.is_stored:
            detail = f"Dice may have at most {MOST_MODIFIERS} modifiers. Name faces together, as in rr<=2."
            raise Invalid(detail, place=tokens_of(modifiers[MOST_MODIFIERS])[0].start_pos)
        spellings = [_spelling(modifier) for modifier in modifiers]
        for index, modifier in enumerate(modifiers):
            with blaming(tokens_of(modifier)[0]):
                for earlier in dict.fromkeys(spellings[:index]):
                    dialects.check_order(earlier, spellings[index], self.dialect)
                if index and modifier.data == "count":
                    before = [token.lower() for token in tokens_of(modifiers[index - 1])]
                    dialects.check_comparison_after(before, self.dialect)

    def modified(self, dice: Dice, modifier: Syntax) -> Dice:
        spelling, argument = _spelling(modifier), modifier.children[-1]
        match modifier.data:
            case "sort":
                return evolve(dice, order="highest" if spelling == "sd" else "lowest")
            case "marked" if self.dialect == "roll20":
                mark = Mark("critical" if spelling == "cs" else "fumble", self.faces(dice, argument))
                return evolve(dice, marks=(*dice.marks, mark))
            case "marked" if not self.dialect and (spelling == "cf" or _is_one_d20(dice)):
                raise Invalid(
                    f"{spelling} only marks a die in Roll20, and counts dice in Foundry. "
                    f"Leave it out, or count with a comparison alone, as in 1d20>=19, {OR_CHOOSE}"
                )
            case "limit":
                self.refuse_after_counting(dice)
                return evolve(dice, clamp=_clamp(dice.clamp or Clamp(), spelling, whole_number(argument)))
            case "reroll" | "explode":
                return self.thrown_again(dice, modifier)
            case "count" if not self.dialect:
                _refuse_counting_a_total(dice, self.target(argument))
        return self.selected(dice, modifier)

    def thrown_again(self, dice: Dice, modifier: Syntax) -> Dice:
        word, argument = modifier.children
        spelling = word.lower()
        self.refuse_after_counting(dice)
        if dice.keeps and self.dialect != "roll20":
            raise Invalid("Tools differ on dice that are thrown again after a keep or drop. Put this before it.")
        if spelling == "x" and argument and argument.data == "exactly":
            self.refuse_a_times_sign(dice, word, int(argument.children[0]))
        if spelling == "!" and argument and argument.children[0] == "=" and not self.dialect:
            raise Invalid(f"!= explodes in Roll20, and is “not equal” in Avrae. Write !6 to explode on 6, {OR_CHOOSE}")
        target = self.faces(dice, argument) if argument else None
        if modifier.data == "reroll":
            reroll = Reroll((target,) if target else (), dialects.rerolls_once(spelling, self.dialect))
            return evolve(dice, reroll=_joined(dice.reroll, reroll) if dice.reroll else reroll)
        if dice.explode:
            raise Invalid("These dice explode already. Name all the faces at once, as in !>=5.")
        return evolve(dice, explode=Explode(target, _EXPLOSIONS.get(spelling, "repeat")))

    def refuse_a_times_sign(self, dice: Dice, word: Token, number: int) -> None:
        """Refuse an x that probably means times. Rule books write 1d6x5 and 2d10x10 to multiply; Foundry explodes."""
        faces = dice.known_faces or range(1)
        explodes = number in faces if self.dialect == "foundry" else number == faces[-1] and number % 10
        if not explodes or word.start_pos not in self.token_ends:
            explode = f", or !{number} to explode on {number}" if number in faces else ""
            raise Invalid(f"Write *{number} to multiply{explode}.")

    def selected(self, node: Selected, modifier: Syntax) -> Selected:
        word, argument = tokens_of(modifier)[0], modifier.children[-1]
        spelling = _spelling(modifier)
        match modifier.data:
            case "failure":
                if not isinstance(node.count, Count) or node.count.failure:
                    raise Invalid("Failures are taken from successes, so name each once, as in 5d10>=8f1.")
                return evolve(node, count=Count(node.count.success, self.target(argument)))
            case "count" | "marked":
                if node.count:
                    raise Invalid("These are counted or picked already. To take failures away, write 5d10>=8f1.")
                if spelling == "cf" and self.dialect != "foundry":
                    raise Invalid("Count with a comparison alone, as in 5d10<=2.")
                return evolve(node, count=Count(self.target(argument)))
            case "pick" if argument and (argument.data == "comparison" or spelling == "p" or self.dialect == "avrae"):
                return self.sifted(node, "keep" if spelling == "k" else "drop", argument)
            case "pick" if spelling == "p":
                raise Invalid("Write pl1 to drop the lowest die, ph1 to drop the highest, or !p to penetrate.")
            case "pick":
                argument = argument and argument.children[0]
        if spelling == "d" and argument and int(argument) >= 4 and word.start_pos not in self.token_ends:
            raise Invalid(f"Write +d{argument} to add a die, or dl{argument} to drop the lowest {argument}.")
        self.refuse_after_counting(node)
        keeps = (*node.keeps, _keep(spelling, whole_number(argument) if argument else 1))
        if not self.is_stored and keeps[-1].verb == "drop":
            self.refuse_a_stray_drop(evolve(node, keeps=keeps), word, has_number=bool(argument))
        return evolve(node, keeps=keeps)

    def refuse_a_stray_drop(self, node: Dice | Group, word: Token, *, has_number: bool) -> None:
        """Refuse a likely slip: a lone d, which more often starts another die, or a drop that leaves no dice."""
        is_apart = word.start_pos not in self.token_ends
        if is_apart and not has_number and word.lower() == "d":
            raise Invalid("Write +1d4 to add a die, or dl1 to drop the lowest. If this starts the label, put # first.")
        if isinstance(node, Group):
            thrown = len(node.members) if len(node.members) > 1 else 0
        else:
            thrown = int(node.number.value) if isinstance(node.number, Number) else 0
        if thrown and (is_apart or not has_number) and not kept_ranks(node.keeps, thrown):
            raise Invalid(
                "This drops every die. Roll more than are dropped, as in 2d20dl1, or write +1d4 to add a die."
            )

    def sifted(self, node: Selected, verb: Literal["keep", "drop"], argument: Syntax) -> Selected:
        if argument.data == "exactly" and self.dialect != "avrae":
            number = argument.children[0]
            raise Invalid(f"Write pl{number} to drop the lowest {number}, or p={number} to drop each that shows it.")
        earlier: tuple[Target, ...] = ()
        if isinstance(node.count, Sift) and node.count.verb == verb:
            earlier = node.count.targets
        if node.keeps or (node.count and not earlier):
            raise Invalid("Keep or drop in one way: by rank, as in 4d6kh3, or by face, as in 4d6k>=3.")
        return evolve(node, count=Sift(verb, (*earlier, self.target(argument))))

    def refuse_after_counting(self, node: Dice | Group) -> None:
        if isinstance(node.count, Sift) or (node.count and self.dialect != "roll20"):
            raise Invalid("Dice are counted, or kept by their faces, last of all. Put this first, as in 5d10!10>=8.")

    def faces(self, dice: Dice, syntax: Syntax) -> Target:
        """Read a target that must name faces of these dice, and refuse it if it matches none."""
        target, faces = self.target(syntax), dice.known_faces
        if target.name:
            raise Invalid("Faces are named by a plain number, as in ro<=2.")
        if faces and not (target.matches(faces[0]) or target.matches(faces[-1]) or _names_a_face(target, faces)):
            raise Invalid(
                f"A {die_name(faces)} has no such face. Name one from {faces[0]} to {faces[-1]}, or leave this out."
            )
        return target

    def target(self, syntax: Syntax) -> Target:
        if syntax.data == "exactly":
            return Target("=", whole_number(syntax.children[0]))
        symbol, minus, bound = syntax.children
        with blaming(symbol):
            comparison = dialects.comparison(str(symbol), f"{minus or ''}{bound}", self.dialect)
        sign = -1 if minus else 1
        if bound.type == "NAME":
            return Target(comparison, sign, self.name(bound))
        return Target(comparison, sign * whole_number(bound))


def whole_number(digits: Token) -> int:
    with blaming(digits):
        return int(within_limit(int(digits)))


def _spelling(modifier: Syntax) -> str:
    return tokens_of(modifier)[0].lower()


def _names_a_face(target: Target, faces: range) -> bool:
    return target.comparison == "=" and target.number in faces


def _is_one_d20(dice: Dice) -> bool:
    return dice.known_faces == range(1, 21) and dice.is_one_die


def _refuse_counting_a_total(dice: Dice, target: Target) -> None:
    """Refuse a count that no single die can reach. Whoever writes 3d6>=10 means the total."""
    faces = dice.known_faces
    grows = dice.clamp or (dice.explode and dice.explode.style == "compound")
    if faces and not grows and not target.name and target.number > faces[-1] and dice.number != Number(1, "1"):
        raise Invalid(
            f"This counts dice one by one, and no {die_name(faces)} shows {target.number}. "
            "To compare the total, put it in round brackets, as in (3d6)>=10."
        )


def _keep(spelling: str, number: int) -> Keep:
    if spelling.startswith("k"):
        return Keep("keep", "lowest" if spelling == "kl" else "highest", number)
    return Keep("drop", "highest" if spelling.endswith("h") else "lowest", number)


def _clamp(clamp: Clamp, spelling: str, number: int) -> Clamp:
    least = max(clamp.least, number) if spelling.startswith("mi") else clamp.least
    most = min(clamp.most, number) if spelling.startswith("ma") else clamp.most
    if least > most:
        raise Invalid(f"A die can't be at least {least} and at most {most}. Leave one limit out.")
    return Clamp(least, most)


def _joined(first: Reroll, second: Reroll) -> Reroll:
    if first.once != second.once or not first.targets or not second.targets:
        raise Invalid("Several rerolls must be of one kind and name their faces, as in rr1rr2.")
    return Reroll(first.targets + second.targets, first.once)
