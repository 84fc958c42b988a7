"""The arithmetic of opposed checks, of position, and of damage against soak."""

from collections.abc import Collection, Iterable, Sequence
from itertools import zip_longest

from attrs import frozen

from campaign.rulesets.kit import Pool
from campaign.rulesets.kit.dice import MODIFIER_CAP

CHECK_DICE = Pool(2, 10)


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


HELD = ("grappled", "pinned")


def soak_allowed(armor: Pool, target_conditions: Collection[str], *, finds_gaps: bool) -> Pool:
    return NO_SOAK if finds_gaps and "pinned" in target_conditions else armor


def position(conditions: Collection[str], penalty: int) -> Modifier:
    """Return the penalty for being pinned, grappled or prone. It counts once, under the name of the worst."""
    worst = next((name for name in ("pinned", "grappled", "prone") if name in conditions), "")
    return Modifier(-penalty if worst else 0, worst, is_plain_to_see=True)


NO_SOAK = Pool(0, 1)
ARMORS = {
    "none": NO_SOAK,
    "leather": Pool(2, 4),
    "chain": Pool(3, 6),
    "banded": Pool(2, 8),
    "plate": Pool(2, 10),
    "full_plate": Pool(2, 12),
}


def stops(guard: int, blow: int) -> bool:
    return guard >= blow


@frozen
class Pair:
    """A damage die and the soak die that it met, if any was left for it."""

    blow: int
    guard: int | None

    @property
    def stopped(self) -> bool:
        return self.guard is not None and stops(self.guard, self.blow)

    def __str__(self) -> str:
        if self.guard is None:
            return f"{self.blow} unopposed"
        return f"{self.blow} {'stopped by' if self.stopped else 'past'} {self.guard}"


@frozen
class Soaked:
    """The result of one hit: each damage die, paired with its soak die."""

    pairs: tuple[Pair, ...]

    @property
    def damage(self) -> int:
        return sum(pair.blow for pair in self.pairs if not pair.stopped)

    @property
    def stopped(self) -> int:
        """How many damage dice the armor stopped."""
        return sum(pair.stopped for pair in self.pairs)

    def __str__(self) -> str:
        return ", ".join(map(str, self.pairs))


def soak(damage: Sequence[int], armor: Sequence[int]) -> Soaked:
    """Pair the dice from high to low. Both come with their modifiers applied, as `Pool.values` gives them."""
    blows, guards = sorted(damage, reverse=True), sorted(armor, reverse=True)
    return Soaked(tuple(Pair(blow, guard) for blow, guard in zip_longest(blows, guards[: len(blows)])))
