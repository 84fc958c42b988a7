"""Difficulties, a weapon's thresholds and the dog throw."""

from collections.abc import Mapping, Sequence

from attrs import frozen

from campaign.rulesets.combat.rules import Modifier

DIFFICULTIES = {"average": 10, "tough": 15, "challenging": 20}


def thresholds_met(thresholds: Mapping[str, int], attributes: Mapping[str, int], *, bonus: int) -> list[Modifier]:
    """A bonus to hit for each attribute that a weapon leans on and its wielder has enough of."""
    sheet = {name.casefold(): value for name, value in attributes.items()}
    return [
        Modifier(bonus, f"{name} {needed}")
        for name, needed in thresholds.items()
        if name.casefold() in sheet and sheet[name.casefold()] >= needed
    ]


@frozen
class DogThrow:
    difficulty: int
    success: bool


def dog_throw(skill: int, rating: int, swing: Sequence[int]) -> DogThrow:
    """Judge a dog throw: the skill is fixed, and the difficulty swings and must come out below it."""
    difficulty = rating + sum(swing)
    return DogThrow(difficulty, success=difficulty < skill)
