"""The house rules of Era, some of which Levels plays by too. They are stored as one."""

from collections.abc import Mapping
from typing import Annotated, ClassVar

from msgspec import Meta

from events.house import Settings, number, settings
from events.wording import called, notation


@settings("era_settings")
class EraSettings(Settings, frozen=True, kw_only=True):
    ties_succeed: Annotated[bool, Meta(description="Whether a tie in a check goes to the attacker.")] = False
    qort_recovery: Annotated[int, number("Spent Q'ort that an hour of rest returns."), called("Q'ort recovery")] = 1
    qort_progression: Annotated[
        int, number("Q'ort for each training, for new characters."), called("Q'ort progression")
    ] = 1
    dispel_cost: Annotated[int, number("Q'ort that dispelling an arrow spends.")] = 1
    swing_dice: Annotated[int, number("Fudge dice in a dog throw.", most=8)] = 4
    average_strength: Annotated[int, number("The STR of a character whose sheet has none.", least=-(10**9))] = 10
    open_sky_feet: Annotated[int, number("The ceiling that counts as open sky."), called("Open sky (feet)")] = 30
    threshold_bonus: Annotated[int, number("To hit, for each threshold of a weapon met.")] = 1
    bare_fist: Annotated[str, notation("The damage of a fist.")] = "1d4"
    armored_fist: Annotated[str, notation("The damage of a mailed fist, or a shield.")] = "2d4"
    charge_impact: Annotated[int, number("The impact of a charge in metal armor.")] = 2
    roll_with_cost: Annotated[
        int, number("Stamina for rolling with a blow."), called("Cost of rolling with a blow")
    ] = 1
    peasant_hp: Annotated[
        int, number("Hit points of a new character who is given none.", least=1), called("A peasant's hit points")
    ] = 12
    fatigue_step: Annotated[int, number("Fatigue for each -1 to checks and attacks. 0 is off.")] = 0
    effort_per_round: Annotated[int, number("DynE that an archer may spend in a round. 0 is off.")] = 0
    position_modifier: Annotated[int, number("The penalty for fighting prone or held. 0 is off.")] = 0

    suggested: ClassVar[Mapping[str, int]] = {"fatigue_step": 40, "effort_per_round": 20, "position_modifier": 2}
