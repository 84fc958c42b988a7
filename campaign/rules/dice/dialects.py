"""The spellings to which Roll20, Foundry and Avrae give different meanings."""

from typing import Literal

from campaign.problems import Invalid

Dialect = Literal["roll20", "foundry", "avrae"]

_SYNONYMS = {"≥": ">=", "≤": "<=", "==": "="}
_OR_CHOOSE = "or choose a dice_dialect in the campaign's settings."


def rerolls_once(spelling: str, dialect: Dialect | None) -> bool:
    if spelling != "r":
        return spelling == "ro"
    advice = "Write ro to reroll once or rr to keep rerolling"
    if dialect == "avrae":
        raise Invalid(f"Avrae has no bare r. {advice}.")
    if dialect is None:
        raise Invalid(f"A bare r keeps rerolling in Roll20 and rerolls once in Foundry. {advice}, {_OR_CHOOSE}")
    return dialect == "foundry"


def comparison(spelling: str, number: str, dialect: Dialect | None) -> str:
    if spelling not in {">", "<"}:
        return _SYNONYMS.get(spelling, spelling)
    if dialect is None:
        advice = f"Write {spelling}={number} to include it"
        if number.removeprefix("-").isdecimal():
            advice += f" or {spelling}={int(number) + (1 if spelling == '>' else -1)} to leave it out"
        raise Invalid(
            f"{spelling}{number} includes {number} in Roll20, but not in Foundry or Avrae. {advice}, {_OR_CHOOSE}"
        )
    return f"{spelling}=" if dialect == "roll20" else spelling
