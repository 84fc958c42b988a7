"""The armors of a campaign, and the soak dice of whoever wears one."""

from campaign.rulesets.combat import rules
from campaign.rulesets.kit import (
    Character,
    Pool,
    Refused,
    Scene,
)
from projections.combat.sheet import Armory, EraSheet


def armors(scene: Scene) -> dict[str, Pool]:
    """Return each armor's soak dice: the rule book's armors, and those that the game master has defined."""
    return rules.ARMORS | {name: Pool.parse(soak) for name, soak in scene.state.get(Armory).armors.items()}


def armor_of(scene: Scene, character: Character) -> str:
    return scene.state.get(EraSheet, character.id).armor


def soak_of(scene: Scene, character: Character) -> Pool:
    if (soak := armors(scene).get(armor_of(scene, character))) is not None:
        return soak
    if scene.sight.sees_sheet(character.id):
        raise Refused(
            f"{character.name} wears {armor_of(scene, character)}, which has no soak dice. Use `define_armor` first."
        )
    raise Refused("This attack can't be worked out yet. Ask the game master.")
