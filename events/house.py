"""House rules: the numbers that the published rules leave open, as settings of a campaign."""

from typing import Any, Literal

from msgspec import Struct, field

from events.catalog import Event, event
from events.marks import Public


class Spell(Struct, frozen=True, kw_only=True):
    bound: int
    recall_cost: int
    past_obstacles: bool = False


class KindOfRest(Struct, frozen=True, kw_only=True):
    hours: int
    heals: bool = False
    resources: tuple[str, ...] = ()


def _known_spells() -> dict[str, Spell]:
    return {
        "returning": Spell(bound=2, recall_cost=1),
        "teleporting": Spell(bound=3, recall_cost=4, past_obstacles=True),
    }


class Numbers(Struct, frozen=True, kw_only=True, omit_defaults=True):
    pain_threshold: int = 4
    resurrection_hp: int = 1
    initiative: str = "usual"
    dice_dialect: Literal["none", "roll20", "foundry", "avrae"] = "none"
    ties_succeed: bool = False
    qort_recovery: int = 1
    qort_progression: int = 1
    dispel_cost: int = 1
    swing_dice: int = 4
    average_strength: int = 10
    open_sky_feet: int = 30
    threshold_bonus: int = 1
    bare_fist: str = "1d4"
    armored_fist: str = "2d4"
    charge_impact: int = 2
    roll_with_cost: int = 1
    ladder: int = 6
    default_level: int = 3
    movement: int = 1
    volleys: int = 1

    def on_ladder(self, level: int) -> int:
        """Levels are kept on the ladder of six. This is what the campaign's sheets call one."""
        return level - (6 - self.ladder)


class House(Numbers, frozen=True, kw_only=True):
    spells: dict[str, Spell] = field(default_factory=_known_spells)
    armors: dict[str, str] = {}
    """The soak dice of each armor that the game master has defined."""
    rests: dict[str, KindOfRest] = {}


@event("house_rules_changed")
class HouseRulesChanged(Event):
    """It holds only what changed, so undoing it leaves later changes alone."""

    settings: Public[dict[str, Any]]


@event("spell_defined")
class SpellDefined(Event):
    name: Public[str]
    bound: Public[int]
    recall_cost: Public[int]
    past_obstacles: Public[bool]


@event("armor_defined")
class ArmorDefined(Event):
    """A new armor is usually a foe's, so the table isn't told."""

    name: str
    soak: str


@event("rest_defined")
class RestDefined(Event):
    name: Public[str]
    hours: Public[int]
    heals: Public[bool]
    resources: Public[tuple[str, ...]]
