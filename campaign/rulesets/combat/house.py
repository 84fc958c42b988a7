"""The house rules that Era and Levels share."""

from campaign.rulesets.kit import (
    Scene,
)
from events.combat.settings import EraSettings


def house(scene: Scene) -> EraSettings:
    """Return the campaign's house rules for Era."""
    return scene.settings(EraSettings)
