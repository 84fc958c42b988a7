"""Bows and arrows: whether a shot can be made, and with what dice."""

from attrs import frozen

from campaign.rulesets.combat.rules import Modifier
from campaign.rulesets.kit import Invalid, Pool, Refused

STRENGTH_FOR_DRAW = {30: 9, 40: 13, 50: 14, 70: 15, 80: 16, 90: 17, 100: 18, 110: 19, 120: 20}

YARDS = (30, 60, 100, 150, 200)
TO_HIT = {"light": (2, 1, 0, 0, 0), "heavy": (0, -1, -2, -3, -4)}


@frozen
class Arrow:
    light_from: int | None
    heavy_from: int
    sides: int
    each: int  # At 30 yards. Every further column takes 1 off each die.
    columns: int
    dyne: int


ARROWS = {
    150: Arrow(light_from=9, heavy_from=9, sides=4, each=1, columns=2, dyne=7),
    200: Arrow(light_from=14, heavy_from=13, sides=6, each=0, columns=3, dyne=8),
    300: Arrow(light_from=15, heavy_from=14, sides=6, each=1, columns=3, dyne=10),
    400: Arrow(light_from=16, heavy_from=15, sides=8, each=0, columns=4, dyne=12),
    500: Arrow(light_from=18, heavy_from=16, sides=8, each=1, columns=4, dyne=14),
    600: Arrow(light_from=19, heavy_from=17, sides=10, each=0, columns=5, dyne=16),
    700: Arrow(light_from=20, heavy_from=18, sides=10, each=1, columns=5, dyne=18),
    800: Arrow(light_from=None, heavy_from=19, sides=12, each=0, columns=5, dyne=20),
}


@frozen
class Shot:
    weight: str  # "light" or "heavy"
    to_hit: tuple[Modifier, ...]
    damage: Pool
    dyne: int


def arrow_of(grains: int) -> Arrow:
    if grains not in ARROWS:
        raise Invalid(f"No arrow weighs {grains} grains. Choose from {', '.join(map(str, ARROWS))}.")
    return ARROWS[grains]


def check_draw(draw: int) -> None:
    lightest, heaviest = min(STRENGTH_FOR_DRAW), max(STRENGTH_FOR_DRAW)
    if not lightest <= draw <= heaviest:
        raise Invalid(f"A bow's draw is from {lightest} to {heaviest} lb, not {draw}.")


def strength_needed(draw: int) -> int:
    """Return the STR that a bow needs. A draw between two columns of the table needs the higher."""
    check_draw(draw)
    return min(strength for pounds, strength in STRENGTH_FOR_DRAW.items() if pounds >= draw)


def power(draw: int) -> int:
    """Return a bow's power, as a STR. A draw between two columns of the table has the lower."""
    check_draw(draw)
    return max(strength for pounds, strength in STRENGTH_FOR_DRAW.items() if pounds <= draw)


def heaviest_arrow(draw: int) -> int:
    return max(grains for grains, arrow in ARROWS.items() if arrow.heavy_from <= power(draw))


def aim(bonus: int) -> Modifier:
    return Modifier(bonus, "aim")


def plan_shot(
    *,
    draw: int,
    grains: int,
    yards: float,
    strength: int,
    open_sky_feet: int,
    ceiling_feet: float | None = None,
    str_bonus: int = 0,
    aim_bonus: int = 0,
    range_bonus: int = 0,
    acts_as_draw: int | None = None,
    acts_as_grains: int | None = None,
) -> Shot:
    """The shot that this bow and arrow make at this distance. No `ceiling_feet` means open sky."""
    acting_draw = acts_as_draw or draw
    _check_strength(acting_draw, strength, str_bonus)
    weight = _weight(grains, acting_draw)
    damage = damage_at(arrow_of(acts_as_grains or grains), yards, range_bonus)
    _check_ceiling(yards, ceiling_feet, open_sky_feet)
    to_hit = (Modifier(TO_HIT[weight][_column(yards)], f"{weight} arrow at {yards:g} yd"), aim(aim_bonus))
    dyne = min(arrow_of(grains).dyne, ARROWS[heaviest_arrow(draw)].dyne)
    return Shot(weight, tuple(modifier for modifier in to_hit if modifier.amount), damage, dyne)


def _check_strength(draw: int, strength: int, str_bonus: int) -> None:
    needed = strength_needed(draw) - str_bonus
    if strength < needed:
        raise Refused(f"This bow needs STR {needed} to draw, and the archer has {strength}. Use a lighter bow.")


def _weight(grains: int, draw: int) -> str:
    arrow = arrow_of(grains)
    if arrow.light_from is not None and power(draw) >= arrow.light_from:
        return "light"
    if power(draw) >= arrow.heavy_from:
        return "heavy"
    raise Refused(f"An arrow of {grains} grains is too heavy for this bow. Use one of {heaviest_arrow(draw)} or less.")


def _column(yards: float) -> int:
    return next(column for column, covered in enumerate(YARDS) if yards <= covered)


def damage_at(arrow: Arrow, yards: float, range_bonus: int = 0) -> Pool:
    if not yards >= 0 or range_bonus < 0:
        raise Invalid("A distance and a range bonus are 0 or more.")
    reach = YARDS[min(arrow.columns + range_bonus, len(YARDS)) - 1]
    if yards > reach:
        raise Refused(f"This arrow reaches {reach} yards from this bow, and the target is {yards:g} away. Move closer.")
    return Pool(2, arrow.sides, arrow.each - max(_column(yards) - range_bonus, 0))


def _check_ceiling(yards: float, ceiling_feet: float | None, open_sky_feet: int) -> None:
    needed = (0, 10, open_sky_feet, open_sky_feet, open_sky_feet)[_column(yards)]
    if ceiling_feet is not None and ceiling_feet < needed:
        raise Refused(
            f"A shot of {yards:g} yards arcs {needed} feet high, and the ceiling is at {ceiling_feet:g}. Move closer."
        )
