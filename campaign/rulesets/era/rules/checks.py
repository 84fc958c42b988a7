"""Opposed checks and the dog throw."""

from collections.abc import Iterable, Mapping, Sequence

from attrs import frozen

from campaign.rulesets.kit import Pool
from campaign.rulesets.kit.dice import MODIFIER_CAP

CHECK_DICE = Pool(2, 10)
DIFFICULTIES = {"average": 10, "tough": 15, "challenging": 20}


@frozen
class Modifier:
    amount: int
    source: str = ""
    is_plain_to_see: bool = False
    """Whether anyone who sees the character knows of the modifier, even without seeing their sheet."""

    def __str__(self) -> str:
        return f"{self.amount:+} {self.source}".rstrip()


@frozen
class Side:
    """One side's modifiers. They are shown apart so that a foe's can be kept from the table."""

    modifiers: tuple[Modifier, ...] = ()

    @property
    def uncapped(self) -> int:
        return sum(modifier.amount for modifier in self.modifiers)

    @property
    def total(self) -> int:
        return min(self.uncapped, MODIFIER_CAP)

    def beside(self, dice: str) -> str:
        """Format the dice with this side's modifiers after them."""
        cap = [f"capped at +{MODIFIER_CAP}"] if self.uncapped > MODIFIER_CAP else []
        return f"{dice} ({', '.join([*map(str, self.modifiers), *cap])})" if self.modifiers else dice


@frozen
class Opposed:
    """An opposed check before the dice are thrown."""

    attacker: Side
    defender: Side
    attacker_wins_ties: bool = False

    @property
    def net(self) -> int:
        return max(-MODIFIER_CAP, min(self.attacker.total - self.defender.total, MODIFIER_CAP))

    def succeeds(self, attack: Sequence[int], defense: Sequence[int]) -> bool:
        margin = sum(attack) + self.net - sum(defense)
        return margin >= 0 if self.attacker_wins_ties else margin > 0

    def settled(self, attack: Sequence[int], defense: Sequence[int]) -> str:
        """Format the net modifier and the two totals."""
        held = ", held at the cap" if self.net != self.attacker.total - self.defender.total else ""
        return f"net {self.net:+}{held}: {sum(attack) + self.net} to {sum(defense)}"


def opposed(
    attacker: Iterable[Modifier | int] = (),
    defender: Iterable[Modifier | int] = (),
    *,
    attacker_wins_ties: bool = False,
) -> Opposed:
    return Opposed(_side(attacker), _side(defender), attacker_wins_ties)


def _side(modifiers: Iterable[Modifier | int]) -> Side:
    named = (Modifier(modifier) if isinstance(modifier, int) else modifier for modifier in modifiers)
    return Side(tuple(modifier for modifier in named if modifier.amount))


def fatigue(dyne: int, step: int) -> Modifier:
    return Modifier(-(dyne // step) if step else 0, "fatigue")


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
