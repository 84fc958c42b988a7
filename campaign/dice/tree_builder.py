"""Building a roll's tree from lark's parse tree, refusing whatever has no single clear meaning."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property

from attrs import evolve
from lark import Token, Tree

from campaign.dice import dialects
from campaign.dice.labels import ADVANTAGE, DIE
from campaign.dice.limits import MOST_DICE, MOST_REPEATS, TOO_MANY_DICE, within_limit
from campaign.dice.modifier_parsing import Modifying, whole_number
from campaign.dice.modifiers import Keep, Sift, kept_ranks
from campaign.dice.operators import ROUNDING
from campaign.dice.syntax import Syntax, blaming, tokens_of
from campaign.dice.tree import Brackets, Call, Chain, Dice, Group, Name, Node, Number, Tagged
from campaign.problems import Invalid

_ONE = Number(1, "1")
_COMPARE_A_TOTAL = "To compare a total, put it in round brackets, as in (1d20+5)>=15."


class TreeBuilder:
    """Builds one roll's tree, and collects the `names` that it reads and how many `times` it is made."""

    def __init__(self, syntax: Syntax, dialect: dialects.Dialect | None, *, is_stored: bool) -> None:
        self.syntax = syntax
        self.dialect = dialect
        self.modifying = Modifying(syntax, dialect, self.name, is_stored=is_stored)
        self.names: set[str] = set()
        self.times = _times(syntax.children[0])
        self.dice_thrown = 0
        self.advantages = [token for token in tokens_of(syntax) if token.type == "ADVANTAGE"]
        self.advantaged = _advantaged_dice(syntax, self.advantages, dialect)

    def build(self) -> Node:
        return self.whole(self.syntax.children[-1], dialects.rounding_of_totals)

    def whole(self, syntax: Syntax, rounding: dialects.Rounding) -> Node:
        """Build a node whose value is a whole number.

        A dialect keeps fractions to the end, and then rounds. With no dialect, each division rounds down by itself.
        """
        if not self.dialect or not (fraction := next(_fractions(syntax), None)):
            return self.node(syntax, exact=False)
        with blaming(fraction):
            return Call(rounding(self.dialect), self.node(syntax, exact=True))

    def node(self, syntax: Syntax, exact: bool) -> Node:
        """Build the node for any syntax. `exact` holds inside floor, ceil and round, where division keeps fractions."""
        match syntax.data, syntax.children:
            case "test" | "sum" | "product", [first, *rest]:
                head, *tail = (self.node(operand, exact) for operand in (first, *rest[1::2]))
                symbols = [self.operator(symbol, exact) for symbol in rest[::2]]
                self.refuse_unclear_comparisons(syntax, [head, *tail])
                return Chain(head, tuple(zip(symbols, tail, strict=True)))
            case "positive", [_, inner]:
                return self.node(inner, exact)
            case "negative", [_, inner]:
                return Call("-", self.node(inner, exact))
            case "brackets", [inner]:
                return Brackets(self.node(inner, exact))
            case "call", [function, inner]:
                return Call(function.lower(), self.node(inner, exact or function.lower() in ROUNDING))
            case "extreme", [function, *members]:
                if len(members) == 1:
                    raise Invalid(
                        "Give two rolls or more, as in max(1d6,3), or keep a die: 2d6kh1.", place=function.start_pos
                    )
                keep = Keep("keep", "highest" if function.lower() == "max" else "lowest", 1)
                return Group(tuple(self.node(member, exact) for member in members), (keep,))
            case "tagged", [inner, *marks]:
                tag = ", ".join(filter(None, (self.tag(mark) for mark in marks if mark.type == "TAG")))
                return Tagged(self.node(inner, exact), tag) if tag else self.node(inner, exact)
            case "number", [digits]:
                return Number(whole_number(digits), str(int(digits)))
            case "decimal", [digits]:
                return _decimal(digits, exact)
            case "name", [name]:
                return Name(self.name(name))
            case "group", [members, *modifiers]:
                return self.group(tuple(self.node(member, exact) for member in members.children), modifiers)
            case _:
                return self.dice(syntax)

    def operator(self, symbol: Token, exact: bool) -> str:
        if symbol.type in {"COMPARE", "VERSUS"}:
            with blaming(symbol):
                return dialects.comparison_of_totals(str(symbol), self.dialect)
        if symbol == "%":
            return "mod" if self.dialect in {"avrae", None} else "%"
        return "//" if symbol == "/" and not exact else str(symbol)

    def refuse_unclear_comparisons(self, syntax: Syntax, operands: list[Node]) -> None:
        """Refuse the likes of 1d20+5>=15 and 5+1d20>=15, where tools differ on whether die or total is compared."""
        if syntax.data == "test":
            symbol = syntax.children[1]
            is_total = isinstance(operands[0], Brackets | Call | Name | Number | Group) and len(operands) == 2
            if symbol.type == "COMPARE" and not is_total:
                raise Invalid(f"A comparison counts dice, as in 5d10>=8. {_COMPARE_A_TOTAL}", place=symbol.start_pos)
        elif not self.dialect and any(isinstance(node, Dice) and node.count and node.is_one_die for node in operands):
            counts = list(syntax.find_data("count"))
            if len(counts) == 1:
                place = tokens_of(counts[0])[0].start_pos
                raise Invalid(f"This compares one die, and not the rest. {_COMPARE_A_TOTAL}", place=place)

    def name(self, token: Token) -> str:
        name = token.strip("@{}").strip()
        if not name:
            raise Invalid("A name goes between the braces, as in @{STR}.", place=token.start_pos)
        self.names.add(name.casefold())
        return name

    @cached_property
    def picks_a_die(self) -> bool:
        return bool(self.advantaged) or any(self.syntax.find_pred(lambda part: part.data in {"keep", "pick"}))

    def tag(self, token: Token) -> str:
        words = " ".join(token[1:-1].split())
        if DIE.match(words):
            raise Invalid("Square brackets hold words. Put dice in round brackets.", place=token.start_pos)
        if ADVANTAGE.fullmatch(words) and not self.picks_a_die:
            raise Invalid("A tag changes no dice. Leave the brackets out, as in 1d20+5 adv.", place=token.start_pos)
        return words

    def dice(self, syntax: Syntax) -> Dice:
        number, letter, sides, *modifiers = syntax.children
        with blaming(letter):
            dice = Dice(self.whole(number, dialects.rounding_of_dice) if number else _ONE, self.sides(sides))
            dice = self.modifying.dice(dice, modifiers)
            if syntax is self.advantaged:
                dice = _doubled(dice, self.advantages[0])
            self.check(dice)
        return dice

    def sides(self, syntax: Syntax | Token) -> Node | None:
        if not isinstance(syntax, Token):
            return self.whole(syntax, dialects.rounding_of_dice)
        if syntax == "%" and self.dialect == "avrae":
            raise Invalid("Avrae's d% shows 0, 10 and so on to 90. Write (1d10-1)*10 for that, or d100 for 1 to 100.")
        return Number(100, "100") if syntax == "%" else None

    def check(self, dice: Dice) -> None:
        """Refuse now what is wrong whatever the dice show. Computed numbers are checked as they are rolled."""
        if not isinstance(dice.number, Number) or not dice.known_faces:
            return
        dice.check(int(dice.number.value), dice.known_faces)
        self.dice_thrown += int(dice.number.value) * self.times
        if self.dice_thrown > MOST_DICE:
            raise Invalid(TOO_MANY_DICE)

    def group(self, members: tuple[Node, ...], modifiers: list[Syntax]) -> Node:
        group = self.modifying.group(Group(members), modifiers)
        if not modifiers:
            return group
        with blaming(tokens_of(modifiers[0])[0]):
            if len(members) == 1:
                return self.group_of_one(group)
            kept_ranks(group.keeps, len(members))
        return group

    def group_of_one(self, group: Group) -> Node:
        """Build a group that has one member. Roll20 applies its modifiers to each die, and other tools to the total."""
        [member] = group.members
        if self.dialect in {"roll20", None} and (dice := _acting_on_each_die(member, group)):
            return dice
        if group.keeps:
            raise Invalid(
                "There is only one total here to keep or drop. "
                "Write 4d6kh3 for like dice, or part the rolls with commas: {1d6,1d6,1d8}kh2."
            )
        if self.dialect == "roll20" and not all(dice.is_one_die for dice in _loose_dice(member)):
            raise Invalid(
                "Roll20 does this sum for each die. Move it into the number, so that {3d20+5}>21 is 3d20>16. "
                + _COMPARE_A_TOTAL
            )
        return group


def _acting_on_each_die(member: Node, group: Group) -> Node | None:
    if isinstance(member, Tagged):
        dice = _acting_on_each_die(member.inner, group)
        return dice and Tagged(dice, member.tag)
    if not isinstance(member, Dice) or member.count or (member.keeps and isinstance(group.count, Sift)):
        return None
    return evolve(member, keeps=member.keeps + group.keeps, count=group.count)


def _loose_dice(node: Node) -> Iterator[Dice]:
    match node:
        case Dice():
            yield node
        case Tagged():
            yield from _loose_dice(node.inner)
        case Call():
            yield from _loose_dice(node.argument)
        case Chain():
            for operand in (node.first, *(operand for _, operand in node.rest)):
                yield from _loose_dice(operand)


def _fractions(syntax: Syntax) -> Iterator[Token]:
    """The divisions and decimals that nothing inside `syntax` makes whole."""
    if isinstance(syntax, Token):
        if syntax == "/" or syntax.type == "DECIMAL":
            yield syntax
    elif syntax.data != "dice" and not (syntax.data == "call" and syntax.children[0].lower() in ROUNDING):
        for child in filter(None, syntax.children):
            yield from _fractions(child)


def _times(repeat: Token | None) -> int:
    if not repeat:
        return 1
    times = int("".join(filter(str.isdecimal, repeat)))
    if not 1 <= times <= MOST_REPEATS:
        raise Invalid(f"A roll may be made from 1 to {MOST_REPEATS} times, as in !rr 3 1d20+5.", place=repeat.start_pos)
    return times


def _advantaged_dice(syntax: Syntax, words: list[Token], dialect: dialects.Dialect | None) -> Syntax | None:
    """The die that adv or dis doubles: the roll's one d20, or else its only die."""
    if not words:
        return None
    if len(words) > 1:
        raise Invalid("Say adv or dis only once.", place=words[1].start_pos)
    terms = list(syntax.find_data("dice"))
    d20s = [term for term in terms if term.children[2] == Tree("number", ["20"])]
    if len(candidates := d20s or terms) != 1:
        raise _no_plain_die(words[0])
    if dialect == "avrae" and not (d20s and _leads(d20s[0], syntax)):
        advice = "Put it first, or say what to keep, as in 2d20kh1."
        raise Invalid(f"Avrae doubles only a d20 that starts the roll. {advice}", place=words[0].start_pos)
    return candidates[0]


def _leads(dice: Syntax, syntax: Syntax) -> bool:
    return next(token for token in tokens_of(syntax) if token.type in {"NUMBER", "D"}) is tokens_of(dice)[0]


def _doubled(dice: Dice, word: Token) -> Dice:
    if dice.number != _ONE or dice.keeps or isinstance(dice.count, Sift):
        raise _no_plain_die(word)
    end = Keep("keep", "lowest" if "dis" in word.lower() else "highest", 1)
    return evolve(dice, number=Number(2, "2"), keeps=(end,))


def _no_plain_die(word: Token) -> Invalid:
    advice = "Otherwise, say what to keep, as in 2d20kh1 or {2d6,2d6}kh1, and start any label with #."
    return Invalid(f"Advantage and disadvantage need one plain die, as in 1d20+5 adv. {advice}", place=word.start_pos)


def _decimal(digits: Token, exact: bool) -> Number:
    with blaming(digits):
        if not exact:
            raise Invalid("Totals are whole numbers, so say how to round, as in floor(2d6*1.5).")
        return Number(within_limit(Fraction(digits)), str(digits))
