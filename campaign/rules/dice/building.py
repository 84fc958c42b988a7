"""From the grammar's syntax to the tree, refusing whatever has no single clear meaning."""

from fractions import Fraction
from typing import Any, Literal

from attrs import evolve
from lark import ParseTree, Token, Tree

from campaign.problems import Invalid
from campaign.rules.dice import dialects
from campaign.rules.dice.labels import DIE
from campaign.rules.dice.limits import MOST_DICE, TOO_MANY_DICE, within_limit
from campaign.rules.dice.modifiers import FUDGE_FACES, Clamp, Count, Explode, Keep, Reroll, Target, faces_of, kept_ranks
from campaign.rules.dice.operators import ROUNDING
from campaign.rules.dice.syntax import blaming
from campaign.rules.dice.tree import Brackets, Call, Chain, Dice, Group, Name, Node, Number, Tagged

Syntax = Any  # A lark tree. The grammar, not its type, says which children are tokens.

_EXPLOSIONS: dict[str, Literal["once", "compound", "penetrate"]] = {"xo": "once", "!!": "compound", "!p": "penetrate"}
_ONE = Number(1, "1")


class TreeBuilder:
    def __init__(self, syntax: ParseTree, dialect: dialects.Dialect | None) -> None:
        self.syntax = syntax
        self.dialect = dialect
        self.names: set[str] = set()
        self.dice_thrown = 0
        self.advantages = [token for token in _tokens(syntax) if token.type == "ADVANTAGE"]
        self.advantaged = _advantaged_dice(syntax, self.advantages)

    def build(self) -> Node:
        return self.node(self.syntax.children[-1], exact=False)

    def node(self, syntax: Syntax, exact: bool) -> Node:
        """`exact` holds inside floor, ceil and round, where division keeps its fraction."""
        match syntax.data, syntax.children:
            case "sum" | "product", [first, *rest]:
                symbols = ["//" if symbol == "/" and not exact else str(symbol) for symbol in rest[::2]]
                head, *tail = (self.node(operand, exact) for operand in (first, *rest[1::2]))
                return Chain(head, tuple(zip(symbols, tail, strict=True)))
            case "positive", [_, inner]:
                return self.node(inner, exact)
            case "negative", [_, inner]:
                return Call("-", self.node(inner, exact))
            case "brackets", [inner]:
                return Brackets(self.node(inner, exact))
            case "call", [function, inner]:
                return Call(function.lower(), self.node(inner, exact or function.lower() in ROUNDING))
            case "tagged", [inner, *marks]:
                tag = ", ".join(filter(None, (_tag(mark) for mark in marks if mark.type == "TAG")))
                return Tagged(self.node(inner, exact), tag) if tag else self.node(inner, exact)
            case "number", [digits]:
                return Number(_whole(digits), str(int(digits)))
            case "decimal", [digits]:
                return _decimal(digits, exact)
            case "name", [name]:
                return Name(self.name(name))
            case "group", [*parts, count]:
                return self.group(parts, count, exact)
            case _:
                return self.dice(syntax)

    def name(self, token: Token) -> str:
        name = token.strip("@{}").strip()
        if not name:
            raise Invalid("A name goes between the braces, as in @{STR}.", place=token.start_pos)
        self.names.add(name.casefold())
        return name

    def dice(self, syntax: Syntax) -> Node:
        number, letter, sides, *modifiers, count = syntax.children
        dice = Dice(self.node(number, exact=False) if number else _ONE, self.sides(sides))
        for modifier in modifiers:
            with blaming(modifier.children[0]):
                dice = self.modified(dice, modifier)
        if syntax is self.advantaged:
            worse = "dis" in self.advantages[0].lower()
            dice = evolve(dice, number=Number(2, "2"), keeps=(Keep("keep", "lowest" if worse else "highest", 1),))
        with blaming(letter):
            self.check(dice)
        return self.counted(dice, count) if count else dice

    def sides(self, syntax: Syntax | Token) -> Node | None:
        if isinstance(syntax, Token):
            return Number(100, "100") if syntax == "%" else None
        return self.node(syntax, exact=False)

    def check(self, dice: Dice) -> None:
        """Refuse now what is wrong whatever the dice show. Computed numbers are checked as they are rolled."""
        if not isinstance(dice.number, Number) or not isinstance(dice.sides, Number | None):
            return
        dice.check(int(dice.number.value), faces_of(int(dice.sides.value)) if dice.sides else FUDGE_FACES)
        self.dice_thrown += int(dice.number.value)
        if self.dice_thrown > MOST_DICE:
            raise Invalid(TOO_MANY_DICE)

    def modified(self, dice: Dice, modifier: Syntax) -> Dice:
        word, argument = modifier.children
        spelling = word.lower()
        if modifier.data == "keep":
            if spelling == "d" and argument and int(argument) >= 4 and _follows_a_space(word, self.syntax):
                raise Invalid(f"Write +d{argument} to add a die, or dl{argument} to drop the lowest {argument}.")
            return evolve(dice, keeps=(*dice.keeps, _keep(modifier)))
        if modifier.data == "limit":
            return evolve(dice, clamp=_clamp(dice.clamp or Clamp(), spelling, _whole(argument)))
        if dice.keeps and self.dialect != "roll20":
            raise Invalid("Tools differ on dice that are thrown again after a keep or drop. Put this before it.")
        target = self.target(argument) if argument else None
        if target and target.name:
            raise Invalid("Rerolls and explosions need a plain number, as in ro<=2.")
        if modifier.data == "reroll":
            reroll = Reroll((target,) if target else (), dialects.rerolls_once(spelling, self.dialect))
            return evolve(dice, reroll=_joined(dice.reroll, reroll) if dice.reroll else reroll)
        if dice.explode:
            raise Invalid("These dice explode already. Name all the faces at once, as in !>=5.")
        if spelling == "x" and argument and argument.data == "exactly" and _follows_a_space(word, self.syntax):
            raise Invalid(f"Write *{argument.children[0]} to multiply, or !{argument.children[0]} to explode.")
        return evolve(dice, explode=Explode(target, _EXPLOSIONS.get(spelling, "repeat")))

    def group(self, parts: list[Syntax], count: Syntax | None, exact: bool) -> Node:
        members = tuple(self.node(part, exact) for part in parts if part.data != "keep")
        keeps = tuple(_keep(part) for part in parts if part.data == "keep")
        group: Dice | Group = Group(members, keeps)
        with blaming(_tokens(parts[-1])[0]):
            if len(members) > 1:
                kept_ranks(keeps, len(members))
            elif isinstance(members[0], Dice) and not members[0].count:
                group = evolve(members[0], keeps=members[0].keeps + keeps)
            elif keeps:
                raise Invalid("There is only one total here to keep or drop. Part the rolls with commas: {1d6,1d8}kh1.")
        return self.counted(group, count) if count else group

    def counted(self, counted: Dice | Group, syntax: Syntax) -> Node:
        *marker, success, _, failure = syntax.children
        count = Count(self.target(success), self.target(failure) if failure else None)
        if success.children[0] in {">", "<"} and not failure:
            if marker and self.dialect == "roll20":
                return counted  # There, cs>19 only colors a critical hit.
            if not marker and self.dialect == "avrae":
                return Group((counted,), count=count)  # There, a comparison is about the total.
        return evolve(counted, count=count)

    def target(self, syntax: Syntax) -> Target:
        if syntax.data == "exactly":
            return Target("=", _whole(syntax.children[0]))
        symbol, minus, bound = syntax.children
        with blaming(symbol):
            comparison = dialects.comparison(str(symbol), f"{minus or ''}{bound}", self.dialect)
        sign = -1 if minus else 1
        if bound.type == "NAME":
            return Target(comparison, sign, self.name(bound))
        return Target(comparison, sign * _whole(bound))


def _tokens(syntax: Syntax) -> list[Token]:
    return list(syntax.scan_values(lambda value: isinstance(value, Token)))


def _follows_a_space(token: Token, syntax: Syntax) -> bool:
    return all(other.end_pos != token.start_pos for other in _tokens(syntax))


def _advantaged_dice(syntax: Syntax, words: list[Token]) -> Syntax | None:
    """The die that adv or dis doubles: the roll's one d20, or else its only die."""
    if not words:
        return None
    if len(words) > 1:
        raise Invalid("Say adv or dis only once.", place=words[1].start_pos)
    terms = list(syntax.find_data("dice"))
    candidates = [term for term in terms if term.children[2] == Tree("number", ["20"])] or terms
    if len(candidates) == 1:
        single = candidates[0].children[0] in (None, Tree("number", ["1"]))
        if single and not any(candidates[0].find_data("keep")):
            return candidates[0]
    advice = "Otherwise, say what to keep, as in 2d20kh1 or {2d6,2d6}kh1."
    raise Invalid(
        f"Advantage and disadvantage need one plain die, as in 1d20+5 adv. {advice}", place=words[0].start_pos
    )


def _whole(digits: Token) -> int:
    with blaming(digits):
        return int(within_limit(int(digits)))


def _decimal(digits: Token, exact: bool) -> Number:
    with blaming(digits):
        if not exact:
            raise Invalid("Totals are whole numbers, so say how to round, as in floor(2d6*1.5).")
        return Number(within_limit(Fraction(digits)), str(digits))


def _tag(token: Token) -> str:
    if DIE.match(token[1:].lstrip()):
        raise Invalid("Square brackets hold words. Put dice in round brackets.", place=token.start_pos)
    return " ".join(token[1:-1].split())


def _keep(syntax: Syntax) -> Keep:
    word, digits = syntax.children
    spelling, number = word.lower(), _whole(digits) if digits else 1
    if spelling.startswith("k"):
        return Keep("keep", "lowest" if spelling == "kl" else "highest", number)
    return Keep("drop", "highest" if spelling.endswith("h") else "lowest", number)


def _clamp(clamp: Clamp, spelling: str, number: int) -> Clamp:
    least = max(clamp.least, number) if spelling.startswith("mi") else clamp.least
    most = min(clamp.most, number) if spelling.startswith("ma") else clamp.most
    if least > most:
        raise Invalid(f"A die can't be at least {least} and at most {most}.")
    return Clamp(least, most)


def _joined(first: Reroll, second: Reroll) -> Reroll:
    if first.once != second.once or not first.targets or not second.targets:
        raise Invalid("Several rerolls must be of one kind and name their faces, as in rr1rr2.")
    return Reroll(first.targets + second.targets, first.once)
