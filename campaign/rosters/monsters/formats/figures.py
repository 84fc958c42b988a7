"""Generating the wording of an attack or a save for which a file has only the figures."""

from collections.abc import Iterable

from campaign.rosters.monsters.phrases import ability_of


def damage_in_words(parts: Iterable[tuple[str, str]]) -> str:
    return " plus ".join(f"{formula} {kind} damage" for kind, formula in parts)


def attack_in_words(bonus: int, damage: str, sort: str = "Melee Weapon") -> str:
    return f"{sort} Attack: {bonus:+} to hit." + (f" Hit: {damage}." if damage else "")


def save_in_words(ability: str, dc: int, damage: str, *, is_halved: bool) -> str:
    half = " Success: Half damage." if damage and is_halved else ""
    return f"{ability_of(ability).title()} Saving Throw: DC {dc}. Failure: {damage}.{half}"
