"""The spellings to which Roll20, Foundry and Avrae give different meanings."""

from collections.abc import Callable

from campaign.problems import Invalid
from campaign.wire.fields import Dialect as Dialect

Rounding = Callable[[Dialect], str]

_SYNONYMS = {"≥": ">=", "≤": "<=", "==": "=", "≠": "!="}
OR_CHOOSE = "or choose a dice_dialect in the campaign's settings."

_REROLLS = {"r", "ro", "rr"}
_EXPLOSIONS = {"x", "xo", "e"}  # Neither Foundry nor Avrae has !, so that keeps Roll20's meaning.
_LIMITS = {"min", "max", "mi", "ma"}


def rerolls_once(spelling: str, dialect: Dialect | None) -> bool:
    if spelling != "r":
        return spelling == "ro"
    advice = "Write ro to reroll once or rr to keep rerolling"
    if dialect == "avrae":
        raise Invalid(f"Avrae has no bare r. {advice}.")
    if dialect is None:
        raise Invalid(f"A bare r keeps rerolling in Roll20 and rerolls once in Foundry. {advice}, {OR_CHOOSE}")
    return dialect == "foundry"


def comparison(spelling: str, number: str, dialect: Dialect | None) -> str:
    """The operator that a typed comparison of faces means. A bare > or < includes the number only in Roll20."""
    if spelling == "==" and dialect is None:
        raise Invalid(f"Write ={number} to count dice, or brackets to compare a total, as in (2d6)={number}.")
    if spelling not in {">", "<"}:
        return _SYNONYMS.get(spelling, spelling)
    if dialect is None:
        advice = f"Write {spelling}={number} to include it"
        if number.removeprefix("-").isdecimal():
            advice += f" or {spelling}={int(number) + (1 if spelling == '>' else -1)} to leave it out"
        raise Invalid(
            f"{spelling}{number} includes {number} in Roll20, but not in Foundry or Avrae. {advice}, {OR_CHOOSE}"
        )
    return f"{spelling}=" if dialect == "roll20" else spelling


def comparison_of_totals(spelling: str, dialect: Dialect | None) -> str:
    if spelling in {">", "<"} and dialect is None:
        raise Invalid(f"A bare {spelling} includes the number in Roll20 alone. Write {spelling}=, {OR_CHOOSE}")
    return "=" if spelling == "==" else comparison(spelling, "", dialect)


def rounding_of_totals(dialect: Dialect) -> str:
    return "trunc" if dialect == "avrae" else "floor"


def rounding_of_dice(dialect: Dialect) -> str:
    if dialect != "roll20":
        raise Invalid("Dice and their sides are whole numbers, so say how to round, as in (floor(5/2))d6.")
    return "round"


def check_order(earlier: str, later: str, dialect: Dialect | None) -> None:
    """Refuse two modifiers that Foundry or Avrae would apply one after the other, where that can't be done here."""
    if dialect not in {"foundry", "avrae"}:
        return
    tool, pair = dialect.title(), {earlier, later}
    if pair & _REROLLS and pair & _EXPLOSIONS:
        raise Invalid(
            f"{tool} rerolls and explodes one after the other. Here both act on every die: "
            "write the explosion as ! for that, as in 4d6ro1!, or leave one out."
        )
    if earlier in _LIMITS and later in _REROLLS | _EXPLOSIONS:
        raise Invalid(f"{tool} would limit the dice before it throws any again. Put the limit last, as in 4d6ro1min2.")
    if dialect == "foundry" and pair <= _REROLLS:
        raise Invalid("Foundry finishes one reroll before the next. Name all the faces at once, as in rr<=2.")
    if dialect == "avrae" and (pair <= {"kh", "kl"} or (earlier == later and later in {"ph", "pl"})):
        raise Invalid("Avrae picks both from all the dice. Say it once, as in 4d6kh3, or drop each end: 4d6ph1pl1.")


def check_comparison_after(before: list[str], dialect: Dialect | None) -> None:
    """Refuse a comparison that a tool reads as part of the modifier `before` it, and not as a count."""
    match before:
        case ["d"]:
            raise Invalid("Write p to drop dice by their faces, as in 4d6p<=2, or dl1 to drop one and then count.")
        case [word, number] if number.isdecimal() and (
            (word in {"x", "xo"} and dialect in {"foundry", None}) or (word in _REROLLS and dialect == "foundry")
        ):
            raise Invalid(
                f"In Foundry, this {number} caps how many dice are thrown again, and there is no such cap here. "
                f"Leave it out, or write {word}={number}cs and the comparison to count successes."
            )
