"""An archer's questions and their answers, as they travel."""

from msgspec import Struct

from campaign.wire.fields import CharacterId, ItemId, Name, Positive, Reach
from campaign.wire.odds import Chance
from campaign.wire.query import C, Query


class ArrowOdds(Struct, omit_defaults=True):
    """One sort of arrow. `mean` is the damage of a shot, misses included. `refusal` says why there is none."""

    arrow: str
    name: str
    count: int
    weight: str | None = None
    chance: Chance | None = None
    mean: float | None = None
    refusal: str | None = None


class BestArrows(Struct):
    """The best first, against `armor`."""

    arrows: list[ArrowOdds]
    armor: str


class BestArrowQuery(Query[BestArrows]):
    """Each sort of arrow that a character carries, by the mean damage of one shot at this range.

    `armor` is the one to reckon with if there is no `target`, or if the target's armor is unknown.
    """

    url = C + "/best-arrow"
    character: CharacterId
    yards: Reach
    bow: ItemId | None = None
    target: CharacterId | None = None
    armor: Name | None = None
    ceiling_feet: Reach | None = None


class DamageByRange(Struct):
    """The mean damage of a hit at each of `yards`, or null where the arrow doesn't reach."""

    yards: list[int]
    armors: dict[str, list[float | None]]


class RangeQuery(Query[DamageByRange]):
    """The mean damage of a hit, at each range and against each armor. Give an `arrow`, or a weight in `grains`."""

    url = C + "/damage-by-range"
    arrow: ItemId | None = None
    grains: Positive | None = None
