"""Hand to hand: fists, impact, gaps in armor and maneuvers."""

from collections.abc import Collection
from typing import Literal

from attrs import frozen

from campaign.problems import Refused
from campaign.rules.dice.pool import Pool
from campaign.rules.era.damage import ARMORS, NO_SOAK, Soaked

BARE_FIST = Pool(1, 4)
ARMORED_FIST = Pool(2, 4)  # A shield deals the same.
CHARGE_IMPACT = 2
ROLL_WITH_COST = 1

Move = Literal["push", "grapple", "knock_down", "pin", "break_free", "stand"]
HELD = frozenset({"grappled", "pinned"})


def is_metal(armor: Pool) -> bool:
    """Chain or heavier. Armor that the game master defines is judged by the most that its soak dice can show."""
    return _best_soak(armor) >= min(_best_soak(ARMORS["chain"]), _best_soak(ARMORS["banded"]))


def _best_soak(armor: Pool) -> int:
    return armor.count * armor.value(armor.sides)


def fist(armor: Pool, *, shield: bool = False, bare: Pool = BARE_FIST, armored: Pool = ARMORED_FIST) -> Pool:
    return armored if shield or is_metal(armor) else bare


def impact_of(weapon_impact: int, armor: Pool, *, charging: bool, charge_impact: int = CHARGE_IMPACT) -> int:
    """A blow's impact, given the attacker's own armor."""
    return max(weapon_impact, charge_impact) if charging and is_metal(armor) else weapon_impact


def stamina_lost(soaked: Soaked, impact: int, *, rolls_with: bool = False, roll_with_cost: int = ROLL_WITH_COST) -> int:
    """Momentum passes through armor, unless the defender pays to roll with the blow."""
    return roll_with_cost if rolls_with else soaked.stopped * impact


def soak_allowed(armor: Pool, target_conditions: Collection[str], *, finds_gaps: bool) -> Pool:
    return NO_SOAK if finds_gaps and "pinned" in target_conditions else armor


@frozen
class Maneuver:
    """What a maneuver changes if it works."""

    target_gains: str | None = None
    actor_loses: frozenset[str] = frozenset()
    needs_check: bool = True


MANEUVERS: dict[Move, Maneuver] = {
    "push": Maneuver(),
    "grapple": Maneuver(target_gains="grappled"),
    "knock_down": Maneuver(target_gains="prone"),
    "pin": Maneuver(target_gains="pinned"),
    "break_free": Maneuver(actor_loses=HELD),
    "stand": Maneuver(actor_loses=frozenset({"prone"}), needs_check=False),
}


def plan_maneuver(move: Move, actor_conditions: Collection[str], target_conditions: Collection[str] = ()) -> Maneuver:
    is_held = not HELD.isdisjoint(actor_conditions)
    if move == "pin" and {"grappled", "prone"}.isdisjoint(target_conditions):
        raise Refused("Only someone grappled or prone can be pinned. Grapple them or knock them down first.")
    if move == "break_free" and not is_held:
        raise Refused("Only someone grappled or pinned can break free.")
    if move == "stand" and is_held:
        raise Refused("Nobody can stand while grappled or pinned. Break free first.")
    if move == "stand" and "prone" not in actor_conditions:
        raise Refused("Only someone prone can stand up.")
    return MANEUVERS[move]
