"""Hand to hand: fists, impact and maneuvers."""

from collections.abc import Collection
from typing import Literal

from attrs import frozen

from campaign.rulesets.combat.rules import ARMORS, HELD, Soaked
from campaign.rulesets.kit import Pool, Refused, listed

Move = Literal["push", "pull", "grapple", "knock_down", "pin", "lock_weapon", "choke", "break_free", "stand"]


def is_metal(armor: Pool) -> bool:
    """Whether armor is chain or heavier. One that the game master defines is judged by its highest possible soak."""
    return _best_soak(armor) >= min(_best_soak(ARMORS["chain"]), _best_soak(ARMORS["banded"]))


def _best_soak(armor: Pool) -> int:
    return armor.count * armor.value(armor.sides)


def fist(armor: Pool, *, shield: bool, bare: Pool, armored: Pool) -> Pool:
    return armored if shield or is_metal(armor) else bare


def impact_of(weapon_impact: int, armor: Pool, *, charging: bool, charge_impact: int) -> int:
    """A blow's impact, given the attacker's own armor."""
    return max(weapon_impact, charge_impact) if charging and is_metal(armor) else weapon_impact


def stamina_lost(soaked: Soaked, impact: int) -> int:
    """Return the stamina that a blow's impact costs: momentum passes through armor, for each die that it stops."""
    return soaked.stopped * impact


@frozen(kw_only=True)
class Maneuver:
    target_gains: str | None = None
    needs: tuple[str, ...] = ()
    """The target must have one of these conditions."""
    actor_loses: tuple[str, ...] = ()
    """The conditions that a success ends. The actor must have one of them."""
    barred_by: tuple[str, ...] = ()
    needs_check: bool = True
    wounds: bool = False


MANEUVERS: dict[Move, Maneuver] = {
    "push": Maneuver(),
    "pull": Maneuver(),
    "grapple": Maneuver(target_gains="grappled"),
    "knock_down": Maneuver(target_gains="prone"),
    "pin": Maneuver(target_gains="pinned", needs=("grappled", "prone")),
    "lock_weapon": Maneuver(target_gains="locked"),
    "choke": Maneuver(needs=("pinned",), wounds=True),
    "break_free": Maneuver(actor_loses=(*HELD, "locked")),
    "stand": Maneuver(actor_loses=("prone",), barred_by=HELD, needs_check=False),
}


def plan_maneuver(move: Move, actor_conditions: Collection[str], target_conditions: Collection[str] = ()) -> Maneuver:
    maneuver, deed = MANEUVERS[move], move.replace("_", " ")
    if maneuver.needs and set(maneuver.needs).isdisjoint(target_conditions):
        raise Refused(f"To {deed} someone, they must be {listed(maneuver.needs, 'or')}. See to that first.")
    if set(maneuver.barred_by).intersection(actor_conditions):
        raise Refused(f"Nobody can {deed} while {' or '.join(maneuver.barred_by)}. Break free first.")
    if maneuver.actor_loses and set(maneuver.actor_loses).isdisjoint(actor_conditions):
        raise Refused(f"Only someone {listed(maneuver.actor_loses, 'or')} can {deed}.")
    return maneuver
